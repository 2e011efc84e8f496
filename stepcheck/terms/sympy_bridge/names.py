"""The SymPy symbol for a name, and the name for a symbol."""

from __future__ import annotations

from typing import Any

import sympy

from stepcheck import terms as t
from stepcheck.terms.sympy_bridge.symbols import SIGNS, Carrier, SymPyIndex, SymPyVar


def name_for(symbol: Any) -> str:
    """Dummies that print alike are still different symbols."""
    return f"{symbol.name}_{{{symbol.dummy_index}}}" if symbol.is_Dummy else str(symbol.name)


def symbol_for(name: t.Var | t.Index | t.Count) -> Any:
    if isinstance(name, Carrier) and name_for(name.origin) == name.name:
        return name.origin
    if isinstance(name, t.Count):
        return sympy.Symbol(name.name, integer=True, positive=True)
    if isinstance(name, t.Index):
        return sympy.Symbol(name.name, integer=True)
    if name.is_scalar:
        return sympy.Symbol(name.name)
    return sympy.MatrixSymbol(name.name, *(t.to_sympy(t.as_term(size)) for size in name.size))


def named(symbol: Any, *, is_index: bool = False) -> t.Var | t.Index | t.Count:
    """A positive integer is a size letter, and any other integer is an index."""
    letters, size = name_for(symbol), t.shape(*symbol.shape) if symbol.is_Matrix else t.SCALAR
    if not symbol.is_Matrix:
        _require_expressible(symbol)
    if symbol.is_integer and symbol.is_positive and not is_index:
        return t.Count(letters)
    if is_index or symbol.is_integer:
        return t.Index(letters) if symbol_for(t.Index(letters)) == symbol else SymPyIndex(letters, symbol)
    plain = t.Var(letters, size)
    return plain if symbol_for(plain) == symbol else SymPyVar(letters, size, symbol)


def _require_expressible(symbol: Any) -> None:
    """To drop an assumption would refute steps that are true under it."""
    kept = {fact: True for fact in ("integer", *SIGNS) if getattr(symbol, f"is_{fact}")}
    if symbol.is_zero is False and symbol.is_real is not False:
        kept["nonzero"] = True
    implied = sympy.Symbol("x", real=True, **kept).assumptions0
    if lost := [fact for fact, value in symbol.assumptions0.items() if implied.get(fact) != value]:
        said = ", ".join(f"{fact}={symbol.assumptions0[fact]}" for fact in sorted(lost))
        raise TypeError(f"stepcheck cannot assume of {symbol.name} that {said}: only signs and integers")
