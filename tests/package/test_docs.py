"""The examples in the README and the docs run, and print what they are shown to print."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def pages_with(language):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, language)]


@pytest.fixture
def folder(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    return tmp_path


def run(folder, *arguments):
    command = [sys.executable, "-X", "utf8", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)


def matches(shown, printed):
    """A line of three dots stands for any lines. Spacing is free."""
    parts = [" ".join(part.split()) for part in re.split(r"^\s*\.\.\.$", shown, flags=re.M)]
    return re.fullmatch(".*".join(map(re.escape, parts)), " ".join(printed.split()))


@pytest.mark.parametrize("page", pages_with("python"))
def test_python_examples_run(page, folder):
    finished = run(folder, "-c", "\n".join(blocks(page, "python")))
    assert finished.returncode == 0, finished.stderr


@pytest.mark.parametrize("page", pages_with("console"))
def test_commands_print_what_is_shown(page, folder):
    for block in blocks(page, "console"):
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            finished = run(folder, "-m", *shlex.split(command))
            assert "Traceback" not in finished.stderr
            printed = finished.stdout + finished.stderr
            assert matches(shown, printed), f"$ {command}\n{printed}"


def test_a_changed_line_is_noticed():
    assert matches("a\n...\nd\n", "a\nb\nc\nd\n")
    assert not matches("a\n...\nd\n", "a\nb\nc\n")
    assert not matches("a\nd\n", "a\nb\nd\n")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.M | re.S)
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []
