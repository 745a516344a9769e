"""The page in a real browser, with markup in every name that a user can choose."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from ifthen import RuleSet
from ifthen.data.overrides import Overrides
from ifthen.data.sources import source_of
from ifthen.reporting.evidence import evidence_of
from ifthen.reporting.page import Report, page_of

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="There is no Chromium on the PATH.")

COLUMN = "</style><script>window.ran = 1</script>"
CATEGORY = "'><img src=none.png onerror=window.ran=1>"
CLASS = '"></td><svg onload=window.ran=1>{{ 7 * 7 }} 語'
FILE = "<script>window.ran = 1<!--.csv"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    column, category, risky = map(json.dumps, (COLUMN, CATEGORY, CLASS))
    rules = RuleSet.parse(
        f"predict class verdict: fine, {risky} if {column} < 9 then {risky} "
        f"if {column} < 0 then fine if {column} < 209 and kind = {category} then {risky} "
        f"if {column} < 1500 then fine else fine"
    )
    X = pd.DataFrame({COLUMN: np.arange(1520), "kind": [CATEGORY, "plain"] * 760})
    y = np.where(X[COLUMN] < 100, CLASS, "fine")
    path = tmp_path_factory.mktemp("report") / "report.html"
    seen = evidence_of(rules.model, source_of(X), y, Overrides())
    page_of(seen, 2, f"</title>{COLUMN}", names=(FILE, FILE)).save(path)
    return path


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, saved):
    page = browser.new_page()
    page.asked, page.complaints = [], []
    page.on("request", lambda request: page.asked.append(request.url))
    page.on("console", lambda message: page.complaints.append(message.text))
    page.on("pageerror", lambda error: page.complaints.append(error))
    page.goto(saved.as_uri())
    yield page
    page.close()


def numbers(page):
    return page.locator("#rule-table td.place:visible").all_text_contents()


def test_text_stays_text_and_nothing_is_fetched(page, saved):
    assert (page.asked, page.complaints, page.evaluate("window.ran")) == (
        [saved.as_uri()],
        [],
        None,
    )
    assert [page.locator(tag).count() for tag in ("script", "style", "svg")] == [1, 1, 0]
    assert page.title() == f"</title>{COLUMN}"
    assert all(text in page.inner_text("body") for text in (COLUMN, CATEGORY, CLASS[1:], FILE))
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 4


def test_the_policy_refuses_any_other_script(page):
    page.evaluate("""() => document.body.append(
        Object.assign(document.createElement("script"), {textContent: "window.ran = 1"}))""")
    assert page.evaluate("window.ran") is None


def test_sorting_and_searching(page):
    def sorted_by(heading):
        page.locator("#rule-table button", has_text=heading).click()
        return numbers(page)

    # 1,391 rows, then 100, 20, 9 and 0; the default has no number.
    assert sorted_by("Rows") == ["4", "3", "", "1", "2"]
    assert sorted_by("Rows") == ["2", "1", "", "3", "4"]
    # Rule 2 has no rows, and so no precision.
    assert [sorted_by("Precision")[-1] for _ in range(2)] == ["2", "2"]
    assert sorted_by("If")[:4] == ["2", "1", "3", "4"]
    assert sorted_by("#") == ["1", "2", "3", "4", ""]
    page.fill("#search", "KIND <svg")
    assert (numbers(page), page.inner_text("#found")[:6]) == (["3"], "1 of 5")
    page.fill("#search", "")
    assert len(numbers(page)) == 5


def test_it_fits_a_phone_and_prints_whole(page):
    overflow = "e => [e.scrollWidth - e.clientWidth, e.scrollHeight - e.clientHeight]"
    page.set_viewport_size({"width": 360, "height": 300})
    assert page.eval_on_selector("html", overflow)[0] == 0
    sideways, down = page.eval_on_selector(".window", overflow)
    assert sideways == 0 < down
    page.emulate_media(media="print")
    assert page.eval_on_selector(".window", overflow)[1] == 0
    assert not page.is_visible("#search")


def test_it_works_inside_a_notebook(page, saved):
    notebook = saved.with_name("notebook.html")
    notebook.write_text(Report(saved.read_text("utf-8"))._repr_html_(), "utf-8-sig")
    page.goto(notebook.as_uri())
    frame = page.frame_locator("iframe")
    frame.locator("nav a", has_text="The rules").click()
    frame.locator("#search").fill("kind")
    assert numbers(frame) == ["3"]
