r"""Telling the range of an index, such as `i = 1, \dots, N`, from a statement."""

from stepcheck.reading.latex.syntax.tree import Chain, Expr, Group, Name, Number, Product, Range, Symbol

_USUAL_INDICES = frozenset([*"ghijklmnrst", r"\alpha", r"\beta", r"\nu", r"\ell"])


def ranges_in(chain: Chain, quantified: bool, trailing: bool) -> tuple[Range, ...]:
    r"""The ranges that `chain` gives, or none. It may follow a `\forall`, or trail another statement."""
    signs = tuple(relation.sign for relation in chain.relations)
    bounded = signs == (r"\le", r"\le")
    indices = listed(chain.sides[1 if bounded else 0])
    if not all(isinstance(index, Name) for index in indices):
        return ()
    usual = all(isinstance(index, Name) and index.text in _USUAL_INDICES for index in indices)
    bounds: tuple[Expr, Expr | None] | None = None
    if bounded and usual and (quantified or trailing) and _integer(chain.sides[0]) == 1:
        bounds = chain.sides[0], chain.sides[2]
    elif signs in (("=",), (r"\in",)):
        bounds = _bounds(chain.sides[1], signs[0], usual)
    if bounds:
        return tuple(Range(index, *bounds, span=chain.span) for index in indices)
    if quantified and signs in ((), (r"\in",)):
        return tuple(
            Range(index, domain=chain.sides[1] if signs else None, span=chain.span) for index in indices
        )
    return ()


def listed(node: Expr) -> tuple[Expr, ...]:
    """The items of a bare list such as `x, y`, or else the node alone."""
    if isinstance(node, Group) and node.bracket == "" and set(node.separators) == {","}:
        return node.items
    return (node,)


def _integer(node: Expr) -> int | None:
    return int(node.text) if isinstance(node, Number) and node.text.isdigit() else None


def _is_dots(node: Expr) -> bool:
    return isinstance(node, Symbol) and node.text == r"\dots"


def _bounds(values: Expr, sign: str, usual: bool) -> tuple[Expr, Expr | None] | None:
    match values:
        case Group("[", (last,)) if sign == r"\in":
            return Number("1", span=values.span), last
        case Product((Number() as first, Group("(", (Number("1"),)), last)) if usual:
            return first, last
        case Group("" | r"\{", items) if (values.bracket == "") == (sign == "="):
            pass
        case _:
            items = (values,)
    flat = [part for item in items for part in _around_dots(item)]
    dots = next((index for index, item in enumerate(flat) if _is_dots(item)), len(flat))
    counted = [_integer(item) for item in flat[:dots]]
    if len(flat) < 2 or not counted or len(flat) > dots + 2 or (dots == len(flat) and not usual):
        return None
    if len(counted) > 1 and (counted[0] is None or counted != list(range(counted[0], counted[0] + dots))):
        return None
    if counted[0] is None and not usual:
        return None
    return flat[0], None if _is_dots(flat[-1]) else flat[-1]


def _around_dots(item: Expr) -> tuple[Expr, ...]:
    r"""Take apart `1 \dots N`, which has lost its commas."""
    if isinstance(item, Product) and len(item.factors) <= 3 and any(map(_is_dots, item.factors)):
        return item.factors
    return (item,)
