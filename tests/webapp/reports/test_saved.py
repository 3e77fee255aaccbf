import pytest

from tests.experiments import queue
from webapp.reports.models import SavedComparison

ADDRESS = "/api/v1/saved-comparisons/"


@pytest.fixture
def query(dataset):
    return f"experiments={queue(dataset).pk}&sort=-mcc"


def test_a_saved_comparison_opens_for_the_team_under_its_name(api, query, client_of, colleague):
    saved = api.post(ADDRESS, {"name": "<u>Final</u>", "query": f"?{query}&axis=log&other=1"}).json()

    assert (saved["query"], saved["owner"]) == (query, "member")
    for address in (saved["page"], "/comparisons/"):
        assert "&lt;u&gt;Final" in client_of(colleague).get(address).text


def test_only_its_owner_or_an_administrator_changes_it(
    api, query, api_of, client_of, colleague, administrator
):
    pk = api.post(ADDRESS, {"name": "Final", "query": query}).json()["id"]

    assert api_of(colleague).patch(f"{ADDRESS}{pk}/", {"name": "Mine"}).status_code == 403
    assert api_of(colleague).delete(f"{ADDRESS}{pk}/").status_code == 403
    assert client_of(colleague).post(f"/comparisons/{pk}/delete/").status_code == 403
    assert api.patch(f"{ADDRESS}{pk}/", {"name": "Draft"}).json()["name"] == "Draft"
    assert api_of(administrator).delete(f"{ADDRESS}{pk}/").status_code == 204


def test_one_without_a_name_or_without_runs_is_refused(api, pages, query):
    for body in [{"name": " ", "query": query}, {"name": "Nothing", "query": "runs=999"}]:
        assert (
            api.post(ADDRESS, body).status_code == pages.post("/comparisons/save/", body).status_code == 400
        )
    assert not SavedComparison.objects.exists()


def test_a_stranger_sees_no_comparison(client, dataset, query):
    addresses = [f"/compare/?{query}", "/comparisons/", f"/datasets/{dataset.pk}/leaderboard/"]
    in_api = [f"comparison/?{query}", f"comparison/figures/?{query}", "saved-comparisons/", addresses[2][1:]]

    assert {client.get(address).status_code for address in addresses} == {302}
    assert {client.get(f"/api/v1/{address}").status_code for address in in_api} == {401}
