"""How alike two forms are. A line that carries a slip is recognised by it, as is one in other letters."""

from collections import Counter
from functools import lru_cache

from stepcheck.grading.forms import CHAIN, NAME, POWER, PRODUCT, SUM, TIMES, TRANSPOSE, Form

_INVERSE = Form(f"{TIMES}-1", (Form(PRODUCT),))


@lru_cache(maxsize=8192)
def skeleton(form: Form, nameless: bool = False) -> Form:
    """The form without what a small slip changes: signs, numbers, transposes, inverses and order."""
    is_inverse = form.head == POWER and form.parts[1] == _INVERSE
    if is_inverse or form.head == TRANSPOSE or form.head.startswith(TIMES):
        return skeleton(form.parts[0], nameless)
    if nameless and form.head.startswith(NAME):
        return Form(NAME)
    parts = [skeleton(part, nameless) for part in form.parts]
    return Form(form.head, tuple(sorted(parts) if form.head in (SUM, PRODUCT, CHAIN, "=") else parts))


def resemblance(first: Form, second: Form, nameless: bool = False) -> float:
    """The share of their pieces that two skeletons have in common, from 0 to 1."""
    ours, theirs = _pieces(skeleton(first, nameless)), _pieces(skeleton(second, nameless))
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total())


def shared_share(part: Form, whole: Form) -> float:
    """How much of `whole`, counted in names, is the largest compound piece that `part` also has."""
    pieces = set(part.walk())
    shared = max((_names(piece) for piece in whole.walk() if piece in pieces), default=0)
    return shared / _names(whole) if shared > 1 else 0.0


def _names(form: Form) -> int:
    return sum(not piece.parts for piece in form.walk())


@lru_cache(maxsize=8192)
def _pieces(form: Form) -> Counter[object]:
    """Each sub-form, and each operator with each of its operands' operators."""
    pieces: Counter[object] = Counter(form.walk())
    pieces.update((piece.head, part.head) for piece in form.walk() for part in piece.parts)
    return pieces
