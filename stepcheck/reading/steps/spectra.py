"""Diagonal matrices and eigenvalues, as the text describes them, as hypotheses."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from stepcheck import terms as t
from stepcheck.reading.elaborate import atoms
from stepcheck.reading.elaborate.constraints import Constraints, NotRead, PreTerm, Setting, combined
from stepcheck.reading.elaborate.names import SLOT, capitalised, lone, subscripted
from stepcheck.reading.elaborate.relations import conjunction
from stepcheck.reading.elaborate.shape_inference import UNIT, Hint, Several, Shapes
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.prose.context import Said
from stepcheck.reading.prose.matrices import DESCENDING
from stepcheck.reading.steps.environment import Assumption, Role
from stepcheck.reading.steps.statements import Recorder

_I, _ONE = t.Index("i"), t.as_term(1)


def diagonal(recorder: Recorder, node: tree.Expr, role: Role) -> Assumption:
    """The entries of D are the d_i, if the document has such a family."""
    usage, name = recorder.environment.lexicon.usage, lone(node)
    letters = (each for each in sorted(usage.letters) if name and not name.slots and each != name.name.text)
    own = [
        each
        for each in letters
        if name and capitalised(each) == name.name.text and f"{each}_{SLOT}" in usage.families
    ]

    def write(constraints: Constraints) -> PreTerm:
        matrix = constraints.square(constraints.read(node))
        if not own:
            return combined(
                UNIT,
                lambda d: t.equal(
                    d, t.Diagonal(t.Var(rf"\operatorname{{diag}}({d})", t.Shape(d.shape.rows, t.ONE)))
                ),
                matrix,
            )
        entry = _member(constraints, tree.Name(own[0], span=node.span), matrix, is_scalar=True)
        return combined(UNIT, lambda d, each: t.equal(d, _along(d, each)), matrix, entry)

    return recorder.fact(role, write)


def eigenvalues(recorder: Recorder, said: Said) -> Assumption:
    """A symmetric matrix is QΛQ' with an orthogonal Q. Of another, only trace and determinant are used."""
    (values,), (node, *vectors) = said.subjects, said.of
    kind = _kind_of(recorder, node)

    def write(constraints: Constraints) -> PreTerm:
        matrix = constraints.square(constraints.read(node))
        constraints.rules += [
            Several(matrix.pair[0]),
            *(Hint(matrix.pair[0], atoms.size(constraints, n)) for n in said.sizes),
        ]
        members = [
            _member(constraints, each, matrix, is_scalar=each is values) for each in (values, *vectors)
        ]
        if not (vectors or kind):
            constraints.doubts.append("it may rest on more than the sum and the product of the eigenvalues")
            return conjunction([combined(UNIT, _invariants, matrix, members[0])])
        parts = [combined(UNIT, _decomposition, matrix, *members)]
        if kind - {"="}:
            parts.append(combined(UNIT, partial(_signs, is_strict="succ" in kind), matrix, members[0]))
        return conjunction(parts + [combined(UNIT, _ends, matrix, members[0])] * (DESCENDING in said.words))

    return recorder.fact(Role.PROPERTY, write)


def tied_by_a_spectrum(givens: Iterable[t.Statement]) -> set[t.Node]:
    """Each matrix that is given as QΛQ', and its eigenvalues."""
    found: set[t.Node] = set()
    for given in t.conjuncts(givens):
        match given:
            case t.Relation(matrix, "=", t.Mul((t.Var(name), t.Diagonal() as values, _))) if (
                name == _basis(matrix).name
            ):
                found.update(t.free_names(matrix), t.free_names(values))
    return found


def _basis(matrix: t.Term) -> t.Var:
    return t.Var(rf"Q_{{{matrix}}}", matrix.shape)


def _member(constraints: Constraints, written: tree.Expr, matrix: PreTerm, *, is_scalar: bool) -> PreTerm:
    base = written.base if isinstance(written, tree.Scripted) else written
    with constraints.binding("i", None):
        member = constraints.read(subscripted(base, tree.Name("i", span=base.span)))
    constraints.alike(member.pair, UNIT if is_scalar else (matrix.pair[0], t.ONE))
    return member


def _along(matrix: t.Term, entry: t.Term) -> t.Term:
    return t.Diagonal(t.Stack(entry, _I, _ONE, t.as_term(matrix.shape.rows)))


def _decomposition(matrix: t.Term, value: t.Term, vector: t.Term | None = None) -> t.Statement:
    basis, identity = _basis(matrix), t.Identity(matrix.shape)
    parts = [t.equal(basis.T * basis, identity), t.equal(matrix, basis * _along(matrix, value) * basis.T)]
    return t.And((*parts, *([t.Define(vector, t.Column(basis, _I))] if isinstance(vector, t.Member) else [])))


def _invariants(matrix: t.Term, value: t.Term) -> t.Statement:
    """They hold of complex eigenvalues too, and say nothing that is true of real ones only."""
    size = t.as_term(matrix.shape.rows)
    total, product = (kind(value, _I, _ONE, size) for kind in (t.Sum, t.Product))
    return t.And((t.equal(t.Trace(matrix), total), t.equal(t.Det(matrix), product)))


def _signs(matrix: t.Term, value: t.Term, is_strict: bool) -> t.Statement:
    return t.ForAll(value > 0 if is_strict else value >= 0, _I, _ONE, t.as_term(matrix.shape.rows))


def _ends(matrix: t.Term, value: t.Term) -> t.Statement:
    last = t.as_term(matrix.shape.rows)
    greatest, least = (t.substitute(value, {_I: end}) for end in (_ONE, last))
    return t.ForAll(t.And((value <= greatest, value >= least)), _I, _ONE, last)


def _kind_of(recorder: Recorder, node: tree.Expr) -> set[str]:
    """What is said of the matrix that makes it symmetric: "succ", "succeq", or "=" for A' = A."""
    environment, found = recorder.environment, set[str]()
    facts = (
        fact for subject, _ in recorder.subjects(node) for fact in environment.facts_about(subject.symbol)
    )
    for fact in facts:
        if fact.role in (Role.PROPERTY, Role.CONDITION) and environment.is_near(fact):
            with suppress(NotRead):
                match Setting(Shapes({})).build(fact.constraints.preterm):
                    case t.Relation(t.Var(), "succ" | "succeq" as operator, t.Number(0)):
                        found.add(operator)
                    case t.Relation(t.Transpose(a), "=", b) | t.Relation(b, "=", t.Transpose(a)) if a is b:
                        found.add("=")
    return found
