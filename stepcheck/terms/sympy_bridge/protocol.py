"""What SymPy's own functions do with a term.

To SymPy a term is one opaque object, so left alone it would call the derivative 0 and find no solution.
Instead a function works on the converted term, where SymPy asks the term, and is otherwise refused.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn

import sympy

from stepcheck import terms


def _converted(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(map(_converted, value))
    return terms.to_sympy(value) if isinstance(value, terms.Node) else value


def _in_sympy(method: str) -> Callable[..., Any]:
    def forward(self: Any, *arguments: Any, **options: Any) -> Any:
        return getattr(_converted(self), method)(*_converted(arguments), **options)

    return forward


def refuse(self: Any, *arguments: Any, **options: Any) -> NoReturn:
    raise TypeError(f"SymPy cannot look inside the stepcheck term ${self}$: call `to_sympy` on it first")


def _printed(self: Any, printer: Any) -> Any:
    return printer._print(_converted(self))


class SymPyExpression(sympy.Expr):  # type: ignore[misc]
    is_commutative = None  # False would make SymPy conclude that no term is 0.
    is_number = False
    _op_priority = 100.0  # above SymPy's own, so that `sympy_expression * term` is ours to build

    diff, integrate, limit, series = map(_in_sympy, ("diff", "integrate", "limit", "series"))
    factor, doit, evalf, n = map(_in_sympy, ("factor", "doit", "evalf", "n"))
    coeff, equals, __float__ = map(_in_sympy, ("coeff", "equals", "__float__"))
    _eval_simplify = _in_sympy("simplify")
    _pretty = _sympyrepr = _printed

    has_free = has_xfree = as_poly = as_independent = is_meromorphic = _eval_derivative = refuse
    expand = is_constant = as_real_imag = refuse
    _numpycode = _pythoncode = _mpmathcode = _lambdacode = _ccode = _fcode = refuse
    _diff_wrt = is_symbol = property(refuse)

    def has(self, *patterns: Any) -> bool:
        if any(isinstance(pattern, sympy.Symbol) for pattern in patterns):
            refuse(self)
        return bool(super().has(*patterns))

    def extract_multiplicatively(self, factor: Any) -> None:
        """SymPy's functions ask this as they are built, to look for i and π."""
