"""Shapes, whose sizes are SymPy expressions, and the record of shapes that do not fit."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import sympy

if TYPE_CHECKING:
    from stepcheck.terms.node import Node, Term

Dim: TypeAlias = sympy.Expr
"""A size: a SymPy integer, a size letter (`Count.dim`), or a polynomial in size letters."""

ONE: Dim = sympy.S.One


class Shape(NamedTuple):
    rows: Dim
    cols: Dim

    @property
    def is_scalar(self) -> bool:
        return self.rows is ONE and self.cols is ONE

    @property
    def is_square(self) -> bool:
        return bool(self.rows == self.cols)

    @property
    def transposed(self) -> Shape:
        return Shape(self.cols, self.rows)

    def __str__(self) -> str:
        return f"{self.rows}×{self.cols}"


SCALAR = Shape(ONE, ONE)


@dataclass(frozen=True)
class ShapeError:
    """Why `node` is ill-formed: a sentence, and the one or two parts whose shapes cause it."""

    problem: str
    node: Node
    parts: tuple[Term, ...]
