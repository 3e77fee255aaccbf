"""Where a dataset's files are: in an upload's folder under the home, or at the administrator's own path."""

import os
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from pydantic import BaseModel

from detectors.errors import FlowjuryError
from detectors.flows.limits import size_in_words


class Source(BaseModel):
    name: str
    """As the user knows the file. It is only ever shown, and never part of a path."""
    size: int
    place: str
    """Relative to the home for an upload, so that the home can be moved. Otherwise absolute."""

    @property
    def path(self) -> Path:
        return settings.FLOWJURY_HOME / self.place

    @property
    def size_in_words(self) -> str:
        return size_in_words(self.size)


def incoming_folder() -> Path:
    """Holds uploads while they arrive."""
    return settings.FLOWJURY_HOME / "incoming"


def upload_folder(upload: str) -> Path:
    return settings.FLOWJURY_HOME / "uploads" / upload


def remove_upload(upload: str) -> None:
    shutil.rmtree(upload_folder(upload), ignore_errors=True)


@contextmanager
def new_upload() -> Iterator[str]:
    """An empty upload folder, which goes again if the block fails."""
    upload = uuid.uuid4().hex
    upload_folder(upload).mkdir(parents=True)
    try:
        yield upload
    except BaseException:
        remove_upload(upload)
        raise


def store(path: Path, name: str, upload: str, put: Callable[[Path, Path], object]) -> Source:
    """Move or copy a file into an upload's folder, under a name of our own."""
    target = upload_folder(upload) / uuid.uuid4().hex
    put(path, target)
    return Source(
        name=name, size=target.stat().st_size, place=str(target.relative_to(settings.FLOWJURY_HOME))
    )


def sources_at(path: Path) -> list[Source]:
    """The file at a path on the server, or the files below it, hidden ones aside."""
    if not path.is_absolute():
        raise FlowjuryError("Give the whole path, starting with /.")
    try:
        found = files_below(path) if path.is_dir() else [path]
        return [source_at(file, path) for file in found]
    except OSError as error:
        raise FlowjuryError(f"{readable(error.filename)} cannot be read: {error.strerror}.") from error


def files_below(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise error

    most = settings.DATA_UPLOAD_MAX_NUMBER_FILES
    found: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
        if len(found) > most:
            raise FlowjuryError(f"{folder} holds more than {most:,} files.")
    if not found:
        raise FlowjuryError(f"{folder} holds no files.")
    return sorted(found)


def source_at(file: Path, root: Path) -> Source:
    size = file.stat().st_size
    if not file.is_file():
        raise FlowjuryError(f"{readable(file)} is not an ordinary file.")
    if readable(file) != str(file):
        raise FlowjuryError(f"The name of {readable(file)} is not UTF-8. Rename it.")
    name = file.name if file == root else str(file.relative_to(root))
    return Source(name=name, size=size, place=str(file))


def readable(path: Path | str) -> str:
    return os.fsencode(path).decode(errors="replace")
