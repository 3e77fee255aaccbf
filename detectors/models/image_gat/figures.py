"""What became of each feature, and the paper's figure 6: images and histograms around the enhancement."""

from collections.abc import Callable, Mapping

import numpy as np

from detectors.arrays import Floats
from detectors.evaluation.figures import Image, Images, Lines, Series, Table
from detectors.models.detector import Shape
from detectors.models.image_gat.batches import ImageBatch
from detectors.models.image_gat.images import IMAGE_NAMES, LARGEST_DEVIATION, Painter
from detectors.models.image_gat.selection import FeatureChoice, Selection

GREY_LEVELS = 255
HISTOGRAM_BINS = 32
REASONS = {
    "kept": "Relevant to the class",
    "restored": "Redundant with {blanket}, but restored to fill the image",
    "irrelevant": "Below the relevance threshold",
    "redundant": "Redundant with {blanket}",
    "surplus": "More relevant features fill the image",
}


def selection_table(selection: Selection, shape: Shape) -> Table:
    return Table(
        title="Features kept and dropped",
        caption=f"{len(selection.pixels)} of {len(shape.numeric)} numeric features are pixels, row by row. "
        "MIC is an estimate, on a sample of training flows. Categories are embedded beside the image.",
        columns=["Feature", "Outcome", "Pixel", "MIC with the class", "Symmetrical uncertainty", "Why"],
        rows=[
            [
                shape.numeric[choice.column],
                "Dropped" if choice.pixel is None else "Kept",
                None if choice.pixel is None else choice.pixel + 1,
                choice.relevance,
                choice.uncertainty,
                _reason(choice, shape),
            ]
            for choice in selection.choices
        ],
    )


def images_by_class(painter: Painter, samples: Mapping[str, ImageBatch]) -> Images:
    return Images(
        title="Images by class",
        caption="Each is the mean over a sample of the class's test flows. The association image is the one "
        f"after enhancement. Mutation and deviation are shown by size, the latter up to {LARGEST_DEVIATION} "
        "standard deviations.",
        images=[
            Image(row=name, column=kind, pixels=images.mean(axis=0, dtype=float).round(3).tolist())
            for name, batch in samples.items()
            for kind, images in _views(painter, batch).items()
        ],
    )


def histograms(painter: Painter, samples: Mapping[str, ImageBatch]) -> list[Lines]:
    stages: dict[str, Callable[[Floats], Floats]] = {"before": painter.plain, "after": painter.enhanced}
    return [
        Lines(
            title=f"Grey levels {stage} enhancement",
            caption="Over a sample of each class's test flows.",
            x_title="Grey level",
            y_title="Share of pixels",
            series=[_histogram(name, levels(_judged_numbers(batch))) for name, batch in samples.items()],
        )
        for stage, levels in stages.items()
    ]


def _reason(choice: FeatureChoice, shape: Shape) -> str:
    blanket = None if choice.blanket is None else shape.numeric[choice.blanket]
    return REASONS[choice.fate].format(blanket=blanket)


def _views(painter: Painter, batch: ImageBatch) -> dict[str, Floats]:
    """The judged flows' images, each from 0 to 1."""
    association, mutation, deviation = batch.images[batch.slots[:, -1]].abs().movedim(3, 0).cpu().numpy()
    painted = zip(IMAGE_NAMES, (association, mutation, deviation / LARGEST_DEVIATION), strict=True)
    return {"Before enhancement": painter.fold(painter.plain(_judged_numbers(batch))), **dict(painted)}


def _judged_numbers(batch: ImageBatch) -> Floats:
    return batch.flows_at(-1).numeric.cpu().numpy()


def _histogram(name: str, pixels: Floats) -> Series:
    counts, edges = np.histogram(pixels * GREY_LEVELS, HISTOGRAM_BINS, (0, GREY_LEVELS))
    return Series(name=name, x=((edges[:-1] + edges[1:]) / 2).tolist(), y=(counts / pixels.size).tolist())
