"""What each dialect counts as mathematics, what it switches off, and what is reported as not read."""

import json

import pytest

from stepcheck.errors import InputError
from stepcheck.reading.latex.source.document import Formula, Unread
from stepcheck.reading.latex.source.loading import parse_document, read_document
from tests.source.test_documents import lines, of_kind, statements

JUST_ONE_STEP = {
    "a.md": [
        "```{prf:proof}\n:label: p\n\n$$a = b$$\n```",
        "````{note}\n```{code-cell} python\n$c = d$\n```\n$a = b$\n````",
        ":::{math}\na = b\n:::",
        ":::{code-block} tex\n$c = d$\n:::\n$a = b$",
        "```{math} a = b\n```",
        "```{math}\n---\nlabel: one\n---\na = b\n```",
        "```{solution-start} one\n```\n$a = b$\n```{solution-end}\n```",
        "> [!NOTE]\n> ```math\n> a = b\n> ```",
        "{{< katex display=true >}}\na = b\n{{< /katex >}}",
        "{% math %}a = b{% endmath %}",
        "So {$$}a = b{/$$} holds.",
        '<script type="math/tex">a = b</script>',
        '+++\ntitle = "For $5"\n+++\n$$a = b$$',
        "At US$ 5 a head, we get $a = b$.",
        "It costs 5$ a head, and $a = b$.",
        "It costs $5 when x_1 is low, and $a = b$.",
        "So $ a = b $ holds.",
        "<del>$c = d$</del> ~~$c = d$~~ $a = b$",
        "% $c = d$\n$a = b$",
        "After the token <s> comes $a = b$.",
        r"As in \[@author, p. 19\], $a = b$",
        "$$a = b$$ (3)",
        "$$a <br> = b$$",
        "```{eval-rst}\n.. math::\n\n   a = b\n```",
        '<div class="math">\na = b\n</div>',
    ],
    "a.Rmd": [
        '```{theorem, one, name="Some name"}\n$$a = b$$\n```',
        "```{block2, type='note'}\n$a = b$\n```",
        "```{r}\nx$c = y$d\n```\n::: {#thm-one}\n## A name\n$a = b$\n:::",
        "```{=latex}\n\\begin{align} a = b \\end{align}\n```",
    ],
    "a.rst": [
        "So :math:`a = b`.",
        "See :ref:`this`:\n\n.. math:: a = b\n\nand `that`_.",
        ".. math:: a = b",
        ".. math::\n   :label: one\n\n   a\n   = b\n\nWords.",
        ".. note::\n\n   .. math::\n\n      a = b",
        ".. code-block:: rst\n\n   :math:`c = d`\n\n:math:`a = b`",
        "Code::\n\n   :math:`c = d`\n\n``:math:`c = d``` :math:`a = b`",
        ".. a remark\n   :math:`c = d`\n\n:math:`a = b`",
        ".. default-role:: math\n\n`a = b`",
    ],
    "a.tex": [
        "\\if0\n$c = d$\n\\fi $a = b$",
        r"\newif\ifdraft \ifdraft $c = d$ \else $a = b$ \fi",
        r"\newif\ifdraft \drafttrue \ifdraft $a = b$ \else $c = d$ \fi",
        r"\newif\ifsolutions \solutionsfalse \ifsolutions $a = b$ \fi",
        r"\iffalse \ifx\a\b $c = d$ \fi $c \iff d$ \fi $a = b$",
        r"\def\blind{0} \if1\blind $c = d$ \fi \ifnum\blind<1 $a = b$ \fi",
        r"\ifdefined\never $c = d$ \else $a = b$ \fi",
        r"\excludecomment{old} \begin{old} $c = d$ \end{old} $a = b$",
        r"\excludecomment{solution} \begin{solution} $a = b$ \end{solution}",
        r"\newtoggle{old} \iftoggle{old}{$c = d$}{$a = b$}",
        r"\newboolean{new} \setboolean{new}{true} \ifthenelse{\boolean{new}}{$a = b$}{$c = d$}",
        r"\def\solutions{0} \ifnum\solutions=1 $a = b$ \fi",
        r"\unless\iftrue $c = d$ \fi $a = b$",
        r"\newenvironment{old}{\comment}{\endcomment} \begin{old} $c = d$ \end{old} $a = b$",
        r"\begin{theorem}[$a = b$] \end{theorem}",
        r"\deleted{$c = d$} \replaced{$a = b$}{$c = d$}",
        r"\begin{choices} \choice $c = d$ \CorrectChoice $a = b$ \choice $c = d$ \end{choices}",
        r"\begin{tikzpicture} \node {$c = d$}; \end{tikzpicture} $a = b$",
        r"\href{https://example.org/a%20b}{$a = b$}",
    ],
}


