"""The class as a whole: its errors by kind, and its mean marks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from stepcheck.grading.marks import Script
from stepcheck.results.document import Step


@dataclass
class CommonError:
    """One wrong line, and all who wrote it."""

    question: str
    kind: str
    example: Step
    students: list[str] = field(default_factory=list)


def common_errors(scripts: Sequence[Script]) -> list[CommonError]:
    """The commonest kind first, and within a kind the commonest error."""
    errors: dict[tuple[str, str], CommonError] = {}
    for script in scripts:
        for question in script.questions:
            for marked in question.steps:
                if marked.slip is not None:
                    new = CommonError(question.question, marked.slip.kind, marked.step)
                    error = errors.setdefault((question.question, marked.slip.identity), new)
                    if script.student.name not in error.students[-1:]:
                        error.students.append(script.student.name)
    counts = by_kind(list(errors.values()))
    return sorted(errors.values(), key=lambda error: (-counts[error.kind], error.kind, -len(error.students)))


def by_kind(errors: Sequence[CommonError]) -> Counter[str]:
    return Counter(error.kind for error in errors for _ in error.students)


def mean(scores: Sequence[Fraction | None]) -> Fraction | None:
    """The mean of the scores that are decided."""
    decided = [score for score in scores if score is not None]
    return sum(decided, Fraction(0)) / len(decided) if decided else None
