"""The part of a source excerpt that is shown: a window on each long line, and the ends of a long passage."""

from typing import NamedTuple

from stepcheck.text import printable
from stepcheck.writing.page import Listing

_MOST_LINES = 6


class Line(NamedTuple):
    number: str
    before: str
    guilty: str
    after: str


def shown_lines(source: Listing, room: int) -> list[Line]:
    last = len(source.lines) - 1
    is_cut = source.underline is not None and last >= _MOST_LINES
    places = [0, 1, 2, last - 1, last] if is_cut else range(last + 1)
    lines = []
    for place in places:
        text = source.lines[place].rstrip()
        start = end = 0
        if source.underline:
            start = source.underline[0] - 1 if place == 0 else len(text) - len(text.lstrip())
            end = max(start, source.underline[1] - 1 if place == last else len(text))
        window = _window(text[:start], text[start:end], text[end:], room)
        lines.append(Line(str(source.first_line + place), *map(printable, window)))
    if is_cut:
        lines.insert(3, Line("…", "", "", ""))
    return lines


def _window(before: str, guilty: str, after: str, room: int) -> tuple[str, str, str]:
    if len(before) + len(guilty) + len(after) <= room:
        return before, guilty, after
    most = room - min(len(before), 8) - min(len(after), 8)
    if len(guilty) > most:
        half = (most - 3) // 2
        guilty = f"{guilty[:half]} … {guilty[-half:]}"
    spare = room - len(guilty)
    left = min(len(before), max(spare // 2, spare - len(after)))
    if len(before) > left:
        before = "…" + before[len(before) - left + 1 :]
    if len(after) > spare - left:
        after = after[: spare - left - 1] + "…"
    return before, guilty, after
