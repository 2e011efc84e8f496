"""Runs `stepcheck solve`: reads the exercise, works it, checks any answers and writes the key."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from numeric.solve.answers.marking import check_answers
from numeric.solve.key import worked_key
from numeric.solve.reading.exercise import read_exercise
from numeric.solve.writing.answers import answers_section
from numeric.solve.writing.page import key_page
from numeric.solve.writing.record import key_record
from stepcheck.text import plain
from stepcheck.writing.page import Bullets
from stepcheck.writing.records import print_json
from stepcheck.writing.render.terminal import show


def run(
    data: Path, answers: Path | None, reports: list[Path], as_json: bool, digits: int, **options: Any
) -> int:
    """Returns the exit status."""
    # The matrices are small, so further BLAS threads would only spin.
    with threadpool_limits(1):
        key = worked_key(read_exercise(data, **options))
    marked = check_answers(key, answers) if answers else None
    more = [answers_section(marked, digits)] if marked else []
    for report in reports:
        from numeric.solve.writing.plots import pictures
        from stepcheck.writing.output import save

        name = re.sub(r"[^\w-]", "-", report.stem, flags=re.ASCII)
        save(key_page(key, digits, pictures(key, name), more), report)
    if as_json:
        print_json(key_record(key, marked))
    else:
        show([Bullets(list(map(plain, key.notes))), *more] if marked else key_page(key, digits))
    return marked.exit_status if marked else 0
