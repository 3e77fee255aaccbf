import pytest

from detectors.flows.planted_options import PlantingOptions
from detectors.flows.roles import RoleChoices
from tests.experiments import QUICK_XGBOOST
from webapp.datasets import actions
from webapp.datasets.models import Dataset


@pytest.fixture(params=["corrected", "planted"])
def copy(request, member, dataset, neural, run_jobs):
    """The flows that `neural` learned from, under another hash."""
    if request.param == "corrected":
        made = actions.correct_roles(member, dataset, RoleChoices(destination=""))
    else:
        made = actions.plant(member, dataset, PlantingOptions(host_share=0.5))
    run_jobs()
    made = Dataset.objects.get(pk=made.pk)
    assert made.manifest.hash != dataset.manifest.hash
    return made


def test_a_model_is_never_judged_on_a_copy_of_its_training_flows(api, dataset, neural, copy, score):
    assert score(neural, copy)["evaluation"] is None
    assert api.post(f"/api/v1/runs/{neural.pk}/continue/", {"dataset": copy.pk}).status_code == 400
    for training, test in ((dataset, copy), (copy, dataset)):
        order = {"dataset": training.pk, "test_dataset": test.pk, "variants": [QUICK_XGBOOST]}
        assert "from the same files" in api.post("/api/v1/experiments/", order).json()["detail"]
