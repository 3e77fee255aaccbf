"""The two controls that every experiment includes."""

from detectors.models.spec import DetectorSpec
from detectors.training.options import Options


class NoOptions(Options):
    pass


MAJORITY = DetectorSpec(
    name="majority",
    title="Majority class",
    summary="Always answers with the commonest training class.",
    kind="control",
    implementation="detectors.models.controls.majority:Majority",
    options=NoOptions,
)

HOST_LOOKUP = DetectorSpec(
    name="host-lookup",
    title="Host lookup",
    summary="Answers with the source address's commonest training class. "
    "Where it does well, a high score may only mean that a detector recognises the host.",
    kind="control",
    implementation="detectors.models.controls.host_lookup:HostLookup",
    options=NoOptions,
    needs=lambda options: {"hosts": ""},
)
