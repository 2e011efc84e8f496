"""What the subscripts and bars of a problem's moments mean, which only the whole problem shows.

E[Y | X = x] is E[Y | X], with X for x throughout. A subscript that names random variables averages over those
alone. Any other names a law: where a step has only one, that is the law that the givens speak of.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import Any

from stepcheck import terms as t
from stepcheck.reading.elaborate.constraints import Constraints
from stepcheck.reading.elaborate.conventions import SPREADS
from stepcheck.reading.elaborate.names import Decorated
from stepcheck.reading.elaborate.rules.moments import Regime
from stepcheck.reading.steps.instantiation import Problem


def constraints_of(problem: Problem) -> list[Constraints]:
    return [problem.constraints, *(fact.constraints for fact in problem.facts)]


def rewrite(problem: Problem, change: Callable[[Any], Any]) -> None:
    """Change the claim and every given."""
    problem.claim = change(problem.claim)
    problem.givens = {change(given): fact for given, fact in problem.givens.items()}


def with_conditions(node: Any, change: Callable[[Any], t.Given]) -> Any:
    """Each moment and each law in the node, innermost first, with what `change` says that it is given."""
    if t.Trait.AVERAGES not in t.traits_in(node) and t.Distributed not in t.kinds_in(node):
        return node
    node = node.map(lambda child: with_conditions(child, change))
    if t.Trait.AVERAGES in node.traits or isinstance(node, t.Distributed):
        return type(node)(*node.fields[:-1], tuple(dict.fromkeys(change(node))))
    return node


def conditions_in(node: t.Node) -> Iterator[t.Node]:
    return (each for part in t.walk(node) for each in t.conditions_of(part))


def claim_and_definitions(problem: Problem) -> t.And:
    defined = t.definitions(problem.givens)
    reached = t.underlying_names(problem.claim, defined)
    return t.And((problem.claim, *(defined[name] for name in reached if name in defined)))


def write_out_functions_of_chance(problem: Problem) -> None:
    """With Σ(X) defined as a mean over X, Σ(AX) is that mean with AX in place of X."""
    random, defined = t.random_names(problem.givens), t.definitions(problem.givens)
    means = {}
    for name, definition in defined.items():
        observed = {each for part in conditions_in(definition) for each in t.free_names(part)}
        is_of_chance = any(each in random or each in observed for each in definition.parameters)
        if is_of_chance and isinstance(name, t.Function) and t.Trait.AVERAGES in t.traits_in(definition):
            means[name] = definition
    if means and not any(name in t.underlying_names(means[name].value, defined) for name in means):
        problem.givens = {
            given: fact for given, fact in problem.givens.items() if given not in means.values()
        }
        rewrite(problem, t.Unfolding(means.values()))


def name_random_variances(problem: Problem) -> None:
    """Where σ² or 1/σ² has a law, σ² is the variable, and σ its root."""
    laws = (given for given in problem.givens if isinstance(given, t.Distributed))
    for sigma in dict.fromkeys(filter(None, (_spread_in(law.subject) for law in laws))):
        parts = [part for each in (problem.claim, *problem.givens) for part in t.walk(each)]
        if not any(sigma in t.binding(part)[0] or _is_about(part, sigma) for part in parts):
            rewrite(problem, partial(_with_variance, sigma=sigma, variance=t.scalar(f"{{{sigma}^{{2}}}}")))


def _spread_in(subject: t.Term) -> t.Var | None:
    match subject:
        case t.Div(t.Number(value), below) if value == 1:
            return _spread_in(below)
        case t.Pow(t.Var(name) as sigma, exponent) if sigma.is_scalar and name.split("_")[0] in SPREADS:
            return sigma if t.whole_number(exponent) in (2, -2) else None
    return None


def _is_about(node: t.Node, name: t.Var) -> bool:
    return (isinstance(node, t.Define) and name in (node.name, *node.parameters)) or (
        isinstance(node, t.Gradient | t.Proportional) and name in t.walk(node)
    )


def _with_variance(node: Any, sigma: t.Var, variance: t.Var) -> Any:
    def changed(part: Any) -> Any:
        return _with_variance(part, sigma, variance)

    if sigma not in t.free_names(node):
        return node
    match node:
        case t.Relation(left, ">" | ">=", right) if left is sigma and right is t.as_term(0):
            return t.replace(node, sigma, variance)
        case t.Random() | t.Independent():
            return t.replace(node, sigma, variance)
        case t.Var():
            return t.Sqrt(variance)
        case t.Pow(base, exponent) if base is sigma and (power := t.whole_number(exponent)) and not power % 2:
            return variance if power == 2 else 1 / variance if power == -2 else variance ** (power // 2)
    node = node.map(changed)
    if t.Trait.AVERAGES in node.traits or isinstance(node, t.Distributed):
        given = tuple(variance if each == t.Sqrt(variance) else each for each in node.given)
        node = type(node)(*node.fields[:-1], given)
    match node:
        case t.Distributed(subject, t.ScalarLaw() as law, given) if subject == 1 / variance:
            inverse = None if isinstance(law, t.ChiSquare) else law.widest.reciprocal
            return node if inverse is None else t.Distributed(variance, inverse, given)
    return node


def put_variables_for_values(problem: Problem) -> None:
    # The X = x of "given X = x" is no definition.
    for event in conditions_in(problem.claim):
        if isinstance(event, t.Relation) and isinstance(event.left, t.Var) and isinstance(event.right, t.Var):
            problem.givens.pop(t.Define(event.left, event.right), None)
    written = claim_and_definitions(problem)
    for event in dict.fromkeys(conditions_in(t.And((written, *problem.givens)))):
        if not (isinstance(event, t.Relation) and event.operator == "=" and _is_a_value(problem, event)):
            continue

        def changed(statement: Any, event: t.Relation = event) -> Any:
            if not (
                event in conditions_in(statement)
                or isinstance(statement, t.Define)
                or statement is problem.claim
            ):
                return statement
            return t.replace(t.replace(statement, event, event.left), event.right, event.left)

        has_others = event not in conditions_in(written) and event.right in t.walk(written)
        if not has_others and all(_keeps_its_meaning(each, event) for each in (written, *problem.givens)):
            givens = {changed(given): fact for given, fact in problem.givens.items()}
            problem.claim, problem.givens = changed(problem.claim), givens


def _is_a_value(problem: Problem, event: t.Relation) -> bool:
    """Whether the right side is a name that stands for any value of the left."""
    names = [t.name_of(side) for side in event.children]
    lawful = t.random_names(each for each in problem.givens if not isinstance(each, t.Random))
    is_taken = names[1] in lawful or names[1] in t.definitions(problem.givens) or names[0] is names[1]
    return all(isinstance(name, t.Var | t.Family) for name in names) and not is_taken


def _keeps_its_meaning(statement: t.Statement, event: t.Relation) -> bool:
    """Under a mean with other conditions, the variable would be averaged over where its value was not."""
    for part in t.walk(statement):
        is_mean = t.Trait.AVERAGES in part.traits or isinstance(part, t.Distributed)
        if is_mean and event.right in t.walk(part) and event not in t.conditions_of(part):
            return False
        if event.right in t.binding(part)[0]:
            return False
    return True


def settle_subscripts(problem: Problem) -> None:
    """The names of the problem that are random have been found."""
    subscripts = {
        key: names for constraints in constraints_of(problem) for key, names in constraints.regimes.items()
    }
    if not subscripts:
        return
    random, defined = t.random_names(problem.givens), t.definitions(problem.givens)
    over: dict[t.Node, list[t.Node]] = {
        regime: _variables(problem, names, random) for regime, names in subscripts.items()
    }

    def for_variables(node: t.Node) -> t.Given:
        given = t.conditions_of(node)
        regime = next((each for each in given if over.get(each)), None)
        if regime is None:
            return given
        rest = tuple(each for each in given if each is not regime)
        inside = (name for part in node.children[: -len(given)] for name in _varying(part, defined))
        held = [name for name in inside if name in random and name not in over[regime] and name not in rest]
        if held:
            problem.constraints.doubts.append("it is not said what the subscript of a mean holds fixed")
        return (*rest, *held)

    rewrite(problem, lambda node: with_conditions(node, for_variables))
    found = conditions_in(claim_and_definitions(problem))
    used = dict.fromkeys(each for each in found if isinstance(each, Regime))
    if len(used) < 2:
        for given in list(problem.givens):
            if any(isinstance(each, Regime) and each not in used for each in conditions_in(given)):
                del problem.givens[given]
    if len(used) == 1:
        [regime] = used
        rewrite(
            problem,
            lambda node: with_conditions(node, lambda m: tuple(c for c in m.given if c is not regime)),
        )
        _put_parameters(problem, subscripts.get(regime, []))
    elif used:
        problem.givens.update(
            {t.Random(name): None for each in used for name in t.random_names([_as_law(each)])}
        )
        problem.constraints.doubts.append("it is not said how the laws that its subscripts name are related")


def _as_law(regime: t.Relation) -> t.Statement:
    return t.Distributed(regime.left, t.Moments(regime.right, regime.right))


def _variables(problem: Problem, names: list[Decorated], random: Collection[t.Node]) -> list[t.Node]:
    """The random names that a subscript lists, if it lists nothing else."""
    known = {each.name.plain: problem.setting.name(each) for each in problem.symbols.values()}
    found = [known.get(name.plain) for name in names]
    return [each for each in found if each is not None] if all(each in random for each in found) else []


def _varying(node: t.Node, defined: dict[t.Node, t.Define]) -> Iterator[t.Var | t.Family]:
    """The names on which its value depends. A mean depends only on what it is given."""
    if node in defined:
        yield from _varying(
            defined[node].value, {name: each for name, each in defined.items() if name is not node}
        )
    elif isinstance(node, t.Var | t.Family):
        yield node
    else:
        for child in t.conditions_of(node) if t.Trait.AVERAGES in node.traits else node.children:
            yield from _varying(child, defined)


def _put_parameters(problem: Problem, names: list[Decorated]) -> None:
    """Under E_{θ₀}, a law that is written with θ has θ₀ for it."""
    variables = {each: problem.setting.name(each) for each in problem.symbols.values()}
    for name in names:
        kin = {each: term for each, term in variables.items() if each.letter == name.name.text}
        own = next((term for each, term in kin.items() if each.name.plain == name.plain), None)
        for given, fact in list(problem.givens.items()):
            is_of_chance = t.Trait.AVERAGES in t.traits_in(given) or t.Distributed in t.kinds_in(given)
            mentioned = t.free_names(given)
            others = [term for term in kin.values() if term is not own and term in mentioned]
            if is_of_chance and others and own not in mentioned and not (fact and fact.constraints.regimes):
                del problem.givens[given]
                if isinstance(own, t.Var) and len(others) == 1 and others[0].size == own.size:
                    problem.givens[t.substitute(given, {others[0]: own})] = fact
                else:
                    problem.givens.update(dict.fromkeys(map(t.Random, t.random_names([given]))))


def make_independence_conditional(problem: Problem) -> None:
    """Draws from a law with a random parameter are independent only given that parameter."""
    random, defined = t.random_names(problem.givens), t.definitions(problem.givens)
    conditions: dict[t.Node, tuple[t.Var | t.Family, ...]] = {}
    explicit: list[t.Statement] = []
    for given, fact in problem.givens.items():
        if isinstance(law := t.unquantified(given), t.Distributed):
            names = (name for part in (law.law, *law.given) for name in _varying(part, defined))
            found = tuple(dict.fromkeys(name for name in names if name in random))
            subject = t.name_of(law.subject)
            conditions.setdefault(subject, found)
            if found and fact and fact.is_explicit and isinstance(subject, t.Family):
                explicit.append(t.Independent((subject,)))
    for given in [*problem.givens, *explicit]:
        if isinstance(given, t.Independent) and not given.given and any(map(conditions.get, given.subjects)):
            fact = problem.givens.pop(given, None)
            for held in dict.fromkeys(conditions.get(subject, ()) for subject in given.subjects):
                group = tuple(each for each in given.subjects if conditions.get(each, ()) == held)
                if set(group).isdisjoint(held):
                    problem.givens[t.Independent(group, held)] = fact
