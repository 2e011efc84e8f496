"""From a submission to a `Script` of marks. Each line is given to the question that it answers."""

from collections.abc import Sequence
from dataclasses import replace

from stepcheck.grading.alignment.aliases import read_working
from stepcheck.grading.answers import Answer, answer, best_of, in_doubt
from stepcheck.grading.doubts import Decision, Doubt
from stepcheck.grading.marks import NO_MARKS, QuestionMark, Script, Student
from stepcheck.grading.remarks import excerpt, marked_steps
from stepcheck.grading.rubrics.question import Question, Rubric
from stepcheck.grading.submissions.intake import Submission
from stepcheck.grading.submissions.parts import DocumentPart, headed, open_files
from stepcheck.span import Span
from stepcheck.terms import Term

MAX_RELATIONS = 1000


def mark(submission: Submission, rubric: Rubric) -> Script:
    files, unopened = open_files(submission.files, rubric.preambles)
    if sum(passage.relations for file in files for passage in file.passages) > MAX_RELATIONS:
        return unmarked(
            submission.student, rubric, [f"It has more than the limit of {MAX_RELATIONS:,} steps."]
        )
    if not files:
        return unmarked(submission.student, rubric, unopened)
    paper = _AnswerFinder(files, rubric.questions)
    answers = paper.answers()
    taken = {span for found in answers.values() for span in found.used_lines}
    marks = []
    for question, found in answers.items():
        found = in_doubt(
            found, [*(Doubt(Decision.UNOPENED, why) for why in unopened), *_by_analogy(question, answers)]
        )
        scored = found.scored
        decision = scored.doubts[0].decision.value if scored.doubts else ""
        is_alone = len(answers) == 1 or paper.is_section(found.part)
        marks.append(
            QuestionMark(
                question.name,
                question.marks,
                scored.lowest,
                scored.highest,
                scored.summary,
                tuple(doubt.detail for doubt in scored.doubts),
                tuple(scored.stages),
                marked_steps(found, others=taken - found.used_lines.keys() if is_alone else None),
                dict(found.working.aliases),
                is_attempted=bool(scored.route.hops),
                decision=decision,
                review_group=" ".join([question.name, decision, *(stage.outcome for stage in scored.stages)]),
                excerpt=excerpt(found.part),
            )
        )
    return Script(submission.student, tuple(marks))


def unmarked(student: Student, rubric: Rubric, doubts: Sequence[str]) -> Script:
    """A script in which every question is left to a person."""
    summary = "It could not be marked automatically."
    marks = (
        QuestionMark(
            q.name, q.marks, NO_MARKS, q.marks, summary, tuple(doubts), decision=Decision.UNOPENED.value
        )
        for q in rubric.questions
    )
    return Script(student, tuple(marks))


