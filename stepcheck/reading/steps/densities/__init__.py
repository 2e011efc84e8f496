"""What ties the densities of a problem to its other givens."""

from stepcheck.reading.steps.densities.completing import complete
from stepcheck.reading.steps.densities.formulas import as_binary, two_values
from stepcheck.reading.steps.densities.values import (
    general,
    is_positive,
    law_of,
    undefined,
    values_in,
)

__all__ = [
    "as_binary",
    "complete",
    "general",
    "is_positive",
    "law_of",
    "two_values",
    "undefined",
    "values_in",
]
