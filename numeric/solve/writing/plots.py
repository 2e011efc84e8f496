"""Pictures of the rule: the scores with their cut-off, and the classes in a plane with the boundaries."""

from collections.abc import Iterator

import numpy as np

from numeric.curves import curve, histogram
from numeric.evaluation import Array
from numeric.solve import rules
from numeric.solve.inference import canonical_variates
from numeric.solve.key import Key
from stepcheck.results.simulation import Curve, Figure
from stepcheck.text import plain

_MOST_DRAWN = 300
_LEAST_FOR_HISTOGRAM = 25


def pictures(key: Key, name: str) -> list[Figure]:
    """`name` starts the names of their files."""
    width = len(key.fit.variables)
    figures = [_along_a_line(key, f"{name}-scores")] if key.two_classes or width == 1 else []
    if width == 2 or (width > 2 and not key.two_classes):
        figures.insert(0, _in_a_plane(key, f"{name}-classes"))
    return figures


def _along_a_line(key: Key, name: str) -> Figure:
    fit, two = key.fit, key.two_classes
    direction = key.pair.coefficient if two else np.ones(1)
    spread = np.sqrt(direction @ fit.covariance @ direction)
    centres = fit.means @ direction
    standard = np.linspace(-3.5, 3.5, 141)
    density = np.exp(-(standard**2) / 2) / (spread * np.sqrt(2 * np.pi))
    curves: list[Curve] = []
    for group, (label, centre) in enumerate(zip(map(plain, fit.classes), centres, strict=True)):
        places = centre + spread * standard
        curves.append(curve(label, "line", places, density, group))
        scores = key.members(group) @ direction
        if len(scores) >= _LEAST_FOR_HISTOGRAM:
            curves.append(histogram("", scores, places[:: 10 if len(scores) < 500 else 4], group))
        elif len(scores):
            curves.append(
                curve("", "points", scores, np.full(len(scores), -0.02 * (group + 1) / spread), group)
            )
    count = len(fit.classes)
    if two:
        curves.append(curve("cut-off", "vertical", [key.pair.cutoff], [], count + 2))
        if two.minimax_threshold != key.pair.threshold:
            curves.append(
                curve("minimax cut-off", "vertical", [key.pair.midpoint + two.minimax_threshold], [], 3)
            )
    if len(new := key.exercise.new_values[:_MOST_DRAWN]):
        curves.append(curve("new points", "points", new @ direction, np.zeros(len(new)), count))
    caption = "The fitted normal law of each class" + (", with its observations." if key.apparent else ".")
    if two:
        caption += f" Scores from the cut-off upwards go to {plain(fit.classes[0])}."
    return Figure(name, caption, "score $l'x$" if two else plain(fit.variables[0]), "density", tuple(curves))


def _in_a_plane(key: Key, name: str) -> Figure:
    fit = key.fit
    if len(fit.variables) == 2:
        origin, axes, back = np.zeros(2), np.eye(2), np.eye(2)
        labels, caption = list(map(plain, fit.variables)), "The classes"
    else:
        variates = canonical_variates(fit)
        origin, axes = variates.centre, variates.coefficients[:2].T
        back = (fit.covariance @ axes).T
        labels = ["first canonical variate", "second canonical variate"]
        caption = "The classes in the plane that separates their means best"
    turn = np.linspace(0, 2 * np.pi, 121)
    ellipse = (
        np.column_stack([np.cos(turn), np.sin(turn)]) @ np.linalg.cholesky(axes.T @ fit.covariance @ axes).T
    )
    curves: list[Curve] = []
    for group, (label, mean) in enumerate(zip(map(plain, fit.classes), fit.means, strict=True)):
        members = key.members(group)
        drawn = members[:: -(-len(members) // _MOST_DRAWN)] if len(members) else mean[None]
        curves.append(_points(label, (drawn - origin) @ axes, group))
        x, y = ((mean - origin) @ axes + 2 * ellipse).T
        curves.append(curve("", "dashed", x, y, group))
    if len(new := key.exercise.new_values[:_MOST_DRAWN]):
        curves.append(_points("new points", (new - origin) @ axes, len(fit.classes)))
    seen = np.concatenate([np.column_stack([each.x, each.y]) for each in curves])
    if edges := list(_boundaries(key, seen.min(axis=0), seen.max(axis=0), origin, back)):
        # One curve with gaps, so that all the edges are drawn alike.
        x, y = np.vstack([part for edge in edges for part in (edge, [np.nan, np.nan])]).T
        curves.append(curve("boundary", "line", x, y, 10))
    caption += ", with the plug-in rule's regions. Each ellipse is at Mahalanobis distance 2 from its mean."
    return Figure(name, caption, labels[0], labels[1], tuple(curves))


def _points(label: str, places: Array, group: int) -> Curve:
    return curve(label, "points", places[:, 0], places[:, 1], group)


def _boundaries(key: Key, low: Array, high: Array, origin: Array, back: Array) -> Iterator[Array]:
    """Traced on a grid, since unequal costs can bend them."""
    from contourpy import contour_generator

    across, up = np.meshgrid(*np.linspace(low, high, 201).T)
    points = origin + np.column_stack([across.ravel(), up.ravel()]) @ back
    merit = rules.merits(rules.log_ratios(key.fit, points), key.exercise.stakes)
    for group in range(len(key.fit.classes) - 1):
        # Against the later classes only, and hidden under the earlier, so that no edge is drawn twice.
        margin = merit[:, group] - merit[:, group + 1 :].max(axis=1)
        hidden = (merit.argmax(axis=1) < group).reshape(across.shape)
        heights = np.ma.array(margin.reshape(across.shape), mask=hidden)
        yield from map(np.asarray, contour_generator(across, up, heights).lines(0))
