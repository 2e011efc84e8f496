"""`pytest --stepcheck`, in a process of its own."""

import os
import subprocess
import sys

NOTES = r"""% given: a, b \in \mathbb{R}
\[ a + b = b + a = a + b \]
\[ (a + b)^2 = a^2 + ab + b^2 \]
\[ \mystery{a} = b \]
"""


def pytest_run(*arguments):
    command = [sys.executable, "-m", "pytest", "-p", "stepcheck.pytest_plugin", "-v", *arguments]
    alone = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONUTF8": "1"}
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=alone, timeout=120)


def outcomes(result):
    rows = [line.split() for line in result.stdout.split("\n") if "::" in line and "%]" in line]
    return {name: outcome for name, outcome, *_ in rows}


def test_each_step_is_a_test_and_a_failure_shows_its_counterexample(write):
    result = pytest_run("--stepcheck", write("notes.tex", NOTES))
    assert outcomes(result) == {
        "notes.tex::line_2": "PASSED",
        "notes.tex::line_2_step_2": "PASSED",
        "notes.tex::line_3": "FAILED",
        "notes.tex::line_4": "SKIPPED",
    }
    assert "Counterexample:" in result.stdout
    assert "Traceback" not in result.stdout


def test_a_folder_is_searched_with_the_options(write):
    write("a.md", "$x\\tp Ay = y\\tp Ax$\n\n$\\mystery{a} = b$")
    write("words.md", "No mathematics.")
    write("broken.ipynb", "{")
    given, preamble = write("a.given", "A' = A"), write("macros.sty", r"\def\tp{'}")
    options = [f"--stepcheck-given={given}", f"--stepcheck-preamble={preamble}", "--stepcheck-strict"]
    options.append(f"--stepcheck-preamble={write('more.sty', '% Nothing here replaces the first.')}")
    assert outcomes(pytest_run("--stepcheck", *options)) == {
        "a.md::line_1": "PASSED",
        "a.md::line_3": "FAILED",
        "broken.ipynb::readable": "FAILED",
    }


def test_a_folder_gives_the_documents_that_check_takes_from_it(write):
    write("book.tex", r"\newcommand{\twice}[1]{2 #1} \input{chapter}")
    write("chapter.tex", r"\[ a + a = \twice{a} \]")
    write("week.Rmd", "$a + b = b + a$")
    write("week.md", "$a + b = b + a$")
    assert outcomes(pytest_run("--stepcheck", ".")) == {
        "book.tex::chapter_line_1": "PASSED",
        "week.Rmd::line_1": "PASSED",
    }


def test_an_assumed_step_is_skipped_with_its_reason(write):
    result = pytest_run("--stepcheck", "-rs", write("a.tex", "Define $d := a - b$."))
    assert outcomes(result) == {"a.tex::line_1": "SKIPPED"}
    assert "assumed: a definition" in result.stdout


def test_a_named_document_without_steps_fails(write):
    assert outcomes(pytest_run("--stepcheck", write("a.md", "Words."))) == {"a.md::has_steps": "FAILED"}


def test_without_the_option_nothing_is_loaded_or_collected(write):
    write("notes.tex", NOTES)
    ours = "[name for name in sys.modules if name.startswith(('stepcheck.', 'sympy'))]"
    write("test_it.py", f"import sys\ndef test_it(): assert {ours} == ['stepcheck.pytest_plugin']")
    assert outcomes(pytest_run()) == {"test_it.py::test_it": "PASSED"}
