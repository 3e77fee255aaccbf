"""A trained detector with its fitted preprocessing, and the one file that holds them."""

import pkgutil
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Literal, Self

from pydantic import BaseModel, ValidationError

from detectors.catalog import find_detector
from detectors.errors import BadFileError
from detectors.models.detector import Detector, Shape
from detectors.protocol.encoding import Encoder

CARD_FILE = "model.json"


class ModelCard(BaseModel):
    """All that is needed to build the detector again, ready for its weights."""

    version: Literal[1] = 1
    detector: str
    options: dict[str, Any]
    seed: int
    classes: list[str]
    benign: list[str]
    encoder: Encoder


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
        try:
            with zipfile.ZipFile(path) as bundle:
                files = {name: bundle.read(name) for name in bundle.namelist()}
            card = ModelCard.model_validate_json(files.pop(CARD_FILE))
        except (zipfile.BadZipFile, KeyError, ValidationError) as error:
            raise BadFileError(f"{Path(path).name} is no model file that this Flowjury can read.") from error
        model = cls.untrained(card, device)
        model.detector.load(files)
        return model

    def save(self, target: str | Path | IO[bytes]) -> None:
        files = {CARD_FILE: self.card.model_dump_json().encode(), **self.detector.save()}
        with zipfile.ZipFile(target, "w") as bundle:
            for name, content in files.items():
                # A bare ZipInfo has a fixed date, so that equal models make equal files.
                bundle.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)
