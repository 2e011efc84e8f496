"""Explicit givens: reading them, keeping the right ones in force, and replacing those that conflict."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

from stepcheck import terms
from stepcheck.errors import InputError
from stepcheck.judge import judge
from stepcheck.reading.elaborate.constraints import NotRead
from stepcheck.reading.elaborate.names import lone, split
from stepcheck.reading.elaborate.relations import OPPOSITES
from stepcheck.reading.elaborate.symbols import Sort
from stepcheck.reading.latex.source.document import GivenComment
from stepcheck.reading.latex.source.statements import GivenLine
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.latex.syntax.ranges import listed
from stepcheck.reading.steps.environment import Assumption, Environment, Role, quantities
from stepcheck.reading.steps.instantiation import instantiate
from stepcheck.reading.steps.relevant_assumptions import Claim, RelevantAssumptions
from stepcheck.reading.steps.statements import Recorder, apart, independent, names_in, random
from stepcheck.results.judgement import Verdict

_DECLARING = (r"\in", ":=", r"\sim", r"\succ", r"\succeq")


class ExplicitGivens:
    def __init__(self, environment: Environment, from_files: Sequence[GivenLine]) -> None:
        self._environment = environment
        self._from_files = from_files
        self._comments: list[GivenComment] = []
        self._edges = sorted(
            {edge for each in from_files if each.lines for edge in (each.lines[0], each.lines[1] + 1)}
        )
        self._stretch = -1
        for edge in reversed([0, *self._edges]):
            self.move_to(edge)

    def move_to(self, line: int) -> None:
        """Put in force the givens for this source line. A file's unusable given is an `InputError`."""
        stretch = bisect_right(self._edges, line)
        if stretch == self._stretch:
            return
        self._stretch = stretch
        self._environment.forget_explicit()
        active = [
            GivenComment(each.clauses, each.text, each.span)
            for each in self._from_files
            if each.lines is None or each.lines[0] <= line <= each.lines[1]
        ]
        for given, error in self._add(active):
            raise InputError(f"{error.span or given.span}: this given cannot be used: {error.reason}")
        self._add(self._comments)

    def add_comments(self, comments: Sequence[GivenComment]) -> list[tuple[GivenComment, NotRead]]:
        """Those that cannot be used are returned, and no step on their names will be accused."""
        failures = self._add(comments)
        self._comments += comments if self._edges else ()
        for given, _ in failures:
            fact = Recorder(self._environment, "text", given.span).unread(*given.clauses)
            for key in quantities(fact.constraints.symbols.values()):
                self._environment.assume(replace(fact, subject=key))
        return failures

    def _add(self, givens: Sequence[GivenComment]) -> list[tuple[GivenComment, NotRead]]:
        for given in givens:
            for clause in given.clauses:
                self._declare(
                    Recorder(self._environment, "explicit", given.span, _ranges(given, clause)), clause
                )
        failures = []
        for given in givens:
            try:
                if not any(clause.chain.relations or _in_words(clause) for clause in given.clauses):
                    raise next(_faults(given.clauses), NotRead("it states no relation"))
                for clause in given.clauses:
                    recorder = Recorder(self._environment, "explicit", given.span, _ranges(given, clause))
                    for fact in list(self._facts(recorder, clause)):
                        self._put(fact)
            except NotRead as error:
                failures.append((given, error))
        return failures

    def _declare(self, recorder: Recorder, clause: tree.Clause) -> None:
        """Register what a given is about before any is read, since a declaration beats a built-in name."""
        sides, relations, declared = (
            clause.chain.sides,
            clause.chain.relations,
            self._environment.lexicon.declared,
        )
        if not relations:
            return
        sign = relations[0].sign
        if sign == r"\to" and clause.prefix and (name := lone(clause.prefix)):
            declared[self._environment.lexicon.resolve(name, {}, "()")[0].key] = Sort.FUNCTION
        for node in listed(sides[0]):
            if isinstance(node, tree.Transpose) and sign in (r"\in", ":=") and (name := lone(node.base)):
                declared[name.primed.plain] = Sort.VARIABLE
            declares = sign in _DECLARING or (lone(node) and sign in ("<", ">", r"\le", r"\ge", r"\ne"))
            if declares and (sign in (r"\in", ":=") or split(node)):
                for subject, _ in recorder.subjects(node):
                    symbol = subject.symbol
                    is_real = sign == r"\in" and symbol.sort is Sort.COUNT and _is_reals(sides[1])
                    is_count = sign == r"\in" and symbol.sort is Sort.VARIABLE and _is_naturals(sides[1])
                    declared[symbol.key] = (
                        Sort.VARIABLE if is_real else Sort.COUNT if is_count else symbol.sort
                    )

    def _facts(self, recorder: Recorder, clause: tree.Clause) -> Iterator[Assumption]:
        for error in _faults([clause]):
            raise error
        chain = clause.chain
        if _in_words(clause) == "independent":
            yield recorder.fact(Role.PROPERTY, independent(listed(chain.sides[0])))
        elif _in_words(clause):
            yield from (recorder.fact(Role.PROPERTY, random(node)) for node in listed(chain.sides[0]))
        for left, relation, right in zip(chain.sides, chain.relations, chain.sides[1:], strict=False):
            sign = relation.sign
            if sign == "=:":
                left, sign, right = right, ":=", left
            if sign == r"\in":
                yield from recorder.membership(_unprimed(left), right)
            elif sign == r"\to" and clause.prefix is not None:
                value = tree.Product(
                    (clause.prefix, tree.Group("(", (left,), span=left.span)), span=left.span
                )
                yield from recorder.membership(value, right)
            elif sign == r"\sim":
                yield from recorder.laws(left, relation, right)
            elif sign == r"\perp":
                yield recorder.fact(Role.PROPERTY, apart(left, right))
            elif sign == ":=" or (sign in ("=", r"\equiv") and self._defines(recorder, left, right)):
                if not (definitions := recorder.definitions(left, right)):
                    raise NotRead("only a name or a function can be defined", left.span)
                yield from definitions
            else:
                fact = recorder.hypothesis(left, sign, right, Role.PROPERTY)
                yield replace(fact, topic=(left, sign, right, tuple(recorder.ranges)))

    def _defines(self, recorder: Recorder, left: tree.Expr, right: tree.Expr) -> bool:
        subject = next((subject for subject, _ in recorder.subjects(left)), None)
        if subject is None or subject.symbol.letter == "I" or (subject.parameters and not lone(left)):
            return False
        key, environment = subject.symbol.key, self._environment
        names = environment.underlying(names_in(environment, right, recorder.ranges))
        old = environment.get(key, Role.DEFINITION)
        has_value = (old and old.is_explicit and quantities(names.values())) or environment.get(key, Role.LAW)
        return key not in names and not has_value

    def _put(self, fact: Assumption) -> None:
        environment = self._environment
        for key, symbol in fact.constraints.symbols.items():
            if fact.role is not Role.DEFINITION or key == fact.subject or symbol.sort is Sort.COUNT:
                environment.lexicon.declared.setdefault(key, symbol.sort)
        if fact.role is Role.SHAPE:
            environment.forget_unread(fact.subject)
        if fact.role is Role.UNREAD:
            fact = replace(fact, origin="text")
        elif fact.role is not Role.SHAPE:
            self._require_fit(fact)
        if fact.role in (Role.DEFINITION, Role.LAW):
            rival = environment.get(
                fact.subject, Role.LAW if fact.role is Role.DEFINITION else Role.DEFINITION
            )
            # A law that begins at some line of the document also replaces what the text said before it.
            is_overruled = rival is not None and self._begins_after(fact, rival)
            environment.withdraw(rival if rival and (rival.is_explicit or is_overruled) else None)
        if fact.role in (Role.PROPERTY, Role.DEFINITION):
            for old in self._rivals(fact):
                if self._conflict(old, fact):
                    environment.withdraw(old)
        if fact.role is Role.LAW and (value := environment.get(fact.subject, Role.DEFINITION)):
            environment.withdraw(None if value.is_explicit else value)
        environment.assume(fact)

    def _begins_after(self, law: Assumption, definition: Assumption) -> bool:
        if law.role is not Role.LAW or law.span is None or definition.span is None:
            return False
        stated = (each for each in self._from_files if each.span.line == law.span.line)
        return any(each.lines and each.lines[0] > definition.span.line for each in stated)

    def _shapes(self, *facts: Assumption) -> list[Assumption]:
        found = (self._environment.get(key, Role.SHAPE) for fact in facts for key in fact.constraints.symbols)
        return [fact for fact in dict.fromkeys(found) if fact and fact.is_explicit]

    def _require_fit(self, fact: Assumption) -> None:
        relevant = RelevantAssumptions(
            self._environment, fact.constraints, Claim(lambda constraints: constraints.preterm)
        )
        sizes = [each for each in relevant.standing if _is_size(each)]
        misfit = instantiate(self._environment, fact.constraints, [*self._shapes(fact), *sizes]).claim.misfit
        if misfit:
            shapes = " and ".join(f"${part}$ is {part.shape}" for part in misfit.parts)
            raise NotRead(f"{misfit.problem}, but {shapes}")

    def _rivals(self, fact: Assumption) -> list[Assumption]:
        """The earlier givens about just the same names."""
        names = _about(fact)
        key = min(names, default="")
        rivals = [*self._environment.explicit_about(key), self._environment.get(key, Role.DEFINITION)]
        return [
            old
            for old in rivals
            if old and old.is_explicit and old.span != fact.span and _about(old) == names
        ]

    def _conflict(self, old: Assumption, new: Assumption) -> bool:
        problem = instantiate(self._environment, new.constraints, [*self._shapes(new), old])
        earlier = next((given for given, fact in problem.givens.items() if fact is old), None)
        if earlier is None:
            return False
        before, after = (_as_relation(terms.unquantified(each)) for each in (earlier, problem.claim))
        if before is None or after is None:
            return False
        if before.operator == after.operator == "=" and before.left == after.left:
            return before.right != after.right
        for one, other in ((before, after), (after, before)):
            if one.operator in OPPOSITES and (one.left.is_scalar or one.operator == "!="):
                denial = terms.Relation(one.left, OPPOSITES[one.operator], one.right)
                if judge(denial, [other]).verdict is Verdict.PROVED:
                    return True
        return False


