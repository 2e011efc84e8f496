"""What is in force at a place in a document."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Literal

from stepcheck.reading.elaborate.constraints import Constraints, Setting
from stepcheck.reading.elaborate.names import SLOT
from stepcheck.reading.elaborate.shape_inference import pair_of
from stepcheck.reading.elaborate.symbols import Sort, Symbol, SymbolTable
from stepcheck.reading.prose.context import Quality
from stepcheck.span import Span
from stepcheck.terms import Statement

MAX_DEFINITIONS = 60
MAX_PER_NAME = 8

Origin = Literal["explicit", "text", "inferred", "earlier step"]


class Role(Enum):
    SHAPE = auto()
    DEFINITION = auto()
    LAW = auto()
    PROPERTY = auto()  # of a name, such as its sign: always passed to the judge
    CONSTANT = auto()  # said not to be random
    CONDITION = auto()  # passed to the judge when a step does not hold without it
    DERIVED = auto()  # follows from conditions
    DOUBTFUL = auto()  # the author may rely on it, but no proof may
    UNREAD = auto()  # something is said of these names that is not understood


STANDING = (Role.SHAPE, Role.DEFINITION, Role.LAW, Role.PROPERTY, Role.CONSTANT)
_IMPLIED_BY = {
    Quality.SYMMETRIC: (Quality.POSITIVE_DEFINITE, Quality.POSITIVE_SEMIDEFINITE, Quality.DIAGONAL),
    Quality.POSITIVE_SEMIDEFINITE: (Quality.POSITIVE_DEFINITE,),
    Quality.INVERTIBLE: (Quality.POSITIVE_DEFINITE, Quality.ORTHOGONAL),
}
_ONE_EACH = (Role.SHAPE, Role.DEFINITION, Role.LAW)


@dataclass(eq=False)
class Assumption:
    sheet: Constraints
    role: Role
    origin: Origin
    span: Span
    subject: str = ""  # the key of the name that it is about, if it is about one
    parameters: tuple[str, ...] = ()  # of a function that it defines
    part: int = 0
    paragraph: int = 0
    run: object = None  # the stack of rows that it belongs to
    last_paragraph: int | None = None  # for a case such as "if n = 1"
    last_statement: int | None = None  # for a condition that is written after its statement
    is_model: bool = False  # y = Xβ + ε, whose y stays fixed in a derivative
    is_provisional: bool = False  # taken from a theorem's statement
    in_theorem: bool = False  # supposed by the statement, and not only by its proof
    topic: Hashable = None  # such as the mean of X: a later fact on it replaces this one
    quality: Quality | None = None  # the word that it comes from
    is_inequality: bool = False
    is_withdrawn: bool = False
    built: dict[Hashable, Statement] = field(default_factory=dict)

    @property
    def is_explicit(self) -> bool:
        return self.origin == "explicit"


def quantities(symbols: Iterable[Symbol]) -> set[str]:
    return {symbol.key for symbol in symbols if symbol.sort not in (Sort.COUNT, Sort.INDEX)}


class Environment:
    def __init__(self, lexicon: SymbolTable) -> None:
        self.lexicon = lexicon
        self.part = 0
        self.paragraph = 0
        self.statement = 0
        self.restricted = -1  # the last paragraph with a condition on indices, such as i ≠ j
        self.in_proof = False
        self.labelled: dict[str, list[Assumption]] = defaultdict(list)
        self._single: dict[tuple[str, Role, bool], Assumption] = {}
        self._about: dict[tuple[str, bool], list[Assumption]] = defaultdict(list)
        self._explicit: dict[Assumption, None] = {}
        self._users: dict[str, list[Assumption]] = defaultdict(list)  # the definitions that mention a name
        self._topics: dict[Hashable, Assumption] = {}
        self._solved: list[Assumption] = []
        self.varying: set[tuple[str, str]] = set()  # a name, and a variable that the words say it depends on
        self.covariances: dict[str, bool] = {}  # names used in one, and whether it had to be definite
        self._recent: deque[Assumption] = deque(maxlen=MAX_PER_NAME)

    def new_part(self) -> None:
        """A value that was solved for belongs to its own problem, unless it has a name such as β̂."""
        self.part += 1
        self.varying.clear()
        self.lexicon.kinds.clear()
        self.lexicon.shapes.clear()
        self.lexicon.sizes = {}
        for fact in self._solved:
            self.withdraw(fact)
        self._solved.clear()

    def learn(self, sheet: Constraints, setting: Setting) -> None:
        """Remember how a sound step uses its names."""
        lexicon, shapes = self.lexicon, setting.shapes
        lexicon.sizes = setting.sizes
        heights = ((span, shapes.dim(size)) for span, size in sheet.unsized)
        lexicon.heights = {span: size for span, size in heights if not size.free_symbols & shapes.invented}
        for key, symbol in sheet.symbols.items():
            if symbol.sort not in (Sort.COUNT, Sort.INDEX) and (kind := shapes.kind(pair_of(key))):
                lexicon.kinds[key] = kind
                shape = shapes.shape(pair_of(key))
                lexicon.shapes[key] = tuple(
                    None if size.free_symbols & shapes.invented else size for size in shape
                )

    def is_mentioned(self, key: str) -> bool:
        """Whether the text of this part has said anything of the name."""
        return any(
            self.is_fresh(fact) and fact.role in STANDING for fact in self._about.get((key, False), ())
        )

    def introduce(self, symbol: Symbol) -> None:
        """A name that is described anew in a later part may no longer mean what it did."""
        keys = [symbol.key, symbol.stem if symbol.sort is Sort.FAMILY else f"{symbol.key}_{SLOT}"]
        for key in keys:
            for role in _ONE_EACH:
                if (fact := self._single.get((key, role, False))) and fact.part != self.part:
                    self.withdraw(fact)
            for fact in self._about.get((key, False), ()):
                if fact.part != self.part and fact.role is Role.PROPERTY:
                    fact.role = Role.DOUBTFUL
                elif fact.part != self.part:
                    self.withdraw(fact)

    def deny(self, key: str, quality: Quality) -> None:
        """No proof may use what the text said earlier and now takes back, or what would imply it."""
        denied = {quality, *_IMPLIED_BY.get(quality, ())}
        for fact in self._about.get((key, False), ()):
            if fact.quality in denied:
                fact.role = Role.DOUBTFUL

    def unsettle_users(self, key: str) -> None:
        """When a name gets a new value, it is not clear what becomes of those defined from the old one."""
        for fact in self._users.pop(key, []):
            if fact.subject != key and self.get(fact.subject, Role.DEFINITION) is fact:
                self.withdraw(fact)
                self.add(replace(fact, role=Role.UNREAD, is_withdrawn=False))

    def forget_unread(self, key: str) -> None:
        for fact in self._about.get((key, False), ()):
            if fact.role is Role.UNREAD:
                self.withdraw(fact)

    def get(self, key: str, role: Role) -> Assumption | None:
        """A name's shape, definition or law. An explicit one beats what the text says."""
        return self._single.get((key, role, True)) or self._single.get((key, role, False))

    def explicit_about(self, key: str) -> list[Assumption]:
        return [fact for fact in self._about.get((key, True), ()) if not fact.is_withdrawn]

    def explicit_laws_on(self, key: str) -> list[Assumption]:
        laws = (fact for fact in self._explicit if fact.role is Role.LAW and not fact.is_withdrawn)
        return [fact for fact in laws if key in fact.sheet.symbols]

    def is_constrained(self, key: str) -> bool:
        """Whether an equation in force ties this name to others."""
        facts = (
            fact
            for fact in self._about.get((key, False), ())
            if self.is_fresh(fact) and not (fact.is_withdrawn or fact.is_provisional)
        )
        tying = (fact for fact in facts if fact.role in (Role.CONDITION, Role.DERIVED, Role.PROPERTY))
        return any(len(fact.sheet.symbols) > 1 for fact in tying)

    def close_cases(self, case: Assumption) -> None:
        """ "If x < 0" ends the case "if x > 0", but not the other links of its own statement."""
        for key in case.sheet.symbols:
            for fact in self._about.get((key, False), ()):
                is_rival = fact.sheet.symbols.keys() == case.sheet.symbols.keys() and fact.run is not case.run
                if is_rival and fact.last_paragraph is not None:
                    fact.last_paragraph = -1

    def withdraw_at(self, *spans: Span) -> None:
        for fact in self._recent:
            if fact.span in spans:
                self.withdraw(fact)

    def add(self, fact: Assumption) -> Assumption:
        fact.part, fact.paragraph, fact.in_theorem = self.part, self.paragraph, not self.in_proof
        self._recent.append(fact)
        if fact.is_explicit:
            self._explicit[fact] = None
        if fact.role is Role.DEFINITION and not fact.is_explicit:
            for key in fact.sheet.symbols:
                self._users[key].append(fact)
        if fact.topic is not None:
            self.withdraw(self._topics.get((fact.topic, fact.is_explicit)))
            self._topics[fact.topic, fact.is_explicit] = fact
        if fact.role is Role.DEFINITION and fact.origin == "earlier step":
            name = fact.sheet.symbols[fact.subject].name
            self._solved += [] if name.name.accents or name.mark else [fact]
        if fact.role is not Role.DOUBTFUL:
            for key, is_definite in fact.sheet.covariances.items():
                self.covariances[key] = is_definite or self.covariances.get(key, False)
        if fact.role in _ONE_EACH:
            if replaced := self._single.get((fact.subject, fact.role, fact.is_explicit)):
                self._explicit.pop(replaced, None)
            self._single[fact.subject, fact.role, fact.is_explicit] = fact
            if fact.role is Role.DEFINITION:
                self.lexicon.defined.add(fact.subject)
            return fact
        symbols = fact.sheet.symbols if fact.role in STANDING else self.underlying(fact.sheet.symbols)
        keys = [fact.subject] if fact.subject else quantities(symbols.values()) or symbols
        for key in keys:
            about = self._about[key, fact.is_explicit]
            about[:] = [*(each for each in about if not each.is_withdrawn), fact]
            if not fact.is_explicit and len(about) > 3 * MAX_PER_NAME:
                standing = [each for each in about if each.role in STANDING][-MAX_PER_NAME:]
                about[:] = dict.fromkeys([*standing, *about[-MAX_PER_NAME:]])
        return fact

    def withdraw(self, fact: Assumption | None) -> None:
        if fact is None:
            return
        fact.is_withdrawn = True
        self._explicit.pop(fact, None)
        if self._single.get((fact.subject, fact.role, fact.is_explicit)) is fact:
            del self._single[fact.subject, fact.role, fact.is_explicit]
            if self.get(fact.subject, Role.DEFINITION) is None:
                self.lexicon.defined.discard(fact.subject)
            if fact.role is Role.SHAPE:
                self.lexicon.stated.discard(fact.subject)

    def forget_explicit(self) -> None:
        for fact in list(self._explicit):
            self.withdraw(fact)
            for key in fact.sheet.symbols:
                self._about.pop((key, True), None)
        self.lexicon.declared.clear()

    def is_fresh(self, fact: Assumption) -> bool:
        """Whether it belongs to the present theorem, exercise or section, and its case is not closed."""
        is_open = fact.last_paragraph is None or self.paragraph <= fact.last_paragraph
        is_open &= fact.last_statement is None or self.statement <= fact.last_statement
        return fact.is_explicit or (fact.part == self.part and is_open)

    def underlying(
        self, symbols: dict[str, Symbol], skipped: Collection[Assumption] = ()
    ) -> dict[str, Symbol]:
        """These names, those in their definitions, and so on."""
        found, pending, budget = dict(symbols), list(symbols), MAX_DEFINITIONS
        while pending and budget:
            fact = self.get(pending.pop(), Role.DEFINITION)
            if fact is not None and fact not in skipped:
                budget -= 1
                pending += [key for key in fact.sheet.symbols if key not in found]
                found = fact.sheet.symbols | found
        return found

    def is_within(self, fact: Assumption, keys: Collection[str]) -> bool:
        """Whether the fact speaks of none but these names, once definitions are unfolded."""
        names = quantities(self.underlying(fact.sheet.symbols).values())
        return all(key in keys or key in self.lexicon.defined for key in names)

    def facts_about(self, symbol: Symbol) -> list[Assumption]:
        keys = [symbol.key]
        if symbol.key not in self.lexicon.declared or symbol.sort is Sort.VARIABLE:
            # x_i may be an entry of x.
            keys.append(symbol.stem if symbol.name.slots else f"{symbol.stem}_{SLOT}")
        found = [fact for key in keys for role in _ONE_EACH if (fact := self.get(key, role))]
        return found + [
            fact for key in keys for kind in (True, False) for fact in self._about.get((key, kind), ())
        ]
