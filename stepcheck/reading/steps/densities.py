"""What ties the densities of a problem to its other givens, added as givens of their own.

The judges know the product and sum rules for densities of which nothing else is known. Where the text gives
one a formula, or its variable a law, or makes variables independent, the others are defined through that.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from stepcheck import terms as t
from stepcheck.judge import Effort, judge
from stepcheck.reading.elaborate.constraints import NotRead
from stepcheck.reading.elaborate.conventions import LAW_PARAMETERS, ONE_MODEL
from stepcheck.reading.elaborate.relations import one_of
from stepcheck.reading.elaborate.rules.laws import density_at
from stepcheck.reading.elaborate.variates import in_general
from stepcheck.reading.steps.conditioning import claim_and_definitions, rewrite
from stepcheck.reading.steps.instantiation import Problem
from stepcheck.results.judgement import Verdict

_GREEK = re.compile(r"\\(?!math|bold|bar|tilde|vec|dots)|^w$")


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
    _write_means_as_integrals(problem)
    if _holds_for_any_law(problem):
        return
    if isinstance(problem.claim, t.Proportional):
        _define_by_kernels(problem)
    for define in (
        _by_named_law,
        _by_general_member,
        _by_two_values,
        _by_independent_draws,
        _by_product_rule,
    ):
        for value in undefined(problem):
            defined = t.definitions(problem.givens)
            found = None if value.function in defined else define(problem, general(value))
            if found is not None and value.function not in t.underlying_names(found, defined):
                problem.givens[t.Define(general(value), found)] = None
    rewrite(problem, lambda node: _as_sums(node, t.definitions(problem.givens)))
    rewrite(problem, lambda node: _over_all_values(node, t.definitions(problem.givens)))
    problem.givens.update(dict.fromkeys(_ranges(problem)))
    _suppose_supports(problem)


def _define_beta_function(problem: Problem) -> None:
    """The B(a, b) beside a beta law."""
    if any(t.Beta in t.kinds_in(each) for each in (problem.claim, *problem.givens)):
        a, b, defined = t.scalar("a"), t.scalar("b"), t.definitions(problem.givens)
        for part in t.walk(claim_and_definitions(problem)):
            match part:
                case t.Apply(t.Function("B" | r"\mathrm{B}") as beta, (first, second)) if beta not in defined:
                    if part.is_scalar and first.is_scalar and second.is_scalar:
                        problem.givens[t.Define(beta(a, b), t.Beta(a, b).normaliser)] = None


def _define_by_kernels(problem: Problem) -> None:
    """After p(θ | σ) ∝ g, that density is g times a positive function of every name but θ."""
    wanted = [side for side in problem.claim.children[:1] if isinstance(side, t.Apply) and t.density_of(side)]
    for number, (given, fact) in enumerate(list(problem.givens.items())):
        if not (isinstance(given, t.Proportional) and isinstance(value := given.left, t.Apply)):
            continue
        if (
            not t.density_of(value)
            or general(value) != value
            or value.function in t.definitions(problem.givens)
        ):
            continue
        names = t.underlying_names(given.right, t.definitions(problem.givens))
        if value.function in names or not (moving := _variables_of_kernel(value)):
            continue
        held = [name for name in dict.fromkeys([*names, *value.arguments]) if name not in moving]
        plain = [
            name for name in held if isinstance(name, t.Var) and name not in t.definitions(problem.givens)
        ]
        members = [part for part in t.walk(given) if isinstance(part, t.Member)]
        first = {m.family[(t.as_term(1),) * len(m.indices)]: None for m in members}
        if any(isinstance(name, t.Family) and name not in map(_name, members) for name in held):
            continue
        if any(part.value in held for each in wanted for part in t.outcomes(each)[0]):
            continue  # its factor is not known, though the claim is about that variable
        label = rf"\kappa_{{{number + 1}}}"
        constant = t.Function(label)(*plain, *first) if plain or first else t.scalar(label)
        del problem.givens[given]
        problem.givens[t.Define(value, t.Exp(constant) * given.right)] = fact


def _variables_of_kernel(value: t.Apply) -> list[t.Term]:
    """Those before the bar. A likelihood, whose subject is data, is a function of its parameter instead."""
    subjects, conditions = t.outcomes(value)
    is_data = all(part.value is None or not _GREEK.search(part.variate.label) for part in subjects)
    if conditions and is_data:
        subjects = [part for part in conditions if len(conditions) == 1 or _is_a_location(part)]
    return [part.value for part in subjects if part.value is not None]


def _is_a_location(part: t.Outcome) -> bool:
    return part.variate.label in (r"\theta", r"\beta", r"\mu", "w")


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


def values_in(node: t.Node) -> list[t.Apply]:
    return [part for part in dict.fromkeys(t.walk(node)) if isinstance(part, t.Apply) and t.density_of(part)]


def undefined(problem: Problem) -> list[t.Apply]:
    """The densities that the claim rests on and that have no formula."""
    defined = t.definitions(problem.givens)
    return [value for value in values_in(claim_and_definitions(problem)) if value.function not in defined]


def is_positive(condition: t.Statement, problem: Problem) -> bool:
    """Whether it only says that a product or a ratio of densities without a formula is positive."""
    defined = t.definitions(problem.givens)

    def is_product(term: t.Node) -> bool:
        if isinstance(term, t.Mul | t.Div | t.Add | t.Integral | t.Sum):
            return all(map(is_product, term.children[: 1 if term.binds else None]))
        return t.density_of(term) is not None and term.children[0] not in defined

    core = t.unquantified(condition)
    return isinstance(core, t.Relation) and core.right is t.as_term(0) and is_product(core.left)


def law_of(value: t.Apply) -> str:
    assert isinstance(value.function, t.Density)
    return value.function.law


def general(value: t.Apply) -> t.Apply:
    """The density at arguments that can be the parameters of a definition."""
    subjects, conditions = t.outcomes(value)
    count = sum(len(each.indices) for each in (*subjects, *conditions))
    arguments: list[t.Term] = []
    for place, argument in enumerate(value.arguments):
        if not isinstance(argument, t.Var | t.Index) or argument in arguments:
            blank = t.Index("k") if place < count else t.Var("u", argument.shape)
            argument = t.fresh(blank, value, *arguments)
        arguments.append(argument)
    return value.function(*arguments)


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


def _labels(problem: Problem) -> dict[t.Node, tuple[str, str]]:
    """For each name, the labels that it has as a variate: its own, and that of its small letter."""
    found = {}
    for key, symbol in problem.symbols.items():
        small = key.replace(symbol.letter, symbol.letter.lower(), 1) if len(symbol.letter) == 1 else key
        found[problem.setting.name(symbol)] = key, small
    return found


def _name(term: t.Node) -> t.Node:
    return term.family if isinstance(term, t.Member) else term


def _write_means_as_integrals(problem: Problem) -> None:
    """Beside an integral of p(x | y), the mean of g(X) given Y is that of g(x) p(x | y)."""
    values = values_in(problem.claim)
    laws = set(map(law_of, values))
    if len(laws) != 1 or not laws <= ONE_MODEL or t.Trait.AVERAGES not in t.traits_in(problem.claim):
        return
    labels, random = _labels(problem), t.random_names(problem.givens)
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
        held = [t.Outcome(own, (), each) for each in inner.given if (own := variate_of(each))]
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
        for name, whole in wholes.items():
            total = whole.func(total, dummies[name], *whole.children[2:])
        return total

    problem.claim = written_out(problem.claim)


def _is_whole_range(limits: Sequence[t.Node]) -> bool:
    return len(limits) == 2 and limits[0] is t.as_term(1) and isinstance(limits[1], t.Count)


def _by_named_law(problem: Problem, value: t.Apply) -> t.Term | None:
    """p(x | θ), where x | θ has a stated law, or x has one whose parameters the conditions are."""
    (subject, *others), conditions = t.outcomes(value)
    if others or subject.value is None or law_of(value) not in ONE_MODEL:
        return None
    labels, random = _labels(problem), t.random_names(problem.givens)
    for given in problem.givens:
        stated = t.unquantified(given)
        if not isinstance(stated, t.Distributed) or type(stated.law) is t.Moments:
            continue
        if (
            subject.variate.label not in labels.get(_name(stated.subject), ())
            or stated.subject.shape != subject.value.shape
        ):
            continue
        places = dict(zip(stated.subject.children[1:], subject.indices, strict=False))
        if not all(isinstance(index, t.Index) for index in places) or (places and stated is given):
            continue
        parts = [part for each in (stated.law, *stated.given) for part in t.walk(t.substitute(each, places))]
        law, left = (
            t.substitute(stated.law, places),
            {p for p in parts if isinstance(p, t.Var | t.Member) and _name(p) in random},
        )
        for each in conditions:
            label = each.variate.label.removesuffix("^{2}")
            own = [p for p in parts if label in labels.get(_name(p), ()) and p.children[1:] == each.indices]
            if (
                each.value is None
                or not own
                or not isinstance(own[0], t.Term)
                or own[0].shape != each.value.shape
            ):
                break
            law, left = t.replace(law, own[0], each.value), left - {own[0]}
        else:
            if not left and not t.events_in(stated.given):
                return density_at(subject.value, law)
    return None


def _by_general_member(problem: Problem, value: t.Apply) -> t.Term | None:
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
            return _capturing(definition, found)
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


def _by_two_values(problem: Problem, value: t.Apply) -> t.Term | None:
    """Where y is said to be 0 or 1."""
    if (pair := two_values(problem)) is None or t.Integral in t.kinds_in(problem.claim):
        return None
    label, stated = in_general(pair[0].variate).label, [t.unquantified(given) for given in problem.givens]
    names = [name for name, own in _labels(problem).items() if label in own and isinstance(name, t.Var)]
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


def _by_independent_draws(problem: Problem, value: t.Apply) -> t.Term | None:
    """p(y_1, …, y_n | θ) is the product of p(y_i | θ) that the step has, if the y_i are independent."""
    (whole, *others), conditions = t.outcomes(value)
    labels = _labels(problem)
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
            if single.value is not None and (family := _name(single.value)) in families:
                members = (labels[family][0].replace("#", str(end)) for end in (product.first, product.last))
                if re.sub("[ {}]", "", whole.variate.label) == re.sub("[ {}]", "", r",\dots,".join(members)):
                    return product
    return None


def _by_product_rule(problem: Problem, value: t.Apply) -> t.Term | None:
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
                return _capturing(definition, found)
    return None


def _capturing(definition: t.Define, value: t.Apply) -> t.Term:
    """The formula itself, so that its free names can become parameters."""
    return t.substitute(definition.value, dict(zip(definition.parameters, value.arguments, strict=True)))


def _factorised(problem: Problem, law: str, parts: list[t.Outcome]) -> t.Term:
    """The joint density of these outcomes, through the formulas and the independence that are given."""
    for function, _ in _formulas(problem, law):
        if (found := _at(function, parts)) is not None:
            rest = t.outcomes(found)[1]
            return found * _factorised(problem, law, rest) if rest else found
    for part in parts:
        rest = [other for other in parts if other is not part]
        if (stated := _by_named_law(problem, t.conditional_density(law, [part], rest))) is not None:
            return stated * _factorised(problem, law, rest) if rest else stated
    labels = _labels(problem)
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


def _as_sums(node: Any, defined: dict[t.Node, t.Define]) -> Any:
    """An integral over all the values of a variable with a discrete law is a sum over its support."""
    if t.Integral not in t.kinds_in(node):
        return node
    node = node.map(lambda child: _as_sums(child, defined))
    if not isinstance(node, t.Integral) or node.region is not None:
        return node
    x = node.variable
    written = (_capturing(defined[v.function], v) for v in values_in(node.body) if v.function in defined)
    for part in (part for each in (node.body, *written) for part in t.walk(each)):
        if isinstance(part, t.NamedDensity) and part.point is x and isinstance(part.law, t.ScalarLaw):
            first, last = part.law.ends
            if part.law.is_discrete and first is not None and x not in t.free_names(part.law):
                k = t.fresh(t.Index("k"), node, part)
                end = t.INFINITY if last is None else last
                return t.Sum(t.substitute(node.body, {x: k}), k, first, end)
    return node


def _over_all_values(node: Any, defined: dict[t.Node, t.Define]) -> Any:
    """The limits of an integral that takes a variable out of a joint density are those of that variable."""
    if t.Integral not in t.kinds_in(node):
        return node
    node = node.map(lambda child: _over_all_values(child, defined))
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


def _ranges(problem: Problem) -> Iterator[t.Statement]:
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


def _suppose_supports(problem: Problem) -> None:
    """A named density is written for the points of its support."""
    defined = t.definitions(problem.givens)
    written = [problem.claim]
    for value in values_in(claim_and_definitions(problem)):
        if value.function in defined and isinstance(defined[value.function].value, t.NamedDensity):
            written.append(_capturing(defined[value.function], value))
    free = set(t.free_names(problem.claim))
    for part in (part for each in written for part in t.walk(each) if isinstance(part, t.NamedDensity)):
        if free.issuperset(t.free_names(part.point)) and not isinstance(part.point, t.Number):
            needs = (
                need
                for need in part.law.support(part.point)
                if not isinstance(need, t.Relation) or need.operator != "="
            )
            problem.givens.update({need: None for need in needs if need not in problem.givens})
