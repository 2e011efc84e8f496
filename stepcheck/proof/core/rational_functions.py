"""Rational functions of numbered generators, on python-flint.

A denominator is never zero in value: whoever divides must know that, so cancelling is always sound.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import compress, count
from threading import Lock
from typing import TypeAlias

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from stepcheck.proof.core.budget import OutOfWork

Poly: TypeAlias = fmpq_mpoly
Powers: TypeAlias = tuple[tuple[int, int], ...]
"""A monomial: each generator with its exponent."""

_KEEPING = Lock()
_MOST_ALIKE = 128
_MOST_TERMS_TO_KEEP = 40
_MOST_PRODUCTS = 100_000
_MOST_BITS = 200_000
_MOST_TERMS_TO_FACTOR = 300


class OutOfGenerators(Exception):
    """flint fixes the number of variables in advance, so the proof starts again in a larger ring."""


class Ratio:
    """In lowest terms, with a monic denominator."""

    __slots__ = ("_generators", "den", "num", "tidied_at")

    def __init__(self, num: Poly, den: Poly | None = None) -> None:
        self.num = num
        self.den = num.context().constant(1) if den is None else den
        self._generators: list[int] | None = None
        self.tidied_at = -1
        """The `Context.version` at which `scalars.tidy` last found nothing to change."""

    def __add__(self, other: Ratio | int) -> Ratio:
        if not isinstance(other, Ratio):
            return Ratio(self.num + self.den * other, self.den)
        if other.den.is_one():
            return Ratio(self.num + (other.num if self.den.is_one() else other.num * self.den), self.den)
        if self.den == other.den:
            return _lowest(self.num + other.num, self.den)
        top = _product(self.num, other.den) + _product(other.num, self.den)
        return _lowest(top, _product(self.den, other.den))

    def __neg__(self) -> Ratio:
        return Ratio(-self.num, self.den)

    def __sub__(self, other: Ratio | int) -> Ratio:
        return self + -other

    def __mul__(self, other: Ratio | int | Fraction) -> Ratio:
        if not isinstance(other, Ratio):
            return _lowest(self.num * fmpq(other.numerator, other.denominator), self.den)
        if other.den.is_one() and (self.den.is_one() or (other.num.is_constant() and not other.is_zero)):
            return Ratio(_product(self.num, other.num), self.den)
        return _lowest(_product(self.num, other.num), _product(self.den, other.den))

    def __truediv__(self, other: Ratio) -> Ratio:
        return _lowest(_product(self.num, other.den), _product(self.den, other.num))

    def __pow__(self, exponent: int) -> Ratio:
        if exponent < 0:
            return _lowest(self.den, self.num) ** -exponent
        if exponent < 2:
            return self if exponent else Ratio(self.num.context().constant(1))
        if not self.is_zero and self.num.leading_coefficient().height_bits() * exponent > _MOST_BITS:
            raise OutOfWork("a number in it is too large to work with")
        half = self ** (exponent // 2)
        return half * half * self if exponent % 2 else half * half

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ratio) and self.num == other.num and self.den == other.den

    def __str__(self) -> str:
        return f"({text(self.num)})/({text(self.den)})"

    @property
    def is_zero(self) -> bool:
        return self.num.is_zero()

    @property
    def is_number(self) -> bool:
        return self.num.is_constant() and self.den.is_one()

    @property
    def number(self) -> Fraction | None:
        if not self.is_number:
            return None
        return Fraction(0) if self.is_zero else leading(self.num)

    @property
    def generators(self) -> list[int]:
        if self._generators is None:
            found = generators(self.num)
            self._generators = found if self.den.is_one() else sorted({*found, *generators(self.den)})
        return self._generators


def _product(first: Poly, second: Poly) -> Poly:
    if len(first) * len(second) > _MOST_PRODUCTS:
        raise OutOfWork("multiplied out, it has too many terms")
    return first * second


def _lowest(num: Poly, den: Poly) -> Ratio:
    if den.is_one():
        return Ratio(num, den)
    common = num.gcd(den)
    common *= den.leading_coefficient()
    return Ratio(num, den) if common.is_one() else Ratio(num / common, den / common)


def fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p)) if value.q == 1 else Fraction(int(value.p), int(value.q))


def leading(poly: Poly) -> Fraction:
    return fraction(poly.leading_coefficient())


def generators(poly: Poly) -> list[int]:
    return [] if poly.is_constant() else list(compress(count(), poly.degrees()))


class _Spelled:
    """A polynomial's monomials, text and factors, which are slow to get from flint."""

    __slots__ = ("factors", "monomials", "text")

    def __init__(self, poly: Poly) -> None:
        powers = [tuple([(i, int(each[i])) for i in compress(count(), each)]) for each in poly.monoms()]
        self.monomials = tuple(zip(map(fraction, poly.coeffs()), powers, strict=True))
        self.text = " + ".join(map(_monomial_text, poly.coeffs(), powers))
        self.factors: Sequence[tuple[Poly, int]] | None = None


