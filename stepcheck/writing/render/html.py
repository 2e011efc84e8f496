"""Pages as HTML that needs no network, and runs no script but one that is passed in."""

from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from html import escape
from importlib.resources import files
from itertools import count, pairwise, zip_longest

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from stepcheck.results.simulation import Figure
from stepcheck.text import Text, convert, printable, sentence
from stepcheck.writing import page
from stepcheck.writing.mathematics.breaking import is_short_side
from stepcheck.writing.mathematics.mathml import to_mathml
from stepcheck.writing.page import SIGNS, Block, Mark
from stepcheck.writing.render.excerpt import shown_lines
from stepcheck.writing.render.terminal import to_plain
from stepcheck.writing.templates import template_text

_LONGEST_LINE = 400


def to_html(content: page.Page, style: str = "", script: str = "") -> str:
    """A whole file, with any further style and script of ours."""
    return filled(
        "page.html",
        title=to_plain(content.title),
        article=_Writer(content).article(),
        font=b64encode(files(__package__).joinpath("font/math.woff").read_bytes()).decode(),
        style=template_text("page.css") + style,
        script=script,
        digest=b64encode(sha256(script.encode()).digest()).decode(),
    )


def filled(template: str, **values: object) -> str:
    """Every value is escaped. The filters `text`, `mark` and `blocks` render those parts of a page."""
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FunctionLoader(template_text),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["text"] = lambda text: Markup(text_html(text))
    environment.filters["mark"] = lambda mark: Markup(mark_html(mark))
    environment.filters["blocks"] = lambda blocks: Markup(blocks_html(blocks))
    return environment


def to_html_fragment(blocks: Sequence[Block]) -> str:
    """HTML for a notebook, whose style touches nothing outside it."""
    style, body = template_text("page.css"), blocks_html(blocks)
    # The two further classes keep a notebook's MathJax from reading dollars in the author's text.
    return f'<style>{style}</style>\n<div class="stepcheck tex2jax_ignore mathjax_ignore">\n{body}\n</div>'


def blocks_html(blocks: Sequence[Block]) -> str:
    return _Writer(page.Page("", blocks)).blocks(blocks, level=2)


def text_html(text: Text) -> str:
    return convert(text, lambda words: escape(printable(words)), to_mathml)


def mark_html(mark: Mark) -> str:
    sign = f'<span class="sign" aria-hidden="true">{SIGNS[mark.tone]}</span>'
    return f'<span class="mark {mark.tone}">{sign}{text_html(mark.word)}</span>'


