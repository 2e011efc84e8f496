r"""`\input` follows files inside the project's folder, and no others."""

import pytest

from stepcheck.reading.latex.source.document import Formula, Unread
from stepcheck.reading.latex.source.inputs import MAX_INPUT_DEPTH
from stepcheck.reading.latex.source.loading import read_document


@pytest.fixture
def project(tmp_path):
    (tmp_path / "outside.tex").write_text("$o = 1$")
    (tmp_path / "project" / "parts").mkdir(parents=True)
    return tmp_path / "project"


def read(project, text, name="main.tex"):
    (project / name).write_text(text)
    items = read_document(project / name).items
    formulas = [item.span.path.rpartition("/")[2] for item in items if isinstance(item, Formula)]
    return formulas, [item.reason for item in items if isinstance(item, Unread)]


@pytest.mark.parametrize("command", [r"\input{parts/one}", r"\include{parts/one.tex}", r"\input parts/one "])
def test_an_input_is_read_in_its_place(project, command):
    (project / "parts" / "one.tex").write_text("$a = b$")
    assert read(project, f"{command} $c = d$") == (["one.tex", "main.tex"], [])


def test_a_package_beside_the_document_gives_its_macros(project):
    (project / "mine.sty").write_text(r"\newcommand{\both}{$a = b$}")
    assert read(project, r"\usepackage{amsmath, mine} \both") == (["main.tex"], [])


@pytest.mark.parametrize("name", ["../outside", "parts/../../outside.tex", "{absolute}", "link"])
def test_nothing_outside_the_folder_is_read(project, name):
    outside = project.parent / "outside.tex"
    (project / "link.tex").symlink_to(outside)
    formulas, (reason,) = read(project, rf"\input{{{name.format(absolute=outside)}}} $c = d$")
    assert formulas == ["main.tex"]
    assert "outside the project's folder" in reason


def test_a_repository_is_one_project(project):
    (project / ".git").mkdir()
    (project / "macros.tex").write_text("$a = b$")
    assert read(project, r"\input{../macros}", "parts/notes.tex") == (["macros.tex"], [])


@pytest.mark.parametrize(("name", "cause"), [("main", "includes itself"), ("gone", "no such file")])
def test_a_file_that_cannot_be_input_is_named_and_the_rest_is_read(project, name, cause):
    formulas, (reason,) = read(project, rf"\input{{{name}}} $c = d$")
    assert formulas == ["main.tex"]
    assert cause in reason


def test_the_depth_of_inputs_is_limited(project):
    for number in range(MAX_INPUT_DEPTH + 5):
        (project / f"{number}.tex").write_text(rf"$a = b$ \input{{{number + 1}}}")
    formulas, (reason,) = read(project, r"\input{0}")
    assert len(formulas) == MAX_INPUT_DEPTH
    assert f"limit of {MAX_INPUT_DEPTH}" in reason
