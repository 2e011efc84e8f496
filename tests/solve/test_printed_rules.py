"""A rule, applied with the very numbers that the key prints, gives the key's own table of errors."""

import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from numeric.solve import Exercise, Observations, Stakes, solve
from numeric.solve.writing.page import key_page
from stepcheck.errors import InputError
from stepcheck.writing.page import Paragraph, Section, Table

SEEDLINGS = Path(__file__).parents[2] / "examples" / "exercise" / "seedlings.csv"


def test_the_rows_on_the_cutoff_are_named_and_kept_in(run, record):
    output = " ".join(run(SEEDLINGS, "--group", "site").output.split())
    assert "Choose sun when l′x ≥ −11.46" in output
    assert "given to the earlier class: P04, P06 and P08" in output
    found = record(SEEDLINGS, "--group", "site", "--point", "15,8", "--point", "15,9")
    assert found["apparent"]["tied"] == [4, 6, 8]
    assert [point["is_tied"] for point in found["points"]] == [True, False]


def printed(cell):
    digits, _, power = cell.strip("$").split(r"\approx ")[-1].partition(r" \times 10^{")
    return Fraction(digits) * Fraction(10) ** int(power.rstrip("}") or 0)


def section(key, title, digits):
    (found,) = [b for b in key_page(key, digits).blocks if isinstance(b, Section) and b.title == title]
    tables = [block for block in found.blocks if isinstance(block, Table)]
    return tables, next(b.text for b in found.blocks if isinstance(b, Paragraph) and b.style == "key")


def exercises(count, offset):
    """Small whole numbers, which often tie. A large offset makes the printed figures count."""
    random = np.random.default_rng([count, offset])
    for _ in range(60):
        labels = np.repeat(np.arange(count), 4)
        values = random.integers(0, 4, (len(labels), 2)) + labels[:, None] + offset
        try:
            yield values.astype(object), solve(Exercise(Observations.of(values, labels), Stakes.equal(count)))
        except InputError:
            continue


@pytest.mark.parametrize(("offset", "digits"), [(0, 4), (0, 2), (5000, 4)])
def test_the_linear_rule_of_two_classes(offset, digits):
    ties = 0
    for values, key in exercises(2, offset):
        (table,), rule = section(key, "The rule", digits)
        cutoff = printed(re.search(r"\\ge (.*?)\$", rule)[1])
        for coefficient in ([printed(row[1]) for row in table.rows], key.exact.pairs[0].coefficient):
            assert list(values @ coefficient < cutoff) == list(key.apparent.chosen)
        ties += len(key.apparent.tied)
    assert ties


@pytest.mark.parametrize("offset", [0, 5000])
def test_the_scores_of_three_classes_but_for_the_named_ties(offset):
    for values, key in exercises(3, offset):
        terms = np.array([list(map(printed, row[1:])) for row in section(key, "The rule", 3)[0][0].rows])
        chosen = (values @ terms[:2] + terms[2:].sum(axis=0)).argmax(axis=1)
        assert set(np.flatnonzero(chosen != key.apparent.chosen)) <= set(key.apparent.tied)


@pytest.mark.parametrize("offset", [0, 500])
def test_the_quadratic_rule_but_for_the_named_ties(offset):
    for values, key in exercises(2, offset):
        if key.quadratic:
            tables, rule = section(key, "The quadratic rule", 3)
            terms = np.array([list(map(printed, row[1:])) for row in tables[1].rows])
            scores = ((values @ terms[:, :2] + terms[:, 2]) * values).sum(axis=1)
            chosen = scores + printed(re.search(r"\$a = (.*?)\$", rule)[1]) < 0
            errors = key.quadratic.apparent
            assert set(np.flatnonzero(chosen != errors.chosen)) <= set(errors.tied)
