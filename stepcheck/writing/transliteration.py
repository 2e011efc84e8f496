"""Text in the characters that a terminal or a font has. Mathematics is spelled out, and names romanised.

>>> spelled_within("Иван: −y′Σ⁻¹x̄₁ ≥ 0", str.isascii)
"Ivan: -y'Sigma^-1 xbar_1 >= 0"
"""

import re
import unicodedata
from collections.abc import Callable
from itertools import groupby

from stepcheck.reading.latex.symbols import ACCENTS, SYMBOLS

# Where the name of the LaTeX command would read worse, or there is none.
_PAIRS = """− - ′ ' ≤ <= ⩽ <= ≥ >= ⩾ >= ≠ != ≈ ~= ∼ ~ ⇒ => ⟹ => ⇐ <= ⇔ <=> ⟺ <=> → -> ← <- ‖ || · * ⋅ * ∗ *
    × x ± +/- ∓ -/+ … ... ⋯ ... ✓ + ✗ X □ o • * √ sqrt ∂ d ½ (1/2) ⅓ (1/3) ¼ (1/4) ¾ (3/4) ⟨ < ⟩ > � ?"""
_SPELLINGS = dict(zip(_PAIRS.split()[::2], _PAIRS.split()[1::2], strict=True))
_ACCENT_NAMES = {mark: command[1:] for command, (mark, _) in reversed(ACCENTS.items())}
_WORD_END = "\0"


def spelled_within(text: str, has: Callable[[str], bool]) -> str:
    """`text` with each character for which `has` is false written in ASCII."""
    if all(map(has, text)):
        return text
    spelled = ""
    for script, group in groupby(text, _script):
        run = "".join(group)
        if script and not all(map(has, run)):
            bare = "".join(unicodedata.normalize("NFKC", c) for c in run)
            spelled += script + "".join(map(_spelled, bare)) + _WORD_END
        else:
            spelled += "".join(c if has(c) else _spelled(c) for c in run)
    # A name or an index is set off from a letter that follows it.
    return re.sub(f"{_WORD_END}+(?=[^\\W_])", " ", spelled).replace(_WORD_END, "")


def spell_unencodable(error: UnicodeError) -> tuple[str, int]:
    """An error handler for `codecs`."""
    assert isinstance(error, UnicodeEncodeError)
    return spelled_within(error.object[error.start : error.end], str.isascii), error.end


def romanised(text: str) -> str:
    """The nearest Latin letters, or ? where there are none."""
    from anyascii import anyascii

    return "".join(anyascii(c) or "?" * (unicodedata.category(c)[0] not in "LM") for c in text)


def _script(character: str) -> str:
    """The sign that stands for a raised or a lowered character."""
    return {"<super>": "^", "<sub>": "_"}.get(unicodedata.decomposition(character).partition(" ")[0], "")


def _spelled(character: str) -> str:
    if character.isascii() or character in _SPELLINGS:
        return _SPELLINGS.get(character, character)
    if character in _ACCENT_NAMES:
        return _ACCENT_NAMES[character] + _WORD_END
    if character in SYMBOLS:
        return SYMBOLS[character].tex.removeprefix("\\") + _WORD_END
    return romanised(character)
