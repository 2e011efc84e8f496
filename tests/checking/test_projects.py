"""`check` as a linter: folders, standard input, settings, comments that ignore, formats and watching."""

import json
import os
import shlex
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

from stepcheck.cli import main
from stepcheck.cli.watching import Round, watch
from stepcheck.reading.configuration import Configurations
from stepcheck.reading.files import FileChecker
from stepcheck.reading.folders import documents_in, watched_paths

GIVEN = r"% given: a, b \in \mathbb{R}"
RIGHT, WRONG = r"\[ a + b = b + a \]", r"\[ (a + b)^2 = a^2 + ab + b^2 \]"


@pytest.fixture
def tree(write):
    def written(files):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            write(name, text)

    return written


def paths(result):
    return [Path(file["path"]).as_posix() for file in json.loads(result.stdout)["files"]]


def test_a_folder_gives_each_written_document_once(tree, run):
    unwanted = [".hidden/a.md", "_build/a.md", "env/a.md", "notes.md", "drafts/old/a.md", "week/b-draft.md"]
    tree(
        dict.fromkeys(unwanted, f"{GIVEN}\n{WRONG}")
        | dict.fromkeys(["notes.Rmd", "book/one.tex", "week/a.md"], RIGHT)
        | {
            "book/main.tex": r"\input{one}",
            "README.md": "Words.",
            "env/pyvenv.cfg": "",
            "data.txt": b"\0\1\0",
        }
        | {"stepcheck.toml": 'exclude = ["drafts/", "*-draft.md"]', "paper.pdf": "%PDF"}
    )
    result = run(".", "--format", "json")
    assert (paths(result), result.exit_code) == (["README.md", "notes.Rmd", "book/main.tex", "week/a.md"], 0)


def test_the_latex_that_a_book_was_built_to_is_passed_over(tree, run):
    converted = f"% Options for packages loaded elsewhere\n{RIGHT}"
    tree({"built/one.qmd": RIGHT, "built/Book.tex": converted, "converted/paper.tex": converted})
    assert paths(run(".", "--format", "json")) == ["built/one.qmd", "converted/paper.tex"]


@pytest.mark.parametrize("files", [{}, {"README.md": "Words."}])
def test_a_folder_without_a_step_does_not_pass(tree, run, files):
    tree(files)
    assert (run(".").exit_code, run(".", "--allow-unchecked").exit_code) == (3, 0)


def test_settings_add_up_from_the_outside_in(tree, verdicts):
    tree(
        {
            "stepcheck.toml": 'preamble = ["macros.tex"]',
            "macros.tex": r"\newcommand{\tp}{^\top}",
            "week/stepcheck.toml": 'given = ["../symmetric.given"]',
            "symmetric.given": "A' = A",
            "week/a.md": r"$x\tp Ay = y\tp Ax$",
        }
    )
    assert verdicts("week/a.md") == [(1, "proved")]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("preambles = []", "'preambles' is not a setting"),
        ('given = "a.given"', "must be a list of paths"),
        ('given = ["gone"]', "the given gone is no file"),
        ('given = ["../elsewhere"]', "outside the repository"),
        ("given = [", "not valid TOML"),
    ],
)
def test_bad_settings_are_refused_with_their_cause(tree, run, settings, cause):
    tree({"stepcheck.toml": settings, "a.md": RIGHT, ".git/HEAD": ""})
    result = run("a.md")
    assert (result.exit_code, "stepcheck.toml" in result.stderr, cause in result.stderr) == (2, True, True)


def test_an_excluded_file_is_checked_only_if_it_is_named(tree, run):
    tree(
        {
            "stepcheck.toml": 'exclude = ["a.tex"]',
            "a.tex": f"{GIVEN}\n{WRONG}",
            "b.tex": rf"\input{{a}} {RIGHT}",
        }
    )
    calls = (["a.tex"], ["b.tex"], ["a.tex", "b.tex", "--force-exclude"])
    assert [run(*call).exit_code for call in calls] == [1, 0, 0]


def test_the_hook_fails_only_on_a_finding(tree):
    (hook,) = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    tree({"words.md": "Words.", "open.md": r"$\mystery = a$", "wrong.tex": f"{GIVEN}\n{WRONG}"})
    call = shlex.split(hook["entry"])[1:]
    statuses = [
        CliRunner().invoke(main, [*call, name]).exit_code for name in ("words.md", "open.md", "wrong.tex")
    ]
    assert statuses == [0, 0, 1]


def test_standard_input_is_a_document_of_the_project_that_it_is_named_for(tree):
    tree({"week/stepcheck.toml": 'preamble = ["m.tex"]', "week/m.tex": r"\newcommand{\two}{2}"})

    def piped(*options):
        result = CliRunner().invoke(
            main, ["check", "-", "--format", "json", *options], input=b"$a + a = \\two a$\r\n"
        )
        return paths(result), result.exit_code

    assert piped() == (["<stdin>"], 3)
    assert piped("--stdin-filename", "week/unsaved.md") == (["week/unsaved.md"], 0)


