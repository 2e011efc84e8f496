"""The simulations' own side: library routines and definitions, and never a formula that is being checked."""

from numeric.principles.mpmath_tools import MpmathTools
from numeric.principles.scipy_tools import SciPyTools
from numeric.principles.tools import Tools

__all__ = ["MpmathTools", "SciPyTools", "Tools"]
