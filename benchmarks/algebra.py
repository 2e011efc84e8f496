"""What one step costs, from its LaTeX to its verdict, for each topic of docs/algebra.md."""

from functools import partial

from benchmarks.steps import time_steps
from stepcheck import check

STEPS = {
    "rows": r"\[ \sum_{i=1}^n (y_i - x_i^T b)^2 = \|y - X b\|^2 \]",
    "classes": r"\[ \sum_{k=1}^K \sum_{i: y_i = k} x_i = \sum_{i=1}^n x_i \]",
    "chain rule": r"\[ \frac{dL}{dw} = \frac{dL}{dz} \frac{dz}{dw} \]",
    "optimum": r"\[ \arg\min_b \|y - X b\|^2 + 3 \|b\|^2 = (X^TX + 3 I)^{-1} X^T y \]",
    "Kronecker": r"\[ (A \otimes B)(C \otimes D) = AC \otimes BD \]",
    "eigenvalues": r"Let $A$ be symmetric, with eigenvalues $l_1, \dots, l_n$. \[ |A| = \prod_j l_j \]",
    "limit": r"\[ \lim_{n \to \infty} (1 + x/n)^n = e^x \]",
    "series": r"\[ \sum_{k=1}^\infty k \frac{m^k e^{-m}}{k!} = m \]",
    "expansion": r"\[ (W + h H)^{-1} = W^{-1} - h W^{-1} H W^{-1} + O(h^2) \]",
}


def proved(text: str) -> None:
    assert check(text).steps[-1].verdict == "proved", text


if __name__ == "__main__":
    proved(r"\[ x + x = 2x \]")  # pays for the imports
    time_steps("Algebra", {name: partial(proved, text) for name, text in STEPS.items()})
