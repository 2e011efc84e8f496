"""Claims that something has a given law.

X'AX + 2b'X + c is a chi-square if it is (X - μ)'A(X - μ) and ΣAΣAΣ = ΣAΣ; it has tr AΣ degrees of freedom.
So is such a form in a whole sample, whose members are the blocks of X.
Independent chi-squares add, and the ratio of two, each over its degrees of freedom, has the F law.
A standard normal over the root of an independent chi-square over its degrees of freedom has the t law.
"""

from __future__ import annotations

from itertools import permutations

from stepcheck import terms as t
from stepcheck.proof.core import normal, to_term
from stepcheck.proof.core.context import Context
from stepcheck.proof.core.rational_functions import Ratio
from stepcheck.proof.rules import closure, derivatives, gaussians, probability, sums


def equations(ctx: Context, claim: t.Distributed) -> list[t.Statement] | None:
    """What is left to show once the kind of law is established."""
    subject, law, given = claim.subject, claim.law, probability.all_conditions(ctx, claim)
    if type(law) is t.Moments:
        return claim.moments((*given, *t.events_in(claim.given)))
    if t.events_in(claim.given):
        return None
    if isinstance(law, t.Normal) and gaussians.is_normal(ctx, subject, given):
        return claim.moments(given)
    found = None if given else closure.law_of(ctx, subject)
    if isinstance(law, t.ScalarLaw) and found is not None and type(found) is type(law.widest):
        ctx.budget.use(f"the {found.name} law")
        return list(map(t.equal, found.parameters, law.widest.parameters))
    if isinstance(law, t.StudentT):
        return None if given else _as_studentised(ctx, subject, law)
    if isinstance(law, t.FisherF):
        return None if given else _as_variance_ratio(ctx, subject, law)
    other = _law_of(ctx, subject, type(law), given)
    return None if other is None else list(map(t.equal, other.parameters, law.parameters))


def _law_of(ctx: Context, term: t.Term, kind: type[t.Law], given: t.Given) -> t.Law | None:
    """Its law, if that is found to be of this kind."""
    if kind is t.Normal:
        return gaussians.posterior(ctx, term, given) if given else None
    if kind is t.ChiSquare and not given:
        return (
            None if (degrees := _degrees(ctx, term)) is None else t.ChiSquare(to_term.of_scalar(ctx, degrees))
        )
    return None


def _as_studentised(ctx: Context, term: t.Term, law: t.StudentT) -> list[t.Statement] | None:
    """Each scalar part is tried as the centred normal variable. The rest then shows the chi-square."""
    names = set(t.free_names(term))
    for part in dict.fromkeys(t.walk(term)):
        if not (isinstance(part, t.Term) and part.is_scalar and names.issuperset(t.free_names(part))):
            continue
        rest = t.replace(term, part, t.as_term(1))
        if not (probability.sources(ctx, part) and probability.sources(ctx, rest)):
            continue
        if not (closure.are_apart(ctx, part, rest) and gaussians.is_normal(ctx, part)):
            continue
        if normal.difference(ctx, term, part * rest) or normal.matrix(ctx, t.Expectation(part)):
            continue
        square = to_term.of_scalar(ctx, normal.scalar(ctx, law.degrees / (t.Variance(part) * rest**2)))
        if (left := equations(ctx, t.Distributed(square, t.ChiSquare(law.degrees)))) is not None:
            return [*law.constraints(), *left]
    return None


def _as_variance_ratio(ctx: Context, term: t.Term, law: t.FisherF) -> list[t.Statement] | None:
    """Each two scalar parts of the term are tried as the chi-squares."""
    names = set(t.free_names(term))
    parts = [
        part
        for part in dict.fromkeys(t.walk(term))
        if isinstance(part, t.Term) and part.is_scalar and names.issuperset(t.free_names(part))
        if probability.sources(ctx, part)
    ]
    for upper, lower in permutations(parts, 2):
        if not closure.are_apart(ctx, upper, lower):
            continue
        if normal.difference(ctx, term * lower * law.above, upper * law.below):
            continue
        laws = (t.Distributed(upper, t.ChiSquare(law.above)), t.Distributed(lower, t.ChiSquare(law.below)))
        left = [equations(ctx, each) for each in laws]
        if left[0] is not None and left[1] is not None:
            return [*law.constraints(), *left[0], *left[1]]
    return None


def _degrees(ctx: Context, term: t.Term) -> Ratio | None:
    """The degrees of freedom, if the term has a chi-square law."""
    for stated in list(ctx.laws.values()):
        law = stated.law
        if (
            isinstance(law, t.ChiSquare)
            and not stated.given
            and not normal.difference(ctx, term, stated.subject)
        ):
            return normal.scalar(ctx, law.degrees)
    sources = probability.sources(ctx, term)
    if len(sources) > 1 and not probability.are_independent(ctx, sources):
        return None
    return _of_independent_parts(ctx, term) or _of_quadratic_form(ctx, term) or _of_sample(ctx, term)


