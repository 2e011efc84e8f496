"""The cache of the document that is being checked."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import wraps
from pathlib import Path
from typing import ParamSpec, TypeVar

from stepcheck.cache import folder
from stepcheck.cache.encoding import NotData, decoded, digest, encoded

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_MOST_UNUSED = 2_000_000
"""In bytes, of entries that the last run did not ask for. They serve an edit that is undone."""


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
                saved: Result = decoded(json.loads(text))
                self.used[key] = text
                return saved
        result = work()
        with suppress(NotData, RecursionError, ValueError):
            self.used[key] = json.dumps(encoded(result), separators=(",", ":"))
        return result

    def worth_keeping(self) -> folder.Entries:
        kept, room = dict(self.used), _MOST_UNUSED
        for key, text in self.saved.items():
            if key not in kept and len(key) + len(text) <= room:
                kept[key] = text
                room -= len(key) + len(text)
        return kept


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
            folder.save(document, store.worth_keeping())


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
