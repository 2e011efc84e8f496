"""Fills in what a line leaves implicit: the size of the I in tr(I), and the t of "Av = tv for some t"."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from stepcheck import terms as t
from stepcheck.grading.links import is_true, linked, sign_of
from stepcheck.reading import Named, WrittenLine
from stepcheck.terms.operands import product_of


def witnesses(lines: Sequence[WrittenLine], known: Collection[t.Node]) -> Iterator[t.Define]:
    """Define the t of "u = tv for some t" as v'u / v'v, the only value that can do."""
    found = set[t.Node]()
    for statement in (line.readings[0] for line in lines if line.readings and line.definition is None):
        if not isinstance(statement, t.Relation) or statement.operator != "=" or statement.misfit:
            continue
        new = [name for name in t.free_names(statement) if name not in known and name not in found]
        for vector, multiple in (statement.children[:2], statement.children[1::-1]):
            factors = multiple.factors if isinstance(multiple, t.Mul) else ()
            if len(new) != 1 or not isinstance(name := new[0], t.Var) or not name.is_scalar:
                continue
            rest = [each for each in factors if each != name]
            if len(rest) == len(factors) - 1 and vector.shape.cols == 1 and not vector.is_scalar:
                direction = product_of(rest)
                value = (direction.T * vector) / (direction.T * direction)
                if name not in t.free_names(value):
                    found.add(name)
                    yield t.Define(name, value)


def with_sizes(
    lines: Sequence[WrittenLine], names: Sequence[Named], givens: tuple[t.Statement, ...]
) -> list[WrittenLine]:
    """Gives each identity of unstated size the size under which its step holds, and the next step too."""
    sized: list[WrittenLine] = []
    for line in lines:
        sign = sign_of(line.readings[0]) if line.readings else None
        left, right = line.left, line.right
        if sign and left is not None and right is not None and _open_sizes(line.readings[0], names):
            above = sized[-1].right if sized and line.position == "continues" else None
            claim = linked(left if above is None else above, sign, right, line.readings[0])
            line = _sized(line, claim, names, givens)
        sized.append(line)
    return sized


def _sized(
    line: WrittenLine, claim: t.Statement, names: Sequence[Named], givens: tuple[t.Statement, ...]
) -> WrittenLine:
    letters = _open_sizes(claim, names)
    options = [
        t.substitute(claim, dict.fromkeys(letters, size)) for size in names if isinstance(size, t.Count)
    ]
    claim = next((each for each in options if is_true(each, givens)), next(iter(options), claim))
    left, right = claim.children[:2]
    assert isinstance(left, t.Term) and isinstance(right, t.Term)
    return replace(line, left=left, right=right, readings=(claim,))


def _open_sizes(claim: t.Node, names: Sequence[Named]) -> set[t.Node]:
    """The letters that the reader made up for the sizes of identities."""
    if all(name in names for name in t.free_names(claim)):
        return set()
    parts = set(t.walk(claim))
    others = {name for part in parts if isinstance(part, Named) for name in t.free_names(part)}
    sizes = {name for part in parts if isinstance(part, t.Identity) for name in t.free_names(part)}
    return sizes - {*names, *others}