class _Writer:
    def __init__(self, content: page.Page) -> None:
        self.content = content
        self.chapters = count(1)
        self.figures = count(1)
        marked = [each for each in page.nested(content.blocks) if isinstance(each, page.Row | page.Card)]
        self.next_anchor = dict(pairwise(each.anchor for each in marked if each.anchor))

    def article(self) -> str:
        content = self.content
        subtitle = f"<p>{text_html(content.subtitle)}</p>" if content.subtitle else ""
        written = [self.block(block, 2) for block in content.blocks]
        if content.contents:
            titles = [text_html(block.title) for block in content.blocks if isinstance(block, page.Section)]
            links = (
                f'<li><a href="#{page.section_anchor(n)}">{title}</a></li>'
                for n, title in enumerate(titles, start=1)
            )
            written.insert(
                content.first_section,
                f'<nav id="contents" aria-label="Contents"><ol>{"".join(links)}</ol></nav>',
            )
        return "\n".join([f"<header><h1>{text_html(content.title)}</h1>{subtitle}</header>", *written])

    def blocks(self, blocks: Sequence[Block], level: int) -> str:
        return "\n".join(self.block(block, level) for block in blocks)

    def block(self, block: Block, level: int) -> str:
        match block:
            case page.Paragraph(text, lead, style):
                opening = f"<strong>{text_html(lead)}</strong> " if lead else ""
                return f'<p class="{style}">{opening}{text_html(text)}</p>'
            case page.Bullets(items):
                return f"<ul>{''.join(f'<li>{text_html(item)}</li>' for item in items)}</ul>"
            case page.Equations():
                return "\n".join(self.run(run, level) for run in block.runs())
            case page.Formulas(items):
                cells = "".join(f'<div class="formula">{to_mathml(item, True)}</div>' for item in items)
                return f'<div class="formulas">{cells}</div>'
            case page.Table():
                return _table(block)
            case page.Listing():
                return _source(block)
            case Figure():
                return self.picture(block)
            case page.Together(blocks):
                return self.blocks(blocks, level)
            case page.Details(summary, blocks, unfolded, optional):
                opening = f"<details{' open' * unfolded}{' class=optional' * optional}>"
                return (
                    f"{opening}<summary>{text_html(summary)}</summary>{self.blocks(blocks, level)}</details>"
                )
            case page.Card(title, blocks, mark, message, anchor):
                heading = _heading(text_html(title) + (" " + mark_html(mark) if mark else ""), level)
                heading += f"<p>{text_html(sentence(message))}</p>" if message else ""
                tone = mark.tone if mark else ""
                body = self.blocks(blocks, level + 1) + self.onward(anchor)
                return f'<article class="{tone}"{_id(anchor)}>{heading}{body}</article>'
            case page.RawHtml(html):
                return html
            case page.Section():
                return self.section(block, level)

    def section(self, section: page.Section, level: int) -> str:
        title, attributes = text_html(section.title), ' class="new-page"' * section.new_page
        if self.content.contents and level == 2:
            number = next(self.chapters)
            title = f'<span class="number">{number}</span> {title}'
            attributes += f' id="{page.section_anchor(number)}"'
        body = self.blocks(section.blocks, level + 1)
        if self.content.contents and level == 2:
            body += '<p class="onward"><a href="#contents">Back to the contents</a></p>'
        return f"<section{attributes}>{_heading(title, level)}\n{body}</section>"

    def run(self, rows: Sequence[page.Row], level: int) -> str:
        """A grid of left side, formula with its reason, and mark."""
        left = rows[0].left
        is_beside = len(rows) > 1 and is_short_side(left)
        cells = []
        if left and len(rows) > 1:
            cells.append(f'<div class="{"left" if is_beside else "above"}">{to_mathml(left, True)}</div>')
        for row in rows:
            latex = f"{row.left if len(rows) == 1 else ''} {row.sign} {row.right}"
            reason = f'<div class="reason">{text_html(row.reason)}</div>' if row.reason else ""
            formula = text_html(row.words) or to_mathml(latex, True)
            cells.append(
                f'<div class="step"{_id(row.anchor)}><div class="formula">{formula}</div>{reason}</div>'
            )
            if row.mark:
                cells.append(f'<div class="verdict">{mark_html(row.mark)}</div>')
            if row.below:
                cells.append(f'<div class="below">{self.blocks(row.below, level)}</div>')
            cells.append(self.onward(row.anchor))
        return f'<div class="chain">{"".join(cells)}</div>'

    def onward(self, anchor: str) -> str:
        """A link from one finding or erratum to the next."""
        if anchor not in self.next_anchor:
            return ""
        return f'<p class="onward"><a href="#{escape(self.next_anchor[anchor])}">Next finding</a></p>'

    def picture(self, figure: Figure) -> str:
        from stepcheck.writing.figures import draw

        data = b64encode(draw(figure, "svg")).decode()
        image = f'<img alt="{escape(to_plain(figure.caption))}" src="data:image/svg+xml;base64,{data}">'
        caption = f"<strong>Figure {next(self.figures)}.</strong> {text_html(figure.caption)}"
        return f"<figure>{image}<figcaption>{caption}</figcaption></figure>"


def _id(anchor: str) -> str:
    return f' id="{escape(anchor)}"' if anchor else ""


def _heading(html: str, level: int) -> str:
    return f"<h{min(level, 6)}>{html}</h{min(level, 6)}>"


def _table(table: page.Table) -> str:
    def row(cells: Sequence[page.Cell], tag: str, scope: str = "", target: str = "") -> str:
        contents = [mark_html(cell) if isinstance(cell, Mark) else text_html(cell) for cell in cells]
        if target:
            contents[0] = f'<a href="#{escape(target)}">{contents[0]}</a>'
        written = (
            f'<{tag} class="{side}"{scope or label}>{content}</{tag}>'
            for content, side, label in zip(contents, alignment, labels, strict=False)
        )
        return f"<tr>{''.join(written)}</tr>\n"

    alignment = table.alignment
    # A phone shows each row of a wide table of words as a block, with the headings beside its cells.
    is_stacked = len(table.header) > 3 and "l" in alignment[1:]
    labels = [f' data-label="{escape(to_plain(name))}"' for name in table.header if is_stacked]
    labels += [""] * len(alignment)
    caption = f"<caption>{text_html(table.caption)}</caption>" if table.caption else ""
    head = f"<thead>{row(table.header, 'th', ' scope=col')}</thead>" if table.header else ""
    body = "".join(
        row(cells, "td", "", target or "") for cells, target in zip_longest(table.rows, table.targets)
    )
    kind = "table stacked" if is_stacked else "table"
    return f'<div class="{kind}"><table>{caption}{head}<tbody>{body}</tbody></table></div>'


def _source(source: page.Listing) -> str:
    lines = (
        f'<span class="line">{number}</span>{escape(before)}'
        + (f"<mark>{escape(guilty)}</mark>" if guilty else "")
        + escape(after)
        for number, before, guilty, after in shown_lines(source, _LONGEST_LINE)
    )
    return "<pre>" + "\n".join(lines) + "</pre>"
