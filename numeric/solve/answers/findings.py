"""The result of checking a file of answers: a verdict on each stage of each student."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from numeric.evaluation import Array
from numeric.solve.answers.ranges import Box


class AnswerVerdict(Enum):
    RIGHT = "right"
    ROUNDED = "within rounding"
    SCALED = "right up to scale"
    FOLLOWS = "follows"
    WRONG = "wrong"
    UNCLEAR = "unclear"

    @property
    def is_right(self) -> bool:
        return self in (AnswerVerdict.RIGHT, AnswerVerdict.ROUNDED, AnswerVerdict.SCALED)


@dataclass(frozen=True)
class AnswerFinding:
    stage: str
    stated: str
    expected: Array | str
    """The key, on the scale of the student's coefficient."""
    verdict: AnswerVerdict
    remark: str = ""
    slip: str | None = None
    allowed: Box | None = None
    """What the student's own earlier stages give, with their rounding."""
    scale: float | None = None


@dataclass(frozen=True)
class MarkedAnswers:
    student: str
    findings: Sequence[AnswerFinding]


@dataclass(frozen=True)
class MarkedClass:
    scripts: Sequence[MarkedAnswers]
    notes: Sequence[str]

    @property
    def exit_status(self) -> int:
        verdicts = {finding.verdict for script in self.scripts for finding in script.findings}
        return 1 if AnswerVerdict.WRONG in verdicts else 3 if AnswerVerdict.UNCLEAR in verdicts else 0
