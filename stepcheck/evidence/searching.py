"""The plan of trials for one claim, and what they add up to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from flint import ctx

from stepcheck import terms as t
from stepcheck.evidence import drawing, showing
from stepcheck.evidence.conditions import Unmet
from stepcheck.evidence.drawing import BINARY, GENERIC, POSITIVE, SMALL, Drawer, Style
from stepcheck.evidence.failures import Budget, Exhausted, NoValue
from stepcheck.evidence.numbers import PRECISION, Truth
from stepcheck.evidence.outcome import Evidence
from stepcheck.evidence.problem import Problem, problems
from stepcheck.evidence.rounding import is_rounded
from stepcheck.evidence.shrinking import complexity, simplified
from stepcheck.evidence.sizes import SizeChooser, Sizes
from stepcheck.evidence.trial import Lopsided, Trial, attempt
from stepcheck.evidence.world import World
from stepcheck.terms import Statement

ENOUGH_TO_SUPPORT = 8
_WORK_PER_TRIAL = 60_000
_STYLES = (GENERIC, SMALL, drawing.SINGULAR, drawing.FRACTIONS, BINARY, POSITIVE, SMALL, drawing.EXTREME)


class Effort(NamedTuple):
    trials: int
    """Stop when the claim has held this often."""
    attempts: int
    work: int


_CROSS_CHECK = Effort(trials=2, attempts=120, work=150_000)
_GLANCE = Effort(trials=8, attempts=24, work=30_000)
_THOROUGH = Effort(trials=48, attempts=160, work=250_000)


def search(claim: Statement, facts: Sequence[Statement], thorough: bool = True) -> Evidence:
    """Look for a counterexample. A search that is not thorough is the cross-check of a proved claim."""
    with ctx.workprec(PRECISION):
        searches = []
        for problem in problems(claim, facts):
            searches.append(found := _Search(problem))
            if (refuting := found.run(_THOROUGH if thorough else _CROSS_CHECK)) is not None:
                if is_rounded(refuting.scope):
                    return Evidence(None, True, 1, "it is right as rounded, to the digits printed")
                return Evidence(showing.counterexample(found.smallest(refuting)), True, 0, "")
        return _summary(searches, thorough)


def refutes(claim: Statement, facts: Sequence[Statement]) -> bool:
    """Whether a few trials find a counterexample. True is certain; False says little."""
    with ctx.workprec(PRECISION):
        found = (_Search(problem).run(_GLANCE) for problem in problems(claim, facts))
        return any(trial is not None and not is_rounded(trial.scope) for trial in found)


class _Search:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.chooser = problem, SizeChooser(problem)
        self.random = Random(0)
        self.spent = 0
        self.held: list[Sizes] = []
        self.witnesses: list[Sizes] = []
        self.doubt: str | None = None
        self.lopsided: Lopsided | None = None
        self.obstacles: Counter[str] = Counter()

    def run(self, effort: Effort) -> Trial | None:
        for number, (wish, style) in enumerate(islice(self._plan(), effort.attempts)):
            trial = self._try(wish, style, number)
            if trial is not None and trial.refutes:
                return trial
            if self._is_done(effort, number):
                break
        return None

    def _is_done(self, effort: Effort, number: int) -> bool:
        if self.spent > effort.work or len(self.held) >= effort.trials:
            return True
        if self.witnesses and (effort is _CROSS_CHECK or self.problem.doubt):
            return self.spent > 600 or number >= 3
        return self.doubt is not None and not self.held and len(self.witnesses) >= 6

    def _plan(self) -> Iterator[tuple[Sizes, Style]]:
        chooser, random = self.chooser, self.random
        is_costly = self.problem.has_moments or len(chooser.letters) > 3
        yield (chooser.rising(2, step=0 if is_costly else 1)), GENERIC
        yield chooser.rising(1 if is_costly else 2), SMALL if self.witnesses else POSITIVE
        yield chooser.rising(2 if is_costly else 3), GENERIC
        yield chooser.rising(1, step=0), SMALL
        for number, style in enumerate(cycle(_STYLES)):
            if number % 8 == 0 and number < 32 and (self.witnesses or number == 0):
                # An identity can hold at every small size, and one of high degree at more of them.
                least = 4 + number // 8 if not is_costly or number < 16 else 3
                yield chooser.rising(least, step=0 if is_costly else 1), style
            elif number % 3 == 2 and self.witnesses:
                yield random.choice(self.witnesses), style
            elif number % 5 == 4:
                yield chooser.rising(random.randint(1, 2), step=random.randint(1, 3)), style
            else:
                yield (
                    chooser.scattered(random, 1, random.choice((2, 3) if is_costly else (2, 3, 4, 5))),
                    style,
                )

    def _try(self, wish: Sizes, style: Style, number: int, is_plain: bool = False) -> Trial | None:
        budget = Budget(_WORK_PER_TRIAL)
        try:
            sizes = self.chooser.admissible(wish, self.random, budget)
            is_dependent = self.random.random() < 0.6 if number > 1 else number == 0
            world = World(self.problem, sizes, Drawer(self.random, style), budget, is_dependent, is_plain)
            trial = attempt(
                world, is_varied=number % 2 == 1, is_aimed=bool(self.witnesses) and number % 3 == 0
            )
        except Lopsided as lopsided:
            self.lopsided = self.lopsided or (None if lopsided.scope.reading.doubt else lopsided)
            return None
        except NoValue as obstacle:
            # What stops a trial after the givens are met says more than a failure to meet them.
            self.obstacles[str(obstacle)] += 1 if isinstance(obstacle, Unmet) else 10
            return None
        finally:
            self.spent += min(budget.spent, budget.limit) + 20
        self.witnesses.append(sizes)
        if trial.doubt is not None:
            self.doubt = trial.doubt
        elif trial.finding.truth is not Truth.FALSE:
            self.held.append(sizes)
        return trial

    def stuck_at_one(self) -> t.Count | None:
        """A size that was 1 on every trial. There, matrices commute and sums have one term."""
        return next((n for n in self.chooser.letters if all(sizes[n] == 1 for sizes in self.held)), None)

    def smallest(self, trial: Trial) -> Trial:
        """Search again among small values at each smaller size, and then simplify entry by entry."""
        limit = self.spent + 12_000
        letters = self.chooser.letters
        for least in (1, 2, 3):
            sizes = trial.scope.world.sizes
            wishes = [{letter: min(sizes[letter], least) for letter in letters}]
            wishes += [{**wishes[0], letter: min(sizes[letter], least + 1)} for letter in letters[:4]]
            found = None
            for number, wish in enumerate(wish for wish in wishes for _ in range(3)):
                if self.spent > limit or (found and number % 3 == 0):
                    break
                candidate = self._try(wish, (SMALL, POSITIVE, SMALL)[number % 3], number + 2, is_plain=True)
                if candidate is not None and candidate.refutes:
                    found = trial = min(trial, candidate, key=complexity)
            if found:
                break
        trial = simplified(trial, Budget(6_000))
        trial.scope.world.budget.limit += _WORK_PER_TRIAL
        return trial


def _summary(searches: list[_Search], thorough: bool) -> Evidence:
    for found in searches:
        if found.lopsided is not None:
            values = showing.assignments(showing.chosen(found.lopsided.scope)[:4])
            why = f"{found.lopsided}{' at ' if values else ''}{values}, though the other side has one"
            return Evidence(None, False, 0, f"{why}; add a given that rules this out")
    witnessed = any(found.witnesses for found in searches)
    weakest = min(searches, key=lambda found: len(found.held))
    held = [sizes for found in searches for sizes in found.held]
    if not weakest.held and (thorough or not held):
        obstacle = next((why for why, _ in weakest.obstacles.most_common() if why), str(Exhausted()))
        return Evidence(None, witnessed, 0, f"it could not be tried on numbers: {weakest.doubt or obstacle}")
    if thorough and len(weakest.held) < ENOUGH_TO_SUPPORT:
        return Evidence(None, True, 0, f"it could be tried only {len(weakest.held)} times, and held")
    if thorough and (stuck := weakest.stuck_at_one()) is not None:
        return Evidence(None, True, 0, f"it could be tried only with ${stuck.name} = 1$, and held")
    letters = dict.fromkeys(name for sizes in held for name in sizes if isinstance(name, t.Count))
    ranges = [_range(letter, [sizes[letter] for sizes in held if letter in sizes]) for letter in letters]
    why = f"it held on {len(held)} trials" + (f", with {', '.join(ranges)}" if ranges else "")
    return Evidence(None, True, len(held), why)


def _range(letter: t.Count, sizes: list[int]) -> str:
    low, high = min(sizes), max(sizes)
    return f"${letter.name}$ from {low} to {high}" if low < high else f"${letter.name} = {low}$"
