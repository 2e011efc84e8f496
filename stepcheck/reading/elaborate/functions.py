"""The document's own functions: telling f(x) from a product, and applying them."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from stepcheck import terms
from stepcheck.reading.elaborate import atoms, conventions, relations, variates
from stepcheck.reading.elaborate.appearance import is_argument_list
from stepcheck.reading.elaborate.arithmetic import raised, transposed
from stepcheck.reading.elaborate.constraints import (
    Alternative,
    Constraints,
    NotRead,
    PreTerm,
    Strength,
    combined,
    unknown_pair,
)
from stepcheck.reading.elaborate.ellipsis import DOTS, has_dots
from stepcheck.reading.elaborate.names import (
    SLOT,
    Decorated,
    bare,
    factors_of,
    integer,
    is_symbol,
    letters_in,
    lone,
    split,
    without_sup,
)
from stepcheck.reading.elaborate.shape_inference import UNIT, Slope
from stepcheck.reading.elaborate.supports import is_outside
from stepcheck.reading.elaborate.symbols import Sort, Symbol
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.latex.syntax.printing import to_latex

CALL = "()"
MAX_ORDER = 4  # of a derivative


def is_function(constraints: Constraints, head: tree.Expr, bracket: tree.Expr) -> bool:
    group = bare(bracket)
    found = split(without_primes(head)[0])
    if (
        found is None
        or not isinstance(group, tree.Group)
        or found[0].name.text in ("0", "1", *constraints.literals)
    ):
        return False
    lexicon = constraints.lexicon
    found = (iterate, None) if (iterate := lexicon.usage.iterate(*found)) else found
    name = found[0]
    called = lexicon.resolve(name, constraints.literals, CALL)[0].key
    is_defined = called in lexicon.defined and group.bracket == "(" and lone(head) and is_argument_list(group)
    is_of_columns = group.bracket == "[" and set(group.separators) == {","} and has_dots(group.items)
    if is_of_columns and name.name.text not in conventions.FUNCTIONS | conventions.DENSITIES | {
        "H",
        "I",
        "V",
    }:
        return False  # A[v_1, …, v_n]
    if group.separators or called in lexicon.declared or is_defined:
        return found[1] is None or not group.separators or name.name.text != r"\chi"
    symbol = lexicon.resolve(name, constraints.literals)[0]
    is_of_a_point = (point := lone(group.items[0])) and point.name.text not in conventions.SIZES
    if symbol.sort is Sort.COUNT and is_of_a_point and variates.bracket(constraints, name, group):
        return True  # p is often a size and a density in one text
    if symbol.key in lexicon.declared or atoms.is_euler(constraints, *found):
        # The size p and the density p(x) often share their letter.
        is_a_size = symbol.sort is Sort.COUNT and name.name.text in conventions.DENSITIES
        return is_a_size and group.bracket == "(" and lone(group.items[0]) is not None
    if (
        group.bracket == "("
        and len(factors_of(group.items[0])) > 1
        and variates.bracket(constraints, name, group)
    ):
        return True
    if name.name.text in conventions.INFORMATION and group.bracket == "(" and lone(group.items[0]):
        return True
    usage = lexicon.usage
    if name.outline in usage.described_functions and lone(head) and group.bracket == "(":
        return name.name.text not in letters_in(group)  # σ(1 - σ) is a product of its values
    is_variable, is_called = name.outline in usage.variables, name.outline in usage.functions
    if isinstance(head, tree.Transpose) and head.mark != "'":
        return is_called and not is_variable and is_argument_list(group)
    if isinstance(head, tree.Transpose) and name.plain in conventions.FUNCTIONS and is_argument_list(group):
        return is_called or not is_variable  # f'(x), though the f of df/dx stands alone
    if isinstance(head, tree.Transpose) or found[1] is not None:
        is_an_activation = name.plain == r"\sigma" and isinstance(head, tree.Transpose)
        return not is_variable and (is_called or is_an_activation or name.name.text in conventions.FUNCTIONS)
    if is_variable and isinstance(bracket, tree.Transpose) and not is_called:
        return False
    if is_argument_list(group) and group.bracket == "(":
        usual = (
            not (is_variable and isinstance(group.items[0], tree.Number)) and symbol.sort is not Sort.COUNT
        )
        usual |= name.name.text in conventions.DENSITIES
        usual |= name.name.text in conventions.OUTCOMES and integer(group.items[0]) in (0, 1)
    elif is_variable:
        usual = is_called and not isinstance(group.items[0], tree.Sum) and symbol.sort is not Sort.COUNT
    else:
        usual = is_called or symbol.is_word or name.name.text in conventions.FUNCTIONS | conventions.KERNELS
    if is_variable != is_called or not (is_variable or usual):
        return usual
    readings = [f"${symbol.shown}$ is read as a {role}" for role in ("factor", "function")]
    other = Alternative(("call", head, group), readings[usual], readings[not usual], Strength.UNUSUAL)
    return usual != constraints.prefers(other)


def call(constraints: Constraints, head: tree.Expr, bracket: tree.Expr) -> PreTerm | None:
    """`head` applied to `bracket`, with any power or transpose on either. None if it is a product."""
    if not is_function(constraints, head, bracket):
        return None
    if isinstance(bracket, tree.Transpose):
        inner = call(constraints, head, bracket.base)
        return inner and transposed(inner)
    if isinstance(bracket, tree.Scripted):
        inner = call(constraints, head, bracket.base) if bracket.sup and not bracket.sub else None
        return raised(constraints, inner, bracket.sup) if inner and bracket.sup else None
    assert isinstance(bracket, tree.Group)
    if isinstance(head, tree.Transpose):
        return _primed(constraints, head, bracket)
    found = split(head)
    assert found is not None
    iterate = constraints.lexicon.usage.iterate(*found)
    name, power = (iterate, None) if iterate else found
    if power is None and (order := order_of_derivative(constraints, name)):
        plain = application(constraints, Decorated(name.name), bracket)
        return slope(constraints, plain, len(bracket.items), order)
    if power is None:
        return application(constraints, name, bracket)
    is_a_matrix = name.name.text in conventions.MATRIX_FUNCTIONS | conventions.INFORMATION
    if to_latex(power) == "-1" and not is_a_matrix:
        return application(constraints, replace(name, mark=name.mark + "-1"), bracket)
    return raised(constraints, application(constraints, name, bracket), power)


def order_of_derivative(constraints: Constraints, name: Decorated) -> int:
    """The 3 of f^{(3)}, beside f'(x) or where only f is defined. Otherwise it may count layers, and is 0."""
    lexicon, order = constraints.lexicon, integer(name.slots[0]) if name.slots else None
    if not (order and name.is_raised and len(name.slots) == 1 and order <= MAX_ORDER):
        return 0
    letter, first = name.name.text, replace(name, slots=(tree.Number("1", span=name.name.span),))
    has_a_formula = letter + CALL in lexicon.defined and first.plain + CALL not in lexicon.defined
    is_usual = letter in conventions.FUNCTIONS and name.plain + CALL not in lexicon.defined
    return (
        order if is_usual and (letter in lexicon.usage.differentiated or (has_a_formula and order > 2)) else 0
    )


def implied_call(constraints: Constraints, name: Decorated) -> PreTerm | None:
    """Under a derivative, ℓ stands for the ℓ(θ) that has been defined or is written elsewhere."""
    lexicon = constraints.lexicon
    key = lexicon.key(name, constraints.literals)
    if not constraints.is_differentiating or key in lexicon.declared or key in lexicon.defined:
        return None
    match lexicon.calls.get(key):
        case tree.Product((_, tree.Group() as arguments)):
            is_defined = signature(constraints, name, arguments)[0].key in lexicon.defined
            if is_defined or lexicon.usage.calls.get(name.plain) == lexicon.calls[key]:
                return application(constraints, name, arguments)
    match lexicon.usage.calls.get(name.plain):
        case tree.Product((_, tree.Group() as arguments)) if key + CALL not in lexicon.defined:
            if any(letters_in(arguments) & letters_in(side) for side in constraints.written):
                return application(constraints, name, arguments)
    return None


def unknown(constraints: Constraints, head: tree.Expr, group: tree.Group) -> PreTerm:
    """The probability of an event that is not understood."""
    sub = (head.sub,) if isinstance(head, tree.Scripted) and head.sub else ()
    name = Decorated(tree.Name("P", span=head.span), sub)
    if (symbol := signature(constraints, name, group)[0]).density is None:
        constraints.without_stand_in[symbol.key] = f"the event ${to_latex(group)}$ is not understood"
    return application(constraints, name, group)


def signature(
    constraints: Constraints, name: Decorated, group: tree.Group
) -> tuple[Symbol, list[tree.Expr], list[tree.Expr]]:
    """A function's symbol, indices and arguments. A bar or an event in the bracket is part of its name."""
    if found := variates.bracket(constraints, name, group):
        return variates.signature(constraints, name, found)
    symbol, indices = atoms.resolved(constraints, name, CALL)
    group = _with_lists_as_one(group)
    parameters = [slot for slot in name.slots if getattr(slot, "text", "") in conventions.FUNCTION_PARAMETERS]
    if parameters and SLOT not in symbol.key and symbol.key not in constraints.lexicon.declared:
        group = replace(
            group, items=(*group.items, *parameters), separators=(*group.separators, *";" * len(parameters))
        )
    is_density = name.name.text in conventions.DENSITIES and symbol.key not in constraints.lexicon.declared
    group = replace(
        group, items=tuple(_argument(constraints, name, *each) for each in enumerate(group.items))
    )
    is_plain = set(group.separators) <= {",", ";"} and not any(isinstance(i, tree.Chain) for i in group.items)
    if is_plain and not is_density:
        count = len(group.items)
        if (
            not constraints.lexicon.is_first_arity(symbol.key, count)
            and symbol.key not in constraints.lexicon.declared
        ):
            slots = ", ".join(f"#{len(indices) + k + 1}" for k in range(count))
            symbol = replace(symbol, key=f"{count} {symbol.key}", latex=f"{symbol.latex}({slots})")
        return symbol, list(indices), list(group.items)
    arguments: list[tree.Expr] = []
    shown, keyed = "", ""
    for item, separator in zip(group.items, [*group.separators, ""], strict=True):
        divider = {"|": r" \mid ", r"\|": r" \| ", "": ""}.get(separator, f"{separator} ")
        inner = lone(item)
        if inner and inner.name.font not in ("cal", "rm"):
            arguments.append(item)
            shown += f"#{len(indices) + len(arguments)}{divider}"
            keyed += constraints.lexicon.resolve(inner, constraints.literals)[0].key + divider
        else:
            moving = sorted(letters_in(item) & constraints.literals.keys())
            arguments += [tree.Name(letter, span=item.span) for letter in moving] + _names_in(item)
            shown, keyed = shown + to_latex(item) + divider, keyed + to_latex(item) + divider
    key = f"{symbol.key.removesuffix(CALL)}({keyed})"
    sort = Sort.FUNCTION if arguments or indices else Sort.VARIABLE
    labelled = f"{{{symbol.latex}}}_{{{keyed.replace('#', '')}}}({shown})"
    latex = constraints.lexicon.spelling(key, f"{symbol.latex}({shown})", labelled)
    return Symbol(key, latex, sort, name), list(indices), arguments


def _with_lists_as_one(group: tree.Group) -> tree.Group:
    """f(w_1, …, w_k; θ) as f([w_1 … w_k]'; θ)."""
    if not any(is_symbol(item, DOTS) for item in group.items) or not set(group.separators) <= {",", ";"}:
        return group
    cuts = [0, *(k + 1 for k, each in enumerate(group.separators) if each == ";"), len(group.items)]
    items: list[tree.Expr] = []
    for run in (group.items[start:stop] for start, stop in pairwise(cuts)):
        is_dotted = any(is_symbol(item, DOTS) for item in run)
        items += [tree.Transpose(tree.Matrix((run,), span=group.span), span=group.span)] if is_dotted else run
    return replace(group, items=tuple(items), separators=(";",) * len(items[1:]))


def _argument(constraints: Constraints, function: Decorated, place: int, item: tree.Expr) -> tree.Expr:
    """A function that is defined as one of σ² is read as one of σ."""
    usage = constraints.lexicon.usage
    parameter = usage.variances.get((function.outline, place))
    name, power = split(item) or (None, None)
    if name and integer(power) == 2 and usage.deviations.get((function.outline, place)) == name.name.text:
        # A likelihood that is defined in σ is often written as one of σ² later on.
        return root_of(constraints, item) if function.name.text in conventions.OBJECTIVES else item
    if parameter is None or parameter in usage.squares:
        return item
    is_squared = (found := split(item)) is not None and integer(found[1]) == 2
    return (
        root_of(constraints, item) if is_squared or function.name.text not in conventions.DENSITIES else item
    )


def root_of(constraints: Constraints, square: tree.Expr) -> tree.Expr:
    found = split(square)
    is_a_power = (
        found is not None
        and integer(found[1]) == 2
        and not relations.labelled_name(constraints.lexicon, *found)
    )
    if is_a_power and isinstance(square, tree.Scripted):
        return without_sup(square)
    return tree.Root(square, span=square.span)


def _names_in(item: tree.Expr) -> list[tree.Expr]:
    """What a compound argument such as `X = x` or `x + 1` depends on."""
    if split(item):
        return [item] if not lone(item) else []
    match item:
        case tree.Chain(parts) | tree.Sum(_, parts) | tree.Product(parts) | tree.Group(_, parts):
            return [name for part in parts for name in ([part] if _is_quantity(part) else _names_in(part))]
        case tree.Fraction() | tree.Root() | tree.Transpose() | tree.Scripted():
            return [item]
    return []


def _is_quantity(node: tree.Expr) -> bool:
    name = lone(node)
    return name is not None and name.name.font not in ("cal", "rm", "bb")


