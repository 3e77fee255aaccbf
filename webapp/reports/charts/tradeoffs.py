"""What a score depends on: its cost, the share of attacks, a part of a detector, or an option."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from webapp.experiments.options_form import shown
from webapp.reports.charts.colours import GREY, Look, looks_for_detectors
from webapp.reports.charts.drawing import Chart, Series, axis, lines, named_axis, plain
from webapp.reports.charts.intervals import forest, with_error_bars
from webapp.reports.columns import FIGURES, METRIC_TITLES
from webapp.reports.comparing.comparison import MOST_CHARTED, Comparison
from webapp.reports.comparing.contrasts import Contrast
from webapp.reports.comparing.rows import Row
from webapp.reports.comparing.spread import Spread

LOG_AXIS_RATIO = 20
MOST_TICKS = 30


def spread_series(name: str, x: Sequence[Any], spreads: Sequence[Spread | None], look: Look) -> Series:
    def shifted(deviations: int) -> list[float | None]:
        return [one.mean + deviations * (one.sd or 0) if one else None for one in spreads]

    return Series(name, x, shifted(0), look, shifted(-1), shifted(1))


def cost_chart(comparison: Comparison, cost: str) -> Chart:
    def points(name: str, rows: Sequence[Row], look: Look) -> Series:
        return spread_series(
            name, [row.mean(cost) for row in rows], [row.metrics["macro_f1"] for row in rows], look
        )

    rows = [row for row in comparison.ranked if row.mean(cost) > 0]
    best, rest = rows[:MOST_CHARTED], rows[MOST_CHARTED:]
    series = [points(row.label, [row], row.look) for row in best]
    series += [points("The others", rest, Look(GREY))] if rest else []
    caption = "With the deviation over seeds. Times depend on the worker's load."
    axes = axis(FIGURES[cost].heading, type="log", dtick="D2"), axis("Macro-F1")
    chart = with_error_bars(
        lines("Quality against cost", series, *axes, mode="markers", caption=caption), series
    )
    if rest:
        chart.traces[-1] |= {"hovertext": [plain(row.label) for row in rest], "opacity": 0.5, "zorder": -1}
    return chart


def shares_chart(comparison: Comparison, metric: str, title: str) -> Chart:
    series = [
        spread_series(row.label, list(shares), [scores[metric] for scores in shares.values()], row.look)
        for row in comparison.charted
        if (shares := row.attack_shares)
    ]
    x_axis = axis(
        "Share of attacks", type="log", tickvals=[0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 0.6], tickformat="~%"
    )
    caption = "The test flows, reweighted. The rarer attacks are, the more alerts are false."
    return lines("At other attack shares", series, x_axis, axis(title), mode="lines+markers", caption=caption)


def ablation_chart(contrasts: Sequence[Contrast], metric: str) -> Chart:
    series = [
        Series(
            one.name, [0], [one.bootstrap.mean], one.rows[0].look, [one.bootstrap.low], [one.bootstrap.high]
        )
        for one in contrasts
    ]
    caption = "Each variant minus its reference, with its 95% interval. One seed gives no interval."
    return forest(
        f"Change in {METRIC_TITLES[metric]}", series, "Difference from the reference", caption=caption
    )


def sweep_charts(comparison: Comparison, metric: str) -> list[Chart]:
    swept = [row for row in comparison.ranked if row.point]
    options = dict.fromkeys(option for row in swept for option in row.point)
    return [_sweep_chart([row for row in swept if option in row.point], option, metric) for option in options]


def best_at_each_value(ranked: Sequence[Row], option: str) -> dict[str, list[Row]]:
    """For each detector, the first of the ranked rows at each value of the option."""
    by_detector: dict[str, dict[str, Row]] = defaultdict(dict)
    for row in ranked:
        by_detector[row.detector].setdefault(json.dumps(row.point[option]), row)
    return {detector: list(by_value.values()) for detector, by_value in by_detector.items()}


def _sweep_chart(ranked: Sequence[Row], option: str, metric: str) -> Chart:
    x_axis, places = _option_axis(ranked, option)
    by_detector = best_at_each_value(ranked, option)
    series = []
    for (detector, rows), look in zip(
        by_detector.items(), looks_for_detectors(list(by_detector)), strict=True
    ):
        rows.sort(key=lambda row: places[row.id])
        x = [places[row.id] for row in rows]
        validation = [row.validation_metrics.get(metric) for row in rows]
        test = [row.metrics[metric] for row in rows]
        series.append(spread_series(f"{detector}, validation", x, validation, replace(look, first_dash=0)))
        series.append(spread_series(f"{detector}, test", x, test, replace(look, first_dash=0, repeat=2)))
    caption = "Bars are one standard deviation over seeds."
    if any(len(row.point) > 1 for row in ranked):
        caption += " The other options are at their best on the validation flows."
    title = METRIC_TITLES[metric]
    chart = lines(
        f"{title} against {option}", series, x_axis, axis(title), mode="lines+markers", caption=caption
    )
    return with_error_bars(chart, series)


def _option_axis(rows: Sequence[Row], option: str) -> tuple[dict[str, Any], dict[int, float]]:
    """The axis, and each row's place on it by the row's id."""
    values = {row.id: row.point[option] for row in sorted(rows, key=lambda row: row.id)}
    if all(type(value) in (int, float) for value in values.values()):
        ticks = sorted(set(values.values()))
        is_log = ticks[0] > 0 and ticks[-1] / ticks[0] >= LOG_AXIS_RATIO
        labels = {"tickvals": ticks, "ticktext": list(map(shown, ticks))} if len(ticks) <= MOST_TICKS else {}
        return axis(option, type="log" if is_log else "linear", **labels), values
    names = list(dict.fromkeys(map(shown, values.values())))
    return named_axis(names, option), {key: names.index(shown(value)) for key, value in values.items()}
