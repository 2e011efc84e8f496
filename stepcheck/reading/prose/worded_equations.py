"""Equations that are said in words, as "(x − 1)(x + 1) equals x² − 1" and "the variance of X is 2σ²"."""

import re
from collections.abc import Iterator, Sequence

from stepcheck.reading.latex.source.document import Formula
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.prose import lexicon
from stepcheck.reading.prose.sentences import Word

_OPERATORS = {
    "variance": "Var",
    "expectation": "E",
    "expected value": "E",
    "determinant": "det",
    "trace": "tr",
    "derivative": "nabla",
    "gradient": "nabla",
}
_EQUALS = r"equals|is equal to|(?:simplifies|expands) to|can be (?:re)?written as"
_ENDS = r"(?= (?:[.,;]|and |so |which |where )|$)"
_FORMS = re.compile(
    rf"(?:the (?P<operator>{'|'.join(_OPERATORS)}) of (?P<operand>§)(?: with respect to (?P<variable>§))?"
    rf" (?:is(?: given by)?|equals)"
    rf"|(?P<subject>§) (?:{_EQUALS})"
    r"|(?:expanding|simplifying|multiplying out) (?:the \w+ )?(?P<worked>§) (?:gives|yields))"
    rf"(?: :)? (?P<value>§)(?:{_ENDS})"
)


def worded_equations(words: Sequence[Word]) -> Iterator[tuple[Formula, tree.Expr]]:
    """Each formula that the sentence gives as the value of something, with that left side."""
    if sum(word.formula is not None for word in words) < 2:
        return
    text = " ".join(word.text for word in words)
    for found in _FORMS.finditer(text):
        places = {
            name: text.count(" ", 0, found.start(name)) for name, said in found.groupdict().items() if said
        }
        sides = {name: _expression(words[place]) for name, place in places.items() if name != "operator"}
        start = text.count(" ", 0, found.start())
        formula = words[places["value"]].formula
        if None in sides.values() or lexicon.PREPOSITIONS.intersection(w.text for w in words[:start][-3:]):
            continue
        left = sides.get("subject") or sides.get("worked")
        if operand := sides.get("operand"):
            left = _applied(_OPERATORS[found["operator"]], operand, sides.get("variable"))
        if formula and left and not any(map(_is_a_name, (left, sides["value"]))):
            yield formula, left


def functions_of(words: Sequence[Word]) -> Iterator[tuple[Formula, tree.Expr]]:
    """After "as a function of λ", each formula of the sentence with that variable."""
    variable, texts = None, [word.text for word in words]
    for place, word in enumerate(words):
        if word.formula and variable:
            yield word.formula, variable
        elif word.formula and "as a function of" in " ".join(texts[max(place - 6, 0) : place]):
            variable = _expression(word)


def _expression(word: Word) -> tree.Expr | None:
    match word.formula:
        case Formula((tree.Clause(tree.Chain((side,))),)) if not isinstance(side, tree.Blank | tree.Unparsed):
            return side
    return None


def _is_a_name(side: tree.Expr | None) -> bool:
    """To say that something equals a name is mostly to describe the name."""
    return isinstance(side, tree.Name) or (isinstance(side, tree.Scripted) and side.sup is None)


def _applied(name: str, operand: tree.Expr, variable: tree.Expr | None) -> tree.Expr | None:
    span = operand.span
    operator: tree.Expr = tree.Operator(name, span=span)
    if name == "nabla":
        letters = {part for part in tree.walk(operand) if isinstance(part, tree.Name) and part.text != "e"}
        if variable is None and len(letters) != 1:
            return None
        operator = tree.Scripted(operator, variable or letters.pop(), span=span)
    return tree.Product((operator, tree.Group("(", (operand,), span=span)), span=span)
