"""The marks for other programs: CSV tables, JSON, and Gradescope's results."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import zip_longest

from stepcheck.grading.classwide import CommonError, common_errors
from stepcheck.grading.gradebooks.cells import as_csv
from stepcheck.grading.gradebooks.overrides import Overrides
from stepcheck.grading.gradebooks.typed_marks import REVIEW_HEADINGS, TypedMark
from stepcheck.grading.marks import MarkedStep, Override, QuestionMark, Script, rounded
from stepcheck.writing.grading.wording import changed_work, decision, letters, reasons_to_review, total
from stepcheck.writing.records import Record, step_record
from stepcheck.writing.render.terminal import to_plain

_GRADEBOOK_HEADINGS = ("student", "score", "max_score", "lowest", "highest", "status")
_ERROR_HEADINGS = ("kind", "count", "question", "step", "students")


def gradebook(scripts: Sequence[Script]) -> str:
    """A CSV row for each student. A mark that is undecided is an empty cell."""
    names = [question.question for question in scripts[0].questions]
    header = [*_GRADEBOOK_HEADINGS, *names, "path"]
    rows = [
        [
            s.student.name,
            *_marks(s).values(),
            s.status,
            *(_score(q.score) for q in s.questions),
            s.student.path,
        ]
        for s in scripts
    ]
    return _for_a_spreadsheet([header, *rows])


def is_gradebook(content: bytes) -> bool:
    return ",".join(_GRADEBOOK_HEADINGS).encode() in content.partition(b"\n")[0]


def review_list(scripts: Sequence[Script], typed: Overrides) -> str:
    """Every mark that was `typed` into the last list stays in this one, whether or not it counts now."""
    rows = [row for script in scripts for row in _review_rows(script, typed)]
    by_name = {script.student.name: script for script in scripts}
    for mark in (mark for marks in typed.marks.values() for mark in marks):
        if typed.is_set_aside(mark, by_name.get(mark.student)):
            score, reason, work = _typed(mark)
            why = "Kept, but not used: the last run did not mark this work."
            rows.append([mark.student, mark.question, score, reason, None, None, None, why, None, work])
    return _for_a_spreadsheet(
        [REVIEW_HEADINGS, *(row + [None] * (len(REVIEW_HEADINGS) - len(row)) for row in rows)]
    )


def _review_rows(script: Script, typed: Overrides) -> Iterator[list[object]]:
    parts: list[QuestionMark | Script] = [*script.questions, script]
    for marked in parts:
        question = marked.question if isinstance(marked, QuestionMark) else None
        current, earlier = typed.current_and_earlier(script, question)
        waits = marked in script.undecided if question else script.earlier and script.score is None
        if not (waits or current or earlier):
            continue
        bounds = (marked.lowest, marked.highest) if isinstance(marked, QuestionMark) else script.range
        doubts = marked.doubts if isinstance(marked, QuestionMark) else ()
        why = to_plain(" ".join([changed_work(marked), *doubts] if waits and marked.earlier else doubts))
        for now, before in list(zip_longest(current, earlier)) or [(None, None)]:
            score, reason, work = _typed(now)
            cells = [*map(rounded, (*bounds, marked.out_of)), why, script.student.path]
            work = work or script.work[question]
            yield [script.student.name, question, score, reason, *cells, work, *_typed(before)]


def _typed(mark: TypedMark | None) -> tuple[str | None, ...]:
    return (f"{float(mark.score):.12g}", mark.reason, mark.work) if mark else (None, None, None)


def error_list(scripts: Sequence[Script]) -> str:
    records = (_error(error) | {"students": "; ".join(error.students)} for error in common_errors(scripts))
    rows = [[record[heading] for heading in _ERROR_HEADINGS] for record in records]
    return _for_a_spreadsheet([_ERROR_HEADINGS, *rows])


def class_record(scripts: Sequence[Script], records: Sequence[Record | None]) -> Record:
    return {"submissions": list(records), "errors": [_error(error) for error in common_errors(scripts)]}


def _error(error: CommonError) -> Record:
    return {
        "kind": error.kind,
        "count": len(error.students),
        "question": error.question,
        "step": str(error.example.statement),
        "students": error.students,
    }


def gradescope(script: Script, feedback: Sequence[str]) -> Record:
    """Gradescope has no pending mark, so an undecided one is its lowest value, hidden until publication."""
    is_final = script.score is not None
    visibility = "visible" if is_final else "after_published"
    tests = [
        {
            "name": question.question,
            "number": str(number),
            "output": text,
            "output_format": "text",
            "visibility": visibility,
            "extra_data": _marks(question),
        }
        # The questions' marks would not add up to a total that the instructor set.
        | (
            {}
            if script.override
            else {"score": rounded(question.range[0]), "max_score": rounded(question.out_of)}
        )
        for number, (question, text) in enumerate(zip(script.questions, feedback, strict=True), 1)
    ]
    return {
        "score": rounded(script.range[0]),
        "output": total(script),
        "output_format": "text",
        "visibility": visibility,
        "stdout_visibility": "hidden",
        "extra_data": {"needs_review": not is_final} | _marks(script),
        "tests": tests,
    }


def _for_a_spreadsheet(rows: Sequence[Sequence[object]]) -> str:
    """Excel reads a name with an accent rightly only after a byte order mark."""
    text = as_csv(rows)
    return text if text.isascii() else "\ufeff" + text


def script_record(script: Script) -> Record:
    return (
        {"path": script.student.path, "student": script.student.name}
        | _marks(script)
        | {"status": script.status, "override": _override(script.override)}
        | {"earlier": _override(script.earlier)}
        | {"questions": [_question(question) for question in script.questions]}
    )


def _question(question: QuestionMark) -> Record:
    stages = [
        {"marks": rounded(stage.marks), "outcome": stage.outcome, "line": stage.span and stage.span.line}
        for stage in question.stages
    ]
    return (
        {"name": question.question}
        | _marks(question)
        | {"summary": question.summary, "review": reasons_to_review(question), "decision": decision(question)}
        | {"override": _override(question.override), "earlier": _override(question.earlier)}
        | {"letters": letters(question)}
        | {"stages": stages, "steps": [_step(step) for step in question.steps]}
    )


def _step(marked: MarkedStep) -> Record:
    slip = marked.slip and {"kind": marked.slip.kind, "cost": rounded(marked.slip.cost)}
    return step_record(marked.step) | {"on_route": marked.on_route, "slip": slip}


def _marks(marked: Script | QuestionMark) -> Record:
    lowest, highest = map(rounded, marked.range)
    return {
        "score": _score(marked.score),
        "max_score": rounded(marked.out_of),
        "lowest": lowest,
        "highest": highest,
    }


def _score(score: Fraction | None) -> float | None:
    return None if score is None else rounded(score)


def _override(override: Override | None) -> Record | None:
    return None if override is None else {"score": rounded(override.score), "reason": override.reason}
