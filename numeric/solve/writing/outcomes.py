"""What the rules do: where new points go, and how often the rules err."""

from __future__ import annotations

from collections.abc import Iterator

from numeric.solve import formulas
from numeric.solve.error_rates import CountedErrors
from numeric.solve.exercise import Observations
from numeric.solve.key import Key
from numeric.solve.writing.cells import CellFormat, in_blocks
from stepcheck.writing.page import Block, Paragraph, Table, Text, inline, plain
from stepcheck.writing.text import listed

_MOST_POINTS = 50
_MOST_NAMED = 20


def point_blocks(key: Key, cells: CellFormat) -> Iterator[Block]:
    points, found, classes = key.exercise.points[:_MOST_POINTS], key.allocations, key.fit.classes
    if not points:
        return
    shown = slice(len(points))
    names, headings = [point.name for point in points], list(map(plain, classes))
    columns: dict[Text, list[Text]] = {
        "Point": list(map(plain, names)),
        "$x$": [", ".join(inline(f"{value:.10g}") for value in point.values) for point in points],
    }
    if key.two_classes:
        columns["$l'x$"] = list(map(cells, found.scores[shown]))
        if found.likelihood_ratios is not None:
            columns["$r$"] = [inline(cells.near_one(r)) for r in found.likelihood_ratios[shown, 0]]
    alignment = "ll".ljust(len(columns), "r")
    rules = {"Plug-in": found.plug_in, "Minimax": found.minimax, "Likelihood ratio": found.likelihood}
    columns |= {rule: [plain(classes[n]) for n in to[shown]] for rule, to in rules.items() if to is not None}
    yield Table(list(columns), list(zip(*columns.values(), strict=True)), alignment, "Allocations")
    if not key.two_classes:
        yield from cells.tables("Linear scores", headings, names, found.scores[shown])
    yield from cells.tables("Posterior probabilities", headings, names, found.posteriors[shown])
    if more := len(key.exercise.points) - len(points):
        yield Paragraph(f"The other {more:,} points are in the JSON output.", style="quiet")


def error_blocks(key: Key, cells: CellFormat) -> Iterator[Block]:
    names = list(map(plain, key.fit.classes))
    models = {"Plug-in": key.plug_in}
    if key.two_classes and key.two_classes.minimax_threshold != key.pair.threshold:
        models["Plug-in, of the minimax rule"] = key.two_classes.minimax_errors
    counts = {"Apparent": key.apparent, "Leave-one-out": key.leave_one_out}
    columns = {name: [*map(cells, model.by_class), cells(model.overall)] for name, model in models.items()}
    for name, errors in counts.items():
        if errors:
            share = f"{errors.count}/{errors.confusion.sum()} = {cells.latex(errors.rate)}"
            columns[name] = [*map(cells, errors.by_class), inline(share)]
    rows = list(zip([*names, "Overall"], *columns.values(), strict=True))
    yield Table(["True class", *columns], rows, "l" + "r" * len(columns))
    yield Paragraph(_about_plug_in(key, cells))
    for name, errors in counts.items():
        if errors and isinstance(key.exercise.data, Observations):
            body = [[f"{n:,}" for n in row] for row in errors.confusion]
            yield from in_blocks(f"{name} allocations", "True class", names, key.fit.classes, body)
            if errors.count:
                yield Paragraph(plain(_mistaken(key.exercise.data, errors)), style="quiet")


def _about_plug_in(key: Key, cells: CellFormat) -> Text:
    text = "The plug-in rates take the fitted normal laws as true"
    if key.two_classes:
        terms = listed([inline(formulas.FIRST_ERROR.term), inline(formulas.SECOND_ERROR.term)])
        text += rf": they are {terms}, with the squared distance $D^2$ for $\Delta$"
    elif key.plug_in.is_simulated:
        text += ", and come from quasi-random points, good to about 0.001"
    text += ". Their overall rate is weighted by the priors."
    text += f" The expected cost is {cells(key.plug_in.expected_cost)}."
    if key.leave_one_out:
        text += " Leave-one-out refits the means and $S$, and keeps the priors."
    return text


def _mistaken(data: Observations, errors: CountedErrors) -> str:
    labels = data.names or data.numbers
    names = [str(labels[place]) for place in errors.mistaken[:_MOST_NAMED]]
    more = [f"{errors.count - len(names):,} more"] if errors.count > len(names) else []
    noun = "observations" if errors.count > 1 else "observation"
    kind = "" if data.names else f"{noun} "
    return f"Misclassified: {kind}{listed(names + more)}."
