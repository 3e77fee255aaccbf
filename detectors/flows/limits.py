"""How much one import may take in."""

from dataclasses import dataclass

GIB = 1024**3


@dataclass(frozen=True)
class Limits:
    uploaded_bytes: int = 20 * GIB
    unpacked_bytes: int = 64 * GIB
    columns: int = 2000
    classes: int = 500


def size_in_words(size: float) -> str:
    for unit in ("bytes", "KiB", "MiB"):
        if size < 1024:
            return f"{size:.4g} {unit}"
        size /= 1024
    return f"{size:.4g} GiB"
