"""From two forms to the share of pieces that they have in common, with small slips overlooked."""

from collections import Counter
from functools import lru_cache

from stepcheck.grading.similarity import forms
from stepcheck.grading.similarity.forms import Form

_COMPARISONS = ("<", "<=", "not <", "not <=")


@lru_cache(maxsize=8192)
def skeleton(form: Form, nameless: bool = False) -> Form:
    """The form without what a small slip changes: signs, numbers, transposes, inverses and order."""
    is_inverse = form.head == forms.POWER and form.parts[1] == forms.INVERSE
    if is_inverse or form.head == forms.TRANSPOSE or form.head.startswith(forms.TIMES):
        return skeleton(form.parts[0], nameless)
    if nameless and form.head.startswith(forms.NAME):
        return Form(forms.NAME)
    parts = [skeleton(part, nameless) for part in form.parts]
    if form.head in (forms.PRODUCT, forms.CHAIN):
        factors = [each for part in parts for each in (part.parts if part.head == forms.PRODUCT else (part,))]
        return factors[0] if len(factors) == 1 else Form(forms.PRODUCT, tuple(sorted(factors)))
    if form.head == forms.SUM:
        # Like terms count once, since a cross term may be written twice or doubled.
        return Form(forms.SUM, tuple(sorted(parts if nameless else set(parts))))
    return Form("<" if form.head in _COMPARISONS else form.head, tuple(parts))


def resemblance(first: Form, second: Form) -> float:
    """The share of their pieces that two skeletons have in common, from 0 to 1."""
    ours, theirs = _pieces(skeleton(first)), _pieces(skeleton(second))
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total())


def name_count(form: Form) -> int:
    return sum(piece.head.startswith(forms.NAME) for piece in form.walk())


@lru_cache(maxsize=8192)
def _pieces(form: Form) -> Counter[object]:
    """Each compound sub-form, and each operator with each of its operands' operators."""
    pieces: Counter[object] = Counter(piece for piece in form.walk() if piece.parts or piece is form)
    pieces.update((piece.head, part.head) for piece in form.walk() for part in piece.parts)
    return pieces
