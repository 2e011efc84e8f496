from stepcheck.derivation import Derivation
from stepcheck.terms import Count, Gradient, Norm, equal, identity, matrix, scalar, vector

n, p, lam = Count("n"), Count("p"), scalar(r"\lambda")
X, y, b = matrix("X", n, p), vector("y", n), vector("b", p)
loss, A = Norm(y - X * b) ** 2 + lam * b.T * b, X.T * X + lam * identity(p)

derivation = Derivation("ridge", "Ridge regression", givens=[lam > 0])
slope = derivation.chain(Gradient(loss, b)).eq(2 * X.T * (X * b - y) + 2 * lam * b, "differentiate")
slope.eq(2 * (A * b - X.T * y), "collect the terms in $b$")
derivation.suppose(equal(A * b, X.T * y)).iff(equal(b, A.inv * X.T * y), "the matrix is positive definite")
