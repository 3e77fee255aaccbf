"""The manual's example detector, laid out as pip would install it."""

import shutil
import tomllib
from pathlib import Path

EXAMPLE = Path(__file__).parent.parent / "docs/example_detector"


def install_example(folder, **more_entry_points):
    """Put `folder` on the PYTHONPATH of a new process, and its catalog has the detector `gated`."""
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    shutil.copytree(EXAMPLE, folder, dirs_exist_ok=True)
    record = folder / "gated_detector-1.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {project['name']}\nVersion: 1.0\n")
    [(group, entry_points)] = project["entry-points"].items()
    lines = (f"{name} = {value}" for name, value in (entry_points | more_entry_points).items())
    (record / "entry_points.txt").write_text("\n".join([f"[{group}]", *lines]))
    return folder
