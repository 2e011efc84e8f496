"""The Kronecker product, block by block."""

from stepcheck import terms as t
from stepcheck.evidence.arithmetic import polynomials as poly
from stepcheck.evidence.arithmetic.polynomials import Value
from stepcheck.evidence.evaluate import Indices, ValueScope, rule


@rule(t.Kronecker)
def _kronecker(scope: ValueScope, term: t.Kronecker, indices: Indices) -> Value:
    rows, cols = scope.world.measure(term.shape)
    scope.world.budget.spend(rows * cols // 8)
    left, right = scope.value(term.left, indices), scope.value(term.right, indices)
    blocks, width = [poly.multiply(entry, right) for entry in poly.entries(left)], poly.size(left)[1]
    return poly.blocks([blocks[start : start + width] for start in range(0, len(blocks), width)])