ROWS = "\\begin{{align}}{0}\n(a + b)^2 &= a^2 + ab + b^2 \\\\{1}\n"
ROWS += "{2}(a - b)^2 &= a^2 - ab + b^2{3}\n\\end{{align}}"
IGNORE = " % stepcheck: ignore"


@pytest.mark.parametrize(
    ("name", "text", "left"),
    [
        ("a.tex", f"{IGNORE}\nFor $a$,\n{WRONG}\n{WRONG}", [5]),
        ("a.tex", f"{WRONG}{IGNORE}\n{WRONG}", [3]),
        ("a.md", f"<!-- stepcheck: ignore -->\n{WRONG}\n\n{WRONG}", [5]),
        ("a.md", f"{WRONG} <!-- stepcheck: ignore, since it is the usual mistake -->\n\n{WRONG}", [4]),
        ("a.tex", ROWS.format(IGNORE, "", "", ""), []),
        ("a.tex", ROWS.format("", IGNORE, "", ""), [4]),
        ("a.tex", ROWS.format("", "", "", IGNORE), [3]),
        ("a.tex", ROWS.format("", "", IGNORE + "\n", ""), [3]),
        ("a.tex", f"{IGNORE}\n\\[ \\mystery = a \\]", []),
    ],
)
def test_a_comment_covers_the_next_formula_or_the_row_that_it_ends(write, verdicts, name, text, left):
    found = verdicts(write(name, f"{GIVEN}\n{text}"))
    assert [line for line, verdict in found if verdict != "assumed"] == left


def test_an_ignored_slip_is_no_fact(write, verdicts):
    found = verdicts(
        write("a.tex", f"{GIVEN}\n{WRONG}{IGNORE}\n\nNext, \\[ 2(a + b)^2 = 2a^2 + 2ab + 2b^2 \\]")
    )
    assert found == [(2, "assumed"), (4, "refuted")]


def test_an_ignored_row_is_not_taken_for_an_equation_to_solve(write, run):
    rows = rf"\log(a + b) &= \log a + \log b \\{IGNORE}" + "\n" + r"\log(ab) &= \log a + \log b"
    name = write("a.tex", rf"Let $a, b > 0$. \begin{{align}} {rows} \end{{align}}")
    *_, ignored, last = json.loads(run(name, "--format", "json").stdout)["files"][0]["steps"]
    assert ("stepcheck: ignore" in ignored["reason"], last["verdict"]) == (True, "proved")
    assert not [given for given in last["givens"] if "log" in given["statement"]]


def test_concise_has_one_line_for_each_finding(write, run):
    result = run(write("a.tex", f"{GIVEN}\n{WRONG}\n{RIGHT}\n$\\mystery = a$"), "--format", "concise")
    (line,) = result.stdout.splitlines()
    assert line.startswith("a.tex:2:")
    assert ": refuted: the two sides are not equal. Suggestion:" in line
    assert (result.exit_code, "1 unchecked" in result.stderr) == (1, True)


def test_github_gets_commands_with_their_text_escaped(write, run):
    cells = [{"cell_type": "markdown", "source": f"{GIVEN}\n{WRONG}"}]
    names = write("a,1%.tex", f"{GIVEN}\n{WRONG}"), write("b.ipynb", json.dumps({"cells": cells})), "gone.tex"
    gone, first, second = run(*names, "--format", "github").stdout.splitlines()
    assert gone.startswith("::error file=gone.tex,title=stepcheck::")
    assert first.startswith("::error file=a%2C1%25.tex,line=2,col=")
    assert second.startswith("::error file=b.ipynb,title=stepcheck (refuted)::Cell 1, line 2: the two sides")


def test_watching_checks_again_only_what_a_change_touches(tree):
    tree(
        {
            "a.tex": rf"\usepackage{{m}} {GIVEN}" + "\n$a + a = \\two a$",
            "m.sty": r"\def\two{2}",
            "b.tex": RIGHT,
        }
    )
    checked = []

    def prepare():
        checker = FileChecker()

        def check(stale):
            checked.append([path.name for path in stale])
            return list(map(checker.check, stale))

        return Round(documents_in(Path(), Configurations()), checker.files_of, check)

    def verdicts():
        return [step.verdict for result in next(rounds) for step in result.steps]

    rounds = watch(lambda: watched_paths([Path()]), prepare, pause=lambda seconds: None)
    assert verdicts() == ["proved", "proved"]
    tree({"m.sty": r"\def\two{22}"})
    assert verdicts() == ["refuted", "proved"]
    tree({"c.tex": RIGHT})
    os.utime(".", ns=(1, 1))
    assert verdicts() == ["refuted", "proved", "proved"]
    assert checked == [["a.tex", "b.tex"], ["a.tex"], ["c.tex"]]
