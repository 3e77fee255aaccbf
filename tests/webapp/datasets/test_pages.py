from datetime import datetime

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import escape

from detectors.flows.profile import Distribution, Timeline
from tests.webapp.datasets.samples import CLEAR, table
from webapp.datasets import figures
from webapp.datasets.models import Dataset
from webapp.reports.templatetags.report_tags import with_code
from workers.imports import import_now

MARKUP = "<img src=x>"


def test_the_page_shows_classes_findings_and_the_way_to_an_experiment(imported, pages):
    dataset = imported()
    response = pages.get(dataset.get_absolute_url())
    assert [(row.name, row.flows) for row in response.context["classes"]] == [("Benign", 40), ("scan", 20)]
    assert f"?dataset={dataset.pk}" in response.text
    assert dataset.manifest.findings
    assert all(with_code(finding.message) in response.text for finding in dataset.manifest.findings)


def test_users_text_stays_text(imported, pages):
    dataset = imported(table(["benign", MARKUP]).replace(b"site", MARKUP.encode()), name=MARKUP)
    for page in [
        "",
        f"{dataset.pk}/",
        *(f"{dataset.pk}/{part}/" for part in ["roles", "features", "delete"]),
    ]:
        text = pages.get(f"/datasets/{page}").text
        assert escape(MARKUP) in text
        assert MARKUP not in text


def test_a_generated_dataset_stays_marked_after_a_correction(member, pages, api, run_jobs, tmp_path):
    (tmp_path / "flows.csv").write_bytes(CLEAR)
    dataset = import_now(member, "Demo", [tmp_path / "flows.csv"], synthetic="yes")
    api.post(f"/api/v1/datasets/{dataset.pk}/roles/", {"ignored": ["site"]})
    run_jobs()
    assert Dataset.objects.get().manifest.synthetic == "yes"
    assert all("synthetic" in pages.get(page).text for page in ["/datasets/", dataset.get_absolute_url()])


def test_progress_is_polled_until_the_import_ends(post_files, pages, run_jobs):
    address = f"/datasets/{post_files(('a.csv', CLEAR)).json()['id']}/"
    assert "Waiting for a worker" in pages.get(address).text
    assert "HX-Refresh" not in pages.get(f"{address}progress/").headers
    run_jobs()
    assert "HX-Refresh" in pages.get(f"{address}progress/").headers


def test_a_cancelled_import_can_be_tried_again(post_files, pages, run_jobs):
    address = f"/datasets/{post_files(('a.csv', CLEAR)).json()['id']}/"
    assert "was cancelled" in pages.post(f"{address}cancel/", follow=True).text
    pages.post(f"{address}retry/")
    run_jobs()
    assert Dataset.objects.get().state == "ready"


def test_a_dataset_is_renamed_by_page_or_api(imported, pages, api):
    pk = imported().pk
    assert "First" in pages.post(f"/datasets/{pk}/rename/", {"name": "First"}, follow=True).text
    api.patch(f"/api/v1/datasets/{pk}/", {"name": "Second"})
    assert Dataset.objects.get().name == "Second"


def test_a_feature_is_found_by_name(imported, pages, api):
    pk = imported().pk
    assert [one.name for one in pages.get(f"/datasets/{pk}/features/?name=PACK").context["page_obj"]] == [
        "packets"
    ]
    assert len(api.get(f"/api/v1/datasets/{pk}/profile/").json()["features"]) == 3


def test_the_list_takes_as_many_queries_for_three_datasets_as_for_one(
    imported, pages, django_assert_num_queries
):
    imported()
    with CaptureQueriesContext(connection) as for_one:
        pages.get("/datasets/")
    expected = len(for_one)
    imported()
    imported()
    with django_assert_num_queries(expected):
        pages.get("/datasets/")


def test_separation_is_the_share_of_flows_that_do_not_overlap():
    shares = {"Benign": [0.75, 0.25, 0], "Attack": [0, 0.5, 0.5]}
    feature = Distribution(name="x", kind="numeric", missing=0, bins=["1", "2", "3"], shares=shares)
    assert figures.separation(feature) == 0.75


def test_the_timeline_leaves_a_gap_where_a_class_has_no_flows():
    starts = [datetime(2024, 3, 15, hour) for hour in (0, 2)]
    chart = figures.timeline_chart(Timeline(step_seconds=7200, starts=starts, counts={"scan": [3, 0]}), [])
    assert chart.traces[0]["y"] == [3, None]
    assert chart.layout["yaxis"]["title"]["text"] == "Flows per 2 hours"
