"""What is said after a subject: "is symmetric and has full rank", "with mean μ and variance σ²"."""

from collections.abc import Sequence
from dataclasses import replace

from stepcheck.reading.latex.syntax.tree import Expr, Number
from stepcheck.reading.prose import lexicon
from stepcheck.reading.prose.context import Quality
from stepcheck.reading.prose.declarations import Sayings
from stepcheck.reading.prose.descriptions import (
    Description,
    describe,
    is_unknown,
    number_at,
    phrase_at,
    read_measure,
    read_space,
    text_at,
    texts_at,
)
from stepcheck.reading.prose.names import list_from, names_in, squared
from stepcheck.reading.prose.sentences import FORMULA, Word

_COPULAS = lexicon.word_set("is are be being denotes denote represents represent")
_HAVING = lexicon.word_set("has have having")
_FOLLOWING = lexicon.word_set("follows follow")
_MODALS = lexicon.word_set("must to will also both each all")
_PASSIVES = lexicon.word_set("assumed taken treated regarded supposed known required considered chosen")
_MEASURES = lexicon.word_set("size sizes dimension dimensions order length shape")
_LAWS = lexicon.word_set("distribution population law")
_RESTRICTS = lexicon.word_set("or if iff when whenever provided unless only except on about around at where")
_AFTER_NOT = lexicon.word_set("longer necessarily assumed required to be")
_LONGEST_ASIDE = 8


def verb_at(words: Sequence[Word], index: int) -> tuple[str, int]:
    """The verb that begins at `index`, as in "is assumed to be", and where it ends. "" if there is none."""
    while text_at(words, index) in _MODALS:
        index += 1
    verb = text_at(words, index)
    if verb not in _COPULAS | _HAVING | _FOLLOWING:
        return "", index
    if verb in _COPULAS and text_at(words, index + 1) in _PASSIVES:
        if text_at(words, index + 2) == "to":
            return verb, verb_at(words, index + 2)[1]
        if text_at(words, index + 2) == "as" or text_at(words, index + 1) == "assumed":
            return verb, index + 2 + (text_at(words, index + 2) == "as")
    return verb, index + 1


