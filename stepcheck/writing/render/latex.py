"""Pages as LaTeX for pdflatex. The layout is in preamble.tex, where TeX measures and breaks the formulas."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from textwrap import shorten

from stepcheck.results.simulation import Figure
from stepcheck.text import Text, convert, sentence
from stepcheck.writing import page
from stepcheck.writing.mathematics.breaking import is_short_side, width
from stepcheck.writing.mathematics.tex import escape_source, escape_text, to_breakable_tex, to_tex
from stepcheck.writing.mathematics.tree import parse
from stepcheck.writing.page import Block, Mark
from stepcheck.writing.render.columns import fitted_tables, lines_in
from stepcheck.writing.render.excerpt import shown_lines
from stepcheck.writing.templates import template_text

SIGNATURE = (
    "% Written by stepcheck. When it is written again, a version that you changed is kept beside it.\n"
)
_MOST_UNBROKEN_LINES = 16
_WIDEST_SHARING_A_LINE = 26.0
_LONGEST_LINE = 280
_HEADINGS = ("section", "subsection", "subsubsection")


def to_document(content: page.Page) -> str:
    """A whole .tex file. It expects each figure at `figure_path`."""
    blocks = [_chapter(block) if content.contents else _block(block, 0) for block in content.blocks]
    if content.contents:
        blocks.insert(content.first_section, r"{\setlength{\parskip}{0pt}\tableofcontents}")
    parts = [
        SIGNATURE + template_text("preamble.tex"),
        rf"\setcounter{{secnumdepth}}{{{2 if content.contents else 0}}}",
        rf"\hypersetup{{pdftitle={{{_bookmark(content.title)}}}}}",
        r"\begin{document}",
        rf"\pagetitle{{{_text(content.title)}}}{{{_text(content.subtitle)}}}{_running_head(content.title)}",
        *blocks,
        "\\end{document}\n",
    ]
    return "\n\n".join(filter(None, parts))


def figure_path(figure: Figure) -> str:
    return f"figures/{re.sub(r'[^A-Za-z0-9_-]+', '-', figure.name)}.pdf"


def _chapter(block: Block) -> str:
    """A listed section goes on where the last one ended, if that leaves it room to get started."""
    if isinstance(block, page.Section) and not block.new_page:
        return _section(block, 0, r"\chapterroom")
    return _block(block, 0)


def _section(section: page.Section, level: int, opening: str) -> str:
    """A section. One with an `opening` command gives its title to the running head."""
    title = section.title
    heading = rf"\{_HEADINGS[min(level, 2)]}{{\texorpdfstring{{{_text(title)}}}{{{_bookmark(title)}}}}}"
    return (
        f"{opening}{heading}{_running_head(title) if opening else ''}\n{_blocks(section.blocks, level + 1)}"
    )


def _text(text: Text) -> str:
    return convert(text, escape_text, lambda latex: f"${to_breakable_tex(latex) or '{}'}$")


def _bookmark(title: Text) -> str:
    return " ".join(re.findall(r"[A-Za-z0-9,.:'()-]+", title.replace("–", "-")))


def _running_head(title: Text) -> str:
    head = _text(title) if len(title) <= 90 else shorten(_bookmark(title), 80, placeholder="...")
    return rf"\markboth{{{head}}}{{}}"


def _mark(mark: Mark) -> str:
    return rf"\verdict{{{mark.tone}}}{{{_text(mark.word)}}}"


def _blocks(blocks: Sequence[Block], level: int) -> str:
    return "\n\n".join(filter(None, (_block(block, level) for block in blocks)))


def _inset(blocks: Sequence[Block], level: int) -> str:
    inner = _blocks(blocks, level)
    return f"\\begin{{inset}}\n{inner}\n\\end{{inset}}" if inner else ""


def _block(block: Block, level: int) -> str:
    match block:
        case page.Paragraph(text, lead, style):
            words = (rf"\textbf{{{_text(lead)}}} " if lead else "") + _text(text)
            if style == "quiet":
                return rf"{{\small\color{{quiet}}{words}\par}}"
            return rf"\key{{{words}}}" if style == "key" else words
        case page.Bullets(items) if items:
            return "\n".join(
                [r"\begin{bullets}", *(rf"\item{{}}{_text(i)}" for i in items), r"\end{bullets}"]
            )
        case page.Equations(rows) if rows:
            return "\\firstrun\n" + "\n\\newrun\n".join(_run(run, level) for run in block.runs())
        case page.Formulas(items) if items:
            return _formulas(items)
        case page.Table():
            return "\n".join(_table(*fitted) for fitted in fitted_tables(block))
        case page.Listing():
            return _source(block)
        case Figure():
            return rf"\plot{{{figure_path(block)}}}{{{_text(block.caption)}}}"
        case page.Together(blocks) | page.Details(_, blocks, optional=False, titled=False):
            return _blocks(blocks, level)
        case page.Details(summary, blocks) if not block.optional:
            return f"\\textit{{{_text(summary)}}}\\keepwithnext\n{_blocks(blocks, level)}"
        case page.Card(title, blocks, mark, message):
            body = _blocks([page.Paragraph(sentence(message)), *blocks], level + 1)
            card = f"\\card{{{_text(title)}}}{{{_mark(mark) if mark else ''}}}\n{body}"
            # A long table cannot stand in a box.
            return card if r"\begin{longtable}" in body else f"\\begin{{whole}}\n{card}\n\\end{{whole}}"
        case page.Section():
            return _section(block, level, r"\clearpage" if block.new_page else "")
    return ""


def _displayed(latex: str) -> str:
    return rf"$\displaystyle {to_breakable_tex(latex)}$"


def _formulas(items: Sequence[str]) -> str:
    """A narrow one is never broken, and a wide one has lines of its own."""
    wide = [width(parse(item)) > _WIDEST_SHARING_A_LINE for item in items]
    lines = []
    for place, item in enumerate(items):
        if place:
            lines.append(r"\apart{-10000}" if wide[place] or wide[place - 1] else r"\apart{0}")
        lines.append(_displayed(item) if wide[place] else rf"$\displaystyle\fit{{{to_tex(item)}}}$")
    return "\\formulas{" + "\n".join(lines) + "}"


def _run(rows: Sequence[page.Row], level: int) -> str:
    """Rows that share one left side, with their signs under one another."""
    left = rows[0].left
    is_beside = is_short_side(left)
    lines = [rf"\alignafter{{{to_tex(left) if is_beside else ''}}}"]
    if not is_beside and len(rows) > 1:
        lines += [rf"\step{{}}{{{_displayed(left)}}}{{}}{{}}\nopagebreak", r"\alignafter{\quad}"]
    for place, row in enumerate(rows):
        if place > 0 and place in (1, len(rows) - 1):
            lines.append(r"\nopagebreak")
        beside = to_tex(row.left) if is_beside else ""
        start = row.left if not is_beside and len(rows) == 1 else "{}" * bool(row.sign)
        formula = _text(row.words) or _displayed(f"{start} {row.sign} {row.right}")
        sign = rf"\sign{{{row.mark.tone}}}" if row.mark else ""
        lines.append(f"\\step{{{beside}}}{{{formula}}}\n  {{{_reason(row)}}}{{{sign}}}")
        lines.append(_inset(row.below, level))
    return "\n".join(filter(None, lines))


def _reason(row: page.Row) -> str:
    """The reason, and the mark's word where a tick does not say it all."""
    if row.mark is None or row.mark.tone == "good" or not row.mark.word:
        return _text(row.reason)
    word = rf"\textcolor{{{row.mark.tone}}}{{\textbf{{{_text(row.mark.word)}}}}}"
    return rf"{_text(row.reason)}\quad{word}" if row.reason else word


