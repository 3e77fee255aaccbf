"""The papers' reported figures, to be shown beside a comparison and never ranked with it."""

from pydantic import BaseModel, Field

from detectors.flows.manifest import Manifest
from detectors.papers.reported import reported_for


class Reported(BaseModel):
    """A table of a paper. Its figures were obtained under another protocol."""

    paper: str = Field(description="The detector that the paper proposes.")
    source: str
    dataset: str = Field(description="The public dataset that has the format of these flows.")
    caution: str
    figures: dict[str, dict[str, float]] = Field(description="Fractions, by detector and metric.")


def reported_beside(manifest: Manifest) -> list[Reported]:
    return [
        Reported(
            paper=table.detector,
            source=table.source,
            dataset=table.dataset,
            caution=table.caution,
            figures={
                detector: {
                    metric: round(percentage / 100, 4)
                    for metric, percentage in zip(table.metrics, percentages, strict=True)
                }
                for detector, percentages in table.percentages.items()
            },
        )
        for table in reported_for(manifest)
    ]
