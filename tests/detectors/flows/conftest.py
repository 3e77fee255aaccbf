"""The `read` fixture: from the text of files to the table that they import as."""

from itertools import count

import pytest

from detectors.flows.importing import import_flows
from detectors.flows.limits import Limits
from detectors.flows.roles import RoleChoices


class Imported:
    def __init__(self, table, folder):
        self.folder = folder
        self.manifest = table.manifest
        self.flows = table.flows.collect()
        self.findings = {finding.code: finding for finding in table.manifest.findings}

    def __getitem__(self, column):
        return self.flows[column].to_list()

    @property
    def skipped(self):
        return self.manifest.files[0].skipped_lines


@pytest.fixture
def read(tmp_path):
    """Takes one file's content, or a dict of names and contents. Keywords are roles."""
    numbers = count()

    def read(files, limits=None, **roles):
        folder = tmp_path / str(next(numbers))
        folder.mkdir()
        named = []
        for position, (name, content) in enumerate(
            (files if isinstance(files, dict) else {"a.csv": files}).items()
        ):
            path = folder / str(position)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            named.append((name, path))
        table = import_flows(named, folder / "table", roles=RoleChoices(**roles), limits=limits or Limits())
        return Imported(table, folder / "table")

    return read