def _of_independent_parts(ctx: Context, term: t.Term) -> Ratio | None:
    match term:
        case t.Add(parts) if closure.are_apart(ctx, *parts):
            degrees = [value for part in parts if (value := _degrees(ctx, part))]
            return sum(degrees, ctx.zero) if len(degrees) == len(parts) else None
        case t.Sum() if not sums.may_be_empty(ctx, term):
            series = sums.with_dummy(ctx, term)
            if closure.is_over_members(ctx, series) and (each := _degrees(ctx, series.body)):
                return normal.scalar(ctx, series.func(to_term.of_scalar(ctx, each), *series.children[1:]))
        case t.Div(t.Sum() as series, scale) | t.Mul((scale, t.Sum() as series)) if not probability.sources(
            ctx, scale
        ):
            inside = term.func(*(series.body if child is series else child for child in term.children))
            return _of_independent_parts(ctx, series.func(inside, *series.children[1:]))
        case t.Member():
            law = probability.law_of(ctx, term)
            return normal.scalar(ctx, law.degrees) if isinstance(law, t.ChiSquare) else None
    return None


def _of_quadratic_form(ctx: Context, term: t.Term) -> Ratio | None:
    """Each random part of the term is tried as the normal variable."""
    for part in dict.fromkeys(t.walk(term)):
        if (
            not isinstance(part, t.Var | t.Member | t.Add | t.Sum)
            or part.shape.cols is not t.ONE
            or part == term
        ):
            continue
        if not set(t.free_names(part)) <= set(t.free_names(term)) or not probability.sources(ctx, part):
            continue
        variable = t.Var(ctx.budget.new_name(), part.shape)
        abstract = t.replace(term, part, variable)
        if probability.sources(ctx, abstract) or not gaussians.is_normal(ctx, part):
            continue
        curvature = derivatives.gradient(derivatives.gradient(abstract, variable), variable) / 2
        weight = to_term.of_form(ctx, normal.matrix(ctx, curvature), curvature.shape)
        centred, covariance = part - t.Expectation(part), t.Variance(part)
        spread = covariance * weight * covariance
        if variable not in t.free_names(weight) and not (
            normal.difference(ctx, term, centred.T * weight * centred)
            or normal.difference(ctx, spread * weight * covariance, spread)
        ):
            return normal.scalar(ctx, t.Trace(weight * covariance))
    return None


def _of_sample(ctx: Context, term: t.Term) -> Ratio | None:
    names = {probability.name_of(source) for source in probability.sources(ctx, term)}
    for fact in list(ctx.conditional):
        match fact:
            case t.ForAll(
                t.Distributed(t.Member(family, (index,)), t.Normal() as law, ()), bound, first, last
            ) if (
                index == bound
                and names == {family}
                and probability.are_independent(ctx, names)
                and not probability.sources(ctx, law)
            ):
                return _of_members(ctx, term, family, t.Sum(first, bound, first, last))
    return None


def _of_members(ctx: Context, term: t.Term, family: t.Family, sample: t.Sum) -> Ratio | None:
    """`sample` gives the range of the family."""
    if sums.may_be_empty(ctx, sample) or t.Trait.AVERAGES in t.traits_in(term):
        return None
    k, l, m = (t.Index(ctx.budget.new_name()) for _ in range(3))

    def over(index: t.Index, body: t.Term) -> t.Sum:
        return t.Sum(body, index, sample.first, sample.last)

    def weight(row: t.Index, col: t.Index) -> t.Term:
        return derivatives.gradient(derivatives.gradient(term, family[col]), family[row]) / 2

    def centred(index: t.Index) -> t.Term:
        return family[index] - t.Expectation(family[index])

    def at_all_places(block: t.Term) -> t.Term:
        """Simplified at two dummies, which stand for every k and l in the range."""
        row = sums.with_dummy(ctx, over(k, over(l, block))).body
        assert isinstance(row, t.Sum)
        return to_term.of_form(ctx, normal.matrix(ctx, sums.with_dummy(ctx, row).body), block.shape)

    excess = over(m, weight(k, m) * t.Variance(family[m]) * weight(m, l)) - weight(k, l)
    if probability.sources(ctx, at_all_places(weight(k, l))):
        return None
    if at_all_places(excess) != to_term.zero(excess.shape):
        return None
    if normal.difference(ctx, term, over(k, over(l, centred(k).T * weight(k, l) * centred(l)))):
        return None
    return normal.scalar(ctx, over(k, t.Trace(weight(k, k) * t.Variance(family[k]))))
