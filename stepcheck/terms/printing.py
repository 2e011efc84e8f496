"""Terms and statements as a textbook prints them, in LaTeX that needs only amsmath and amssymb.

A name is printed as it was given, so the result is not safe to typeset until `stepcheck.writing` has read it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from fractions import Fraction
from itertools import pairwise

from stepcheck import terms as t
from stepcheck.terms.typography import (
    Level,
    Printed,
    bracketed,
    call,
    enclosed,
    filled,
    name,
    raised,
    subscripted,
)

_OPERATORS = {"!=": r"\ne", "<=": r"\le", ">=": r"\ge", "succ": r"\succ", "succeq": r"\succeq"}
_SIMPLE_FRACTION = re.compile(r"(?:^|(?<=[+-] ))\\frac\{(\\?\w+)\}\{(\\?\w+)\}(?= [+-] |$)")
_SPECIAL = {"sin": r"\sin", "cos": r"\cos", "gamma": r"\Gamma"}


def to_latex(node: t.Node) -> str:
    if isinstance(node, t.Statement):
        return " ".join(part for part in sides(node) if part)
    return _print(node).text


def size_latex(size: t.Dim) -> str:
    return to_latex(t.as_term(size))


def sides(statement: t.Statement) -> tuple[str, str, str]:
    """The left side, the sign and the right side. A statement with no main sign is all right side."""
    match statement:
        case t.Relation(left, operator, right):
            return to_latex(left), _OPERATORS.get(operator, operator), to_latex(right)
        case t.Define(t.Apply(t.Region(), (*_, point)) as region, t.Indicator(condition)):
            return _region_name(region), ":=", enclosed(f"{point} : {condition}", r"\{", r"\}")
        case t.Define(subject, value):
            return to_latex(subject), ":=", to_latex(value)
        case t.Proportional(left, right):
            return to_latex(left), r"\propto", to_latex(right)
        case t.Distributed(subject, law):
            return to_latex(subject), r"\sim", to_latex(law)
        case t.Implies(premise, conclusion):
            return _clause(premise), r"\Rightarrow", _clause(conclusion)
        case t.Iff(first, second):
            return _clause(first), r"\Leftrightarrow", _clause(second)
        case t.ForAll(body, index, start, end):
            *head, tail = sides(body)
            return head[0], head[1], rf"{tail}, \quad {index} = {start}, \dots, {end}"
        case t.ForEvery(body, variable):
            *head, tail = sides(body)
            return head[0], head[1], rf"{tail} \text{{ for all }} {variable}"
        case t.And(parts):
            return "", "", _conjunction(parts)
        case t.Random(subject) | t.Independent((t.Var() as subject,)):
            return "", "", rf"{subject} \text{{ is random}}"
        case t.Independent(subjects):
            return "", "", rf"{_listed(subjects)} \text{{ are independent}}"
    raise TypeError(f"{type(statement).__name__} has no printed form")


def _clause(statement: t.Statement) -> str:
    text = to_latex(statement)
    return enclosed(text) if isinstance(statement, t.Implies | t.Iff | t.ForAll | t.ForEvery) else text


def _conjunction(parts: tuple[t.Statement, ...]) -> str:
    text = _clause(parts[0]) if parts else r"\text{true}"
    for above, part in pairwise(parts):
        if isinstance(above, t.Relation) and isinstance(part, t.Relation) and above.right == part.left:
            text += " " + " ".join(sides(part)[1:])
        else:
            text += rf" \text{{ and }} {_clause(part)}"
    return text


def _listed(nodes: Iterable[t.Node]) -> str:
    return ", ".join(map(to_latex, nodes))


def _print(node: t.Node) -> Printed:
    for printer in (_atom, _algebra, _function, _binder):
        if (printed := printer(node)) is not None:
            return printed
    raise TypeError(f"{type(node).__name__} has no printed form")


def _at_least(level: Level, node: t.Node) -> str:
    return bracketed(_print(node), level)


def _atom(node: t.Node) -> Printed | None:
    match node:
        case t.Number(value, places):
            return _number(value, places)
        case t.Var(letters) | t.Count(letters) | t.Index(letters):
            return name(letters)
        case t.Pi():
            return Printed(r"\pi")
        case t.Identity():
            return Printed("I")
        case t.Zero():
            return Printed("0")
        case t.Ones((rows, cols)):
            column, row = (subscripted(r"\mathbf{1}", size_latex(size)) for size in (rows, cols))
            if cols is t.ONE:
                return Printed(column)
            return Printed(f"{row}'" if rows is t.ONE else f"{column} {row}'", Level.PRODUCT)
        case t.Family(template):
            count = max(1, len(set(re.findall(r"#\d", template))))
            return _print(node[tuple(t.Index(letter) for letter in "ijklmnrst"[:count])])
        case t.Member(family, indices):
            member, rest = filled(family.name, [_print(index) for index in indices])
            return Printed(subscripted(member.text, *rest)) if rest else member
        case t.Function(template):
            return name(re.sub(r"#\d", r"{\\cdot}", template))
        case t.Apply(t.Region(), (*_, point)):
            return _indicator(rf"{point} \in {_region_name(node)}")
        case t.Apply(function, arguments):
            head, rest = filled(function.name, [_print(argument) for argument in arguments])
            return Printed(head.text + enclosed(", ".join(rest), "(", ")"), Level.POWER) if rest else head
    return None


def _number(value: Fraction, places: int | None) -> Printed:
    if value < 0:
        return Printed("-" + _number(-value, places).text, Level.SIGNED)
    if places and (value * 10**places).denominator == 1:
        whole, decimals = divmod(int(value * 10**places), 10**places)
        return Printed(f"{whole}.{decimals:0{places}}")
    if value.denominator == 1:
        return Printed(str(value))
    return Printed(rf"\tfrac{{{value.numerator}}}{{{value.denominator}}}", Level.POWER)


def _region_name(region: t.Apply) -> str:
    head, rest = filled(region.function.name, [_print(index) for index in region.arguments[:-1]])
    return subscripted(head.text, *rest)


def _indicator(condition: str) -> Printed:
    return Printed(r"\mathbf{1}" + enclosed(condition, r"\{", r"\}"), Level.POWER)


def _algebra(node: t.Node) -> Printed | None:
    match node:
        case t.Add((only,)) | t.Mul((only,)):
            return _print(only)
        case t.Add(terms):
            first, *others = (_at_least(Level.SIGNED, term) for term in terms)
            rest = (f"- {term[1:]}" if term.startswith("-") else f"+ {term}" for term in others)
            return Printed(" ".join([first, *rest]), Level.SUM)
        case t.Neg(term):
            return Printed("-" + _at_least(Level.OPEN, term), Level.SIGNED)
        case t.Mul((t.Number(-1, None), *factors)):
            # SymPy has no other way to negate.
            return _print(t.Neg(t.Mul(tuple(factors))))
        case t.Mul():
            return _product(node)
        case t.Div(top, bottom) if _holds_series(top) and not _holds_series(bottom) and not node.misfit:
            return _product(t.Mul((1 / bottom, top)))
        case t.Div(top, bottom):
            over, under = _storey(top), _storey(bottom)
            command = r"\tfrac" if over.isdigit() and under.isdigit() else r"\frac"
            return Printed(f"{command}{{{over}}}{{{under}}}", Level.POWER)
        case t.Pow(base, exponent):
            return raised(_print(base), _exponent(exponent))
        case t.Transpose(matrix):
            return raised(_print(matrix), r"\prime")
        case t.Sqrt(argument):
            if argument.is_scalar:
                return Printed(rf"\sqrt{{{argument}}}", Level.POWER)
            return raised(_print(argument), "1/2")
        case t.Entry(matrix, row, col):
            is_column = matrix.shape.cols is t.ONE and col == t.as_term(1)
            is_bare = isinstance(matrix, t.Var) and "_" not in matrix.name
            whole = to_latex(matrix) if is_bare else enclosed(to_latex(matrix))
            return Printed(subscripted(whole, *map(to_latex, (row,) if is_column else (row, col))))
        case t.Block(rows):
            body = r" \\ ".join(" & ".join(map(to_latex, row)) for row in rows)
            return Printed(rf"\begin{{pmatrix}} {body} \end{{pmatrix}}")
    return None


def _product(product: t.Mul) -> Printed:
    """Brackets stay where they group matrices, as in A(x'y), and go where they group only scalars."""
    is_grouped = product.misfit or sum(map(_holds_matrices, product.factors)) > 1
    words: list[str] = []
    level = Level.PRODUCT
    for place, factor in enumerate(product.factors, start=1):
        printed = _print(factor)
        needed = Level.PRODUCT
        if isinstance(factor, t.Mul) and is_grouped and _holds_matrices(factor):
            needed = Level.POWER
        elif place == len(product.factors):
            needed = Level.OPEN
        elif place == 1 and printed.level is Level.SIGNED and not _ends_open(factor):
            needed = Level.SIGNED
        if printed.level >= needed:
            level = min(level, printed.level)
        word = bracketed(printed, needed)
        follows_fraction = word.startswith(r"\frac") and words and words[-1].isdigit()
        if words and (word[:1].isdigit() or word.startswith(r"\tfrac") or follows_fraction):
            words.append(r"\cdot")
        words.append(word)
    return Printed(" ".join(words), level)


def _storey(term: t.Term) -> str:
    """A numerator or a denominator. A term of it such as a/2 takes a slash, not a second bar."""
    text = to_latex(term)
    return _SIMPLE_FRACTION.sub(r"\1/\2", text) if isinstance(term, t.Add) else text


def _holds_series(term: t.Term) -> bool:
    """Such a numerator is printed after 1/N, where its limits have room."""
    if isinstance(term, t.Add | t.Expectation):
        return any(isinstance(child, t.Term) and _holds_series(child) for child in term.children)
    return isinstance(term, t.Series)


def _holds_matrices(factor: t.Term) -> bool:
    return not factor.is_scalar or (isinstance(factor, t.Mul) and any(map(_holds_matrices, factor.factors)))


def _ends_open(term: t.Term) -> bool:
    """Whether it ends in an operator, such as a sum, that would take in a factor written after it."""
    match term:
        case t.Neg(last) | t.Mul((*_, last)):
            return _ends_open(last)
    return _print(term).level is Level.OPEN


def _exponent(exponent: t.Term) -> str:
    match exponent:
        case t.Number(value, None):
            return str(value)
        case t.Div(top, bottom):
            return f"{_at_least(Level.SIGNED, top)}/{_at_least(Level.ATOM, bottom)}".replace(
                r"\tfrac", r"\frac"
            )
        case t.Neg(t.Div() | t.Number() as size) if not _exponent(size).startswith("-"):
            return "-" + _exponent(size)
    return to_latex(exponent).replace(r"\tfrac", r"\frac")


def _function(node: t.Node) -> Printed | None:
    match node:
        case t.Trace(matrix):
            return call(r"\operatorname{tr}", _sized(matrix))
        case t.Det(matrix) if matrix.is_scalar:
            return call(r"\det", to_latex(matrix))
        case t.Det(argument) | t.Abs(argument):
            return Printed(enclosed(_sized(argument), r"\lvert ", r"\rvert"))
        case t.Norm(argument):
            return Printed(enclosed(_sized(argument), r"\lVert ", r"\rVert"))
        case t.Log(t.Var() | t.Count() | t.Number() | t.Det() | t.Abs() | t.Div() as argument):
            return Printed(rf"\log {_at_least(Level.POWER, argument)}", Level.OPEN)
        case t.Log(argument):
            return call(r"\log", to_latex(argument))
        case t.Exp(argument):
            return call(r"\exp", to_latex(argument))
        case t.Phi(argument):
            return call(r"\Phi", to_latex(argument))
        case t.Special(function, argument):
            return call(_SPECIAL[function], to_latex(argument))
        case t.Max() | t.Min():
            return call(r"\max" if isinstance(node, t.Max) else r"\min", _listed(node.children))
        case t.Indicator(condition):
            return _indicator(to_latex(condition))
        case t.Between(variable, lower, upper):
            return _indicator(rf"{lower} \le {variable} < {upper}")
        case t.Cases(branches, otherwise):
            rows = [rf"{value} & \text{{if }} {condition}" for value, condition in branches]
            body = r" \\ ".join([*rows, rf"{otherwise} & \text{{otherwise}}"])
            return Printed(rf"\begin{{cases}} {body} \end{{cases}}", Level.OPEN)
    return _probability(node)


def _sized(term: t.Term) -> str:
    """With the size of I shown where nothing else gives it, as in tr(I_p)."""
    parts = list(t.walk(term))
    identities = [part for part in parts if isinstance(part, t.Identity)]
    if not identities or any(isinstance(p, t.Var | t.Member | t.Apply) and not p.is_scalar for p in parts):
        return to_latex(term)
    named = {eye: t.Var(subscripted("I", size_latex(eye.size.rows)), eye.size) for eye in identities}
    return to_latex(term.xreplace(named))


def _probability(node: t.Node) -> Printed | None:
    match node:
        case t.Expectation(body):
            return call(r"\operatorname{E}", to_latex(body))
        case t.Variance(argument):
            return call(r"\operatorname{Var}", to_latex(argument))
        case t.Covariance():
            return call(r"\operatorname{Cov}", _listed(node.children))
        case t.Probability(event):
            return call(r"\Pr", to_latex(event))
        case t.NormalDensity(point, mean, covariance):
            return Printed(r"\mathcal{N}" + enclosed(f"{point}; {mean}, {covariance}", "(", ")"), Level.POWER)
        case t.Normal(mean):
            law = "N" if mean.is_scalar else subscripted("N", size_latex(mean.shape.rows))
            return Printed(law + enclosed(_listed(node.children), "(", ")"))
        case t.Moments():
            return Printed(enclosed(_listed(node.children), "(", ")"))
        case t.ChiSquare(degrees):
            return Printed(subscripted(r"\chi^{2}", to_latex(degrees)))
    return None


def _binder(node: t.Node) -> Printed | None:
    match node:
        case t.Series(body, index, first, last):
            sign = r"\sum" if isinstance(node, t.Sum) else r"\prod"
            return Printed(f"{sign}_{{{index}={first}}}^{{{last}}} {_at_least(Level.OPEN, body)}", Level.OPEN)
        case t.Integral(body, variable):
            limits, body = _limits(node)
            return Printed(rf"\int{limits} {_at_least(Level.OPEN, body)} \, d{variable}", Level.OPEN)
        case t.Gradient(t.Var() | t.Member() | t.Apply() as body, variable):
            return Printed(rf"\frac{{\partial {body}}}{{\partial {variable}}}", Level.POWER)
        case t.Gradient(body, variable):
            return Printed(
                rf"\frac{{\partial}}{{\partial {variable}}} {_at_least(Level.POWER, body)}", Level.OPEN
            )
        case t.At(body, variable, value):
            return Printed(
                rf"\left. {_at_least(Level.OPEN, body)} \right|_{{{variable} = {value}}}", Level.OPEN
            )
    return None


def _limits(integral: t.Integral) -> tuple[str, t.Term]:
    """The scripts of the integral sign, and the integrand, which takes a region that has no name."""
    match integral.region:
        case None:
            return "", integral.body
        case t.Between(variable, lower, upper) if variable == integral.variable:
            return f"_{{{lower}}}^{{{upper}}}", integral.body
        case t.Apply(t.Region(), (*_, point)) as region if point == integral.variable:
            return f"_{{{_region_name(region)}}}", integral.body
        case t.Indicator(condition):
            return f"_{{{condition}}}", integral.body
        case region:
            return "", region * integral.body
