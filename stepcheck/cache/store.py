"""The cache of the document that is being checked."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import wraps
from itertools import islice
from pathlib import Path
from typing import ParamSpec, TypeVar, cast

from stepcheck.cache import folder
from stepcheck.cache.encoding import NotData, decoded, digest, encoded

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_MOST_UNUSED = 2000
"""Entries that the last run did not ask for. They serve an edit that is undone."""


class _Store:
    def __init__(self, saved: folder.Entries) -> None:
        self.saved = saved
        self.used: folder.Entries = {}

    def recalled(self, question: tuple[object, ...], work: Callable[[], Result]) -> Result:
        try:
            key = digest(question)
        except (NotData, RecursionError, ValueError):
            return work()
        if (text := self.used.get(key) or self.saved.get(key)) is not None:
            with suppress(ValueError, TypeError, LookupError):
                result = decoded(json.loads(text))
                self.used[key] = text
                return cast(Result, result)
        result = work()
        with suppress(NotData, RecursionError, ValueError):
            self.used[key] = json.dumps(encoded(result), separators=(",", ":"))
        return cast(Result, result)


_open: ContextVar[_Store | None] = ContextVar("cache", default=None)


def _is_on() -> bool:
    return os.environ.get("STEPCHECK_NO_CACHE", "") in ("", "0")


@contextmanager
def opened(document: Path) -> Iterator[None]:
    """What was worked out is saved at the end, even after Ctrl-C."""
    store = _Store(folder.load(document)) if _is_on() else None
    token = _open.set(store)
    try:
        yield
    finally:
        _open.reset(token)
        if store and any(store.saved.get(key) != text for key, text in store.used.items()):
            unused = ((key, text) for key, text in store.saved.items() if key not in store.used)
            folder.save(document, store.used | dict(islice(unused, _MOST_UNUSED)))


def recalled(question: Callable[[], tuple[object, ...]], work: Callable[[], Result]) -> Result:
    """The result of `work`. The question must hold everything on which that depends."""
    store = _open.get()
    return work() if store is None else store.recalled(question(), work)


def remembered(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For a function of nothing but its arguments, which are terms, tuples and records."""
    name = f"{function.__module__}.{function.__qualname__}"

    @wraps(function)
    def remembering(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        return recalled(lambda: (name, arguments, *named.items()), lambda: function(*arguments, **named))

    return remembering
