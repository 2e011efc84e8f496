"""One seeded claim with its givens, and what the two judges make of it."""

from collections import Counter
from typing import NamedTuple

from flint import ctx

from stepcheck import proof
from stepcheck import terms as t
from stepcheck.evidence.arithmetic.numbers import PRECISION
from stepcheck.evidence.plan import TrialLimits, TrialSearch
from stepcheck.evidence.problem import problems
from stepcheck.judge import _with_sizes_fixed
from tests.soundness import laws, topics
from tests.soundness.generating import Maker
from tests.soundness.mutating import changed_once, filled, rearrangements, slips, weakened

QUICK, DEEP = TrialLimits(4, 8, 1_000, 500), TrialLimits(24, 60, 12_000, 12_000)
WORK = 6_000
"""For the prover. It reaches every kind of search, and spares the long ones that end in nothing."""


class Pair(NamedTuple):
    claim: t.Statement
    givens: list[t.Statement]
    is_valid: bool = False
    """Whether it was made by valid laws alone."""

    def __str__(self):
        return f"{self.claim}\n    given {'; '.join(map(str, self.givens))}"


def generated(seed, topic=None):
    maker = Maker(seed)
    maker.topic = topic
    givens, scope = maker.givens(), ("defined",) if maker.random() < 0.25 else ()
    givens += maker.definitions() if scope else []
    kind = maker.choice((_valid, _mutated, _tempting, _statement, _bound, _normal_form, _consequence))
    claim = kind(maker, givens, scope)
    return Pair(claim, t.relevant(claim, givens), kind is _valid)


def _law(maker, table):
    own = topics.defined(table).get(maker.topic)
    return maker.choice(own or [*getattr(laws, table), *topics.rows(table)])


def _valid(maker, givens, scope, table="VALID"):
    left, right = _law(maker, table)
    claim = _in_context(_instance(t.Relation(left, "=", right), maker, scope), maker)
    for _ in range(maker.randrange(3)):
        claim = changed_once(claim, maker, rearrangements)
    return claim


def _mutated(maker, givens, scope):
    return changed_once(_valid(maker, givens, scope), maker, slips)


def _tempting(maker, givens, scope):
    return _valid(maker, givens, scope, "TEMPTING")


def _statement(maker, givens, scope):
    return _instance(_law(maker, "STATEMENTS"), maker, scope)


def _bound(maker, givens, scope):
    bound = _instance(_law(maker, "BOUNDS"), maker, scope)
    if maker.random() < 0.4 and (expanded := proof.simplify(bound.left - bound.right, givens)) is not None:
        bound = t.relate(expanded, bound.operator, 0)
    return changed_once(bound, maker, slips) if maker.random() < 0.8 else bound


def _normal_form(maker, givens, scope):
    """A term against what the prover makes of it, so that every slip of the prover's is a false claim."""
    term = maker.term(maker.shape(), maker.choice((2, 2, 3)), scope)
    return t.Relation(term, "=", proof.simplify(term, givens) or term)


def _consequence(maker, givens, scope):
    """A sign, a consequence of a small premise, or the premise with one operation done to both sides."""
    premise = maker.relation(maker.choice((1, 2)), scope)
    if maker.random() < 0.3:
        return premise
    if maker.random() < 0.3:
        return t.Implies(premise, changed_once(premise, maker, slips))
    hole = t.Var("?", premise.left.shape)
    context = maker.term(hole.shape, maker.randint(1, 2), (hole, hole))
    left, right = (filled(context, {hole: side}) for side in (premise.left, premise.right))
    return maker.choice((t.Implies, t.Iff))(premise, t.Relation(left, premise.operator, right))


def _instance(law, maker, scope):
    depths = maker.choice(((0,), (0,), (0, 1), (0, 1), (0, 1, 1, 2)))
    holes = {node: laws.HOLES[node] for node in t.walk(law) if node in laws.HOLES}
    values = {h: maker.term(shape, maker.choice(depths), (*own, *scope)) for h, (shape, own) in holes.items()}
    return filled(law, values)


def _in_context(equation, maker):
    """Both sides put in the same place of one random term."""
    hole = t.Var("?", equation.left.shape)
    context = maker.term(maker.shape(), maker.randint(1, 2), (hole,))
    moves = any(isinstance(node, t.Gradient | t.At) for node in t.walk(context))
    if hole not in t.walk(context) or moves:
        return equation
    return t.Relation(filled(context, {hole: equation.left}), "=", filled(context, {hole: equation.right}))


def mutant(step, seed):
    """A true step with one slip in its claim, or with one given dropped or weakened."""
    maker = Maker(seed)
    givens = t.relevant(step.claim, t.conjuncts(step.givens))
    if givens and maker.random() < 0.3:
        return Pair(step.claim, weakened(givens, maker))
    return Pair(changed_once(step.claim, maker, slips), givens)


def outcome(pair, is_deep):
    """Each judge is asked alone. Unless `is_deep`, each makes only its quick attempt."""
    claim, facts = _with_sizes_fixed(pair.claim, pair.givens)
    if any(part.misfit for part in (claim, *facts)):
        return "ill-formed"
    is_proved = isinstance(
        proof.prove(claim, facts, WORK if is_deep else WORK // 5, thorough=is_deep), proof.Proof
    )
    hunts = [TrialSearch(problem) for problem in problems(claim, facts)]
    effort = DEEP if is_deep and is_proved else QUICK
    with ctx.workprec(PRECISION):
        is_refuted = any(next(hunt.counterexamples(effort), None) for hunt in hunts)
    if is_refuted and (is_proved or pair.is_valid):
        return "FAULT: a proof and a counterexample" if is_proved else "FAULT: a valid law was refuted"
    if not is_proved:
        return "refuted" if is_refuted else "neither proved nor refuted"
    if any(hunt.lopsided for hunt in hunts):
        return "FAULT: a proof, though one side can be undefined"
    return "proved, and held on numbers" if any(hunt.held for hunt in hunts) else "proved, with no trial"


def run(pairs, report, deep_every=20):
    """`pairs` gives a label and a maker for each. Returns how often each outcome came."""
    tally = Counter()
    for label, make in pairs:
        pair = None
        try:
            result = outcome(pair := make(), is_deep=tally.total() % deep_every == 0)
        except Exception as error:
            result = f"FAULT: {type(error).__name__}"
        tally[result] += 1
        if result.startswith("FAULT"):
            report(f"{label}: {result}\n    {pair}")
    return tally
