"""Which of the rubric's names a student's name may mean, judging by its spelling alone."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from stepcheck.terms import Family, Function, Index, Var

N = TypeVar("N", bound=Var | Index | Family | Function)
_ACCENT = re.compile(r"\\(bar|hat|tilde|mathcal|mathscr)\b")
_LETTER = re.compile(r"\\(?!bar|hat|tilde|math|bold|vec|underline|text)[a-zA-Z]+|(?<![\\a-zA-Z])[a-zA-Z]")


class _Spelling(NamedTuple):
    letter: str
    accents: str
    labels: str
    """Its digits, with # for each index."""


def _spelling(name: str) -> _Spelling:
    letter = found[0] if (found := _LETTER.search(name)) else name
    labels = sorted(re.findall(r"#|(?<!#)\d", name))
    return _Spelling("l" if letter == r"\ell" else letter, "".join(_ACCENT.findall(name)), "".join(labels))


def _bare(name: str) -> str:
    """The name without braces, fonts and a function's arguments."""
    return re.sub(r"\(\{?\\cdot.*|\\(?:math(?:bf|rm|it)|boldsymbol|bm|vec|text)\b|[{}\s]", "", name)


def _without_case(name: str) -> str:
    return _bare(name).lower()


def _without_hat(name: str) -> str:
    return _bare(name).replace(r"\hat", "")


def find_name(latex: str, names: Iterable[N]) -> N | None:
    """The name that an instructor means. A function may be given with its arguments."""
    wanted = _bare(latex)
    return next((each for each in names if _bare(each.name) in (wanted, wanted.partition("(")[0])), None)


def mistyped(theirs: Iterable[str], ours: Sequence[str]) -> dict[str, str]:
    """The names that differ from just one of ours by their case, or by a hat."""
    aliases = {}
    for name in theirs:
        for plain in (_without_case, _without_hat):
            if len(alike := [each for each in ours if plain(each) == plain(name)]) == 1:
                aliases[name] = alike[0]
                break
    return aliases


def spelled_alike(theirs: Iterable[str], ours: Sequence[str]) -> dict[str, str]:
    """The names that differ from just one of ours as n_1 does from N_1, or a label below from one above."""
    aliases: dict[str, str] = {}
    for name in theirs:
        letter, *rest = _spelling(name)
        for letters in ([letter], [letter.lower(), letter.upper(), letter.title()]):
            alike = [each for each in ours if _spelling(each) in [(one, *rest) for one in letters]]
            if len(alike) == 1 and alike[0] not in aliases.values():
                aliases[name] = alike[0]
                break
    return aliases


def by_letter(names: Iterable[str]) -> list[dict[str, str]]:
    """The names that differ only in their labels, as m_1 and m_2 do, each under its labels."""
    groups: dict[tuple[str, str, bool], dict[str, str]] = {}
    for name in names:
        letter, accents, labels = _spelling(name)
        groups.setdefault((letter, accents, bool(labels)), {}).setdefault(labels, name)
    return list(groups.values())


def is_estimate(name: str, unknown: str) -> bool:
    """Whether it is the unknown's letter with a hat, a star or a word on it."""
    ours, theirs = _spelling(unknown), _spelling(name)
    return (
        name != unknown
        and (theirs.letter, theirs.labels) == (ours.letter, ours.labels)
        and theirs.accents != "bar"
    )
