"""A derivation's proved terms, evaluated at a model's parameters: the predicted side of every check."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from derivations import notation as n
from numeric.evaluation import Array, CannotEvaluate, Scope
from numeric.model import NormalModel
from stepcheck.derivation import Derivation
from stepcheck.terms import Distributed, Iff, Implies, Proportional, Relation, Statement

# A step that holds for any means and any S leaves them undefined. Here they are those of the samples.
_STANDING = (*n.DISTANCE, *n.SIZES, *n.SAMPLES, n.DIFFERENCE, *n.SAMPLE_DISTANCE, *n.NEW_POINT)


@dataclass(frozen=True)
class Predictor:
    """Each method takes the name of one of the derivation's results, and values for any further names."""

    derivation: Derivation
    model: NormalModel

    def __call__(self, name: str, values: Mapping[Any, Any] | None = None) -> Array:
        """The value of the term that the result ends with."""
        conclusion = self.derivation[name].conclusion
        if conclusion.misfit:
            raise CannotEvaluate(f"${conclusion}$ is ill-formed: {conclusion.misfit.problem}")
        return self.scope(name, values)(last_relation(conclusion).right)

    def holds(self, name: str, values: Mapping[Any, Any]) -> Array:
        """Where the relation that the result ends with holds."""
        return self.scope(name, values)(last_relation(self.derivation[name].conclusion))

    def parameters(self, name: str) -> list[Array]:
        """The parameters of the distribution that the result states."""
        conclusion = self.derivation[name].conclusion
        assert isinstance(conclusion, Distributed)
        return list(map(self.scope(name), conclusion.law.parameters))

    def scope(self, name: str, values: Mapping[Any, Any] | None = None) -> Scope:
        model = self.model
        known: dict[Any, Any] = {n.mu1: model.means[1], n.mu2: model.means[2], n.Sigma: model.covariance}
        constants = (*model.sizes, *model.priors, *model.costs)
        known.update(zip((n.N1, n.N2, n.q1, n.q2, n.c21, n.c12), constants, strict=True))
        known.update(values or {})
        return Scope((*_STANDING, *self.derivation[name].givens), known, model.tools.arithmetic)


def last_relation(statement: Statement | None) -> Relation | Proportional:
    match statement:
        case Relation() | Proportional():
            return statement
        case Iff(_, last) | Implies(_, last):
            return last_relation(last)
    raise ValueError(f"${statement}$ does not end with a relation")
