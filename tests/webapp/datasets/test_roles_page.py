import pytest

from tests.webapp.datasets.samples import UNCLEAR_BENIGN, table
from webapp.datasets.models import Dataset


@pytest.fixture
def send(pages, run_jobs):
    """Sends the form as the page shows it, with some columns' roles and other fields changed."""

    def send(dataset, columns=None, **fields):
        address = f"/datasets/{dataset.pk}/roles/"
        form = pages.get(address).context["form"]
        shown = {field.name: field.value() for field in form if field.value() is not None}
        roles = {
            row.field.name: columns[row.name] for row in form.column_rows() if row.name in (columns or {})
        }
        response = pages.post(address, shown | roles | fields)
        run_jobs()
        return response, Dataset.objects.get(pk=dataset.pk)

    return send


def test_the_question_is_put_with_a_preview(imported, pages):
    page = pages.get(imported(UNCLEAR_BENIGN).get_absolute_url(), follow=True).text
    assert "which flows are benign" in page
    assert "10.0.0.1" in page


def test_ticking_a_benign_label_answers_it(imported, send):
    _, dataset = send(imported(UNCLEAR_BENIGN), benign=[0])
    assert dataset.manifest.classes == {"Benign": 40, "red": 20}


def test_ticking_nothing_is_no_answer(imported, send):
    response, dataset = send(imported(UNCLEAR_BENIGN))
    assert "Answer the question" in response.text
    _, dataset = send(dataset, benign=[-1])
    assert dataset.manifest.classes == {"green": 40, "red": 20}


def test_an_unclear_label_is_picked_from_the_candidates(imported, send):
    dataset = imported(table(["green", "red"], label_column="colour"))
    assert dataset.proposal.field == "label"
    _, dataset = send(dataset, label=dataset.proposal.candidates.index("colour"))
    _, dataset = send(dataset, benign=[0])
    assert dataset.manifest.classes == {"Benign": 30, "red": 30}


def test_an_unchanged_form_gives_the_same_table(imported, send):
    before = imported()
    _, after = send(before)
    assert after.table_job_id != before.table_job_id
    assert after.manifest.hash == before.manifest.hash


def test_a_column_can_lose_its_role_and_get_it_back(imported, send):
    _, dataset = send(imported(), {"time": "ignored", "packets": "categorical"})
    assert (dataset.manifest.has_time, dataset.manifest.categorical) == (False, ["packets", "site"])
    _, dataset = send(dataset, {"time": "time"})
    assert (dataset.manifest.has_time, dataset.manifest.categorical) == (True, ["packets", "site"])


def test_two_columns_cannot_both_be_the_label(imported, send):
    response, _ = send(imported(), {"site": "label"})
    assert "Only one column can be the label" in response.text


def test_a_failed_import_takes_roles_by_name(imported, pages, run_jobs):
    dataset = imported(roles='{"label": "absent"}')
    address = f"/datasets/{dataset.pk}/roles/"
    assert 'value="absent"' in pages.get(address).text
    pages.post(address, {"label": "", "ignored": "site\r\n\r\n packets "})
    run_jobs()
    assert Dataset.objects.get().manifest.features == ["bytes"]


def test_a_time_that_cannot_be_read_can_be_given_up(imported, pages, run_jobs):
    dataset = imported(b"start_time,bytes,label\n00:00:01,5,normal\n00:00:02,6,scan\n")
    address = f"/datasets/{dataset.pk}/roles/"
    assert 'name="no_time"' in pages.get(address).text
    pages.post(address, {"no_time": "on"})
    run_jobs()
    manifest = Dataset.objects.get().manifest
    assert (manifest.has_time, manifest.features) == (False, ["bytes"])
