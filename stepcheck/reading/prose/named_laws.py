"""A law that the words join to its subject, as in "X₁, …, Xₙ is a random sample from N(μ, σ²)"."""

from stepcheck.reading.latex.syntax.tree import Expr, Group, Name, Operator, Product, Scripted
from stepcheck.reading.prose import lexicon
from stepcheck.reading.prose.descriptions import size_of, text_at
from stepcheck.reading.prose.sentences import Word

_JOINING = lexicon.word_set(
    """be is are has have follows follow iid independent independently and identically distributed as a an
    the random sample samples draw draws drawn observation observations variable variables vector vectors
    from according to each all both assumed"""
)
_SAYS_SO = lexicon.word_set("be is are has have follows follow iid")
_RESTRICTS = lexicon.word_set("given conditional conditionally under if when or approximately asymptotically")
_CONDITIONS = lexicon.word_set("given conditional conditionally")
_LONGEST_JOIN = 12


def normal_law(word: Word) -> tuple[Expr, ...]:
    """The mean and covariance, if the word is a formula that only names a normal law."""
    match size_of(word):
        case Product((head, Group("(", parameters, (",",)))):
            base = head.base if isinstance(head, Scripted) and head.sup is None else head
            match base:
                case Name("N") | Operator("Normal"):
                    return parameters
    return ()


def subject_of_law(words: list[Word], place: int) -> int | None:
    """Where the last subject of the law at `place` stands, if the sentence plainly gives it that law."""
    start = place
    while place - start < _LONGEST_JOIN and text_at(words, start - 1) in _JOINING:
        start -= 1
    is_said = start > 0 and words[start - 1].formula and words[start].text in _SAYS_SO
    after = {word.text for word in words[place + 1 : place + 4]}
    before = {word.text for word in words[max(start - _LONGEST_JOIN, 0) : start]}
    return start - 1 if is_said and not (after & _RESTRICTS or before & _CONDITIONS) else None
