"""A decided step as its result record: what to underline, what it rested on, and what might mend it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from stepcheck import proof, terms
from stepcheck.reading.latex.source.document import Document
from stepcheck.reading.steps.attempts import Attempt
from stepcheck.reading.steps.environment import Assumption, Role
from stepcheck.reading.steps.instantiation import Problem
from stepcheck.reading.steps.judging import glanced
from stepcheck.reading.steps.unsaid import declaration
from stepcheck.reading.steps.up_to_constants import varying
from stepcheck.reading.steps.walking import Decided
from stepcheck.repair import correction, suggest
from stepcheck.results.document import Given, Step, Suggestion
from stepcheck.results.judgement import Verdict
from stepcheck.span import Span

MAX_EXCERPT_LINES = 12
_printed = lru_cache(maxsize=2048)(str)
declared = lru_cache(maxsize=2048)(declaration)


def as_step(document: Document, decided: Decided, advises: bool = True) -> Step:
    attempt, problem = decided.attempt, decided.attempt.problem
    statement = problem.claim if problem and isinstance(problem.claim, terms.Statement) else None
    notes, guilty, difference, suggestion = list(dict.fromkeys(attempt.notes)), attempt.guilty, None, None
    if problem is not None and attempt.verdict.is_wrong:
        if advises and statement is not None and not document.ignores(decided.span):
            # The verdict does not depend on these, so a fault in them must not lose it.
            with suppress(Exception):
                difference, suggestion = _difference(problem), _suggestion(decided, problem)
                if suggestion is None or suggestion.kind in ("term", "hypothesis"):
                    notes += _dropped_constant(attempt, problem, difference)
        if attempt.judgement.misfit:
            guilty = _misfit_span(problem, attempt.judgement.misfit)
        elif attempt.verdict is Verdict.REFUTED:
            guilty = _changed_span(problem, suggestion)
    if guilty is not None and (guilty.path, guilty.cell) != (decided.span.path, decided.span.cell):
        guilty = None
    source, shown = document.source(decided.span), guilty or decided.span
    return Step(
        decided.span,
        attempt.judgement,
        statement,
        source.excerpt(decided.extent),
        guilty,
        tuple(map(source.line, range(shown.line, min(shown.end_line, shown.line + MAX_EXCERPT_LINES) + 1))),
        tuple(_givens(attempt, problem)) if problem else (),
        tuple(notes),
        difference,
        suggestion,
        attempt.echoes,
        attempt.missing,
        attempt.rule,
    )


def _suggestion(step: Decided, problem: Problem) -> Suggestion | None:
    """It goes on the wrong row, and never on the right one that undoes the slip."""
    claim, givens = problem.claim, tuple(problem.givens_for_mending)
    if step.attempt.echoes or _undoes_a_slip(step, problem):
        return None
    found = correction(claim, givens) or suggest(claim, givens)
    has_a_sound_left = step.above is not None and step.above.attempt.verdict is Verdict.PROVED
    return None if found and has_a_sound_left and _changes_the_left(claim, found) else found


def _undoes_a_slip(step: Decided, problem: Problem) -> bool:
    """Whether its right side equals the row from which an earlier link of its chain went wrong."""
    slip = next((each.attempt.problem for each in step.all_above if each.attempt.verdict.is_wrong), None)
    if not (slip and isinstance(slip.claim, terms.Relation) and isinstance(problem.claim, terms.Relation)):
        return False
    across = terms.Relation(slip.claim.left, problem.claim.operator, problem.claim.right)
    return glanced(across, tuple(problem.givens)).verdict is Verdict.PROVED


def _givens(attempt: Attempt, problem: Problem) -> Iterator[Given]:
    used = [given for given in attempt.judgement.used if given != terms.And(())]
    names = {name for node in (problem.claim, *used) for name in terms.free_names(node)}
    shapes: dict[str, Assumption] = {fact.subject: fact for fact in problem.facts if fact.role is Role.SHAPE}
    derived = terms.definitions(used)
    for key, symbol in problem.symbols.items():
        name = problem.setting.name(symbol)
        if (
            isinstance(name, terms.Var | terms.Family)
            and name in names
            and (key in shapes or name not in derived)
        ):
            fact = shapes.get(key)
            yield Given(declared(name), fact.origin if fact else "inferred", fact.span if fact else None)
    yield from (given_of(problem, statement) for statement in used)


def given_of(problem: Problem, statement: terms.Statement) -> Given:
    fact = problem.givens.get(statement)
    return Given(_printed(statement), fact.origin if fact else "inferred", fact.span if fact else None)


def _difference(problem: Problem) -> terms.Term | None:
    claim = problem.claim
    if isinstance(claim, terms.Relation) and claim.operator == "=" and not claim.misfit:
        difference = proof.simplify(claim.left - claim.right, list(problem.givens))
        return None if isinstance(difference, terms.Zero) or difference == terms.as_term(0) else difference
    return None


def _dropped_constant(attempt: Attempt, problem: Problem, difference: terms.Term | None) -> list[str]:
    if difference is None or not difference.is_scalar or attempt.claim is None:
        return []
    left_over = terms.underlying_names(difference, terms.definitions(problem.givens))
    for names in varying(problem, attempt.claim.head):
        if not any(name in left_over for name in names):
            listing = ", ".join(f"${name}$" for name in names)
            return [f"loose notation: it holds up to an additive constant, as a function of {listing}"]
    return []


def _misfit_span(problem: Problem, misfit: terms.ShapeError) -> Span | None:
    spans = problem.setting.spans
    if isinstance(misfit.node, terms.Statement | terms.Add) and misfit.parts[-1] in spans:
        return spans[misfit.parts[-1]]
    return spans.get(misfit.node) or next((spans[part] for part in misfit.parts if part in spans), None)


def _changed_span(problem: Problem, suggestion: Suggestion | None) -> Span | None:
    """The least part that the suggestion changes, or else that is new on the right."""
    claim, spans = problem.claim, problem.setting.spans
    if (
        suggestion is not None
        and type(suggestion.statement) is type(claim)
        and _shares_a_side(claim, suggestion)
    ):
        path = _path_to_change(claim, suggestion.statement)
    elif isinstance(claim, terms.Relation | terms.Proportional):
        path = _path_to_change(claim.right, claim.left)
    else:
        path = list(claim.children[-1:])
    found, within = None, None
    for part in path:
        span = spans.get(part)
        if span is not None and (within is None or within.to(span) == within):
            found = within = span
    return found


def _changes_the_left(claim: terms.Node, suggestion: Suggestion) -> bool:
    mended = suggestion.statement
    return suggestion.kind != "hypothesis" and mended.children[:1] != claim.children[:1]


def _shares_a_side(claim: terms.Node, suggestion: Suggestion) -> bool:
    return any(
        ours == theirs for ours, theirs in zip(claim.children, suggestion.statement.children, strict=False)
    )


def _path_to_change(ours: terms.Node, theirs: terms.Node) -> list[terms.Node]:
    path = [ours]
    while type(ours) is type(theirs):
        only_ours = list((Counter(ours.children) - Counter(theirs.children)).elements())
        only_theirs = list((Counter(theirs.children) - Counter(ours.children)).elements())
        if len(only_ours) != 1:
            break
        path.append(ours := only_ours[0])
        if len(only_theirs) != 1:
            break
        theirs = only_theirs[0]
    return path
