"""The GCN baseline's options."""

from pydantic import Field

from detectors.models.chain_options import ChainOptions, chain_needs
from detectors.models.graph_options import GraphBaselineOptions, OwnFeatures
from detectors.models.spec import DetectorSpec


class GcnOptions(ChainOptions, GraphBaselineOptions):
    layers: int = Field(2, ge=1, le=64, description="GCN layers.")
    own_features: OwnFeatures = True


GCN = DetectorSpec(
    name="gcn",
    title="GCN",
    summary="Plain graph convolutions over the same chains of flows that STEGCN reads.",
    kind="graph baseline",
    implementation="detectors.models.gcn.detector:Gcn",
    options=GcnOptions,
    paper={"own_features": False},
    needs=chain_needs,
)