@pytest.mark.parametrize(
    ("name", "text"), [(n, text) for n, texts in JUST_ONE_STEP.items() for text in texts]
)
def test_a_dialect_has_just_this_mathematics(name, text):
    document = parse_document(text, name)
    assert (statements(document), of_kind(document, Unread)) == (["a = b"], [])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "```{math}\n:label: x\na = b\n\nc = d\n```"),
        ("a.rst", ".. math::\n  :label: x\n  a = b\n\n  c = d"),
    ],
)
def test_a_blank_line_divides_a_directive_and_lines_are_kept(name, text):
    document = parse_document(text, name)
    assert (statements(document), lines(document)) == (["a = b", "c = d"], [(None, 3), (None, 5)])
    assert of_kind(document, Formula)[-1].labels == ("x",)


@pytest.mark.parametrize(
    ("name", "text", "line", "cause"),
    [
        (
            "a.tex",
            "Words.\n\\begin{mine}\n a^2 &= \\frac{b}{c} \\\\\n &= \\frac{d}{e}\n\\end{mine}",
            3,
            "no known delimiter",
        ),
        ("a.tex", "\\begin{algorithm}\n$a = b$ $c = d$\n\\end{algorithm}", 1, "algorithm"),
        ("a.Rmd", "Words.\n\n```{mine}\n$$a = b$$\n$$c = d$$\n```", 3, "{mine} block"),
        ("a.md", "Words.\n\n    words\n    $$a = b$$", 4, "indented"),
        ("a.md", "\n```r\nx <- 1\n\n$$a = b$$", 2, "never closed"),
        ("a.tex", "\n\\iffalse \\ifx\\a\\b \\fi $a = b$", 2, r"never closed by \fi"),
        ("a.tex", "\n\\begin{comment} $a = b$", 2, "never closed"),
        ("a.qmd", "\n{{< include gone.qmd >}}", 2, "gone.qmd was not read"),
    ],
)
def test_mathematics_that_is_not_read_is_reported_once(name, text, line, cause):
    (unread,) = of_kind(parse_document(text, name), Unread)
    assert (unread.span.line, cause in unread.reason) == (line, True)


@pytest.mark.parametrize(("name", "code"), [("a.Rmd", "`r mean(d$x)`"), ("a.Rnw", r"\Sexpr{mean(d$x)}")])
def test_a_computed_value_costs_only_its_own_side(name, code):
    first, second = of_kind(parse_document(f"$m = {code}$ and $a = b$", name), Formula)
    assert "computed by code" in first.clauses[0].chain.sides[1].reason
    assert second.clauses[0].chain.relations


def test_doubled_backslashes_are_single_ones():
    assert statements(parse_document(r"\\( a = \\frac{\\{ \\beta \\}}{2} \\)", "a.md")) == [
        r"a = \frac{\{\beta\}}{2}"
    ]


def test_an_overlay_may_hold_an_intertext():
    text = r"\begin{align} a &= b \uncover<2->{\intertext{so} &= c} \end{align}"
    assert statements(parse_document(text, "a.tex")) == ["a = b", "= c"]


@pytest.mark.parametrize(("name", "code"), [("a.Rmd", "`r b`"), ("a.Rnw", r"\Sexpr{b}")])
def test_a_value_computed_between_formulas_is_not_forgotten(name, code):
    assert statements(parse_document(f"$a =$ {code} $+ c$", name)) == ["a =", "c"]
    (formula,) = of_kind(parse_document(f"$a = c +$ {code}.", name), Formula)
    assert not formula.clauses[0].chain.sides[1].is_broken


def test_raw_cells_are_read_by_their_format():
    cells = [
        {"cell_type": "raw", "source": "---\nheader-includes:\n  - \\newcommand{\\x}{a}\n---"},
        {"cell_type": "raw", "source": r"\[ \x = b \]", "metadata": {"raw_mimetype": "text/latex"}},
        {"cell_type": "raw", "source": "x$c = y$d"},
        {"cell_type": "raw", "source": ":math:`c = d`", "metadata": {"format": "text/restructuredtext"}},
    ]
    document = parse_document(json.dumps({"cells": cells}), "a.ipynb")
    assert (statements(document), lines(document)) == (["a = b", "c = d"], [(2, 1), (4, 1)])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.qmd", "{{< include parts/b.md >}}"),
        ("a.md", "```{include} parts/b.md\n```"),
        ("a.Rmd", "```{r, child='parts/b.md'}\n```"),
        ("a.rst", ".. include:: parts/b.md"),
    ],
)
def test_an_included_file_is_read_in_its_own_format(book, name, text):
    assert statements(book({name: text, "parts/b.md": "50% of $a = b$"})) == ["a = b"]


@pytest.mark.parametrize(("name", "format"), [("a.typ", "Typst"), ("a.docx", "Word"), ("a.PDF", "PDF")])
def test_other_formats_are_refused_by_name(tmp_path, name, format):
    (tmp_path / name).write_text("$a = b$")
    with pytest.raises(InputError, match=f"{format} files are not read: .*check"):
        read_document(tmp_path / name)
