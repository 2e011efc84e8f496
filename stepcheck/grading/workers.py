"""Doing one job for each student in worker processes, so that no submission can stop the class."""

import faulthandler
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import partial

from stepcheck.workers import Result, Task, pool

SECONDS = 120
"""The judge's budgets count work. This is the last resort, and can only leave a mark to a person."""


def run_each(
    job: Callable[[Task], Result], tasks: Sequence[Task], workers: int, seconds: float = SECONDS
) -> Iterator[tuple[int, Result | Exception]]:
    """Each task's number with its result, or with what stopped it, in the order in which they finish."""
    waiting = dict(enumerate(tasks))
    while waiting:
        yield from _in_pool(job, waiting, list(waiting), workers, seconds)
        # A worker died. Tasks start in order, so it had one of the first, each of which now runs alone.
        for number in list(waiting)[:workers]:
            yield from _in_pool(job, waiting, [number], 1, seconds)
            if waiting.pop(number, None) is not None:
                yield number, TimeoutError(f"it took more than {seconds:g} seconds or too much memory")


def _in_pool(
    job: Callable[[Task], Result], waiting: dict[int, Task], numbers: list[int], workers: int, seconds: float
) -> Iterator[tuple[int, Result | Exception]]:
    timed = partial(_within, seconds, job)
    with suppress(BrokenProcessPool), pool(timed, min(workers, len(numbers))) as submit:
        futures = {submit(waiting[number]): number for number in numbers}
        for future in as_completed(futures):
            error = future.exception()
            if not isinstance(error, BrokenProcessPool):
                del waiting[futures[future]]
                yield futures[future], error if isinstance(error, Exception) else future.result()


def _within(seconds: float, job: Callable[[Task], Result], task: Task) -> Result:
    """Ends the worker when the time is up."""
    with open(os.devnull, "w") as silence:
        faulthandler.dump_traceback_later(seconds, exit=True, file=silence)
        try:
            return job(task)
        finally:
            faulthandler.cancel_dump_traceback_later()
