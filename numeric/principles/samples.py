"""Statistics of samples, straight from their definitions. A sample's rows are its observations."""

import numpy as np
from scipy import stats

from numeric.evaluation import Array
from numeric.principles.tools import Tools


def mean(sample: Array) -> Array:
    return np.asarray(np.einsum("...ij->...j", sample) / sample.shape[-2])


def scatter(*samples: Array) -> Array:
    """Of each sample about its own mean, added up."""
    deviations = [sample - mean(sample)[..., None, :] for sample in samples]
    return np.asarray(sum(rows.mT @ rows for rows in deviations))


def pooled_covariance(*samples: Array) -> Array:
    return scatter(*samples) / sum(sample.shape[-2] - 1 for sample in samples)


def plug_in_log_ratio(tools: Tools, first: Array, second: Array, points: Array) -> Array:
    """The log ratio of the normal densities that are fitted to one pair of samples."""
    pooled = pooled_covariance(first, second)
    own, other = (tools.log_density(points, mean(sample), pooled) for sample in (first, second))
    return np.asarray(own - other)


def joined(sample: Array, point: Array) -> Array:
    rows = np.broadcast_to(sample, (*point.shape[:-1], *sample.shape[-2:]))
    return np.concatenate([rows, point[..., None, :]], axis=-2)


def log_likelihood_ratio(tools: Tools, first: Array, second: Array, point: Array) -> Array:
    """log(L0/L1): the point joins the first sample or the second, and all is estimated afresh."""
    total = first.shape[-2] + second.shape[-2] + 1
    under_0 = tools.log_determinant(scatter(joined(first, point), second))
    under_1 = tools.log_determinant(scatter(first, joined(second, point)))
    return np.asarray((under_1 - under_0) * total / 2)


def median_sample_distance(p: int, sizes: tuple[int, int], distance: float) -> float:
    """The median of D², from the noncentral F law of Hotelling's two-sample T²."""
    weight, degrees = 1 / (1 / sizes[0] + 1 / sizes[1]), sum(sizes) - 2
    ratio = stats.ncf.ppf(0.5, p, degrees - p + 1, weight * distance)
    return float(ratio * degrees * p / (degrees - p + 1) / weight)


def direction(vector: Array) -> Array:
    """What is left of a vector when its length and sign are forgotten: the projection on it."""
    return np.asarray(np.outer(vector, vector) / (vector @ vector))