def application(constraints: Constraints, name: Decorated, group: tree.Group) -> PreTerm:
    if name.name.text in conventions.ORDERS:
        name = replace(name, mark=name.mark + r"\prime" * _times_before(constraints, group))
    symbol, indices, written = signature(constraints, name, group)
    is_defined = symbol.key in constraints.lexicon.defined and not name.slots
    if is_defined and is_outside(constraints.lexicon.usage.supports, name.name, *group.items):
        raise NotRead(f"the formula of ${symbol.shown}$ is not given for this point", group.span)
    pair = constraints.use(symbol)
    if symbol.density:
        variates.use_what_bears_on(constraints, symbol.density)
    if symbol.density or (not symbol.key.endswith(CALL) and name.name.text in conventions.DENSITIES):
        constraints.alike(pair, UNIT)
    if name.name.text in conventions.ORDERS:
        if any(_calls(side).count((name.name, group)) > 1 for side in constraints.written):
            raise NotRead(f"each ${symbol.shown}$ may stand for another term of its order", group.span)
        constraints.without_stand_in[symbol.key] = f"${symbol.shown}$ may stand for any term of its order"
    elif _is_mirrored(constraints, name, group) and symbol.key not in constraints.lexicon.defined:
        constraints.without_stand_in[symbol.key] = f"nothing says whether ${symbol.shown}$ is even or odd"
    if symbol.sort is Sort.VARIABLE:
        return PreTerm(pair, lambda setting: setting.name(symbol))
    arguments = [
        *atoms.read_indices(constraints, symbol, indices),
        *(_value(constraints, symbol, each) for each in written),
    ]
    constraints.arguments += [(symbol.key, place, argument.pair) for place, argument in enumerate(arguments)]
    return PreTerm(pair, lambda setting: setting.name(symbol)(*map(setting.build, arguments)))


def _times_before(constraints: Constraints, group: tree.Group) -> int:
    """The second O(h) of a side is another term than the first."""
    for side in constraints.written:
        pairs = (pair for part in tree.walk(side) for pair in pairwise(getattr(part, "factors", ())))
        alike = [
            each.span for head, each in pairs if each == group and letters_in(head) <= conventions.ORDERS
        ]
        if group.span in alike:
            return alike.index(group.span)
    return 0


def _is_mirrored(constraints: Constraints, name: Decorated, group: tree.Group) -> bool:
    """f(-x) beside f(x) suggests a function that is even or odd."""
    match group.items:
        case (tree.Sum(("-",), items),):
            twin = (name.name, replace(group, items=items))
            return any(twin in _calls(side) for side in constraints.written)
    return False


def _calls(side: tree.Node) -> list[tuple[tree.Expr, tree.Expr]]:
    """Each factor with the next one, which may be its bracket."""
    pairs = (pair for part in tree.walk(side) for pair in pairwise(getattr(part, "factors", ())))
    return [(bare(head), bracket) for head, bracket in pairs]


def _value(constraints: Constraints, function: Symbol, node: tree.Expr) -> PreTerm:
    is_an_index = function.density and variates.is_an_index(constraints, node)
    return atoms.index(constraints, node, None) if is_an_index else constraints.read(node)


def _primed(constraints: Constraints, head: tree.Transpose, group: tree.Group) -> PreTerm | None:
    """f'(x) and f''(x) are derivatives, and A'(x) the transpose of a matrix function."""
    base, order = without_primes(head)
    name = lone(base)
    if name is None:
        return None
    is_a_matrix = name.name.is_bold or name.name.text not in ("A", "B", "C", "S")
    if head.mark != "'" or (name.name.text in conventions.MATRIX_FUNCTIONS - {"A"} and is_a_matrix):
        return transposed(application(constraints, name, group))
    if name.name.text in conventions.DENSITIES or set(group.separators[:1]) == {","}:
        return application(constraints, replace(name, mark=name.mark + r"\prime" * order), group)
    return slope(constraints, application(constraints, name, group), len(group.items), order)


def without_primes(head: tree.Expr) -> tuple[tree.Expr, int]:
    order = 0
    while isinstance(head, tree.Transpose):
        head, order = head.base, order + 1
    return head, order


def slope(constraints: Constraints, value: PreTerm, count: int, order: int) -> PreTerm:
    """The derivative of the function just applied to `count` arguments, in the first of them and at that."""
    point, pair = constraints.arguments[-count][2], value.pair
    for _ in range(order):
        body, pair = pair, unknown_pair()
        constraints.rules.append(Slope(body, point, pair))

    def make(called: terms.Term) -> terms.Term:
        if not isinstance(called, terms.Apply) or len(called.arguments) < count:
            raise NotRead(f"the derivative of ${called}$ is not understood")
        arguments, at = list(called.arguments), called.arguments[-count]
        moving = terms.fresh(terms.Var("t", at.shape), called)
        assert isinstance(moving, terms.Var)
        arguments[-count] = moving
        found: terms.Term = called.function(*arguments)
        for _ in range(order):
            found = terms.Gradient(found, moving)
        return terms.At(found, moving, at)

    return combined(pair, make, value)
