"""`check --diff` and `check --fix`: what is changed, and all that is not."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from stepcheck.reading.fixing import rounds, rows
from stepcheck.reading.fixing.splicing import Splice

SCALARS = r"% given: a, b, c, x, y \in \mathbb{R}" "\n"
POSITIVE = SCALARS + "% given: a > 0\n% given: b > 0\n"
MATRICES = r"""% given: A, B \in \mathbb{R}^{p \times p}
% given: u, v \in \mathbb{R}^p
% given: c \in \mathbb{R}
"""
MACROS = r"\newcommand{\bA}{\mathbf{A}}\newcommand{\T}{^{\mathsf{T}}}\newcommand{\half}{\tfrac12}" "\n"
WRONG, RIGHT = "(a-b)^2 = a^2 + 2ab + b^2", "(a-b)^2 = a^2 - 2ab + b^2"


@pytest.fixture
def fixed(write, run):
    def text_after(text, name="notes.tex"):
        run(write(name, text), "--fix")
        data = Path(name).read_bytes()
        return data.decode() if isinstance(text, str) else data

    return text_after


@pytest.mark.parametrize(
    ("givens", "left", "written", "meant"),
    [
        (SCALARS, "(a-b)^2", "a^2  +  2ab+b^2", "a^2  -  2ab+b^2"),
        (SCALARS, "c(a-b)", "-ca - cb", "ca - cb"),
        (SCALARS, "-(a+b)c", "ac - bc", "-ac - bc"),
        (SCALARS, "(a+b)^2", "a^2 + ab + b^2", "a^2 + 2 ab + b^2"),
        (SCALARS, "(a+b)^2", "a^2 + b^2", "a^2 + b^2 + 2 a b"),
        (SCALARS, "a(b+c)", "ab + bc + ac", "ab + ac"),
        (SCALARS, "c - a^2 b^2", "c - (ab)", "c - (ab)^2"),
        (SCALARS, "c - 2a - 2b", r"c - \big (a + b\big)", r"c - 2 \big (a + b\big)"),
        (SCALARS, r"\sum_{i=1}^n \frac{i^2}{2}", r"\sum_{i=1}^n i i", r"\frac{1}{2} \sum_{i=1}^n i i"),
        (SCALARS, r"\frac{c}{a^2 + 2ab + b^2}", r"\frac{c}{(a+b)}", r"\frac{c}{(a+b)^2}"),
        (SCALARS, "3x + 4x", "12x", "7x"),
        (SCALARS, r"\frac{d}{dx} x^4", "4x^2", "4x^3"),
        (SCALARS, r"\frac{d}{dx} x^{11}", "11x^9", "11x^{10}"),
        (SCALARS, r"\frac{d}{dx} \frac{x^2}{2}", r"2 \cdot x", "x"),
        (
            SCALARS,
            r"\frac{a}{b} c + c",
            r"c \left( \frac{b}{a} + 1 \right)",
            r"c \left( \frac{a}{b} + 1 \right)",
        ),
        (SCALARS, r"\frac{a+b}{c}", r"\frac{a}{c} + \frac{b}{a}", r"\frac{a}{c} + \frac{b}{c}"),
        (POSITIVE, r"\ln(ab)", r"\ln a + b", r"\ln a + \ln b"),
        (POSITIVE, r"\sqrt{a/b}", r"\frac{\sqrt{a}}{b}", r"\frac{\sqrt{a}}{\sqrt{b}}"),
        (MATRICES, "(AB)^{-1}", "A^{-1} B^{-1}", "B^{-1} A^{-1}"),
        (MATRICES, r"(Au)^\top v", r"u^\top A v", r"u^\top A^\top v"),
        (MATRICES, "(A'u)'v", "u'A'v", "u'Av"),
        (MATRICES, r"\det(cA)", r"c \det A", r"c^p \det A"),
        (MATRICES, "Au + cu", "(A + c)u", "(A + c I)u"),
        (MATRICES, "uu' + uv' + vu' + vv'", "(u+v)^2", "(u+v) (u+v)'"),
        (MATRICES, "u'u + 2u'v + v'v", "(u+v)^2", "(u+v)' (u+v)"),
        (MACROS + MATRICES, r"(\bA u)\T v", r"u\T \bA v", r"u\T \bA\T v"),
        (MACROS + SCALARS, r"\half (a-b)", r"\half a + \half b", r"\half a - \half b"),
    ],
)
def test_a_fix_is_written_as_its_author_writes(fixed, givens, left, written, meant):
    assert fixed(f"{givens}\\[ {left} = {written} \\]\n") == f"{givens}\\[ {left} = {meant} \\]\n"


def test_an_inequality_is_reversed_in_its_own_spelling(fixed):
    text = SCALARS + r"\[ -2a \geq 2b \Rightarrow a \geq -b \]"
    assert fixed(text) == text.replace(r"a \geq -b", r"a \leq -b")


def test_of_two_fixes_the_one_that_keeps_more_of_the_line_above_is_made(fixed):
    text = MATRICES + r"\[ A'Au = A'v \Rightarrow u = (AA)^{-1} A'v \]"
    assert fixed(text) == text.replace("(AA)", "(A'A)")


def test_a_factor_is_moved_into_the_sum_of_its_index(fixed):
    text = "% given: x_i, w_i \\in \\mathbb{R}, i = 1, 2\n\\[ w_1 x_1 + w_2 x_2 = w_i \\sum_{i=1}^2 x_i \\]"
    assert fixed(text) == text.replace(r"w_i \sum_{i=1}^2", r"\sum_{i=1}^2 w_i")


def chain(*rows):
    return (
        SCALARS
        + "\\begin{align}\n(a-b)^2 "
        + " \\\\\n".join(f"&= {row}" for row in rows)
        + "\n\\end{align}\n"
    )


def test_a_middle_row_is_mended_and_the_row_that_undoes_it_is_left(fixed):
    last = "a^2 - 2ab + b^2"
    assert fixed(chain("a^2 - ab + ba + b^2", last)) == chain("a^2 - ab - ba + b^2", last)


def test_a_carried_slip_is_mended_in_each_row(fixed):
    rows = ["a^2 ± 2ab + b^2", "b^2 + a(a ± 2b)", "a(a ± 2b) + b b"]
    assert fixed(chain(*rows).replace("±", "+")) == chain(*rows).replace("±", "-")


def test_a_slip_is_carried_through_implications(fixed):
    text = SCALARS + r"\[ 2x + a = b \Rightarrow 2x = b ± a \Rightarrow x = \frac{b ± a}{2} \]"
    assert fixed(text.replace("±", "+")) == text.replace("±", "-")


@pytest.mark.parametrize(
    "text",
    [
        SCALARS + r"\[ a^2 - b^2 = (a+b)(a+b) \]",
        MATRICES + r"\[ AB = BA \]",
        MATRICES + r"\[ (A+B)^{-1} = A^{-1} + B^{-1} \]",
        chain("a^2 + 2ab + b^2", "(a+b+c)^2 - c(2a + 2b + c)"),
        chain("a^3 + 5c", "c + 4c + a^3", "a^2 - 2ab + b^2"),
        SCALARS + f"% stepcheck: ignore\n\\[ {WRONG} \\]",
        SCALARS + "\\newcommand{\\sq}{a^2 + 2ab + b^2}\n\\[ (a-b)^2 = \\sq \\]",
        SCALARS + f"\\[ {RIGHT} \\]",
    ],
    ids=[
        "two fixes",
        "only repeats the left",
        "a false law",
        "cannot be carried down",
        "undoes a slip that has no fix",
        "ignored",
        "inside a macro",
        "right",
    ],
)
def test_nothing_is_changed_without_one_proved_fix(fixed, text):
    assert fixed(text) == text


def test_a_fix_that_is_given_up_costs_no_other(fixed):
    stuck = chain("a^2 + 2ab + b^2", "(a+b+c)^2 - c(2a + 2b + c)")
    assert fixed(f"{stuck}\n\\[ {WRONG} \\]") == f"{stuck}\n\\[ {RIGHT} \\]"


def test_a_fix_that_is_taken_back_costs_no_other_on_its_line(fixed):
    stuck = "(a-b)^2 = a^2 + 2ab + b^2 = (a+b+c)^2 - c(2a + 2b + c)"
    line = SCALARS + f"First \\[ {stuck} \\] and then \\[ x(y - 1) = xy ± x \\]"
    assert fixed(line.replace("±", "+")) == line.replace("±", "-")


def test_a_fix_is_believed_only_when_the_new_text_is_proved(fixed, monkeypatch):
    def misplaced(places, old, new, sign):
        return [Splice(sign.end, sign.end, " 1 +")]

    monkeypatch.setattr(rows, "splices", misplaced)
    assert fixed(f"{SCALARS}\\[ {WRONG} \\]") == f"{SCALARS}\\[ {WRONG} \\]"


def test_at_the_limit_of_checks_no_slip_is_left_half_mended(fixed, monkeypatch):
    monkeypatch.setattr(rounds, "MAX_CHECKS", 2)
    text = chain("a^2 + 2ab + b^2", "b^2 + a(a + 2b)")
    assert fixed(text) == text


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be"), ("", "cp1252")],
)
def test_the_encoding_and_the_line_ends_are_kept(fixed, mark, encoding, newline):
    def saved(formula):
        return f"{mark}Thé ${formula}$ – voilà \t{newline}\n{newline}fin".encode(encoding)

    assert fixed(saved(WRONG), "notes.md") == saved(RIGHT)


@pytest.mark.parametrize("options", [{"indent": 1}, {"ensure_ascii": False, "separators": (",", ":")}])
@pytest.mark.parametrize("as_saved", [str, lambda text: text.splitlines(keepends=True)])
def test_a_notebook_keeps_its_own_json(fixed, options, as_saved):
    def saved(formula):
        text = f'😀 "é"\r\n\n$$ {formula} $$\n'
        cells = [
            {"cell_type": "code", "source": [f"${WRONG}$"], "outputs": [{"source": "1.0"}]},
            {"cell_type": "raw"},
            {"metadata": {"source": 1e3}, "source": as_saved(text), "cell_type": "markdown"},
        ]
        return json.dumps({"metadata": {"cells": []}, "cells": cells}, **options)

    left = r"(\alpha - \beta)^2 = \alpha^2 - 2\alpha\beta + \beta"
    assert fixed(saved(left), "notes.ipynb") == saved(f"{left}^2")


def test_a_file_that_is_input_is_fixed_unless_it_is_excluded(write, run):
    write("main.tex", SCALARS + r"\input{one} \input{two}")
    for name in ("one.tex", "two.tex"):
        write(name, f"\\[ {WRONG} \\]\n")
    write("stepcheck.toml", 'exclude = ["two.tex"]')
    assert run("main.tex", "--fix").exit_code == 0
    assert RIGHT in Path("one.tex").read_text()
    assert WRONG in Path("two.tex").read_text()


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
@pytest.mark.parametrize("end", ["\n", "\r\n", ""])
def test_the_patch_makes_the_same_change_and_is_all_that_is_printed(write, run, end):
    name = write("my notes.md", f"Thé\n\n$${WRONG}$${end}".encode("cp1252"))
    before, result = Path(name).read_bytes(), run(name, "--diff")
    assert (result.exit_code, Path(name).read_bytes()) == (1, before)
    assert "my notes.md:3:17: change the sign of 2ab" in result.stderr
    subprocess.run(["git", "apply"], input=result.stdout_bytes, check=True)
    assert Path(name).read_bytes() == before.replace(WRONG.encode(), RIGHT.encode())
    again = run(name, "--diff")
    assert (again.exit_code, again.stdout) == (0, "")


def test_the_findings_and_the_status_are_those_of_the_fixed_text(write, run, verdicts):
    name = write("notes.tex", f"{MATRICES}\\[ {WRONG} \\]\n\\[ (A+B)^{{-1}} = A^{{-1}} + B^{{-1}} \\]")
    assert verdicts(name, "--fix") == [(4, "proved"), (5, "refuted")]
    assert run(name, "--fix").exit_code == 1


@pytest.mark.skipif(os.name != "posix", reason="links and modes differ")
def test_a_link_and_the_permissions_are_kept(write, run):
    target = Path(write("notes.md", f"$${WRONG}$$"))
    target.chmod(0o640)
    Path("link.md").symlink_to(target)
    run("link.md", "--fix")
    assert Path("link.md").is_symlink()
    assert (target.read_text(), target.stat().st_mode & 0o777) == (f"$${RIGHT}$$", 0o640)
    assert sorted(os.listdir()) == ["link.md", "notes.md"]


def test_a_read_only_file_is_left_and_the_others_are_fixed(write, run):
    locked, other = (Path(write(name, f"$${WRONG}$$")) for name in ("a.md", "b.md"))
    locked.chmod(0o444)
    result = run("a.md", "missing.md", "b.md", "--fix")
    assert result.exit_code == 2
    assert "a.md: not fixed, because it is read-only" in result.stderr
    assert (locked.read_text(), other.read_text()) == (f"$${WRONG}$$", f"$${RIGHT}$$")


@pytest.mark.parametrize("check", [1, 2])
def test_a_file_that_is_saved_meanwhile_is_not_overwritten(write, run, monkeypatch, check):
    name, walk, calls = write("notes.md", f"$${WRONG}$$"), rounds.walk_document, []

    def saving(*arguments):
        calls.append(arguments)
        if len(calls) == check:
            write(name, f"$${WRONG}$$ and more")
        return walk(*arguments)

    monkeypatch.setattr(rounds, "walk_document", saving)
    result = run(name, "--fix")
    assert (result.exit_code, Path(name).read_text()) == (2, f"$${WRONG}$$ and more")
    assert "changed while it was being checked" in result.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["-", "--fix"],
        ["a.md", "--fix", "--diff"],
        ["a.md", "--fix", "--watch"],
        ["a.md", "--diff", "--explain"],
    ],
)
def test_options_that_do_not_go_together(write, run, arguments):
    write("a.md", f"$${WRONG}$$")
    assert run(*arguments).exit_code == 2
    assert WRONG in Path("a.md").read_text()
