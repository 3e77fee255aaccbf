"""Reading, changing, keeping and exporting a comparison, as a person does it."""

from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

ATTACK = "<b>Scan</b>"


@pytest.fixture(scope="module")
def ids(server):
    module = "tests.browser.finished_experiments"
    done = server.command("shell", "-c", f"from {module} import *; add_finished_experiments({ATTACK!r})")
    assert done.returncode == 0, done.stderr
    names = ["dataset", "two", "ablation", "sweep", "random"]
    return SimpleNamespace(**dict(zip(names, done.stdout.splitlines()[-1].split(), strict=True)))


def drawn(page, title):
    chart = page.get_by_label(f"Chart: {title}").first
    chart.scroll_into_view_if_needed()
    expect(chart).to_contain_class("drawn")
    return chart


def download(page, control):
    with page.expect_download() as event:
        control.press("Enter")
    return event.value


def test_the_address_holds_what_was_changed_by_keyboard_and_can_be_saved(page, ids):
    page.goto(f"/experiments/{ids.two}/")
    rows = page.get_by_role("table", name="Metrics", exact=True).locator("tbody tr")
    expect(page.get_by_text("over STEGCN is more than noise")).to_be_visible()
    expect(rows.first).to_contain_text("XGBoost")

    page.locator("#sort-macro_f1").press("Enter")
    expect(rows.first).to_contain_text("STEGCN")
    expect(page.locator("#sort-macro_f1")).to_be_focused()
    page.locator("#choose-by_class").press("ArrowDown")
    expect(drawn(page, "Precision by class")).to_contain_text(f"{ATTACK} (20)")
    page.get_by_role("combobox", name="Curves").select_option(f"class:{ATTACK}")
    expect(page.get_by_text(f"{ATTACK} against the rest, as the mean")).to_have_count(2)
    assert "?sort=macro_f1&by_class=precision&curves=class:" in page.url

    page.get_by_label("Name for this comparison").fill(ATTACK)
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Comparisons").click()
    page.get_by_role("link", name=ATTACK).click()
    expect(page.get_by_role("heading", name=ATTACK, exact=True)).to_be_visible()
    expect(rows.first).to_contain_text("STEGCN")
    for title in ["Precision by class", "Precision and recall", "Quality against cost", "Learning curves"]:
        drawn(page, title)


def test_tables_figures_and_the_report_download(page, ids, browser, tmp_path):
    page.goto(f"/experiments/{ids.two}/")

    table = download(page, page.get_by_label("LaTeX of Metrics")).path().read_text()
    svg = download(page, page.get_by_label("SVG of Recall by class")).path().read_text()
    png = download(page, page.get_by_label("PNG of ROC curves")).path().read_bytes()
    download(page, page.get_by_role("link", name="HTML report")).save_as(tmp_path / "report.html")

    assert r"\toprule" in table
    assert f"{ATTACK} (20)" in ElementTree.fromstring(svg).itertext()
    assert png.startswith(b"\x89PNG")
    with browser.new_context(offline=True) as offline:
        report, problems = offline.new_page(), []
        report.on("pageerror", lambda error: problems.append(error))
        report.on("requestfailed", lambda request: problems.append(request.url))
        report.goto((tmp_path / "report.html").as_uri())
        expect(drawn(report, "Recall by class")).to_contain_text(f"{ATTACK} (20)")
        expect(report.get_by_text("The data are Compared")).to_be_visible()
    assert problems == []


def test_ablations_sweeps_leaderboards_and_mixed_runs_fit_a_dark_phone(page, ids):
    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(color_scheme="dark")

    def fits():
        return page.evaluate("document.documentElement.scrollWidth") == 390

    for experiment, title in {
        ids.ablation: "Change in Macro-F1",
        ids.sweep: "Macro-F1 against rounds",
    }.items():
        page.goto(f"/experiments/{experiment}/")
        drawn(page, title)
        assert fits()

    page.get_by_role("link", name="Leaderboard").click()
    expect(page.get_by_role("table", name="Metrics")).to_have_count(2)
    assert fits()

    page.goto(f"/compare/?experiments={ids.two},{ids.random}")
    expect(page.get_by_role("table", name="Detectors by dataset")).to_be_visible()
    assert fits()
    page.get_by_role("link", name="random split (optimistic)").click()
    expect(page.get_by_text("one seed cannot show")).to_be_visible()


def test_a_saved_figure_says_that_its_split_is_optimistic(page, ids):
    page.goto(f"/experiments/{ids.random}/")
    svg = download(page, page.get_by_label("SVG of Recall by class")).path().read_text()
    assert "Optimistic split" in ElementTree.fromstring(svg).itertext()
