"""The worked key as a page."""

from collections.abc import Iterator, Sequence

import numpy as np

from numeric.evaluation import Array
from numeric.solve.exercise import Observations, Statistics
from numeric.solve.key import Key
from numeric.solve.writing.cells import WIDEST_SHOWN, CellFormat
from numeric.solve.writing.inference import canonical_blocks, hypothesis_blocks, quadratic_blocks
from numeric.solve.writing.outcomes import error_blocks, point_blocks
from numeric.solve.writing.rules import several_class_blocks, two_class_blocks
from stepcheck.text import Text, counted, plain
from stepcheck.writing.page import Block, Bullets, Page, Paragraph, Section, Table

_WIDEST_NAMED = 4


def key_page(key: Key, digits: int = 4, picture: Sequence[Block] = (), more: Sequence[Block] = ()) -> Page:
    cells, fit = CellFormat(digits), key.fit
    rule = (
        two_class_blocks(key, key.two_classes, cells) if key.two_classes else several_class_blocks(key, cells)
    )
    sections = [
        Section("Classes", list(_classes(key, cells))),
        Section("Estimates", list(_estimates(key, cells))),
        Section("The rule", [*rule, *picture]),
        Section("New points", list(point_blocks(key, cells))),
        Section("Error rates", list(error_blocks(key, cells))),
        Section("Tests", list(hypothesis_blocks(key, cells))),
        Section("Canonical variates", list(canonical_blocks(key, cells))),
        Section("The quadratic rule", list(quadratic_blocks(key, cells))),
    ]
    data = key.exercise.data
    origin = (
        counted(len(data.values), "observation") if isinstance(data, Observations) else "summary statistics"
    )
    return Page(
        plain(f"Worked key: {key.exercise.title}".removesuffix(": ")),
        [*(section for section in sections if section.blocks), *more],
        f"{len(fit.classes)} classes, {counted(len(fit.variables), 'variable')}, {origin}",
    )


def _classes(key: Key, cells: CellFormat) -> Iterator[Block]:
    fit, stakes = key.fit, key.exercise.stakes
    columns = {
        "": [rf"$\pi_{{{j}}}$" for j in range(1, len(fit.classes) + 1)],
        "Class": list(map(plain, fit.classes)),
        "Size": [] if fit.sizes is None else [f"{size:,}" for size in fit.sizes],
        "Prior": list(map(cells, stakes.priors)),
    }
    highest = stakes.costs.max(axis=1)
    is_simple = np.array_equal(stakes.costs, highest[:, None] * (stakes.costs > 0))
    columns["Cost of misclassifying a member"] = list(map(cells, highest)) * is_simple
    shown = {name: column for name, column in columns.items() if column}
    yield Table(list(shown), list(zip(*shown.values(), strict=True)), "llrrr")
    if not is_simple:
        caption = "Costs, with a row for the true class and a column for the class chosen"
        yield from cells.tables(caption, list(map(plain, fit.classes)), fit.classes, stakes.costs)
    if key.notes:
        yield Bullets(list(map(plain, key.notes)))


def _estimates(key: Key, cells: CellFormat) -> Iterator[Block]:
    fit, exact, width = key.fit, key.exact, len(key.fit.variables)
    # The variables of a wide matrix go by their numbers.
    is_wide = width > _WIDEST_NAMED
    labels = [str(place) for place in range(1, width + 1)] if is_wide else fit.variables
    names = [f"{place}. {name}" if is_wide else name for place, name in enumerate(fit.variables, 1)]
    headings = list(map(plain, fit.classes))
    if key.two_classes:
        headings.append("Difference $d$")
    yield from cells.tables("Means", headings, names, _means(fit), _means(exact.fit) if exact else None)
    divisor = f"N - {len(fit.classes)}" + (f" = {fit.divisor}" if fit.divisor else "")
    pooled = f"The pooled covariance matrix $S$, with divisor ${divisor}$"
    if width > WIDEST_SHOWN:
        yield Paragraph(f"{pooled}, and its inverse are in the JSON output.")
        return
    matrices = [
        *(_class_covariances(exact.fit) if exact else ()),
        (pooled, fit.covariance, exact.fit.covariance if exact else None),
        ("Its inverse $S^{-1}$", key.rounded.inverse, exact.inverse if exact else None),
    ]
    for caption, values, fractions in matrices:
        yield from cells.tables(caption, list(map(plain, labels)), labels, values, fractions)


def _means(fit: Statistics) -> Array:
    """A column for each class, and one for the difference of two."""
    columns = [*fit.means, fit.means[0] - fit.means[1]] if len(fit.classes) == 2 else list(fit.means)
    return np.column_stack(columns)


def _class_covariances(exact: Statistics) -> Iterator[tuple[Text, Array, Array]]:
    """Each class's covariance matrix with its caption, for an exercise that is worked by hand."""
    if exact.class_covariances is not None and exact.sizes is not None:
        for name, size, matrix in zip(exact.classes, exact.sizes, exact.class_covariances, strict=True):
            yield f"The covariance matrix of {plain(name)}, with divisor {size - 1}", matrix, matrix
