"""The parts that are open at each formula, in every format."""

import pytest

from stepcheck.reading.latex.source.document import Boundary, Formula
from stepcheck.reading.latex.source.loading import parse_document


def places(text, name):
    parts, found = [], []
    for item in parse_document(text, name).items:
        if isinstance(item, Boundary):
            del parts[item.depth :]
            parts += [item.name] * (item.kind != "end")
        elif isinstance(item, Formula):
            found.append(" ".join(parts))
    return found


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", r"\section{A} \begin{lem}[Name] $a$ \end{lem} \begin{proof} $b$ \end{proof} $c$"),
        ("a.tex", "\\section{A}\n\\noindent\\textbf{Lemma 2.} $a$\n\n{\\it Proof:} $b$ \\qed\n\n$c$"),
        (
            "a.tex",
            r"\newenvironment{lemma}{\par}{} \section{A}"
            r"\begin{lemma}$a$\end{lemma} \begin{proof}$b$\end{proof} $c$",
        ),
        ("a.qmd", "# A\n\n::: {#lem-one}\n## Name\n$a$\n:::\n\n::: {.proof}\n$b$\n:::\n\n$c$"),
        ("a.md", "# A\n\n```{prf:lemma} Name\n$a$\n```\n\n:::{prf:proof}\n$b$\n:::\n\n$c$"),
        ("a.Rmd", "# A\n\n```{lemma, one}\n$a$\n```\n\n```{proof}\n$b$\n```\n\n$c$"),
        ("a.md", "A\n===\n\n**Lemma 2 (Name).** $a$\n\n*Proof.* $b$ ∎\n\n$c$"),
        (
            "a.rst",
            "Aaa\n===\n\n.. lemma:: Name\n\n   :math:`a`\n\n.. proof::\n\n   :math:`b`\n\nSo :math:`c`",
        ),
    ],
)
def test_a_lemma_and_its_proof_end_where_their_format_says(name, text):
    assert places(text, name) == ["heading lemma", "heading proof", "heading"]


def test_a_heading_ends_those_of_its_level_and_below():
    assert places("# A\n## B\n**Example 1** $a$\n## C\n$b$\n# D\n$c$", "a.md") == [
        "heading heading example",
        "heading heading",
        "heading",
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.tex",
            r"\begin{itemize} \item $a$ \begin{enumerate} \item $b$ \end{enumerate}"
            r"\item $c$ \end{itemize} $d$",
        ),
        ("a.md", "- $a$\n  1. $b$\n- $c$\n\nThen $d$"),
    ],
)
def test_lists_nest_and_end(name, text):
    assert places(text, name) == ["item", "item item", "item", ""]


def test_a_numbered_item_keeps_its_answer():
    text = "**Exercise 1.** $a$\n\n(a) $b$\n\n**Solution.** We have $c$\n\n(b) $d$\n\n**Exercise 2.** $e$"
    assert places(text, "a.md") == [
        "exercise",
        "exercise item",
        "exercise item solution",
        "exercise item",
        "exercise",
    ]
