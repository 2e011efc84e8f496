"""A law that the words join to its subject, as in "X₁, …, Xₙ is a random sample from N(μ, σ²)"."""

from stepcheck.reading.latex.syntax.tree import Expr, Group, Name, Operator, Product, Scripted
from stepcheck.reading.prose import lexicon
from stepcheck.reading.prose.descriptions import size_of, text_at, texts_at
from stepcheck.reading.prose.sentences import FORMULA, Word

_JOINING = lexicon.word_set(
    """be is are has have follows follow iid independent independently and identically distributed as a an
    the random sample samples draw draws drawn observation observations variable variables vector vectors
    from according to each all both assumed"""
)
_SAYS_SO = lexicon.word_set("be is are has have follows follow iid")
_RESTRICTS = lexicon.word_set("given conditional conditionally under if when or approximately asymptotically")
_CONDITIONS = lexicon.word_set("given conditional conditionally")
_LONGEST_JOIN = 12
_BY_WORD = {
    "bernoulli": (1, "parameter probability mean"),
    "poisson": (1, "parameter rate mean intensity"),
    "exponential": (1, "parameter rate"),
    "binomial": (2, "parameters"),
    "beta": (2, "parameters"),
    "gamma": (2, "parameters"),
}
"""How many parameters each law has, and the words after which they are the usual ones, in the usual order."""
_BEFORE_PARAMETERS = lexicon.word_set(
    "distribution distributed random variable variables with of success a the"
)
_COUNTS = frozenset([*"KMNTkmnt", r"\tau"])
_CHANCE = lexicon.word_set("random stochastic stopping")
_BEFORE_CHANCE = lexicon.word_set("is be are denote denotes a an the also itself now , ( both all")


def normal_law(word: Word) -> tuple[Expr, ...]:
    """The mean and covariance, if the word is a formula that only names a normal law."""
    match size_of(word):
        case Product((head, Group("(", parameters, (",",)))):
            base = head.base if isinstance(head, Scripted) and head.sup is None else head
            match base:
                case Name("N") | Operator("Normal"):
                    return parameters
    return ()


def law_at(words: list[Word], place: int) -> tuple[Expr, int, int] | None:
    """What may be a law whose first formula is at `place`, with its first and last word."""
    start = place - 1
    while text_at(words, start) in _BEFORE_PARAMETERS or start == place - 1:
        if text_at(words, start) in _BY_WORD:
            break
        start -= 1
    formula = size_of(words[place])
    if (name := text_at(words, start)) not in _BY_WORD:
        is_call = isinstance(formula, Product) and isinstance(formula.factors[-1], Group)
        return (formula, place, place) if formula and (is_call or isinstance(formula, Scripted)) else None
    (count, nouns), head = _BY_WORD[name], Name(name, "rm", span=words[place].span)
    if isinstance(formula, Group) and start == place - 1:
        return Product((head, formula), span=formula.span), start, place
    has_second = count == 2 and texts_at(words, place + 1, 2) == ["and", FORMULA]
    items = tuple(filter(None, (formula, size_of(words[place + 2]) if has_second else None)))
    is_bracketed = start == place - 2 and texts_at(words, place - 1, 3) == ["(", FORMULA, ")"]
    if len(items) != count or not (is_bracketed or words[place - 1].text in nouns.split()):
        return None
    group = Group("(", items, (",",) * (count - 1), span=head.span)
    return Product((head, group), span=head.span), start, place + 2 * has_second


def is_called_random(words: list[Word], place: int) -> bool:
    """As in "N is the random number of claims", or "T is a time and X a payoff, both random"."""
    if getattr(size_of(words[place]), "text", "") not in _COUNTS:
        return False
    end = place + 1
    while text_at(words, end) in _BEFORE_CHANCE:
        end += 1
    is_next = end > place + 1 and text_at(words, end) in _CHANCE
    if is_next and text_at(words, end + 1) not in ("effect", "effects", "seed", "matrix", "sample"):
        return words[place + 1].text in (*_SAYS_SO, "denote", "denotes")
    rest = [word.text for word in words[place + 1 : place + _LONGEST_JOIN + 1]]
    return rest.count(FORMULA) == 1 and " , both random " in f" {' '.join(rest)} "


def subject_of_law(words: list[Word], place: int, last: int) -> int | None:
    """Where the last subject of the law from `place` to `last` stands, if it is plainly given that law."""
    start = place
    while place - start < _LONGEST_JOIN and text_at(words, start - 1) in _JOINING:
        start -= 1
    is_said = start > 0 and words[start - 1].formula and words[start].text in _SAYS_SO
    after = {word.text for word in words[last + 1 : last + 4]}
    before = {word.text for word in words[max(start - _LONGEST_JOIN, 0) : start]}
    return start - 1 if is_said and not (after & _RESTRICTS or before & _CONDITIONS) else None
