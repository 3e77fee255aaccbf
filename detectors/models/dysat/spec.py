"""DySAT's options."""

from pydantic import Field

from detectors.models.graph_options import AttentionOptions, Neighbours, host_graph_needs
from detectors.models.spec import DetectorSpec
from detectors.training.options import WindowSeconds


class DysatOptions(AttentionOptions):
    window_seconds: WindowSeconds = 60
    snapshots: int = Field(
        4, ge=1, le=64, description="How many of a host's windows it attends to, counting the present one."
    )
    neighbours: Neighbours = 4


DYSAT = DetectorSpec(
    name="dysat",
    title="DySAT",
    summary="Attention over a host's neighbours in each time window, then over its latest windows.",
    kind="graph baseline",
    implementation="detectors.models.dysat.detector:Dysat",
    options=DysatOptions,
    needs=host_graph_needs,
)
