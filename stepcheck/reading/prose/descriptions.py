"""Reading a description, such as "a symmetric n × n matrix with full rank", from a place in a sentence."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from stepcheck.reading.latex.syntax.tree import Expr, Group, Name, Number, Product, Scripted, Symbol
from stepcheck.reading.prose import lexicon
from stepcheck.reading.prose.context import Quality
from stepcheck.reading.prose.sentences import Word

_LONGEST_PHRASE = 4
_LONGEST_DESCRIPTION = 14
_UNKNOWN_WORDS = 2  # as in "design matrix" and "residual forming matrix"
_TYPED_SIZE = re.compile(r"([A-Za-z])x([A-Za-z])")
_TIMES = ("×", "x", "by")


@dataclass(slots=True)
class Description:
    start: int
    end: int
    qualities: list[Quality] = field(default_factory=list)
    sizes: tuple[Expr, ...] = ()
    size_words: list[Word] = field(default_factory=list)
    noun: tuple[str, ...] = ()
    is_plural: bool = False
    has_article: bool = False
    is_qualified: bool = False  # by a word that is not known, such as "conditional" or "weighted"
    is_row: bool = False


def text_at(words: Sequence[Word], index: int) -> str:
    return words[index].text if 0 <= index < len(words) else ""


def texts_at(words: Sequence[Word], index: int, count: int) -> list[str]:
    return [word.text for word in words[index : index + count]]


def number_at(words: Sequence[Word], index: int) -> Number | None:
    """One that is typed as text, unless it is part of something longer, as in "20%" or "1/2"."""
    is_whole = (
        text_at(words, index + 1) in ("", ".", ",", ";", "and") and not text_at(words, index + 2).isdigit()
    )
    is_a_number = text_at(words, index).isascii() and text_at(words, index).isdigit()
    return Number(words[index].written, span=words[index].span) if is_a_number and is_whole else None


def phrase_at(words: Sequence[Word], index: int, phrases: lexicon.Phrases) -> tuple[str, ...]:
    """The longest of `phrases` that begins at `index`."""
    if text_at(words, index) not in lexicon.OPENERS:
        return ()
    texts = tuple(texts_at(words, index, _LONGEST_PHRASE))
    return next((texts[:count] for count in range(len(texts), 0, -1) if texts[:count] in phrases), ())


def is_unknown(text: str) -> bool:
    return text.isalpha() and text not in lexicon.STOPS


def describe(words: Sequence[Word], start: int) -> Description | None:
    """Articles, adjectives and sizes up to a noun, if there is one. None if no description begins here."""
    found = Description(start, start)
    index, unknown, is_bracketed = start, 0, False
    while index < min(len(words), start + _LONGEST_DESCRIPTION):
        text = words[index].text
        adjective = phrase_at(words, index, lexicon.ADJECTIVES)
        noun = max(
            phrase_at(words, index, lexicon.SINGULARS), phrase_at(words, index, lexicon.PLURALS), key=len
        )
        if noun and len(noun) >= len(adjective) and not _modifies(words, index + len(noun), bool(adjective)):
            found.noun, found.is_plural, found.is_qualified = noun, noun in lexicon.PLURALS, unknown > 0
            found.qualities.extend((lexicon.PLURALS if found.is_plural else lexicon.SINGULARS)[noun])
            found.end = index + len(noun)
            return found
        if text == "given" and found.qualities and not found.has_article:  # "independent given Z"
            break
        if (after_size := read_size(words, index, found)) > index:
            index = found.end = after_size
        elif adjective and not (unknown and _changes_meaning(words, index - 1, found)):
            found.qualities.extend(lexicon.ADJECTIVES[adjective])
            index = index + len(adjective)
            found.end = found.end if unknown and found.end == start else index
        elif found.end == start and not unknown and (text in lexicon.ARTICLES or text in lexicon.ADVERBS):
            found.has_article |= text in lexicon.ARTICLES - lexicon.ADVERBS
            index += 1
        elif found.end > start and (text in lexicon.ADVERBS or _joins_adjectives(words, index)):
            index += 1
        elif texts_at(words, index, 2) == ["(", "not"] and ")" in (aside := texts_at(words, index, 7)):
            index += aside.index(")") + 1
        elif text == "(" and found.has_article and phrase_at(words, index + 1, lexicon.ADJECTIVES):
            index, is_bracketed = index + 1, True
        elif text == ")" and is_bracketed:
            index, is_bracketed = index + 1, False
        elif is_unknown(text) and unknown < _UNKNOWN_WORDS:
            found.is_row |= text == "row"
            unknown, index = unknown + 1, index + 1
        else:
            break
    if found.sizes and text_at(words, index) == "§":
        found.end = index  # "the p × 1 regression effects β": the size is plain, whatever the noun
    return found if found.end > start else None


def _modifies(words: Sequence[Word], after: int, may_be_adjective: bool) -> bool:
    """Whether a noun only qualifies the next, as in "weight matrix" and "constant symmetric matrix"."""
    if phrase_at(words, after, lexicon.SINGULARS) or phrase_at(words, after, lexicon.PLURALS):
        return True
    if not may_be_adjective or after >= len(words):
        return False
    is_listed = words[after - 1].text == "real" and _joins_adjectives(words, after)
    return is_listed or is_unknown(words[after].text) or _is_size(words, after)


def _changes_meaning(words: Sequence[Word], index: int, found: Description) -> bool:
    """Whether an unknown word may change the adjective after it. In "a large square matrix" it does not."""
    text = words[index].text
    return (
        text.endswith("ly") or text in lexicon.CHANGES_MEANING or not (found.has_article or found.qualities)
    )


def _is_size(words: Sequence[Word], index: int) -> bool:
    return read_size(words, index, Description(index, index)) > index


def _joins_adjectives(words: Sequence[Word], index: int) -> bool:
    if words[index].text not in (",", "and"):
        return False
    index += 1
    while text_at(words, index) == "and" or text_at(words, index) in lexicon.ADVERBS:
        index += 1
    return bool(phrase_at(words, index, lexicon.ADJECTIVES))


def read_size(words: Sequence[Word], index: int, found: Description) -> int:
    """Put a size that is written at `index` into `found`, and give where it ends."""
    if index >= len(words):
        return index
    word, first, following = words[index], size_of(words[index]), text_at(words, index + 1)
    sizes: tuple[Expr, ...] = ()
    length = 1
    if pair := _pair(first):
        sizes, length = pair, 1 + (following == "dimensional")
    elif typed := _TYPED_SIZE.fullmatch(word.written):
        sizes = tuple(Name(letter, span=word.span) for letter in typed.groups())
    elif first and following in _TIMES and (second := _second_size(words, index + 2)):
        sizes, length = (first, second), 3
    elif first and following in ("dimensional", "dim", "variate", "component"):
        sizes, length = (first,), 2
    elif first and following in ("vector", "vectors") and word.text != "a":
        sizes = (first,)
    if not sizes or found.sizes:
        return index
    found.sizes, found.size_words = sizes, list(words[index : index + length])
    return index + length


def _second_size(words: Sequence[Word], index: int) -> Expr | None:
    return None if text_at(words, index) in ("", "a") else size_of(words[index])


def read_measure(words: Sequence[Word], index: int, noun: Description) -> Description | None:
    """The size after "of size" or "of length". A matrix of order n is square."""
    found = Description(index, index, is_row=noun.is_row)
    found.end = read_size(words, index, found)
    is_matrix = "matri" in "".join(noun.noun) or Quality.IDENTITY in noun.qualities
    if (
        not found.sizes
        and (is_matrix or Quality.VECTOR in noun.qualities)
        and (size := _second_size(words, index))
    ):
        found.sizes, found.size_words, found.end = (size,) * (1 + is_matrix), [words[index]], index + 1
    return found if found.sizes else None


def read_space(words: Sequence[Word], index: int) -> Description | None:
    """The size in "a vector in ℝⁿ"."""
    match _second_size(words, index):
        case Scripted(Name("R", "bb" | "bold"), None, size) if size:
            return Description(index, index + 1, sizes=_pair(size) or (size,), size_words=[words[index]])
    return None


def is_size_pair(word: Word) -> bool:
    return bool(_pair(size_of(word)))


def size_of(word: Word) -> Expr | None:
    """What a word would be as a size: an inline formula without a relation, a letter or a number."""
    if word.formula:
        clauses = word.formula.clauses
        is_bare = len(clauses) == 1 and not clauses[0].chain.relations and not word.formula.display
        return clauses[0].chain.sides[0] if is_bare else None
    if word.text.isascii() and word.written.isdigit() and len(word.text) < 6:
        return Number(word.text, span=word.span)
    is_letter = len(word.text) == 1 and word.text.isascii() and word.text.isalpha()
    return Name(word.written, span=word.span) if is_letter else None


def _pair(size: Expr | None) -> tuple[Expr, ...]:
    match size:
        case Group("(", (inside,)):
            return _pair(inside)
        case Product(factors):
            crosses = [
                index for index, each in enumerate(factors) if each == Symbol(r"\times", span=each.span)
            ]
            if len(crosses) == 1:
                halves = factors[: crosses[0]], factors[crosses[0] + 1 :]
                return tuple(half[0] if len(half) == 1 else Product(half, span=size.span) for half in halves)
    return ()
