import re
from pathlib import Path

import pytest

from detectors.catalog import CATALOG
from detectors.flows.synthetic import write_capture
from docs.refresh import refreshed

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@every_page
def test_its_generated_tables_are_up_to_date(page):
    assert page.read_text() == refreshed(page.read_text()), "run: python docs/refresh.py"


@every_page
def test_its_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings]


def test_every_detector_with_options_has_its_table():
    tabled = {name for page in PAGES for name in re.findall(r"<!-- options: (.+) -->", page.read_text())}
    shown = {CATALOG[name].options for name in tabled & CATALOG.keys()}
    assert {spec.options for spec in CATALOG.values() if spec.options.model_fields} == shown


def test_the_library_example_runs(tmp_path, monkeypatch, capsys):
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text(), re.DOTALL)
    monkeypatch.chdir(tmp_path)
    write_capture(tmp_path / "flows.csv", flows=2000)
    exec(example, {})
    assert 0.3 < float(capsys.readouterr().out) < 1


def test_the_example_detector_is_shown_as_it_is():
    page = (ROOT / "docs/your-own-detector.md").read_text()
    for name in ("gated_spec.py", "gated.py", "pyproject.toml"):
        assert (ROOT / "docs/example_detector" / name).read_text() in page
