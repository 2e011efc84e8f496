"""To and from ordinary SymPy, which is imported only when it is needed: it takes longer than most checks.

>>> import sympy
>>> from stepcheck.terms import scalar
>>> sympy.solve(to_sympy(2 * scalar("a") - 1))
[1/2]
>>> print(from_sympy(sympy.Trace(sympy.MatrixSymbol("A", 2, 2).inv())))
\\operatorname{tr}(A^{-1})
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NoReturn

if TYPE_CHECKING:
    from stepcheck.terms.node import Statement


def from_sympy(expression: Any) -> Any:
    """The term or the statement. Raises `TypeError`, naming the part, if stepcheck has no such thing.

    A symbol keeps its assumptions, which count as givens when a step is judged.
    """
    from stepcheck.terms.sympy_bridge.importing import Importer

    return Importer().node(expression)


def to_sympy(node: Any, sizes: Mapping[Any, int] | None = None, givens: Iterable[Statement] = ()) -> Any:
    """Ordinary SymPy, in which a 1×1 product is a scalar. Raises `TypeError` for what SymPy cannot say.

    With `sizes`, by size letter or its name, matrices are written out and sums are added up.
    Of the `givens`, definitions are put in, a scalar's sign becomes its symbol's assumption, and a random
    name becomes a random symbol.
    """
    from stepcheck.terms.sympy_bridge.exporting import exported

    return exported(node, sizes, givens)


class KnownToSymPy:
    """The methods that SymPy looks for on an object that is not its own."""

    _op_priority = 100.0  # above SymPy's own, so that `sympy_expression * term` is ours to build
    is_commutative = None

    def _sympy_(self) -> NoReturn:
        """To convert unasked would let SymPy rewrite the term in `sympy_matrix * term`."""
        from stepcheck.terms.sympy_bridge.exporting import NotConverted

        raise NotConverted(
            f"SymPy cannot look inside the stepcheck term ${self}$: call `to_sympy` on it first"
        )

    def _latex(self, printer: Any) -> str:
        return str(self)

    def _pretty(self, printer: Any) -> Any:
        return printer._print(to_sympy(self))

    _sympystr = _latex
    _sympyrepr = _numpycode = _pythoncode = _mpmathcode = _lambdacode = _ccode = _fcode = _pretty

    def diff(self, *variables: Any, **options: Any) -> Any:
        named = (to_sympy(each) if isinstance(each, KnownToSymPy) else each for each in variables)
        return to_sympy(self).diff(*named, **options)
