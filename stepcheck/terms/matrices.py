"""The operators of matrix algebra, each with its rule for shapes."""

from __future__ import annotations

from dataclasses import dataclass, field

from stepcheck.terms.node import DoesNotFit, Term, record, require_alike, require_scalars, require_square
from stepcheck.terms.shapes import ONE, SCALAR, Shape


@record
class Add(Term):
    terms: tuple[Term, ...]

    def _shape(self) -> Shape:
        return require_alike("the terms of a sum must have one shape", *self.terms)


@record
class Mul(Term):
    """A product. Scalar factors scale; the others multiply as matrices from left to right.

    A run of factors that is a scalar only as a whole, like x'y in A x'y, becomes one nested factor.
    """

    factors: tuple[Term, ...]

    def _shape(self) -> Shape:
        runs = [_Run()]
        for factor in self.factors:
            if not runs[-1].accepts(factor):
                if runs[-1].shape.is_scalar:
                    runs[-1].factors = [runs[-1].product()]
                elif factor.shape.rows is ONE:
                    runs.append(_Run())
                else:
                    raise DoesNotFit(_INNER_SIZES, runs[-1].product(), factor)
            runs[-1].append(factor)
            if len(runs) > 1 and runs[-1].shape.is_scalar:
                closed = runs.pop()
                runs[-1].append(closed.product())
        if len(runs) > 1:
            raise DoesNotFit(_INNER_SIZES, runs[0].product(), runs[1].product())
        self._args = self.children = self.factors = tuple(runs[0].factors)
        self.fields = (self.factors,)
        return runs[0].shape


_INNER_SIZES = "the inner sizes of a product must agree"


@dataclass
class _Run:
    """Factors that conform from left to right."""

    factors: list[Term] = field(default_factory=list)
    shape: Shape = SCALAR

    def accepts(self, factor: Term) -> bool:
        return (
            factor.is_scalar
            or self.shape.cols == factor.shape.rows
            or all(earlier.is_scalar for earlier in self.factors)
        )

    def append(self, factor: Term) -> None:
        self.factors.append(factor)
        if self.shape.is_scalar:
            self.shape = factor.shape
        elif not factor.is_scalar:
            self.shape = Shape(self.shape.rows, factor.shape.cols)

    def product(self) -> Term:
        return self.factors[0] if len(self.factors) == 1 else Mul(tuple(self.factors))


@record
class Pow(Term):
    """A real power. The inverse is the power -1, and the power 1/2 of a matrix is its semidefinite root.

    An exponent that is not an integer needs a base that is not negative, and positive if the exponent is
    negative. The power 0 of anything is 1.
    """

    base: Term
    exponent: Term

    def _shape(self) -> Shape:
        require_scalars("an exponent", self.exponent)
        return require_square("a power or an inverse", self.base)


@record
class Transpose(Term):
    matrix: Term

    def _shape(self) -> Shape:
        return self.matrix.shape.transposed


@record
class Trace(Term):
    matrix: Term

    def _shape(self) -> Shape:
        require_square("a trace", self.matrix)
        return SCALAR


@record
class Det(Term):
    matrix: Term

    def _shape(self) -> Shape:
        require_square("a determinant", self.matrix)
        return SCALAR


@record
class Entry(Term):
    """One entry, counted from 1; a vector's has `col` 1. A written entry presumes that it exists."""

    matrix: Term
    row: Term
    col: Term

    def _shape(self) -> Shape:
        return require_scalars("an index", self.row, self.col)


@record
class Block(Term):
    """A partitioned matrix, row by row. With scalar blocks it is a matrix written out."""

    rows: tuple[tuple[Term, ...], ...]

    def _shape(self) -> Shape:
        top = self.rows[0]
        for row in self.rows:
            if len(row) != len(top):
                raise DoesNotFit("the rows of a matrix must have the same number of blocks", top[0], row[0])
            for above, block in zip(top, row, strict=True):
                if block.shape.rows != row[0].shape.rows:
                    raise DoesNotFit("blocks side by side must have one height", row[0], block)
                if block.shape.cols != above.shape.cols:
                    raise DoesNotFit("blocks above one another must have one width", above, block)
        return Shape(sum(row[0].shape.rows for row in self.rows), sum(block.shape.cols for block in top))
