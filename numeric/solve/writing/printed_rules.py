"""How to round a rule so that, as printed, it allocates every known point as the key does.

A key goes in, and the number of figures to print comes out, with the cut-off to print for two classes.
"""

from collections.abc import Callable
from itertools import count

import numpy as np

from numeric.evaluation import Array
from numeric.solve import rules
from numeric.solve.key import Key
from numeric.solve.quadratic import QuadraticTerms, quadratic_log_ratios
from numeric.solve.writing.cells import CellFormat

_ALL_DIGITS = 17
_ROUNDING_ERROR = 1e-14


def known_points(key: Key) -> Array:
    """The observations, the test set and the new points."""
    counted = [errors.rows.values for errors in (key.apparent, key.test) if errors]
    return np.vstack([*counted, key.exercise.new_values])


def _fewest_digits(cells: CellFormat, suffices: Callable[[CellFormat], bool]) -> CellFormat:
    formats = map(CellFormat, count(cells.digits))
    return next(each for each in formats if each.digits >= _ALL_DIGITS or suffices(each))


def linear_cutoffs(
    coefficient: Array, cutoffs: Array, margins: Array, points: Array, cells: CellFormat
) -> tuple[CellFormat, list[float]]:
    """`margins` has a row for each cut-off: how far each point is on the first class's side of it.

    A cut-off that a point lies on is rounded down, so that the point stays in. The result holds whether the
    reader takes the coefficient as printed or in full.
    """

    def printed(each: CellFormat, cutoff: float, margin: Array) -> float | None:
        scores = points @ np.column_stack([coefficient, each.rounded(coefficient)])
        scores += _ROUNDING_ERROR * (abs(points) @ abs(coefficient))[:, None]
        tied = scores[abs(margin) <= rules.TIE]
        choices = [float(each.rounded(cutoff)), *([each.rounded_down(tied.min())] if tied.size else [])]
        return next((c for c in choices if np.all((margin >= -rules.TIE) == (scores >= c).T)), None)

    def all_printed(each: CellFormat) -> list[float | None]:
        return [printed(each, cutoff, margin) for cutoff, margin in zip(cutoffs, margins, strict=True)]

    enough = _fewest_digits(cells, lambda each: None not in all_printed(each))
    return enough, [c if p is None else p for c, p in zip(cutoffs, all_printed(enough), strict=True)]


def score_format(key: Key, cells: CellFormat) -> CellFormat:
    """The format in which the linear scores of three or more classes keep the allocations."""
    points, log_priors = known_points(key), np.log(key.exercise.stakes.priors)

    def ratios(each: CellFormat) -> Array:
        constants = each.rounded(key.class_constants) + each.rounded(log_priors) - log_priors
        return np.asarray(points @ each.rounded(key.class_coefficients).T + constants)

    return _keeping_choices(key, rules.log_ratios(key.fit, points), ratios, cells)


def quadratic_format(key: Key, terms: QuadraticTerms, cells: CellFormat) -> CellFormat:
    points, threshold = known_points(key), key.pair.threshold

    def ratios(each: CellFormat) -> Array:
        slopes = points @ each.rounded(terms.matrix) + each.rounded(terms.vector)
        constant = each.rounded(terms.constant) - each.rounded(threshold) + threshold
        return np.outer(np.vecdot(slopes, points) + constant, [1, 0])

    return _keeping_choices(key, quadratic_log_ratios(key.fit, points), ratios, cells)


def _keeping_choices(
    key: Key, exact: Array, ratios: Callable[[CellFormat], Array], cells: CellFormat
) -> CellFormat:
    """The format with the fewest figures that keeps every allocation that is not a tie."""
    stakes = key.exercise.stakes
    merit = rules.merits(exact, stakes)
    chosen, tied = rules.best(merit), rules.is_tied(merit)
    return _fewest_digits(
        cells, lambda each: bool(np.all(tied | (rules.allocated(ratios(each), stakes) == chosen)))
    )
