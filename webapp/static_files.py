"""Static files are served from where they are installed, with no step that collects them."""

import hashlib
from functools import cache
from pathlib import Path

from django.contrib.staticfiles import finders, storage


@cache
def fingerprint(name: str) -> str:
    path = finders.find(name)
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()[:12] if path else "missing"


class FingerprintedStorage(storage.StaticFilesStorage):
    """A file's address changes with its content, so browsers can keep it for good."""

    def url(self, name: str | None) -> str:
        return f"{super().url(name)}?v={fingerprint(name)}"
