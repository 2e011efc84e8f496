"""An erratum: a formula as its source has it, which must fail, and its correction, which must be proved."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from stepcheck.derivation.chains import DerivationLink
from stepcheck.derivation.statements import StatementLike, as_statement, as_statements
from stepcheck.terms import Statement


@dataclass(frozen=True)
class Erratum:
    place: str
    kind: Literal["error", "slip"]
    explanation: str
    written: DerivationLink
    corrected: DerivationLink
    flagged_at: int | None = None
    """The line of the source at which `stepcheck check` reports it."""
    needs_reader: str = ""
    """Why `stepcheck check` cannot find it in the source."""

    @staticmethod
    def of(
        place: str,
        kind: Literal["error", "slip"],
        explanation: str,
        written: StatementLike,
        corrected: StatementLike,
        givens: Iterable[StatementLike],
        flagged_at: int | None = None,
        needs_reader: str = "",
    ) -> Erratum:
        """Both formulas are judged from these givens alone."""
        in_force = as_statements(givens)
        wrong = DerivationLink(as_statement(written), "as written", in_force)
        right = DerivationLink(as_statement(corrected), "corrected", in_force)
        return Erratum(place, kind, explanation, wrong, right, flagged_at, needs_reader)

    @property
    def givens(self) -> tuple[Statement, ...]:
        return self.written.givens
