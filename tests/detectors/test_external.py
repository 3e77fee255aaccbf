import polars as pl
import pytest

from detectors.catalog import CATALOG
from detectors.errors import BadFileError
from detectors.external import export_split, judge_predictions
from detectors.flows.columns import LABEL
from detectors.pipeline import run_detector
from detectors.protocol.options import Protocol
from detectors.protocol.plan import plan_for
from tests.detectors.tables import easy_flows, table_of

TABLE = table_of(easy_flows())
PLAN = plan_for(TABLE, Protocol(split="random", exclude=["noise"]))
LOOKUP = run_detector(TABLE, PLAN, CATALOG["host-lookup"], CATALOG["host-lookup"].resolve())
OURS = LOOKUP.predictions


@pytest.fixture
def judge(tmp_path):
    def judge(predictions):
        text = predictions if isinstance(predictions, str) else predictions.write_csv()
        (tmp_path / "upload").write_bytes(text.encode())
        return judge_predictions(TABLE, PLAN, tmp_path / "upload")[0]

    return judge


def test_the_split_has_each_flows_part_and_features_but_no_test_class():
    split = export_split(TABLE, PLAN).collect()
    test, known = split.filter(pl.col("@part") == "test"), split.filter(pl.col("@part") != "test")
    assert split.columns == [
        "@row",
        "@part",
        "@class",
        "@time",
        "@source",
        "@destination",
        *PLAN.summary.features,
    ]
    assert test["@row"].equals(OURS["row"])
    assert test["@class"].is_null().all()
    assert known["@class"].equals(easy_flows()[LABEL][known["@row"]])


@pytest.mark.parametrize(
    "saved",
    [
        OURS.reverse(),
        OURS.drop("label", "predicted").rename({"row": "@row"}).with_row_index(""),
        OURS.with_columns(pl.col("row").cast(pl.Float64)),
        "\ufeff" + OURS.write_csv(separator=";", decimal_comma=True, line_terminator="\r\n") + ";;;;;\r\n",
        "Predictions of my model\n\n" + OURS.write_csv(),
    ],
    ids=["reversed", "index column", "rows as floats", "spreadsheet", "title"],
)
def test_uploaded_predictions_are_judged_like_our_own(judge, saved):
    report = judge(saved)
    assert dict(report.metrics) == pytest.approx(dict(LOOKUP.report.metrics))
    assert (report.origin, report.blocks, report.split) == (
        "external",
        LOOKUP.report.blocks,
        PLAN.summary.split,
    )


def test_classes_without_probabilities_are_enough(judge):
    assert judge(OURS.select("row", "predicted")).confusion == LOOKUP.report.confusion


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (OURS[2:], f"have no prediction: 2, such as {OURS['row'][0]} and {OURS['row'][1]}"),
        (pl.concat([OURS, OURS[:1]]), "more than once: 1"),
        (pl.concat([OURS, OURS[:1].with_columns(pl.col("row") + 5000)]), "not test flows: 1"),
        (pl.concat([OURS] * 11), "far more lines"),
        (OURS.drop("row"), "column `row`"),
        (OURS.with_columns(pl.col("row") / 2), "no row number"),
        (OURS.with_columns(pl.col("p_Scan") + 1), "sum to 1"),
        (OURS.with_columns(p_Scan=None), "sum to 1"),
        (OURS.rename({"p_Scan": "p_Worm"}), "Worm.* is not a class"),
        (OURS.select("row", "label"), "or a column `predicted`"),
        ("", "empty"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_predictions_that_do_not_fit_the_split_are_refused(judge, saved, message):
    with pytest.raises(BadFileError, match=message):
        judge(saved)
