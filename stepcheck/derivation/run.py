"""Running a derivation: each link goes to the judge, with its givens and the proved results that it names."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from stepcheck.derivation.chains import DerivationLink
from stepcheck.judge import judge
from stepcheck.results.derivation import DerivationResult, ErratumResult, LinkResult, PartResult
from stepcheck.results.judgement import Judgement, Verdict
from stepcheck.terms import MIRRORED, Operator, Relation, Statement, conjuncts

if TYPE_CHECKING:
    from stepcheck.derivation.builder import Derivation
    from stepcheck.derivation.errata import Erratum

_MIRRORED: dict[str, Operator] = {**MIRRORED, "!=": "!="}


def run(derivation: Derivation) -> DerivationResult:
    return DerivationResult(
        name=derivation.name,
        title=derivation.title,
        statement=derivation.statement,
        givens=derivation.givens,
        side_conditions=derivation.side_conditions,
        parts=tuple(
            PartResult(part.title, part.givens, tuple(map(run_link, part.links)), part.text)
            for part in derivation.parts
        ),
        errata=tuple(map(run_erratum, derivation.errata)),
        source=derivation.source,
    )


def run_erratum(erratum: Erratum) -> ErratumResult:
    written, corrected = run_link(erratum.written), run_link(erratum.corrected)
    used = {*written.judgement.used, *corrected.judgement.used}
    givens = tuple(given for given in conjuncts(erratum.givens) if given in used)
    found = erratum.flagged_at, erratum.needs_reader
    return ErratumResult(erratum.place, erratum.kind, erratum.explanation, written, corrected, givens, *found)


def run_link(link: DerivationLink) -> LinkResult:
    return LinkResult(link.statement, link.reason, _judged(link), link.continues, link.marks, link.place)


@lru_cache(maxsize=4096)
def _judged(link: DerivationLink) -> Judgement:
    if link.theorem is not None or link.statement is None:
        return Judgement(Verdict.ASSUMED, link.theorem or "")
    if _is_given(link.statement, link.givens) and not link.statement.misfit:
        return Judgement(Verdict.ASSUMED, "it restates a given")
    proved = [
        lemma for lemma in link.lemmas if all(_judged(step).verdict is Verdict.PROVED for step in lemma.links)
    ]
    judgement = judge(link.statement, (*link.givens, *(lemma.conclusion for lemma in proved)))
    if judgement.verdict is not Verdict.PROVED:
        return judgement
    # What a lemma presumed, such as that an inverse exists, is presumed by whatever rests on it.
    inherited = [each for lemma in proved for step in lemma.links for each in _judged(step).side_conditions]
    return replace(judgement, side_conditions=tuple(dict.fromkeys((*judgement.side_conditions, *inherited))))


def _is_given(claim: Statement, givens: tuple[Statement, ...]) -> bool:
    forms = [claim]
    if isinstance(claim, Relation) and claim.operator in _MIRRORED:
        forms.append(Relation(claim.right, _MIRRORED[claim.operator], claim.left))
    return any(form in conjuncts(givens) for form in forms)
