"""From givens about moments to laws and definitions that meet them, since solving would not be linear.

A restated given only says more than the one that it comes from, so a counterexample stays one.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from stepcheck import terms as t
from stepcheck.evidence.generate.properties import name_of
from stepcheck.terms import Node, Statement, Term


def restated(givens: Sequence[Statement], may_define: bool) -> list[Statement]:
    restater = _Restater([_without_circle(given, givens) for given in givens])
    if may_define:
        restater.define_by_equations()
    restater.name_what_has_a_law()
    restater.make_laws_of_moments()
    restater.stack_correlated()
    return restater.givens


def _without_circle(given: Statement, givens: Sequence[Statement]) -> Statement:
    """Σ := Var x, where the law of x is written with Σ, can only be an equation."""
    if isinstance(given, t.Define) and not given.parameters and t.Trait.AVERAGES in t.traits_in(given):
        defined = t.definitions(givens)
        sources = t.underlying_names(given.value, defined)
        for law in map(t.unquantified, givens):
            is_source = isinstance(law, t.Distributed) and name_of(law.subject) in sources
            if is_source and given.name in t.underlying_names(law.children[1], defined):
                return t.Relation(given.subject, "=", given.value)
    return given


def subjects_of(subject: Term) -> list[Term]:
    """The names or members that a law is about: one, or several stacked in a column."""
    parts = [row[0] for row in subject.rows] if isinstance(subject, t.Block) else [subject]
    lone: list[Term] = [part for part in parts if isinstance(part, t.Var | t.Member)]
    is_stacked = lone == [subject] or subject.shape.cols is t.ONE
    return lone if len(set(lone)) == len(parts) and is_stacked else []


def _quantified_indices(given: Statement) -> tuple[t.Index, ...]:
    return (given.index, *_quantified_indices(given.body)) if isinstance(given, t.ForAll) else ()


def _spread_in(side: Term) -> tuple[Term, t.Given, bool] | None:
    """Of a second moment: its subject, what it is given, and whether it is about the mean."""
    match side:
        case t.Variance(subject, given):
            return subject, given, True
        case t.Covariance(subject, other, given) if subject == other:
            return subject, given, True
        case t.Expectation(t.Pow(subject, t.Number(2)), given) if subject.is_scalar:
            return subject, given, False
        case t.Expectation(t.Mul((subject, t.Transpose(other))), given) if subject == other:
            return subject, given, False
    return None


class _Restater:
    def __init__(self, givens: Sequence[Statement]) -> None:
        self.givens = list(givens)
        self.definitions = t.definitions(givens)
        self.random: set[Node] = set[Node](t.random_names(givens)) - set(self.definitions)
        self.independent = {name for s in givens if isinstance(s, t.Independent) for name in s.subjects}
        self.laws = {
            name_of(part): given
            for given in reversed(givens)
            if isinstance(core := t.unquantified(given), t.Distributed)
            for part in subjects_of(core.subject)
        }

    def _random_in(self, node: Node) -> set[Node]:
        return self.random.intersection(t.underlying_names(node, self.definitions))

    def _equations(self) -> Iterator[tuple[Statement, Term, Term]]:
        for given in list(self.givens):
            if isinstance(core := t.unquantified(given), t.Relation) and core.operator == "=":
                yield given, core.left, core.right
                yield given, core.right, core.left

    def _hidden(self, shape: t.Shape, given: Statement) -> Term:
        """A new name, with a member for each index of the given. No counterexample shows it."""
        letters, indices = f"hidden {len(self.givens)}", _quantified_indices(given)
        return t.Member(t.Family(letters, shape), indices) if indices else t.Var(letters, shape)

    def define_by_equations(self) -> None:
        """y = Xβ + ε gives y its values. A law that y has besides is then checked, not built."""
        for given, subject, value in self._equations():
            name, sources = name_of(subject), self._random_in(value)
            if name not in self.random or name in self.independent or name in sources or not sources:
                continue
            indices = _quantified_indices(given)
            is_whole = subject.children[1:] == indices and len(set(indices)) == len(indices)
            if is_whole and isinstance(subject, t.Var | t.Member):
                self.givens.append(definition := t.Define(subject, value))
                self.definitions[definition.name] = definition
                self.random.remove(definition.name)

    def name_what_has_a_law(self) -> None:
        """If y - Xβ has a law and y has none, y is solved for, from a new name with that law."""
        for given in list(self.givens):
            core = t.unquantified(given)
            if not isinstance(core, t.Distributed) or core.given or self._random_in(core.law):
                continue
            sources = self._random_in(core.subject)
            if sources - set(self.laws):
                hidden = self._hidden(core.subject.shape, given)
                self.givens.append(t.requantified(given, t.Distributed(hidden, core.law)))
                self.givens.insert(0, t.requantified(given, t.equal(core.subject, hidden)))

    def make_laws_of_moments(self) -> None:
        means = {
            (side.body, side.given): (given, value)
            for given, side, value in self._equations()
            if isinstance(side, t.Expectation) and self._is_known(value, side.given)
        }
        spreads = [
            (given, *found, value) for given, side, value in self._equations() if (found := _spread_in(side))
        ]
        for given, subject, conditions, is_central, value in spreads:
            name = name_of(subject)
            if name not in self.random or name in self.laws or subject.shape.cols is not t.ONE:
                continue
            if self._is_known(value, conditions) and not t.events_in(conditions):
                source, mean = means.get((subject, conditions), (None, value))
                if source is None or (source.fields[1:] != given.fields[1:] and _quantified_indices(source)):
                    mean = self._hidden(subject.shape, given)
                law = t.Moments(mean, value if is_central else value - mean * mean.T)
                self.laws[name] = t.requantified(given, t.Distributed(subject, law, conditions))
                self.givens.append(self.laws[name])

    def _is_known(self, value: Term, conditions: t.Given) -> bool:
        """Whether nothing is random in it but what is given."""
        return self._random_in(value) <= {name for each in conditions for name in self._random_in(each)}

    def stack_correlated(self) -> None:
        """Names with a given covariance get one law. One that is just a letter is solved for instead."""
        shared: dict[tuple[Term, Term], Term] = {}
        laws: dict[Term, t.Moments] = {}
        for given, side, value in self._equations():
            if isinstance(side, t.Covariance) and isinstance(given, t.Relation) and side.left != side.right:
                if side.given:
                    continue
                pair = {name: law for name in (side.left, side.right) if (law := self._own_law(name))}
                if len(pair) == 2 and not self._random_in(value):
                    shared[side.left, side.right], shared[side.right, side.left] = value, value.T
                    laws |= pair
        stated = [value for value in shared.values() if not isinstance(value, t.Transpose)]
        if len(set(map(type, laws.values()))) != 1 or all(isinstance(value, t.Var) for value in stated):
            return
        shared |= {(name, name): law.covariance for name, law in laws.items()}
        spread = tuple(
            tuple(shared.get((a, b), t.Zero(t.Shape(a.shape.rows, b.shape.rows))) for b in laws) for a in laws
        )
        [kind] = set(map(type, laws.values()))
        joint = kind(t.Block(tuple((law.mean,) for law in laws.values())), t.Block(spread))
        self.givens = [given for given in self.givens if given not in [self.laws[name] for name in laws]]
        self.givens.insert(0, t.Distributed(t.Block(tuple((name,) for name in laws)), joint))

    def _own_law(self, name: Term) -> t.Moments | None:
        match self.laws.get(name):
            case t.Distributed(t.Var(), t.Moments() as law, ()) if name in self.random - self.independent:
                return None if self._random_in(law) else law
        return None
