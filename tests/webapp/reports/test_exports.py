import csv
import json
import re

import plotly.graph_objects as go
import pytest

from tests.experiments import add_dataset, finish, queue, run_of

AWKWARD = r"=SUM(A1) & 50%_of | <b>\input{x}"


@pytest.fixture
def export(api, member):
    dataset = add_dataset(member, synthetic="yes")
    variants = [{"detector": "xgboost", "name": AWKWARD}, {"detector": "stegcn"}]
    experiment = queue(dataset, variants=variants, seeds=[0, 1], protocol={"split": "random"})
    finish(run_of(experiment, AWKWARD, 0), missed=0)
    finish(run_of(experiment, AWKWARD, 1), missed=8)
    finish(run_of(experiment, "STEGCN", 0), missed=12)
    return lambda kind: api.get(f"/api/v1/experiments/{experiment.pk}/comparison/?format={kind}")


def test_csv_has_numbers_as_numbers_and_names_as_text(export):
    first, second, *_ = csv.DictReader(export("csv").text.splitlines())

    assert first["Variant"] == "'" + AWKWARD
    assert float(first["Accuracy"]) == pytest.approx(0.95)
    assert float(first["Accuracy sd"]) == pytest.approx(0.0707, abs=1e-4)
    assert (first["Split"], first["Synthetic"]) == ("random (optimistic)", "yes")
    assert (second["Seeds"], second["Accuracy sd"]) == ("1 of 2", "")


def test_latex_escapes_names_and_marks_the_best(export):
    table = export("tex").text

    name = r"=SUM(A1) \& 50\%\_of \textbar{} \textless{}b\textgreater{}\textbackslash{}input\{x\}"
    assert f"\n{name} & 2 & " in table
    assert r"\textbf{0.9500 $\pm$ 0.0707}" in table
    assert "random split (optimistic)" in table


def test_markdown_escapes_names_and_says_that_the_data_is_synthetic(export):
    table = export("md").text

    assert r"| =SUM(A1) \& 50%\_of \| \<b\>\\input{x} | 2 |" in table
    assert "80 test flows, synthetic." in table


def test_json_has_a_row_for_each_variant_and_control(export):
    rows = export("json").json()["rows"]

    assert [row["control"] for row in rows] == [False, False, True, True]
    assert rows[1]["metrics"]["accuracy"] == {"mean": 0.85, "sd": None}


def test_an_unknown_format_is_refused(export):
    assert export("pdf").status_code == 400


@pytest.mark.parametrize("table", ["tests", "classes", "shares"])
def test_every_table_is_exported_with_names_as_text(export, table):
    sheet = export(f"csv&table={table}").text
    assert not re.search(r"^\"?=", sheet, re.M)
    assert sheet.splitlines()[1].endswith(",Office,random (optimistic),yes")
    for kind in ("md", "tex"):
        text = export(f"{kind}&table={table}").text
        assert ("SUM(A1)" in text, "<b>" in text, "(optimistic)" in text) == (True, False, True)


@pytest.mark.parametrize("table", ["ablation", "papers", "no-such-table"])
def test_a_table_that_the_comparison_lacks_is_refused(export, table):
    assert export(f"csv&table={table}").status_code == 400


def test_an_export_follows_the_sorting_and_the_columns(export):
    headings, _, first, *_ = export("md&sort=macro_f1&columns=costs").text.splitlines()

    assert first.startswith("| STEGCN |")
    assert ("Fit (s)" in headings, "MCC" in headings) == (True, False)


def test_the_report_needs_no_server_and_keeps_names_as_text(export):
    page = re.sub(r"<script>.*?</script>", "", export("html").text, flags=re.S)

    assert re.findall(r'(?:href|src|hx-get)="([^"]*)"', page) == ["data:,"]
    assert "<b>" not in page
    assert "The data are Office (400 synthetic flows" in page


def test_the_api_gives_figures_that_plotly_can_draw(export, api):
    experiment = api.get("/api/v1/experiments/").json()["results"][0]["id"]

    figures = api.get(f"/api/v1/comparison/figures/?experiments={experiment}&curves=class:Scan").json()[
        "figures"
    ]

    assert {one["section"] for one in figures} == {"classes", "thresholds", "cost", "shares", "confusion"}
    assert figures[1]["caption"].startswith("Scan against the rest")
    for one in figures:
        assert go.Figure(one["figure"]).data
        assert one["figure"]["layout"]["title"]["text"] == "Optimistic split, synthetic flows"
        assert not re.search(r"var\(--|<b>", json.dumps(one["figure"]))
