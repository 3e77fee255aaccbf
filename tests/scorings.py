"""Trained runs, and other captures for them to score."""

import io
import tempfile
from pathlib import Path

import polars as pl
import pytest

from detectors.flows.roles import RoleChoices
from tests.experiments import add_dataset, queue, run_of, write_flows
from tests.installation import wait_for
from webapp.datasets.actions import correct_roles
from workers.imports import import_now

QUICK_MLP = {"detector": "mlp", "options": {"epochs": 3, "batch_size": 32}}


def add_changed(owner, name, change, **contents):
    """Another day's capture, after `change` has had its flows as a table."""
    with tempfile.TemporaryDirectory() as folder:
        path = write_flows(Path(folder) / "flows.csv", **{"seed": 1} | contents)
        change(pl.read_csv(path)).write_csv(path)
        return import_now(owner, name, [path])


@pytest.fixture
def trained(dataset, run_jobs):
    experiment = queue(dataset)
    run_jobs()
    return run_of(experiment, "XGBoost")


@pytest.fixture
def neural(dataset, run_jobs):
    experiment = queue(dataset, variants=[QUICK_MLP])
    run_jobs()
    return run_of(experiment, "MLP")


@pytest.fixture
def labelled(member):
    return add_dataset(member, "Branch", seed=1)


@pytest.fixture
def unlabelled(member, run_jobs):
    """Every fourth flow is an attack from 10.0.0.1, and nothing says so."""
    dataset = correct_roles(member, add_dataset(member, "Sensor", seed=1), RoleChoices(label=""))
    run_jobs()
    return type(dataset).objects.get(pk=dataset.pk)


@pytest.fixture
def score(api, run_jobs):
    """Call it to have a run score a dataset. It gives the finished scoring as the API shows it."""

    def scored(run, dataset, **order):
        queued = api.post("/api/v1/scorings/", {"run": run.pk, "dataset": dataset.pk, **order})
        assert queued.status_code == 201, queued.json()
        run_jobs()
        scoring = api.get(f"/api/v1/scorings/{queued.json()['id']}/").json()
        assert scoring["state"] == "finished", scoring["error"]
        return scoring

    return scored


def table_of(response):
    return pl.read_csv(io.BytesIO(response.getvalue()))


def ended(server, path):
    """What a real server's API says at `path`, once the work there is over."""

    def if_over():
        found = server.api.get(server.url(path)).json()
        return found["state"] not in ("importing", "queued", "running") and found

    return wait_for(if_over)


def uploaded(server, path):
    """The id of a ready dataset on a real server."""
    files = {"files": (path.name, path.read_bytes())}
    pk = server.api.post(server.url("datasets/"), files=files).json()["id"]
    assert ended(server, f"datasets/{pk}/")["state"] == "ready"
    return pk