def _in_words(clause: tree.Clause) -> str:
    r"""The last word of `X, Y \text{ are independent}` or `X \text{ is random}`, as these are printed."""
    words = clause.after.removeprefix("is ").removeprefix("are ")
    return words if words in ("independent", "random") and not clause.chain.relations else ""


def _about(fact: Assumption) -> set[str]:
    return quantities(fact.constraints.symbols.values()) or set(fact.constraints.symbols)


def _as_relation(statement: terms.Statement) -> terms.Relation | None:
    if isinstance(statement, terms.Define):
        return terms.equal(statement.subject, statement.value)
    return statement if isinstance(statement, terms.Relation) else None


def _is_size(fact: Assumption) -> bool:
    return fact.role is Role.DEFINITION and fact.constraints.symbols[fact.subject].sort is Sort.COUNT


def _ranges(given: GivenComment, clause: tree.Clause) -> tuple[tree.Range, ...]:
    """A range at the end of a given belongs to all its statements."""
    return clause.ranges or given.clauses[-1].ranges


def _faults(clauses: Sequence[tree.Clause]) -> Iterator[NotRead]:
    for clause in clauses:
        for side in clause.chain.sides:
            if isinstance(side, tree.Unparsed):
                yield NotRead(side.reason, side.culprit)
        if clause.lead is not None:
            yield NotRead("an implication cannot be a given", clause.lead.span)


def _unprimed(subjects: tree.Expr) -> tree.Expr:
    """x' in a declaration is a name."""

    def named(node: tree.Expr) -> tree.Expr:
        if isinstance(node, tree.Transpose):
            return tree.Scripted(node.base, None, tree.Symbol(r"\prime", span=node.span), span=node.span)
        return node

    items = tuple(map(named, listed(subjects)))
    return tree.Group("", items, (",",) * (len(items) - 1), span=subjects.span) if items[1:] else items[0]


def _is_reals(space: tree.Expr) -> bool:
    return any(isinstance(part, tree.Name) and part.text == "R" for part in tree.walk(space))


def _is_naturals(space: tree.Expr) -> bool:
    return isinstance(space, tree.Name) and space.text == "N"
