"""The givens of a whole document, made to agree with one another so that they can be saved as a given file.

Each step was read with the most general shapes that fit it alone. Here those are narrowed to fit all steps.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from stepcheck import terms
from stepcheck.reading.elaborate.shape_inference import Same, Several, Shapes, Size, pair_of
from stepcheck.reading.elaborate.symbols import SymbolTable
from stepcheck.reading.steps.attempts import Attempt
from stepcheck.reading.steps.environment import Role
from stepcheck.reading.steps.findings import declared, given_of
from stepcheck.reading.steps.instantiation import Problem
from stepcheck.reading.steps.scopes import Extent
from stepcheck.results.document import Given
from stepcheck.terms import Statement


def document_givens(lexicon: SymbolTable, attempts: Sequence[Attempt]) -> tuple[Given, ...]:
    sound = (
        attempt
        for attempt in attempts
        if not attempt.verdict.is_wrong and not (attempt.claim and attempt.claim.is_local)
    )
    problems = [attempt.problem for attempt in sound if attempt.problem is not None]
    shapes = _Agreed()
    for number, problem in enumerate(problems):
        shapes.add(number, problem)
    statements: dict[str, tuple[Given, str]] = {}
    for problem in problems:
        for statement, subject in _lasting(problem):
            names = terms.free_names(statement)
            if not any(getattr(name, "name", "") in shapes.disputed for name in names):
                given = given_of(problem, statement)
                statements.setdefault(given.latex, (given, subject))
    values = Counter(subject for _, subject in statements.values())
    lasting = (given for given, subject in statements.values() if not subject or values[subject] == 1)
    return (*shapes.declarations(lexicon), *lasting)


def _lasting(problem: Problem) -> Iterator[tuple[Statement, str]]:
    """The statements that hold throughout, each with the name that it gives a value or a law, if any."""
    invented = problem.setting.shapes.invented
    for statement, fact in problem.givens.items():
        # A law and a vector of ones are printed with their size.
        parts = (part for part in terms.walk(statement) if isinstance(part, terms.Ones | terms.Normal))
        sizes = (
            size for part in parts for size in (part if isinstance(part, terms.Term) else part.mean).shape
        )
        if any(size.letters & invented for size in sizes):
            continue
        if fact is None:
            if isinstance(statement, terms.Relation) and isinstance(statement.left, terms.Var):
                yield statement, ""
        elif fact.is_explicit or (
            fact.role is Role.PROPERTY
            and fact.extent not in (Extent.CASE, Extent.STATEMENT)
            and not fact.topic
        ):
            yield statement, ""
        elif (
            fact.role in (Role.DEFINITION, Role.LAW)
            and fact.origin == "text"
            and not (fact.is_model or fact.parameters)
        ):
            yield statement, fact.subject


class _Agreed:
    def __init__(self) -> None:
        self.disputed: set[str] = set()  # the names that have two shapes
        self._shapes = Shapes({})
        self._names: dict[str, tuple[terms.Var | terms.Family, Given | None]] = {}
        self._derived: set[str] = set()  # entries and defined names, whose shapes follow from others

    def add(self, number: int, problem: Problem) -> None:
        setting = problem.setting
        told = {fact.subject: fact for fact in problem.facts if fact.role is Role.SHAPE}
        for key, symbol in problem.symbols.items():
            name = setting.name(symbol)
            if not isinstance(name, terms.Var | terms.Family):
                continue
            if key in setting.entries or (key in setting.known and key not in told):
                self._derived.add(name.name)
            clashes = self._shapes.clashes
            sizes: list[Size] = [
                (number, size) if size.letters & setting.shapes.invented else size for size in name.size
            ]
            self._shapes.add(map(Same, pair_of(name.name), sizes))
            if self._shapes.clashes > clashes:
                self.disputed.add(name.name)
            if name.name not in self._names or (key in told and self._names[name.name][1] is None):
                fact = told.get(key)
                self._names[name.name] = name, Given("", fact.origin, fact.span) if fact else None

    def declarations(self, lexicon: SymbolTable) -> Iterator[Given]:
        shapes = self._shapes
        sizes = [size for spelling in self._names for size in pair_of(spelling)]
        shapes.add([Several(size) for size in sizes if not shapes.is_stated((size, size))])
        shapes.finish(sizes, (), lexicon.spare_sizes())
        for spelling, (name, told) in self._names.items():
            if spelling not in self.disputed and spelling not in self._derived:
                latex = declared(type(name)(spelling, shapes.shape(pair_of(spelling))))
                yield replace(told, latex=latex) if told else Given(latex, "inferred")
