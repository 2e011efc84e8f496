"""Each observation classified by the rule that the others give, from one inverse and no refitting."""

from __future__ import annotations

import numpy as np

from derivations.leave_one_out import g, h, m, u, w
from derivations.notation import C, S, xbar1, xbar2
from numeric.evaluation import Array, Scope
from numeric.solve import formulas
from numeric.solve.estimates import means_and_scatters, why_not_definite
from numeric.solve.exercise import Observations, Statistics

_CANCELS = 1e-6
"""An observation that leaves less than this share of the scatter in some direction is not subtracted."""
_BATCH = 20_000


class Indispensable(Exception):
    """Without some observation the pooled covariance matrix is singular."""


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
        for place in start + np.flatnonzero(1 - own(g * h) < _CANCELS):
            forms[place] = _refitted_forms(data, int(place))
    return -(freedom - 1) * forms / 2


def _refitted_forms(data: Observations, place: int) -> Array:
    values, groups = np.delete(data.values, place, axis=0), np.delete(data.groups, place)
    means, scatters = means_and_scatters(values, groups, len(data.classes))
    scatter = scatters.sum(axis=0)
    if np.diag(scatter).min() <= 0 or why_not_definite(scatter, data.variables):
        raise Indispensable(f"without row {data.rows[place]}, S is singular")
    return formulas.DISTANCE({S: scatter, xbar1: data.values[place], xbar2: means})
