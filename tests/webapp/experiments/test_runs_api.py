import io

import polars as pl
import pytest
from sklearn.metrics import f1_score

from detectors.catalog import CATALOG
from tests.experiments import finish, queue, run_of
from webapp.api import downloads


def test_runs_are_filtered_and_sorted_with_the_unfinished_last(api, dataset):
    queue(dataset)
    experiment = queue(dataset, seeds=[0, 1, 2])
    finish(run_of(experiment, "XGBoost", 1), missed=5)
    finish(run_of(experiment, "XGBoost", 2))

    def seeds(ordering):
        answer = api.get(f"/api/v1/runs/?experiment={experiment.pk}&detector=xgboost&ordering={ordering}")
        return [run["seed"] for run in answer.json()["results"]]

    assert seeds("-macro_f1") == [2, 1, 0]
    assert seeds("macro_f1") == [1, 2, 0]


@pytest.mark.parametrize("query", ["ordering=luck", "experiment=first", "state=asleep"])
def test_a_bad_filter_is_refused(api, query):
    assert api.get(f"/api/v1/runs/?{query}").status_code == 400


def test_a_queued_run_has_no_results_yet(api, dataset):
    address = f"/api/v1/runs/{run_of(queue(dataset), 'XGBoost').pk}/"

    run = api.get(address).json()

    assert (run["state"], run["metrics"], run["split"]["test"]) == ("queued", None, 80)
    assert {api.get(f"{address}{file}/").status_code for file in ("predictions", "model", "report")} == {409}


def test_the_predictions_give_the_reported_score(api, dataset, run_jobs, monkeypatch):
    monkeypatch.setattr(downloads, "ROWS_AT_ONCE", 7)
    address = f"/api/v1/runs/{run_of(queue(dataset), 'Majority').pk}/"
    run_jobs()

    download = api.get(f"{address}predictions/", headers={"Accept": "text/csv"})

    predictions = pl.read_csv(io.BytesIO(download.getvalue()))
    assert predictions["row"].to_list() == list(range(320, 400))
    expected = f1_score(predictions["label"], predictions["predicted"], average="macro")
    assert api.get(address).json()["metrics"]["macro_f1"] == pytest.approx(expected)


def test_every_detector_is_described(api):
    detectors = {one["name"]: one for one in api.get("/api/v1/detectors/").json()["results"]}

    assert list(detectors) == list(CATALOG)
    assert detectors["xgboost"]["options"]["properties"]["depth"]["minimum"] == 1
    assert set(detectors["stegcn"]["needs"]) == {"order", "hosts"}
    assert detectors["stegcn"]["ablations"][1]["reference"] == detectors["stegcn"]["ablations"][0]["name"]
