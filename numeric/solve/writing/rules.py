"""The rules on the page. Each formula is printed from the term that gave the numbers."""

from collections.abc import Iterator

import numpy as np

from derivations.notation import DIFFERENCE, SIZES
from numeric.solve import formulas, rules
from numeric.solve.key import Key, Pair, TwoClasses
from numeric.solve.writing.cells import CellFormat
from numeric.solve.writing.printed_rules import known_points, linear_cutoffs, score_format
from stepcheck.text import Text, inline, plain
from stepcheck.writing.page import Block, Bullets, Equations, Paragraph, Row, Table

_MOST_PAIR_ENTRIES = 300


def two_class_blocks(key: Key, two: TwoClasses, cells: CellFormat) -> Iterator[Block]:
    pair, (first, second) = key.pair, map(plain, key.fit.classes)
    points, thresholds = known_points(key), np.array([pair.threshold, two.minimax_threshold])
    margins = rules.log_ratios(key.fit, points)[:, 0] - thresholds[:, None]
    enough, cutoffs = linear_cutoffs(pair.coefficient, pair.midpoint + thresholds, margins, points, cells)
    plug_in, minimax = map(enough.latex, cutoffs)
    yield from _routes(key, two, enough)
    yield _cutoff(key, enough)
    yield Paragraph(
        rf"Choose {first} when $l'x \ge {plug_in}$, and {second} otherwise.", "Plug-in rule.", "key"
    )
    if plug_in != enough.latex(pair.cutoff):
        yield Paragraph(f"The cut-off is rounded down, so that a score exactly on it still goes to {first}.")
    yield from _more_figures(enough, cells)
    yield Paragraph(
        rf"The two risks are equal at $c = {enough.latex(two.minimax_threshold)}$, whatever the priors, so "
        rf"choose {first} when $l'x \ge {minimax}$.",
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
        yield Equations([Row("r", "=", f"(L_0/L_1)^{{2/{count}}} = {formulas.LIKELIHOOD_RATIO.term}")])


def _more_figures(enough: CellFormat, asked: CellFormat) -> Iterator[Block]:
    if enough != asked:
        text = (
            f"The rule has {enough.digits} figures, since with fewer it would not give the allocations below."
        )
        yield Paragraph(text, style="quiet")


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


def _cutoff(key: Key, cells: CellFormat) -> Equations:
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
    return Equations([Row(left, "=", right, reason) for left, right, reason in lines])


def several_class_blocks(key: Key, cells: CellFormat) -> Iterator[Block]:
    fit, stakes = key.fit, key.exercise.stakes
    yield Paragraph("With the means and $S$ for the parameters, the linear score of class $i$ is")
    yield Equations([Row("s_i(x)", "=", str(formulas.LINEAR_SCORE.term))])
    values = np.vstack([key.class_coefficients.T, key.class_constants, np.log(stakes.priors)])
    rows = [*fit.variables, "constant", "log of the prior"]
    enough = score_format(key, cells)
    yield from enough.tables("The terms of each score", list(map(plain, fit.classes)), rows, values)
    yield from _more_figures(enough, cells)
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
                *_pair_rule(key, pair, cells),
            ]
            for pair, fractions in zip(pairs, exact, strict=True)
        ],
        "llrr",
        "Each pair alone: the first is chosen when $l'x$ reaches the cut-off. $D^2$ is the squared distance",
    )


def _pair_rule(key: Key, pair: Pair, cells: CellFormat) -> tuple[Text, Text]:
    """The cut-off and the coefficient, rounded so as to keep the allocations of the two classes' members."""
    points = np.vstack([key.members(pair.first), key.members(pair.second)])
    margins = (points @ pair.coefficient - pair.cutoff)[None]
    enough, (cutoff,) = linear_cutoffs(pair.coefficient, np.array([pair.cutoff]), margins, points, cells)
    return enough(cutoff), ", ".join(map(enough, pair.coefficient))
