"""Receiving files: straight to disk, under names of our own, and never past the limit."""

import errno
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import TooManyFilesSent
from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler
from django.http import UnreadablePostError
from rest_framework import status
from rest_framework.exceptions import APIException, ParseError
from rest_framework.parsers import DataAndFiles, MultiPartParser

from detectors.flows.limits import size_in_words
from webapp.datasets.limits import configured_limits
from webapp.datasets.sources import incoming_folder

# Room in a request for the name, the roles and the header of each file.
FORM_BYTES = 1024**2
CUT_SHORT = "The upload was cut short, and nothing was kept. Send it again."


class TooLargeError(APIException):
    status_code = status.HTTP_413_REQUEST_ENTITY_TOO_LARGE


def too_large_message() -> str:
    return (
        f"An upload may be {size_in_words(configured_limits().uploaded_bytes)} at most. "
        "Compress the files, or ask an administrator to register them from a path on the server."
    )


class ArrivedFile(UploadedFile):
    """A whole file in the incoming folder. Unless it is kept, it goes when the request ends."""

    def __init__(self, path: Path, name: str, size: int) -> None:
        super().__init__(name=name, size=size)
        self.path = path

    def close(self) -> None:
        self.path.unlink(missing_ok=True)


class ToIncomingFolder(FileUploadHandler):
    """Unlike Django's handlers it holds one file open at a time, however many there are."""

    chunk_size = 1024**2

    def __init__(self, most_bytes: int) -> None:
        super().__init__()
        self.room = most_bytes
        self.paths: list[Path] = []

    def new_file(self, *args: Any, **kwargs: Any) -> None:
        super().new_file(*args, **kwargs)
        incoming_folder().mkdir(parents=True, exist_ok=True)
        self.paths.append(incoming_folder() / uuid.uuid4().hex)
        self.paths[-1].touch()

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        self.room -= len(raw_data)
        if self.room < 0:
            raise TooLargeError(too_large_message())
        with self.paths[-1].open("ab") as file:
            file.write(raw_data)

    def file_complete(self, file_size: int) -> ArrivedFile:
        return ArrivedFile(self.paths[-1], str(self.file_name), file_size)

    def upload_interrupted(self) -> None:
        raise ParseError(CUT_SHORT)

    def discard(self) -> None:
        for path in self.paths:
            path.unlink(missing_ok=True)


class WholeBody:
    """Refuses a body that ends early. Django would pass on the files that came before the break."""

    def __init__(self, stream: IO[bytes], length: int) -> None:
        self.stream = stream
        self.missing = length

    def read(self, size: int) -> bytes:
        chunk = self.stream.read(size)
        self.missing -= len(chunk)
        if not chunk and self.missing:
            raise ParseError(CUT_SHORT)
        return chunk


class UploadParser(MultiPartParser):
    def parse(
        self, stream: Any, media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> DataAndFiles:
        assert parser_context is not None
        request = parser_context["request"]
        length, most_bytes = int(request.META["CONTENT_LENGTH"]), configured_limits().uploaded_bytes
        if length > most_bytes + FORM_BYTES:
            raise TooLargeError(too_large_message())
        handler = ToIncomingFolder(most_bytes)
        request.upload_handlers = [handler]
        body: Any = WholeBody(stream, length)
        try:
            return super().parse(body, media_type, parser_context)
        except Exception as error:
            handler.discard()
            raise explained(error) from None


def explained(error: Exception) -> Exception:
    if isinstance(error, TooManyFilesSent):
        most = settings.DATA_UPLOAD_MAX_NUMBER_FILES
        return ParseError(f"An upload may hold {most:,} files at most. Put them in one zip file.")
    if isinstance(error, UnreadablePostError):
        return ParseError(CUT_SHORT)
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        return TooLargeError("The server's disk has no room for this upload.")
    return error
