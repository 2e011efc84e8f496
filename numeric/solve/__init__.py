"""The proved rules applied to data: a worked key for a numerical exercise."""

from numeric.solve.answers.marking import check_answers
from numeric.solve.exercise import Exercise, Observations, Point, Stakes
from numeric.solve.key import Key, solve
from numeric.solve.reading.exercise import read_exercise

__all__ = ["Exercise", "Key", "Observations", "Point", "Stakes", "check_answers", "read_exercise", "solve"]
