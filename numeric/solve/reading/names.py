"""Names of columns and classes, found whatever their letter case and spacing."""

from collections.abc import Callable, Iterator, Sequence

from numeric.solve.exercise import quoted
from stepcheck import text
from stepcheck.errors import InputError


def matches(name: str, names: Sequence[str]) -> list[int]:
    """Where a name stands: as it is spelled, or else whatever its letter case and spacing."""
    exact = [place for place, known in enumerate(names) if known == name.strip()]
    return exact or [place for place, known in enumerate(names) if folded(known) == folded(name)]


def folded(name: str) -> str:
    """An underscore counts as a space, since R and pandas write one for the other."""
    return text.folded(name.replace("_", " "))


def place_of(name: str, names: Sequence[str], kind: str, where: str) -> int:
    found = matches(name, names)
    if not found:
        known = quoted([known for known in names if known], most=30)
        raise InputError(f"{where}: there is no {kind} {name!r}, only {known}")
    if len(found) > 1:
        raise InputError(f"{where}: more than one {kind} is called {name!r}")
    return found[0]


def places_of(lists: Sequence[str], names: Sequence[str], kind: str, where: str) -> list[int]:
    wanted = named_in(lists, lambda each: bool(matches(each, names)))
    return list(dict.fromkeys(place_of(name, names, kind, where) for name in wanted))


def named_in(lists: Sequence[str], is_name: Callable[[str], bool]) -> Iterator[str]:
    """Split the values of a repeatable option at commas, unless a value is a name as it stands."""
    for each in lists:
        yield from [each] if is_name(each) else each.split(",")
