"""What is wrong beside the route: a false reason or side calculation, and a key step that is assumed.

A false equation may be a condition, which claims nothing. It is a fault only on evidence that it was claimed.
"""

from collections.abc import Iterator
from dataclasses import replace

from stepcheck import terms as t
from stepcheck.grading.alignment.route import Hop, Route
from stepcheck.grading.alignment.working import Working
from stepcheck.grading.links import is_zero, judged, judgement_of, repaired, sign_of
from stepcheck.grading.similarity.forms import NAME
from stepcheck.reading import WrittenLine
from stepcheck.results.judgement import Judgement, Verdict


def faults(route: Route, working: Working) -> Iterator[Hop]:
    yield from _assumed(route, working)
    has_slip = any(hop.state == "slip" for hop in route.hops)
    judged_lines = [hop.line for hop in route.hops if hop.state != "unknown"]
    taken = {*judged_lines, *route.restated, *(hop.line for hop in route.faults)}
    used = {aside.line for aside in route.asides}
    for above, line in zip([None, *working.lines], working.lines, strict=False):
        if line in taken or line in used or not _may_be_claimed(line):
            continue
        is_side_work = _is_about_a_part(line, route, working) or (line.is_stacked and above in used)
        # A slip on the side is charged where the route takes it up.
        if is_side_work and has_slip:
            continue
        is_claimed = is_side_work or _is_put_as_reason(line, working) or _is_put_as_identity(line, working)
        if is_claimed and (hop := _false(line, route, working)):
            yield hop


def is_suspect(line: WrittenLine, route: Route, working: Working) -> bool:
    """Whether it is an equation between expressions in the question's names, and is false as it was read."""
    if not line.readings or line.definition is not None or sign_of(line.readings[0]) != "=":
        return False
    is_value = line.position == "opens" and any(
        len(_written(s, working)) < 2 for s in (line.left, line.right) if s
    )
    if (
        is_value
        or working.undefined_names(line.readings[0])
        or any(hop.line is line for hop in route.faults[:1])
    ):
        return False
    return _false(line, route, working) is not None


def _assumed(route: Route, working: Working) -> Iterator[Hop]:
    """A true statement that rewrites a part of the route, and is nowhere shown."""
    key, lines = working.matcher.key, list(dict.fromkeys(aside.line for aside in route.asides))
    shown = {key(line.left) for line in lines if line.stance != "assumed" and line.left is not None}
    for line in lines:
        is_needed = line.left is not None and key(line.left) not in shown and not working.is_trivial(line)
        if is_needed and working.holds(line.readings[0]):
            judgement = Judgement(Verdict.ASSUMED, "it is assumed, though the question does not give it")
            yield Hop(line, line.right, line.readings[0], judgement, "assumed")


def _may_be_claimed(line: WrittenLine) -> bool:
    if not line.readings or line.definition is not None or line.doubt or sign_of(line.readings[0]) != "=":
        return False
    return line.stance == "reason" or (
        line.stance == "claimed" and not any(map(is_zero, (line.left, line.right)))
    )


def _is_put_as_reason(line: WrittenLine, working: Working) -> bool:
    """Whether it is given as a reason. A value for a scalar, or a derivative set to 0, is a condition."""
    assert line.left is not None and line.right is not None
    if line.stance != "reason" or {*working.undefined_names(line.left)} != {
        *working.undefined_names(line.right)
    }:
        return False
    is_setting = line.left.is_scalar and len(_written(line.left, working)) < 2
    is_stationary = isinstance(line.left, t.Gradient) and is_zero(line.right)
    return not (is_setting or is_stationary)


def _is_about_a_part(line: WrittenLine, route: Route, working: Working) -> bool:
    """Whether it rewrites a part of the route. A lone name is no part: it may be getting a new meaning."""
    if line.left is None or not _written(line.left, working)[1:] or not line.right:
        return False
    if not _written(line.right, working) or working.undefined_names(line.readings[0]):
        return False
    return any(working.matcher.is_part(line.left, node) for node in route.known_nodes)


def _is_put_as_identity(line: WrittenLine, working: Working) -> bool:
    """Whether both sides have the same names, and it is a reason, or a link of a chain, or nearly true."""
    assert line.left is not None and line.right is not None
    if set(_written(line.left, working)) != set(_written(line.right, working)):
        return False
    if line.stance == "reason" or line.position == "continues":
        return True
    if working.holds(line.readings[0]):
        return False
    return repaired(line.readings[0], working.givens, small_only=True) is not None


def _written(term: t.Term, working: Working) -> list[str]:
    return [part.head for part in working.matcher.exact(term).walk() if part.head.startswith(NAME)]


def _false(line: WrittenLine, route: Route, working: Working) -> Hop | None:
    """The line as a slip, if it is false. A rule in new letters may rest on an unsaid hypothesis."""
    claim, judgement = judged(line.readings, working.givens)
    if not judgement.verdict.is_wrong:
        return None
    premises = (node for node in route.nodes if isinstance(node, t.Statement))
    if any(working.holds(t.Implies(premise, claim)) for premise in premises):
        return None
    if undefined := working.undefined_names(claim):
        squares = (
            n for n in undefined if isinstance(n, t.Var) and n.shape.rows == n.shape.cols and not n.is_scalar
        )
        usual = (*working.givens, *map(t.definite, squares))
        mended = repaired(claim, working.givens)
        if judgement.misfit or not judgement_of(claim, usual).verdict.is_wrong or line.stance != "reason":
            return None
        if mended is not None and mended.kind == "hypothesis":
            return None
    return replace(working.as_written(line), claim=claim, judgement=judgement, state="slip")
