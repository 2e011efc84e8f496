"""Reading an answer in the student's own letters.

Letters are taken for the rubric's only if more of the rubric's lines then appear in the answer. They are
renamed throughout, and every step is judged afterwards, so a wrong guess cannot make a false step true.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from stepcheck import terms as t
from stepcheck.grading.alignment.restatements import chains_of, restatements
from stepcheck.grading.alignment.working import Working
from stepcheck.grading.links import is_zero
from stepcheck.grading.rubrics.question import Question
from stepcheck.grading.similarity.forms import is_labelled
from stepcheck.grading.similarity.matcher import FAINT, SAME, START, UNLIKE, Match, names_of
from stepcheck.grading.similarity.renaming import Renaming, renamings
from stepcheck.grading.similarity.spellings import by_letter, is_estimate, mistyped, spelled_alike
from stepcheck.grading.submissions.parts import DocumentPart
from stepcheck.reading import Named

_MOST_ROUNDS = 5
_MOST_GUESSES = 8


@dataclass(frozen=True)
class _Reading:
    working: Working
    likeness: list[Match]
    """The answer's best match to the start and to each stage."""

    @property
    def found(self) -> int:
        return sum(each >= SAME for each in self.likeness)

    @property
    def misfits(self) -> int:
        return sum(each.misfit is not None for line in self.working.lines for each in line.readings)


def _fit(reading: _Reading) -> tuple[int, float, int]:
    return reading.found, sum(sum(min(each, SAME)) for each in reading.likeness), -reading.misfits


def read_working(part: DocumentPart, question: Question) -> Working:
    """The lines of `part`, read under the best guess at the student's letters."""
    return _AliasSearch(part, question).working()


class _AliasSearch:
    def __init__(self, part: DocumentPart, question: Question) -> None:
        self._part, self._question = part, question

    def working(self) -> Working:
        first = self._read({})
        best = first
        if alike := spelled_alike(_unexplained(first.working), _unused(first.working)):
            best = max(self._read(alike), first, key=_fit)
        if typos := mistyped(_unexplained(best.working), _names(best.working.known)):
            other = self._read({**best.working.aliases, **typos})
            is_sounder = _sound_lines(other.working) > _sound_lines(best.working)
            best = other if is_sounder else max(best, other, key=_fit)
        if own := _redefined(best.working):
            best = self._read({**best.working.aliases, **own})
        if best.likeness[0] < SAME:
            best = self._improved(best, first, _with_the_start(first.working))
        for _ in range(_MOST_ROUNDS):
            before = best
            for guess in (_with_a_line, _one_letter):
                if best is before and _unexplained(best.working):
                    best = self._improved(best, best, guess(best.working))
            if best is before:
                break
        if estimates := _estimates(best.working):
            best = max(self._read({**best.working.aliases, **estimates}), best, key=_fit)
        return self._with_squares(best.working)

    def _read(self, aliases: Renaming) -> _Reading:
        lines = self._part.transcript.lines(self._question.notation, {**self._question.aliases, **aliases})
        working = Working(self._question, lines, aliases)
        nodes, likeness = _candidates(working), [UNLIKE] * (working.matcher.goal + 2)
        for matcher in (each.matcher for each in working.equivalents):
            for at, place in enumerate(matcher.places):
                if likeness[at] < SAME and (
                    matcher is working.matcher or not is_zero(matcher.form_at(place))
                ):
                    likeness[at] = max([likeness[at], *(matcher.likeness(node, place) for node in nodes)])
        return _Reading(working, likeness)

    def _improved(self, best: _Reading, base: _Reading, guesses: Iterable[Renaming]) -> _Reading:
        distinct = {frozenset(guess.items()): guess for guess in islice(guesses, 8 * _MOST_GUESSES) if guess}
        readings = (self._read({**base.working.aliases, **guess}) for guess in distinct.values())
        other = max(islice(readings, _MOST_GUESSES), key=_fit, default=best)
        return other if other.found > best.found and other.misfits <= best.misfits else best

    def _with_squares(self, working: Working) -> Working:
        """Read a scalar's letter as its square root if more lines then hold: books differ on Δ and Δ²."""
        defined = t.definitions(self._question.givens)
        for name in (name for name in defined if isinstance(name, t.Var) and name.is_scalar):
            square = t.Pow(name, t.as_term(2))
            places = [
                at for at, line in enumerate(working.lines) if any(square in t.walk(r) for r in line.readings)
            ]
            if any(working.as_written(working.lines[at]).is_wrong for at in places):
                other = self._read({**working.aliases, f"{name.name}^2": name.name}).working
                if _sound_lines(other) > _sound_lines(working):
                    working = other
        return working


def _sound_lines(working: Working) -> int:
    return sum(working.holds(line.readings[0]) for line in working.lines if line.readings)


def _nodes(working: Working) -> list[t.Node]:
    nodes = (node for line in working.lines for node in (line.left, line.right, *line.readings[:1]))
    return [node for node in dict.fromkeys(nodes) if node is not None]


def _candidates(working: Working) -> list[t.Node]:
    """What may be a line of the model answer, as it stands or restated."""
    ways = (way for chain in chains_of(working) for way in restatements(chain, working))
    nodes = dict.fromkeys((*_nodes(working), *(node for way in ways for node in way.nodes)))
    return [node for node in nodes if node is not None]


