"""APAN's options."""

from pydantic import Field

from detectors.models.graph_options import AttentionOptions, host_graph_needs
from detectors.models.spec import DetectorSpec


class ApanOptions(AttentionOptions):
    mailbox: int = Field(10, ge=1, le=128, description="How many mails a host keeps. The oldest go first.")
    neighbours: int = Field(
        1, ge=0, le=32, description="A host passes each flow on to its peers in this many flows before it."
    )


APAN = DetectorSpec(
    name="apan",
    title="APAN",
    summary="Posts each flow to the mailboxes of its hosts and their neighbours; attention reads them.",
    kind="graph baseline",
    implementation="detectors.models.apan.detector:Apan",
    options=ApanOptions,
    needs=host_graph_needs,
)
