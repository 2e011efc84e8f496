"""Doing one job for each student in worker processes, so that no submission can stop the class."""

import faulthandler
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import parent_process
from threading import Thread
from typing import Any, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

SECONDS = 120
"""The judge's budgets count work. This is the last resort, and can only leave a mark to a person."""

_job: Callable[[Any], Any]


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
    pool = ProcessPoolExecutor(min(workers, len(numbers)), initializer=_start, initargs=(job,))
    try:
        futures = {pool.submit(_run, waiting[number], seconds): number for number in numbers}
        for future in as_completed(futures):
            error = future.exception()
            if not isinstance(error, BrokenProcessPool):
                del waiting[futures[future]]
                yield futures[future], error if isinstance(error, Exception) else future.result()
    except BrokenProcessPool:
        return
    finally:
        pool.shutdown(cancel_futures=True)


def _start(job: Callable[[Any], Any]) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Thread(target=_end_with_the_parent, daemon=True).start()


def _end_with_the_parent() -> None:
    """If the command is killed, its workers would wait for tasks for ever."""
    if (parent := parent_process()) is not None:
        parent.join()
        os._exit(1)


def _run(task: Any, seconds: float) -> Any:
    with open(os.devnull, "w") as silence:
        faulthandler.dump_traceback_later(seconds, exit=True, file=silence)
        try:
            return _job(task)
        finally:
            faulthandler.cancel_dump_traceback_later()
