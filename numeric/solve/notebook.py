"""`solve` for Python users: the key that it returns shows itself in Jupyter."""

from numeric.solve.exercise import Exercise
from numeric.solve.key import Key, worked_key
from numeric.solve.writing.page import key_page


class NotebookKey(Key):
    def _repr_html_(self) -> str:
        # Matplotlib is slow to import.
        from numeric.solve.writing.plots import pictures
        from stepcheck.writing.render.html import to_html_fragment

        return to_html_fragment(key_page(self, picture=pictures(self, "key")).blocks)


def solve(exercise: Exercise) -> Key:
    return NotebookKey(**vars(worked_key(exercise)))
