"""Choosing the size letters and the free indices."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

from stepcheck import terms as t
from stepcheck.evidence.conditions import Condition, Unmet, fresh_scope
from stepcheck.evidence.failures import TrialBudget, Undefined
from stepcheck.evidence.generate.assignment import World
from stepcheck.evidence.generate.drawing import GENERIC, Drawer
from stepcheck.evidence.problem import TrialProblem
from stepcheck.terms import Node, Statement, Term

Sizes = dict[Node, int]
_LARGEST_LITERAL = 2000
_REPAIRS = 40


class SizeChooser:
    def __init__(self, problem: TrialProblem) -> None:
        self.problem = problem
        statements = (problem.claim, *problem.conditions, *problem.laws)
        mentioned = [problem.names_in(part) for part in statements]
        names = dict.fromkeys(name for part in mentioned for name in part)
        self.indices = [name for name in names if isinstance(name, t.Index)]
        self.letters = [name for name in names if isinstance(name, t.Count)]
        if len(self.letters) > 1:
            self.letters.sort(key=self._rank)
        self.rules = [
            given
            for given, part in zip(problem.conditions, mentioned[1:], strict=False)
            if all(isinstance(name, t.Count | t.Index) for name in part)
        ]
        self.reaches = list(self._presumptions()) if t.Member in problem.kinds else []
        """Of each list, one statement at least is presumed to hold."""
        stated = [*self.rules, *(statement for options in self.reaches for statement in options)]
        places = [part for node in problem.nodes if type(node) is t.Entry for part in (node.row, node.col)]
        numbers = (n.value for part in (*stated, *places) for n in t.walk(part) if isinstance(n, t.Number))
        self.literals = sorted({int(number) for number in numbers if 2 < number < _LARGEST_LITERAL})

    def _rank(self, letter: t.Count) -> int:
        """Dimensions come before numbers of rows and of observations, which usually must be larger."""
        shapes = [n.size for n in self.problem.nodes if isinstance(n, t.Var | t.Family)]
        if not any(letter.dim in shape for shape in shapes):
            return 2
        return int(any(s.rows == letter.dim and not s.is_square and s.cols is not t.ONE for s in shapes))

    def _presumptions(self) -> Iterator[list[Statement]]:
        """A member with a literal or a free index is presumed to lie in a range of its family."""
        nodes = self.problem.nodes
        binders = [node for node in nodes if isinstance(node, t.ForAll | t.Series)]
        for member in (node for node in nodes if isinstance(node, t.Member) and binders):
            for slot, index in enumerate(member.indices):
                if isinstance(index, t.Number) or index in self.indices:
                    over = [b for b in binders if self._runs_over(b, member.family, slot, index)]
                    ranges = [binder for binder in over if isinstance(binder, t.ForAll)] or over
                    if isinstance(index, t.Number):
                        ranges = [binder for binder in ranges if not isinstance(binder.last, t.Number)]
                    if ranges:
                        yield [_within(index, binder) for binder in ranges]

    def _runs_over(self, binder: t.ForAll | t.Series, family: t.Family, slot: int, index: Term) -> bool:
        limits = [name for limit in (binder.first, binder.last) for name in self.problem.names_in(limit)]
        return all(name in self.letters for name in limits) and any(
            isinstance(node, t.Member)
            and node.family == family
            and node.indices[slot:][:1] == (binder.index,)
            for node in t.walk(binder.body)
        )

    def rising(self, least: int, step: int = 1) -> Sizes:
        """Distinct sizes, in the order in which inverses are likeliest to exist."""
        return {letter: least + step * k for k, letter in enumerate(self.letters)}

    def scattered(self, random: Random, least: int, most: int) -> Sizes:
        return {letter: random.randint(least, most) for letter in self.letters}

    def admissible(self, wish: Sizes, random: Random, budget: TrialBudget) -> Sizes:
        """Sizes that the givens allow, near to those wished for, and values for the free indices."""
        # A wish may be an earlier trial's, in which an index was 0 or less.
        wished = [max(1, size) for size in wish.values()] or [3]
        sizes, most = dict(wish), max(wished)
        for index in self.indices:
            sizes[index] = random.randint(1, random.choice((min(wished), most)))
        if self.literals and random.random() < 0.3:
            sizes.update({letter: max(sizes[letter], min(self.literals[-1], 12)) for letter in self.letters})
        attempt = 0
        while self.rules or self.reaches:
            scope = fresh_scope(World(self.problem, sizes, Drawer(random, GENERIC), budget))
            options = (*([rule] for rule in self.rules), *self.reaches)
            failed = next((o[0] for o in options if not any(Condition(s).truth(scope) for s in o)), None)
            if failed is None:
                break
            if not (names := self.problem.names_in(failed)) or (attempt := attempt + 1) > _REPAIRS:
                raise Unmet(failed)
            name = random.choice(names)
            nearby = [number + step for number in self.literals for step in (0, 1)]
            choices = [
                sizes[name] + 1,
                random.randint(1, most + attempt // 4),
                *random.choices(nearby or [1]),
            ]
            value = random.choice(choices)
            if isinstance(failed, t.Relation) and name in failed.children and attempt % 3 < 2:
                try:
                    other = scope.whole(failed.right if name == failed.left else failed.left, {})
                    value = other + (failed.operator in ("<", ">", "!=")) * (
                        1 if other >= sizes[name] else -1
                    )
                except Undefined:
                    pass
            sizes = {**sizes, name: max(value, 1) if isinstance(name, t.Count) else value}
        return sizes


def _within(index: Term, binder: t.ForAll | t.Series) -> Statement:
    reached = index <= binder.last
    return reached if isinstance(index, t.Number) else t.And((binder.first <= index, reached))
