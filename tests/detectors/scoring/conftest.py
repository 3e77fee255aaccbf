import pytest

from detectors.catalog import CATALOG
from detectors.pipeline import run_detector
from detectors.protocol.options import Protocol
from detectors.protocol.plan import plan_for
from tests.detectors.tables import easy_flows, table_of


@pytest.fixture(scope="package")
def model_file(tmp_path_factory):
    table, spec = table_of(easy_flows(3000)), CATALOG["mlp"]
    outcome = run_detector(
        table, plan_for(table, Protocol()), spec, spec.resolve(changes={"epochs": 4}), device="cpu"
    )
    path = tmp_path_factory.mktemp("model") / "mlp.flowjury"
    path.write_bytes(outcome.model_file)
    return path
