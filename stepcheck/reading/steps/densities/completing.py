"""What ties the densities of a problem to its other givens, added as givens of their own.

The judges know the product and sum rules for densities of which nothing else is known. Where the text gives
one a formula, or its variable a law, or makes variables independent, the others are defined through that.
"""

from __future__ import annotations

from itertools import chain, combinations

from stepcheck import terms as t
from stepcheck.judge import Effort, judge
from stepcheck.reading.elaborate.constraints import NotRead
from stepcheck.reading.elaborate.conventions import ONE_MODEL
from stepcheck.reading.steps.conditioning import claim_and_definitions, rewrite
from stepcheck.reading.steps.densities.formulas import (
    by_general_member,
    by_independent_draws,
    by_named_law,
    by_product_rule,
    by_two_values,
)
from stepcheck.reading.steps.densities.integrals import (
    as_sums,
    over_all_values,
    ranges,
    write_means_as_integrals,
)
from stepcheck.reading.steps.densities.kernels import define_by_kernels
from stepcheck.reading.steps.densities.values import (
    capturing,
    general,
    law_of,
    undefined,
    values_in,
)
from stepcheck.reading.steps.instantiation import Problem
from stepcheck.results.judgement import Verdict

_MOST_EVENTS = 3


def complete(problem: Problem) -> None:
    _define_beta_function(problem)
    if not any(t.Density in t.kinds_in(each) for each in (problem.claim, *problem.givens)):
        return
    match problem.claim:
        case t.Relation(left, "<" | ">" | "!=", right) if t.as_term(0) in (left, right) and values_in(
            problem.claim
        ):
            raise NotRead("a density is taken to be positive where it is written, so this cannot be checked")
    _merge_letters(problem)
    write_means_as_integrals(problem)
    problem.givens.update(dict.fromkeys(_chances_of_events(problem)))
    if _holds_for_any_law(problem):
        return
    if isinstance(problem.claim, t.Proportional):
        define_by_kernels(problem)
    _define_class_probabilities(problem)
    for define in (
        by_named_law,
        by_general_member,
        by_two_values,
        by_independent_draws,
        by_product_rule,
    ):
        for value in undefined(problem):
            defined = t.definitions(problem.givens)
            found = None if value.function in defined else define(problem, _as_it_is_used(problem, value))
            if found is not None and value.function not in t.underlying_names(found, defined):
                problem.givens[t.Define(general(value), found)] = None
    rewrite(problem, lambda node: as_sums(node, t.definitions(problem.givens)))
    rewrite(problem, lambda node: over_all_values(node, t.definitions(problem.givens)))
    problem.givens.update(dict.fromkeys(ranges(problem)))
    _suppose_supports(problem)


def _chances_of_events(problem: Problem) -> list[t.Statement]:
    """In an inequality about P(A) and P(A ∩ B), no part of the Venn diagram has a negative probability."""
    claim, values = problem.claim, undefined(problem)
    events = list(dict.fromkeys(part for value in values for part in chain(*t.outcomes(value))))
    is_a_bound = isinstance(claim, t.Relation) and claim.operator in ("<=", ">=")
    laws = {law_of(value) for value in values}
    are_chances = len(laws) == 1 and all(value.function.name.startswith(("P", r"\Pr")) for value in values)
    if not (is_a_bound and are_chances) or len(events) > _MOST_EVENTS:
        return []
    if not all(isinstance(each.value, t.Var) and each.value.name[0] in "ABCDEFGH" for each in events):
        return []
    groups = [set(group) for size in range(len(events) + 1) for group in combinations(events, size)]

    def alone(group: set[t.Outcome]) -> t.Term:
        wider = ((t.joint_density(min(laws), each), len(each - group)) for each in groups if each >= group)
        return t.Add(tuple(-chance if extra % 2 else chance for chance, extra in wider))

    return [alone(group) >= 0 for group in groups[:-1]]


