"""Finds the renamings of letters under which two forms have the same structure."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from stepcheck.grading.similarity.forms import NAME, PRODUCT, SUM, Form
from stepcheck.grading.similarity.resemblance import skeleton

_MOST_TRIES = 3000
_MOST_MATCHES = 48
_UNORDERED = (SUM, PRODUCT, "propto")

Renaming = Mapping[str, str]


def renamings(theirs: Form, ours: Form) -> list[Renaming]:
    """One-to-one maps from their names to ours that make the forms match, up to signs and order."""
    matches = islice(_Search().matches([skeleton(theirs)], [skeleton(ours)], {}), _MOST_MATCHES)
    return list({frozenset(each.items()): each for each in matches}.values())


class _Search:
    def __init__(self) -> None:
        self._tries = 0

    def matches(self, theirs: Sequence[Form], ours: Sequence[Form], known: Renaming) -> Iterator[Renaming]:
        """The renamings that extend `known` and match the forms in any order."""
        if not theirs:
            yield known
            return
        for each in dict.fromkeys(ours):
            at = ours.index(each)
            for more in self._match(theirs[0], each, known):
                yield from self.matches(theirs[1:], [*ours[:at], *ours[at + 1 :]], more)

    def _match(self, theirs: Form, ours: Form, known: Renaming) -> Iterator[Renaming]:
        self._tries += 1
        if self._tries > _MOST_TRIES or skeleton(theirs, True) != skeleton(ours, True):
            return
        if theirs.head.startswith(NAME):
            old, new = theirs.head.removeprefix(NAME), ours.head.removeprefix(NAME)
            if known.get(old) == new or (old not in known and new not in known.values()):
                yield {**known, old: new}
        elif theirs.head in _UNORDERED:
            yield from self.matches(theirs.parts, ours.parts, known)
        else:
            yield from self._in_order(theirs.parts, ours.parts, known)

    def _in_order(self, theirs: Sequence[Form], ours: Sequence[Form], known: Renaming) -> Iterator[Renaming]:
        if not theirs:
            yield known
            return
        for more in self._match(theirs[0], ours[0], known):
            yield from self._in_order(theirs[1:], ours[1:], more)
