"""Numbers and matrices as LaTeX."""

from collections.abc import Iterable
from decimal import Context, Decimal
from fractions import Fraction
from math import isinf, isnan, log10

from stepcheck.text import Latex

_LONGEST_EXACT = 10**20
_MOST_BITS = 2000


def number(value: float | Fraction | str, digits: int = 4) -> Latex:
    """An integer or a short fraction exactly, a float to `digits` figures, and a string as leading digits."""
    if isinstance(value, str):
        return _scientific(value.rstrip(".…"), r"\ldots")
    if isinstance(value, int | Fraction):
        sign, top, bottom = "-" if value < 0 else "", abs(value.numerator), value.denominator
        if max(top, bottom) >= _LONGEST_EXACT:
            power = round(log10(top) - log10(bottom))
            if abs(power) < 1000 and abs(value) == Fraction(10) ** power:
                return f"{sign}10^{{{power}}}"
            return number(_leading_digits(Fraction(value)))
        return str(value) if bottom == 1 else rf"{sign}\tfrac{{{top}}}{{{bottom}}}"
    if isnan(value):
        return r"\text{undefined}"
    if isinf(value):
        return r"-\infty" if value < 0 else r"\infty"
    if 10 ** (digits - 1) <= abs(value) < 1e7:
        return f"{value:.0f}"
    return _scientific(f"{value:#.{digits}g}".replace(".e", "e").rstrip(".")) if value else "0"


def _leading_digits(value: Fraction) -> str:
    context = Context(prec=12, rounding="ROUND_DOWN", Emax=10**15, Emin=-(10**15))
    # Only the top bits are converted, since turning a huge integer into digits takes quadratic time.
    shift = value.numerator.bit_length() - value.denominator.bit_length() - 128
    top, bottom = value.numerator << max(-shift, 0), value.denominator << max(shift, 0)
    wide = Context(prec=60, Emax=context.Emax, Emin=context.Emin)
    close = wide.multiply(Decimal(top // bottom), wide.power(2, shift))
    rounded = Context(prec=30, Emax=context.Emax, Emin=context.Emin).plus(close)
    return f"{context.plus(rounded):g}"


def _scientific(text: str, more: str = "") -> Latex:
    digits, _, exponent = text.partition("e")
    return digits + more + (rf" \times 10^{{{int(exponent)}}}" if exponent.lstrip("+-").isdigit() else "")


def matrix(rows: Iterable[Iterable[float | Fraction | str]], digits: int = 4) -> Latex:
    """A matrix; a column is written as a transposed row, which takes less room."""
    cells = [[number(entry, digits) for entry in row] for row in rows]
    if all(len(row) == 1 for row in cells):
        entries = [row[0] for row in cells]
        return entries[0] if len(entries) == 1 else f"({', '.join(entries)})'"
    body = r" \\ ".join(" & ".join(row) for row in cells)
    return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"


def exact_text(entry: Fraction | str) -> str:
    """An entry of a counterexample without LaTeX: exact, unless it is too long for Python to print."""
    if isinstance(entry, str) or max(abs(entry.numerator), entry.denominator).bit_length() < _MOST_BITS:
        return str(entry)
    return _leading_digits(entry)
