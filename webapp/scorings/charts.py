"""The charts of scorings and explanations."""

from dataclasses import dataclass

from detectors.scoring.alerts import Period
from detectors.scoring.evidence import Evidence
from webapp.reports.charts.colours import GREY, Look
from webapp.reports.charts.drawing import Chart, Series, axis, bars, named_axis, plain

MOST_DRIVERS = 15
BAR_PIXELS = 26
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
        bars(f"{one.name} over time", [one], axis(type="date"), axis(one.name, minallowed=0), caption=caption)
        for one in (alerts, flows)
    ]


def drivers_of(evidence: Evidence) -> list[Driver]:
    """The largest first. A contribution of something other than the flow's own features has no value."""
    values = evidence.flow.features | evidence.attribution.derived_values
    return [
        Driver(feature, _written(values[feature]) if feature in values else "", contribution)
        for feature, contribution in evidence.attribution.contributions.items()
    ]


def attribution_chart(evidence: Evidence) -> Chart:
    """The features beyond the largest share one bar, so that the bars still add up."""
    drivers = drivers_of(evidence)
    drivers, rest = drivers[:MOST_DRIVERS], drivers[MOST_DRIVERS:]
    if rest:
        drivers.append(Driver(f"The other {len(rest)}", "", sum(one.contribution for one in rest)))
    places = list(enumerate(one.contribution for one in drivers))
    traces = [
        _level_bars(f"For {evidence.predicted}", FOR, {at: size for at, size in places if size >= 0}),
        _level_bars("Against", AGAINST, {at: size for at, size in places if size < 0}),
    ]
    attribution = evidence.attribution
    layout = {
        "xaxis": axis(f"Contribution ({attribution.scale})", zeroline=True),
        "yaxis": named_axis([one.caption for one in drivers], autorange="reversed", fixedrange=True),
        "barmode": "overlay",
        "showlegend": True,
        "height": 130 + BAR_PIXELS * len(drivers),
        "meta": {"leastWidth": 520},
    }
    caption = (
        f"They take the {attribution.scale} of {evidence.predicted} from a baseline of "
        f"{attribution.baseline:.3g} to {attribution.total:.3g}. Method: {attribution.method}."
    )
    return Chart("The features that drove the verdict", traces, layout, caption)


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
