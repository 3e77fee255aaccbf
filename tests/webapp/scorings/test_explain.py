import hashlib
import json

import polars as pl
import pytest

from tests.experiments import queue, run_of
from tests.scorings import add_changed, table_of
from webapp.jobs.actions import cancel
from webapp.scorings.charts import MOST_DRIVERS, attribution_chart
from webapp.scorings.models import Explanation

TEST_ATTACK = 396


@pytest.fixture
def explain(api, run_jobs):
    def explained(**order):
        queued = api.post("/api/v1/explanations/", order)
        assert queued.status_code == 201, queued.json()
        run_jobs()
        return api.get(f"/api/v1/explanations/{queued.json()['id']}/").json()

    return explained


@pytest.mark.parametrize("kind", ["trained", "neural"])
def test_the_evidence_is_of_the_verdict_model_and_data_of_the_run(request, api, explain, kind):
    run = request.getfixturevalue(kind)

    explanation = explain(run=run.pk, row=TEST_ATTACK)

    download = api.get(f"/api/v1/explanations/{explanation['id']}/evidence/")
    evidence = json.loads(download.getvalue())
    verdict = table_of(api.get(f"/api/v1/runs/{run.pk}/predictions/")).filter(row=TEST_ATTACK)
    model = api.get(f"/api/v1/runs/{run.pk}/model/").getvalue()
    assert evidence == explanation["evidence"] and "attachment" in download.headers["Content-Disposition"]
    assert evidence["probabilities"]["Scan"] == pytest.approx(verdict["p_Scan"].item(), abs=1e-5)
    assert next(iter(evidence["attribution"]["contributions"])) == "bytes"
    assert evidence["model_sha256"] == hashlib.sha256(model).hexdigest()
    assert evidence["dataset_hash"] == run.experiment.dataset.manifest.hash


def test_an_alert_is_explained_on_the_scored_flows(api, pages, trained, unlabelled, score, run_jobs):
    scoring = score(trained, unlabelled)
    alert = api.get(f"/api/v1/scorings/{scoring['id']}/alerts/").json()["results"][0]

    address = pages.post(f"/scorings/{scoring['id']}/explain/", {"row": alert["row"]}).url
    assert api.get(f"/api/v1{address}evidence/").status_code == 409
    run_jobs()

    page = pages.get(address)
    assert page.context["evidence"].attack_score == pytest.approx(alert["score"])
    assert page.context["evidence"].dataset_hash == unlabelled.manifest.hash
    assert "Chart: The features that drove the verdict" in page.text


def test_a_mistake_of_a_scored_run_is_explained_by_its_model(pages, member, trained, score, run_jobs):
    def mislabel(flows):
        return flows.with_columns(label=pl.when(pl.row_index() == 1).then(pl.lit("Scan")).otherwise("label"))

    run = score(trained, add_changed(member, "Branch", mislabel))["evaluation"]
    assert 'aria-label="Explain row 1"' in pages.get(f"/runs/{run}/").text

    address = pages.post(f"/runs/{run}/explain/", {"row": 1}).url
    run_jobs()

    evidence = pages.get(address).context["evidence"]
    assert (evidence.flow.label, evidence.predicted) == ("Scan", "Benign")


def test_the_bars_add_up_however_many_features_there_are(trained, explain):
    evidence = Explanation.objects.get(pk=explain(run=trained.pk, row=TEST_ATTACK)["id"]).evidence
    evidence.attribution.contributions = {f"<b>{size}": size * (-1) ** size for size in range(40, 0, -1)}

    chart = attribution_chart(evidence)

    sizes = [size for trace in chart.traces for size in trace["x"]]
    assert (len(sizes), sum(sizes)) == (MOST_DRIVERS + 1, 20)
    assert chart.layout["yaxis"]["ticktext"][0] == "&lt;b&gt;40"


def test_a_verdict_of_cw_rnn_is_also_traced(pages, dataset, explain, run_jobs):
    experiment = queue(dataset, variants=[{"detector": "cw-rnn", "options": {"epochs": 1, "window": 4}}])
    run_jobs()

    explanation = explain(run=experiment.requested_runs[0].pk, row=TEST_ATTACK)

    assert explanation["trace"]["steps"][-1]["row"] == TEST_ATTACK
    assert explanation["trace"]["predicted"] == explanation["evidence"]["predicted"]
    page = pages.get(f"/explanations/{explanation['id']}/").text
    feature, module = (explanation["trace"][part][0] for part in ("features", "modules"))
    assert f'{feature["name"]}</th><td class="number">{feature["share"]:.1%}' in page
    assert f"{module['name']} ({module['share']:.0%})" in page


def test_a_flow_is_explained_once_unless_that_came_to_nothing(api, trained, explain):
    order = {"run": trained.pk, "row": TEST_ATTACK}
    api.post("/api/v1/explanations/", order)
    cancel(Explanation.objects.get().job)

    first = explain(**order)

    assert first["state"] == "finished"
    assert explain(**order)["id"] == first["id"] == Explanation.objects.get().pk


def test_what_cannot_be_explained_is_refused_at_once(api, pages, trained):
    control = run_of(trained.experiment, "Majority")
    refused = {
        "Row 0 is not one of this run's test flows": {"run": trained.pk, "row": 0},
        "majority cannot be explained": {"run": control.pk, "row": TEST_ATTACK},
        "There is no scoring 1": {"scoring": 1, "row": 0},
        "give either": {"row": 0},
        "less than": {"run": trained.pk, "row": 10**30},
    }
    for reason, order in refused.items():
        refusal = api.post("/api/v1/explanations/", order)
        assert refusal.status_code == 400 and reason in refusal.text

    for row, reason in {"0": "Row 0 is not one", "first": "A row is a whole number"}.items():
        assert reason in pages.post(f"/runs/{trained.pk}/explain/", {"row": row}, follow=True).text
    assert "Explain" not in pages.get(control.get_absolute_url()).text
    assert not Explanation.objects.exists()
