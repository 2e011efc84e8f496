import json

import pytest
from click.testing import CliRunner

from stepcheck.cli import main


@pytest.fixture
def saved(tmp_path):
    def save(text, name="data.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.fixture
def run():
    return lambda *arguments: CliRunner().invoke(
        main, ["solve", *map(str, arguments)], catch_exceptions=False
    )


@pytest.fixture
def record(run):
    def solved(*arguments):
        result = run(*arguments, "--format", "json")
        assert result.exit_code != 2, result.output
        return json.loads(result.stdout)

    return solved


@pytest.fixture
def refusal(run):
    def refused(*arguments):
        result = run(*arguments)
        assert result.exit_code == 2, result.output
        return result.stderr

    return refused
