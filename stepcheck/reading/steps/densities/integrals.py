"""Sums and integrals of densities: which run over all values, and which are means."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, cast

from stepcheck import terms as t
from stepcheck.reading.elaborate.constraints import NotRead
from stepcheck.reading.elaborate.conventions import LAW_PARAMETERS, ONE_MODEL
from stepcheck.reading.steps.conditioning import claim_and_definitions
from stepcheck.reading.steps.densities.values import (
    capturing,
    labels_of,
    law_of,
    values_in,
)
from stepcheck.reading.steps.instantiation import Problem


def write_means_as_integrals(problem: Problem) -> None:
    """Beside an integral of p(x | y), the mean of g(X) given Y is that of g(x) p(x | y)."""
    values = values_in(problem.claim)
    laws = set(map(law_of, values))
    if len(laws) != 1 or not laws <= ONE_MODEL or t.Trait.AVERAGES not in t.traits_in(problem.claim):
        return
    labels, random = labels_of(problem), t.random_names(problem.givens)
    parts = [
        part for value in values for part in chain(*t.outcomes(value)) if part.value and not part.indices
    ]
    binders = {
        part.variate: whole
        for whole in t.walk(problem.claim)
        if (isinstance(whole, t.Integral) and whole.region is None)
        or (isinstance(whole, t.Sum) and _is_whole_range(whole.children[2:]))
        for value in values_in(whole.body)
        for part in t.outcomes(value)[0]
        if part.arguments == (whole.children[1],)
    }
    parameters = [
        part
        for part in t.outcomes(values[0])[1]
        if part.variate.label in LAW_PARAMETERS
        and part.value not in random
        and all(part in t.outcomes(value)[1] for value in values)
    ]

    def variate_of(name: t.Node) -> t.Variate | None:
        found = {part.variate for part in parts if part.variate.label in labels.get(name, ())}
        return found.pop() if len(found) == 1 and isinstance(name, t.Var) else None

    def written_out(node: Any) -> Any:
        if t.Trait.AVERAGES not in t.traits_in(node):
            return node
        if isinstance(node, t.Variance | t.Covariance | t.Probability):
            return written_out(node.meaning)
        inner = node.map(written_out)
        if not isinstance(inner, t.Expectation) or t.Trait.AVERAGES in t.traits_in(inner.body):
            return inner
        names = t.underlying_names(inner.body, t.definitions(problem.givens))
        over = {name: variate_of(name) for name in names if name in random and name not in inner.given}
        held = [t.Outcome(own, (), cast(t.Term, each)) for each in inner.given if (own := variate_of(each))]
        is_plain = names.keys() == set(t.free_names(inner.body)) and len(held) == len(inner.given)
        if not (is_plain and over and all(variate in binders for variate in over.values())):
            return inner
        wholes = {name: binders[variate] for name, variate in over.items() if variate}
        dummies: dict[t.Node, Any] = {}
        for name, whole in wholes.items():
            dummies[name] = t.fresh(whole.children[1], inner, *dummies.values())
        if any(dummies[name].shape != name.size for name in over):
            return inner
        subjects = [t.Outcome(variate, (), dummies[name]) for name, variate in over.items() if variate]
        weight = t.conditional_density(law_of(values[0]), subjects, [*held, *parameters])
        total: t.Term = weight * t.substitute(inner.body, dummies)
        for name, whole in sorted(wholes.items(), key=lambda pair: t.size_of(pair[1])):
            total = whole.func(total, dummies[name], *whole.children[2:])
        return total

    problem.claim = written_out(problem.claim)


def _is_whole_range(limits: Sequence[t.Node]) -> bool:
    return len(limits) == 2 and limits[0] is t.as_term(1) and isinstance(limits[1], t.Count)


def as_sums(node: Any, defined: dict[t.Node, t.Define]) -> Any:
    """An integral over all the values of a variable with a discrete law is a sum over its support."""
    if t.Integral not in t.kinds_in(node):
        return node
    node = node.map(lambda child: as_sums(child, defined))
    if not isinstance(node, t.Integral) or node.region is not None:
        return node
    x = node.variable
    written = (capturing(defined[v.function], v) for v in values_in(node.body) if v.function in defined)
    for part in (part for each in (node.body, *written) for part in t.walk(each)):
        if isinstance(part, t.NamedDensity) and part.point is x and isinstance(part.law, t.ScalarLaw):
            first, last = part.law.ends
            if part.law.is_discrete and first is not None and x not in t.free_names(part.law):
                k = t.fresh(t.Index("k"), node, part)
                end = t.INFINITY if last is None else last
                return t.Sum(t.substitute(node.body, {x: k}), k, first, end)
    return node


def over_all_values(node: Any, defined: dict[t.Node, t.Define]) -> Any:
    """The limits of an integral that takes a variable out of a joint density are those of that variable."""
    if t.Integral not in t.kinds_in(node):
        return node
    node = node.map(lambda child: over_all_values(child, defined))
    if not isinstance(node, t.Integral):
        return node
    x, values = node.variable, values_in(node.body)
    if not values or any(value.function in defined for value in values):
        return node
    parts = [part for value in values for part in chain(*t.outcomes(value))]
    if any(part.value is x and part.variate.label.endswith("^{2}") and "^" not in x.name for part in parts):
        raise NotRead(f"a density of ${x}^2$ is integrated over ${x}$")
    body = node.body
    for value in values:
        body = t.replace(body, value, t.replace(value, t.Sqrt(x), x)) if "^" in x.name else body
    is_joint = len({part.variate for part in parts}) > 1
    zero, one = t.as_term(0), t.as_term(1)
    is_usual = is_joint and node.region in (t.Indicator(x >= zero), t.Between(x, zero, one))
    name = node.region.function.name if isinstance(node.region, t.Apply) else "?"
    is_its_space = name.removeprefix(r"\mathcal{").rstrip("}").lower() in (x.name.lower(), r"\omega")
    is_a_variate = any(part.value is x for value in values_in(body) for part in t.outcomes(value)[0])
    return t.Integral(body, x) if is_a_variate and (is_usual or is_its_space) else node


def ranges(problem: Problem) -> Iterator[t.Statement]:
    """A sum of densities from 1 to a size such as K runs over all the values."""
    defined = t.definitions(problem.givens)
    for series in t.walk(claim_and_definitions(problem)):
        if (
            isinstance(series, t.Sum)
            and isinstance(series.last, t.Count)
            and t.whole_number(series.first) in (0, 1)
        ):
            values = [value for value in values_in(series.body) if value.function not in defined]
            is_joint = len({part.variate for value in values for part in chain(*t.outcomes(value))}) > 1
            is_of_classes = series.first is t.as_term(1) and series.last.name not in (
                "n",
                "N",
                t.INFINITY.name,
            )
            for part in (part for value in values for part in t.outcomes(value)[0]):
                if part.value is series.index and (is_joint or is_of_classes):
                    yield t.TakesValues(part.variate.label, series.first, series.last)
