"""Links, and the two ways to string them together: a chain of terms and an argument between statements."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Self, TypedDict, Unpack

from stepcheck import terms as t
from stepcheck.derivation.statements import StatementLike, as_statement

Sign = t.Operator | Literal["propto"]
Place = int | str | None
"""Where a step stands in the source: a line's number, or words such as "page 3"."""


def place_in_words(at: Place) -> str:
    return f"line {at}" if isinstance(at, int) else at or ""


class LinkOptions(TypedDict, total=False):
    marks: float
    """Makes the new line a milestone."""
    using: Sequence[Result]
    """The earlier results that its proof may use."""
    at: Place


@dataclass(frozen=True, eq=False)
class DerivationLink:
    """One step, with all that may be used to prove it."""

    statement: t.Statement | None
    """None for a cited theorem that is stated only in words."""
    reason: str
    givens: tuple[t.Statement, ...] = ()
    lemmas: tuple[Lemma, ...] = ()
    continues: bool = False
    """Whether it starts where the link above ended."""
    marks: float = 0
    """What a student earns by reaching its right side. A link with marks is a milestone."""
    theorem: str | None = None
    """The name of the classical theorem that stands in for a proof."""
    place: str = ""
    """Where it stands in the source."""


@dataclass(frozen=True)
class Lemma:
    """An earlier result, as it stood when it was named. So no link can rest on itself or on a later one."""

    conclusion: t.Statement
    links: tuple[DerivationLink, ...]


@dataclass(eq=False)
class Result:
    """Links that lead to one conclusion."""

    givens: tuple[t.Statement, ...]
    name: str = ""
    question: str = ""
    """How an examiner would ask for it."""
    links: list[DerivationLink] = field(default_factory=list)

    @property
    def conclusion(self) -> t.Statement:
        if not self.links or (statement := self.links[-1].statement) is None:
            raise ValueError("this result states nothing yet")
        return statement

    @property
    def term(self) -> t.Term:
        """The right side of the relation that it ends with."""
        match self.conclusion:
            case t.Relation(_, _, right) | t.Proportional(_, right):
                return right
            case t.Implies(_, t.Relation(_, _, right)) | t.Iff(_, t.Relation(_, _, right)):
                return right
        raise ValueError(f"the result {self.name!r} does not end with a term")

    @property
    def marks(self) -> float:
        return sum(link.marks for link in self.links)

    def add(
        self,
        statement: t.Statement,
        reason: str,
        marks: float = 0,
        using: Sequence[Result] = (),
        at: Place = None,
    ) -> Self:
        lemmas = tuple(earlier._as_lemma(self.givens) for earlier in using)
        place = place_in_words(at)
        self.links.append(
            DerivationLink(statement, reason, self.givens, lemmas, bool(self.links), marks, place=place)
        )
        return self

    def _as_lemma(self, in_force: tuple[t.Statement, ...]) -> Lemma:
        for given in self.givens:
            if given not in in_force:
                raise ValueError(f"${self.conclusion}$ cannot be used here, since it rests on ${given}$")
        return Lemma(self.conclusion, tuple(self.links))


@dataclass(eq=False, kw_only=True)
class Chain(Result):
    """start = ... ≤ ... = end. Each method adds a link from the last line, and gives its reason."""

    start: t.Term
    lines: list[t.Term] = field(default_factory=list)
    """The right side of each link."""
    relation: Sign = "="
    """How the start stands to the last line."""
    varying: tuple[t.Var, ...] = ()

    def eq(self, line: t.TermLike, reason: str, **options: Unpack[LinkOptions]) -> Self:
        return self._relate("=", line, reason, options)

    def le(self, line: t.TermLike, reason: str, **options: Unpack[LinkOptions]) -> Self:
        return self._relate("<=", line, reason, options)

    def lt(self, line: t.TermLike, reason: str, **options: Unpack[LinkOptions]) -> Self:
        return self._relate("<", line, reason, options)

    def ge(self, line: t.TermLike, reason: str, **options: Unpack[LinkOptions]) -> Self:
        return self._relate(">=", line, reason, options)

    def gt(self, line: t.TermLike, reason: str, **options: Unpack[LinkOptions]) -> Self:
        return self._relate(">", line, reason, options)

    def proportional(self, line: t.TermLike, reason: str, **options: Unpack[LinkOptions]) -> Self:
        return self._relate("propto", line, reason, options)

    @property
    def conclusion(self) -> t.Statement:
        if not self.lines:
            raise ValueError("this chain has no link yet")
        return self._statement(self.start, self.relation, self.lines[-1])

    def _relate(self, sign: Sign, line: t.TermLike, reason: str, options: LinkOptions) -> Self:
        self.relation = _composed(self.relation, sign)
        statement = self._statement([self.start, *self.lines][-1], sign, t.as_term(line))
        self.lines.append(statement.right)
        return self.add(statement, reason, **options)

    def _statement(self, left: t.Term, sign: Sign, right: t.Term) -> t.Relation | t.Proportional:
        return t.Proportional(left, right, self.varying) if sign == "propto" else t.relate(left, sign, right)


def _composed(first: Sign, second: Sign) -> Sign:
    if first in ("=", second) or first == f"{second}=":
        return second
    if second in ("=", f"{first}="):
        return first
    raise ValueError(f"a chain with both {first} and {second} concludes nothing")


@dataclass(eq=False, kw_only=True)
class Argument(Result):
    """start ⇒ ... ⇔ ... ⇒ end. The start is a premise, and is not itself claimed."""

    start: t.Statement
    lines: list[t.Statement] = field(default_factory=list)
    """The conclusion of each link."""

    def implies(self, line: StatementLike, reason: str, **options: Unpack[LinkOptions]) -> Self:
        return self._infer(t.Implies, line, reason, options)

    def iff(self, line: StatementLike, reason: str, **options: Unpack[LinkOptions]) -> Self:
        return self._infer(t.Iff, line, reason, options)

    @property
    def conclusion(self) -> t.Statement:
        if not self.lines:
            raise ValueError("this argument has no link yet")
        is_reversible = all(isinstance(link.statement, t.Iff) for link in self.links)
        return (t.Iff if is_reversible else t.Implies)(self.start, self.lines[-1])

    def _infer(
        self,
        arrow: type[t.Implies | t.Iff],
        line: StatementLike,
        reason: str,
        options: LinkOptions,
    ) -> Self:
        statement = arrow([self.start, *self.lines][-1], as_statement(line))
        self.lines.append(as_statement(line))
        return self.add(statement, reason, **options)
