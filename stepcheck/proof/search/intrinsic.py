"""The sign that each kind of atom has by its nature."""

from __future__ import annotations

from stepcheck.proof.core.context import Atom, Context
from stepcheck.proof.core.rational_functions import Ratio
from stepcheck.proof.rules import matrix_powers, sums
from stepcheck.proof.search import definiteness, signs
from stepcheck.terms import ONE, Det, Number, Series


def sign(ctx: Context, atom: Atom) -> int:
    def shallow(value: Ratio) -> int:
        return signs.sign(ctx, value, signs.SHALLOW)

    match atom.kind:
        case "exp":
            return signs.POSITIVE
        case "parity":
            return signs.NONZERO
        case "root":
            return signs.raised(signs.sign(ctx, atom.argument), 2)
        case "power" if isinstance(atom.label, Number):
            return signs.raised(shallow(atom.argument), int(atom.label.value))
        case "power" | "product":
            return shallow(atom.argument) | signs.POSITIVE
        case "log" if shallow(atom.argument) == signs.POSITIVE:
            return shallow(atom.argument - 1)
        case "gamma":
            return signs.POSITIVE if shallow(atom.argument) == signs.POSITIVE else signs.NONZERO
        case "trace":
            assert isinstance(atom.label, str)
            return of_trace(ctx, atom.label)
        case "determinant":
            assert isinstance(atom.term, Det)
            matrix, size = atom.arguments[0], atom.term.matrix.shape.rows
            possible = definiteness.of_form(ctx, matrix, size)
            has_inverse = matrix_powers.known_inverse(ctx, matrix, size) is not None
            return possible & signs.NONZERO if has_inverse else possible
        case "sum" | "expectation" | "integral":
            return accumulated(ctx, atom, shallow(atom.argument))
    return signs.ANY


def accumulated(ctx: Context, binder: Atom, pointwise: int) -> int:
    """The sign of a sum, expectation or integral, from the sign of what it adds up."""
    series = binder.term
    may_vanish = binder.kind == "integral" or (isinstance(series, Series) and sums.may_be_empty(ctx, series))
    return signs.plus(pointwise, pointwise) | (signs.ZERO if may_vanish else 0)


def of_trace(ctx: Context, word: str) -> int:
    """tr u'Ku >= 0 and tr KL >= 0 for semidefinite K and L, strictly if they are definite and u is not 0."""
    alphabet, possible = ctx.alphabet, signs.ANY
    turns = list(dict.fromkeys(alphabet.with_equal_trace(word)))
    for turn in [turn for turn in turns if alphabet.rows(turn) is ONE] or turns:
        ctx.budget.spend(len(word))
        for middle, outer in alphabet.halves(turn):
            inside = definiteness.of_word(ctx, middle)
            if inside == signs.POSITIVE and (not outer or definiteness.is_nonzero(ctx, {outer: ctx.one})):
                return signs.POSITIVE
            if inside != signs.ANY:
                possible = signs.NONNEGATIVE
        if alphabet.rows(turn) is ONE:
            continue
        for at in range(1, len(turn)):
            if (first := definiteness.of_word(ctx, turn[:at])) != signs.ANY:
                possible &= signs.times(first, definiteness.of_word(ctx, turn[at:]))
    return possible
