"""Formulas for a density, through those of others, a stated law, or independence."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from stepcheck import terms as t
from stepcheck.reading.elaborate.conventions import ONE_MODEL
from stepcheck.reading.elaborate.relations import one_of
from stepcheck.reading.elaborate.rules.laws import density_at
from stepcheck.reading.elaborate.variates import in_general
from stepcheck.reading.steps.conditioning import claim_and_definitions
from stepcheck.reading.steps.densities.values import (
    capturing,
    labels_of,
    law_of,
    values_in,
)
from stepcheck.reading.steps.instantiation import Problem


def by_named_law(problem: Problem, value: t.Apply) -> t.Term | None:
    """p(x | θ), where x | θ has a stated law, or x has one whose parameters the conditions are."""
    (subject, *others), conditions = t.outcomes(value)
    if others or subject.value is None or law_of(value) not in ONE_MODEL:
        return None
    labels, random = labels_of(problem), t.random_names(problem.givens)
    for given in problem.givens:
        stated = t.unquantified(given)
        if not isinstance(stated, t.Distributed) or type(stated.law) is t.Moments:
            continue
        if (
            subject.variate.label not in labels.get(t.name_of(stated.subject), ())
            or stated.subject.shape != subject.value.shape
        ):
            continue
        places = dict(zip(stated.subject.children[1:], subject.indices, strict=False))
        if not all(isinstance(index, t.Index) for index in places) or (places and stated is given):
            continue
        events = {event.children[0]: event for event in t.events_in(stated.given)}
        if not all(map(_is_for_any_class, events.values())):
            continue
        classes = {t.substitute(name, places): event.children[1] for name, event in events.items()}
        for each in conditions:
            for name, index in classes.items():
                if each.value is not None and each.variate.label in labels.get(t.name_of(name), ()):
                    places[index] = each.value
        parts = [part for each in (stated.law, *stated.given) for part in t.walk(t.substitute(each, places))]
        law, left = (
            t.substitute(stated.law, places),
            {p for p in parts if isinstance(p, t.Var | t.Member) and t.name_of(p) in random},
        )
        for each in conditions:
            label = each.variate.label.removesuffix("^{2}")
            own = [
                p for p in parts if label in labels.get(t.name_of(p), ()) and p.children[1:] == each.indices
            ]
            if (
                each.value is None
                or not own
                or not isinstance(own[0], t.Term)
                or own[0].shape != each.value.shape
            ):
                break
            law, left = t.replace(law, own[0], each.value), left - {own[0]}
        else:
            if not left and places.keys() >= set(classes.values()):
                return density_at(subject.value, law)
    return None


def _is_for_any_class(event: t.Node) -> bool:
    """As the Z = k of X | Z = k ∼ N(μ_k, 1)."""
    return isinstance(event, t.Relation) and event.operator == "=" and isinstance(event.right, t.Index)


def by_general_member(problem: Problem, value: t.Apply) -> t.Term | None:
    """p(x_i | θ) and p(x = 1 | θ), where p(x | θ) has a formula."""

    def widened(part: t.Outcome) -> t.Outcome:
        _, is_fixed, number = part.variate.label.partition(" = ")
        if (variate := in_general(part.variate)) == part.variate:
            return part
        return t.Outcome(variate, (), t.as_term(int(number)) if is_fixed else part.value)

    subjects, conditions = t.outcomes(value)
    parts = list(map(widened, (*subjects, *conditions)))
    if parts == [*subjects, *conditions] or any(part.value is None for part in parts):
        return None
    for function, definition in _formulas(problem, law_of(value)):
        is_alike = sorted(function.subjects) == sorted(part.variate for part in parts[: len(subjects)])
        found = _at(function, parts) if is_alike else None
        if found is not None and all(
            one.shape == other.shape
            for one, other in zip(definition.parameters, found.arguments, strict=True)
        ):
            return capturing(definition, found)
    return None


def two_values(problem: Problem) -> tuple[t.Outcome, t.Outcome] | None:
    """The y = 0 and y = 1 of a step that has no other outcome of y."""
    values = values_in(claim_and_definitions(problem))
    parts = list(dict.fromkeys(part for value in values for part in chain(*t.outcomes(value))))
    for zero in parts:
        if zero.variate.label.endswith(" = 0"):
            one = zero._replace(variate=zero.variate._replace(label=zero.variate.label[:-1] + "1"))
            kin = {part for part in parts if in_general(part.variate) == in_general(zero.variate)}
            both = any({zero, one} <= set(chain(*t.outcomes(value))) for value in values)
            if kin <= {zero, one} and not zero.indices and not both:
                return zero, one
    return None


def as_binary(value: t.Apply, zero: t.Outcome, one: t.Outcome) -> t.Term | None:
    """Its value by the sum rule, if their variable has no other outcome. None if that adds nothing."""
    law, (subjects, conditions) = law_of(value), t.outcomes(value)

    def joint(parts: list[t.Outcome]) -> t.Term:
        if parts == [zero]:
            return t.as_term(1) - t.joint_density(law, [one])
        if not parts or zero in parts or one in parts:
            return t.joint_density(law, parts)
        return t.joint_density(law, [*parts, zero]) + t.joint_density(law, [*parts, one])

    whole = joint([*subjects, *conditions])
    if not conditions:
        return None if whole == t.joint_density(law, subjects) else whole
    return whole / joint(conditions)


def by_two_values(problem: Problem, value: t.Apply) -> t.Term | None:
    """Where y is said to be 0 or 1."""
    if (pair := two_values(problem)) is None or t.Integral in t.kinds_in(problem.claim):
        return None
    label, stated = in_general(pair[0].variate).label, [t.unquantified(given) for given in problem.givens]
    names = [name for name, own in labels_of(problem).items() if label in own and isinstance(name, t.Var)]
    coins = [s.subject for s in stated if isinstance(s, t.Distributed) and isinstance(s.law, t.Bernoulli)]
    zero, one = t.as_term(0), t.as_term(1)
    if not any(
        name in coins or (name.is_scalar and one_of(name, zero, one).children[0] in stated) for name in names
    ):
        return None
    subjects, conditions = t.outcomes(value)
    if subjects == [pair[0]]:
        for function, _ in _formulas(problem, law_of(value)):
            if function.subjects == (pair[1].variate,) and (other := _at(function, [pair[1], *conditions])):
                return one - other
    return None if _has_a_formula(problem, value) else as_binary(value, *pair)


def _has_a_formula(problem: Problem, value: t.Apply) -> bool:
    parts = list(chain(*t.outcomes(value)))
    return any(_at(function, parts) for function, _ in _formulas(problem, law_of(value)))


def by_independent_draws(problem: Problem, value: t.Apply) -> t.Term | None:
    """p(y_1, …, y_n | θ) is the product of p(y_i | θ) that the step has, if the y_i are independent."""
    (whole, *others), conditions = t.outcomes(value)
    labels = labels_of(problem)
    families = [name for each in problem.givens if isinstance(each, t.Independent) for name in each.subjects]
    for product in t.walk(problem.claim) if whole.value is None and not others else ():
        if (
            isinstance(product, t.Product)
            and isinstance(body := product.body, t.Apply)
            and t.density_of(body)
        ):
            (single, *more), same = t.outcomes(body)
            if (
                more
                or same != conditions
                or law_of(body) != law_of(value)
                or single.indices != (product.index,)
            ):
                continue
            if single.value is not None and (family := t.name_of(single.value)) in families:
                members = (labels[family][0].replace("#", str(end)) for end in (product.first, product.last))
                if re.sub("[ {}]", "", whole.variate.label) == re.sub("[ {}]", "", r",\dots,".join(members)):
                    return product
    return None


def by_product_rule(problem: Problem, value: t.Apply) -> t.Term | None:
    subjects, conditions = t.outcomes(value)
    law = law_of(value)
    if (same := _with_idle_parameters(problem, law, subjects, conditions)) is not None:
        return same
    whole, below = (_factorised(problem, law, parts) for parts in ([*subjects, *conditions], conditions))
    plain = t.joint_density(law, [*subjects, *conditions]), t.joint_density(law, conditions)
    return None if (whole, below) == plain else whole / below if conditions else whole


def _formulas(problem: Problem, law: str) -> Iterator[tuple[t.Density, t.Define]]:
    """The definitions of this law's densities, but for those that the product rule has added."""
    for function, definition in t.definitions(problem.givens).items():
        is_derived = problem.givens[definition] is None and t.Density in t.kinds_in(definition.value)
        if isinstance(function, t.Density) and function.law == law and not is_derived:
            yield function, definition


