"""The changes that might mend a claim, in the order in which they are worth trying."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stepcheck import proof
from stepcheck import terms as t
from stepcheck.repair.edits import Edit, Editor, Stock
from stepcheck.repair.sites import Site, conclusion, term_sites

LEFT, RIGHT = 0, 1
_WEAKENED: dict[str, t.Operator] = {"<": "<=", ">": ">=", "succ": "succeq"}
_LONGEST_MISSING_TERM = 16


class Proposal(NamedTuple):
    kind: str
    site: Site
    edit: Edit
    claim: t.Statement
    """The claim after the edit."""

    @property
    def description(self) -> str:
        return self.edit.wording.format(old=self.site.node, new=self.edit.new, part=self.edit.part)

    @property
    def is_trivial(self) -> bool:
        """Whether it only makes the claim repeat itself, as AB = AB does for AB = BA."""
        parts = (self.claim, conclusion(self.claim).node)
        return any(len(part.children) == 2 and len(set(part.children)) == 1 for part in parts)


def _proposal(kind: str, site: Site, edit: Edit) -> Proposal:
    return Proposal(kind, site, edit, site.filled(edit.new))


def edited(
    claim: t.Statement, editors: Sequence[tuple[str, Editor]], places: Sequence[int] = (RIGHT, LEFT)
) -> Iterator[Proposal]:
    """The right side is the new line, so it is tried before the left."""
    stock, whole = Stock.of(claim), conclusion(claim)
    is_costly = isinstance(getattr(whole.node, "law", None), t.ChiSquare)  # each trial needs high moments
    for place in places:
        if place >= len(whole.node.children) or (is_costly and place == LEFT):
            continue
        sites = list(term_sites(whole.child(place)))
        for kind, editor in editors:
            for site in sites:
                assert isinstance(site.node, t.Term)
                edits = editor(site.node, site, stock)
                yield from (_proposal(kind, site, edit) for edit in edits if _may_fit(edit.new, site, claim))


def _may_fit(new: t.Node, site: Site, claim: t.Statement) -> bool:
    """A claim whose shapes fit needs an edit that keeps them. It is cheap to see before rebuilding."""
    if new == site.node or new.misfit:
        return False
    return bool(claim.misfit) or getattr(new, "shape", None) == getattr(site.node, "shape", None)


def redirected(claim: t.Statement) -> Iterator[Proposal]:
    site = conclusion(claim)
    if isinstance(relation := site.node, t.Relation) and relation.operator in t.MIRRORED.keys() - {"="}:
        new = t.Relation(relation.left, t.MIRRORED[relation.operator], relation.right)
        yield _proposal("direction", site, Edit(new, "reverse the inequality"))


def weakened(claim: t.Statement) -> Iterator[Proposal]:
    site = conclusion(claim)
    if isinstance(relation := site.node, t.Relation) and relation.operator in _WEAKENED:
        new = t.Relation(relation.left, _WEAKENED[relation.operator], relation.right)
        yield _proposal("direction", site, Edit(new, "allow equality"))
    if isinstance(claim, t.Iff):
        for new_claim in (t.Implies(claim.left, claim.right), t.Implies(claim.right, claim.left)):
            yield _proposal("direction", Site(claim), Edit(new_claim, "claim one direction only"))


def _is_sum(term: t.Term) -> bool:
    return _is_sum(term.fields[0]) if isinstance(term, t.Neg | t.Div) else isinstance(term, t.Add)


def completed(claim: t.Statement, givens: Sequence[t.Statement]) -> Iterator[Proposal]:
    """Add the difference of the sides, if it is one short term."""
    whole = conclusion(claim)
    if not isinstance(relation := whole.node, t.Relation) or relation.operator != "=" or relation.misfit:
        return
    gap = proof.simplify(relation.left - relation.right, list(givens))
    if gap is not None and not _is_sum(gap) and t.size_of(gap) <= _LONGEST_MISSING_TERM:
        yield _proposal(
            "term", whole.child(1), Edit(relation.right + gap, "a term is missing: add ${part}$", gap)
        )
