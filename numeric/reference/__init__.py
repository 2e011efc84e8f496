"""The simulations' own side: library routines and definitions, and never a formula that is being checked."""

from numeric.reference.mpmath_tools import MpmathTools
from numeric.reference.scipy_tools import SciPyTools
from numeric.reference.tools import Tools

__all__ = ["MpmathTools", "SciPyTools", "Tools"]
