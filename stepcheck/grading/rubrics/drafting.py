"""From a checked model solution to the questions of a rubric: one for each part that has a derivation."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from stepcheck import terms as t
from stepcheck.errors import InputError
from stepcheck.grading.links import linked, sign_of
from stepcheck.grading.rubrics.file import WrittenQuestion
from stepcheck.grading.rubrics.verifying import verified_question
from stepcheck.reading import Passage, Transcript
from stepcheck.results.document import Given, Step
from stepcheck.results.judgement import Verdict

MOST_MILESTONES = 3
_MARKS = re.compile(r"[(\[]?\s*(\d{1,3}(?:\.\d+)?)\s*(?:marks?|points?|pts?)\b\.?\s*[)\]]?", re.IGNORECASE)
_TASK = re.compile(r"(?:^|[.?]\s+)((?:Show|Prove|Find|Derive|Compute|Calculate|Verify|Give)\b[^.?$]*[.?])")


@dataclass(frozen=True)
class DraftQuestion:
    question: WrittenQuestion
    guessed: frozenset[str]
    """The givens that were inferred from use."""
    problem: str = ""
    """Why it cannot be used as it stands."""


@dataclass
class _Section:
    title: str
    text: str = ""
    steps: list[Step] = field(default_factory=list)


@dataclass
class _Derivation:
    lines: list[t.Node]
    """The expressions of a chain, or the statements of an argument."""
    steps: list[Step]


def draft_questions(
    solution: Transcript, steps: Sequence[Step], marks: Fraction
) -> tuple[list[DraftQuestion], list[str]]:
    """The questions, and the titles of parts with no derivation. `marks` is for a part that states none."""
    drafts, without = list[DraftQuestion](), []
    for section in _sections(solution.passages, steps):
        found = _derivations(section.steps)
        if found:
            names = {draft.question.name.casefold() for draft in drafts}
            drafts.append(_verified(_draft(section, _main(found), _name(section.title, names), marks)))
        elif section.title and section.text.strip():
            without.append(section.title)
    return drafts, without


def _sections(passages: Sequence[Passage], steps: Sequence[Step]) -> list[_Section]:
    sections, waiting = [_Section("")], list(steps)
    for passage in passages:
        span = passage.span
        if passage.opens_part:
            sections.append(_Section(passage.text))
        sections[-1].text += (
            passage.text if passage.kind == "words" else "$" * (passage.kind == "mathematics")
        )
        inside = (s for s in waiting if s.span.shares_source(span) and span[1:3] <= s.span[1:3] < span[3:5])
        sections[-1].steps += inside if passage.kind == "mathematics" else ()
    return sections


def _derivations(steps: Sequence[Step]) -> list[_Derivation]:
    found: list[_Derivation] = []
    above: t.Statement | None = None
    for step in steps:
        if (statement := step.statement) is None:
            continue
        last = found[-1] if found and above is found[-1].steps[-1].statement else None
        premise, conclusion = _inference(step, statement, above)
        if step.verdict is Verdict.ASSUMED:
            pass
        elif premise is not None:
            if last is None or not isinstance(last.lines[0], t.Statement):
                found.append(last := _Derivation([premise], []))
            last.lines.append(conclusion)
            last.steps.append(step)
        elif sign_of(statement) is not None and not _is_definition(step, statement):
            left, right = statement.children[:2]
            if last is None or left not in (last.lines[0], last.lines[-1]):
                found.append(last := _Derivation([left], []))
            # A result that was announced is reached again.
            last.lines[1:] = [*(line for line in last.lines[1:] if line != right), right]
            last.steps.append(step)
        above = statement
    return found


def _inference(step: Step, statement: t.Statement, above: t.Statement | None) -> tuple[t.Node | None, t.Node]:
    """The premise and the conclusion. A step that holds by itself has no premise."""
    if isinstance(statement, t.Implies | t.Iff):
        premise, conclusion = (t.conjuncts([each])[-1] for each in statement.children)
        return premise, conclusion
    row = above.children[1] if isinstance(above, t.Implies | t.Iff) else above
    return (row if row in step.judgement.used else None), statement


def _is_definition(step: Step, statement: t.Statement) -> bool:
    return any(isinstance(u, t.Define) and u.children == statement.children for u in step.judgement.used)


def _main(found: Sequence[_Derivation]) -> _Derivation:
    """The last one, since lemmas come first, unless it is only a short remark."""
    longest = max(len(each.steps) for each in found)
    return next(each for each in reversed(found) if 2 * len(each.steps) > longest)


def _name(title: str, taken: set[str]) -> str:
    name = _MARKS.sub("", title).strip(" .:") or f"Q{len(taken) + 1}"
    names = (name if number == 1 else f"{name} ({number})" for number in range(1, len(taken) + 2))
    return next(each for each in names if each.casefold() not in taken)


def _draft(section: _Section, derivation: _Derivation, name: str, marks: Fraction) -> DraftQuestion:
    start, *between, goal = derivation.lines
    if isinstance(start, t.Term) and isinstance(goal, t.Term):
        links = [step.statement for step in derivation.steps if step.statement is not None]
        if weaker := [link for link in links if sign_of(link) != "="]:
            goal = linked(start, sign_of(weaker[0]) or "=", goal, weaker[0])
    count = min(len(between), MOST_MILESTONES)
    milestones = [between[(2 * k + 1) * len(between) // (2 * count)] for k in range(count)]
    givens = list(_givens(derivation))
    stated = _MARKS.search(section.title) or _MARKS.match(section.text.strip())
    task = _TASK.search(section.text)
    question = WrittenQuestion(
        place=name,
        name=name,
        marks=Fraction(stated[1]) if stated and Fraction(stated[1]) else marks,
        given=tuple(given.latex for given in givens),
        start=str(start),
        goal=str(goal),
        milestones=tuple(map(str, milestones)),
        text=" ".join(task[1].split()) if task else "",
        one_step=not between,
        may_skip=bool(between),
    )
    return DraftQuestion(question, frozenset(given.latex for given in givens if given.origin == "inferred"))


def _givens(derivation: _Derivation) -> Iterator[Given]:
    """What its steps used, apart from its own lines.

    Steps may guess different shapes for a name. What the text says comes first, and then that it is a number.
    """
    seen = {str(line) for line in derivation.lines}
    givens = (given for step in derivation.steps for given in step.givens if given.origin != "earlier step")
    for given in sorted(givens, key=lambda each: (each.origin == "inferred") * (1 + ("^" in _space(each)))):
        if (subject := given.latex.removesuffix(_space(given))) not in seen:
            seen.update((subject, subject.partition(" := ")[0]) if given.origin != "inferred" else (subject,))
            yield given


def _space(given: Given) -> str:
    return "".join(given.latex.partition(r" \in ")[1:])


def _verified(draft: DraftQuestion) -> DraftQuestion:
    """The draft without milestones that only repeat another line, or with the reason why it fails."""
    written = draft.question
    try:
        kept = {str(stage.form) for stage in verified_question(written).stages}
    except InputError as error:
        problem = str(error).removeprefix(f"{written.place}: ").partition(", so nothing was")[0]
        return replace(draft, problem=problem)
    if len(kept) <= len(written.milestones):
        written = replace(written, milestones=tuple(each for each in written.milestones if each in kept))
    return replace(draft, question=written)
