"""Terms in plain NumPy, as a check on the exact evaluator. It shares no code with it.

Derivatives are central differences, and means and integrals are Gaussian quadratures.
"""

import math
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import product

import numpy as np
from scipy.integrate import quad_vec
from scipy.optimize import minimize
from scipy.stats import multivariate_normal, norm

from stepcheck import terms as t

_COMPARE = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}
_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(5)
_FUNCTIONS = {t.Exp: math.exp, t.Log: math.log, t.Abs: abs, t.Phi: norm.cdf, "gamma": math.gamma}
_FUNCTIONS |= {"sin": math.sin, "cos": math.cos, t.Probit: norm.ppf}


@dataclass
class Reference:
    values: dict
    """Arrays for names, sizes and indices, and for members under the key (family, index)."""
    normals: dict = field(default_factory=dict)
    """The mean and covariance of each random name. They are independent."""

    def at(self, values):
        return replace(self, values={**self.values, **values})

    def scalar(self, term):
        return self(term).item()

    def size(self, shape):
        sizes = {name.dim: int(value) for name, value in self.values.items() if isinstance(name, t.Count)}
        return tuple(int(dim.at({letter: t.Dim.of(size) for letter, size in sizes.items()})) for dim in shape)

    def holds(self, relation):
        gap = self.scalar(relation.left) - self.scalar(relation.right)
        if abs(gap) < 1e-2:
            raise ValueError("too close to a jump for floats")
        return _COMPARE[relation.operator](gap, 0)

    def __call__(self, term):
        return np.atleast_2d(np.asarray(self._value(term), dtype=float))

    def _value(self, term):
        match term:
            case t.Number(value):
                return float(value)
            case t.Pi():
                return math.pi
            case t.Var() | t.Count() | t.Index():
                return self.values[term]
            case t.Member(family, (index,)):
                return self.values[family, round(self.scalar(index))]
            case t.Identity() | t.Zero() | t.Ones():
                return {t.Identity: lambda s: np.eye(*s), t.Zero: np.zeros, t.Ones: np.ones}[type(term)](
                    self.size(term.shape)
                )
            case t.Add(parts):
                return sum(map(self, parts))
            case t.Mul(parts):
                return reduce(lambda a, b: a * b if 1 in (a.size, b.size) else a @ b, map(self, parts))
            case t.Neg(part):
                return -self(part)
            case t.Div(top, bottom):
                return self(top) * _power(self(bottom), -1.0)
            case t.Pow(base, exponent):
                return _power(self(base), self.scalar(exponent))
            case t.Sqrt(part):
                return _power(self(part), 0.5)
            case t.Transpose(part):
                return self(part).T
            case t.Trace(part) | t.Det(part) | t.Norm(part):
                return {t.Trace: np.trace, t.Det: np.linalg.det, t.Norm: np.linalg.norm}[type(term)](
                    self(part)
                )
            case t.Entry(part, row, col):
                return self(part)[round(self.scalar(row)) - 1, round(self.scalar(col)) - 1]
            case t.Kronecker(left, right):
                return np.kron(self(left), self(right))
            case t.Column(part, place):
                return self(part)[:, [round(self.scalar(place)) - 1]]
            case t.Diagonal(entries):
                return np.diag(self(entries).ravel())
            case t.Hadamard(left, right):
                return self(left) * self(right)
            case t.Vec(part):
                return self(part).reshape(-1, 1, order="F")
            case t.Rank(part):
                return np.linalg.matrix_rank(self(part), tol=1e-7)
            case t.Block(rows):
                return np.block([[self(block) for block in row] for row in rows])
            case t.ScalarFunction(part) | t.Special(_, part):
                return _FUNCTIONS[getattr(term, "name", type(term))](self.scalar(part))
            case t.Max(left, right) | t.Min(left, right):
                first, second = (left, right) if isinstance(term, t.Max) else (right, left)
                return self(first if self.holds(left > right) else second)
            case t.Indicator(condition):
                return self.holds(condition)
            case t.Cases(((value, condition),), otherwise):
                return self(value if self.holds(condition) else otherwise)
            case t.NormalDensity(point, mean, covariance):
                return multivariate_normal.pdf(self(point).ravel(), self(mean).ravel(), self(covariance))
        return self._bound(term)

    def _bound(self, term):
        match term:
            case t.Series(body, index, first, last):
                span = range(round(self.scalar(first)), round(self.scalar(last)) + 1)
                parts = [self.at({index: k})(body) for k in span]
                return (
                    math.prod(parts)
                    if isinstance(term, t.Product)
                    else sum(parts, np.zeros(self.size(term.shape)))
                )
            case t.Stack(body, index, first, last):
                span = range(round(self.scalar(first)), round(self.scalar(last)) + 1)
                return np.vstack([self.at({index: k})(body) for k in span])
            case t.InfiniteSum(body, index, first):
                return self(t.Sum(body, index, first, first + 25))
            case t.Limit(body, variable, 0, point):
                return sum(self.at({variable: self(point) + h})(body) for h in (1e-5, -1e-5)) / 2
            case t.Optimisation(_, body, (variable,), ()):
                start = np.zeros(self.size(variable.shape))
                found = minimize(
                    lambda x: -term.direction * self.at({variable: x.reshape(start.shape)}).scalar(body),
                    start.ravel(),
                    jac="3-point",
                    tol=1e-9,
                )
                return (
                    -term.direction * found.fun
                    if isinstance(term, t.Optimum)
                    else found.x.reshape(start.shape)
                )
            case t.At(body, variable, value):
                return self.at({variable: self(value)})(body)
            case t.Gradient(body, variable):
                point = self(variable)
                if isinstance(variable, t.Member):
                    variable = (variable.family, round(self.scalar(variable.indices[0])))
                steps = [1e-4 * unit.reshape(point.shape) for unit in np.eye(point.size)]
                rates = [
                    self.at({variable: point + h})(body) - self.at({variable: point - h})(body) for h in steps
                ]
                return np.reshape(rates, self.size(term.shape)) / 2e-4
            case t.Integral(body, variable, t.Between(_, lower, upper)):
                ends = map(self.scalar, (lower, upper))
                return quad_vec(lambda x: self.at({variable: x})(body), *ends, epsrel=1e-10, limit=200)[0]
            case t.Expectation(body, ()):
                return self._mean(body)
            case t.Variance(part, ()):
                return self(t.Covariance(part, part))
            case t.Covariance(left, right, ()):
                return self._mean(left * right.T) - self._mean(left) @ self._mean(right).T
        raise NotImplementedError(type(term).__name__)

    def _mean(self, body):
        names = [name for name in t.free_names(body) if name in self.normals]
        sizes = [len(self.normals[name][0]) for name in names]
        if sum(sizes) > 3 or any(
            isinstance(node, t.Exp | t.Indicator | t.Cases | t.Max | t.Min) for node in t.walk(body)
        ):
            raise NotImplementedError("beyond a small quadrature")
        total = 0
        for picks in map(list, product(range(len(_NODES)), repeat=sum(sizes))):
            noises = np.split(_NODES[picks], np.cumsum(sizes, dtype=int)[:-1]) if names else []
            point = {
                name: self.normals[name][0] + np.linalg.cholesky(self.normals[name][1]) @ noise[:, None]
                for name, noise in zip(names, noises, strict=True)
            }
            total = total + np.prod(_WEIGHTS[picks] / _WEIGHTS.sum()) * self.at(point)(body)
        return total


def _power(base, exponent):
    if (
        exponent != 0
        and not (exponent >= 1 and exponent.is_integer())
        and np.linalg.svd(base)[1].min() < 1e-2
    ):
        raise ValueError("too close to a pole for floats")
    if exponent.is_integer():
        return np.linalg.matrix_power(base, int(exponent))
    values, vectors = np.linalg.eigh(base)
    return vectors @ np.diag([math.pow(value, exponent) for value in values]) @ vectors.T