def _names(nodes: Iterable[t.Node | None]) -> list[str]:
    """The names written in the nodes, in order of appearance. Sizes within shapes are left out."""
    return list(dict.fromkeys(name for node in nodes if node is not None for name in _written(node)))


@lru_cache(maxsize=8192)
def _written(node: t.Node) -> tuple[str, ...]:
    if is_labelled(node):
        return str(node), *_names(node.children)
    return (node.name,) if isinstance(node, Named) else tuple(_names(node.children))


def _unexplained(working: Working) -> list[str]:
    """The names that the rubric lacks, and that the student does not introduce by a definition."""
    explained, used = {*_names(working.known), *working.aliases.values()}, set[str]()
    explained.update(str(name) for name in working.known)
    for line in working.lines:
        if line.definition is not None:
            name = _names([line.definition.name])[0]
            if name not in used or line.stance == "explained":
                explained.add(name)
        used.update(_names([line.left, line.right]))
    return [name for name in _names(_nodes(working)) if name not in explained]


def _unused(working: Working) -> list[str]:
    used = {*_names(_nodes(working)), *working.aliases.values()}
    return [name for name in _names(names_of(working.question)) if name not in used]


def _matches(working: Working, places: Iterable[int]) -> Iterator[Renaming]:
    """The renamings that give a line of the answer the structure of one of these, the least first."""
    candidates = _candidates(working)
    found = (
        {old: new for old, new in renaming.items() if old != new}
        for place in places
        for equivalent in working.equivalents
        if not equivalent.question.needs_start
        for node in candidates
        for theirs, ours in equivalent.matcher.isomorphic_forms(node, place)
        for renaming in renamings(theirs, ours)
    )
    return iter(sorted(found, key=len))


def _with_the_start(working: Working) -> Iterator[Renaming]:
    """Guesses that make a line the start. They may also exchange two of the rubric's own letters."""
    theirs, unused, ours = set(_unexplained(working)), set(_unused(working)), set(_names(working.known))
    if not theirs:
        return
    for guess in _matches(working, [START]):
        is_free = all(new in unused or new in guess for new in guess.values())
        if is_free and theirs & guess.keys() and guess.keys() <= theirs | ours:
            yield guess


def _with_a_line(working: Working) -> Iterator[Renaming]:
    theirs, unused = set(_unexplained(working)), set(_unused(working))
    if not unused:
        return
    for guess in _matches(working, working.matcher.places):
        if guess.keys() <= theirs and set(guess.values()) <= unused:
            yield guess


def _one_letter(working: Working) -> Iterator[Renaming]:
    """Guesses at a single letter, in a line that is nearly one of the rubric's."""
    matcher, unexplained = working.matcher, _unexplained(working)
    near = _names(node for node in _nodes(working) if matcher.best(node) >= FAINT)
    # To call any letter the start or the goal would make a line seem to be found.
    ends = {str(working.question.start), str(working.question.goal)}
    unused = [name for name in _unused(working) if name not in ends]
    for theirs in by_letter(name for name in unexplained if name in near):
        for ours in by_letter(unused):
            if theirs.keys() <= ours.keys():
                yield {name: ours[labels] for labels, name in theirs.items()}


def _estimates(working: Working) -> Renaming:
    """An equation in β is solved by writing β̂ or β*, which is the same unknown."""
    goal = working.question.goal
    if not (isinstance(goal, t.Statement) and isinstance(unknown := goal.children[0], t.Var)):
        return {}
    theirs = next((old for old, new in working.aliases.items() if new == unknown.name), unknown.name)
    names = set(_names(_nodes(working))) - set(_names(working.known))
    return {name: unknown.name for name in sorted(names) if is_estimate(name, theirs)}


def _redefined(working: Working) -> dict[str, str]:
    """A new name for each letter of the rubric to which the student gives a meaning of their own."""
    question = working.question
    asked = {
        name for node in (question.start, *(s.form for s in question.stages)) for name in t.free_names(node)
    }
    defined, seen = t.definitions(question.givens), set[t.Node]()
    aliases = {}
    for line in working.lines:
        name, value = line.left, line.right
        if isinstance(name, t.Apply) and line.stance == "supposed" and value is not None and line.readings:
            # As in "let J(θ) be half of the sum of squares".
            function = name.children[0]
            is_multiple = working.matcher.unscaled(name).form == working.matcher.unscaled(value).form
            if is_multiple and isinstance(function, t.Function) and not working.holds(line.readings[0]):
                aliases[function.name] = rf"\tilde{{{function.name.partition('(')[0]}}}"
        if (
            isinstance(name, t.Var)
            and name in working.known
            and value is not None
            and line.position == "opens"
        ):
            is_naming = line.stance in ("supposed", "explained")
            is_spare = name not in names_of(question) and name not in seen
            may_be_own = is_spare or (is_naming and (name in defined or name not in asked))
            is_new = name not in t.free_names(value) and not working.matcher.is_start(name)
            if (
                may_be_own
                and is_new
                and name not in question.find
                and not any(map(working.holds, line.readings))
            ):
                aliases[name.name] = t.fresh(name, *working.known, *_nodes(working)).name
        seen.update(each for side in (name, value) if side is not None for each in t.free_names(side))
    return aliases
