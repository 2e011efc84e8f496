"""The givens that a sentence says in words: "let A be symmetric", "the n × p matrix X", "with mean μ"."""

from collections.abc import Sequence
from dataclasses import replace

from stepcheck.reading.prose import lexicon
from stepcheck.reading.prose.context import Cue, Quality, Said
from stepcheck.reading.prose.descriptions import (
    Description,
    describe,
    is_unknown,
    phrase_at,
    read_size,
    size_of,
    text_at,
)
from stepcheck.reading.prose.names import list_from, list_up_to, subjects_of
from stepcheck.reading.prose.qualities import qualities_of
from stepcheck.reading.prose.sentences import FORMULA, Sentence, Word
from stepcheck.reading.source.document import Formula
from stepcheck.reading.syntax.printing import to_latex
from stepcheck.reading.syntax.tree import Expr, Name, Number

_VERBS = {
    **dict.fromkeys(("is", "denotes", "represents", "has", "follows"), False),
    **dict.fromkeys(("are", "be", "being", "denote", "represent", "have", "follow"), True),
}
"""Each verb, and whether its subject may be a list."""
_AUXILIARIES = (
    ("is", "assumed", "to"),
    ("are", "assumed", "to"),
    ("is", "taken", "to"),
    (",", "which"),
    ("must",),
    ("to",),
)
_MEASURES = ("size", "dimension", "dimensions", "order", "length", "shape")
_PREMISES = frozenset({Cue.CONDITION, Cue.WHERE, Cue.DEFINITION})
_DOUBTS = frozenset({"not", "no", "non", "nor", "neither", "never", "unless", "without", "or"})
_LONGEST_PHRASE = 30


