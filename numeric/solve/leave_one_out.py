"""Each observation classified by the rule that the others give, from one inverse and no refitting."""

import numpy as np

from derivations.leave_one_out import m, u, w
from derivations.notation import C, S, xbar1, xbar2
from numeric.evaluation import Array, Scope
from numeric.solve import formulas
from numeric.solve.estimates import is_definite, means_and_scatters
from numeric.solve.exercise import Observations, Statistics

_CANCELS = 1e-6
"""An observation that leaves less than this share of the scatter in some direction is not subtracted."""
_BATCH = 20_000


class SingularWithoutRow(Exception):
    """Without some observation a covariance matrix that the rule needs is singular."""


def left_out_log_densities(data: Observations, fit: Statistics) -> Array:
    """For each observation and class, the log density, up to a constant, when it has no part in the fit."""
    freedom = len(data.values) - len(data.classes)
    scatter = freedom * fit.covariance
    fitted = Scope(formulas.OTHER_DISTANCE.givens, {C: scatter}, formulas.FLOATS)
    forms = np.empty((len(data.values), len(data.classes)))
    for start in range(0, len(forms), _BATCH):
        batch = slice(start, start + _BATCH)
        values, groups = data.values[batch], data.groups[batch]
        own = fitted.where({u: values - fit.means[groups], m: data.sizes[groups] - 1})
        with np.errstate(all="ignore"):
            for group, mean in enumerate(fit.means):
                forms[batch, group] = own.where({w: values - mean})(formulas.OTHER_DISTANCE.term)
            forms[batch][np.arange(len(groups)), groups] = own(formulas.OWN_DISTANCE.term)
        # The h add up to the number of variables, so few observations can come this way.
        for place in start + np.flatnonzero(own(formulas.SHRINKAGE.term) < _CANCELS):
            forms[place] = _refitted(data, int(place), np.arange(len(data.classes)))[0]
    return -(freedom - 1) * forms / 2


def _refitted(data: Observations, place: int, pooled: Array) -> tuple[Array, float]:
    """An observation's form at each mean, and the log determinant, for the `pooled` classes without it."""
    values, groups = np.delete(data.values, place, axis=0), np.delete(data.groups, place)
    means, scatters = means_and_scatters(values, groups, len(data.classes))
    if not is_definite(scatter := scatters[pooled].sum(axis=0)):
        raise SingularWithoutRow(f"without row {data.rows[place]}, S is singular")
    forms = formulas.DISTANCE({S: scatter, xbar1: data.values[place], xbar2: means})
    return forms, np.linalg.slogdet(scatter).logabsdet


def left_out_quadratic_log_densities(data: Observations, fit: Statistics) -> Array:
    """The same where each class has its own covariance matrix. Only an observation's own class changes."""
    assert fit.class_covariances is not None
    forms, log_determinants = np.empty((2, len(data.values), len(data.classes)))
    for group, (mean, covariance) in enumerate(zip(fit.means, fit.class_covariances, strict=True)):
        forms[:, group] = formulas.DISTANCE({S: covariance, xbar1: data.values, xbar2: mean})
        log_determinants[:, group] = np.linalg.slogdet(covariance).logabsdet
        members = np.flatnonzero(data.groups == group)
        others, rows = len(members) - 1, data.values[members]
        values = {C: others * covariance, u: rows - mean, m: others}
        own, shrinkage = formulas.OWN_DISTANCE(values), formulas.SHRINKAGE(values)
        logs = np.linalg.slogdet(values[C]).logabsdet + np.log(np.maximum(shrinkage, _CANCELS))
        for place in np.flatnonzero(shrinkage < _CANCELS):
            refitted, logs[place] = _refitted(data, int(members[place]), np.array([group]))
            own[place] = refitted[group]
        forms[members, group] = (others - 1) * own
        log_determinants[members, group] = logs - len(mean) * np.log(others - 1)
    return np.asarray(-(forms + log_determinants) / 2)
