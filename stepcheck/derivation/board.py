"""A derivation, written from top to bottom as on a blackboard."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypeVar

from stepcheck.derivation.chains import Argument, Chain, Link, Result
from stepcheck.derivation.statements import StatementLike, as_statement
from stepcheck.terms import Statement, TermLike, Var, as_term

if TYPE_CHECKING:
    from stepcheck.results.derivation import DerivationResult

R = TypeVar("R", bound=Result)


@dataclass(frozen=True)
class Part:
    title: str
    givens: tuple[Statement, ...]
    """What is in force here, besides the givens of the whole derivation."""
    text: str = ""
    results: list[Result] = field(default_factory=list)

    @property
    def links(self) -> list[Link]:
        return [link for result in self.results for link in result.links]


@dataclass(frozen=True)
class Erratum:
    """A formula as its source has it, which must fail, and its correction, which must be proved."""

    place: str
    kind: Literal["error", "slip"]
    explanation: str
    written: Link
    corrected: Link
    part: Part
    givens: tuple[Statement, ...]
    """What is in force here, besides the givens of the whole derivation."""


class Derivation:
    """Givens, then parts that hold chains, claims, cited theorems and errata.

    Text is plain, with mathematics in $...$. A step is judged from the givens alone, and from the earlier
    results that it names in `using`.
    """

    def __init__(
        self,
        name: str,
        title: str = "",
        *,
        statement: str = "",
        givens: Iterable[StatementLike] = (),
        side_conditions: Iterable[str] = (),
        source: str = "",
    ) -> None:
        # The name becomes a file name.
        if not re.fullmatch(r"\w[\w-]*", name):
            raise ValueError(f"a derivation's name has only letters, digits, _ and -, unlike {name!r}")
        self.name = name
        self.title = title or name.replace("_", " ").capitalize()
        self.statement = statement
        self.givens = _statements(givens)
        self.side_conditions = tuple(side_conditions)
        self.source = source
        self.parts: list[Part] = []
        self.errata: list[Erratum] = []

    def part(self, title: str, givens: Iterable[StatementLike] = (), text: str = "") -> None:
        """Open a part, with a sentence that leads into it. Its givens hold until the next one opens."""
        self.parts.append(Part(title, _statements(givens), text))

    def chain(
        self, start: TermLike, name: str = "", *, question: str = "", varying: Sequence[Var] = ()
    ) -> Chain:
        """Start a chain of terms. No constant of proportionality in it may depend on a name in `varying`."""
        return self._write(
            Chain(self._in_force, name, question, start=as_term(start), varying=tuple(varying))
        )

    def suppose(self, premise: StatementLike, name: str = "", *, question: str = "") -> Argument:
        """Start a chain of implications."""
        return self._write(Argument(self._in_force, name, question, start=as_statement(premise)))

    def claim(
        self, statement: StatementLike, reason: str, name: str = "", *, using: Sequence[Result] = ()
    ) -> Result:
        """One step that stands alone."""
        return self._write(Result(self._in_force, name).add(as_statement(statement), reason, using=using))

    def cite(self, theorem: str, says: str, statement: StatementLike | None = None) -> None:
        """Record a classical theorem by name. It shows as assumed, and no proof can use it."""
        stated = None if statement is None else as_statement(statement)
        self._write(Result(self._in_force, links=[Link(stated, says, self._in_force, theorem=theorem)]))

    def error(
        self,
        place: str,
        explanation: str,
        *,
        written: StatementLike,
        corrected: StatementLike,
        givens: Iterable[StatementLike] = (),
    ) -> None:
        """Record wrong mathematics in the source, under the givens of the current part and any others."""
        self._erratum(place, "error", explanation, written, corrected, givens)

    def slip(
        self,
        place: str,
        explanation: str,
        *,
        written: StatementLike,
        corrected: StatementLike,
        givens: Iterable[StatementLike] = (),
    ) -> None:
        """Record a formula that was only miscopied."""
        self._erratum(place, "slip", explanation, written, corrected, givens)

    @property
    def results(self) -> list[Result]:
        return [result for part in self.parts for result in part.results]

    @property
    def links(self) -> list[Link]:
        return [link for part in self.parts for link in part.links]

    @property
    def questions(self) -> list[Chain | Argument]:
        """The chains that carry marks: together, the marking scheme."""
        return [result for result in self.results if isinstance(result, Chain | Argument) and result.marks]

    def __getitem__(self, name: str) -> Result:
        named = {result.name: result for result in self.results if result.name}
        if name not in named:
            raise KeyError(f"{self.name} has no result {name!r}; it has {', '.join(named) or 'none'}")
        return named[name]

    def verify(self) -> DerivationResult:
        """Judge every step and erratum."""
        from stepcheck.derivation.run import run

        return run(self)

    def __repr__(self) -> str:
        return f"<Derivation {self.name}: {len(self.links)} steps>"

    @property
    def _current_part(self) -> Part:
        if not self.parts:
            self.part("")
        return self.parts[-1]

    @property
    def _in_force(self) -> tuple[Statement, ...]:
        return (*self.givens, *self._current_part.givens)

    def _write(self, result: R) -> R:
        if result.name and any(earlier.name == result.name for earlier in self.results):
            raise ValueError(f"{self.name} has two results called {result.name!r}")
        self._current_part.results.append(result)
        return result

    def _erratum(
        self,
        place: str,
        kind: Literal["error", "slip"],
        explanation: str,
        written: StatementLike,
        corrected: StatementLike,
        givens: Iterable[StatementLike],
    ) -> None:
        local = _statements((*self._current_part.givens, *givens))
        wrong = Link(as_statement(written), "as written", (*self.givens, *local))
        right = Link(as_statement(corrected), "corrected", (*self.givens, *local))
        self.errata.append(Erratum(place, kind, explanation, wrong, right, self._current_part, local))


def _statements(values: Iterable[StatementLike]) -> tuple[Statement, ...]:
    return tuple(dict.fromkeys(as_statement(value) for value in values))
