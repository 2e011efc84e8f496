"""What holds of every bundled derivation, whatever its mathematics."""

import pkgutil

import pytest

import derivations
from derivations.notation import Delta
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


def test_every_mathematical_error_of_the_notes_is_recorded():
    errata = [erratum for name in derivations.NAMES for erratum in derivations.load(name).errata]
    classification = [86, 148, 157, 194, 234, 272, 322, 355, 385, 463, 519, 543, 547, 589, 593, 617, 623, 627]
    expected = [("classification.md", line) for line in classification]
    expected += [("discriminant-analysis.md", line) for line in (47, 57, 61, 65)]
    places = [position(erratum.place) for erratum in errata if erratum.kind == "error"]
    assert sorted((file, lines[0]) for file, lines in places) == expected
