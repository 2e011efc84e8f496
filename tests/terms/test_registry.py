"""Every operator is declared, printed, read, proved, evaluated and tested, or is listed here as not."""

from collections import defaultdict
from functools import cache

import pytest
from sympy import Basic

from numeric.evaluation import scope as simulation
from stepcheck import check, proof
from stepcheck import terms as t
from stepcheck.evidence import evaluate
from stepcheck.judge import judge
from stepcheck.proof.core import registry
from stepcheck.terms import declaration
from stepcheck.terms.declaration import NOTHING, TOTAL, Binds, Signature, operator
from stepcheck.terms.typography import called
from tests.soundness import generating as g
from tests.soundness import laws, topics, traps

ONLY_AN_ATOM = set()
"""The prover has no law for these."""
WORKED_OUT_FIRST = {t.Gradient, t.At}
"""The prover removes these before it takes a normal form."""
NO_VALUE = set()
"""The evaluator has no rule for these, so their steps are unchecked."""
NOT_SIMULATED = {t.Optimum, t.Optimiser, t.Limit, t.InfiniteSum, t.Expectation, t.Gradient}
"""A simulation evaluates the closed form that these are proved to equal."""
NOT_READ_BACK = {
    t.Index: "a letter is an index only under a binder",
    t.Zero: "0 takes its shape from its neighbours",
    t.Between: "it prints as the limits of its integral",
}
"""Each with the reason why what it prints is read as something else."""
NOT_IN_SYMPY = {t.Rank, t.Optimum, t.Optimiser}
"""SymPy has no expression for these."""

each_operator = pytest.mark.parametrize("kind", list(t.OPERATORS), ids=lambda kind: kind.__name__)


def uses(nodes):
    """The instances of each class among these and their parts, smallest first."""
    found = defaultdict(list)
    for part in sorted(dict.fromkeys(part for node in nodes for part in t.walk(node)), key=t.size_of):
        found[type(part)].append(part)
    return found


@cache
def trapped():
    return uses(
        node for rows in (*traps.FALSE.values(), topics.rows("TRAPS")) for row in rows for node in row
    )


@cache
def generated():
    makers = map(g.Maker, range(2500))
    return uses(maker.term(maker.shape(), 3) for maker in makers)


@cache
def in_valid_laws():
    return uses(side for law in (*laws.VALID, *topics.rows("VALID")) for side in law)


def has_rule(kind, rules, *exceptions):
    """An exception that is listed must still be one."""
    is_excepted = any(kind in listed for listed in exceptions)
    return (kind in rules or issubclass(kind, t.Abbreviation)) != is_excepted


@each_operator
def test_each_layer_has_a_rule(kind):
    assert has_rule(kind, registry.NORMAL_FORMS, ONLY_AN_ATOM, WORKED_OUT_FIRST), "in proof/rules"
    assert has_rule(kind, evaluate.RULES, NO_VALUE), "in evidence/rules"
    assert has_rule(kind, simulation.RULES, NOT_SIMULATED), "in numeric/evaluation"


@each_operator
def test_the_soundness_run_has_it(kind):
    assert generated()[kind], "no `terms` of tests/soundness makes it"
    assert in_valid_laws()[kind], "no VALID law has it"
    assert trapped()[kind], "no trap has it"


@each_operator
def test_it_reads_back_as_it_prints(kind):
    assert any(map(reads_back, trapped()[kind][:8])) != (kind in NOT_READ_BACK)


def reads_back(term):
    names = [name for name in dict.fromkeys(t.walk(term)) if isinstance(name, t.Var | t.Member | t.Count)]
    givens = [
        rf"{name} \in " + (r"\mathbb{N}" if isinstance(name, t.Count) else space(name.shape))
        for name in names
    ]
    (step,) = check(rf"\[ {term} = {2 * term} \]", givens).steps
    if step.statement is None:
        return False
    return type(step.statement.left) is type(term) and str(step.statement.left) == str(term)


