"""A claim and the facts that bear on it, given shapes together and built as terms."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Any, NamedTuple

from stepcheck import terms
from stepcheck.reading.elaborate.constraints import Constraints, NotRead, Setting
from stepcheck.reading.elaborate.elaboration import blank
from stepcheck.reading.elaborate.entries import Parts
from stepcheck.reading.elaborate.parameters import with_own_parameters
from stepcheck.reading.elaborate.shape_inference import (
    Hint,
    Kind,
    Option,
    OutOfTries,
    Pair,
    Rule,
    Same,
    Shapes,
    closest,
    pair_of,
    search,
    without_rows,
)
from stepcheck.reading.elaborate.symbols import Sort, Symbol, SymbolTable
from stepcheck.reading.steps.environment import Assumption, Environment, Role
from stepcheck.terms import Dim, Statement

_ALL_KINDS = (Kind.MATRIX, Kind.COLUMN, Kind.ROW, Kind.SCALAR)
_SHAPED = (Sort.VARIABLE, Sort.FAMILY, Sort.FUNCTION)


class Naming(NamedTuple):
    letter: str
    size: Dim  # the letter itself, or a sum such as n₁ + n₂
    place: int | None = None  # among the sizes that nothing states


class NoUsualShapes(NotRead):
    """The shapes do not fit, but not all of them are stated."""

    closest: Problem | None = None
    """The claim under the usual shapes, with its misfit."""


@dataclass
class Problem:
    claim: Any
    constraints: Constraints
    setting: Setting
    symbols: dict[str, Symbol]
    facts: list[Assumption]
    givens: dict[Statement, Assumption | None] = field(default_factory=dict)  # None where it is inferred
    dropped: list[Assumption] = field(default_factory=list)  # their shapes do not fit the claim's
    is_about_slopes: bool = False  # the claim is that of "+ const": both sides have one derivative

    @property
    def left(self) -> Any:
        return self.claim.children[0]

    @property
    def right(self) -> Any:
        """Of a proportion too, which has what varies after its sides."""
        return self.claim.right if isinstance(self.claim, terms.Proportional) else self.claim.children[-1]

    @property
    def givens_for_mending(self) -> list[Statement]:
        """An implication is to be mended from its own premise, and not from the rows above that."""
        is_drawn = isinstance(self.claim, terms.Implies | terms.Iff)
        above = (Role.CONDITION, Role.DERIVED) if is_drawn else ()
        return [given for given, fact in self.givens.items() if fact is None or fact.role not in above]


def instantiate(
    environment: Environment,
    constraints: Constraints,
    facts: Sequence[Assumption],
    forced: Sequence[Rule] = (),
    size: Naming | None = None,
    stand_ins: Collection[str] = (),
) -> Problem:
    """The claim carries a misfit only if stated shapes cause it.

    `forced` are further rules for shapes, and `size` gives a letter to a size that nothing states.
    `stand_ins` are unknown functions whose values a counterexample may choose.
    """
    lexicon = environment.lexicon
    fitting = _Fitting(lexicon, constraints, _fixed_sizes(facts), forced, size, stand_ins)
    kept, dropped = list(facts), list[Assumption]()
    shapes = fitting.usual(kept)
    if shapes is None:
        kept = [fact for fact in facts if _is_binding(environment, fact)]
        if (shapes := fitting.usual(kept)) is None:
            # A fact may have been made before a name in it was declared anew.
            alone = replace(fitting, constraints=blank(lexicon))
            declared = [fact for fact in kept if fact.role is Role.SHAPE]
            kept = [fact for fact in kept if fact in declared or alone.usual([*declared, fact])]
            shapes = fitting.usual(kept)
        if shapes is None:
            problem = _built(fitting, closest(*fitting.start(kept, usual=True)), kept)
            if fitting.may_fit(kept):
                error = NoUsualShapes(
                    "the shapes do not fit unless a name has an unusual one, which is not stated"
                )
                error.closest = problem if problem.claim.misfit else None
                raise error
            if not any(each.misfit for each in (problem.claim, *problem.givens)):
                raise NoUsualShapes("the sizes that are stated for it do not agree")
            return problem
        for fact in [each for each in facts if each not in kept]:
            for form in _forms(fact):
                if (wider := fitting.usual([*kept, form])) is not None:
                    shapes = wider
                    kept.append(form)
                    break
            else:
                dropped.append(fact)
    problem = _built(fitting, shapes, kept)
    if problem.claim.misfit:
        raise NoUsualShapes(f"no shapes were found that fit: {problem.claim.misfit.problem}")
    return replace(problem, dropped=dropped + problem.dropped)


def as_scalars(keys: Iterable[str]) -> list[Rule]:
    return [Same(size, terms.ONE) for key in keys for size in pair_of(key)]


def _forms(fact: Assumption) -> Iterator[Assumption]:
    yield fact
    if fact.parameters:
        yield replace(
            fact, constraints=with_own_parameters(fact.constraints, fact.subject, fact.parameters), built={}
        )


def _is_binding(environment: Environment, fact: Assumption) -> bool:
    """Whether a step that does not fit this fact is ill-formed."""
    if fact.role is Role.SHAPE:
        return environment.is_near(fact) and fact.origin != "inferred"
    if fact.role is not Role.DEFINITION or fact.is_explicit:
        return fact.is_explicit
    if fact.parameters:
        return False
    names = environment.underlying(fact.constraints.symbols).values()
    told = environment.lexicon.declared.keys() | environment.lexicon.defined
    return environment.is_near(fact) and all(each.key in told for each in names if each.sort in _SHAPED)


def _fixed_sizes(facts: Iterable[Assumption]) -> dict[Dim, Dim]:
    fixed: dict[Dim, Dim] = {}
    for fact in facts:
        if fact.role is Role.DEFINITION and fact.constraints.symbols[fact.subject].sort is Sort.COUNT:
            definition = Setting(Shapes({})).build(fact.constraints.preterm)
            try:
                letter, value = definition.subject.dim, terms.as_dim(definition.value).at(fixed)
            except (TypeError, AttributeError):
                continue
            if value.may_count:
                fixed = {name: size.at({letter: value}) for name, size in fixed.items()} | {letter: value}
    return fixed


@dataclass
class _Fitting:
    lexicon: SymbolTable
    constraints: Constraints
    fixed: dict[Dim, Dim]
    forced: Sequence[Rule]
    size: Naming | None
    stand_ins: Collection[str]

    def usual(self, facts: Sequence[Assumption]) -> Shapes | None:
        start = self.start(facts, usual=True)
        loose = {pair_of(key) for key, each in self.symbols(facts).items() if self.lexicon.may_narrow(each)}
        try:
            found = search(*start)
            return found and without_rows(*start, found, loose)
        except OutOfTries:
            return None

    def may_fit(self, facts: Sequence[Assumption]) -> bool:
        """Whether any shapes fit, however unusual."""
        try:
            return search(*self.start(facts, usual=False)) is not None
        except OutOfTries:
            return True

    def symbols(self, facts: Sequence[Assumption]) -> dict[str, Symbol]:
        found = dict(self.constraints.symbols)
        for fact in facts:
            for key, symbol in fact.constraints.symbols.items():
                found.setdefault(key, symbol)
        return found

    def start(self, facts: Sequence[Assumption], *, usual: bool) -> tuple[Shapes, list[Option]]:
        # Declarations come first, so that where shapes clash it is the step that does not fit.
        all_constraints = [
            fact.constraints for fact in sorted(facts, key=lambda fact: fact.role is not Role.SHAPE)
        ]
        all_constraints.append(self.constraints)
        shapes = Shapes(self.fixed)
        shapes.add(self.forced)
        defined = {fact.subject for fact in facts if fact.role is Role.DEFINITION}
        for each in all_constraints:
            shapes.add(each.rules)
            for key, place, pair in each.arguments:
                if key in defined:
                    shapes.add(map(Same, pair, pair_of((key, place))))
        parts = self.parts(facts)
        entries = {key for key, symbol in parts.symbols.items() if parts.is_an_entry(symbol)}
        arrays = set().union(*(each.arrays for each in all_constraints))
        options = []
        for symbol in sorted(
            parts.symbols.values(), key=lambda each: (each.key in entries, self.lexicon.firmness(each))
        ):
            pair = pair_of(symbol.key)
            if symbol.sort in _SHAPED and not (shapes.is_stated(pair) and self._is_told(symbol)):
                kinds = self.lexicon.likely_kinds(symbol, symbol.name.outline in arrays)
                if symbol.key in entries and symbol.name.outline not in self.lexicon.usage.arrays:
                    kinds = (Kind.SCALAR, *kinds)
                options.append(
                    Option(pair, kinds if usual and not self._is_told(symbol) else (*kinds, *_ALL_KINDS))
                )
        options = [Option(pair, tuple(dict.fromkeys(kinds))) for pair, kinds in options]
        return shapes, options + [option for each in all_constraints for option in each.flexible]

    def _is_told(self, symbol: Symbol) -> bool:
        return symbol.key in self.lexicon.declared or symbol.key in self.lexicon.stated

    def parts(self, facts: Sequence[Assumption]) -> Parts:
        definitions = {
            fact.subject: fact.constraints.symbols for fact in facts if fact.role is Role.DEFINITION
        }
        random = {fact.subject for fact in facts if fact.role is Role.LAW}
        return Parts(self.lexicon, self.symbols(facts), definitions, random)


def _built(fitting: _Fitting, shapes: Shapes, facts: list[Assumption]) -> Problem:
    lexicon, constraints, symbols = fitting.lexicon, fitting.constraints, fitting.symbols(facts)
    parts = fitting.parts(facts)
    entries = parts.entries(shapes)
    views = list(parts.views(shapes, entries))
    pairs: list[Pair] = [pair_of(key) for key, symbol in symbols.items() if symbol.sort in _SHAPED]
    loose = [
        option.pair
        for each in (constraints, *(fact.constraints for fact in facts))
        for option in each.flexible
    ]
    shapes.add(
        Hint(size, lexicon.heights[span]) for span, size in constraints.unsized if span in lexicon.heights
    )
    for key in symbols:
        # A value x of a random X has its shape.
        if known := lexicon.shapes.get(key) or lexicon.shapes.get(key[0].upper() + key[1:]):
            shapes.add(Hint(*each) for each in zip(pair_of(key), known, strict=True) if each[1] is not None)
    letters, sizes = lexicon.spare_sizes(), dict[str, Dim]()
    if naming := fitting.size:
        sizes = {**sizes, naming.letter: naming.size}
        if naming.place is not None:
            letters = chain(list(islice(letters, naming.place)), [naming.size], letters)
    shapes.finish([size for pair in pairs for size in pair], [s for pair in loose for s in pair], letters)
    shapes.invented -= set(sizes.values())
    told = {fact.subject for fact in facts if fact.role is Role.DEFINITION} | lexicon.declared.keys()
    setting = Setting(shapes, told | set(fitting.stand_ins), entries, sizes)
    symbols |= {key: replace(symbols[key], sort=Sort.COUNT) for key in sizes if key in symbols}
    problem = Problem(None, constraints, setting, symbols, facts)
    for fact in facts:
        if fact.role in (Role.SHAPE, Role.CONSTANT):
            continue
        if (statement := _usable_statement(fact, setting)) is None:
            problem.dropped.append(fact)
        else:
            problem.givens.update(dict.fromkeys(terms.conjuncts([statement]), fact))
    inferred = [setting.build(bound) for bound in (*constraints.bounds, *views)]
    implied = (each for one in (constraints, *(fact.constraints for fact in facts)) for each in one.implied)
    inferred += [setting.build(each.statement) for each in implied if each.keys <= symbols.keys()]
    inferred += [
        terms.Define(terms.Count(size.name), terms.as_term(value)) for size, value in shapes.totals.items()
    ]
    problem.givens.update(dict.fromkeys(terms.conjuncts(inferred)))
    setting.spans.clear()
    problem.claim = setting.build(constraints.preterm)
    return problem


def _usable_statement(fact: Assumption, setting: Setting) -> Statement | None:
    """What the text was taken to say is left out where it makes no sense. An explicit given never is."""
    if fact.is_explicit:
        return _statement(fact, setting)
    with suppress(NotRead):
        return None if (statement := _statement(fact, setting)).misfit else statement
    return None


def _statement(fact: Assumption, setting: Setting) -> Statement:
    constraints = fact.constraints
    key = (
        tuple(setting.shapes.shape(pair_of(name)) for name in constraints.symbols),
        tuple(setting.shapes.shape(option.pair) for option in constraints.flexible),
        tuple(name in setting.known for name in constraints.symbols),
        tuple((whole := setting.entries.get(name)) and setting.name(whole) for name in constraints.symbols),
        tuple(setting.sizes.items()),
    )
    if key not in fact.built:
        fact.built[key] = setting.build(constraints.preterm)
    return fact.built[key]
