"""The entry point: a statement and its index ranges go in; its pre-term and `Constraints` come out."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from types import MappingProxyType

from stepcheck import terms
from stepcheck.reading.elaborate import atoms, conventions, expressions, functions
from stepcheck.reading.elaborate.constraints import Constraints, NotRead, PreTerm, combined
from stepcheck.reading.elaborate.names import Decorated, bare, is_bracket, lone, operator_of, split
from stepcheck.reading.elaborate.operators import is_a_known_function, is_no_variance
from stepcheck.reading.elaborate.ranges import Limits, limits_of, sizes_of
from stepcheck.reading.elaborate.relations import conjunction, labelled_name
from stepcheck.reading.elaborate.rules import densities
from stepcheck.reading.elaborate.rules.moments import is_an_error
from stepcheck.reading.elaborate.shape_inference import UNIT
from stepcheck.reading.elaborate.symbols import Literals, Sort, Symbol, SymbolTable
from stepcheck.reading.latex.syntax import tree

Write = Callable[[Constraints], PreTerm]
MAX_LABELLED_RANGES = 3


def blank(lexicon: SymbolTable, chosen: Collection[Hashable] = ()) -> Constraints:
    return Constraints(lexicon, expressions.read, chosen)


def labellings(ranges: Sequence[tree.Range]) -> Iterator[dict[str, int | None]]:
    """Each way to give values to the indices that range over a few labels. Other indices stay letters."""
    options: dict[str, Sequence[int | None]] = {}
    for values in ranges:
        if isinstance(values.index, tree.Name) and (
            values.first or values.index.text in conventions.RANGED_INDICES
        ):
            limits = limits_of(values)
            few = limits.values() if limits and len(options) < MAX_LABELLED_RANGES else None
            options[values.index.text] = few or [None]
    return (dict(zip(options, values, strict=True)) for values in product(*options.values()))


def elaborate(
    lexicon: SymbolTable,
    write: Write,
    ranges: Sequence[tree.Range] = (),
    *,
    labels: Sequence[Literals] = (),
    chosen: Collection[Hashable] = (),
    written: Sequence[tree.Node] = (),
    is_fact: bool = False,
    indices: Mapping[str, Limits | None] = {},
) -> Constraints:
    """A fact holds for all values of its free indices; a claim is about any one of them.

    `indices` are letters that an earlier pass found to be free indices, and had met before as numbers.
    """
    labels = labels or list(labellings(ranges))
    constraints = blank(lexicon, chosen)
    constraints.written, constraints.is_claim = written, bool(written) and not is_fact
    parts = []
    try:
        for literals in labels:
            constraints.literals, constraints.free_indices = dict(literals), dict(indices)
            for values in ranges:
                _note_range(constraints, values)
            parts.append(_quantified(constraints, write(constraints), ranges, is_fact))
    except atoms.LabelsFound as found:
        if len(labels[0]) >= MAX_LABELLED_RANGES:
            raise NotRead("it has too many free indices") from None
        labels = [{**literals, found.letter: value} for literals in labels for value in found.values]
        return elaborate(
            lexicon, write, ranges, labels=labels, chosen=chosen, written=written, is_fact=is_fact
        )
    if late := {
        k: each
        for k, each in constraints.free_indices.items()
        if k in constraints.symbols and k not in indices
    }:
        return elaborate(
            lexicon,
            write,
            ranges,
            labels=labels,
            chosen=chosen,
            written=written,
            is_fact=is_fact,
            indices={**indices, **late},
        )
    if len(constraints.subsets) > 1:
        constraints.doubts.append("it is not said how the sets that its sums run over are related")
    constraints.preterm, constraints.labellings = conjunction(parts), len(parts)
    return constraints


def _note_range(constraints: Constraints, values: tree.Range) -> None:
    letter = values.index.text if isinstance(values.index, tree.Name) else ""
    if letter in constraints.literals:
        if constraints.literals[letter] is None:
            constraints.free_indices[letter] = limits_of(values)
    elif values.domain is not None and (sizes := sizes_of(values.domain)) is not None:
        constraints.alike(constraints.read(values.index).pair, atoms.sized(constraints, sizes))
    elif values.domain is not None:
        constraints.doubts.append("it is claimed only on a set that is not understood")


def _quantified(
    constraints: Constraints, preterm: PreTerm, ranges: Sequence[tree.Range], is_fact: bool
) -> PreTerm:
    for letter, limits in list(constraints.free_indices.items()):
        if is_fact:
            preterm = constraints.for_all(preterm, letter, limits)
        else:
            parts = constraints.range_of(letter, limits)
            constraints.bounds.append(
                combined(UNIT, lambda i, low, high: terms.And((i >= low, i <= high)), *parts)
            )
    if not is_fact:
        return preterm
    for values in ranges:
        if (
            lone(values.index)
            and not values.first
            and getattr(values.index, "text", "") not in constraints.literals
        ):
            if values.domain is not None and sizes_of(values.domain) is None:
                raise NotRead("the set that it holds on is not understood", values.span)
            preterm = combined(UNIT, _for_every, preterm, constraints.read(values.index))
    return preterm


def _for_every(body: terms.Statement, variable: terms.Term) -> terms.Statement:
    """A size or an index stays free, and so stands for any one of its values."""
    return terms.ForEvery(body, variable) if isinstance(variable, terms.Var) else body


@dataclass(frozen=True)
class Subject:
    """A side that can be given a value or a shape: a name, a member, or a function of plain names."""

    symbol: Symbol
    parameters: tuple[str, ...] = ()  # the keys of a function's arguments
    is_general: bool = True  # False for x_1 of a family or f(0), which are single values


def subject_of(
    lexicon: SymbolTable, node: tree.Expr, literals: Literals = MappingProxyType({})
) -> Subject | None:
    constraints = blank(lexicon)
    constraints.literals = dict(literals)
    if split(node):
        name = _plain_name(lexicon, node)
        if name is None or name.name.text in ("0", "1", *literals) or atoms.is_a_set(lexicon, name):
            return None
        symbol, indices = lexicon.resolve(name, literals)
        is_a_sequence = name.outline in lexicon.usage.sequences and all(map(lone, indices))
        return Subject(symbol, is_general=is_a_sequence or _are_letters(lexicon, indices))
    match node:
        case tree.Product((head, tree.Group() as group)) if is_bracket(group):
            name = lone(head) or ((found := split(head)) and lexicon.usage.iterate(*found))
            if operator_of(head) == "P" and bare(head) is head:
                name = lone(tree.Name("P", span=head.span))
            if name is None or (
                _is_operator_letter(lexicon, name.name.text, group) and not is_an_error(name)
            ):
                return None
            try:
                if functions.order_of_derivative(constraints, name) or densities.is_notation(
                    constraints, head, group
                ):
                    return None
                symbol, places, arguments = functions.signature(constraints, name, group)
            except (atoms.LabelsFound, NotRead):
                return None
            names = (_plain_name(lexicon, argument) for argument in arguments)
            keys = [lexicon.resolve(each, literals)[0] for each in names if each]
            is_general = len({each.key for each in keys if each.sort is not Sort.FAMILY}) == len(arguments)
            is_general &= bool(symbol.density) or not any(
                isinstance(item, tree.Sum | tree.Product) for item in group.items
            )
            is_variable = lexicon.resolve(name, literals)[0].key in lexicon.declared
            is_call = functions.is_function(constraints, head, group) or operator_of(head) == "P"
            if not is_call and (is_variable or not is_general):
                return None
            if not is_general and is_a_known_function(constraints, head, group):
                return None  # logit(1 - p) = … is a claim about it
            parameters = tuple(each.key for each in keys)
            return Subject(symbol, parameters, is_general and _are_letters(lexicon, places))
    return None


def _plain_name(lexicon: SymbolTable, node: tree.Expr) -> Decorated | None:
    found = split(node)
    return found and (found[0] if found[1] is None else labelled_name(lexicon, *found))


def _is_operator_letter(lexicon: SymbolTable, letter: str, group: tree.Group) -> bool:
    if letter == "P":
        return isinstance(group.items[0], tree.Chain) and group.items[0].relations[0].sign != "="
    if letter == "V" and is_no_variance(lexicon.usage, group):
        return False
    is_built_in = letter in ("E", "V", r"\Phi", r"\Gamma") or (letter == "N" and len(group.items) == 3)
    return is_built_in and letter + functions.CALL not in lexicon.declared


def _are_letters(lexicon: SymbolTable, indices: Sequence[tree.Expr]) -> bool:
    letters = {index.text for index in indices if isinstance(index, tree.Name)}
    return len(letters - lexicon.usage.counts) == len(indices)
