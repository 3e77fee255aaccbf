"""Context-boost's options, ablation and sweep."""

from pydantic import Field

from detectors.models.spec import DetectorSpec, Variant
from detectors.models.xgboost.spec import BoostingOptions


class ContextBoostOptions(BoostingOptions):
    source: bool = Field(True, description="Statistics of earlier flows from the same source.")
    destination: bool = Field(True, description="Statistics of earlier flows to the same destination.")
    pair: bool = Field(True, description="Statistics of earlier flows from that source to that destination.")
    service: bool = Field(
        True, description="Statistics of earlier flows with the same protocol and destination port."
    )
    source_service: bool = Field(
        True, description="Statistics of earlier flows from that source to that service."
    )
    recent_flows: int = Field(64, ge=1, le=4096, description="A statistic covers at most this many flows.")
    recent_seconds: int = Field(
        3600, ge=60, le=604_800, description="A statistic covers no flow that began longer ago than this."
    )
    followed_features: int = Field(
        4, ge=0, le=16, description="How many numeric features get a typical value, a spread and a change."
    )


def _step(name: str, reference: str | None, groups: int) -> Variant:
    ladder = ("source", "destination", "pair", "service", "source_service")
    return Variant(name, {group: group in ladder[:groups] for group in ladder}, reference)


CONTEXT_BOOST = DetectorSpec(
    name="context-boost",
    title="Context-boost",
    summary="Boosted trees on each flow and on what its hosts and its service did just before: "
    "gaps, rates, fan-out and sizes. The detector to try first.",
    kind="recommended",
    implementation="detectors.models.context_boost.detector:ContextBoost",
    options=ContextBoostOptions,
    explains_itself=True,
    ablation=(
        _step("No context", None, 0),
        _step("+ source", "No context", 1),
        _step("+ destination", "+ source", 2),
        _step("+ pair", "+ destination", 3),
        _step("+ service", "+ pair", 4),
        _step("+ source and service", "+ service", 5),
    ),
    sweeps={
        "look-back": (
            Variant("16 flows", {"recent_flows": 16}),
            Variant("64 flows", {"recent_flows": 64}, "16 flows"),
            Variant("256 flows", {"recent_flows": 256}, "64 flows"),
        )
    },
)
