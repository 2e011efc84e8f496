"""The key's sections on new points and on error rates."""

from collections.abc import Iterator

import numpy as np

from numeric.evaluation import Array
from numeric.solve import formulas
from numeric.solve.error_rates import CountedErrors
from numeric.solve.exercise import LabelledRows
from numeric.solve.key import Key
from numeric.solve.quadratic import QuadraticRule
from numeric.solve.writing.cells import CellFormat, in_blocks
from stepcheck.text import Text, inline, listed, plain
from stepcheck.writing.page import Block, Paragraph, Table

_MOST_POINTS = 50
_MOST_NAMED = 21
_TIED = "Tied, exactly on the boundary, and given to the earlier class"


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
    rules["Quadratic"] = key.quadratic.allocations if key.quadratic else None
    columns |= {rule: [plain(classes[n]) for n in to[shown]] for rule, to in rules.items() if to is not None}
    yield Table(list(columns), list(zip(*columns.values(), strict=True)), alignment, "Allocations")
    if tied := [name for name, is_tied in zip(names, found.is_tied[shown], strict=True) if is_tied]:
        yield Paragraph(plain(f"{_TIED}: {listed(tied)}."), style="quiet")
    if not key.two_classes:
        yield from cells.tables("Linear scores", headings, names, found.scores[shown])
    yield from cells.tables("Posterior probabilities", headings, names, found.posteriors[shown])
    if key.quadratic:
        yield from cells.tables(
            "The same by the quadratic rule", headings, names, key.quadratic.posteriors[shown]
        )
    if more := len(key.exercise.points) - len(points):
        yield Paragraph(f"The other {more:,} points are in the JSON output.", style="quiet")


def error_blocks(key: Key, cells: CellFormat) -> Iterator[Block]:
    names = list(map(plain, key.fit.classes))
    models = {"Plug-in": key.plug_in}
    if key.two_classes and key.two_classes.minimax_threshold != key.pair.threshold:
        models["Plug-in, of the minimax rule"] = key.two_classes.minimax_errors
    counts = named_counts(key)
    columns = {name: [*map(cells, model.by_class), cells(model.overall)] for name, model in models.items()}
    columns |= rate_columns(counts, cells)
    rows = list(zip([*names, "Overall"], *columns.values(), strict=True))
    yield Table(["True class", *columns], rows, "l" + "r" * len(columns))
    yield Paragraph(_about_plug_in(key, cells))
    yield from allocation_blocks(counts)


def named_counts(rule: Key | QuadraticRule) -> dict[Text, CountedErrors]:
    counts = {"Apparent": rule.apparent, "Leave-one-out": rule.leave_one_out, "Test set": rule.test}
    return {name: errors for name, errors in counts.items() if errors}


def rate_columns(counts: dict[Text, CountedErrors], cells: CellFormat) -> dict[Text, list[Text]]:
    """A column for each way of counting: the rate of each class, and then the overall rate."""
    return {
        name: [
            *("–" if np.isnan(rate) else cells(rate) for rate in errors.by_class),
            inline(f"{errors.count}/{len(errors.chosen)} = {cells.latex(errors.rate)}"),
        ]
        for name, errors in counts.items()
    }


def allocation_blocks(counts: dict[Text, CountedErrors]) -> Iterator[Block]:
    for name, errors in counts.items():
        classes, body = errors.rows.classes, [[f"{n:,}" for n in row] for row in errors.confusion]
        yield from in_blocks(f"{name} allocations", "True class", list(map(plain, classes)), classes, body)
        for lead, places in (("Misclassified", errors.mistaken), (_TIED, errors.tied)):
            if len(places):
                yield Paragraph(plain(f"{lead}: {_row_names(errors.rows, places)}."), style="quiet")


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


def _row_names(rows: LabelledRows, places: Array) -> str:
    labels = rows.names or rows.numbers
    noun = "observations " if len(places) > 1 else "observation "
    return ("" if rows.names else noun) + listed([str(labels[place]) for place in places], most=_MOST_NAMED)
