from tests.experiments import queue, run_of
from webapp.experiments.models import Experiment, Run
from webapp.jobs.models import Job
from webapp.scorings.models import Explanation, Scoring


def test_deleting_a_scoring_leaves_nothing_of_it(
    api, home, trained, labelled, score, run_jobs, django_capture_on_commit_callbacks
):
    before = [set(model.objects.all()) for model in (Job, Run, Experiment)], set(home.glob("jobs/*"))
    scoring = score(trained, labelled)
    api.post("/api/v1/explanations/", {"scoring": scoring["id"], "row": 0})
    run_jobs()

    with django_capture_on_commit_callbacks(execute=True):
        assert api.delete(f"/api/v1/scorings/{scoring['id']}/").status_code == 204

    assert (
        [set(model.objects.all()) for model in (Job, Run, Experiment)],
        set(home.glob("jobs/*")),
    ) == before
    assert not Scoring.objects.exists() and not Explanation.objects.exists()


def test_the_other_seeds_stay_in_the_comparison(pages, dataset, labelled, score, run_jobs):
    experiment = queue(dataset, seeds=[0, 1])
    run_jobs()
    going, staying = (score(run_of(experiment, "XGBoost", seed), labelled) for seed in (0, 1))
    address = f"/scorings/{going['id']}/delete/"
    assert "so is its run in “Scored on Branch”" in pages.get(address).text

    pages.post(address)

    assert [run.pk for run in labelled.experiments.get().runs.all()] == [staying["evaluation"]]


def test_a_dataset_cannot_go_from_under_a_scoring(api, trained, unlabelled, score):
    scoring = score(trained, unlabelled)
    assert api.delete(f"/api/v1/datasets/{unlabelled.pk}/").status_code == 400
    api.delete(f"/api/v1/scorings/{scoring['id']}/")
    assert api.delete(f"/api/v1/datasets/{unlabelled.pk}/").status_code == 204


def test_only_its_owner_or_an_administrator_cancels_or_deletes_a_scoring(
    api, api_of, client_of, colleague, administrator, trained, labelled, run_jobs
):
    pk = api.post("/api/v1/scorings/", {"run": trained.pk, "dataset": labelled.pk}).json()["id"]
    address = f"/api/v1/scorings/{pk}/"
    assert api_of(colleague).post(address + "cancel/").status_code == 403
    assert api_of(colleague).delete(address).status_code == 403
    for action in ("cancel", "delete"):
        assert client_of(colleague).post(f"/scorings/{pk}/{action}/").status_code == 403

    assert api.post(address + "cancel/").json()["state"] == "cancelled"
    run_jobs()

    assert "This was cancelled" in client_of(colleague).get(f"/scorings/{pk}/").text
    assert not labelled.experiments.exists()
    assert api_of(administrator).delete(address).status_code == 204
