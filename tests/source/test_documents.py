"""Finding the mathematics, the givens and the parts of a document, in each format."""

import json

import pytest

from stepcheck.errors import InputError
from stepcheck.reading.latex.source.document import Boundary, Formula, GivenComment, Unread
from stepcheck.reading.latex.source.loading import parse_document, read_document
from stepcheck.reading.latex.source.statements import parse_given_file
from stepcheck.reading.latex.syntax.printing import to_latex


def of_kind(document, kind):
    return [item for item in document.items if isinstance(item, kind)]


def statements(document):
    return [to_latex(clause.chain) for formula in of_kind(document, Formula) for clause in formula.clauses]


def lines(document):
    clauses = [clause for formula in of_kind(document, Formula) for clause in formula.clauses]
    return [(sign.span.cell, sign.span.line) for clause in clauses for sign in clause.chain.relations]


@pytest.mark.parametrize("name", ["a.tex", "a.md", "a.txt", "a.Rmd", "a.qmd"])
@pytest.mark.parametrize(
    "text",
    [
        "$a = b$",
        "$$a = b$$",
        r"\(a = b\)",
        r"\[a = b\]",
        r"\begin{equation}\begin{split} a &= b \end{split}\end{equation}",
        r"$$\begin{aligned} a &= b \end{aligned}$$",
        r"\begin{alignat*}{2} a &= b \end{alignat*}",
        r"\begin{eqnarray} a &=& b \end{eqnarray}",
        r"\begin{gather*} a = b \end{gather*}",
        r"\begin{multline} a \\ = b \end{multline}",
        "$a$ = $b$",
    ],
)
def test_every_way_to_open_mathematics(text, name):
    assert statements(parse_document(f"Some words.\n\n{text}\n", name)) == ["a = b"]


@pytest.mark.parametrize(
    "text",
    [
        "% $c = d$\n$a = b$",
        "$a = % c =\n b$",
        r"\verb|$c = d$| $a = b$",
        "\\begin{verbatim}\n$c = d$\n\\end{verbatim} $a = b$",
        r"\iffalse $c = d$ \else $a = b$ \fi",
        r"It costs \$5 or \$6. $a = b$ \end{document} $c = d$",
        "<<plot>>=\nx$c = y$d\n@\n$a = b$",
        r"\newcommand{\be}{\begin{equation}}\newcommand{\ee}{\end{equation}} \be a = b \ee",
        r"\def\same#1#2{#1 = #2} $\same ab$",
        r"\newcommand{\same}[2][a]{#1 = #2} $\same{b}$",
        r"\newcommand{\x}{a} {\renewcommand{\x}{c}} $\x = b$",
        r"\newcommand{\x}{\ifmmode a\else $c$\fi} $\x = b$",
        r"\newenvironment{sums}{\begin{align}}{\end{align}} \begin{sums} a &= b \end{sums}",
    ],
)
def test_latex_has_just_this_mathematics(text):
    assert statements(parse_document(text, "a.tex")) == ["a = b"]


@pytest.mark.parametrize(
    "text",
    [
        "```r\nx$c = y$d\n```\n$a = b$",
        "`$c = d$` and $a = b$",
        "<!-- $c = d$ -->\n$a = b$",
        "Text.\n\n    $c = d$\n\n$a = b$",
        "It costs $5 and $6, or 50% of $a = b$",
        "---\ntitle: $c = d$\n---\n$a = b$",
        "```math\na = b\n```",
        "```{math}\n:label: one\na = b\n```",
        "{math}`a = b`",
        "$`a = b`$",
        "> $$\n> a = b\n> $$",
        "- item\n\n    $$a = b$$",
        "$$\na\n=\nb\n$$",
    ],
)
def test_markdown_has_just_this_mathematics(text):
    assert statements(parse_document(text, "a.md")) == ["a = b"]


def test_operators_and_delimiters_can_be_declared_in_a_preamble():
    preamble = r"\DeclareMathOperator{\trc}{tr} \DeclarePairedDelimiter{\nm}{\lVert}{\rVert}"
    document = parse_document(r"$\trc A = \nm*{x}$", "a.tex", preamble)
    assert statements(document) == [r"\operatorname{tr} A = \left\| x \right\|"]


def test_a_notebook_counts_lines_within_cells_and_skips_code(tmp_path):
    cells = [
        {"cell_type": "code", "source": ["s = '$c = d$'"]},
        {"cell_type": "markdown", "source": ["Words\n", "\n", "$$a = b$$"]},
    ]
    path = tmp_path / "a.ipynb"
    path.write_text(json.dumps({"cells": cells}))
    assert lines(read_document(path)) == [(2, 3)]


@pytest.mark.parametrize(("text", "cause"), [("{", "not a Jupyter notebook"), ("[1]", "no list of cells")])
def test_a_broken_notebook_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_document(text, "a.ipynb")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_change_nothing(tmp_path, encoding, newline):
    path = tmp_path / "a.tex"
    path.write_bytes(newline.join(["Fréchet wrote this.", "% note", "$a × b = c$"]).encode(encoding))
    document = read_document(path)
    assert (statements(document), lines(document)) == ([r"a \times b = c"], [(None, 3)])


@pytest.mark.parametrize("text", [r"\section{Title", r"\\[ \newcommand{\a}[ \\]"])
def test_an_argument_that_is_never_closed_is_shown(text):
    (unread,) = of_kind(parse_document(text, "a.md"), Unread)
    assert "never closed" in unread.reason


def test_a_formula_that_is_never_closed_is_shown_and_the_rest_is_read():
    document = parse_document("$c = d\n\nThen $a = b$.", "a.tex")
    assert [item.span.line for item in of_kind(document, Unread)] == [1]
    assert statements(document) == ["a = b"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", "% given: c > 0"),
        ("a.tex", "\\[ a = b %% Given: $c > 0$\n\\]"),
        ("a.md", "<!-- given: c > 0 -->"),
        ("a.md", "% given: c > 0"),
    ],
)
def test_a_given_comment_comes_first(name, text):
    first = parse_document(text, name).items[0]
    assert isinstance(first, GivenComment)
    assert to_latex(first.clauses[0]) == "c > 0"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", r"\newtheorem{satz}{Lemma} \section{A} \begin{satz}\end{satz} \begin{proof}\end{proof}"),
        ("a.md", "# A\n\n**Lemma 2:** Words.\n\n*Proof.* Words."),
    ],
)
def test_parts_are_found(name, text):
    kinds = [item.kind for item in of_kind(parse_document(text, name), Boundary) if item.kind != "end"]
    assert kinds == ["heading", "theorem", "proof"]


def test_a_given_file_has_comments_and_ranges_of_lines():
    text = "% sizes\na > 0 % why\n\n[lines 3-7]\n$b > 0$\n[ALL]\ngiven: c > 0\n"
    found = [(to_latex(line.clauses[0]), line.span.line, line.lines) for line in parse_given_file(text, "g")]
    assert found == [("a > 0", 2, None), ("b > 0", 5, (3, 7)), ("c > 0", 7, None)]


@pytest.mark.parametrize("heading", ["[lines 7-3]", "[lines one]"])
def test_a_bad_range_of_lines_is_refused_with_its_place(heading):
    with pytest.raises(InputError, match=r"^g:2: "):
        parse_given_file(f"a > 0\n{heading}", "g")
