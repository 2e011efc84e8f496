"""One seeded pair of sides with its givens, and what the two judges make of it."""

from typing import NamedTuple

from stepcheck import evidence
from stepcheck import terms as t
from stepcheck.judge import JudgesDisagree, judge
from stepcheck.results.judgement import Verdict
from tests.soundness import laws
from tests.soundness.generating import Maker
from tests.soundness.mutating import changed_once, rearrangements, replaced, slips, weakened


class Pair(NamedTuple):
    claim: t.Statement
    givens: list[t.Statement]
    is_valid: bool = False
    """Whether it was made by valid laws alone."""

    def __str__(self):
        return f"{self.claim}\n    given {'; '.join(map(str, self.givens))}"


def generated(seed):
    maker = Maker(seed)
    kind = maker.choice(("valid", "valid", "mutated", "mutated", "tempting", "tempting", "statement"))
    if kind == "statement":
        claim = _filled(maker.choice(laws.STATEMENTS), maker)
    else:
        left, right = maker.choice(laws.TEMPTING if kind == "tempting" else laws.VALID)
        claim = _in_context(_filled(t.Relation(left, "=", right), maker), maker)
        for _ in range(maker.randrange(3)):
            claim = changed_once(claim, maker, rearrangements)
    if kind == "mutated":
        claim = changed_once(claim, maker, slips)
    return Pair(claim, t.relevant(claim, maker.givens()), kind == "valid")


def _filled(law, maker):
    depths = maker.choice(((0,), (0, 1), (0, 1, 1, 2)))
    holes = dict.fromkeys(node for node in t.walk(law) if node in laws.HOLES)
    return replaced(
        law, {h: maker.term(laws.HOLES[h][0], maker.choice(depths), laws.HOLES[h][1]) for h in holes}
    )


def _in_context(equation, maker):
    """Both sides put in the same place of one random term."""
    hole = t.Var("?", equation.left.shape)
    context = maker.term(maker.shape(), maker.randint(1, 2), (hole,))
    moves = any(isinstance(node, t.Gradient | t.At) for node in t.walk(context))
    if hole not in t.walk(context) or moves:
        return equation
    return t.Relation(
        replaced(context, {hole: equation.left}), "=", replaced(context, {hole: equation.right})
    )


def mutant(step, seed):
    """A true step with one slip in its claim, or with one given dropped or weakened."""
    maker = Maker(seed)
    givens = t.relevant(step.claim, t.conjuncts(step.givens))
    if givens and maker.random() < 0.3:
        return Pair(step.claim, weakened(givens, maker))
    return Pair(changed_once(step.claim, maker, slips), givens)


def outcome(pair):
    """The verdict, or a fault. A proof is searched as hard as a claim without one."""
    try:
        verdict = judge(pair.claim, pair.givens).verdict
    except JudgesDisagree:
        return "FAULT: a proof and a counterexample"
    if verdict is Verdict.REFUTED and pair.is_valid:
        return "FAULT: a valid law was refuted"
    if verdict is Verdict.PROVED and not pair.is_valid:
        found = evidence.search(pair.claim, pair.givens)
        if found.counterexample is not None:
            return "FAULT: a proof and a counterexample"
        if "other side" in found.why:
            return "FAULT: a proof, though one side can be undefined"
    return str(verdict)
