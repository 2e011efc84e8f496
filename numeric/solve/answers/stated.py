"""Reads one typed answer as the interval of values that round to it, or as a class."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from unicodedata import normalize

import numpy as np

from numeric.evaluation import Array
from numeric.solve.answers.ranges import Box
from numeric.solve.reading.names import folded, matches
from numeric.solve.reading.numbers import DecimalMark, PrintedNumber, printed
from numeric.solve.rules import TIE

_POWER_OF_TEN = re.compile(r" ?[×x*·] ?10(?:\^[({]?([-−]?[0-9]+)[)}]?|(⁻?[⁰¹²³⁴-⁹]+))")
_COARSE = 0.05
"""With one decimal or none, a number stands for no more than this share of its stage's size either way."""


@dataclass(frozen=True)
class Numbers:
    box: Box
    carried: Box
    """What later stages start from: a whole number that is exactly right has no rounding to pass on."""
    loose: Box
    """All that rounds to it, however coarsely."""
    cut: Box
    """`box`, and what would give it if digits were cut off and not rounded."""
    figures: int
    whole: Array
    """Which entries are written as whole numbers."""

    def with_whole_numbers_exact(self) -> Numbers:
        """The answer with no rounding in its whole numbers, as when a vector is scaled to contain a 1."""
        box = Box(*(np.where(self.whole, self.box.centre, end) for end in self.box))
        return replace(self, box=box, carried=box)

    def fits(self, expected: Box) -> bool:
        return self.box.meets(expected)


@dataclass(frozen=True)
class Choice:
    place: int
    figures: int = 0

    def fits(self, margins: Box) -> bool:
        """Either class fits where the range of the score straddles the cut-off."""
        return bool(margins.high.ndim and margins.high[self.place] >= -TIE)


def stated_numbers(text: str, key: Array, is_count: bool) -> Numbers | None:
    """1,234 is a decimal or thousands, whichever is nearer to the key in size."""
    readings = [entries for mark in (".", ",") if (entries := numbers_in(text, key.size, mark))]
    if key.size == 1 and key.item() < 0 and text.startswith("(") and (negative := printed(text)):
        readings = [[negative]]  # as a spreadsheet may show it
    if not readings:
        return None
    sizes = [[abs(float(entry.value)) for entry in entries] for entries in readings]
    gaps = abs(np.log(np.add(sizes, 1e-300)) - np.log(abs(key.ravel()) + 1e-300))
    entries = readings[np.nan_to_num(gaps).sum(axis=1).argmin()]
    values = np.array([float(entry.value) for entry in entries]).reshape(key.shape)
    halves = np.array([0.0 if is_count else float(entry.half_unit) for entry in entries]).reshape(key.shape)
    fine = np.where(halves >= 0.05, np.minimum(halves, _COARSE * abs(values).max()), halves)
    is_exact = (halves >= 0.5) & np.isclose(values, key, rtol=1e-9, atol=1e-12)
    box = Box.around(values, fine + 1e-12 * (values == 0))
    reach = values + 2 * fine * np.sign(values)
    return Numbers(
        box,
        Box.around(values, np.where(is_exact, 0, fine)),
        Box.around(values, halves),
        Box(np.minimum(box.low, reach), np.maximum(box.high, reach)),
        max(entry.figures for entry in entries),
        halves >= 0.5,
    )


def stated_choice(text: str, classes: Sequence[str]) -> Choice | None:
    """Read a class by name, or by number as in π2. A bare number is a name if any class has one."""
    if len(found := matches(text, classes) or matches(conclusion(text), classes)) == 1:
        return Choice(found[0])
    numbered = re.fullmatch(r"(?:(π|pi|population|class|group|r) ?)?([0-9]{1,3})", folded(conclusion(text)))
    if numbered and (numbered[1] in ("π", "pi") or not any(name.isdigit() for name in classes)):
        return Choice(int(numbered[2]) - 1) if 1 <= int(numbered[2]) <= len(classes) else None
    return None


def conclusion(text: str) -> str:
    """What follows the last sign, as 6.55 does in `D² = 72/11 ≈ 6.55.`"""
    return re.split("[=≈]", text)[-1].strip().removesuffix(".")


def numbers_in(text: str, count: int, decimal: DecimalMark) -> Sequence[PrintedNumber] | None:
    """Commas part numbers or mark decimals: whichever gives as many numbers as the stage has."""
    bare = re.sub(r" ?/ ?", "/", " ".join(conclusion(text).split())).replace(" %", "%")
    bare = _POWER_OF_TEN.sub(lambda power: "e" + normalize("NFKC", power[1] or power[2]), bare)
    bare = re.sub(r"[\])]('|′|\^T)|[\[\]()]", " ", bare)
    for separators in (r",?\s[\s;,]*|;[\s;,]*", r"[\s;,]+"):
        entries = [printed(word, decimal) for word in re.split(separators, bare) if word]
        read = [entry for entry in entries if entry is not None]
        if len(read) == len(entries) == count:
            return read
    return None
