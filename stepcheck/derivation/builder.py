"""`Derivation`, which is built from top to bottom as on a blackboard."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

from stepcheck.derivation.chains import Argument, Chain, DerivationLink, Place, Result, place_in_words
from stepcheck.derivation.errata import Erratum
from stepcheck.derivation.statements import StatementLike, as_statement, as_statements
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
    def links(self) -> list[DerivationLink]:
        return [link for result in self.results for link in result.links]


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
        errata: Iterable[Erratum] = (),
    ) -> None:
        # The name becomes a file name.
        if not re.fullmatch(r"\w[\w-]*", name):
            raise ValueError(f"a derivation's name has only letters, digits, _ and -, unlike {name!r}")
        self.name = name
        self.title = title or name.replace("_", " ").capitalize()
        self.statement = statement
        self.givens = as_statements(givens)
        self.side_conditions = tuple(side_conditions)
        self.source = source
        self.parts: list[Part] = []
        self.errata = list(errata)

    def part(self, title: str, givens: Iterable[StatementLike] = (), text: str = "") -> None:
        """Open a part, with a sentence that leads into it. Its givens hold until the next one opens."""
        self.parts.append(Part(title, as_statements(givens), text))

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
        self,
        statement: StatementLike,
        reason: str,
        name: str = "",
        *,
        using: Sequence[Result] = (),
        at: Place = None,
    ) -> Result:
        """One step that stands alone."""
        return self._write(
            Result(self._in_force, name).add(as_statement(statement), reason, using=using, at=at)
        )

    def cite(
        self, theorem: str, says: str, statement: StatementLike | None = None, *, at: Place = None
    ) -> None:
        """Record a classical theorem by name. It shows as assumed, and no proof can use it."""
        stated = None if statement is None else as_statement(statement)
        link = DerivationLink(stated, says, self._in_force, theorem=theorem, place=place_in_words(at))
        self._write(Result(self._in_force, links=[link]))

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
        in_force = (*self._in_force, *givens)
        self.errata.append(Erratum.of(place, "error", explanation, written, corrected, in_force))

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
        in_force = (*self._in_force, *givens)
        self.errata.append(Erratum.of(place, "slip", explanation, written, corrected, in_force))

    @property
    def results(self) -> list[Result]:
        return [result for part in self.parts for result in part.results]

    @property
    def links(self) -> list[DerivationLink]:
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