def _table(table: page.Table, widths: Sequence[float | None]) -> str:
    def row(cells: Sequence[page.Cell], end: str = "", hangs: bool = False) -> str:
        first, *rest = (_mark(cell) if isinstance(cell, Mark) else _text(cell) for cell in cells)
        return " & ".join([rf"\hanging{{{first}}}" if hangs else "{}" + first, *rest]) + rf" \\{end}"

    columns = "".join(
        side if size is None else f"{side.upper()}{{{size:.1f}em}}"
        for side, size in zip(table.alignment, widths, strict=True)
    )
    head = [r"\toprule", *([row(table.header), r"\midrule"] if table.header else [])]
    caption = [rf"\tablecaption{{{len(widths)}}}{{{_text(table.caption)}}}"] if table.caption else []
    # Only a table of many columns is spread over the whole line.
    margin, spread = (r"\LTright=0pt", r"\extracolsep{\fill}") if len(widths) > 3 else ("", "")
    lines = [rf"{{\small{margin}\begin{{longtable}}{{@{{{spread}}}{columns}@{{}}}}"]
    lines += [*caption, *head, r"\endfirsthead", *head, r"\endhead"]
    is_short = sum(_height(cells, widths) for cells in table.rows) <= _MOST_UNBROKEN_LINES
    for place, (cells, end) in enumerate(zip(table.rows, _row_ends(table, is_short), strict=False)):
        lines.append(row(cells, end, _hangs(table.rows, place, widths[0])))
    # The last rule is no foot, which could push the last rows to a page without the header.
    return "\n".join([*lines, r"\bottomrule", r"\end{longtable}}"])


def _height(cells: Sequence[page.Cell], widths: Sequence[float | None]) -> int:
    return max(lines_in(cell, room) if room else 1 for cell, room in zip(cells, widths, strict=True))


def _hangs(rows: Sequence[Sequence[page.Cell]], place: int, room: float | None) -> bool:
    """Whether a first cell that wraps can run on into the empty cells under it."""
    empty = sum(1 for _ in takewhile(lambda cells: cells[0] == "", rows[place + 1 : place + 4]))
    first = rows[place][0]
    return room is not None and empty > 0 and first != "" and lines_in(first, room) <= 1 + empty


def _row_ends(table: page.Table, is_short: bool) -> Iterator[str]:
    """A star where no page may end: in a short table, in a group of rows, and near either end."""
    continues = [cells[0] == "" for cells in table.rows[1:]]
    for place, is_continued in enumerate(continues):
        is_tied = is_short or is_continued or place < 2 or place >= len(continues) - 2
        yield "*" * is_tied + "[3pt]" * (any(continues) and not is_continued)
    yield "*"


def _source(source: page.Listing) -> str:
    def chunks(text: str, command: str = "") -> list[str]:
        return [f"{command}{{{escape_source(text[at : at + 8])}}}" for at in range(0, len(text), 8)]

    lines = []
    for number, before, guilty, after in shown_lines(source, _LONGEST_LINE):
        body = r"\allowbreak".join([*chunks(before), *chunks(guilty, r"\guilty"), *chunks(after)])
        lines.append(rf"\sourceline{{{escape_source(number)}}}{{{body}}}")
    return "\n".join([r"\smallskip", *lines])
