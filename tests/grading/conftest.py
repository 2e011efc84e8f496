import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from stepcheck.cli import main

RUBRIC = r"""
[[question]]
name = "Q1"
marks = 4
given = ['a, b \in \mathbb{R}']
start = '(a+b)^2 - (a-b)^2'
milestones = ['a^2 + 2ab + b^2 - (a^2 - 2ab + b^2)']
goal = '4ab'
"""


class Course:
    """A rubric of one question, a folder of submissions and a folder for the marks."""

    right = r"\[ (a+b)^2 - (a-b)^2 = a^2 + 2ab + b^2 - (a^2 - 2ab + b^2) = 4ab \]"
    slipped = r"\[ (a+b)^2 - (a-b)^2 = a^2 + 2ab + b^2 - (a^2 - ab + b^2) = 3ab \]"
    leap = r"\[ (a+b)^2 - (a-b)^2 = 4ab \]"

    def __init__(self, root: Path):
        self.root, self.folder, self.out = root, root / "class", root / "marks"
        self.rubric = root / "rubric.toml"
        self.rubric.write_text(RUBRIC)
        self.folder.mkdir()

    def hand_in(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def run(self, *options, source=None, rubric=None):
        words = [rubric or self.rubric, source or self.folder, "--out", self.out, "--jobs", 2, *options]
        return CliRunner().invoke(main, ["grade", *map(str, words)], catch_exceptions=False)

    def records(self, *options, **named):
        result = self.run("--format", "json", *options, **named)
        assert result.exit_code == 0, result.output
        return {each["student"]: each for each in json.loads(result.stdout)["submissions"]}

    def scores(self, *options, **named):
        return {name: each["score"] for name, each in self.records(*options, **named).items()}

    def refusal(self, *options, **named):
        result = self.run(*options, **named)
        assert result.exit_code == 2, result.output
        return " ".join(result.stderr.split())

    def written(self):
        files = sorted(path for path in self.out.rglob("*") if path.is_file())
        return {path.relative_to(self.out).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)
