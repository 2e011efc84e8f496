"""What is random, by which law, and what is independent of what."""

from __future__ import annotations

from collections.abc import Iterable

from stepcheck import terms as t
from stepcheck.proof.core import normal, signs, to_term
from stepcheck.proof.core.context import Context


def sources(ctx: Context, node: t.Node) -> list[t.Node]:
    """The random names and members on which a value depends. A family stands for any of its members."""
    if ctx.random.isdisjoint(t.free_names(node)):
        return []
    match node:
        case t.Expectation():
            return []
        case t.Var() | t.Family():
            return [node]
        case t.Member(_, indices) if not any(sources(ctx, index) for index in indices):
            return [node]
    bound = set(t.binding(node)[0])
    found = [source for child in node.children for source in sources(ctx, child)]
    return list(
        dict.fromkeys(
            s.family if isinstance(s, t.Member) and bound & set(t.free_names(s)) else s for s in found
        )
    )


def name_of(source: t.Node) -> t.Node:
    return source.family if isinstance(source, t.Member) else source


def are_independent(ctx: Context, group: Iterable[t.Node]) -> bool:
    """Whether different names among these, and different members of their families, are independent."""
    names = {name_of(source) for source in group}
    return any(names <= stated for stated in ctx.independent)


def law_of(ctx: Context, source: t.Node) -> t.Moments | t.ChiSquare | None:
    if isinstance(source, t.Member):
        for index in source.indices:
            ctx.meet(index, source.family)
        source = _canonical(ctx, source)
    return ctx.laws.get(source) if isinstance(source, t.Var | t.Member) else None


def _canonical(ctx: Context, member: t.Member) -> t.Member:
    return t.Member(
        member.family, tuple(to_term.of_scalar(ctx, normal.scalar(ctx, i)) for i in member.indices)
    )


def assume(ctx: Context, given: t.Distributed) -> None:
    """A law whose parameters are random is one given other names, which is not handled."""
    subject, law = given.subject, given.law
    if isinstance(law, t.Moments):
        ctx.assume(t.semidefinite(law.covariance))
        mean, covariance = law.mean, law.covariance
    else:
        signs.restrict(ctx, normal.scalar(ctx, subject), signs.NONNEGATIVE)
        mean, covariance = law.degrees, law.degrees * 2
    if not ctx.random or sources(ctx, law):
        return
    subject = _canonical(ctx, subject) if isinstance(subject, t.Member) else subject
    if ctx.laws.setdefault(subject, law) != law or sources(ctx, subject) != [subject]:
        ctx.assume(t.equal(t.Expectation(subject), mean))
        ctx.assume(t.equal(t.Variance(subject), covariance))
