"""A claim and its givens, sorted out once for all the trials."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from stepcheck import terms as t
from stepcheck.evidence.traits import Form, name_of, traits_in
from stepcheck.terms import Node, Statement, Term

_MOMENTS = (t.Expectation, t.Covariance, t.Variance, t.Probability)
OPAQUE = "it involves a function whose meaning stepcheck does not know"


def problems(claim: Statement, givens: Sequence[Statement]) -> list[Problem]:
    """The claim as conclusions under premises. It is true when all of them are."""
    return [Problem(conclusion, givens, premises) for premises, conclusion in _cases(claim, (), givens)]


def _cases(
    claim: Statement, premises: tuple[Statement, ...], givens: Sequence[Statement]
) -> Iterator[tuple[tuple[Statement, ...], Statement]]:
    match claim:
        case t.Implies(premise, conclusion):
            yield from _cases(conclusion, (*premises, premise), givens)
        case t.Iff(left, right):
            yield from _cases(right, (*premises, left), givens)
            yield from _cases(left, (*premises, right), givens)
        case t.Define(subject, value):
            yield premises, t.Relation(subject, "=", value)
        case _:
            yield premises, claim


class Problem:
    def __init__(self, claim: Statement, givens: Sequence[Statement], premises: Sequence[Statement]) -> None:
        self.claim = claim
        self.premises = tuple(premises)
        self.doubt: str | None = None
        """Why no trial may refute or support the claim, though it may show that the givens can hold."""
        self.hidden: set[Node] = set()
        stated = t.conjuncts([*givens, *premises])
        self.definitions = t.definitions(stated)
        self.random = {name for name in t.random_names(stated) if name not in self.definitions}
        self.independent = {name for s in stated if isinstance(s, t.Independent) for name in s.subjects}
        self.laws: list[Statement] = []
        """Each gives its law to names that have no other, under any number of `ForAll`."""
        self.conditions: list[Statement] = []
        for given in stated:
            self._sort(given)
        self.nodes = self._reached([claim, *stated])
        self.has_moments = any(isinstance(node, _MOMENTS) for node in self.nodes) or any(
            isinstance(node, t.Distributed) for part in (claim, *self.conditions) for node in t.walk(part)
        )
        if self.random and self.has_moments:
            self._make_laws_of_moments()
        self.traits = traits_in(self.conditions)
        self._note_whole_numbers()
        self._note_doubts()

    def names_in(self, node: Node) -> list[Node]:
        """The undefined names on which a node depends."""
        return [name for name in t.underlying_names(node, self.definitions) if name not in self.definitions]

    def is_random(self, node: Node) -> bool:
        """Whether it depends on chance. A mean does not."""
        if not self.random or isinstance(node, _MOMENTS):
            return False
        if node in self.definitions:
            return self.is_random(self.definitions[node].value)
        return node in self.random or any(map(self.is_random, node.children))

    @cached_property
    def polynomial_functions(self) -> set[Node]:
        """Functions for which a table of values will not do, because they meet a continuum of points."""
        has_noise = self.has_moments and any(isinstance(n, t.Normal | t.ChiSquare) for n in self.nodes)
        places = [
            node
            for node in self.nodes
            if (isinstance(node, t.Integral) and isinstance(node.region, t.Between))
            or (has_noise and isinstance(node, _MOMENTS))
        ]
        return {name for place in places for name in self.names_in(place) if isinstance(name, t.Function)}

    def _reached(self, statements: Sequence[Node]) -> list[Node]:
        found: dict[Node, None] = {}
        pending = list(reversed(statements))
        while pending:
            if (node := pending.pop()) not in found:
                found[node] = None
                pending += reversed(node.children)
        return list(found)

    def _sort(self, given: Statement) -> None:
        core = t.unquantified(given)
        match core:
            case t.Define() if core is given:
                pass
            case t.Define(subject, value):
                self.definitions.setdefault(core.name, core)
            case t.Random() | t.Independent():
                pass
            case t.Distributed():
                self._sort_law(given, core)
            case t.Proportional(left, right, varying):
                factor = self._hidden_scalar()
                self.conditions.append(t.unequal(factor, 0))
                scaled = requantified(given, t.Relation(left, "=", t.Mul((factor, right))))
                for name in varying:
                    if isinstance(name, t.Var) and isinstance(left, t.Apply) and name in left.arguments:
                        scaled = t.ForEvery(scaled, name)
                    else:
                        self.doubt = "a given proportionality can be tried at one point only"
                self._sort(scaled)
            case t.Relation(t.Apply() as subject, "=", value) if self._is_formula(given, subject, value):
                self.definitions[subject.function] = t.Define(subject, value)
            case _:
                self.conditions.append(given)

    def _is_formula(self, given: Statement, subject: t.Apply, value: Term) -> bool:
        """Whether it says f(x) = ... for every x, of a function that has no definition yet."""
        variables = []
        while isinstance(given, t.ForEvery):
            variables.append(given.variable)
            given = given.body
        return (
            isinstance(given, t.Relation)
            and type(subject.function) is t.Function
            and len(set(subject.arguments)) == len(subject.arguments)
            and set(variables) == set(subject.arguments)
            and subject.function not in (*self.definitions, *t.underlying_names(value, self.definitions))
        )

    def _sort_law(self, given: Statement, core: t.Distributed) -> None:
        law, subjects = core.law, subjects_of(core.subject)
        if self.is_random(law):
            if any(isinstance(n, (*_MOMENTS, t.Distributed)) for n in self._reached(self._unfolded_claim())):
                self.doubt = "a law has random parameters"
            return
        if isinstance(law, t.Moments):
            self.conditions.append(requantified(given, t.semidefinite(law.covariance)))
        is_taken = any(core.subject == t.unquantified(other).children[0] for other in self.laws)
        is_taken = is_taken and not isinstance(core.subject, t.Member)
        if subjects and not is_taken and all(name_of(part) in self.random for part in subjects):
            self.laws.append(given)
            return
        if isinstance(law, t.Moments):
            self.conditions.append(requantified(given, t.equal(t.Expectation(core.subject), law.mean)))
            self.conditions.append(requantified(given, t.equal(t.Variance(core.subject), law.covariance)))
        self.conditions.append(given)

    def _unfolded_claim(self) -> list[Node]:
        names = t.underlying_names(self.claim, self.definitions)
        return [self.claim, *(self.definitions[name] for name in names if name in self.definitions)]

    def _make_laws_of_moments(self) -> None:
        """A given variance is quadratic in a name's values, so it is built in and not solved for."""
        lawful = {name_of(part) for law in self.laws for part in subjects_of(t.unquantified(law).children[0])}
        for given in list(self.conditions):
            match t.unquantified(given):
                case t.Relation(moment, "=", value) if (subject := _subject_of_variance(moment)) is not None:
                    pass
                case t.Relation(value, "=", moment) if (subject := _subject_of_variance(moment)) is not None:
                    pass
                case _:
                    continue
            name = name_of(subject)
            if name in self.random - lawful and self.random.isdisjoint(self.names_in(value)):
                lawful.add(name)
                centre = self._hidden_like(subject)
                self.laws.append(requantified(given, t.Distributed(subject, t.Moments(centre, value))))
                self.conditions.insert(0, requantified(given, t.semidefinite(value)))

    def _hidden_scalar(self) -> Term:
        return self._hidden_like(t.Var("c"))

    def _hidden_like(self, subject: Term) -> Term:
        """A new name for the mean or the multiple of `subject`, which no counterexample shows."""
        letters = f"hidden {len(self.hidden)}"
        if isinstance(subject, t.Member):
            family = t.Family(letters, subject.shape)
            self.hidden.add(family)
            return t.Member(family, subject.indices)
        self.hidden.add(name := t.Var(letters, subject.shape))
        return name

    @cached_property
    def parameters(self) -> dict[Node, list[Node]]:
        """For each name with a law, the names in that law."""
        found: dict[Node, list[Node]] = {}
        for law in map(t.unquantified, self.laws):
            for name in self.names_in(law.children[0]):
                found.setdefault(name, []).extend(self.names_in(law.children[1]))
        return found

    def _note_whole_numbers(self) -> None:
        for node in self.nodes:
            if isinstance(node, t.Series | t.ForAll):
                counted: Sequence[Node] = (node.first, node.last)
            elif isinstance(node, t.Member | t.Entry):
                counted = node.children[1:]
            elif isinstance(node, t.ChiSquare):
                counted = node.children
            else:
                if isinstance(node, t.Region):
                    self.traits[node].forms.add(Form.IDEMPOTENT)
                continue
            for name in (name for part in counted for name in self.names_in(part)):
                if isinstance(name, t.Var | t.Family) and name.size.is_scalar:
                    self.traits[name].forms.add(Form.WHOLE)

    def _note_doubts(self) -> None:
        """A derivative holds every other name still, which is not meant where a given ties them."""
        for node in self.nodes:
            if isinstance(node, t.Gradient):
                moving, inside = set(t.free_names(node.variable)[:1]), self.names_in(node.body)
                ties = [self.parameters.get(name, []) for name in inside if self.has_moments]
                for given in map(t.unquantified, self.conditions):
                    if isinstance(given, t.Relation) and given.operator == "=":
                        name = name_of(given.left)
                        if name in inside and name not in moving:
                            ties.append(self.names_in(given.right))
                if any(moving.intersection(names) for names in ties):
                    self.doubt = f"a given makes another name depend on ${node.variable}$"


def subjects_of(subject: Node) -> list[Term]:
    """The names or members that a law is about: one, or several stacked in a column."""
    parts = [row[0] for row in subject.rows] if isinstance(subject, t.Block) else [subject]
    lone: list[Term] = [part for part in parts if isinstance(part, t.Var | t.Member)]
    return lone if len(set(lone)) == len(parts) else []


def requantified(given: Statement, core: Statement) -> Statement:
    """`core` under the quantifiers of `given`."""
    if isinstance(given, t.ForAll | t.ForEvery):
        return type(given)(requantified(given.body, core), *given.fields[1:])
    return core


def _subject_of_variance(term: Term) -> Term | None:
    match term:
        case t.Variance(subject):
            return subject
        case t.Covariance(subject, other) if subject == other:
            return subject
    return None
