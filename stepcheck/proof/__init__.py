"""The first judge: from a claim and its givens to a `Proof` for every size at once, or a `NoProof`.

>>> from stepcheck import terms as t
>>> A = t.matrix("A", t.Count("p"), t.Count("p"))
>>> prove(t.equal(A.inv.T, A.T.inv), []).presumed
(\\lvert A\\rvert \\ne 0, \\lvert A'\\rvert \\ne 0)

Both sides are brought to a normal form (`core`): words of matrix letters, with rational functions of scalar
atoms as coefficients. Facts become rewrite rules and known signs. Each operator's laws stand at the top of
its file in `rules`. Start reading at `prover`, then `search.attempt` and `search.goals`.

It is not complete, and its searches stop at a counted amount of work.
"""

from stepcheck.proof.display import simplify
from stepcheck.proof.prover import WORK, NoProof, Proof, prove

__all__ = ["WORK", "NoProof", "Proof", "prove", "simplify"]
