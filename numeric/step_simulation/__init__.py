"""Monte Carlo for anyone's step about moments, probabilities or laws, from its givens alone.

Steps go in, and checks come out, with the reason for each step about chance that could not be simulated.

>>> from stepcheck import terms as t
>>> x, rate = t.scalar("x"), t.scalar("r")
>>> givens = (rate > 0, t.Distributed(x, t.Exponential(rate)))
>>> claims = [t.equal(t.Variance(x), 1 / rate**power) for power in (2, 3)]
>>> found = simulate_steps([ClaimedStep(str(claim), claim, givens) for claim in claims])
>>> [all(check.passed for check in found.checks if check.name == str(claim)) for claim in claims]
[True, False]
"""

from numeric.step_simulation.documents import simulate_file
from numeric.step_simulation.steps import ClaimedStep, simulate_derivation, simulate_steps

__all__ = ["ClaimedStep", "simulate_derivation", "simulate_file", "simulate_steps"]
