"""Trying the proposals: a few numbers reject most, and the judge must prove the one that is offered."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import chain, islice, tee

from stepcheck import evidence, proof
from stepcheck import terms as t
from stepcheck.judge import judge
from stepcheck.repair.edits import EXTRA_TERMS, OTHER_EDITS, SLIPS
from stepcheck.repair.hypotheses import hypotheses
from stepcheck.repair.proposals import LEFT, RIGHT, Proposal, completed, edited, redirected, weakened
from stepcheck.repair.sites import conclusion
from stepcheck.results.document import Suggestion
from stepcheck.results.judgement import Verdict

MAX_NODES = 400
"""No repair is looked for in a larger claim."""
_MOST_WORK = 60_000
"""The proposals that one stage tries, times the nodes in the claim."""
_MOST_PROOFS = 10
_MOST_HYPOTHESES = 16


def suggest(claim: t.Statement, givens: Sequence[t.Statement], small_only: bool = False) -> Suggestion | None:
    """A change after which a refuted or ill-formed claim is proved, if one is found.

    With `small_only`, only a change that shows the claim to be a slip, and not a use of an unsaid fact.
    """
    search = _search(claim, tuple(t.relevant(claim, t.conjuncts(givens))))
    if search.size > MAX_NODES:
        return None
    return search.slip() if small_only else search.best()


class _Search:
    def __init__(self, claim: t.Statement, givens: tuple[t.Statement, ...]) -> None:
        self.claim, self.givens = claim, givens
        self.size = sum(1 for _ in islice(t.walk(claim), MAX_NODES + 1))
        self._most = _MOST_WORK // self.size

    @cached_property
    def _fails(self) -> Callable[[t.Statement], bool]:
        """A cheap test of a variant, on values that refute the claim. It is certain when it says so."""
        if self.claim.misfit:
            return cache(lambda variant: evidence.refutes(variant, self.givens))
        return cache(evidence.sieve(self.claim, self.givens))

    def slip(self) -> Suggestion | None:
        edits = _substantial(edited(self.claim, SLIPS))
        if not _is_equation(self.claim) and not isinstance(self.claim, t.Implies | t.Iff):
            edits = iter(())
        return self._first(chain(redirected(self.claim), edits))

    def best(self) -> Suggestion | None:
        claim = self.claim
        edits, again = tee(chain(edited(claim, SLIPS + EXTRA_TERMS, [RIGHT]), edited(claim, SLIPS, [LEFT])))
        return (
            self._first(chain(weakened(claim), redirected(claim), _substantial(edits)))
            or self._hypothesis()
            or self._first(each for each in islice(again, self._most) if each.is_trivial)
            or self._first(completed(claim, self.givens))
            or self._first(_substantial(edited(claim, OTHER_EDITS)))
        )

    def _first(self, proposals: Iterable[Proposal]) -> Suggestion | None:
        tried = islice(proposals, self._most)
        likely = (each for each in tried if not each.claim.misfit and not self._fails(each.claim))
        for number, proposal in enumerate(islice(likely, _MOST_PROOFS)):
            if self._is_telling(proposal) and _is_proved(proposal.claim, self.givens, is_likely=number == 0):
                return Suggestion(proposal.description, proposal.claim, proposal.kind)
        return None

    def _is_telling(self, proposal: Proposal) -> bool:
        """Many edits weaken a claim until anything satisfies it. Those show nothing of the slip."""
        mended = proposal.claim
        if proposal.kind == "direction":
            return True
        if not isinstance(mended, t.Implies | t.Iff):
            return _is_equation(mended) or proposal.kind != "sign"
        if _is_equation(mended):
            return evidence.refutes(mended.fields[1], self.givens)  # it needs its premise
        return not evidence.refutes(t.Iff(*mended.fields), self.givens)

    def _hypothesis(self) -> Suggestion | None:
        if self.claim.misfit:
            return None
        sides = set(self.claim.children)
        new = (each for each in hypotheses(self.claim, self.givens) if set(each.children) != sides)
        for hypothesis in islice(new, _MOST_HYPOTHESES):
            if _is_proved(self.claim, (*self.givens, *t.conjuncts([hypothesis]))):
                return Suggestion(f"add the given ${hypothesis}$, if it is meant", hypothesis, "hypothesis")
        return None


def _substantial(proposals: Iterable[Proposal]) -> Iterator[Proposal]:
    return (each for each in proposals if not each.is_trivial)


def _is_equation(claim: t.Statement) -> bool:
    """Or a law or a proportionality, which are as exact."""
    return getattr(conclusion(claim).node, "operator", "=") == "="


def _is_proved(claim: t.Statement, givens: tuple[t.Statement, ...], is_likely: bool = False) -> bool:
    """The judge spends long on what has no proof, so an unlikely claim must first pass two cheap tests."""
    if not is_likely and (
        evidence.refutes(claim, givens)
        or isinstance(proof.prove(claim, givens, thorough=False), proof.NoProof)
    ):
        return False
    return judge(claim, givens).verdict is Verdict.PROVED


# A step is asked about twice: whether it is a slip, and then how to mend it.
_search = lru_cache(maxsize=16)(_Search)