class _AnswerFinder:
    """Headings help to find an answer, but one that stands under the wrong heading, or none, is found too."""

    def __init__(self, files: Sequence[DocumentPart], questions: Sequence[Question]) -> None:
        names = [question.name for question in questions]
        self._questions = questions
        self._sections = {file: headed(file, names) if len(names) > 1 else {} for file in files}

    def answers(self) -> dict[Question, Answer]:
        first = {question: self._attempts(question) for question in self._questions}
        found = {question: best_of(attempts) for question, attempts in first.items()}
        settled: list[Answer] = []
        # A line belongs to the question that it answers best.
        for question in sorted(found, key=lambda each: _precedence(found[each])):
            own = found[question]
            if len(found) > 1 and (not own.is_full or _is_borrowed(own, settled)):
                rivals = [each for each in found.values() if each.is_on_topic and each is not own]
                taken, inherited = _taken(own, rivals, settled), _wrong_results(found, question)
                asked = replace(question, one_step=True) if _is_corollary(question, found) else question
                attempts = [
                    answer(
                        self._own(each, found),
                        each.working.on(asked).apart_from(taken, inherited),
                        bool(rivals) and self._is_shared(each.part),
                    )
                    for each in (*first[question], *self._under_other_headings(question, own))
                ]
                found[question] = best_of(attempts)
            if found[question].is_on_topic:
                settled.append(found[question])
        return found

    def is_section(self, part: DocumentPart) -> bool:
        return any(part in sections.values() for sections in self._sections.values())

    def _is_shared(self, part: DocumentPart) -> bool:
        return len(self._questions) > 1 and not self.is_section(part)

    def _attempts(self, question: Question) -> list[Answer]:
        parts = (sections.get(question.name, file) for file, sections in self._sections.items())
        return [answer(part, read_working(part, question), self._is_shared(part)) for part in parts]

    def _under_other_headings(self, question: Question, found: Answer) -> list[Answer]:
        """The whole of each file, where it has working that the question's own section lacks."""
        if found.scored.is_complete:
            return []
        files = [file for file, sections in self._sections.items() if question.name in sections]
        attempts = (answer(file, read_working(file, question), is_shared=True) for file in files)
        return [
            each
            for each in attempts
            if each.used_lines.keys() - found.used_lines.keys() and each.scored.lowest > found.scored.lowest
        ]

    def _own(self, attempt: Answer, found: dict[Question, Answer]) -> DocumentPart:
        """What cannot be read in the section of another question that is answered there is no doubt here."""
        sections = self._sections.get(attempt.part, {})
        answered = [
            sections[q.name] for q, each in found.items() if q.name in sections and each.scored.lowest
        ]
        theirs = {passage for section in answered for passage in section.passages}
        if not theirs:
            return attempt.part
        return attempt.part.only(each for each in attempt.part.passages if each not in theirs)


def _taken(own: Answer, rivals: Sequence[Answer], settled: Sequence[Answer]) -> set[Span]:
    """The lines that another question relies on more, or as much and was settled first."""
    taken = {hop.line.span for each in settled for hop in each.scored.route.faults} - own.used_lines.keys()
    for rival in rivals:
        is_settled = any(rival is each for each in settled)
        for span, use in rival.used_lines.items():
            if span not in own.used_lines or (use, is_settled) > (own.used_lines[span], False):
                taken.add(span)
    return taken


def _precedence(found: Answer) -> tuple[object, ...]:
    """A sort key that puts first the answer with the strongest claim to its lines."""
    share = found.scored.lowest / found.working.question.marks
    return -share, not found.is_only_stated, len(found.working.aliases)


def _is_borrowed(found: Answer, settled: Sequence[Answer]) -> bool:
    """Whether it shares lines with a settled answer that reads their letters in another way."""
    return any(
        _has_other_aliases(other, found)
        for other in settled
        if other.used_lines.keys() & found.used_lines.keys()
    )


def _has_other_aliases(other: Answer, found: Answer) -> bool:
    names = {name.name for name in other.working.question.notation.names}
    return any(
        other.working.aliases.get(theirs, theirs if theirs in names else ours) != ours
        for theirs, ours in found.working.aliases.items()
    )


def _builds_on(question: Question, other: Question, found: dict[Question, Answer]) -> bool:
    matcher, result = found[question].working.matcher, other.goal
    if not isinstance(result, Term) or other.start == question.start:
        return False
    return any(matcher.uses(stage.form, result) for stage in question.stages)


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
        if isinstance(wrong := each.scored.route.last_node, Term)
        and each.scored.stages[-1].outcome == "followed through"
        and _builds_on(question, other, found)
    ]


def _by_analogy(question: Question, answers: dict[Question, Answer]) -> list[Doubt]:
    """Whether "similarly" is enough is for a person to say."""
    found = answers[question]
    if found.scored.highest:
        return []
    return [
        Doubt(Decision.ANALOGY, f"It is not worked out, but {other.name}, which has the same start, is.")
        for other, each in answers.items()
        if each.scored.lowest and other.start == question.start
        if found.is_only_stated or other.goal == question.goal
    ]
