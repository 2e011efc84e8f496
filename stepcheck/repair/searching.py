"""Trying the proposals: a few numbers reject most, and the judge must prove the one that is offered."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain, islice

from stepcheck import evidence
from stepcheck import terms as t
from stepcheck.judge import judge
from stepcheck.repair.edits import OTHER_EDITS, SLIPS
from stepcheck.repair.hypotheses import hypotheses
from stepcheck.repair.proposals import Proposal, completed, edited, redirected, weakened
from stepcheck.repair.sites import conclusion
from stepcheck.results.document import Suggestion
from stepcheck.results.judgement import Verdict

MAX_NODES = 400
"""No repair is looked for in a larger claim."""
_MOST_TRIALS = 60_000
"""The proposals that one stage tries, times the nodes in the claim."""
_MOST_PROOFS = 4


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
        self._fails: dict[t.Statement, bool] = {claim: True}

    @cached_property
    def _is_refuted(self) -> Callable[[t.Statement], bool]:
        """A cheap test, which is certain when it says so."""
        if self.claim.misfit:
            return lambda variant: evidence.refutes(variant, self.givens)
        fails = evidence.sieve(self.claim, self.givens)
        return lambda variant: fails(variant) or evidence.refutes(variant, self.givens)

    def slip(self) -> Suggestion | None:
        edits = (each for each in edited(self.claim, SLIPS) if not each.is_trivial)
        return self._first(redirected(self.claim)) or self._first(filter(self._is_exact, self._likely(edits)))

    def best(self) -> Suggestion | None:
        claim = self.claim
        edits = (each for each in edited(claim, SLIPS) if not each.is_trivial)
        others = (each for each in edited(claim, OTHER_EDITS) if not each.is_trivial)
        return (
            self._first(chain(weakened(claim), redirected(claim), edits))
            or self._hypothesis()
            or self._first(completed(claim, self.givens))
            or self._first(others)
            or self._first(each for each in edited(claim, SLIPS) if each.is_trivial)
        )

    def _is_exact(self, proposal: Proposal) -> bool:
        """Many edits weaken an inequality until it holds. Only one that makes it an equivalence says much."""
        if getattr(conclusion(self.claim).node, "operator", "=") == "=":
            return True
        mended = proposal.claim
        return isinstance(mended, t.Implies | t.Iff) and not evidence.refutes(
            t.Iff(*mended.fields), self.givens
        )

    def _likely(self, proposals: Iterable[Proposal]) -> Iterator[Proposal]:
        for proposal in islice(proposals, _MOST_TRIALS // self.size):
            mended = proposal.claim
            if mended not in self._fails:
                self._fails[mended] = bool(mended.misfit) or self._is_refuted(mended)
            if not self._fails[mended]:
                yield proposal

    def _first(self, proposals: Iterable[Proposal]) -> Suggestion | None:
        for proposal in islice(self._likely(proposals), _MOST_PROOFS):
            if judge(proposal.claim, self.givens).verdict is Verdict.PROVED:
                return Suggestion(proposal.description, proposal.claim, proposal.kind)
            self._fails[proposal.claim] = True
        return None

    def _hypothesis(self) -> Suggestion | None:
        if self.claim.misfit:
            return None
        sides = set(self.claim.children)
        new = (each for each in hypotheses(self.claim, self.givens) if set(each.children) != sides)
        likely = (each for each in new if not evidence.refutes(self.claim, t.conjuncts([*self.givens, each])))
        for hypothesis in islice(likely, _MOST_PROOFS):
            if judge(self.claim, [*self.givens, hypothesis]).verdict is Verdict.PROVED:
                return Suggestion(f"add the given ${hypothesis}$, if it is meant", hypothesis, "hypothesis")
        return None


# A step is asked about twice: whether it is a slip, and then how to mend it.
_search = lru_cache(maxsize=16)(_Search)
