"""Words: products of matrix letters, held as strings. The empty word is an identity matrix, or 1."""

from __future__ import annotations

from typing import Literal, TypeAlias

from stepcheck.terms import ONE, Dim, Shape

Weight: TypeAlias = Literal["light", "plain", "heavy"]


class Alphabet:
    def __init__(self) -> None:
        self.shapes: dict[str, Shape] = {}
        self._partners: dict[int, int] = {}
        self._weights: dict[str, int] = {}

    def new_letter(self, shape: Shape, *, symmetric: bool, weight: Weight) -> str:
        """Rules rewrite heavy words to light ones.

        A plain matrix outweighs two light letters, such as vectors. A heavy letter outweighs any short word
        of earlier ones, so that it is eliminated where they can express it.
        """
        code = 0x100 + 2 * len(self.shapes)
        partner = code if symmetric else code + 1
        self._partners[code], self._partners[partner] = partner, code
        self.shapes[chr(code)], self.shapes[chr(partner)] = shape, shape.transposed
        size = 1 if weight == "light" or ONE in shape else 3
        size = 3 * max(self._weights.values()) + 30 if weight == "heavy" else size
        self._weights[chr(code)] = self._weights[chr(partner)] = size
        return chr(code)

    def transposed(self, word: str) -> str:
        return word.translate(self._partners)[::-1]

    def rows(self, word: str) -> Dim:
        return self.shapes[word[0]].rows

    def cols(self, word: str) -> Dim:
        return self.shapes[word[-1]].cols

    def shape(self, word: str) -> Shape:
        return Shape(self.rows(word), self.cols(word))

    def order(self, word: str) -> tuple[int, str]:
        """A well-order that multiplying on either side preserves, so that rewriting ends."""
        return sum([self._weights[letter] for letter in word]), word

    def cut(self, word: str, size: Dim = ONE) -> list[str]:
        """The word in pieces, cut wherever the inner size is `size`."""
        pieces, start = [], 0
        for end, letter in enumerate(word, 1):
            if end == len(word) or self.shapes[letter].cols == size:
                pieces.append(word[start:end])
                start = end
        return pieces

    def is_rank_one(self, word: str) -> bool:
        """Whether it is a column times a row."""
        return any(self.shapes[letter].cols is ONE for letter in word[:-1])

    def with_equal_trace(self, word: str) -> list[str]:
        """The rotations of the word and of its transpose."""
        return [w[k:] + w[:k] for w in (word, self.transposed(word)) for k in range(len(w) or 1)]

    def halves(self, word: str) -> list[tuple[str, str]]:
        """Each (k, u) with word = u'ku, from the empty u to the longest."""
        if word != self.transposed(word):
            return []
        return [(word[n : len(word) - n], word[len(word) - n :]) for n in range(len(word) // 2 + 1)]
