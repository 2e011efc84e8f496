"""A file's bytes with some of its text changed, and every other byte as it was."""

import json
import re
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from pathlib import Path

from stepcheck.errors import InputError
from stepcheck.files import decode, document_limit, read_bytes

_ENCODINGS = ("utf_8", "utf_16_le", "utf_16_be", "cp1252")
_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)")
_IN_A_STRING = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.", re.DOTALL)
_BETWEEN_VALUES = re.compile(r"[\s,:]*")
_BOM = "\ufeff"


class SavedFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.data = read_bytes(path, document_limit(path))
        read = decode(self.data, str(path)).removeprefix(_BOM)
        for self.encoding in _ENCODINGS:
            self.text = self.data.decode(self.encoding, "replace")
            plain = re.sub(r"\r\n?", "\n", self.text.removeprefix(_BOM))
            if plain == read and self.text.encode(self.encoding, "replace") == self.data:
                return
        raise InputError(f"{path}: it cannot be corrected without changing how its text is encoded")

    def with_texts(self, texts: Mapping[int | None, str]) -> bytes:
        """`texts` are those of a notebook's cells by number, or that of any other file under None.

        Each has as many lines as it had.
        """
        if None in texts:
            characters = list(self.text)
            _rewrite(characters, self.text, texts[None], is_json=False)
            return "".join(characters).encode(self.encoding)
        pieces, done = [], 0
        for number, strings in enumerate(_cell_sources(self.text), 1):
            if number in texts:
                found = [
                    each for start, end in strings for each in _IN_A_STRING.finditer(self.text, start, end)
                ]
                characters = [each[0] for each in found]
                old = "".join(json.loads(f'"{each}"') for each in characters)
                _rewrite(characters, old, texts[number], is_json=True)
                for place, character in zip(found, characters, strict=True):
                    pieces += [self.text[done : place.start()], character]
                    done = place.end()
        return ("".join(pieces) + self.text[done:]).encode(self.encoding)


def _rewrite(characters: list[str], old: str, new: str, is_json: bool) -> None:
    """`characters` say how each character of `old` is saved. Change those that differ in `new`."""
    lines = _LINE.finditer(old, old.startswith(_BOM))
    for line, now in zip(lines, new.split("\n"), strict=False):
        if line[1] == now:
            continue
        for change, start, end, first, last in SequenceMatcher(None, line[1], now).get_opcodes():
            if change == "equal":
                continue
            start, end = line.start() + start, line.start() + end
            text = json.dumps(now[first:last], ensure_ascii=False)[1:-1] if is_json else now[first:last]
            characters[start:end] = [""] * (end - start)
            if start == line.start():
                characters[start] = text + characters[start]
            else:
                characters[start - 1] += text


def _cell_sources(notebook: str) -> Iterator[list[tuple[int, int]]]:
    """For each cell, where the strings of its source are, inside their quotes."""
    for cell, _ in _values(notebook, _member(notebook, notebook.index("{"), "cells")[0]):
        start, end = _member(notebook, cell, "source")
        strings = list(_values(notebook, start)) if notebook[start] == "[" else [(start, end)]
        yield [(first + 1, last - 1) for first, last in strings]


def _member(text: str, opening: int, key: str) -> tuple[int, int]:
    values = list(_values(text, opening))
    members = {
        json.loads(text[slice(*name)]): value for name, value in zip(values[::2], values[1::2], strict=True)
    }
    return members.get(key, (opening, opening))


def _values(text: str, opening: int) -> Iterator[tuple[int, int]]:
    """Where the items of a JSON array are, or the keys and values of an object."""
    end, decoder = opening + 1, json.JSONDecoder()
    while (gap := _BETWEEN_VALUES.match(text, end)) and text[gap.end()] not in "]}":
        end = decoder.raw_decode(text, gap.end())[1]
        yield gap.end(), end
