"""The examples in the manual run, and its indexes and links are whole."""

import re
import runpy
import shlex
import sys
from importlib import import_module
from pathlib import Path

import pytest

from ifthen import RuleSet

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WORKED = [page for page in PAGES if page.name.startswith("example-")]


def examples(language, pages=PAGES):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.DOTALL | re.MULTILINE)
    return [example for page in pages for example in pattern.findall(page.read_text("utf-8"))]


@pytest.fixture
def customers(run, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["generate_churn.py"])
    runpy.run_path(str(ROOT / "examples" / "generate_churn.py"), run_name="__main__")


@pytest.mark.filterwarnings("ignore::ifthen.Remark")
@pytest.mark.parametrize("page", [p for p in PAGES if p not in WORKED], ids=lambda page: page.name)
def test_python_examples(customers, page):
    """Each page builds on the README's example."""
    names = {}
    for example in examples("python", [PAGES[0], page]):
        exec(example, names)
    assert len(names["rules"]) > 0


def run_commands(run, page):
    """What a page's `ifthen` commands print. Each must succeed."""
    lines = re.findall("^ifthen (.*)", "".join(examples("sh", [page])), re.MULTILINE)
    results = [run(*shlex.split(line)) for line in lines]
    assert [result.err for result in results if result.code] == []
    return "".join(result.out for result in results)


@pytest.mark.filterwarnings("ignore::ifthen.Remark")
@pytest.mark.parametrize("page", WORKED, ids=lambda page: page.name)
def test_worked_examples_print_what_they_show(run, capsys, page):
    exec("".join(examples("python", [page])), {})
    assert capsys.readouterr().out.split() == "".join(examples("text", [page])).split()
    run_commands(run, page)


def test_the_readme_shows_what_its_commands_print(customers, run):
    printed = run_commands(run, PAGES[0])
    shown = re.search(r"^ +training figures.*?(?=^```)", PAGES[0].read_text("utf-8"), re.S | re.M)
    assert shown[0] in printed


@pytest.mark.parametrize("text", examples("rules"))
def test_rule_examples(text):
    assert len(RuleSet.parse(text)) == len(re.findall("^if ", text, re.MULTILINE))


@pytest.mark.parametrize("module", ["ifthen", "ifthen.multilabel", "ifthen.plots"])
def test_the_api_page_has_every_public_name(module):
    top, *sections = (ROOT / "docs" / "api.md").read_text("utf-8").split("\n### ")
    section = next((text for text in sections if text.startswith(f"`{module}`")), top)
    first_cells = "".join(re.findall(r"^\|[^|]*", section, re.MULTILINE))
    assert [name for name in import_module(module).__all__ if f"`{name}`" not in first_cells] == []


def anchors(page):
    headings = re.findall("^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)
