"""All that is known in one case of one proof. The rules fill it, and `search.case` completes it.

Every letter and generator stands for a term, and everything stored is true under the facts: for each
value of a dummy in its range, and almost surely. So knowledge only grows, and none is ever withdrawn.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeAlias

from stepcheck.proof.core.budget import Budget
from stepcheck.proof.core.rational_functions import Poly, Ratio, Ring
from stepcheck.proof.core.words import Alphabet
from stepcheck.terms import (
    Dim,
    Distributed,
    ForAll,
    ForEvery,
    Given,
    Independent,
    Node,
    Shape,
    Statement,
    TakesValues,
    Term,
    Var,
    free_names,
)

Form: TypeAlias = dict[str, Ratio]
"""The normal form of a matrix: its words, each with a coefficient. A scalar has only the empty word."""

Cases: TypeAlias = tuple[Statement, ...]
"""Statements of which at least one holds."""

Kind: TypeAlias = Literal[
    "name", "integer", "pi", "trace", "member", "value", "region", "opaque", "inverse", "determinant",
    "matrix root", "block", "ones", "exp", "log", "root", "power", "parity", "phi", "gamma", "sin", "cos",
    "is zero", "is positive", "sum", "product", "expectation", "integral", "density",
] | type[Term]  # fmt: skip
"""The atoms that `normal.as_atom` makes of an operator have its class for their kind."""


@dataclass(eq=False)
class Atom:
    """What a generator or a letter stands for: an operator that the normal form does not look into."""

    kind: Kind
    label: Any
    """What tells it from others of its kind with equal arguments. For a trace, the word."""
    arguments: tuple[Form, ...]
    describe: Callable[[], Term]
    form: Form = field(default_factory=dict)

    @cached_property
    def term(self) -> Term:
        return self.describe()

    @cached_property
    def names(self) -> frozenset[Node]:
        return frozenset(free_names(self.term))

    @property
    def argument(self) -> Ratio:
        return self.arguments[0][""]


class Context(ABC):
    def __init__(self, budget: Budget, capacity: int) -> None:
        self.budget = budget
        self.ring = Ring(capacity)
        self.one, self.zero = self.ring.one, self.ring.zero
        self.alphabet = Alphabet()

        self.generators: dict[int, Atom] = {}
        self.letters: dict[str, Atom] = {}
        """A letter and its transpose share an atom, which stands for the one in its `form`."""
        self.atoms: dict[tuple[Kind, Hashable], list[Atom]] = {}
        self.lawful: set[str] = set()
        """The letters that have `registry.LetterLaws`."""
        self.merging: set[int] = set()
        """The exponentials and roots: two of them in one monomial become one."""

        self.rules: dict[str, Form] = {}
        self.unoriented: list[Form] = []
        """Forms that are zero, but whose leading coefficient may be zero too."""
        self.overlapped: set[tuple[str, str]] = set()
        self.solved: dict[int, tuple[int, Ratio]] = {}
        """g -> (k, value) says that g to the power k is the value."""
        self.vanishing: list[Poly] = []
        self.things_learnt = 0
        self.version = 0
        """It changes with anything that may let a scalar be simplified further."""

        self.signs: dict[str, tuple[Poly, int, list[int]]] = {}
        """A monic polynomial, the signs that it can have, and its generators."""
        self.semidefinite: list[tuple[Form, Dim]] = []
        self.nonzero: list[Form] = []
        self.written: list[tuple[Form, Form, Dim, bool]] = []
        """Sums and means as written: the body, the value, their size, and whether there may be no term."""
        self.symmetric: set[Node] = set()
        self.partitions: dict[Dim, tuple[Dim, ...]] = {}

        self.conditional: list[ForAll | ForEvery] = []
        """Quantified facts, which wait until they apply."""
        self.witnesses: dict[Term, set[Node]] = {}
        """The indices and points at which quantified facts are used, each with the names that call for it."""
        self.is_instantiating = False
        self.assumed: set[Statement] = set()
        self.random: set[Node] = set()
        self.independent: list[Independent] = []
        self.laws: dict[Node, Distributed] = {}
        self.conditions: dict[Given, None] = {}
        """Whatever a law or a mean has been conditional on."""
        self.ranges: list[TakesValues] = []
        self.dummies: dict[Hashable, Term] = {}
        self.probes: dict[Shape, Var] = {}
        """Names of which nothing is ever known."""
        self.doubts: list[Cases] = []
        self.is_thorough = False
        """Set once the quick attempt has failed: searches then go on after their first success."""

        self.forms: dict[Node, Form] = {}
        self.means: dict[Term, Form] = {}
        self.rewritten: dict[str, Form] = {}
        self.traces: dict[str, Ratio] = {}
        self.determinants: dict[Hashable, Ratio] = {}
        self.found_signs: dict[Hashable, int] = {}
        self.asking: set[Hashable] = set()
        """The questions of sign that are being answered, so that none waits on itself."""
        self.sign_effort: int | None = None

    @abstractmethod
    def assume(self, fact: Statement) -> None:
        """Take a statement as true."""

    @abstractmethod
    def meet(self, witness: Term, subject: Node) -> None:
        """Use at this index or point the quantified facts that share a name with `subject`."""

    @abstractmethod
    def search_sign(self, value: Ratio, depth: int) -> int:
        """The signs that a polynomial can have, after a search."""

    @abstractmethod
    def definiteness(self, form: Form, size: Dim) -> int:
        """POSITIVE if the matrix is found to be definite, NONNEGATIVE if semidefinite, and otherwise ANY."""

    @abstractmethod
    def merged(self, poly: Poly) -> Ratio | None:
        """The same value, with the `merging` atoms of each monomial merged. None if they are already."""

    @abstractmethod
    def clearing_unit(self, denominator: Poly) -> Ratio | None:
        """A value, not zero, that clears a denominator of the `merging` atoms that divide it."""

    @abstractmethod
    def is_random(self, node: Node) -> bool: ...

    def learn(self) -> None:
        """Something is new, so a sign that was found before may now be sharpened."""
        self.things_learnt += 1
        self.version += 1
        self.found_signs.clear()

    def forget_forms(self) -> None:
        """They are still true, but may now be simpler."""
        self.forms.clear()
        self.means.clear()
        self.determinants.clear()
        self.assumed.clear()

    def of_kind(self, *kinds: Kind) -> list[Atom]:
        return [atom for (kind, _), atoms in self.atoms.items() if kind in kinds for atom in atoms]

    def atom_of(self, poly: Poly) -> Atom | None:
        """The atom, if the polynomial is one generator."""
        if len(poly) != 1 or poly.total_degree() != 1 or poly.leading_coefficient() != 1:
            return None
        return self.generators[poly.degrees().index(1)]

    def atoms_in(self, form: Form) -> list[Atom]:
        found = [self.letters[letter] for word in form for letter in word]
        found += [self.generators[index] for value in form.values() for index in value.generators]
        return list(dict.fromkeys(found))
