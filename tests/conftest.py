import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def real_data():
    """The folder of real captures. Tests that take it are marked `real_data`."""
    folder = os.environ.get("FLOWJURY_TEST_DATA")
    if not folder:
        pytest.skip("set FLOWJURY_TEST_DATA to a folder of real captures")
    return Path(folder).resolve()
