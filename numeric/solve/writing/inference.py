"""The sections on the canonical variates, the two tests and the quadratic rule."""

from collections.abc import Iterator

import numpy as np

from numeric.solve.key import Key
from numeric.solve.writing.cells import WIDEST_SHOWN, CellFormat
from numeric.solve.writing.outcomes import allocation_blocks, named_counts, rate_columns
from numeric.solve.writing.printed_rules import quadratic_format
from stepcheck.text import Latex, plain
from stepcheck.writing.page import Block, Equations, Paragraph, Row, Table

_LEAST_P_VALUE = 1e-300


def canonical_blocks(key: Key, cells: CellFormat) -> Iterator[Block]:
    if (found := key.canonical) is None:
        return
    yield Paragraph(
        r"Each $l$ solves $Bl = \lambda Wl$, where $B$ and $W$ are the scatter between and within the "
        r"classes. It is scaled so that $l'Sl = 1$, and the variate is $l'(x - \bar{x})$."
    )
    variates = [f"Variate {number}" for number in range(1, len(found.eigenvalues) + 1)]
    strengths = np.array([found.eigenvalues, found.shares, found.correlations])
    yield from cells.tables(
        "", variates, ["Eigenvalue", "Share of their sum", "Canonical correlation"], strengths
    )
    coefficients = np.vstack([found.coefficients.T, -found.coefficients @ found.centre])
    yield from cells.tables(
        "Canonical coefficients", variates, [*key.fit.variables, "constant"], coefficients
    )
    yield from cells.tables("The mean of each class", variates, key.fit.classes, found.class_means)


def hypothesis_blocks(key: Key, cells: CellFormat) -> Iterator[Block]:
    if means := key.equal_means:
        statistics = rf"Wilks's $\Lambda = {cells.latex(means.wilks)}$"
        if means.t2 is not None:
            statistics = f"Hotelling's $T^2 = {cells.latex(means.t2)}$ and {statistics}"
        upper, lower = map(cells, means.degrees)
        law = (
            "exact for normal classes with one covariance matrix" if means.is_exact else "Rao's approximation"
        )
        yield Paragraph(
            f"{statistics}, so $F = {cells.latex(means.f)}$ on {upper} and {lower} degrees of freedom. "
            f"The p-value is ${_p_value(means.p_value, cells)}$, which is {law}.",
            "Equal means.",
        )
    if box := key.equal_covariances:
        yield Paragraph(
            rf"Box's $M = {cells.latex(box.m)}$, so $\chi^2 = {cells.latex(box.chi2)}$ on {box.degrees} "
            f"degrees of freedom. The p-value is ${_p_value(box.p_value, cells)}$, by Box's approximation, "
            "which leans heavily on normality.",
            "Equal covariance matrices.",
        )


def _p_value(value: float, cells: CellFormat) -> Latex:
    return cells.latex(value) if value >= _LEAST_P_VALUE else r"\text{below } 10^{-300}"


def quadratic_blocks(key: Key, cells: CellFormat) -> Iterator[Block]:
    fit, names = key.fit, list(map(plain, key.fit.classes))
    if (rule := key.quadratic) is None:
        yield Paragraph(plain(f"There is none, and no Box's M: {key.why_not_quadratic}."))
        return
    yield Paragraph("With its own covariance matrix $S_i$, of divisor $N_i - 1$, the score of class $i$ is")
    score = r"\log q_i - \tfrac12 \log |S_i| - \tfrac12 (x - \bar{x}^{(i)})' S_i^{-1} (x - \bar{x}^{(i)})"
    yield Equations([Row("s_i(x)", "=", score)])
    yield from cells.tables("", names, ["log determinant"], rule.log_determinants[None])
    if key.exact is None:
        yield Paragraph("The matrices $S_i$ are in the JSON output.", style="quiet")
    if (terms := rule.terms) and len(fit.variables) <= WIDEST_SHOWN:
        enough = quadratic_format(key, terms, cells)
        columns = [*(f"$A$, {plain(name)}" for name in fit.variables), "$b$"]
        yield from enough.tables("", columns, fit.variables, np.column_stack([terms.matrix, terms.vector]))
        choice = (
            rf"Choose {names[0]} when $x'Ax + b'x + a \ge {enough.latex(key.pair.threshold)}$, with "
            f"$a = {enough.latex(terms.constant)}$, and {names[1]} otherwise."
        )
    elif key.exercise.stakes.has_equal_costs:
        choice = "Choose the class with the greatest score."
    else:
        choice = (
            "Choose the class of least expected cost, with posterior probabilities proportional to $e^{s_i}$."
        )
    yield Paragraph(choice, "Quadratic rule.", "key")
    if counts := named_counts(rule):
        rates = rate_columns(counts, cells)
        rows = list(zip([*names, "Overall"], *rates.values(), strict=True))
        yield Table(["True class", *rates], rows, "l" + "r" * len(rates), "Its error rates")
        if rule.apparent and not rule.leave_one_out:
            yield Paragraph(
                "There is no leave-one-out rate: some class cannot spare a member.", style="quiet"
            )
        yield from allocation_blocks(counts)
