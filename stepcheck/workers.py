"""Worker processes that do one job many times, and end when the command does.

>>> sorted(run_each(abs, [-2, 3], workers=2))
[(0, 2), (1, 3)]
"""

import faulthandler
import os
import signal
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent import futures
from contextlib import contextmanager, suppress
from functools import partial
from threading import Thread
from typing import Any, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

_MOST_WORKERS = 8

_job: Callable[[Any], Any]


class WorkerDied(Exception):
    """A task ended its process, even when it ran alone."""


def cores() -> int:
    """How many workers are worth starting."""
    return min(os.cpu_count() or 1, _MOST_WORKERS)


def run_each(
    job: Callable[[Task], Result], tasks: Sequence[Task], workers: int, seconds: float | None = None
) -> Generator[tuple[int, Result | Exception], None, None]:
    """Each task's number with its result, or with what stopped it, in the order in which they finish.

    A worker that is killed, or that takes more than `seconds` over a task, costs no other task its result.
    """
    timed = partial(_within, seconds, job) if seconds else job
    cause = f"took more than {seconds:g} seconds or" if seconds else "was killed, perhaps for taking"
    waiting = dict(enumerate(tasks))
    while waiting:
        yield from _in_pool(timed, waiting, list(waiting), workers)
        # A worker died. Tasks start in order, so it had one of the first, each of which now runs alone.
        for number in list(waiting)[:workers]:
            yield from _in_pool(timed, waiting, [number], 1)
            if number in waiting:
                del waiting[number]
                yield number, WorkerDied(f"it {cause} too much memory")


@contextmanager
def pool(job: Callable[[Task], Result], workers: int) -> Iterator[Callable[[Task], futures.Future[Result]]]:
    """Gives a function that hands in a task. The job, which may hold much, is sent to each worker once."""
    from multiprocessing import active_children

    others = set(active_children())
    executor = futures.ProcessPoolExecutor(workers, initializer=_start, initargs=(job,))
    try:
        yield lambda task: executor.submit(_run, task)
    except BaseException:
        # After Ctrl-C nobody wants to wait for the tasks that are running.
        for worker in set(active_children()) - others:
            worker.kill()
        raise
    finally:
        executor.shutdown()


def _in_pool(
    job: Callable[[Task], Result], waiting: dict[int, Task], numbers: list[int], workers: int
) -> Iterator[tuple[int, Result | Exception]]:
    with suppress(futures.BrokenExecutor), pool(job, min(workers, len(numbers))) as submit:
        submitted = {submit(waiting[number]): number for number in numbers}
        for future in futures.as_completed(submitted):
            error = future.exception()
            if not isinstance(error, futures.BrokenExecutor):
                del waiting[submitted[future]]
                yield submitted[future], error if isinstance(error, Exception) else future.result()


def _within(seconds: float, job: Callable[[Task], Result], task: Task) -> Result:
    """Ends the worker when the time is up."""
    with open(os.devnull, "w") as silence:
        faulthandler.dump_traceback_later(seconds, exit=True, file=silence)
        try:
            return job(task)
        finally:
            faulthandler.cancel_dump_traceback_later()


def _start(job: Callable[[Any], Any]) -> None:
    global _job
    _job = job
    # Ctrl-C is for the command to answer.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_the_parent, daemon=True).start()


def _end_with_the_parent() -> None:
    """If the command is killed, its workers would wait for tasks for ever."""
    from multiprocessing import parent_process

    if (parent := parent_process()) is not None:
        parent.join()
        os._exit(1)


def _run(task: Any) -> Any:
    return _job(task)
