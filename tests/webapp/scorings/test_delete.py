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


def test_a_repeated_scoring_keeps_the_run_that_it_shares(
    api, trained, labelled, score, django_capture_on_commit_callbacks
):
    first, repeat = score(trained, labelled), score(trained, labelled, false_positive_rate=0.1)

    with django_capture_on_commit_callbacks(execute=True):
        api.delete(f"/api/v1/scorings/{first['id']}/")

    assert api.get(f"/api/v1/scorings/{repeat['id']}/").json() == repeat
    assert api.get(f"/api/v1/runs/{repeat['evaluation']}/report/").json()["metrics"] == repeat["metrics"]


def test_an_experiment_can_go_only_after_what_rests_on_its_models(api, neural, labelled, score, run_jobs):
    child = api.post(f"/api/v1/runs/{neural.pk}/continue/", {"dataset": labelled.pk}).json()
    scoring = score(neural, labelled)
    for subject in ({"run": neural.pk}, {"scoring": scoring["id"]}):
        api.post("/api/v1/explanations/", subject | {"row": 396})
    run_jobs()
    parent = f"/api/v1/experiments/{neural.experiment_id}/"

    for resting in (Run.objects.get(pk=scoring["evaluation"]).experiment_id, child["experiment"]):
        assert "scored or continued" in api.delete(parent).json()["detail"]
        assert api.delete(f"/api/v1/experiments/{resting}/").status_code == 204

    assert api.delete(parent).status_code == 204
    assert set(Job.objects.values_list("kind", flat=True)) == {"import"}


def test_archiving_breaks_no_scoring_and_hides_no_new_one(api, pages, dataset, labelled, score, run_jobs):
    experiment = queue(dataset, seeds=[0, 1])
    run_jobs()
    earlier = score(run_of(experiment, "XGBoost", 0), labelled)
    Experiment.objects.update(archived=True)

    later = score(run_of(experiment, "XGBoost", 1), labelled)

    assert "Against the labels" in pages.get(f"/scorings/{earlier['id']}/").text
    assert not Run.objects.get(pk=later["evaluation"]).experiment.archived
