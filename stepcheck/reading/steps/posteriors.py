"""A claim that θ | y has a named law, as one that its density is proportional to prior times likelihood."""

from __future__ import annotations

from stepcheck import terms as t
from stepcheck.reading.elaborate.rules.laws import density_at
from stepcheck.reading.steps.conditioning import claim_and_definitions
from stepcheck.reading.steps.densities import values_in
from stepcheck.reading.steps.instantiation import Problem


def restate(problem: Problem) -> None:
    """θ must have one law, the prior, and one of the names that are given a law conditional on θ."""
    claim = problem.claim
    if any(t.Trait.AVERAGES in t.traits_in(each) for each in claim_and_definitions(problem).parts):
        return
    if isinstance(claim, t.Proportional) and values_in(claim):
        _keep_only_supports(problem)
    if (
        not isinstance(claim, t.Distributed)
        or not isinstance(claim.subject, t.Var)
        or t.events_in(claim.given)
    ):
        return
    theta, defined = claim.subject, t.definitions(problem.givens)
    laws = {given: law for given in problem.givens if isinstance(law := t.unquantified(given), t.Distributed)}
    lawful = set(t.random_names(laws))

    def parents(law: t.Distributed) -> set[t.Node]:
        return {name for part in (law.law, *law.given) for name in t.underlying_names(part, defined)} & lawful

    priors = [law for law in laws.values() if law.subject is theta]
    data = [
        given
        for given, law in laws.items()
        if t.name_of(law.subject) in claim.given and theta in parents(law)
    ]
    if len(priors) != 1 or len(data) != 1 or theta in t.underlying_names(claim.law, defined):
        return
    prior, model = priors[0], laws[data[0]]
    observed = t.name_of(model.subject)
    held = (set(claim.given) & lawful) - {observed}
    if parents(prior) != held or parents(model) != {theta, *held} or not parents(claim) <= {observed, *held}:
        return
    is_plain = all(isinstance(each, t.Var | t.Family) and each not in defined for each in claim.given)
    if not (is_plain and _have_one_support(theta, prior.law, claim.law) and _is_regular(model, theta)):
        return
    likelihood = _likelihood(problem, data[0], model)
    is_jointly_normal = all(isinstance(each.law, t.Normal) for each in (prior, model, claim))
    if is_jointly_normal and isinstance(observed, t.Var):
        return  # the judges know that case, for singular covariances too
    if likelihood is None or any(t.events_in(law.given) for law in (prior, model)):
        return
    _keep_only_supports(problem)
    kernel = density_at(theta, prior.law) * likelihood
    problem.claim = t.And((t.Proportional(density_at(theta, claim.law), kernel, (theta,)),))


def _have_one_support(theta: t.Var, prior: t.Law, posterior: t.Law) -> bool:
    has_densities = t.Moments not in (type(prior), type(posterior))
    is_alike = prior.is_discrete == posterior.is_discrete and prior.support(theta) == posterior.support(theta)
    return has_densities and is_alike and prior.shape == posterior.shape


def _is_regular(model: t.Distributed, theta: t.Var) -> bool:
    """Whether it has a density, on a support that does not move with θ."""
    support = model.law.support(model.subject)
    return type(model.law) is not t.Moments and not any(theta in t.free_names(each) for each in support)


def _keep_only_supports(problem: Problem) -> None:
    """The variables of a density are free within their supports, whatever laws tie them together."""
    for given in list(problem.givens):
        core = t.unquantified(given)
        if isinstance(core, t.Distributed | t.Random | t.Independent) or (
            t.Trait.AVERAGES in t.traits_in(given) and not isinstance(given, t.Define)
        ):
            fact = problem.givens.pop(given)
            if isinstance(core, t.Distributed) and not t.events_in(core.given):
                for need in (*core.law.constraints(), *core.law.support(core.subject)):
                    problem.givens[t.requantified(given, need)] = fact


def _likelihood(problem: Problem, given: t.Statement, model: t.Distributed) -> t.Term | None:
    each = density_at(model.subject, model.law)
    match given, model.subject:
        case t.Distributed(), t.Var():
            return each
        case t.ForAll(body, index, first, last), t.Member(family, indices) if body is model:
            groups = (group.subjects for group in problem.givens if isinstance(group, t.Independent))
            if indices == (index,) and any(family in group for group in groups):
                return t.Product(each, index, first, last)
    return None
