"""The Kronecker product."""

from __future__ import annotations

from stepcheck.terms.declaration import NOTHING, TOTAL, Signature, operator
from stepcheck.terms.node import Term
from stepcheck.terms.typography import Level, Printed, at_least


@operator
class Kronecker(Term):
    """The partitioned matrix whose block (i, j) is `right` times entry (i, j) of `left`."""

    left: Term
    right: Term

    signature = Signature("(a, b), (c, d) -> (a*c, b*d)")
    binds = NOTHING
    domain = TOTAL
    in_sympy = "KroneckerProduct"

    def latex(self) -> Printed:
        left, right = (at_least(Level.POWER, factor) for factor in self.children)
        return Printed(rf"{left} \otimes {right}", Level.SUM)
