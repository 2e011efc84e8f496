"""A `WrittenQuestion` goes in, and a `Question` comes out once each step of its model answer holds."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from stepcheck import terms as t
from stepcheck.errors import InputError
from stepcheck.grading.links import holds, judged, judgement_of, linked, mirrored, sign_of
from stepcheck.grading.rubrics.file import WrittenQuestion
from stepcheck.grading.rubrics.open_constants import left_open, open_link
from stepcheck.grading.rubrics.question import Question, Stage, UpTo, usual_slip_cost
from stepcheck.grading.similarity.matcher import IDENTICAL, START, Matcher
from stepcheck.grading.similarity.spellings import find_name, is_estimate
from stepcheck.reading import read_statement
from stepcheck.results.derivation import LinkResult
from stepcheck.results.judgement import Judgement


class UnsoundRubric(InputError):
    """A step of the model answer is wrong or cannot be checked. The writers can show why."""

    def __init__(self, place: str, link: LinkResult) -> None:
        verdict = "cannot be checked" if not link.verdict.is_wrong else f"is {link.verdict}"
        super().__init__(f"{place} {verdict}, so nothing was marked or written")
        self.link = link


def verified_question(written: WrittenQuestion, preambles: Sequence[Path] = ()) -> Question:
    return _Verifier(written, preambles).question()


class _Verifier:
    """Verifies one question, as a chain or as an argument.

    It is a chain if the start is a term, and the goal is a term or a relation with the start on one side.
    """

    def __init__(self, written: WrittenQuestion, preambles: Sequence[Path]) -> None:
        self._written, self._preambles = written, preambles
        lines = {"the start": written.start, "the goal": written.goal}
        lines |= {f"milestone {n}": latex for n, latex in enumerate(written.milestones, 1)}
        read = read_statement([*written.given, *written.cite], lines, written.place, preambles)
        self._notation = read.notation
        self._up_to, self._lines = left_open(written, read)
        self._model: list[LinkResult] = []

    def question(self) -> Question:
        written = self._written
        self._check_citations()
        solved = self._solved_for()
        start, goal, *milestones = (t.substitute(line, solved) for line in self._lines)
        start, goal = self._without_subject(start, goal)
        sign = "="
        if self._up_to is not None and isinstance(start, t.Term):
            forms = self._open_chain(start, milestones, goal, self._up_to)
        elif isinstance(start, t.Term) and (chained := self._as_link(start, goal)):
            sign, end = chained
            forms = self._chain(start, sign, end, milestones, like=goal)
        else:
            start = t.equal(start, start) if isinstance(start, t.Term) else start
            assert isinstance(start, t.Statement)
            forms = self._argument(start, milestones, goal)
        shares = written.milestone_marks or (written.marks / len(forms),) * len(milestones)
        stages = tuple(map(Stage, forms, (*shares, written.marks - sum(shares))))
        question = Question(
            name=written.name,
            text=written.text,
            notation=self._notation,
            start=start,
            sign=sign,
            stages=stages,
            model=tuple(self._model),
            slip_cost=usual_slip_cost(written.marks) if written.slip_cost is None else written.slip_cost,
            aliases={new.name: old.name for new, old in solved.items()} | dict(written.aliases),
            one_step=written.one_step,
            may_skip=written.may_skip,
            up_to=self._up_to,
            find=tuple(map(self._defined, written.find)),
        )
        return self._without_repeats(question)

    def _without_subject(self, start: t.Node, goal: t.Node) -> tuple[t.Node, t.Node]:
        """A start such as Q = (y - Xb)'(y - Xb) may only say what Q is. The question is then a chain."""
        if not (isinstance(start, t.Relation) and start.operator == "="):
            return start, goal
        if isinstance(goal, t.Statement) and (sign_of(goal) is None or goal.children[0] != start.left):
            return start, goal
        chained = goal if isinstance(goal, t.Term) else goal.func(start.right, *goal.children[1:])
        if self._is_identity(start):
            return start.right, chained
        givens = self._notation.givens
        if isinstance(name := start.left, t.Var) and not any(
            name in t.free_names(each) for each in (start.right, *chained.children[1:], *givens)
        ):
            self._notation = replace(self._notation, givens=(*givens, t.Define(name, start.right)))
            return start.right, chained
        return start, goal

    def _solved_for(self) -> dict[t.Var, t.Var]:
        """An equation in β may be solved by a goal in β̂, which is then the same unknown."""
        start, goal, *_ = self._lines
        solution = goal.children[0] if isinstance(start, t.Statement) and goal.children else None
        givens = self._notation.givens
        names = t.underlying_names(start, t.definitions(givens))
        if (
            not isinstance(solution, t.Var)
            or solution in names
            or any(solution in t.free_names(g) for g in givens)
        ):
            return {}
        unknowns = (name for name in names if isinstance(name, t.Var) and name.shape == solution.shape)
        unknown = next((name for name in unknowns if is_estimate(solution.name, name.name)), None)
        return {} if unknown is None else {solution: unknown}

    def _check_citations(self) -> None:
        """A cited result need not be provable here, but it must not be false."""
        written = self._written
        for number, latex in enumerate(written.cite, 1):
            role = f"cited result {number}"
            notation, (cited,), _ = read_statement(
                written.given, {role: latex}, written.place, self._preambles
            )
            assert isinstance(cited, t.Statement)
            if (judgement := judgement_of(cited, notation.givens)).verdict.is_wrong:
                raise self._unsound(role, cited, judgement)

    def _is_identity(self, statement: t.Statement) -> bool:
        return holds(judgement_of(statement, self._notation.givens))

    def _as_link(self, start: t.Term, line: t.Node) -> tuple[str, t.Term] | None:
        """How the line says that the start stands to another term, and that term."""
        if isinstance(line, t.Term):
            return "=", line
        if (sign := sign_of(line)) is None:
            return None
        assert isinstance(line, t.Relation | t.Proportional)
        if line.right == start:
            return mirrored(sign), line.left
        is_start = line.left == start or (
            line.left.shape == start.shape and self._is_identity(t.equal(start, line.left))
        )
        return (sign, line.right) if is_start else None

    def _chain(
        self, start: t.Term, sign: str, goal: t.Term, milestones: list[t.Node], like: t.Node
    ) -> list[t.Node]:
        claim, judgement = judged([linked(start, sign, goal, like)], self._notation.givens)
        if not holds(judgement):
            raise self._unsound("the step from the start to the goal", claim, judgement)
        forms: list[t.Node] = []
        last = start
        for role, line in self._roles(milestones, goal):
            if (chained := self._as_link(start, line)) is None:
                assert isinstance(line, t.Statement)
                forms.append(line)
                self._verify(role, [line])
                continue
            links = [linked(last, each, chained[1], like) for each in dict.fromkeys((sign, "="))]
            last = self._verify(f"the step to {role}", links[::-1], shown=links[0]).children[1]
            forms.append(last)
        return forms

    def _open_chain(self, start: t.Term, milestones: list[t.Node], goal: t.Node, up_to: UpTo) -> list[t.Node]:
        forms: list[t.Node] = [start]
        for role, line in self._roles(milestones, goal):
            last, term = forms[-1], line if isinstance(line, t.Term) else line.children[1]
            assert isinstance(last, t.Term) and isinstance(term, t.Term)
            self._keep(f"the step to {role}", *open_link(last, term, up_to, self._notation.givens))
            forms.append(term)
        return forms[1:]

    def _defined(self, latex: str) -> t.Node:
        defined = (n for n in t.definitions(self._notation.givens) if isinstance(n, t.Var | t.Function))
        if (name := find_name(latex, defined)) is None:
            problem = f"`find` names {latex}, so a given must define its value, as in '{latex} := ...'"
            raise InputError(f"{self._written.place}: {problem}")
        return name

    def _argument(self, start: t.Statement, milestones: list[t.Node], goal: t.Node) -> list[t.Node]:
        if isinstance(goal, t.Term):
            raise InputError(f"{self._written.place}: the start is a statement, so the goal must be one too")
        last = start
        for role, line in self._roles(milestones, goal):
            if isinstance(line, t.Statement):
                self._verify(f"the step to {role}", [t.Implies(last, line), t.Implies(start, line)])
                last = line
        return [*milestones, goal]

    @staticmethod
    def _roles(milestones: list[t.Node], goal: t.Node) -> list[tuple[str, t.Node]]:
        return [*((f"milestone {n}", line) for n, line in enumerate(milestones, 1)), ("the goal", goal)]

    def _verify(
        self, role: str, readings: list[t.Statement], shown: t.Statement | None = None
    ) -> t.Statement:
        """Add the first reading that holds to the model answer. If none does, report `shown` as failing."""
        claim, judgement = judged(readings, self._notation.givens)
        if shown is not None and not holds(judgement):
            claim, judgement = judged([shown], self._notation.givens)
        return self._keep(role, claim, judgement)

    def _keep(self, role: str, claim: t.Statement, judgement: Judgement) -> t.Statement:
        if not holds(judgement):
            raise self._unsound(role, claim, judgement)
        before = self._model[-1].statement if self._model else None
        continues = before is not None and before.children[1:2] == claim.children[:1]
        self._model.append(LinkResult(claim, "", judgement, continues))
        return claim

    def _unsound(self, role: str, claim: t.Statement, judgement: Judgement) -> UnsoundRubric:
        return UnsoundRubric(f"{self._written.place}: {role}", LinkResult(claim, "", judgement))

    def _without_repeats(self, question: Question) -> Question:
        """Drop each milestone that repeats the start or a later stage, and pass its marks to the next."""
        matcher = Matcher(question)
        if matcher.likeness(question.goal, START) == IDENTICAL:
            raise InputError(f"{self._written.place}: the goal is the start, so there is nothing to derive")
        stages: list[Stage] = []
        carried = Fraction(0)
        for place, stage in enumerate(question.stages):
            others = (START, *range(place + 1, matcher.goal + 1))
            if place < matcher.goal and any(
                matcher.likeness(stage.form, other) == IDENTICAL for other in others
            ):
                carried += stage.marks
            else:
                stages.append(replace(stage, marks=stage.marks + carried))
                carried = Fraction(0)
        worth = {stage.form: float(stage.marks) for stage in stages}
        # An argument has no link for a milestone that is an expression.
        is_chain = isinstance(question.start, t.Term)
        forms = (s.form for s in question.stages if is_chain or isinstance(s.form, t.Statement))
        model = (replace(link, marks=worth.pop(f, 0)) for link, f in zip(question.model, forms, strict=True))
        return replace(question, stages=tuple(stages), model=tuple(model))
