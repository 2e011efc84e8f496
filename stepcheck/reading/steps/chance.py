"""Why a counterexample to a step about chance may not show that its author is wrong.

The trials make up whatever the text leaves unsaid of a joint law. Authors seldom say all that their model
holds: what is independent, what every mean is conditional on, or which parametrisation a named law has.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, combinations
from typing import Any

from stepcheck import terms as t
from stepcheck.judge import Effort, judge
from stepcheck.reading.elaborate import conventions
from stepcheck.reading.steps import densities
from stepcheck.reading.steps.attempts import Excuse
from stepcheck.reading.steps.conditioning import claim_and_definitions, conditions_in, with_conditions
from stepcheck.reading.steps.instantiation import Problem
from stepcheck.results.judgement import Verdict

_MOST_INDEPENDENCES = 12
_MOMENTS = {"mu": "mean", "sigma": "standard deviation", "Sigma": "covariance", "rho": "correlation"}
_MOMENT = re.compile(rf"\\({'|'.join(_MOMENTS)})_\{{?([a-zA-Z, ]+)\}}?")
_LETTER = re.compile(r"\\(?!math|bar|hat|tilde|bold|vec)[a-zA-Z]+|(?<![\\a-zA-Z])[a-zA-Z]")


def caveat(problem: Problem) -> Excuse | None:
    """None if the refuted claim fails whatever the author may have left unsaid."""
    tests = (
        _named_moment,
        _unknown_moment,
        _unsaid_conditions,
        _unknown_joint_law,
        _independent_variates,
    )
    return next(filter(None, (test(problem) for test in tests)), None)


def _verdict(
    problem: Problem, change: Callable[[Any], Any] = lambda x: x, more: Sequence[t.Statement] = ()
) -> Verdict:
    givens = [changed for given in problem.givens if (changed := change(given)) is not None]
    return judge(change(problem.claim), (*givens, *more), Effort.GLANCE).verdict


def _named_moment(problem: Problem) -> Excuse | None:
    """A name such as σ_Y, beside a random Y, is seldom defined."""
    defined, random = t.definitions(problem.givens), t.random_names(problem.givens)
    letters = {name.name for name in random}
    stated = {name for given in problem.givens if _is_about_moments(given) for name in t.free_names(given)}
    for name in t.underlying_names(problem.claim, defined):
        found = _MOMENT.fullmatch(getattr(name, "name", ""))
        if (
            found
            and name not in defined
            and name not in stated
            and letters >= set(re.findall(r"\w", found[2]))
        ):
            return Excuse(f"nothing says that ${name}$ is a {_MOMENTS[found[1]]}")
    return None


def _unknown_moment(problem: Problem) -> Excuse | None:
    """A moment is equated to a formula that has none, from a law that was not found or by an estimate."""
    sides = problem.claim.children if isinstance(problem.claim, t.Relation) else ()
    defined, random = t.definitions(problem.givens), t.random_names(problem.givens)
    means = [part for side in sides for part in t.walk(side) if t.Trait.AVERAGES in part.traits]
    plain = [side for side in sides if t.Trait.AVERAGES not in t.traits_in(side)]
    stated = {name for given in problem.givens if _is_about_moments(given) for name in t.free_names(given)}
    averaged = (name for mean in means for name in t.underlying_names(mean, defined) if name in random)
    lawless = next((name for name in averaged if name not in stated), None)
    if lawless is not None and any(t.Gradient in t.kinds_in(mean) for mean in means) and not plain:
        return Excuse(f"nothing says how the law of ${lawless}$ depends on its parameters")
    if not means or not plain or any(map(t.conditions_of, means)):
        return None
    explicit = t.random_names(given for given, fact in problem.givens.items() if fact and fact.is_explicit)
    names = (
        name
        for name in t.free_names(plain[0])
        if t.Trait.AVERAGES not in t.traits_in(defined.get(name, name))
    )
    statistics = (name for name in names if name in defined or _is_of_a_sample(name))
    underlying = (each for name in statistics for each in t.underlying_names(name, defined))
    if any(name in random and name not in explicit for name in underlying):
        return Excuse("a moment is not random, so the other side may be its estimate")
    if lawless is not None and (problem.constraints.regimes or t.free_names(plain[0])):
        return Excuse(f"nothing says which law ${lawless}$ has")
    return None


def _is_of_a_sample(name: t.Node) -> bool:
    return isinstance(name, t.Family) or any(accent in str(name) for accent in (r"\hat", r"\bar", r"\tilde"))


def _is_about_moments(given: t.Statement) -> bool:
    return t.Trait.AVERAGES in t.traits_in(given) or t.Distributed in t.kinds_in(given)


def other_parametrisation(problem: Problem) -> Excuse | None:
    parts = (part for each in (problem.claim, *problem.givens) for part in t.walk(each))
    choices = {law: list(_reparametrised(law)) for law in parts if isinstance(law, t.Law)}
    for place in range(max(map(len, choices.values()), default=0)):
        others = {law: each[place] for law, each in choices.items() if each[place:]}
        if _verdict(problem, partial(_with_laws, laws=others)) is not Verdict.REFUTED:
            return Excuse(f"it fails as it was read, but may hold if {next(iter(others.values()))[1]}")
    return None


def _with_laws(node: Any, laws: dict[t.Law, tuple[t.Law, str]]) -> Any:
    return laws[node][0] if node in laws else node.map(lambda child: _with_laws(child, laws))


def _reparametrised(law: t.Law) -> Iterable[tuple[t.Law, str]]:
    match law:
        case t.Normal(mean, t.Var(name) as spread) if (
            spread.is_scalar and name.split("_")[0] in conventions.SPREADS
        ):
            return [(t.Normal(mean, spread**2), f"${spread}$ is a standard deviation")]
    return law.reparametrised()


def _unsaid_conditions(problem: Problem) -> Excuse | None:
    """E[Y] is often written for E[Y | X], and noise is seldom said to be independent of what is given."""
    whole = t.And((claim_and_definitions(problem), *problem.givens))
    random, defined = t.random_names(problem.givens), t.definitions(problem.givens)
    laws = [part for part in t.walk(whole) if isinstance(part, t.Distributed)]
    said = (*conditions_in(whole), *(law.law for law in laws))
    held = [name for name in random if any(name in t.underlying_names(each, defined) for each in said)]
    if not held or (
        t.Trait.AVERAGES not in t.traits_in(whole) and not isinstance(problem.claim, t.Distributed)
    ):
        return None
    lawful = t.random_names(
        law for law in laws if law.given or not set(t.free_names(law.law)).isdisjoint(random)
    )
    free = tuple(name for name in random if name not in defined and (name in held or name not in lawful))
    is_said = any(
        isinstance(each, t.Independent) and set(free) <= set(each.subjects) for each in problem.givens
    )
    if len(free) > 1 and not is_said:
        verdict = _verdict(problem, more=[t.Independent(free)])
        if verdict is Verdict.PROVED:
            return Excuse(
                "it holds only under an independence that is not stated", (str(t.Independent(free)),)
            )
    averaged = {
        name
        for part in t.walk(problem.claim)
        if t.Trait.AVERAGES in part.traits
        for name in part.children[:1]
    }
    if isinstance(problem.claim, t.Distributed):
        averaged.add(problem.claim.subject)
    fixed = [name for name in held if name not in averaged]

    def as_constants(node: Any) -> Any:
        if node is not problem.claim and isinstance(t.unquantified(node), t.Random | t.Distributed):
            subject = t.random_names([node])[:1]
            if not set(subject).isdisjoint(fixed):
                return None
        if isinstance(node, t.Independent):
            return t.Independent(tuple(name for name in node.subjects if name not in fixed))
        return with_conditions(
            node, lambda m: tuple(c for c in m.given if set(t.underlying_names(c, defined)).isdisjoint(fixed))
        )

    if fixed and _verdict(problem, as_constants) is not Verdict.REFUTED:
        names = ", ".join(f"${name}$" for name in fixed)
        return Excuse(f"it fails as it was read, but may hold if every moment is conditional on {names}")
    return None


def _unknown_joint_law(problem: Problem) -> Excuse | None:
    """What the made-up law of the trials takes no account of."""
    values, written = densities.undefined(problem), claim_and_definitions(problem)
    if not values:
        return None
    if t.Trait.AVERAGES in t.traits_in(written):
        return Excuse("it is not said how its densities are related to its means")
    if len(conventions.ONE_MODEL.intersection(map(densities.law_of, values))) > 1:
        return Excuse("it is not said how the densities with different letters are related")
    parts = {part for value in values for part in chain(*t.outcomes(value))}
    pair = None if t.Integral in t.kinds_in(written) else densities.two_values(problem)
    if pair is not None:
        each = (densities.general(value) for value in {value.function: value for value in values}.values())
        binary = [t.Define(v, found) for v in each if (found := densities.as_binary(v, *pair)) is not None]
        if _verdict(problem, more=binary) is not Verdict.REFUTED:
            name = pair[0].variate.label.removesuffix(" = 0")
            return Excuse(f"it may hold if ${name}$ takes no other value", (rf"{name} \in \{{0, 1\}}",))
    for one, other in combinations(sorted({part.variate.label for part in parts}), 2):
        if _letter(one) == _letter(other) and not (pair and one == pair[0].variate.label):
            return Excuse(f"nothing says how ${_shown(one)}$ and ${_shown(other)}$ are related")
    ranged = {given.label for given in problem.givens if isinstance(given, t.TakesValues)}
    # One named region may be the whole space. Several are parts of it.
    is_divided = sum(isinstance(name, t.Region) for name in t.free_names(written)) > 1
    for binder in t.walk(written):
        if isinstance(binder, t.Series | t.Integral):
            moving = [
                part for part in parts if any(binder.children[1] in t.free_names(a) for a in part.arguments)
            ]
            is_whole = (is_divided or getattr(binder, "region", None) is None) and all(
                part.value is binder.children[1]
                and (isinstance(binder, t.Integral) or part.variate.label in ranged)
                for part in moving
            )
            if moving and not is_whole:
                return Excuse(f"it is not said which values ${_shown(moving[0].variate.label)}$ takes")
    if (
        any(
            part.value is None and ("," in part.variate.label or "\\math" in part.variate.label)
            for part in parts
        )
        and len(parts) > 2
    ):
        return Excuse("it is not said which of its variables the data are made of")
    never = (t.Define(densities.general(each), t.as_term(0)) for each in values if t.outcomes(each)[0][1:])
    if problem.constraints.is_of_unions and _verdict(problem, more=list(never)) is not Verdict.REFUTED:
        return Excuse("it fails as it was read, but may hold if its events are disjoint")
    defined = t.definitions(problem.givens)
    laws = {name.law for name in defined if isinstance(name, t.Density)}
    stray = next((value for value in values if densities.law_of(value) in laws), None)
    if stray is not None and not isinstance(problem.claim, t.Proportional):
        return Excuse(f"${stray}$ has no formula, though other densities of its law have")
    return None


def _letter(label: str) -> str:
    """The y of y_i, of y = 1 and of the mean of y."""
    found = _LETTER.search(label)
    return found[0].lower() if found else label


def _shown(label: str) -> str:
    return label.replace("#", "i")


def _independent_variates(problem: Problem) -> Excuse | None:
    """Every conditional independence holds where all variates are independent. What fails there is wrong."""
    values = {value.function: densities.general(value) for value in densities.undefined(problem)}
    if not values:
        return None

    def apart(value: t.Apply) -> t.Term:
        return t.Mul(tuple(t.joint_density(densities.law_of(value), [part]) for part in t.outcomes(value)[0]))

    joint = [value for value in values.values() if sum(map(len, t.outcomes(value))) > 1]
    found = judge(
        problem.claim, (*problem.givens, *(t.Define(each, apart(each)) for each in joint)), Effort.GLANCE
    )
    # Givens that tie the densities together may rule out that all are independent, but not that some are.
    are_tied = any(densities.values_in(given) for given in problem.givens if isinstance(given, t.Relation))
    if (
        joint
        and found.verdict is not Verdict.REFUTED
        and (found.verdict is Verdict.PROVED or found.trials or are_tied)
    ):
        for _, (statement, words) in zip(range(_MOST_INDEPENDENCES), _independences(joint), strict=False):
            if _verdict(problem, more=[statement]) is Verdict.PROVED:
                return Excuse("it holds only under an independence that is not stated", (words,))
        return Excuse(
            "it does not follow from the rules of probability alone, and may rest on an independence"
        )
    flat = [t.Define(value, t.as_term(1)) for value in values.values() if value not in joint]
    if (
        isinstance(problem.claim, t.Proportional)
        and flat
        and _verdict(problem, more=flat) is not Verdict.REFUTED
    ):
        return Excuse("it fails as it was read, but may hold for a flat prior")
    return None


def _independences(values: Sequence[t.Apply]) -> Iterator[tuple[t.Statement, str]]:
    """For each density, each way to leave out or add one variate, with the independence that allows it."""
    parts = list(dict.fromkeys(part for value in values for part in chain(*t.outcomes(value))))
    for value in values:
        law, (subjects, conditions) = densities.law_of(value), t.outcomes(value)
        for dropped in conditions:
            rest = [part for part in conditions if part is not dropped]
            fewer = t.conditional_density(law, subjects, rest)
            yield t.Define(value, fewer), _words(subjects, [dropped], rest)
        for added in parts if conditions else ():
            if added.variate not in {part.variate for part in (*subjects, *conditions)}:
                more = t.conditional_density(law, subjects, [*conditions, added])
                yield t.Define(value, more), _words(subjects, [added], conditions)
        if len(subjects) == 2:
            factors = t.Mul(tuple(t.conditional_density(law, [part], conditions) for part in subjects))
            yield t.Define(value, factors), _words(subjects[:1], subjects[1:], conditions)


def _words(first: Sequence[t.Outcome], second: Sequence[t.Outcome], given: Sequence[t.Outcome]) -> str:
    one, other, held = (
        ", ".join(_shown(part.variate.label) for part in side) for side in (first, second, given)
    )
    return rf"{one} \perp {other}" + (rf" \mid {held}" if held else "")
