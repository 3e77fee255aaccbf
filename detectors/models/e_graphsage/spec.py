"""E-GraphSAGE's options."""

from pydantic import Field

from detectors.models.graph_options import GraphBaselineOptions, Neighbours, OwnFeatures, host_graph_needs
from detectors.models.spec import DetectorSpec
from detectors.training.options import WindowSeconds


class EGraphSageOptions(GraphBaselineOptions):
    window_seconds: WindowSeconds = 60
    layers: int = Field(2, ge=1, le=4, description="Rounds of messages.")
    neighbours: Neighbours = 16
    own_features: OwnFeatures = True


E_GRAPHSAGE = DetectorSpec(
    name="e-graphsage",
    title="E-GraphSAGE",
    summary="Embeds the hosts of each time window from their flows, and judges a flow by its two hosts.",
    kind="graph baseline",
    implementation="detectors.models.e_graphsage.detector:EGraphSage",
    options=EGraphSageOptions,
    paper={"own_features": False},
    needs=host_graph_needs,
)
