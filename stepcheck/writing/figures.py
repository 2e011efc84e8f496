"""Figures, drawn so that they can be read without colour and give the same bytes on every run."""

from functools import lru_cache
from io import BytesIO
from typing import Any, Literal

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.font_manager import findfont, get_font
from matplotlib.mathtext import MathTextParser

from stepcheck.results.simulation import Curve, Figure
from stepcheck.text import convert, printable
from stepcheck.writing.mathematics.tex import to_tex
from stepcheck.writing.mathematics.unicode import to_unicode
from stepcheck.writing.transliteration import spelled_within

_COLOURS = ("#1f4e8c", "#c8560f", "#1a7f5a", "#7b3f98", "#555555", "#a3195b")
_DASHES = ("-", (0, (6, 1.5, 1, 1.5)), (0, (1, 1.2)), (0, (8, 2)), (0, (3, 1, 1, 1, 1, 1)))
_MARKERS = "o^sDvP"
_STYLE: Any = {
    "font.family": ["STIXGeneral", "DejaVu Sans"],
    "font.size": 10.5,
    "mathtext.fontset": "cm",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.labelpad": 7,
    "axes.linewidth": 0.6,
    "svg.hashsalt": "stepcheck",
    "text.usetex": False,
}
_LEGEND: Any = {"loc": "lower center", "bbox_to_anchor": (0.5, 1), "frameon": False, "fontsize": 9.5}
_LEGEND_LETTERS = 86
_UNDATED = {
    "pdf": {"CreationDate": None, "Producer": None},
    "svg": {"Date": None, "Type": None, "Format": None},
}
_MATHTEXT = {r"\tfrac": r"\frac", r"\le ": r"\leq ", r"\ge ": r"\geq ", r"\lvert": "|", r"\rvert": "|"}


@lru_cache(maxsize=32)
def draw(figure: Figure, form: Literal["pdf", "svg"]) -> bytes:
    with matplotlib.rc_context(_STYLE):
        canvas = Canvas(figsize=(5.8, 4.0 if figure.equal_axes else 3.2))
        axes = canvas.add_axes((0.11, 0.14, 0.86, 0.82))
        for place, curve in enumerate(figure.curves):
            _plot(axes, curve, sum(other.style == curve.style for other in figure.curves[:place]))
        axes.set(xlabel=_label(figure.x_label), ylabel=_label(figure.y_label))
        if figure.equal_axes:
            axes.set_aspect("equal", adjustable="datalim")
        if labels := [curve.label for curve in figure.curves if curve.label]:
            axes.legend(ncols=_across(labels), **_LEGEND)
        data = BytesIO()
        canvas.savefig(data, format=form, bbox_inches="tight", metadata={"Creator": None, **_UNDATED[form]})
    return data.getvalue()


def _across(labels: list[str]) -> int:
    """How many entries of the legend stand side by side."""
    lengths = [len(convert(label, str, to_unicode)) + 7 for label in labels]
    return len(labels) if sum(lengths) <= _LEGEND_LETTERS else max(1, _LEGEND_LETTERS // max(lengths))


def _plot(axes: Axes, curve: Curve, rank: int) -> None:
    """`rank` counts the earlier curves of its style, from which its dashes must differ."""

    def of_group(choices: Any) -> Any:
        return choices[curve.group % len(choices)]

    colour, dashes = of_group(_COLOURS), _DASHES[rank % len(_DASHES)]
    # Matplotlib leaves a label that starts with an underscore out of the legend.
    shared: dict[str, Any] = {"label": _label(curve.label).replace("_", " _", curve.label.startswith("_"))}
    match curve.style:
        case "line" | "dashed":
            dashes = dashes if curve.style == "line" else (0, ((6, 3, 1, 10)[rank % 4], 2))
            axes.plot(curve.x, curve.y, color=colour, linestyle=dashes, linewidth=1.5, **shared)
        case "histogram":
            shared |= {"facecolor": (colour, 0.1), "edgecolor": colour, "linestyle": dashes}
            axes.stairs(curve.y, curve.x, fill=True, linewidth=0.7, **shared)
        case "points":
            shared |= {"markersize": 5.5 if len(curve.x) < 10 else 3.2, "markeredgewidth": 0.7}
            face = colour if len(curve.x) < 30 else "none"
            axes.plot(curve.x, curve.y, of_group(_MARKERS), color=colour, markerfacecolor=face, **shared)
        case "arrow":
            axes.plot(curve.x, curve.y, color=colour, linestyle=dashes, linewidth=1.6, **shared)
            head = {"arrowstyle": "-|>", "color": colour, "linewidth": 0, "mutation_scale": 18, "shrinkB": 0}
            axes.annotate("", (curve.x[-1], curve.y[-1]), (curve.x[0], curve.y[0]), arrowprops=head)
        case "vertical":
            for place, x in enumerate(curve.x):
                label = shared["label"] if place == 0 else ""
                axes.axvline(x, color=colour, linestyle=dashes, linewidth=0.8, label=label)


def _label(text: str) -> str:
    return convert(text, _words, _mathtext)


def _words(text: str) -> str:
    """Spell the text within Matplotlib's own fonts, so that a figure is the same on every machine."""
    return spelled_within(printable(text), _has_glyph).replace("$", r"\$")


@lru_cache(maxsize=1024)
def _has_glyph(character: str) -> bool:
    return any(get_font(findfont(name)).get_char_index(ord(character)) for name in _STYLE["font.family"])


@lru_cache(maxsize=256)
def _mathtext(latex: str) -> str:
    """Convert a formula to Matplotlib's subset of TeX or, if that fails, to Unicode."""
    tex = to_tex(latex)
    for command, known in _MATHTEXT.items():
        tex = tex.replace(command, known)
    try:
        MathTextParser("path").parse(f"${tex}$")
    except ValueError:
        return _words(to_unicode(latex))
    return f"${tex}$"
