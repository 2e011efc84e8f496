"""Marking one student's submission."""

from collections.abc import Sequence
from dataclasses import replace

from stepcheck.grading.alignment.answer import Answer, answer, in_doubt, widened
from stepcheck.grading.alignment.letters import read_working
from stepcheck.grading.marks import NO_MARKS, QuestionMark, Script, Student
from stepcheck.grading.remarks import excerpt, marked_steps
from stepcheck.grading.rubrics.question import Question, Rubric
from stepcheck.grading.submissions.intake import Submission
from stepcheck.grading.submissions.parts import Part, headed, open_files
from stepcheck.terms import Term

MAX_RELATIONS = 1000
_WHOLE = "What is this answer worth? Open the submission to mark it."


def mark(submission: Submission, rubric: Rubric) -> Script:
    files, unopened = open_files(submission.files, rubric.preambles)
    if sum(passage.relations for file in files for passage in file.passages) > MAX_RELATIONS:
        return unmarked(
            submission.student, rubric, [f"It has more than the limit of {MAX_RELATIONS:,} steps."]
        )
    if not files:
        return unmarked(submission.student, rubric, unopened)
    paper = _Paper(files, rubric.questions)
    answers = paper.answers()
    taken = {span for found in answers.values() for span in found.spans}
    marks = []
    for question, found in answers.items():
        found = in_doubt(found, [*unopened, *_by_analogy(question, answers)])
        scored = found.scored
        is_alone = len(answers) == 1 or paper.is_section(found.part)
        marks.append(
            QuestionMark(
                question.name,
                question.marks,
                scored.lowest,
                scored.highest,
                scored.summary,
                tuple(scored.doubts),
                tuple(replace(each, label=question.label(at)) for at, each in enumerate(scored.stages)),
                marked_steps(found, others=taken - found.spans if is_alone else None),
                dict(found.working.aliases),
                is_attempted=bool(scored.route.hops),
                decision=next(iter(scored.doubts), ""),
                likeness=" ".join([question.name, *(stage.outcome for stage in scored.stages)]),
                excerpt=excerpt(found.part),
            )
        )
    return Script(submission.student, tuple(marks))


def unmarked(student: Student, rubric: Rubric, doubts: Sequence[str]) -> Script:
    """All of it is left to a person."""
    summary = "It could not be marked automatically."
    marks = (
        QuestionMark(q.name, q.marks, NO_MARKS, q.marks, summary, tuple(doubts), decision=_WHOLE)
        for q in rubric.questions
    )
    return Script(student, tuple(marks))


class _Paper:
    """Headings help to find an answer, but one that stands under the wrong heading, or none, is found too."""

    def __init__(self, files: Sequence[Part], questions: Sequence[Question]) -> None:
        names = [question.name for question in questions]
        self._questions = questions
        self._sections = {file: headed(file, names) if len(names) > 1 else {} for file in files}

    def answers(self) -> dict[Question, Answer]:
        first = {question: self._attempts(question) for question in self._questions}
        found = {question: _best(attempts) for question, attempts in first.items()}
        settled: list[Answer] = []
        # A line belongs to the question that it answers best.
        for question in sorted(found, key=lambda each: _claim(found[each])):
            if len(found) > 1 and (not found[question].is_full or _is_borrowed(found[question], settled)):
                rivals = (each for each in found.values() if each.has_a_claim)
                taken = {span for each in rivals for span in each.spans} - found[question].spans
                taken.update(span for each in settled for span in each.spans)
                inherited = _wrong_results(found, question)
                asked = replace(question, one_step=True) if _is_corollary(question, found) else question
                attempts = [*first[question], *self._under_other_headings(question, found[question])]
                found[question] = _best(
                    [
                        answer(self._own(each, found), each.working.on(asked).apart_from(taken, inherited))
                        for each in attempts
                    ]
                )
            if found[question].has_a_claim:
                settled.append(found[question])
        return found

    def is_section(self, part: Part) -> bool:
        return any(part in sections.values() for sections in self._sections.values())

    def _attempts(self, question: Question) -> list[Answer]:
        parts = (sections.get(question.name, file) for file, sections in self._sections.items())
        return [answer(part, read_working(part, question)) for part in parts]

    def _under_other_headings(self, question: Question, found: Answer) -> list[Answer]:
        """The whole of each file, where it has working that the question's own section lacks."""
        if found.scored.is_complete:
            return []
        files = [file for file, sections in self._sections.items() if question.name in sections]
        attempts = (answer(file, read_working(file, question)) for file in files)
        return [
            each for each in attempts if each.spans - found.spans and each.scored.lowest > found.scored.lowest
        ]

    def _own(self, attempt: Answer, found: dict[Question, Answer]) -> Part:
        """What cannot be read in the section of another question that is answered there is no doubt here."""
        sections = self._sections.get(attempt.part, {})
        answered = [
            sections[q.name] for q, each in found.items() if q.name in sections and each.scored.lowest
        ]
        theirs = {passage for section in answered for passage in section.passages}
        if not theirs:
            return attempt.part
        return attempt.part.only(each for each in attempt.part.passages if each not in theirs)


def _best(attempts: Sequence[Answer]) -> Answer:
    best = max(attempts, key=lambda attempt: attempt.rank)
    for attempt in attempts:
        best = widened(best, attempt.scored)
    return best


def _claim(found: Answer) -> tuple[object, ...]:
    """The strongest first."""
    share = found.scored.lowest / found.working.question.marks
    return -share, not found.is_only_stated, len(found.working.aliases)


def _is_borrowed(found: Answer, settled: Sequence[Answer]) -> bool:
    """One argument may answer two questions, but only if its letters mean the same in both."""
    return any(_reads_otherwise(other, found) for other in settled if other.spans & found.spans)


def _reads_otherwise(other: Answer, found: Answer) -> bool:
    names = {name.name for name in other.working.question.notation.names}
    return any(
        other.working.aliases.get(theirs, theirs if theirs in names else ours) != ours
        for theirs, ours in found.working.aliases.items()
    )


def _builds_on(question: Question, other: Question, found: dict[Question, Answer]) -> bool:
    gauge, result = found[question].working.gauge, other.goal
    is_result = isinstance(result, Term) and other.start != question.start
    return is_result and any(gauge.uses(stage.form, result) for stage in question.stages)


def _is_corollary(question: Question, found: dict[Question, Answer]) -> bool:
    """Whether it is one step from a result that the student has derived."""
    derived = (other for other, each in found.items() if each.scored.is_complete and each.scored.lowest)
    is_short = question.may_skip and len(question.model) <= 2
    return is_short and any(_builds_on(question, other, found) for other in derived)


def _wrong_results(found: dict[Question, Answer], question: Question) -> list[Term]:
    """What the student got in place of the results of other questions, where this one builds on them."""
    return [
        wrong
        for other, each in found.items()
        if isinstance(wrong := each.scored.route.tip, Term)
        and each.scored.stages[-1].outcome == "followed through"
        and _builds_on(question, other, found)
    ]


def _by_analogy(question: Question, answers: dict[Question, Answer]) -> list[str]:
    """Whether "similarly" is enough is for a person to say."""
    found = answers[question]
    if found.scored.highest:
        return []
    return [
        f"It is not worked out, but {other.name}, which has the same start, is. Does that argument cover it?"
        for other, each in answers.items()
        if each.scored.lowest and other.start == question.start
        if found.is_only_stated or other.goal == question.goal
    ]
