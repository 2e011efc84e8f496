import pytest
from click.testing import CliRunner

from stepcheck.cli import main


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with four documents and a table in it."""
    monkeypatch.chdir(tmp_path)
    for name in "abcd":
        (tmp_path / f"{name}.md").write_text("$(x + 1)^2 = x^2 + 2x + 1$")
    (tmp_path / "data.csv").write_text("g,x,y\na,1,2\na,2,3.5\na,3,3\nb,5,1\nb,6,2.5\nb,8,1\n")
    return tmp_path


@pytest.fixture
def run(folder):
    return lambda line: CliRunner().invoke(main, line.split(), catch_exceptions=False)
