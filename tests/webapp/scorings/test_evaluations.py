import polars as pl
import pytest
from sklearn.metrics import f1_score

from tests.experiments import add_dataset, queue, run_of
from tests.scorings import add_changed, table_of
from webapp.experiments.models import Run


def comparison_of(api, scoring):
    experiment = Run.objects.get(pk=scoring["evaluation"]).experiment_id
    return api.get(f"/api/v1/experiments/{experiment}/comparison/").json()


def test_labelled_flows_give_a_run_that_names_its_model(api, member, trained, score):
    def mislabel(flows):
        return flows.with_columns(label=pl.when(pl.row_index() < 40).then(pl.lit("Scan")).otherwise("label"))

    scoring = score(trained, add_changed(member, "Branch", mislabel))

    run = api.get(f"/api/v1/runs/{scoring['evaluation']}/").json()
    predictions = table_of(api.get(f"/api/v1/runs/{run['id']}/predictions/"))
    expected = f1_score(predictions["label"], predictions["predicted"], average="macro")
    assert (run["origin"], run["parent"], run["name"]) == (
        "scored",
        trained.pk,
        "XGBoost (rounds=5), trained on Office",
    )
    assert predictions.height == 400
    assert run["metrics"]["macro_f1"] == scoring["metrics"]["macro_f1"] == pytest.approx(expected)
    assert 0.8 < expected < 0.95


def test_seeds_share_a_row_and_detectors_a_comparison(api, dataset, labelled, run_jobs, score):
    first, second = queue(dataset, seeds=[0, 1]), queue(dataset)
    run_jobs()

    for run in (run_of(first, "XGBoost", 0), run_of(first, "XGBoost", 1), run_of(second, "XGBoost")):
        scoring = score(run, labelled)

    rows = comparison_of(api, scoring)["rows"]
    assert sorted([run["seed"] for run in row["runs"]] for row in rows) == [[0], [0, 1]]
    assert {row["origin"] for row in rows} == {"scored"}
    assert len({row["name"] for row in rows}) == 2


def test_scoring_again_does_not_count_a_seed_twice(api, trained, labelled, score):
    first, again = score(trained, labelled), score(trained, labelled, false_positive_rate=0.1)
    assert again["evaluation"] == first["evaluation"]
    assert [len(row["runs"]) for row in comparison_of(api, again)["rows"]] == [1]


def test_a_class_that_the_model_never_saw_is_an_attack_to_catch(api, member, trained, score):
    scoring = score(trained, add_dataset(member, attack="Flood", seed=1))
    [row] = comparison_of(api, scoring)["rows"]
    assert row["unseen"]["Flood"]["mean"] > 0.95


def test_a_model_is_not_judged_on_its_own_dataset(trained, dataset, score):
    scoring = score(trained, dataset)
    assert scoring["evaluation"] is None
    assert "trained on this dataset" in scoring["summary"]["notes"][0]


def test_a_scored_run_offers_only_what_makes_sense(api, pages, neural, labelled, score):
    run = Run.objects.get(pk=score(neural, labelled)["evaluation"])

    page = pages.get(run.get_absolute_url()).text

    assert "Scored, not trained" in page and f'href="{neural.get_absolute_url()}"' in page
    for action in ("score/", "continue/", "model/"):
        assert f"/runs/{neural.pk}/{action}" in pages.get(neural.get_absolute_url()).text
        assert f"/runs/{run.pk}/{action}" not in page
    assert "/external/" not in pages.get(run.experiment.get_absolute_url()).text
    assert api.get(f"/api/v1/runs/{run.pk}/model/").status_code == 409
    assert api.get(f"/api/v1/experiments/{run.experiment_id}/split/").status_code == 400
    refusal = api.post("/api/v1/scorings/", {"run": run.pk, "dataset": labelled.pk})
    assert f"it used that of run {neural.pk}" in refusal.json()["detail"]


def test_a_models_own_score_from_a_random_split_is_marked(pages, dataset, labelled, run_jobs, score):
    experiment = queue(dataset, protocol={"split": "random"})
    run_jobs()
    scoring = score(run_of(experiment, "XGBoost"), labelled)
    assert "in its own test (optimistic)" in pages.get(f"/scorings/{scoring['id']}/").text