def _monomial_text(coefficient: fmpq, powers: Powers) -> str:
    parts = [f"g{index}" if exponent == 1 else f"g{index}^{exponent}" for index, exponent in powers]
    return "*".join(parts if parts and coefficient == 1 else [str(coefficient), *parts])


@lru_cache(maxsize=256)
def _recent(ring: fmpq_mpoly_ctx, length: int, degree: int) -> tuple[deque[Poly], deque[_Spelled]]:
    return deque(maxlen=_MOST_ALIKE), deque(maxlen=_MOST_ALIKE)


def _spelled(poly: Poly) -> _Spelled:
    """The same small polynomials come up again and again. They have no hash, but compare quickly."""
    if len(poly) > _MOST_TERMS_TO_KEEP:
        return _Spelled(poly)
    polys, spellings = _recent(poly.context(), len(poly), int(poly.total_degree()))
    with _KEEPING:
        if poly not in polys:
            spellings.appendleft(_Spelled(poly))
            polys.appendleft(poly)
        return spellings[polys.index(poly)]


def text(poly: Poly) -> str:
    """A key for it, such as `2*g3 + g5^2`. flint's own `str` leaks a kilobyte a call."""
    return _spelled(poly).text


def monomials(poly: Poly) -> Sequence[tuple[Fraction, Powers]]:
    return _spelled(poly).monomials


def _factors(poly: Poly) -> Sequence[tuple[Poly, int]]:
    ring, content = poly.context(), poly.term_content()
    found = [(ring.gen(i), int(degree)) for i, degree in enumerate(content.degrees()) if degree]
    rest = poly / content
    if rest.is_constant():
        return found
    parts = [(rest, 1)]
    if rest.total_degree() > 1 and len(rest) <= _MOST_TERMS_TO_FACTOR:
        # Factoring costs by the size of the ring, so do it in one that has only these generators.
        small = fmpq_mpoly_ctx.get(tuple(f"g{i}" for i in generators(rest)), "lex")
        factored = rest.project_to_context(small).factor()[1]
        parts = [(part.project_to_context(ring), int(times)) for part, times in factored]
    return found + [(part / part.leading_coefficient(), times) for part, times in parts]


def coefficients(poly: Poly, generator: int) -> list[Poly]:
    """Of the powers 0, 1, 2... of one generator."""
    found, variable = [], poly.context().gen(generator)
    while not poly.is_zero():
        poly, lowest = divmod(poly, variable)
        found.append(lowest)
    return found


class Ring:
    """A later generator has a lower number, and so leads in the order of monomials."""

    def __init__(self, capacity: int) -> None:
        self._flint = fmpq_mpoly_ctx.get(("g", capacity), "lex")
        self._unused = capacity
        self._unit = self._flint.constant(1)
        self.zero, self.one = self.number(0), self.number(1)

    def new_generator(self) -> int:
        if not self._unused:
            raise OutOfGenerators
        self._unused -= 1
        return self._unused

    def number(self, value: int | Fraction) -> Ratio:
        return Ratio(self._flint.constant(fmpq(value.numerator, value.denominator)), self._unit)

    def generator(self, index: int) -> Ratio:
        return Ratio(self._flint.gen(index), self.one.den)

    def monomial(self, coefficient: int | Fraction, powers: Powers) -> Ratio:
        poly = self.number(coefficient).num
        for index, exponent in powers:
            poly *= self._flint.gen(index) ** exponent
        return Ratio(poly, self.one.den)

    def factors(self, poly: Poly) -> Sequence[tuple[Poly, int]]:
        """Monic factors with their multiplicities. Their product times `leading(poly)` is `poly`."""
        if poly.is_constant():
            return ()
        if (spelled := _spelled(poly)).factors is None:
            spelled.factors = _factors(poly)
        return spelled.factors