class Predicate:
    """Reads on from a subject for as long as the words are plainly about it."""

    def __init__(self, sayings: Sayings, subjects: list[Word], first: int, is_claim: bool) -> None:
        self._sayings, self._words = sayings, sayings.words
        self._subjects, self._first, self._is_claim = subjects, first, is_claim
        self._noun = Description(first, first)
        self._complements: list[Description] = []
        self._is_normal = False
        self._moments: dict[bool, Expr] = {}  # by whether it is the mean

    def after_verb(self, index: int) -> int:
        """Read from the end of a verb, and give where the predicate ends."""
        return self.rest(self._after_verb(index))

    def _after_verb(self, index: int) -> int:
        self._is_claim = True
        verb = text_at(self._words, index - 1)
        if text_at(self._words, index) in ("not", "no"):
            return self._denial(index)
        if verb in _HAVING or text_at(self._words, index) == "of":
            end = self._possessions(index + (verb not in _HAVING))
        else:
            end = index if verb in _FOLLOWING else self._complement(index)
        return max(end, index)

    def _denial(self, index: int) -> int:
        """As in "is not symmetric" and "is no longer assumed to be symmetric"."""
        start = index + 1
        while text_at(self._words, start) in _AFTER_NOT:
            start += 1
        if (found := describe(self._words, start)) and not found.noun:
            self._sayings.deny(self._subjects, found, self._first)
            return found.end
        return index

    def described(self, found: Description, subjects: Sequence[Word] = ()) -> None:
        self._is_normal |= Quality.NORMAL in found.qualities
        if Quality.CENTRED in found.qualities:
            self._moments[True] = Number("0", span=self._subjects[-1].span)
        if found.noun:
            self._noun = found
        self._sayings.say(subjects or self._subjects, found, self._first, self._is_claim)

    def rest(self, index: int) -> int:
        while (end := self._modifier(index)) > index:
            index = end
        return index

    def _modifier(self, index: int) -> int:
        words = self._words
        start = index + (text_at(words, index) in (",", "("))
        start += text_at(words, start) in ("both", "each", "all")
        text = text_at(words, start)
        if texts_at(words, index - 1, 5) == ["independent", "of", FORMULA, "and", "has"]:
            return self._after_verb(index + 4)
        if text in ("of", "with", "having"):
            return end if (end := self._possessions(start + 1)) > start + 1 else index
        if text == "in" and (found := read_space(words, start + 1)):
            self.described(found)
            return found.end
        if self._is_claim and (end := self._likewise(start + (text == "and"))):
            return end
        if self._is_claim and (end := _after_pronoun(words, start)):
            return self._after_verb(end)
        if text in ("and", "which", "that") and (self._is_claim or text != "and"):
            verb, end = verb_at(words, start + 1)
            if verb:
                return self._after_verb(end)
        if text == "and" and text_at(words, index) == "(":
            return end if (end := self._complement(start + 1)) > start + 1 else index
        if text in ("independent", "uncorrelated") and text_at(words, start + 1) in ("of", "with"):
            return self._complement(start)
        return self._law(index)

    def _likewise(self, index: int) -> int:
        """Say the same of the subjects of a "so is B" at `index`. Its end, or 0 if there is none."""
        words = self._words
        adverb, verb, subject = (text_at(words, index + offset) for offset in range(3))
        if adverb not in ("so", "as") or verb not in ("is", "are") or subject != FORMULA:
            return 0
        last, subjects = list_from(words, index + 2)
        if text_at(words, last + 1) not in ("", ".", ",", ";", ")"):
            return 0
        for found in self._complements:
            self._sayings.say(subjects, found, self._first, is_claim=True)
        return last + 1

    def _law(self, index: int) -> int:
        """Step over "from a normal population", so that its "with mean μ" is the subject's."""
        texts = texts_at(self._words, index, _LONGEST_ASIDE)
        length = next((count for count, text in enumerate(texts, 1) if text in _LAWS), 0)
        if not length or texts[0] not in ("from", "following", "drawn", "with", "a", "an", "the"):
            return index
        if any(text in (",", "and", "whose", "not", "conditional") for text in texts[:length]):
            return index
        self._is_normal |= bool({"normal", "gaussian"} & set(texts[:length])) and "log" not in texts[:length]
        return index + length

    def _complement(self, start: int) -> int:
        words = self._words
        descriptions = []
        end = start
        while (found := describe(words, start)) and self._stands_alone(found):
            descriptions.append(found)
            end = found.end
            if text_at(words, end) not in ("and", ","):
                break
            start = end + 1 + (text_at(words, end + 1) == "and")
        headed = [found for found in descriptions if found.noun or found.sizes]
        if len(self._subjects) > 1 and len(headed) == len(self._subjects):  # "are m × n and n × p matrices"
            for subject, found in zip(self._subjects, headed, strict=True):
                self.described(found, [subject])
        elif len(headed) < 2 or (len(self._subjects) == 1 and not _is_display(self._subjects[0])):
            self._complements = descriptions
            for found in descriptions:
                self.described(found)
        return end

    def _stands_alone(self, found: Description) -> bool:
        """Whether a description is whole, unlike the "a positive" of "a positive multiple"."""
        following = text_at(self._words, found.end)
        if following in _RESTRICTS and (following not in ("on", "at", "where") or not found.noun):
            return False
        if following == FORMULA and found.noun and not _is_display(self._words[found.end]):
            return False
        if is_unknown(following) and not following.endswith(("ing", "ed", "ent", "given")):
            return False
        return bool(found.noun or found.sizes) or not found.has_article

    def _possessions(self, index: int) -> int:
        """Read the list after "has", "with" or "of": a rank, a size, or moments."""
        end = start = index
        while (after := self._possession(start)) > start:
            end = after
            if text_at(self._words, end) not in ("and", ","):
                break
            start = end + 1 + (text_at(self._words, end + 1) == "and")
        self._say_law()
        return end

    def _possession(self, index: int) -> int:
        words = self._words
        if phrase := phrase_at(words, index, lexicon.POSSESSIONS):
            self.described(Description(index, index + len(phrase), list(lexicon.POSSESSIONS[phrase])))
            return index + len(phrase)
        if text_at(words, index) in _MEASURES:
            return self._sizes(index + 1) or index
        found = describe(words, index)
        if (
            not found
            or not lexicon.MOMENTS.intersection(found.qualities)
            or text_at(words, index - 1) == "of"
        ):
            return index
        number = number_at(words, found.end)
        if not (number or text_at(words, found.end) == FORMULA) or text_at(words, index) == "the":
            return index
        value = self._subjects[-1]._replace(stands_for=number) if number else words[found.end]
        last, values = list_from(words, found.end) if found.is_plural and not number else (found.end, [value])
        if verb_at(words, last + 1)[0] and text_at(words, index - 1) in ("and", ","):
            return index
        self._sayings.say(values, replace(found, end=last + 1), self._first, self._is_claim, self._subjects)
        names = () if found.is_qualified or Quality.CORRELATION in found.qualities else names_in(values)
        if len(names) == 1:
            moment = squared(names[0]) if Quality.DEVIATION in found.qualities else names[0]
            self._moments[Quality.MEAN in found.qualities] = moment
        return last + 1

    def _sizes(self, index: int) -> int:
        """One size for all the subjects, or one for each. 0 if there is none."""
        sizes = []
        while found := read_measure(self._words, index, self._noun):
            sizes.append(found)
            index = found.end + 1
            if len(sizes) == len(self._subjects) or text_at(self._words, found.end) not in ("and", ","):
                break
        if len(sizes) == 1:
            self.described(sizes[0])
        elif len(sizes) == len(self._subjects):
            for subject, found in zip(self._subjects, sizes, strict=True):
                self.described(found, [subject])
        return sizes[-1].end if sizes else 0

    def _say_law(self) -> None:
        if self._is_normal and len(self._moments) == 2:
            law = self._moments[True], self._moments[False]
            self._sayings.say_law(self._subjects, law, self._first, self._is_claim)


def _after_pronoun(words: Sequence[Word], index: int) -> int:
    """Where the "so it is" at `index` ends. 0 if there is none."""
    index += text_at(words, index) in ("so", "and", "hence", "thus", "then")
    if text_at(words, index) == "it's":
        return index + 1
    verb, end = verb_at(words, index + 1)
    return end if verb and text_at(words, index) in ("it", "they") else 0


def _is_display(word: Word) -> bool:
    return word.formula is not None and word.formula.display
