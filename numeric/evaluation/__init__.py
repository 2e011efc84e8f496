"""Terms evaluated under their definitions, on batches of floats or in high precision."""

from numeric.evaluation import operators as operators  # Importing the rules registers them.
from numeric.evaluation.arithmetic import DOUBLE, PRECISE, Arithmetic, Array, mp
from numeric.evaluation.scope import CannotEvaluate, Measure, Scope

__all__ = ["DOUBLE", "PRECISE", "Arithmetic", "Array", "CannotEvaluate", "Measure", "Scope", "mp"]
