"""Fingerprints of a student's work, so that a typed mark can be tied to the work that it was given for.

An answer's is `wFILES-LINES`, and a total's is `wFILES-QUESTIONS-MAXIMUM`. They go by content alone, since a
course site renames a file at each upload.
"""

from collections.abc import Iterable
from fractions import Fraction
from hashlib import sha256

from stepcheck.grading.gradebooks.cells import number_in
from stepcheck.grading.marks import QuestionMark, Script, rounded
from stepcheck.grading.submissions.intake import Submission


def fingerprints(submission: Submission, script: Script) -> dict[str | None, str]:
    """The fingerprint of each answer by question, and that of the whole script under None."""
    checksums = {file: file.checksum() for file in submission.files}
    files = _digest(sorted(checksums.values()))
    questions = _digest(question.question for question in script.questions)
    found: dict[str | None, str] = {None: f"w{files}-{questions}-{rounded(script.out_of)}"}
    for question in script.questions:
        quoted = {line.path for line in question.excerpt}
        others = sorted(checksum for file, checksum in checksums.items() if file.name not in quoted)
        found[question.question] = f"w{files}-{_answer(question, others) or files}"
    return found


def is_same_answer(first: str, second: str) -> bool:
    """Whether the files are the same, or else the lines of this one answer."""
    return any(a == b for a, b in zip(first.split("-"), second.split("-"), strict=False))


def is_same_total(typed: str, now: str, score: Fraction) -> bool:
    """A score above the maximum of the questions that were marked when it was typed is meant for them all."""
    is_for_all = score > (number_in(typed.rpartition("-")[2]) or score)
    return typed == now or (is_for_all and is_same_submission(typed, now))


def is_same_submission(first: str, second: str) -> bool:
    return first.partition("-")[0] == second.partition("-")[0]


def _answer(question: QuestionMark, other_files: list[int]) -> str | None:
    # A notebook holds its pictures outside its lines.
    if not question.excerpt or any(line.cell is not None for line in question.excerpt):
        return None
    lines = (line.text.strip() for line in question.excerpt)
    return _digest([*lines, *other_files, question.lowest, question.highest])


def _digest(parts: Iterable[object]) -> str:
    return sha256(ascii(list(parts)).encode()).hexdigest()[:10]
