"""What the dataset page shows of a table: its classes, its timeline and its features' distributions."""

from dataclasses import dataclass

from detectors.flows.columns import BENIGN
from detectors.flows.manifest import Manifest
from detectors.flows.profile import Distribution, Timeline
from webapp.reports.charts.colours import Look, looks_for
from webapp.reports.charts.drawing import Chart, Series, axis, lines, named_axis

ATTACK = "Attack"
UNITS = {"day": 86400, "hour": 3600, "minute": 60, "second": 1}


@dataclass(frozen=True)
class ClassRow:
    name: str
    family: str
    flows: int
    percent: float
    look: Look


def class_rows(manifest: Manifest) -> list[ClassRow]:
    """The largest class first."""
    names = sorted(manifest.classes, key=lambda name: -manifest.classes[name])
    looks = looks_for(names)
    return [
        ClassRow(
            name,
            manifest.families[name],
            manifest.classes[name],
            100 * manifest.classes[name] / manifest.rows,
            looks[name],
        )
        for name in names
    ]


def file_rows(manifest: Manifest) -> list[tuple[str, int, str]]:
    """Each file's name, its flows, and what of it was skipped."""
    read = [
        (file.name, file.rows, "; ".join(f"{why}: {lines:,}" for why, lines in file.skipped_lines.items()))
        for file in manifest.files
    ]
    return read + [(name, 0, "The whole file: it holds no flows") for name in manifest.skipped_files]


def finding_rows(manifest: Manifest) -> list[tuple[str, str]]:
    """Each finding's heading, made from its code, and its message."""
    return [(finding.code.replace("_", " ").capitalize(), finding.message) for finding in manifest.findings]


def time_span(manifest: Manifest) -> str:
    if manifest.start is None or manifest.end is None:
        return ""
    seconds = (manifest.end - manifest.start).total_seconds()
    unit = next((unit for unit, length in UNITS.items() if seconds >= 2 * length), "second")
    return f"{round(seconds / UNITS[unit], 1):g} {unit}s"


def timeline_chart(timeline: Timeline, classes: list[ClassRow]) -> Chart:
    """On a log axis, since attacks are often a thousandth of the traffic."""
    looks = looks_for(list(dict.fromkeys([*(row.name for row in classes), *timeline.counts])))
    series = [
        Series(name, timeline.starts, [count or None for count in timeline.counts[name]], look)
        for name, look in looks.items()
        if name in timeline.counts
    ]
    flows = axis(f"Flows per {step_in_words(timeline.step_seconds)}", type="log", dtick=1)
    return lines("Timeline by class", series, axis(type="date"), flows, mode="lines+markers")


def step_in_words(seconds: int) -> str:
    unit = next(unit for unit, length in UNITS.items() if seconds % length == 0)
    number = seconds // UNITS[unit]
    return unit if number == 1 else f"{number} {unit}s"


def separation(feature: Distribution) -> float:
    """How little attacks and benign flows overlap in a feature, from 0 to 1."""
    pairs = zip(feature.shares.get(BENIGN, []), feature.shares.get(ATTACK, []), strict=False)
    return sum(abs(benign - attack) for benign, attack in pairs) / 2


def distribution_chart(feature: Distribution) -> Chart:
    """The bars lie on their side, which leaves room to write each range in full."""
    looks = looks_for(list(feature.shares))
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "x": shares,
            "marker": {"color": looks[name].colour},
        }
        for name, shares in feature.shares.items()
    ]
    layout = {
        "xaxis": axis(tickformat=".0%", nticks=4),
        "yaxis": named_axis(feature.bins, autorange="reversed", tickfont={"size": 11}),
        "showlegend": True,
        "height": 380,
    }
    return Chart(feature.name, traces, layout, describe(feature))


def describe(feature: Distribution) -> str:
    parts = [feature.kind.capitalize()]
    if feature.minimum is not None and feature.maximum is not None:
        parts.append(f"from {feature.minimum:,.10g} to {feature.maximum:,.10g}")
    if feature.missing:
        parts.append(f"{feature.missing:,} missing")
    return ", ".join(parts)
