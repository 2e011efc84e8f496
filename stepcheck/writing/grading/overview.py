"""The class at a glance: as a page, and in a terminal."""

from collections.abc import Sequence

from stepcheck.grading.classwide import CommonError, by_kind, common_errors, mean
from stepcheck.grading.marks import QuestionMark, Script, rounded
from stepcheck.grading.rubrics.question import Rubric
from stepcheck.writing.derivation import link_chain
from stepcheck.writing.grading.feedback import working_chain
from stepcheck.writing.grading.wording import kind_of_error, mark_range, out_of, task
from stepcheck.writing.judgement import statement_row
from stepcheck.writing.numbers import counted
from stepcheck.writing.page import (
    Block,
    Bullets,
    Card,
    Cell,
    Chain,
    Details,
    Mark,
    Page,
    Paragraph,
    Section,
    Table,
    Tone,
    plain,
)
from stepcheck.writing.steps import diagnosis

_TONES: dict[str, Tone] = {"marked": "good", "overridden": "neutral", "to review": "open"}
_MOST_QUESTION_COLUMNS = 6
_MOST_TERMINAL_ROWS = 40
_MOST_ERRORS_OF_A_KIND = 10


def class_page(scripts: Sequence[Script], rubric: Rubric) -> Page:
    errors = common_errors(scripts)
    blocks: list[Block] = [
        Paragraph(headline(scripts), style="key"),
        Section("To review", _review(scripts)),
        Section("Common errors", _errors(errors)),
        Section("Marks", [_marks(scripts, rubric)]),
        Section("Questions", _questions(scripts, rubric)),
    ]
    return Page(plain(rubric.title), blocks, "For the instructor: this page names students.", contents=True)


def summary(scripts: Sequence[Script], rubric: Rubric) -> list[Block]:
    blocks: list[Block] = [_marks(scripts, rubric)] if len(scripts) <= _MOST_TERMINAL_ROWS else []
    if errors := common_errors(scripts):
        blocks.append(_kinds(errors))
    if waiting := [script for script in scripts if script.undecided]:
        items = [f"{plain(script.student.name)}: {script.undecided[0].doubts[0]}" for script in waiting]
        blocks.append(Details("To review", [Bullets(items[:_MOST_TERMINAL_ROWS])]))
    return [*blocks, Paragraph(headline(scripts))]


def headline(scripts: Sequence[Script]) -> str:
    waiting = sum(script.score is None for script in scripts)
    average = mean([script.score for script in scripts])
    marked = f"{len(scripts) - waiting:,} marked"
    if average is not None:
        marked += f" (mean {rounded(average)} out of {rounded(scripts[0].out_of)})"
    return f"{counted(len(scripts), 'submission')}: {marked}, {waiting:,} to review."


def _marks(scripts: Sequence[Script], rubric: Rubric) -> Table:
    shown = range(len(rubric.questions) if 1 < len(rubric.questions) <= _MOST_QUESTION_COLUMNS else 0)
    header = [
        "Student",
        *(plain(rubric.questions[at].name) for at in shown),
        f"Out of {rounded(scripts[0].out_of)}",
    ]
    rows: list[list[Cell]] = [
        [
            plain(s.student.name),
            *("" if s.override else mark_range(s.questions[at]) for at in shown),
            mark_range(s),
            Mark(_TONES[s.status], s.status),
        ]
        for s in scripts
    ]
    return Table([*header, "Status"], rows, align="l" + "r" * (len(shown) + 1))


def _review(scripts: Sequence[Script]) -> list[Block]:
    cards: list[Block] = [
        _review_card(script, question)
        for script in scripts
        if not _is_unopened(script)
        for question in script.undecided
    ]
    cards += [
        Card(
            plain(script.student.name),
            [Bullets(script.undecided[0].doubts), _file(script)],
            Mark("open", out_of(script)),
        )
        for script in scripts
        if _is_unopened(script)
    ]
    advice = "Type each mark into review.csv, with a reason if you wish, and run the command again."
    return [Paragraph(advice), *cards] if cards else [Paragraph("Every mark is decided.")]


def _file(script: Script) -> Paragraph:
    return Paragraph(plain(script.student.path), style="quiet")


def _is_unopened(script: Script) -> bool:
    return bool(script.undecided) and not any(question.stages for question in script.questions)


def _review_card(script: Script, question: QuestionMark) -> Card:
    blocks: list[Block] = [Bullets(question.doubts), _file(script)]
    if question.steps:
        blocks.append(Details("The working, as it was read", [working_chain(question.steps)]))
    return Card(plain(f"{script.student.name}, {question.question}"), blocks, Mark("open", out_of(question)))


def _kinds(errors: Sequence[CommonError]) -> Table:
    rows = [
        [kind_of_error(kind), str(count), str(sum(error.kind == kind for error in errors))]
        for kind, count in by_kind(errors).items()
    ]
    return Table(["Kind of error", "Slips", "Different ones"], rows, align="lrr")


def _errors(errors: Sequence[CommonError]) -> list[Block]:
    if not errors:
        return [Paragraph("No slip was found.")]
    blocks: list[Block] = [_kinds(errors)]
    for kind in by_kind(errors):
        alike = [error for error in errors if error.kind == kind]
        cards: list[Block] = [_error_card(error) for error in alike[:_MOST_ERRORS_OF_A_KIND]]
        if rest := alike[_MOST_ERRORS_OF_A_KIND:]:
            cards.append(Paragraph(f"The other {len(rest):,} are in errors.csv."))
        blocks.append(Section(kind_of_error(kind), cards))
    return blocks


def _error_card(error: CommonError) -> Card:
    step = error.example
    rows = [] if step.statement is None else [statement_row(step.statement, mark=Mark.of(step.verdict))]
    blocks: list[Block] = [
        Chain(rows),
        Details("Why it is wrong", diagnosis(step)),
        Paragraph(plain(", ".join(error.students)), style="quiet"),
    ]
    return Card(f"{counted(len(error.students), 'student')}, in {plain(error.question)}", blocks)


def _questions(scripts: Sequence[Script], rubric: Rubric) -> list[Block]:
    cards: list[Block] = []
    for at, question in enumerate(rubric.questions):
        average = mean([script.questions[at].score for script in scripts])
        title = plain(question.name) + ("" if average is None else f": mean {rounded(average)}")
        model = link_chain(question.model)
        blocks: list[Block] = [*task(question), Details("The verified model answer", [model])]
        cards.append(Card(f"{title} out of {rounded(question.marks)}", blocks))
    return cards
