"""Reading an answer in the student's own letters.

A letter is taken for one of the rubric's only if the answer never uses that one, and only if lines of the
rubric then appear in the answer. Renaming throughout cannot make a false step true.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from stepcheck.grading.likeness.gauge import SAME, START, names_of
from stepcheck.grading.routes.working import Working
from stepcheck.grading.rubrics.question import Question
from stepcheck.grading.submissions.parts import Part
from stepcheck.reading.prose.context import Cue
from stepcheck.terms import (
    Count,
    Family,
    Function,
    Node,
    Number,
    Pow,
    Var,
    definitions,
    free_names,
    fresh,
    walk,
)

_MOST_LETTERS = 5
_ACCENT = re.compile(r"\\(bar|hat|tilde)\b")
_LETTER = re.compile(r"\\(?!bar|hat|tilde|math|bold|vec|underline|text)[a-zA-Z]+|(?<![\\a-zA-Z])[a-zA-Z]")
_NAMING = frozenset({Cue.DEFINITION, Cue.WHERE, Cue.CONDITION})


class _Spelling(NamedTuple):
    letter: str
    accents: str
    labels: str
    """Its digits, with # for each index."""


@dataclass(frozen=True)
class _Reading:
    working: Working
    found: int
    """How many of the rubric's lines it has."""
    closeness: float


def read_working(part: Part, question: Question) -> Working:
    def read(aliases: Mapping[str, str]) -> _Reading:
        lines = part.transcript.lines(question.notation, {**question.aliases, **aliases})
        return _reading(Working(question, lines, aliases))

    first = read({})
    if own := _redefined(first.working):
        first = read(own)
    if first.found == len(question.stages) + 1:
        return first.working
    best = first
    for guess in (_spelled_alike, _squared):
        if more := guess(best.working):
            best = max(best, read({**best.working.aliases, **more}), key=_fit)
    for letter in list(_by_letter(_unexplained(best.working)))[:_MOST_LETTERS]:
        theirs = _by_letter(_unexplained(best.working)).get(letter, {})
        guesses = [
            {name: ours[labels] for labels, name in theirs.items()}
            for ours in _by_letter(_unused(best.working)).values()
            if theirs and theirs.keys() <= ours.keys()
        ]
        best = max([best, *(read({**best.working.aliases, **guess}) for guess in guesses)], key=_fit)
    return (best if best.found > first.found else first).working


def _fit(reading: _Reading) -> tuple[int, float]:
    return reading.found, reading.closeness


def _reading(working: Working) -> _Reading:
    nodes = {node for line in working.lines for node in (line.left, line.right, *line.readings[:1])}
    gauge = working.gauge
    nearest = [
        max((gauge.likeness(node, place) for node in nodes if node is not None), default=0)
        for place in range(START, gauge.goal + 1)
    ]
    return _Reading(
        working, sum(likeness >= SAME for likeness in nearest), sum(min(x, SAME) for x in nearest)
    )


def _written(working: Working) -> list[Node]:
    return [side for line in working.lines for side in (line.left, line.right) if side is not None]


def _names(nodes: Iterable[Node]) -> list[str]:
    """In order of appearance. A size that is only part of a shape is not written."""
    parts = (part for node in nodes for part in walk(node))
    return list(
        dict.fromkeys(part.name for part in parts if isinstance(part, Var | Count | Family | Function))
    )


def _unexplained(working: Working) -> list[str]:
    """The names that the rubric lacks and that the student does not define before using them."""
    explained, used = set(_names(working.known)) | set(working.aliases.values()), set[str]()
    for line in working.lines:
        if line.definition is not None:
            name = _names([line.definition.name])[0]
            explained |= {name} if name not in used or Cue.WHERE in line.cues else set()
        used.update(_names(side for side in (line.left, line.right) if side is not None))
    return [name for name in _names(_written(working)) if name not in explained]


def _unused(working: Working) -> list[str]:
    used = {*_names(_written(working)), *working.aliases.values()}
    return [name for name in _names(names_of(working.question)) if name not in used]


def _spelling(name: str) -> _Spelling:
    letter = found[0] if (found := _LETTER.search(name)) else name
    labels = sorted(re.findall(r"#|(?<!#)\d", name))
    return _Spelling("l" if letter == r"\ell" else letter, "".join(_ACCENT.findall(name)), "".join(labels))


def _spelled_alike(working: Working) -> dict[str, str]:
    """Such as n_1 for N_1, and a label below for one above."""
    unused = {name: _spelling(name) for name in _unused(working)}
    aliases: dict[str, str] = {}
    for name in _unexplained(working):
        letter, *rest = _spelling(name)
        for spellings in ([letter], [letter.lower(), letter.upper(), letter.title()]):
            alike = [
                ours for ours, (first, *others) in unused.items() if first in spellings and others == rest
            ]
            if len(alike) == 1 and alike[0] not in aliases.values():
                aliases[name] = alike[0]
                break
    return aliases


def _squared(working: Working) -> dict[str, str]:
    """Books differ on whether a letter is a distance or its square."""
    defined = definitions(working.question.givens)
    return {
        f"{part.base.name}^2": part.base.name
        for node in _written(working)
        for part in walk(node)
        if isinstance(part, Pow)
        and isinstance(part.base, Var)
        and part.base in defined
        and part.base.is_scalar
        if isinstance(part.exponent, Number) and part.exponent.value == 2
        if any(line.left == part and Cue.GOAL not in line.cues for line in working.lines)
    }


def _by_letter(names: Iterable[str]) -> dict[tuple[str, str], dict[str, str]]:
    groups: dict[tuple[str, str], dict[str, str]] = {}
    for name in names:
        letter, accents, labels = _spelling(name)
        groups.setdefault((letter, accents + "+" * bool(labels)), {}).setdefault(labels, name)
    return groups


def _redefined(working: Working) -> dict[str, str]:
    """A new name for each letter of the rubric to which the student gives a meaning of their own."""
    question = working.question
    asked = {
        name for node in (question.start, *(s.form for s in question.stages)) for name in free_names(node)
    }
    defined, seen = definitions(question.givens), set[Node]()
    aliases = {}
    for line in working.lines:
        name, value = line.left, line.right
        if isinstance(name, Var) and name in working.known and value is not None and line.position == "opens":
            is_naming = not line.cues.isdisjoint(_NAMING)
            is_spare = name not in names_of(question) and name not in seen
            may_be_own = is_spare or (is_naming and (name in defined or name not in asked))
            is_new = name not in free_names(value) and not working.gauge.is_start(name)
            if may_be_own and is_new and working.as_written(line).state != "sound":
                aliases[name.name] = fresh(name, *working.known, *_written(working)).name
        seen.update(each for side in (name, value) if side is not None for each in free_names(side))
    return aliases
