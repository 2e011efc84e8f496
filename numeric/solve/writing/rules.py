"""The rules on the page. Each formula is printed from the term that gave the numbers."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from derivations.notation import DIFFERENCE, SIZES
from numeric.solve import formulas
from numeric.solve.key import Key, TwoClasses
from numeric.solve.writing.cells import CellFormat
from stepcheck.writing.page import Block, Bullets, Chain, Paragraph, Row, Table, inline, plain

_MOST_PAIR_ENTRIES = 300


def two_class_blocks(key: Key, two: TwoClasses, cells: CellFormat) -> Iterator[Block]:
    yield from _routes(key, two, cells)
    yield _cutoff(key, cells)
    pair, (first, second) = key.pair, map(plain, key.fit.classes)
    rule = rf"Choose {first} when $l'x \ge {cells.latex(pair.cutoff)}$, and {second} otherwise."
    yield Paragraph(rule, "Plug-in rule.", "key")
    yield Paragraph(
        rf"The two risks are equal at $c = {cells.latex(two.minimax_threshold)}$, whatever the priors, so "
        rf"choose {first} when $l'x \ge {cells.latex(pair.midpoint + two.minimax_threshold)}$.",
        "Minimax rule.",
    )
    if key.fit.sizes is not None:
        count = key.fit.sizes.sum() + 1
        bound = cells.near_one(np.exp(2 * pair.threshold / count))
        yield Paragraph(
            rf"Choose {first} when $L_0/L_1 \ge e^c$, that is when $r \ge {bound}$. With $C = nS$, "
            r"$u_i = \bar{x}^{(i)} - x$ and $a_i = N_i/(N_i + 1)$,",
            "Likelihood-ratio rule.",
        )
        yield Chain([Row("r", "=", f"(L_0/L_1)^{{2/{count}}} = {formulas.LIKELIHOOD_RATIO.term}")])


def _routes(key: Key, two: TwoClasses, cells: CellFormat) -> Iterator[Block]:
    yield Paragraph(f"With {inline(DIFFERENCE)}, each route gives a positive multiple of one vector.")
    routes = [
        f"Plug-in: ${formulas.COEFFICIENT.term}$ is the coefficient $l$ that the rules below use.",
        f"Fisher: the criterion is greatest along ${formulas.FISHER_DIRECTION.term}$. The scores of $l/D$ "
        "have variance 1 within the classes.",
    ]
    columns = {
        "": list(map(plain, key.fit.variables)),
        "Plug-in $l$": cells.column(
            key.pair.coefficient, key.exact.pairs[0].coefficient if key.exact else None
        ),
        "Fisher $l/D$": cells.column(two.fisher),
    }
    if regression := two.regression:
        columns["Regression $b$"] = cells.column(regression.coefficient)
        routes.append(
            rf"Regression on a dummy response: $b = {formulas.REGRESSION.term} = "
            rf"{cells.latex(regression.factor)} \cdot l$, with ${SIZES[0]}$ and ${SIZES[1]}$. Its $R^2$ is "
            f"{cells(regression.r_squared)}, and Hotelling's $T^2 = kD^2$ is {cells(regression.hotelling)}."
        )
    yield Bullets(routes)
    yield Table(list(columns), list(zip(*columns.values(), strict=True)), "lrrr"[: len(columns)])


def _cutoff(key: Key, cells: CellFormat) -> Chain:
    pair, exact = key.pair, key.exact and key.exact.pairs[0]
    distance = cells.both(pair.d2, exact and exact.d2)
    midpoint = cells.both(pair.midpoint, exact and exact.midpoint)
    first, second = map(cells, pair.score_means)
    lines = [
        ("D^2", f"{formulas.DISTANCE.term} = {distance}", f"squared distance; $D$ is {cells(pair.d2**0.5)}"),
        ("m", f"{formulas.MIDPOINT.term} = {midpoint}", f"midway between {first} and {second}"),
        ("c", f"{formulas.THRESHOLD.term} = {cells.latex(pair.threshold)}", "priors and costs"),
        ("m + c", cells.latex(pair.cutoff) if pair.threshold else midpoint, "the cut-off"),
    ]
    return Chain([Row(left, "=", right, reason) for left, right, reason in lines])


def several_class_blocks(key: Key, cells: CellFormat) -> Iterator[Block]:
    fit, stakes = key.fit, key.exercise.stakes
    yield Paragraph("With the means and $S$ for the parameters, the linear score of class $i$ is")
    yield Chain([Row("s_i(x)", "=", str(formulas.LINEAR_SCORE.term))])
    values = np.vstack([key.class_coefficients.T, key.class_constants, np.log(stakes.priors)])
    rows = [*fit.variables, "constant", "log of the prior"]
    yield from cells.tables("The terms of each score", list(map(plain, fit.classes)), rows, values)
    choice = (
        "with the greatest score"
        if stakes.has_equal_costs
        else f"$i$ for which {inline(formulas.LOCAL_COST.term)} is least"
    )
    yield Paragraph(f"Choose the class {choice}. A tie goes to the earlier class.", "Plug-in rule.", "key")
    if fit.sizes is not None:
        yield Paragraph(
            "The same choice, with the density of each class replaced by the maximised likelihood of all the "
            "data when $x$ joins that class.",
            "Likelihood-ratio rule.",
        )
    yield _pairs(key, cells)


def _pairs(key: Key, cells: CellFormat) -> Block:
    fit, pairs = key.fit, key.rounded.pairs
    if len(pairs) * len(fit.variables) > _MOST_PAIR_ENTRIES:
        return Paragraph("The discriminant and the distance of each pair of classes are in the JSON output.")
    exact = key.exact.pairs if key.exact else [None] * len(pairs)
    return Table(
        ["First", "Second", "$D^2$", "Cut-off", "Coefficient $l$"],
        [
            [
                plain(fit.classes[pair.first]),
                plain(fit.classes[pair.second]),
                cells(pair.d2, fractions and fractions.d2),
                cells(pair.cutoff),
                ", ".join(map(cells, pair.coefficient)),
            ]
            for pair, fractions in zip(pairs, exact, strict=True)
        ],
        "llrr",
        "Each pair alone: the first is chosen when $l'x$ reaches the cut-off. $D^2$ is the squared distance",
    )
