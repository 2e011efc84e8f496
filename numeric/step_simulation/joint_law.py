"""From a step's givens to one joint law that satisfies them, and to draws from it.

Names are drawn independently unless a given ties them. The parameters come from the evidence judge's
generator, and a hypothesis that is not built into the laws must be shown to follow from them.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import product
from typing import Any

import numpy as np

from numeric.evaluation import Array, CannotEvaluate, Scope
from numeric.evaluation.scope import without_unit_axes
from numeric.step_simulation import laws
from numeric.step_simulation.averaging import MOST_ENTRIES, AveragingScope
from stepcheck import terms as t
from stepcheck.evidence.generate.restating import restated, subjects_of
from stepcheck.evidence.instances import SampleValues, instance
from stepcheck.judge import judge
from stepcheck.results.judgement import Verdict

Values = dict[Any, Any]

_FINITE_MOMENTS = 8
"""The order up to which moments are asked to be finite, so that the mean of a square settles down."""


def parts_about_chance(node: t.Node, defined: dict[t.Node, t.Define]) -> list[t.Node]:
    """The moments, probabilities and laws in it, and in the definitions that it uses."""
    wholes = [node, *(defined[name] for name in t.underlying_names(node, defined) if name in defined)]
    parts = (part for whole in wholes for part in t.walk(whole))
    return [part for part in parts if isinstance(part, t.Distributed) or t.Trait.AVERAGES in part.traits]


class JointLaw:
    def __init__(self, claim: t.Statement, givens: Sequence[t.Statement]) -> None:
        stated = t.conjuncts(restated([_with_covariance_built(given) for given in givens], may_define=True))
        self.definitions = t.definitions(stated)
        for name, definition in self.definitions.items():
            if name in t.underlying_names(definition.value, self.definitions):
                raise CannotEvaluate(f"the definition of ${definition.subject}$ is circular")
        self.random = [name for name in t.random_names(stated) if name not in self.definitions]
        self.laws: list[t.Statement] = []
        self.conditions = [
            need.statement for need in t.side_conditions(claim) if not self.sources(need.statement)
        ]
        hypotheses: list[t.Statement] = []
        for given in stated:
            if isinstance(t.unquantified(given), t.Define | t.Random | t.Independent):
                continue
            if self._is_a_new_law(t.unquantified(given)):
                self.laws.append(given)
            else:
                (hypotheses if self.sources(given) else self.conditions).append(given)
        whole = t.And((claim, *self.definitions.values()))
        lawful = {name for law in self.laws for name in _drawn_by(law)}
        self.laws += [_law_of_its_own(name, hypotheses, whole) for name in self.random if name not in lawful]
        self._order_laws()
        self._require(hypotheses)
        self._parts = t.And((claim, *self.laws, *self.conditions))

    def sources(self, node: t.Node) -> set[t.Node]:
        """The random names on which it depends."""
        return set[t.Node](self.random).intersection(t.underlying_names(node, self.definitions))

    def fixed_names(self, claim: t.Statement) -> set[t.Node]:
        """The random names that every part of the claim is conditional on."""
        each: list[set[t.Node]] = []
        for part in parts_about_chance(claim, self.definitions):
            held: set[t.Node] = {q for q in t.quantities_in(t.conditions_of(part)) if self.sources(q)}
            if not held <= set(self.random):
                raise CannotEvaluate("it is conditional on a part or a function of what is random")
            held |= self.sources(part.law) if isinstance(part, t.Distributed) else set()
            if any(held & _drawn_by(law) and not self.sources(law) <= held for law in self.laws):
                raise CannotEvaluate("it is conditional on a name that is drawn after another, or with it")
            each.append(held)
        return set.intersection(*each)

    def _is_a_new_law(self, core: t.Statement) -> bool:
        if not isinstance(core, t.Distributed) or not (parts := subjects_of(core.subject)):
            return False
        earlier = [t.unquantified(law) for law in self.laws]
        taken = {
            p
            for e in earlier
            if isinstance(e, t.Distributed) and e.given == core.given
            for p in subjects_of(e.subject)
        }
        return taken.isdisjoint(part for part in parts if isinstance(part, t.Var)) and _drawn_by(core) <= set(
            self.random
        )

    def _order_laws(self) -> None:
        needs = {law: self.sources(law) - _drawn_by(law) for law in self.laws}
        before = {law: [other for other in self.laws if _drawn_by(other) & needs[law]] for law in self.laws}
        try:
            self.laws = list(TopologicalSorter(before).static_order())
        except CycleError:
            raise CannotEvaluate("the laws of its random names depend on one another") from None

    def _require(self, hypotheses: Sequence[t.Statement]) -> None:
        alone = [law for law in self.laws if len(self.sources(law)) == 1]
        independent = t.Independent(
            tuple(n for n in self.random if any(n in _drawn_by(law) for law in alone))
        )
        built = [*self.definitions.values(), *self.conditions, *self.laws, independent]
        for hypothesis in hypotheses:
            if judge(hypothesis, built).verdict not in (Verdict.PROVED, Verdict.SUPPORTED):
                raise CannotEvaluate(f"no law was found under which ${hypothesis}$")

    def parameters(self, least: int, step: int, seed: int) -> Values:
        """Values of the sizes and of every name that is not random."""
        names = [
            name for name in t.underlying_names(self._parts, self.definitions) if name not in self.definitions
        ]
        for name in names:
            if isinstance(name, t.Function):
                raise CannotEvaluate(f"the function ${_with_dots(name)}$ has no definition")
        free = set(names)
        members = [m for m in self._members() if m.family in free and free.issuperset(t.free_names(m))]
        wanted = [*(name for name in names if isinstance(name, t.Term)), *members]
        for order in (_FINITE_MOMENTS, 0):
            givens = [*self.definitions.values(), *self.conditions, *self._constraints(order)]
            if found := instance(wanted, givens, least, step, seed):
                return self._values_at(found, [name for name in names if name not in self.random])
        raise CannotEvaluate("no values were found that satisfy its givens")

    def _members(self) -> list[t.Member]:
        whole = t.And((self._parts, *self.definitions.values()))
        return [part for part in t.walk(whole) if isinstance(part, t.Member)]

    def _constraints(self, order: int) -> Iterator[t.Statement]:
        for given in self.laws:
            core = t.unquantified(given)
            assert isinstance(core, t.Distributed)
            # The first says nothing of the values, but shows which members exist.
            yield t.requantified(given, t.equal(core.subject, core.subject))
            if not self.sources(core.law) and not isinstance(core.subject, t.Block):
                needs = (*core.law.constraints(), *(core.law.moment_exists(order) if order else ()))
                yield from (t.requantified(given, need) for need in needs)

    def _values_at(self, found: SampleValues, names: Sequence[t.Node]) -> Values:
        def value(term: t.Term) -> Array:
            if (rows := found.value(term)) is None:
                raise CannotEvaluate(f"no value was found for ${term}$")
            return without_unit_axes(np.array(rows), term.shape)

        values: Values = dict(found.sizes) | {name: value(name) for name in names if isinstance(name, t.Term)}
        for family in (name for name in names if isinstance(name, t.Family)):
            lengths = self._lengths(family, Scope(self.definitions.values(), values))
            each = [value(family[place]) for place in product(*(range(1, length + 1) for length in lengths))]
            values[family] = np.reshape(each, (*lengths, *each[0].shape))
        return values

    def _lengths(self, family: t.Family, scope: Scope) -> tuple[int, ...]:
        """How many members to hold along each index: the largest limit or index that has a value."""
        members = [member for member in self._members() if member.family == family]
        whole = t.And((self._parts, *self.definitions.values()))
        lasts = [part.last for part in t.walk(whole) if isinstance(part, t.ForAll | t.Series)]
        longest = 1
        for limit in dict.fromkeys([*lasts, *(index for member in members for index in member.indices)]):
            try:
                longest = max(longest, scope.integer(limit))
            except CannotEvaluate:
                continue  # It is a bound index, or another family's member.
        lengths = (longest,) * len(members[0].indices)
        if np.prod([*lengths, *(scope.integer(t.as_term(size)) for size in family.size)]) > MOST_ENTRIES:
            raise CannotEvaluate(f"the family ${members[0]}$ is too large")
        return lengths

    def drawn(
        self, known: Values, names: Collection[t.Node], rng: np.random.Generator, batch: laws.Batch
    ) -> Values:
        """The known values, with a batch of draws of these random names. A member with no law is NaN."""
        values, scope = dict(known), Scope(self.definitions.values(), known)
        for name in (name for name in self.random if name in names):
            lengths = self._lengths(name, scope) if isinstance(name, t.Family) else ()
            size = [scope.integer(t.as_term(length)) for length in name.size if length is not t.ONE]
            if np.prod(size) > MOST_ENTRIES:
                raise CannotEvaluate(f"${name}$ is too large")
            values[name] = np.full((*batch, *lengths, *size), np.nan)
        for given in self.laws:
            if _drawn_by(given) <= set(names):
                self._fill(given, values, {}, rng, batch)
        return values

    def _fill(
        self, given: t.Statement, values: Values, indices: Values, rng: np.random.Generator, batch: laws.Batch
    ) -> None:
        scope = AveragingScope(self.definitions.values(), values | indices)
        if isinstance(given, t.ForAll):
            for place in range(scope.integer(given.first), scope.integer(given.last) + 1):
                self._fill(given.body, values, indices | {given.index: place}, rng, batch)
            return
        if not isinstance(given, t.Distributed):
            raise CannotEvaluate(f"${given}$ is about more variables than can be drawn")
        stacked, row = laws.draw(given.law, scope, rng, batch), 0
        applies = (
            scope.holds(t.And(events)) if (events := t.events_in(given.given)) else np.ones((1, 1), bool)
        )
        for part in subjects_of(given.subject):
            rows = scope.integer(t.as_term(part.shape.rows))
            drawn = without_unit_axes(stacked[..., row : row + rows, :], part.shape)
            np.copyto(
                _storage(part, values, scope, len(batch)), drawn, where=without_unit_axes(applies, part.shape)
            )
            row += rows


def _storage(part: t.Term, values: Values, scope: Scope, depth: int) -> Array:
    """The view that holds the draws of a name or of one member."""
    if not isinstance(part, t.Member):
        return np.asarray(values[part])
    places = [scope.integer(index) - 1 for index in part.indices]
    if not all(0 <= place < values[part.family].shape[depth] for place in places):
        raise CannotEvaluate(f"the members of ${part}$ are not counted from 1")
    return np.asarray(values[part.family][(*[slice(None)] * depth, *places, ...)])


def _drawn_by(law: t.Statement) -> set[t.Node]:
    parts = subjects_of(t.unquantified(law).children[0])
    return {part.family if isinstance(part, t.Member) else part for part in parts}


def _with_covariance_built(given: t.Statement) -> t.Statement:
    """`restated` would leave Cov(X, Y) = C to be solved for C. With a factor 1 it builds their joint law."""
    match given:
        case t.Relation(t.Covariance(first, second) as left, "=", t.Var() as name) if first != second:
            return t.equal(left, 1 * name)
    return given


def _law_of_its_own(name: t.Var | t.Family, hypotheses: Sequence[t.Statement], whole: t.Node) -> t.Statement:
    """For a random name with no law: any law, with the mean that a hypothesis gives it."""
    for given in hypotheses:
        match t.unquantified(given):
            case t.Relation(t.Expectation(subject, ()), "=", mean) if _is_of(subject, name):
                return t.requantified(given, t.Distributed(subject, _any_law(mean)))
    law = _any_law(t.Var(rf"\operatorname{{E}}({_with_dots(name)})", name.size))
    if isinstance(name, t.Var):
        return t.Distributed(name, law)
    for series in t.walk(whole):
        if isinstance(series, t.Series) and (member := name[series.index]) in t.walk(series.body):
            return t.ForAll(t.Distributed(member, law), series.index, series.first, series.last)
    raise CannotEvaluate(f"the family ${_with_dots(name)}$ has no law")


def _with_dots(name: t.Function | t.Family | t.Var) -> str:
    return re.sub(r"#\d", r"\\cdot", name.name)


def _is_of(subject: t.Term, name: t.Var | t.Family) -> bool:
    return subject == name or (isinstance(subject, t.Member) and subject.family == name)


def _any_law(mean: t.Term) -> t.Law:
    rows, cols = (t.Identity(t.Shape(size, size)) for size in mean.shape)
    return t.Moments(mean, 2 * rows) if mean.shape.cols is t.ONE else t.MatrixNormal(mean, 2 * rows, cols)
