"""A trained detector with its fitted preprocessing, and the one file that holds them."""

import pkgutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Literal, Self

from pydantic import BaseModel, ValidationError

from detectors.catalog import find_detector
from detectors.errors import BadFileError
from detectors.evaluation.thresholds import Threshold
from detectors.flows.manifest import Manifest
from detectors.models.detector import Detector, Shape
from detectors.protocol.encoding import Encoder
from detectors.protocol.options import Protocol

CARD_FILE = "model.json"


class ModelCard(BaseModel):
    """All that is needed to build the detector again, ready for its weights."""

    version: Literal[1] = 1
    detector: str
    options: dict[str, Any]
    seed: int
    protocol: Protocol
    classes: list[str]
    benign: list[str]
    encoder: Encoder
    thresholds: list[Threshold] = []
    trained_on: list[str] = []
    """The digests of the files that it, and any parents, learned from."""

    def has_learned_from(self, manifest: Manifest) -> bool:
        return not manifest.digests.isdisjoint(self.trained_on)

    @classmethod
    def read(cls, path: str | Path) -> Self:
        """Without the weights, and so without any machine-learning library."""
        with _opened(path) as bundle:
            return cls.model_validate_json(bundle.read(CARD_FILE))


@dataclass(frozen=True)
class Model:
    card: ModelCard
    detector: Detector

    @classmethod
    def untrained(cls, card: ModelCard, device: str) -> Self:
        spec = find_detector(card.detector)
        shape = Shape(card.encoder.numeric_names, card.encoder.category_sizes, card.classes, card.benign)
        implementation = pkgutil.resolve_name(spec.implementation)
        return cls(card, implementation(spec.resolve(changes=card.options), shape, card.seed, device))

    @classmethod
    def load(cls, path: str | Path, device: str = "cpu") -> Self:
        model = cls.untrained(ModelCard.read(path), device)
        with _opened(path) as bundle:
            model.detector.load({name: bundle.read(name) for name in bundle.namelist() if name != CARD_FILE})
        return model

    def save(self, target: str | Path | IO[bytes]) -> None:
        files = {CARD_FILE: self.card.model_dump_json().encode(), **self.detector.save()}
        with zipfile.ZipFile(target, "w") as bundle:
            for name, content in files.items():
                # A bare ZipInfo has a fixed date, so that equal models make equal files.
                bundle.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)


@contextmanager
def _opened(path: str | Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as bundle:
            yield bundle
    except OSError as error:
        raise BadFileError(f"{path} cannot be opened: {error.strerror}.") from error
    except (zipfile.BadZipFile, zlib.error, KeyError, ValidationError) as error:
        raise BadFileError(
            f"{Path(path).name} is no model file, is damaged, or comes from a newer Flowjury."
        ) from error
