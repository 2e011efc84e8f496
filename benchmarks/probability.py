"""What one step costs, from its LaTeX to its verdict, for each topic of docs/probability.md."""

from functools import partial

from benchmarks.algebra import proved
from benchmarks.steps import time_steps

STEPS = {
    "tower": r"\[ E[X E[Y \mid X]] = E[XY] \]",
    "total variance": r"\[ \mathrm{Var}(Y) = E[\mathrm{Var}(Y \mid X)] + \mathrm{Var}(E[Y \mid X]) \]",
    "Markov": r"Let $X \ge 0$ be a random variable and $a > 0$. Then \[ P(X \ge a) \le E[X] / a \]",
    "Bayes": r"\[ p(z \mid x) = \frac{p(x \mid z) p(z)}{\int p(x \mid z) p(z) \, dz} \]",
    "evidence bound": r"\[ \log p(x) \ge E_{q(z)}[\log p(x, z) - \log q(z)] \]",
    "named law": r"Let $X \sim \mathrm{Gamma}(a, b)$. Then \[ \mathrm{Var}(X) = a / b^2 \]",
    "ratio": r"Let $Z \sim N(0, 1)$ and $V \sim \chi^2_m$ be independent. Then $Z / \sqrt{V/m} \sim t_m$.",
    "posterior": r"""Let $y \mid r \sim \mathrm{Bin}(n, r)$ and $r \sim \mathrm{Beta}(a, b)$. Then
        \[ r \mid y \sim \mathrm{Beta}(a + y, b + n - y) \]""",
}

if __name__ == "__main__":
    proved(r"\[ x + x = 2x \]")  # pays for the imports
    time_steps("Probability", {name: partial(proved, text) for name, text in STEPS.items()})
