import pytest

from tests.experiments import queue, run_of
from webapp.team.models import Comment, Review


@pytest.fixture
def experiment(dataset):
    return queue(dataset)


@pytest.fixture
def address(experiment):
    return f"/api/v1/experiments/{experiment.pk}/"


def test_each_person_has_one_mark_which_only_they_change(api, api_of, colleague, address):
    def marks():
        return {review["reviewer"]: review["mark"] for review in api.get(address).json()["reviews"]}

    api_of(colleague).put(address + "review/", {"mark": "needs_work"})
    api.put(address + "review/", {"mark": "needs_work"})
    api.put(address + "review/", {"mark": "approved"})
    assert marks() == {"colleague": "needs_work", "member": "approved"}

    api.delete(address + "review/")
    assert marks() == {"colleague": "needs_work"}


def test_an_unknown_mark_is_refused(api, pages, experiment, address):
    assert api.put(address + "review/", {"mark": "great"}).status_code == 400
    assert pages.post(f"/experiments/{experiment.pk}/review/", {"mark": "great"}).status_code == 400
    half_a_character = r'{"mark": "\ud800"}'
    assert api.put(address + "review/", half_a_character, content_type="application/json").status_code == 400
    assert not Review.objects.exists()


def test_a_comment_on_a_run_shows_there_and_on_its_experiment_as_text(api, pages, experiment, address):
    run = run_of(experiment, "XGBoost")
    api.post(address + "comments/", {"text": "On the whole"})
    pages.post(f"/runs/{run.pk}/comment/", {"text": "<script>odd</script>"})

    comments = api.get(address + "comments/").json()["results"]
    on_run, on_experiment = (pages.get(subject.get_absolute_url()).text for subject in (run, experiment))

    assert [(comment["author"], comment["run"]) for comment in comments] == [
        ("member", None),
        ("member", run.pk),
    ]
    assert all("&lt;script&gt;odd" in page for page in (on_run, on_experiment))
    assert ["On the whole" in page for page in (on_run, on_experiment)] == [False, True]


@pytest.mark.parametrize(
    "comment",
    [
        {"text": " "},
        {"text": "a\x00"},
        {"text": "a" * 10_001},
        *({"text": "a", "run": run} for run in (10**30, "b")),
    ],
)
def test_a_bad_comment_is_refused(api, address, comment):
    assert api.post(address + "comments/", comment).status_code == 400


def test_a_comment_cannot_name_a_run_of_another_experiment(api, dataset, address):
    other = queue(dataset).runs.first()

    assert api.post(address + "comments/", {"text": "Hm", "run": other.pk}).status_code == 400


def test_a_comment_that_is_too_long_is_handed_back(pages, experiment):
    page = pages.post(f"/experiments/{experiment.pk}/comment/", {"text": "a" * 10_001}).text

    assert "a" * 10_001 in page
    assert not Comment.objects.exists()


def test_not_even_the_experiments_owner_deletes_anothers_comment(api, pages, api_of, colleague, address):
    theirs = api_of(colleague)
    pk = theirs.post(address + "comments/", {"text": "This leaks"}).json()["id"]

    assert api.delete(f"/api/v1/comments/{pk}/").status_code == 403
    assert pages.post(f"/comments/{pk}/delete/").status_code == 403
    assert theirs.delete(f"/api/v1/comments/{pk}/").status_code == 204
    assert not Comment.objects.exists()
