"""A document's text never becomes a LaTeX command, markup or a terminal's escape code."""

import random
import re
from html.parser import HTMLParser

import pytest

from stepcheck.reading.latex.symbols import ACCENTS, FONTS, SYMBOLS
from stepcheck.writing.annotated import annotated_page
from stepcheck.writing.findings import findings
from stepcheck.writing.given_file import suggested_givens
from stepcheck.writing.notebook import as_html
from stepcheck.writing.page import Bullets, Card, Equations, Formulas, Listing, Page, Row, Section, Table
from stepcheck.writing.records import check_record, print_json
from stepcheck.writing.render.html import to_html
from stepcheck.writing.render.latex import to_document
from stepcheck.writing.render.terminal import to_terminal
from tests.writing.samples import document_saying

TEXTS = [
    r"\canary{x}",
    r"$\canary$",
    r"\text{\canary}",
    r"\operatorname{\canary}",
    r"}}\canary{{",
    r"^^5ccanary",
    r"\csname canary\endcsname",
    r"\begin{canary}x\end{canary}",
    r"\end{document}",
    "% comment\n\\canary",
    "\\",
    "#1 & _ ^ ~ $",
    "＼canary ｛ ％",
    "<canary>x</canary>",
    r"$\text{<canary>}$",
    '" canary="x',
    "</style></title></math><canary>",
    r"\href{canary:x}{y}",
    "&lt;canary&gt;",
    "\x1b[2Jx\x1b]0;title\x07",
    "\x9b31m \x08 \r \x00 \x7f",
    "a\u202eb\u2028c\udcff",
    "π Σ é ř 平均 🙂",
]
_TAGS = """html head meta title style body main header h1 h2 h3 h4 p section article div span table thead
    tbody tr th td caption details summary strong ul li pre mark wbr a
    math mrow mi mn mo mtext mspace msub msup msubsup mover mtable mtr mtd"""


class Markup(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(word for attribute in attrs for word in attribute if word)

    def handle_data(self, data):
        self.text += data


def everywhere(text):
    rows = [Row(text, "=", text, text), Row("", text, text), Row(words=text)]
    blocks = [Bullets([text]), Table([text], [[text]], caption=text), Formulas([text]), Equations(rows)]
    return Section(text, [Card(text, [*blocks, Listing([text], underline=(1, 3))], message=text)])


@pytest.mark.parametrize("text", TEXTS, ids=ascii)
def test_text_is_no_command_in_latex(text):
    page = annotated_page([document_saying(text)])
    source = to_document(Page(text, [*page.blocks, everywhere(text)], text))
    assert source.isascii()
    assert not re.search(r"\\canary|\\href|\^\^|\\(?:begin|end)\{canary", source)
    assert source.count(r"\end{document}") == 1
    assert r"\csname" not in source.partition(r"\begin{document}")[2]


def test_all_such_text_compiles_and_is_printed(typeset):
    pages = [annotated_page([document_saying(text)]) for text in TEXTS]
    blocks = [*(block for page in pages for block in page.blocks), *map(everywhere, TEXTS)]
    printed, overfull = typeset(Page(" ".join(TEXTS[:8]), blocks, contents=True))
    assert not overfull
    assert r"\canary{x}" in printed
    assert "<canary>x</canary>" in printed.replace(" ", "")


@pytest.mark.parametrize("text", TEXTS, ids=ascii)
def test_text_is_no_markup_in_a_page(text):
    document = document_saying(text)
    page = Page(text, [*annotated_page([document]).blocks, everywhere(text)], text)
    for html in (to_html(page), as_html(document)):
        markup = Markup(html.encode().decode())
        assert markup.tags <= set(_TAGS.split())
        assert not any("canary" in attribute for attribute in markup.attributes)
        assert text in markup.text or not text.isprintable()


@pytest.mark.parametrize("text", TEXTS, ids=ascii)
def test_text_is_no_escape_code_in_a_terminal(text, capsys):
    document = document_saying(text)
    coloured = to_terminal([*findings([document], explain=True), everywhere(text)], colour=True)
    print_json(check_record([document]))
    for output in (
        re.sub(r"\x1b\[\d\d?m", "", coloured),
        suggested_givens(document),
        capsys.readouterr().out,
    ):
        assert output.replace("\n", "").isprintable()


def test_a_colour_code_in_a_document_is_not_passed_on():
    assert "\x1b[35m" not in to_terminal(findings([document_saying("\x1b[35mx")]), colour=True)


def random_formulas(count, seed):
    chance = random.Random(seed)
    structure = [*"{}{}{}^_^_'&$%#[]", r"\\", r"\frac", r"\sqrt", r"\left", r"\right", r"\text", r"\overset"]
    structure += [r"\begin{pmatrix}", r"\end{pmatrix}", r"\begin{cases}", r"\operatorname", *ACCENTS, *FONTS]
    kinds = [structure, list(SYMBOLS), list("xyA12()=+")]
    return [
        " ".join(chance.choice(chance.choice(kinds)) for _ in range(chance.choice([3, 8, 20, 60])))
        for _ in range(count)
    ]


def test_any_string_of_tokens_is_typeset(typeset):
    formulas = [*SYMBOLS, *random_formulas(150, seed=0), "{" * 20_000, "x+" * 2_900, r"\frac{x}" * 39]
    page = Page("Noise", [Equations([Row(right=formula) for formula in formulas])])
    to_html(page).encode()
    assert to_terminal(page).replace("\n", "").isprintable()
    assert typeset(page)[1] == []
