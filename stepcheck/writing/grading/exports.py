"""The marks for other programs: CSV tables, JSON, and Gradescope's results."""

from collections.abc import Sequence
from fractions import Fraction

from stepcheck.grading.classwide import CommonError, common_errors
from stepcheck.grading.gradebooks.cells import as_csv
from stepcheck.grading.gradebooks.overrides import REVIEW_HEADINGS, Overrides
from stepcheck.grading.marks import MarkedStep, Override, QuestionMark, Script, rounded
from stepcheck.writing.grading.wording import total
from stepcheck.writing.records import Record, step_record
from stepcheck.writing.render.terminal import to_plain

_ERROR_HEADINGS = ("kind", "count", "question", "step", "students")


def gradebook(scripts: Sequence[Script]) -> str:
    """A mark that is undecided is an empty cell."""
    names = [question.question for question in scripts[0].questions]
    header = ["student", "score", "max_score", "lowest", "highest", "status", *names, "path"]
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


def review_list(scripts: Sequence[Script], typed: Overrides) -> str:
    """The marks that were `typed` into the last list stay in this one."""
    rows: list[list[object]] = []
    for script in scripts:
        name, path = script.student.name, script.student.path
        for each in script.questions:
            own = typed.marks.get((name, each.question))
            if own or each in script.undecided:
                bounds = map(rounded, (each.lowest, each.highest, each.out_of))
                rows.append([name, each.question, *_typed(own), *bounds, _why(each), path])
        if own := typed.marks.get((name, None)):
            rows.append([name, None, *_typed(own), None, None, rounded(script.out_of), None, path])
    return _for_a_spreadsheet([REVIEW_HEADINGS, *rows])


def _typed(override: Override | None) -> tuple[float | None, str | None]:
    return (rounded(override.score), override.reason) if override else (None, None)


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
            "score": rounded(question.range[0]),
            "max_score": rounded(question.out_of),
            "output": text,
            "output_format": "text",
            "visibility": visibility,
            "extra_data": _marks(question),
        }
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
        | {"summary": question.summary, "review": list(question.doubts) if question.score is None else []}
        | {"override": _override(question.override), "letters": dict(question.letters)}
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


def _why(question: QuestionMark) -> str:
    return to_plain(" ".join(question.doubts))
