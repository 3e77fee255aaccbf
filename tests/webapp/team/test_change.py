import pytest

from tests.experiments import queue
from webapp.experiments.models import Experiment

MARKUP = '<img src=x onerror="1">&'


@pytest.fixture
def experiment(dataset):
    return queue(dataset, name="First")


def patch(api, experiment, **changes):
    return api.patch(f"/api/v1/experiments/{experiment.pk}/", changes)


def test_tags_are_replaced_and_what_is_not_named_stays(api, experiment):
    patch(api, experiment, tags=["old"])
    patch(api, experiment, tags=[" paper ", "draft", "paper"])

    shown = patch(api, experiment, name="Second").json()

    assert (shown["name"], shown["tags"], shown["archived"]) == ("Second", ["draft", "paper"], False)


@pytest.mark.parametrize(
    "changes",
    [
        *({"tags": [tag]} for tag in ("", "a,b", "a\x00", "a" * 41, 1)),
        {"tags": [str(number) for number in range(21)]},
        {"name": " "},
        {"name": "a" * 201},
        {"name": "a\x00"},
        {"dataset": 2},
    ],
)
def test_a_bad_change_is_refused_whole(api, experiment, changes):
    assert patch(api, experiment, archived=True, **changes).status_code == 400
    assert not Experiment.objects.get().archived


def test_only_its_owner_or_an_administrator_changes_it(
    experiment, api_of, client_of, colleague, administrator
):
    assert patch(api_of(colleague), experiment, name="Mine").status_code == 403
    for page in ("edit", "archive", "delete"):
        assert client_of(colleague).post(f"/experiments/{experiment.pk}/{page}/").status_code == 403
    assert patch(api_of(administrator), experiment, name="Ours").json()["name"] == "Ours"


def test_names_and_tags_stay_text_on_every_page(pages, experiment):
    pages.post(f"/experiments/{experiment.pk}/edit/", {"name": MARKUP, "tags": f"{MARKUP}, b,"})

    assert [tag.name for tag in experiment.tags.all()] == [MARKUP, "b"]
    own = experiment.get_absolute_url()
    for address in ("/", "/experiments/", "/runs/", own, own + "edit/", own + "delete/"):
        page = pages.get(address).text
        assert "<img src=x" not in page
        assert "&lt;img src=x" in page


def test_a_refused_form_keeps_what_was_typed(pages, experiment):
    page = pages.post(f"/experiments/{experiment.pk}/edit/", {"name": "Second", "tags": "a" * 41}).text

    assert "at most 40 characters" in page
    assert 'value="Second"' in page


def test_an_archived_experiment_leaves_the_lists_and_keeps_its_addresses(pages, api, experiment):
    def listed(path):
        return api.get(f"/api/v1/{path}").json()["count"]

    pages.post(f"/experiments/{experiment.pk}/archive/")

    assert [listed("experiments/"), listed("runs/")] == [0, 0]
    assert [listed("experiments/?archived=true"), listed(f"runs/?experiment={experiment.pk}")] == [1, 3]
    assert all(">First<" not in pages.get(address).text for address in ("/", "/experiments/", "/runs/"))
    assert api.get(f"/api/v1/runs/{experiment.runs.first().pk}/").status_code == 200
    assert ">archived<" in pages.get(experiment.get_absolute_url()).text

    assert patch(api, experiment, archived=False).status_code == 200
    assert listed("experiments/") == 1
