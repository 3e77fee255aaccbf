"""Finds datasets that have the same flows under different hashes. Testing on one would flatter a model."""

from collections.abc import Collection

from webapp.datasets.models import Dataset


def with_copies(hashes: Collection[str]) -> set[str]:
    """Those hashes, and those of all datasets from the same files, whether corrected or planted in."""
    datasets = Dataset.objects.filter(table_job__isnull=False).order_by("pk")
    files: dict[int, set[tuple[str, int]]] = {}
    hash_of = {}
    for pk, parent, sources, its_hash in datasets.values_list(
        "pk", "parent", "source_data", "manifest_data__hash"
    ):
        # With the size, since a log on the server can be replaced by the next day's.
        files[pk] = files[parent] if parent else {(one["place"], one["size"]) for one in sources}
        hash_of[pk] = str(its_hash)
    wanted = {file for pk in files if hash_of[pk] in hashes for file in files[pk]}
    return {*hashes, *(hash_of[pk] for pk in files if files[pk] & wanted)}
