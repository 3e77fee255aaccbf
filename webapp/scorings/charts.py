"""The charts of scorings and explanations."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from detectors.evaluation.trace import Share, Trace
from detectors.scoring.alerts import Period
from detectors.scoring.evidence import Evidence
from webapp.reports.charts.colours import GREY, Look
from webapp.reports.charts.drawing import (
    CHARACTER_PIXELS,
    LONGEST_TICK,
    Chart,
    Series,
    axis,
    bars,
    named_axis,
    plain,
)

MOST_DRIVERS = 15
MOST_STEPS = 32
BAR_PIXELS = 26
BARS_WIDTH = 150
FOR, AGAINST, ALERTS = Look("1"), Look("0"), Look("1")


@dataclass(frozen=True)
class Driver:
    feature: str
    value: str
    contribution: float

    @property
    def caption(self) -> str:
        return f"{self.feature} = {self.value}" if self.value else self.feature


def timeline_charts(timeline: list[Period]) -> list[Chart]:
    """Alerts have an axis of their own, since beside all flows they would be too few to see."""
    if not timeline:
        return []
    starts = [period.start for period in timeline]
    alerts = Series("Alerts", starts, [period.alerts for period in timeline], ALERTS)
    flows = Series("Flows", starts, [period.flows for period in timeline], Look(GREY))
    caption = f"A bar for each {(starts[1] - starts[0]).total_seconds():,.0f} s." if starts[1:] else ""
    return [
        bars(f"{one.name} over time", [one], axis(type="date"), _count_axis(one), caption=caption)
        for one in (alerts, flows)
        if any(one.y)
    ]


def _count_axis(series: Series) -> dict[str, object]:
    """Left to itself, Plotly would mark halves of an alert."""
    return axis(series.name, dtick=1) if max(filter(None, series.y)) < 6 else axis(series.name)


def drivers_of(evidence: Evidence) -> list[Driver]:
    """The largest first. A contribution of something other than the flow's own features has no value."""
    values = evidence.flow.features | evidence.attribution.derived_values
    return [
        Driver(feature, _written(values[feature]) if feature in values else "", contribution)
        for feature, contribution in evidence.attribution.contributions.items()
    ]


def attribution_chart(evidence: Evidence) -> Chart:
    attribution = evidence.attribution
    caption = (
        f"They take {evidence.predicted} from a baseline of {attribution.baseline:.3g} to "
        f"{attribution.total:.3g}, in {attribution.scale}. {attribution.method}"
    )
    drivers = _largest(drivers_of(evidence), MOST_DRIVERS)
    chart = _driver_chart("The features that drove the verdict", drivers, evidence.predicted)
    return replace(chart, caption=caption)


def trace_charts(trace: Trace) -> list[Chart]:
    def drivers(shares: Sequence[Share]) -> list[Driver]:
        return [Driver(f"{one.name} ({one.share:.0%})", "", one.contribution) for one in shares]

    by_title = {
        "By time step": _largest(drivers(trace.steps[::-1]), MOST_STEPS),
        "By module": drivers(trace.modules),
    }
    return [_driver_chart(title, shown, trace.predicted) for title, shown in by_title.items()]


def _largest(drivers: list[Driver], most: int) -> list[Driver]:
    """In the order given. The others share one bar, so that the bars still add up."""
    rest = sorted(drivers, key=lambda one: -abs(one.contribution))[most:]
    others = [Driver(f"{len(rest)} more", "", sum(one.contribution for one in rest))] if rest else []
    return [one for one in drivers if one not in rest] + others


def _driver_chart(title: str, drivers: list[Driver], verdict: str) -> Chart:
    places = list(enumerate(one.contribution for one in drivers))
    traces = [
        _level_bars(f"For {verdict}", FOR, {at: size for at, size in places if size >= 0}),
        _level_bars("Against", AGAINST, {at: size for at, size in places if size < 0}),
    ]
    longest = max(len(one.caption) for one in drivers)
    layout = {
        "xaxis": axis("Contribution", zeroline=True),
        "yaxis": named_axis(
            [one.caption for one in drivers], range=[len(drivers) - 0.5, -0.5], fixedrange=True
        ),
        "barmode": "overlay",
        "showlegend": True,
        "height": 130 + BAR_PIXELS * len(drivers),
        "meta": {"leastWidth": BARS_WIDTH + CHARACTER_PIXELS * min(longest, LONGEST_TICK)},
    }
    return Chart(title, traces, layout)


def _level_bars(name: str, look: Look, sizes: dict[int, float]) -> dict[str, object]:
    return {
        "type": "bar",
        "orientation": "h",
        "name": plain(name),
        "x": list(sizes.values()),
        "y": list(sizes),
        "width": 0.7,
        "marker": {"color": look.colour},
    }


def _written(value: float | str | None) -> str:
    if value is None:
        return "missing"
    return value if isinstance(value, str) else f"{value:,.6g}"
