import json

import pytest
from click.testing import CliRunner

from stepcheck.cli import main


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file in an empty working folder, and gives its name."""
    monkeypatch.chdir(tmp_path)

    def file(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return file


@pytest.fixture
def run():
    return lambda *arguments: CliRunner().invoke(main, ["check", *arguments], catch_exceptions=False)


@pytest.fixture
def verdicts(run):
    def listed(*arguments):
        files = json.loads(run(*arguments, "--format", "json").stdout)["files"]
        return [(step["line"], step["verdict"]) for file in files for step in file["steps"]]

    return listed