@each_operator
def test_it_goes_to_sympy_or_is_refused_in_words(kind):
    assert any(map(goes_to_sympy, trapped()[kind][:4])) != (kind in NOT_IN_SYMPY)


def goes_to_sympy(term):
    for sizes in (None, dict.fromkeys((name for name in t.free_names(term) if isinstance(name, t.Count)), 2)):
        try:
            return isinstance(t.to_sympy(term, sizes, [t.Random(g.U), t.Random(g.X)]), Basic)
        except TypeError as error:
            assert str(error).startswith("SymPy ")
    return False


def space(shape):
    rows, cols = map(t.as_term, shape)
    return r"\mathbb{R}" + (
        "" if shape.is_scalar else f"^{{{rows}}}" if shape.cols == 1 else rf"^{{{rows} \times {cols}}}"
    )


@each_operator
def test_its_bound_variables_are_bound(kind):
    for term in trapped()[kind][:3]:
        for name in t.binding(term)[0]:
            new = t.fresh(name, term)
            parts = t.scoped_children(term)
            renamed = term.func(
                *(t.substitute(part, {name: new}) if inside else part for part, inside in parts)
            )
            assert new not in t.free_names(renamed)
            assert t.substitute(renamed, {new: name}) is renamed
            assert set(t.free_names(renamed)) == set(t.free_names(term))
            assert (
                judge(t.equal(renamed, term), [t.Define(name, 0 * t.Ones(name.shape))]).verdict != "refuted"
            )


@each_operator
def test_a_field_that_must_be_a_name_is_bound(kind):
    names = [
        field
        for cls in kind.__mro__
        for field, note in vars(cls).get("__annotations__", {}).items()
        if note in ("Var", "Index", "Var | Index")
    ]
    assert kind.binds or not names


@pytest.fixture
def trial_operators(monkeypatch):
    monkeypatch.setattr(declaration, "OPERATORS", [])


@pytest.mark.usefixtures("trial_operators")
@pytest.mark.parametrize("part", ["signature", "binds", "domain", "latex"])
def test_no_part_of_a_declaration_has_a_default(part):
    whole = {"signature": Signature("-> (1, 1)"), "binds": NOTHING, "domain": TOTAL, "latex": called("f")}
    del whole[part]
    with pytest.raises(TypeError, match=f"does not declare its {part}"):
        operator(type("Half", (t.Term,), whole))


@pytest.mark.usefixtures("trial_operators")
def test_an_operator_with_no_rules_is_an_atom_without_a_value():
    @operator
    class Permanent(t.Term):
        matrix: t.Term
        signature = Signature("(n, n) -> (1, 1)", "it needs a square matrix")
        binds, domain, latex = NOTHING, TOTAL, called(r"\operatorname{per}")

    assert isinstance(proof.prove(t.equal(Permanent(g.A + g.B), Permanent(g.B + g.A)), []), proof.Proof)
    for claim in (Permanent(g.A) >= 0, t.equal(Permanent(g.A), Permanent(g.B))):
        assert judge(claim).verdict == "unchecked"
    assert judge(Permanent(g.Z) >= 0).verdict == "ill-formed"


@pytest.mark.usefixtures("trial_operators")
def test_a_binder_with_no_rules_hides_its_variable_from_the_givens():
    @operator
    class Mode(t.Term):
        body: t.Term
        variable: t.Var
        signature = Signature("(1, 1), (m, n) -> (m, n)", "it needs a scalar")
        binds, domain, latex = Binds("variable", inside=("body",)), TOTAL, called(r"\operatorname{mode}")

    a, claim = g.a, t.equal(Mode(g.a - g.a**2, g.a), Mode(t.as_term(0), g.a))
    for given in (t.equal(a, 1), t.Define(a, t.as_term(1))):
        assert isinstance(proof.prove(claim, [given]), proof.NoProof)
    assert isinstance(proof.prove(t.equal(0 * Mode(1 / a, a) + a / a, 1), []), proof.NoProof)
