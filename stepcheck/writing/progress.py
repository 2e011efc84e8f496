"""A progress bar for long runs. It is drawn only on a terminal, and leaves nothing behind."""

import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TypeVar

T = TypeVar("T")
_SECONDS_BETWEEN_DRAWINGS = 0.1


@contextmanager
def progress(description: str, total: float) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with each amount of work that is done."""
    if not sys.stderr.isatty():
        yield lambda amount: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    # Rich would redraw it from a thread, and workers must not be forked while a thread runs.
    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False, auto_refresh=False)
    task = bar.add_task(escape(description), total=total)
    drawn = monotonic()

    def advance(amount: float) -> None:
        nonlocal drawn
        bar.advance(task, amount)
        if monotonic() - drawn > _SECONDS_BETWEEN_DRAWINGS:
            bar.refresh()
            drawn = monotonic()

    with bar:
        yield advance


def track(description: str, items: Collection[T]) -> Iterator[T]:
    """The items, with a bar that advances after each."""
    with progress(description, len(items)) as advance:
        for item in items:
            yield item
            advance(1)
