"""The reasons not to accuse a step that fails on numbers, in the order in which they are tried.

Each says how strong the grounds of a slip may be and still be outweighed by it. A caveat only weakens.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

from stepcheck import terms as t
from stepcheck.judge import Effort
from stepcheck.reading.elaborate import conventions
from stepcheck.reading.elaborate.names import factors_of, lone, operator_of, split
from stepcheck.reading.elaborate.symbols import Sort, Symbol
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.latex.syntax.printing import to_latex
from stepcheck.reading.prose.context import Cue, Remark
from stepcheck.reading.steps import chance
from stepcheck.reading.steps.attempts import UNSTATED
from stepcheck.reading.steps.environment import NOTATION, Role, quantities
from stepcheck.reading.steps.history import is_drawn
from stepcheck.reading.steps.implied import loose_heights
from stepcheck.reading.steps.links import EQUALS, Link
from stepcheck.reading.steps.misreading import may_be_entrywise
from stepcheck.reading.steps.patterns import is_literal, objective_of
from stepcheck.reading.steps.remainder import remainder
from stepcheck.reading.steps.sides import is_pinned, one_sided, unpinned
from stepcheck.reading.steps.slips import Grounds, Suspect
from stepcheck.reading.steps.statements import names_in
from stepcheck.reading.steps.unsaid import unsaid_givens
from stepcheck.reading.steps.up_to_constants import has_constant
from stepcheck.reading.steps.verify import under
from stepcheck.results.judgement import Verdict
from stepcheck.span import Span

_MOST_COMPARED = 40
_LINES_IN_SIGHT = 12
_SHORT = 3
_A_CONDITION = 12
"""The most nodes on the right of an equation that may be laid down without a word."""


class Excuse(NamedTuple):
    why: str
    missing: tuple[str, ...] = ()  # the givens that would settle the step


class Caveat(NamedTuple):
    name: str
    outweighs: Grounds
    test: Callable[[Suspect], Excuse | str | None]


def _doubtful_reading(suspect: Suspect) -> str | None:
    problem = suspect.problem
    reached = suspect.environment.underlying(problem.sheet.symbols)
    defining = [
        fact.sheet for fact in problem.facts if fact.role is Role.DEFINITION and fact.subject in reached
    ]
    doubts = (doubt for sheet in (problem.sheet, *defining) for doubt in sheet.doubts)
    return next((f"it fails as it was read, but {doubt}" for doubt in doubts), None)


def _other_reading(suspect: Suspect) -> str | None:
    reading = suspect.attempt.other_reading
    return reading and f"it fails as it was read, but may hold if {reading}"


def _unsaid_constant(suspect: Suspect) -> str | None:
    """ "+ const", or an undeclared "+ C", may take up other constants from line to line."""
    problem, lexicon = suspect.problem, suspect.environment.lexicon
    right = getattr(problem.claim, "right", None)
    is_free = "C" not in lexicon.declared and "C" not in lexicon.defined
    ends_in_c = is_free and isinstance(right, t.Add) and right.terms[-1] == t.Var("C")
    if ends_in_c or (has_constant(problem) and not problem.is_about_slopes):
        return "it is not said what the constant may depend on"
    return None


def _restricted_indices(suspect: Suspect) -> str | None:
    if suspect.problem.sheet.free_indices and suspect.environment.restricted == suspect.link.paragraph:
        return "it fails for some indices, but the condition on its indices is not understood"
    return None


def _unsized_constant(suspect: Suspect) -> str | None:
    if loose_heights(suspect.problem):
        return "it fails as it was read, but nothing says which size its $I$ or $\\mathbf{1}$ has"
    return None


def _unwritten_limits(suspect: Suspect) -> str | None:
    signs = (part for side in (suspect.link.left, suspect.link.right) if side for part in tree.walk(side))
    is_open = any(
        isinstance(part, tree.Scripted) and operator_of(part) in ("sum", "prod") and not part.sup
        for part in signs
    )
    sizes = [name for name in t.free_names(suspect.problem.claim) if isinstance(name, t.Count)]
    if is_open and sizes[1:] and not is_pinned(suspect.environment, suspect.problem):
        return "it fails as it was read, but a sum in it has no limits"
    return None


def _differentials(suspect: Suspect) -> str | None:
    def has_one(side: tree.Expr | None) -> bool:
        products = (
            (part.factors for part in tree.walk(side) if isinstance(part, tree.Product)) if side else ()
        )
        return any(to_latex(each[-2]) in ("d", r"\mathrm{d}") and split(each[-1]) for each in products)

    is_plain = t.kinds_in(suspect.problem.claim).isdisjoint((t.Integral, t.Gradient))
    if (
        is_plain
        and "d" not in suspect.environment.lexicon.declared
        and has_one(suspect.link.left)
        and has_one(suspect.link.right)
    ):
        return "differentials are not understood"
    return None


def _words_for_a_name(suspect: Suspect) -> str | None:
    """Words in a formula are as often a remark as a quantity."""
    words = (
        each
        for each in one_sided(suspect.environment, suspect.problem)
        if each.is_word and each.letter.islower()
    )
    return next((f"${each.shown}$ may be a remark, and no quantity" for each in words), None)


def _across_a_sentence(suspect: Suspect) -> str | None:
    link = suspect.link
    if (
        link.previous
        and link.previous.formula is not link.formula
        and not link.formula.display
        and link.sign != "="
    ):
        return "it is not clear what stands on its left"
    return None


def _unnamed_size(suspect: Suspect) -> str | None:
    odd = (each for each in one_sided(suspect.environment, suspect.problem) if each.key in conventions.SIZES)
    has_a_size = not t.kinds_in(suspect.problem.claim).isdisjoint((t.Det, t.Trace, t.NormalDensity))
    sized = has_a_size and not suspect.problem.setting.shapes.invented.isdisjoint(
        _sizes(suspect.problem.claim)
    )
    return next((f"it is not said what ${each.shown}$ is the size of" for each in odd if sized), None)


def _sizes(claim: t.Node) -> set[t.Dim]:
    return {name.dim for name in t.free_names(claim) if isinstance(name, t.Count)}


def _other_members(suspect: Suspect) -> str | None:
    """What was said of x_t may be meant for x_{t-1} too."""
    for fact in (*suspect.relevant.conditions, *suspect.relevant.doubtful, *suspect.problem.facts):
        families = {
            key for key, each in fact.sheet.symbols.items() if each.sort in (Sort.FAMILY, Sort.FUNCTION)
        }
        is_an_equation = fact.role not in NOTATION and not (
            fact.is_explicit or fact.is_inequality or fact.sheet.averaged
        )
        sides = [part for part in t.walk(suspect.problem.claim) if isinstance(part, t.Member | t.Apply)]
        is_shifted = any(isinstance(child, t.Add) for part in sides for child in part.children)
        if is_an_equation and families & suspect.differing and is_shifted:
            return f"it may rest on line {fact.span.line}, taken for other indices or arguments"
    return None


def _further_condition(suspect: Suspect) -> str | None:
    """An equation that conditions do not give may be one more, unless something says that it follows."""
    link = suspect.link
    is_said = link.is_derived or link.is_goal or Remark.STATIONARY in link.remarks or link.thread.is_stacked
    is_short = t.size_of(suspect.problem.claim.children[-1]) <= _A_CONDITION or is_drawn(suspect.attempt)
    if is_short and not is_said and _rests_on_conditions(suspect):
        return "it may be a further condition"
    return None


def _rests_on_conditions(suspect: Suspect) -> bool:
    link, problem = suspect.link, suspect.problem
    if (
        link.previous
        or link.in_arrow
        or problem.sheet.symbols.keys() <= suspect.environment.lexicon.declared.keys()
    ):
        return False
    equations = (
        fact
        for fact in problem.facts
        if isinstance(fact.topic, tree.Node) and not (fact.valued or fact.is_explicit or fact.is_inequality)
    )
    return (
        is_drawn(suspect.attempt)
        or any(equations)
        or any(fact.role is Role.CONDITION for fact in problem.facts)
    )


def _one_of_a_system(suspect: Suspect) -> str | None:
    """Equations listed together, each with a number on its right, need not follow from one another."""
    link, thread = suspect.link, suspect.link.thread
    rows = [
        other.links[-1]
        for other in (thread.above, thread.below)
        if other and other.links and other.formula is link.formula
    ]
    is_begun = thread.above is not None and suspect.history.verdict(thread.above.links[-1]) is Verdict.PROVED
    is_listed = any(is_literal(row.right) and (row.right != link.right) for row in rows) and is_literal(
        link.right
    )
    return (
        "it may be one of a system" if is_listed and not is_begun and _rests_on_conditions(suspect) else None
    )


def _guessed_chance(suspect: Suspect) -> str | None:
    givens = suspect.problem.givens.items()
    guessed = [given.subject for given, fact in givens if isinstance(given, t.Random) and fact is None]
    return (
        "nothing says which of its names are random"
        if guessed[1:] or (guessed and _has_calls(suspect))
        else None
    )


def _has_calls(suspect: Suspect) -> bool:
    return t.Apply in t.kinds_in(suspect.problem.claim)


def _objective_named(suspect: Suspect) -> str | None:
    """In "min J(w) = …" the equation is about J."""
    link = suspect.link
    return (
        "it may only name the objective"
        if link.left and not link.previous and objective_of(link.left, 0) and _names_a_function(link)
        else None
    )


def _names_a_function(link: Link) -> bool:
    *_, head, last = factors_of(link.left or link.right)
    return lone(head) is not None and isinstance(last, tree.Group)


def _permuted_index(suspect: Suspect) -> str | None:
    members = (part for part in t.walk(suspect.problem.claim) if isinstance(part, t.Member))
    indices = (
        index for member in members for index in member.indices if isinstance(index, t.Member | t.Apply)
    )
    return next((f"nothing says which values the index ${index}$ takes" for index in indices), None)


def _vanishing_terms(suspect: Suspect) -> str | None:
    """Terms that are simply dropped are mostly known to be zero."""
    left_over = remainder(suspect.problem.claim)
    if left_over is not None and any(
        side == t.as_term(0) or isinstance(side, t.Zero) for side in left_over.children
    ):
        return f"it follows if ${left_over}$"
    return None


def _prime_on_scalars(suspect: Suspect) -> str | None:
    parts = [part for part in t.walk(suspect.problem.claim) if isinstance(part, t.Term)]
    if any(isinstance(part, t.Transpose) for part in parts) and all(part.is_scalar for part in parts):
        return "it fails as it was read, but the prime may be a derivative"
    return None


def _cut_short(suspect: Suspect) -> str | None:
    return "it rests on more definitions than are followed" if suspect.relevant.is_cut_short else None


def _dropped_assumption(suspect: Suspect) -> str | None:
    near = (fact for fact in suspect.problem.dropped if suspect.environment.is_near(fact))
    bearing = (fact for fact in near if not suspect.differing.isdisjoint(fact.sheet.symbols))
    return next((f"its shapes do not fit those of line {fact.span.line}" for fact in bearing), None)


def _unread_description(suspect: Suspect) -> str | None:
    """Something was said of one of its names, such as its value, and not understood."""
    for fact in suspect.relevant.unread:
        has_a_law = suspect.environment.get(fact.subject, Role.LAW) and not suspect.problem.sheet.averaged
        is_outranked = (
            fact.subject in suspect.environment.lexicon.declared and not suspect.environment.is_near(fact)
        )
        if fact.subject in suspect.differing and not (has_a_law or is_outranked):
            return f"it fails under what was understood, but line {fact.span.line} was not"
    return None


def _unread_line(suspect: Suspect) -> str | None:
    near = (
        fact for fact in suspect.relevant.unread if suspect.environment.is_near(fact) and not fact.subject
    )
    bearing = (fact for fact in near if not suspect.differing.isdisjoint(fact.sheet.symbols))
    return next(
        (f"it fails under what was understood, but line {f.span.line} was not" for f in bearing), None
    )


def _other_logarithm(suspect: Suspect) -> str | None:
    is_said = suspect.history.has_other_logarithms or Remark.BASE_TWO in suspect.link.remarks
    if is_said and t.Log in t.kinds_in(suspect.problem.claim):
        return "it fails with natural logarithms, but the text speaks of another base"
    return None


def _unsaid_in_a_model(suspect: Suspect) -> Excuse | None:
    found = chance.caveat(suspect.problem)
    return found and Excuse(*found)


def _another_value(suspect: Suspect) -> str | None:
    """A name may get a second value for another case, with no word to say so."""
    link = suspect.link
    environment, old = suspect.environment, suspect.earlier_value
    if old is None or link.previous or link.sign not in EQUALS or is_drawn(suspect.attempt):
        return None
    known = environment.underlying(old.sheet.symbols).keys()
    now = environment.underlying(names_in(environment, link.right, link.ranges))
    is_unsaid = Cue.NEW_SUBJECT in link.cues or not link.formula.display or link.thread.is_stacked
    is_worked = link.is_derived or not link.remarks.isdisjoint((Remark.USED, Remark.DESCRIBES))
    if (is_unsaid and not is_worked) or (quantities(now.values()) - known and not suspect.strays):
        return f"it differs from this name's value on line {old.span.line}, and may be another case"
    return None


def _listed_values(suspect: Suspect) -> str | None:
    """Two short values that differ in a sign are two cases. A long formula is a copy gone wrong."""
    right = suspect.problem.claim.children[-1]
    is_short = t.size_of(right) <= _SHORT or not suspect.link.formula.display
    return _another_value(suspect) if is_short else None


def _inexact_words(suspect: Suspect) -> str | None:
    return "it is not exact, as the words near it say" if Remark.INEXACT in suspect.link.remarks else None


def _unsaid_given(suspect: Suspect) -> Excuse | None:
    missing = unsaid_givens(suspect.environment, suspect.attempt)
    return Excuse(UNSTATED, missing) if missing else None


def _unestablished_line(suspect: Suspect) -> str | None:
    """An earlier line that no proof may use would make it hold, or cannot be ruled out."""
    environment, relevant = suspect.environment, suspect.relevant
    bearing = [fact for fact in relevant.doubtful if not suspect.differing.isdisjoint(fact.sheet.symbols)]
    for facts in [*([fact] for fact in bearing), *[bearing] * (len(bearing) > 1)]:
        tried = under(
            environment, suspect.attempt, relevant.widened(suspect.problem.facts, facts), Effort.GLANCE
        )
        is_open = tried.verdict is Verdict.UNCHECKED and environment.is_within(facts[0], relevant.names)
        if tried.holds or tried.judgement.trials or (is_open and len(facts) == 1):
            return f"it rests on line {facts[0].span.line}, which is not established here"
    return None


def _unread_citation(suspect: Suspect) -> str | None:
    is_unknown = any(label not in suspect.environment.labelled for label in suspect.link.cites)
    return "it cites an equation that is not understood here" if is_unknown else None


def _hypothesis_in_words(suspect: Suspect) -> str | None:
    if Remark.HYPOTHESIS in suspect.link.remarks:
        return "it fails as it stands, but may rest on what the words near it say"
    return None


def _unexplained_bar(suspect: Suspect) -> str | None:
    """A bar that stands for one plain mean has been tried as that. Others may be means of groups."""
    names = unpinned(suspect.environment, suspect.problem, suspect.problem.claim)
    bars = [each for each in names if "bar" in each.name.name.accents and each.key in suspect.differing]
    is_grouped = any(each.name.slots for each in bars) and any(
        map(_sums_members, t.walk(suspect.problem.claim))
    )
    return f"nothing says what ${bars[0].shown}$ is the mean of" if is_grouped else None


def _sums_members(node: t.Node) -> bool:
    return isinstance(node, t.Sum) and not t.kinds_in(node.body).isdisjoint((t.Member, t.Entry))


def _kindred_names(suspect: Suspect) -> str | None:
    if is_drawn(suspect.attempt):
        return None
    names = unpinned(suspect.environment, suspect.problem, suspect.problem.claim)[:_MOST_COMPARED]
    for one, other in combinations(names, 2):
        if _are_kin(one, other) and {one.key, other.key} & suspect.differing:
            return f"nothing says how ${one.shown}$ and ${other.shown}$ are related"
    return None


def _are_kin(one: Symbol, other: Symbol) -> bool:
    """As x_i and X, or β and its estimate. A bar is not counted: it has been tried as the mean."""
    if not {one.sort, other.sort} <= {Sort.VARIABLE, Sort.FAMILY}:
        return False
    has_family = Sort.FAMILY in (one.sort, other.sort)
    if one.letter.lower() != other.letter.lower() or one.name.outline == other.name.outline:
        return False
    is_mean = has_family and "bar" in one.name.name.accents + other.name.name.accents
    return not is_mean and (has_family or one.letter == other.letter)


def _entrywise(suspect: Suspect) -> str | None:
    judgement = suspect.attempt.judgement
    if (
        judgement.misfit
        and may_be_entrywise(judgement.misfit)
        and not is_pinned(suspect.environment, suspect.problem)
    ):
        return f"{judgement.why}, unless it is meant entry by entry"
    return None


def _row_for_a_column(suspect: Suspect) -> str | None:
    misfit = suspect.attempt.judgement.misfit
    if misfit is None or misfit.node != suspect.problem.claim or len(misfit.parts) != 2:
        return None
    left, right = (part.shape for part in misfit.parts)
    is_declared = not suspect.problem.symbols.keys().isdisjoint(suspect.environment.lexicon.declared)
    return (
        "one side is a row, and the other a column"
        if left == right.transposed and t.ONE in left and not is_declared
        else None
    )


def _new_name(suspect: Suspect) -> str | None:
    misfit, link = suspect.attempt.judgement.misfit, suspect.link
    if misfit and misfit.node == suspect.problem.claim and not link.previous and suspect.names_its_left:
        return "its left side has had another shape, and may be a new name"
    return None


def _old_shape(suspect: Suspect) -> str | None:
    stated = (fact for fact in suspect.problem.facts if fact.role in (Role.SHAPE, Role.DEFINITION))
    old = (
        fact
        for fact in stated
        if not fact.is_explicit and not _is_close(fact.span, suspect.link.relation.span)
    )
    return next((f"its shapes do not fit those of line {fact.span.line}" for fact in old), None)


def _is_close(earlier: Span, later: Span) -> bool:
    return earlier.shares_source(later) and abs(later.line - earlier.line) <= _LINES_IN_SIGHT


AGAINST_REFUTING = (
    Caveat("doubtful reading", Grounds.PINNED, _doubtful_reading),
    Caveat("other reading", Grounds.PINNED, _other_reading),
    Caveat("unsaid constant", Grounds.PINNED, _unsaid_constant),
    Caveat("restricted indices", Grounds.PINNED, _restricted_indices),
    Caveat("unsized constant", Grounds.PINNED, _unsized_constant),
    Caveat("prime on scalars", Grounds.PINNED, _prime_on_scalars),
    Caveat("cut short", Grounds.PINNED, _cut_short),
    Caveat("unread description", Grounds.PINNED, _unread_description),
    Caveat("other logarithm", Grounds.PINNED, _other_logarithm),
    Caveat("unsaid in a model", Grounds.SIGN, _unsaid_in_a_model),
    Caveat("across a sentence", Grounds.SIGN, _across_a_sentence),
    Caveat("differentials", Grounds.SIGN, _differentials),
    Caveat("words for a name", Grounds.SIGN, _words_for_a_name),
    Caveat("one of a system", Grounds.SIGN, _one_of_a_system),
    Caveat("listed values", Grounds.SIGN, _listed_values),
    Caveat("another value", Grounds.EDIT, _another_value),
    Caveat("further condition", Grounds.EDIT, _further_condition),
    Caveat("dropped assumption", Grounds.EDIT, _dropped_assumption),
    Caveat("unwritten limits", Grounds.EDIT, _unwritten_limits),
    Caveat("inexact words", Grounds.EDIT, _inexact_words),
    Caveat("hypothesis in words", Grounds.EDIT, _hypothesis_in_words),
    Caveat("unsaid given", Grounds.EDIT, _unsaid_given),
    Caveat("unnamed size", Grounds.EDIT, _unnamed_size),
    Caveat("objective named", Grounds.EDIT, _objective_named),
    Caveat("permuted index", Grounds.EDIT, _permuted_index),
    Caveat("other members", Grounds.EDIT, _other_members),
    Caveat("unestablished line", Grounds.EDIT, _unestablished_line),
    Caveat("unread line", Grounds.NEIGHBOURS, _unread_line),
    Caveat("unread citation", Grounds.NEIGHBOURS, _unread_citation),
    Caveat("guessed chance", Grounds.SAME_NAMES, _guessed_chance),
    Caveat("unexplained bar", Grounds.SAME_NAMES, _unexplained_bar),
    Caveat("vanishing terms", Grounds.SAME_NAMES, _vanishing_terms),
    Caveat("kindred names", Grounds.SAME_NAMES, _kindred_names),
)
AGAINST_A_MISFIT = (
    Caveat("other reading", Grounds.PINNED, _other_reading),
    Caveat("entry by entry", Grounds.PINNED, _entrywise),
    Caveat("row for a column", Grounds.PINNED, _row_for_a_column),
    Caveat("new name", Grounds.EDIT, _new_name),
    Caveat("old shape", Grounds.SAME_NAMES, _old_shape),
)