def _at(function: t.Density, parts: Sequence[t.Outcome]) -> t.Apply | None:
    """The density at these outcomes, if they are those of its variates."""
    wanted, known = (*function.subjects, *function.conditions), {part.variate: part for part in parts}
    if len(known) != len(parts) or sorted(known) != sorted(wanted):
        return None
    indices = [index for variate in wanted for index in known[variate].indices]
    return function(*indices, *(each for variate in wanted if (each := known[variate].value) is not None))


def _with_idle_parameters(
    problem: Problem, law: str, subjects: list[t.Outcome], conditions: list[t.Outcome]
) -> t.Term | None:
    """p(x | y; μ) is the p(x | y) whose formula holds μ."""
    for function, definition in _formulas(problem, law):
        names = t.underlying_names(definition.value, t.definitions(problem.givens))
        extra = [each for each in conditions if each.variate not in function.conditions]
        are_named = all(each.value in names and each.value not in definition.parameters for each in extra)
        if extra and are_named and sorted(function.subjects) == sorted(each.variate for each in subjects):
            found = _at(function, [each for each in (*subjects, *conditions) if each not in extra])
            if found is not None:
                return capturing(definition, found)
    return None


def _factorised(problem: Problem, law: str, parts: list[t.Outcome]) -> t.Term:
    """The joint density of these outcomes, through the formulas and the independence that are given."""
    for function, _ in _formulas(problem, law):
        if (found := _at(function, parts)) is not None:
            rest = t.outcomes(found)[1]
            return found * _factorised(problem, law, rest) if rest else found
    for part in parts:
        rest = [other for other in parts if other is not part]
        if (stated := by_named_law(problem, t.conditional_density(law, [part], rest))) is not None:
            return stated * _factorised(problem, law, rest) if rest else stated
    labels = labels_of(problem)
    for given in problem.givens if law in ONE_MODEL and len(parts) > 1 else ():
        if isinstance(given, t.Independent):
            held, free = (
                [part for part in parts if any(part.variate.label in labels.get(name, ()) for name in names)]
                for names in (given.given, given.subjects)
            )
            is_apart = len({part.variate.label for part in free}) == len(free) > 1
            if is_apart and len(held) == len(given.given) and len(held) + len(free) == len(parts):
                each = t.Mul(tuple(_factorised(problem, law, [part, *held]) for part in free))
                return each / _factorised(problem, law, held) ** (len(free) - 1) if held else each
    return t.joint_density(law, parts)