def _as_it_is_used(problem: Problem, value: t.Apply) -> t.Apply:
    """In general, but as p(y_i | x_i) if no density of the problem has two different indices."""

    def indices(each: t.Apply) -> list[t.Term]:
        return [index for part in chain(*t.outcomes(each)) for index in part.indices]

    whole = general(value)
    written = [
        problem.claim,
        *(given.value if isinstance(given, t.Define) else given for given in problem.givens),
    ]
    if any(len(set(indices(each))) > 1 for node in written for each in values_in(node)):
        return whole
    own = indices(whole)
    return whole.function(*own[:1] * len(own), *whole.arguments[len(own) :])


def _define_class_probabilities(problem: Problem) -> None:
    """P(Z = k) = π_k for each k, where the claim is in terms of π."""
    written = t.free_names(problem.claim)
    for given in list(problem.givens) if t.Integral not in t.kinds_in(problem.claim) else ():
        match t.unquantified(given):
            case t.Relation(t.Apply() as value, "=", t.Member(family) as share) if family in written:
                is_general = t.density_of(value) and general(value) == value
                is_new = value.function not in t.definitions(problem.givens)
                if is_general and is_new and set(t.free_names(given)).isdisjoint(value.arguments):
                    problem.givens[t.Define(value, share)] = problem.givens.pop(given)


def _define_beta_function(problem: Problem) -> None:
    """The B(a, b) beside a beta law."""
    if any(t.Beta in t.kinds_in(each) for each in (problem.claim, *problem.givens)):
        a, b, defined = t.scalar("a"), t.scalar("b"), t.definitions(problem.givens)
        for part in t.walk(claim_and_definitions(problem)):
            match part:
                case t.Apply(t.Function("B" | r"\mathrm{B}") as beta, (first, second)) if beta not in defined:
                    if part.is_scalar and first.is_scalar and second.is_scalar:
                        problem.givens[t.Define(beta(a, b), t.Beta(a, b).normaliser)] = None


def _holds_for_any_law(problem: Problem) -> bool:
    """If the rules of probability prove it, the formulas of its densities are left out as a hindrance."""
    formulas = [
        given
        for given in problem.givens
        if isinstance(t.unquantified(given), t.Distributed)
        or (isinstance(given, t.Define) and isinstance(given.name, t.Density))
    ]
    sides = problem.claim.children
    if (
        not formulas
        or not all(values_in(side) for side in sides)
        or t.Trait.AVERAGES in t.traits_in(problem.claim)
    ):
        return False
    rest = {given: fact for given, fact in problem.givens.items() if given not in formulas}
    if judge(problem.claim, tuple(rest), Effort.GLANCE).verdict is not Verdict.PROVED:
        return False
    problem.givens = rest
    return True


def _merge_letters(problem: Problem) -> None:
    """π(θ | y) ∝ f(y | θ) π(θ) is about one joint law, since no two letters are for the same variables."""
    functions = {
        value.function: None for each in (problem.claim, *problem.givens) for value in values_in(each)
    }
    own = [each for each in functions if isinstance(each, t.Density) and each.law in ONE_MODEL]
    letters = {(frozenset(each.subjects), each.law) for each in own}
    if len({subjects for subjects, _ in letters}) == len(letters):
        renamed = {each: t.Density(each.name, each.size, "p", each.subjects, each.conditions) for each in own}
        if len({each.law for each in own}) > 1:
            rewrite(problem, lambda node: t.substitute(node, renamed))


def _suppose_supports(problem: Problem) -> None:
    """A named density is written for the points of its support."""
    defined = t.definitions(problem.givens)
    written = [problem.claim]
    for value in values_in(claim_and_definitions(problem)):
        if value.function in defined and isinstance(defined[value.function].value, t.NamedDensity):
            written.append(capturing(defined[value.function], value))
    free = set(t.free_names(problem.claim))
    for part in (part for each in written for part in t.walk(each) if isinstance(part, t.NamedDensity)):
        if free.issuperset(t.free_names(part.point)) and not isinstance(part.point, t.Number):
            needs = (
                need
                for need in part.law.support(part.point)
                if not isinstance(need, t.Relation) or need.operator != "="
            )
            problem.givens.update({need: None for need in needs if need not in problem.givens})
