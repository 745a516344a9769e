"""The examples in the manual run."""

import re
import runpy
import sys
from pathlib import Path

import pytest

from ifthen import RuleSet

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(language, pages=PAGES):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.DOTALL | re.MULTILINE)
    return [example for page in pages for example in pattern.findall(page.read_text("utf-8"))]


@pytest.fixture
def customers(run, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["generate_churn.py"])
    runpy.run_path(str(ROOT / "examples" / "generate_churn.py"), run_name="__main__")


@pytest.mark.filterwarnings("ignore::ifthen.Remark")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_python_examples(customers, page):
    """Each page builds on the README's example."""
    names = {}
    for example in examples("python", [PAGES[0], page]):
        exec(example, names)
    assert len(names["rules"]) > 0


def test_the_readme_shows_what_the_demo_prints(customers, run):
    printed = run("learn", "generated-churn.csv", "--target", "churned").out
    shown = re.search(r"^ +training figures.*?(?=^```)", PAGES[0].read_text("utf-8"), re.S | re.M)
    assert shown[0] in printed


@pytest.mark.parametrize("text", examples("rules"))
def test_rule_examples(text):
    assert len(RuleSet.parse(text)) == len(re.findall("^if ", text, re.MULTILINE))