class Givens:
    """What one sentence says of its formulas, and which of them are only sizes."""

    def __init__(self, sentence: Sentence, cues: Sequence[frozenset[Cue]]) -> None:
        self.said: list[tuple[Formula, Said]] = []
        self.sizes: set[Formula] = set()
        self._words = sentence.words
        self._cues = cues
        self._in_theorem = sentence.in_theorem
        self._owners: list[Word] = []  # what a later "with mean" is said of
        if any(word.formula for word in self._words) and self._words[-1].text != "?":
            self._read()

    def _read(self) -> None:
        index = 0
        while index < len(self._words):
            word = self._words[index]
            end = self._predicate(index) if word.formula else index
            index = max(end if end > index else self._apposition(index), index + 1)

    def _predicate(self, index: int) -> int:
        """Read "A is symmetric" from its last subject, and give where it ends."""
        words = self._words
        after = index + 1
        for auxiliary in _AUXILIARIES:
            if tuple(word.text for word in words[after : after + len(auxiliary)]) == auxiliary:
                after += len(auxiliary)
                break
        verb = text_at(words, after)
        if verb not in _VERBS:
            return self._bare_predicate(index)
        is_list = _VERBS[verb] and words[index + 1].text not in ("is", "must")
        first, subjects = list_up_to(words, index) if is_list else (index, [words[index]])
        if self._is_object(first):
            self._owners = []
            return after
        self._owners = subjects
        if verb in ("has", "have") or text_at(words, after + 1) == "of":
            return self._possessions(subjects, after + 1 + (verb not in ("has", "have")), first)
        return self._complement(subjects, after + 1, first)

    def _bare_predicate(self, index: int) -> int:
        """Read "with A symmetric" and "for A, B positive definite"."""
        if not phrase_at(self._words, index + 1, lexicon.ADJECTIVES) and text_at(
            self._words, index + 1
        ) not in ("a", "an"):
            return index
        first, subjects = list_up_to(self._words, index)
        if text_at(self._words, first - 1) not in (
            "with",
            "for",
            "and",
            "assume",
            "assuming",
            "(",
            "take",
            ",",
        ):
            return index
        return self._complement(subjects, index + 1, first)

    def _is_object(self, first: int) -> bool:
        """Whether the verb's subject is really something else, as in "the rows of the matrix X are"."""
        for index in range(first - 1, max(first - 7, -1), -1):
            text = self._words[index].text
            if text in lexicon.PREPOSITIONS or text in ("times", "plus", "minus"):
                return True
            if not (text in lexicon.ARTICLES or is_unknown(text) or self._words[index].formula in self.sizes):
                break
        return False

    def _complement(self, subjects: list[Word], start: int, first: int) -> int:
        words = self._words
        descriptions = []
        end = start
        while (found := describe(words, start)) and self._stands_alone(found):
            descriptions.append(found)
            end = self._size_after(found)
            if text_at(words, end) not in ("and", ","):
                break
            start = end + 1 + (text_at(words, end + 1) == "and")
        headed = [found for found in descriptions if found.noun or found.sizes]
        if len(subjects) > 1 and len(headed) == len(subjects):  # "are m × n and n × p matrices"
            for subject, found in zip(subjects, headed, strict=True):
                self._say([subject], found, first, end, is_claim=True)
        elif len(subjects) == 1 or len(headed) < 2:
            for found in descriptions:
                self._say(subjects, found, first, end, is_claim=True)
        return max(end, start - 1)

    def _stands_alone(self, found: Description) -> bool:
        """Whether a description is whole, unlike the "a positive" of "a positive multiple"."""
        following = text_at(self._words, found.end)
        if following == "or" or (following == FORMULA and found.noun and not self._is_display(found.end)):
            return False
        if is_unknown(following) and not following.endswith(("ing", "ed")):
            return False
        return bool(found.noun or found.sizes) or not found.has_article

    def _is_display(self, index: int) -> bool:
        formula = self._words[index].formula
        return formula is not None and formula.display

    def _size_after(self, found: Description) -> int:
        """Read a closing "of size n × p" into `found`, and give where the description ends."""
        words = self._words
        if text_at(words, found.end) in ("of", "with") and text_at(words, found.end + 1) in _MEASURES:
            return self._measure(found, found.end + 2)
        return found.end

    def _measure(self, found: Description, index: int) -> int:
        words = self._words
        if text_at(words, index + 1) == "and" and text_at(words, index + 2) == FORMULA and found.is_plural:
            return index
        end = read_size(words, index, found)
        if end == index and index < len(words) and not found.sizes and (size := size_of(words[index])):
            is_square = Quality.VECTOR not in found.qualities
            if not is_square or Quality.MATRIX in found.qualities or Quality.IDENTITY in found.qualities:
                found.sizes, found.size_words, end = (size,) * (1 + is_square), [words[index]], index + 1
        return end

    def _possessions(self, subjects: list[Word], index: int, first: int) -> int:
        """Read what follows "has" or "with": a rank, a size, or a mean of zero."""
        words = self._words
        found = Description(index, index)
        texts = [text_at(words, index), text_at(words, index + 1)]
        if phrase := phrase_at(words, index, lexicon.POSSESSIONS):
            found.qualities, found.end = list(lexicon.POSSESSIONS[phrase]), index + len(phrase)
        elif texts[0] in _MEASURES:
            found.end = self._measure(found, index + 1)
        elif sorted(texts) in (["mean", "zero"], ["0", "mean"]) and self._is_asserted(first, is_claim=True):
            owners = tuple(name for subject in subjects for name in subjects_of(subject))
            zero = Number("0", span=words[index].span)
            self._add(
                subjects[-1],
                Said((zero,), Quality.MEAN, zero.span, self._phrase(first, index + 2), of=owners),
            )
            return index + 2
        self._say(subjects, found, first, found.end, is_claim=True)
        return found.end

    def _apposition(self, index: int) -> int:
        """Read "the symmetric matrix A". It ends before its last name, which may be the subject of a verb."""
        words = self._words
        if (
            words[index].text == "with"
            and self._owners
            and (end := self._possessions(self._owners, index + 1, index)) > index + 1
        ):
            return end
        if text_at(words, index - 1) in _DOUBTS:
            found = describe(words, index)
            return found.end if found else index
        found = describe(words, index)
        if not found or text_at(words, found.end) != FORMULA:
            return found.end if found and found.noun else index
        if (
            not found.noun
            and not found.sizes
            and (self._is_display(found.end) or text_at(words, index - 1) in _VERBS)
        ):
            return found.end
        last, subjects = (
            list_from(words, found.end)
            if found.is_plural or not found.noun
            else (found.end, [words[found.end]])
        )
        if self._is_display(last) and not all(_is_named(name) for name in subjects_of(words[last])):
            return last
        if found.noun == ("identity",):  # more often an equation than a matrix
            return last
        owned = bool(lexicon.MOMENTS.intersection(found.qualities))
        if not owned:
            self._owners = subjects
            tail = replace(found, end=last + 1)
            self._size_after(tail)
            found.sizes, found.size_words = tail.sizes, tail.size_words
        follows_owner = owned and text_at(words, index - 1) in ("with", "and", "has", "have", ",")
        owners = self._owners if follows_owner and words[index].text != "the" else []
        self._say(subjects, found, index, last + 1, owners=owners, is_claim=bool(owners))
        return last

    def _is_asserted(self, index: int, is_claim: bool) -> bool:
        """A goal is no given, and neither is the conclusion of a theorem."""
        cues = self._cues[index]
        if Cue.DENIED in cues or Cue.CITED in cues:
            return False
        is_goal = Cue.GOAL in cues or self._in_theorem
        return not (is_claim and is_goal) or bool(cues & _PREMISES)

    def _say(
        self,
        subjects: list[Word],
        found: Description,
        first: int,
        end: int,
        is_claim: bool,
        owners: Sequence[Word] = (),
    ) -> None:
        self.sizes.update(word.formula for word in found.size_words if word.formula)
        link, others = self._others(found)
        names = [name for subject in subjects for name in subjects_of(subject)]
        phrase = self._phrase(first, end + 2 * bool(others))
        for quality, sizes in qualities_of(found, link, len(others), names):
            if not self._is_asserted(first, is_claim and quality not in lexicon.SHAPES):
                continue
            if quality in lexicon.MUTUAL:
                related = [name for other in others for name in subjects_of(other)]
                groups = [(name, other) for name in names for other in related] if related else [tuple(names)]
                for group in groups:
                    self._add(subjects[-1], Said(group, quality, subjects[-1].span, phrase))
                continue
            takes_owner = quality in lexicon.MOMENTS | lexicon.STATISTICS | {Quality.DENSITY}
            of = (
                tuple(name for owner in (others or owners) for name in subjects_of(owner))
                if takes_owner
                else ()
            )
            for subject in subjects:
                self._add(subject, Said(subjects_of(subject), quality, subject.span, phrase, sizes, of))

    def _others(self, found: Description) -> tuple[str, list[Word]]:
        """The "of X and Y" after a description: its preposition and its formulas."""
        link = text_at(self._words, found.end)
        start = found.end + 1 + (text_at(self._words, found.end + 1) == "the")
        if link not in (
            "of",
            "between",
            "with",
            "from",
            "to",
            "given",
            "under",
            "conditional",
            "conditionally",
        ):
            return "", []
        if text_at(self._words, start) != FORMULA:
            return link, []
        return link, list_from(self._words, start)[1]

    def _add(self, subject: Word, said: Said) -> None:
        if subject.formula and said.subjects:
            self.said.append((subject.formula, said))

    def _phrase(self, start: int, end: int) -> str:
        shown = " ".join(_shown(word) for word in self._words[start : min(end, start + _LONGEST_PHRASE)])
        return shown.replace(" ,", ",").replace(" dimensional", "-dimensional")


def _shown(word: Word) -> str:
    if not word.formula:
        return word.written
    names = subjects_of(word) if word.formula.display else word.formula.clauses
    return "$" + ", ".join(map(to_latex, names)) + "$"


def _is_named(subject: Expr) -> bool:
    return isinstance(getattr(subject, "base", subject), Name)
