"""Worker processes that do one job many times, and end when the command does."""

import os
import signal
from collections.abc import Callable, Iterator
from concurrent import futures
from contextlib import contextmanager
from threading import Thread
from typing import Any, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

_MOST_WORKERS = 8

_job: Callable[[Any], Any]


def cores() -> int:
    """How many workers are worth starting."""
    return min(os.cpu_count() or 1, _MOST_WORKERS)


@contextmanager
def pool(job: Callable[[Task], Result], workers: int) -> Iterator[Callable[[Task], futures.Future[Result]]]:
    """Gives a function that hands in a task. The job, which may hold much, is sent to each worker once."""
    executor = futures.ProcessPoolExecutor(workers, initializer=_start, initargs=(job,))
    try:
        yield lambda task: executor.submit(_run, task)
    finally:
        executor.shutdown(cancel_futures=True)


def _start(job: Callable[[Any], Any]) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Thread(target=_end_with_the_parent, daemon=True).start()


def _end_with_the_parent() -> None:
    """If the command is killed, its workers would wait for tasks for ever."""
    from multiprocessing import parent_process

    if (parent := parent_process()) is not None:
        parent.join()
        os._exit(1)


def _run(task: Any) -> Any:
    return _job(task)
