"""The proved rules applied to data: an exercise goes in, and its worked key comes out.

>>> data = Observations.of([[1], [3], [6], [8]], ["a", "a", "b", "b"])
>>> solve(Exercise(data, Stakes.equal(2))).exact.pairs[0].d2
Fraction(25, 2)
"""

from numeric.solve.answers.marking import check_answers
from numeric.solve.command import solve
from numeric.solve.exercise import Exercise, Observations, Point, Stakes
from numeric.solve.key import Key
from numeric.solve.reading.exercise import read_exercise

__all__ = ["Exercise", "Key", "Observations", "Point", "Stakes", "check_answers", "read_exercise", "solve"]
