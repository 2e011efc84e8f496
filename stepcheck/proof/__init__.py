"""The trusted core. It shows a claim for every size at once, or gives up.

Both sides are brought to a normal form (`normal`): words of matrix letters, with rational functions of scalar
atoms as coefficients. Facts become rewrite rules (`completion`, `scalars`) and known signs (`signs`). Each
operator's laws stand at the top of its module. Start reading at `prover`, then `attempt` and `goals`.

It is not complete: it knows no eigenvalue, rank or limit, and its searches stop at a counted amount of work.
"""

from stepcheck.proof.display import simplify
from stepcheck.proof.prover import WORK, NoProof, Proof, prove

__all__ = ["WORK", "NoProof", "Proof", "prove", "simplify"]
