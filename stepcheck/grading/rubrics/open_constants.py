"""What a question leaves open, as its `up_to` key says or as its mathematics and its text show."""

import re
from collections.abc import Sequence
from typing import cast

from stepcheck import terms as t
from stepcheck.errors import InputError
from stepcheck.grading.links import holds, is_true, judged, judgement_of
from stepcheck.grading.rubrics.file import WrittenQuestion
from stepcheck.grading.rubrics.question import UpTo, UpToKind
from stepcheck.grading.similarity.spellings import find_name
from stepcheck.grading.similarity.up_to_constants import agreements, compared
from stepcheck.judge import Effort
from stepcheck.reading import Statements
from stepcheck.results.judgement import Judgement
from stepcheck.terms.operands import sum_of

_ASKS_FOR_ORDER = re.compile(r"largest|highest|greatest|maximi[sz]|arg ?max|classif", re.I)
_CONSTANT = t.scalar(r"\text{const}")


def left_open(written: WrittenQuestion, read: Statements) -> tuple[UpTo | None, list[t.Node]]:
    """What is left open, and the start, goal and milestones as the expressions that are then compared."""
    unfolded, lines = t.Unfolding(read.notation.givens), list(read.nodes)
    if written.up_to == "exact":
        return None, lines
    if orders := _orders([unfolded(line) for line in lines]):
        return UpTo("order", (orders[0][1],)), [term for term, _ in orders]
    bare = [_without_constant(line) for line in lines]
    names = [name for name in t.free_names(unfolded(lines[0])) if isinstance(name, t.Var | t.Index)]
    indices = [name for name in names if isinstance(name, t.Index)]
    is_term = isinstance(lines[0], t.Term) and isinstance(lines[1], t.Term)
    is_about_order = read.optimised or (
        is_term and len(indices) == 1 and _ASKS_FOR_ORDER.search(written.text)
    )
    kind = written.up_to or ("constant" if bare != lines else "order" if is_about_order else None)
    if kind is None:
        return None, lines
    if not (isinstance(bare[0], t.Term) and bare[0].is_scalar):
        raise InputError(f"{written.place}: with `up_to`, the start must be a scalar expression")
    varying: list[t.Var | t.Index] = []
    for latex in written.varying or [name for name in read.optimised if name]:
        if (name := find_name(latex, names)) is None:
            raise InputError(f"{written.place}: {latex} is to vary, but the start does not depend on it")
        varying.append(name)
    calls = (part.children[1:] for part in t.walk(lines[0]) if isinstance(part, t.Apply))
    varying = varying or [*indices[:1]] or [name for name in next(calls, ()) if name in names]
    if not varying:
        raise InputError(f"{written.place}: say what the constant is constant in, as in varying = ['x']")
    return UpTo(cast(UpToKind, kind), tuple(varying)), bare


def _orders(lines: Sequence[t.Node]) -> list[tuple[t.Term, t.Index]]:
    """The f(k) and k of each line, if every line is some f(k) ≥ f(j)."""
    first = compared(lines[0])
    found = [compared(line, first[1:]) for line in lines] if first else []
    return [each for each in found if each] if all(found) else []


def _without_constant(line: t.Node) -> t.Node:
    if isinstance(line, t.Relation):
        return line.map(_without_constant)
    if not isinstance(line, t.Add):
        return line
    kept = [each for each in line.terms if not (isinstance(each, t.Var) and "const" in each.name.lower())]
    return sum_of(kept) if kept else line


def open_link(
    first: t.Term, second: t.Term, up_to: UpTo, givens: tuple[t.Statement, ...]
) -> tuple[t.Statement, Judgement]:
    """The claim that two terms agree up to what is left open, with its verdict."""
    if is_true(exact := t.equal(first, second), givens):
        return judged([exact], givens, Effort.TRUTH)
    unfolded = t.Unfolding(givens)
    claims = agreements(unfolded(first), unfolded(second), up_to, givens)
    claim, wider = next((each for each in claims if is_true(*each)), claims[0])
    if not holds(judgement := judgement_of(claim, wider, Effort.TRUTH)):
        return claim, judgement
    if up_to.kind == "constant":
        return t.equal(first, second + _CONSTANT), judgement
    if up_to.kind == "factor":
        varying = tuple(name for name in up_to.varying if isinstance(name, t.Var))
        return t.Proportional(first, second, varying), judgement
    other = {name: t.fresh(name, first, second, name) for name in up_to.varying}
    before, after = (each >= t.substitute(each, other) for each in map(unfolded, (first, second)))
    return t.Iff(before, after), judgement
