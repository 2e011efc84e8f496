"""The ways in: `run` for the command `stepcheck solve`, and `solve` for Python and Jupyter."""

import re
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from numeric.solve.answers.marking import check_answers
from numeric.solve.exercise import Exercise
from numeric.solve.key import Key, worked_key
from numeric.solve.reading.exercise import read_exercise
from numeric.solve.writing.answers import answers_section
from numeric.solve.writing.page import key_page
from numeric.solve.writing.record import key_record
from stepcheck.text import plain
from stepcheck.writing.output import require_report, save
from stepcheck.writing.page import Bullets
from stepcheck.writing.records import print_json
from stepcheck.writing.render.html import to_html_fragment
from stepcheck.writing.render.terminal import show


def run(
    data: Path, answers: Path | None, reports: list[Path], as_json: bool, digits: int, **options: Any
) -> int:
    """Returns the exit status."""
    for report in reports:
        require_report(report)
    # The matrices are small, so further BLAS threads would only spin.
    with threadpool_limits(1):
        key = worked_key(read_exercise(data, **options))
    marked = check_answers(key, answers) if answers else None
    more = [answers_section(marked, digits)] if marked else []
    for report in reports:
        from numeric.solve.writing.plots import pictures

        name = re.sub(r"[^\w-]", "-", report.stem, flags=re.ASCII)
        save(key_page(key, digits, pictures(key, name), more), report)
    if as_json:
        print_json(key_record(key, marked))
    else:
        show([Bullets(list(map(plain, key.notes))), *more] if marked else key_page(key, digits))
    return marked.exit_status if marked else 0


class NotebookKey(Key):
    def _repr_html_(self) -> str:
        # Matplotlib is slow to import.
        from numeric.solve.writing.plots import pictures

        return to_html_fragment(key_page(self, picture=pictures(self, "key")).blocks)


def solve(exercise: Exercise) -> Key:
    return NotebookKey(**vars(worked_key(exercise)))
