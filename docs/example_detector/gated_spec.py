from detectors.models.spec import DetectorSpec
from detectors.training.options import TrainingOptions, Width


class GatedOptions(TrainingOptions):
    width: Width = 64


GATED = DetectorSpec(
    name="gated",
    title="Gated network",
    summary="One gated layer over each flow's own features.",
    kind="your own",
    implementation="gated:Gated",
    options=GatedOptions,
)
