"""What holds of every bundled derivation, whatever its mathematics."""

import pkgutil

import pytest

import derivations
from derivations.notation import NOT_IN_THE_NOTES, Delta
from stepcheck.terms import free_names
from stepcheck.writing.derivation import position

every_derivation = pytest.mark.parametrize(
    "derivation", [derivations.load(name) for name in derivations.NAMES], ids=derivations.NAMES
)


def test_every_module_is_listed():
    modules = {module.name for module in pkgutil.iter_modules(derivations.__path__)}
    assert modules - {"notation", "errata"} == set(derivations.NAMES)
    assert [derivations.load(name).name for name in derivations.NAMES] == list(derivations.NAMES)


def test_only_these_classical_theorems_are_cited():
    links = [link for name in derivations.NAMES for link in derivations.load(name).links]
    assert {link.theorem for link in links if link.theorem} == {
        "The vanishing integral theorem",
        "The intermediate value theorem",
        "The weak law of large numbers",
        "The continuous mapping theorem",
        "Slutsky's theorem",
        "Wishart's theorem",
    }


@pytest.mark.parametrize("name", ["likelihood_ratio", "regression_coefficient"])
def test_it_ends_with_its_theorem_which_rests_on_its_parts(name):
    derivation = derivations.load(name)
    assert derivation.links[-1] is derivation["theorem"].links[0]
    assert derivation.links[-1].lemmas


@every_derivation
def test_it_has_a_statement_side_conditions_and_a_marking_scheme(derivation):
    assert derivation.statement
    assert derivation.side_conditions
    assert derivation.questions
    assert all(question.name and question.question for question in derivation.questions)


@every_derivation
def test_delta_is_said_to_be_squared(derivation):
    words = " ".join((derivation.statement, *derivation.side_conditions))
    statements = [link.statement for link in derivation.links if link.statement is not None]
    is_used = r"\Delta" in words or any(Delta in free_names(statement) for statement in statements)
    assert not is_used or "squared Mahalanobis distance" in words


@every_derivation
def test_no_step_repeats_its_line(derivation):
    for link in derivation.links:
        if link.statement is not None:
            assert link.statement.children[0] != link.statement.children[-1], link.reason


ERRATA = {erratum.place: erratum for name in derivations.NAMES for erratum in derivations.load(name).errata}


@pytest.mark.parametrize("name", derivations.NAMES)
def test_each_erratum_is_flagged_by_check_or_says_why_it_needs_a_reader(name):
    for erratum in derivations.load(name).errata:
        assert (erratum.flagged_at is None) == bool(erratum.needs_reader), erratum.place


@pytest.mark.parametrize(
    ("line", "written"),
    [
        (157, r"L = c(2|1) q_1 \int_{R_1} p_1(x) \, dx + c(1|2) q_2 \int_{R_2} p_2(x) \, dx"),
        (226, r"x \sim N_{p}(\mu, \Sigma)"),
        (457, r"d = \frac{\lambda S d}{d' d}"),
        *((line, r"\sum_{i=1}^{N_{1}}") for line in (365, 583, 603, 607)),
    ],
)
def test_an_erratum_is_in_the_notes_own_letters(line, written):
    assert written in str(ERRATA[f"classification.md, line {line}"].written.statement)


@every_derivation
def test_the_steps_give_their_lines_unless_the_whole_is_an_addition(derivation):
    assert any(link.place for link in derivation.links) == (derivation.source != NOT_IN_THE_NOTES)


def test_every_mathematical_error_of_the_notes_is_recorded():
    errata = [erratum for name in derivations.NAMES for erratum in derivations.load(name).errata]
    classification = [86, 148, 157, 194, 234, 272, 322, 355, 385, 463, 519, 543, 547, 589, 593, 617, 623, 627]
    expected = [("classification.md", line) for line in classification]
    expected += [("discriminant-analysis.md", line) for line in (47, 57, 61, 65)]
    places = [position(erratum.place) for erratum in errata if erratum.kind == "error"]
    assert sorted((file, lines[0]) for file, lines in places) == expected
