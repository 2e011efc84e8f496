"""Shapes, which are pairs of sizes, and the record of shapes that do not fit."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from stepcheck.terms.sizes import ONE as ONE
from stepcheck.terms.sizes import Dim as Dim

if TYPE_CHECKING:
    from stepcheck.terms.node import Node, Term


class Shape(NamedTuple):
    rows: Dim
    cols: Dim

    @property
    def is_scalar(self) -> bool:
        return self.rows is ONE and self.cols is ONE

    @property
    def is_square(self) -> bool:
        return self.rows is self.cols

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
