"""A third witness: plain SymPy on explicit symbolic entries, at one small size.

It is `to_sympy` with the givens built into the entries, and shares only the terms with the two judges.
An integral is a sum over a space of two points, and a random name is its mean plus noise. What it finds
holds at its one size, for values that make no tie in a condition, and is no proof.
"""

from itertools import product

import sympy
from sympy import Matrix

from stepcheck import terms as t
from stepcheck.terms.sympy_bridge.exporting import Exporter

POINTS = 2


class NotExplicit(Exception):
    """The statement has something that this translator does not write out."""


def holds(claim, givens=(), size=2, sizes=None):
    """Whether an equation holds when each size letter is `size`, or what `sizes` says under its name."""
    if not is_equation(claim) or claim.misfit:
        raise NotExplicit(f"{claim} is not a well-formed equation")
    entries = Entries(t.relevant(claim, t.conjuncts(givens)), size, sizes)
    return entries.vanishes(entries.of(claim.left) - entries.of(claim.right))


def is_equation(statement):
    return isinstance(statement, t.Relation) and statement.operator == "="


class Entries(Exporter):
    """Terms as SymPy matrices of symbols, under some givens."""

    def __init__(self, givens, size=2, sizes=None):
        super().__init__(givens, sizes or {})
        self.usual_size = size
        self.definite, self.symmetric, self.positive, self.laws = set(), set(), set(), {}
        self.noise, self.indicators, self.made = {}, {}, {}
        for given in givens:
            match t.unquantified(given):
                case t.Relation(t.Count(name), "=", value):
                    self.letters[name] = self.scalar(value)
                case t.Relation(t.Var() as name, "succ", t.Zero()):
                    self.definite.add(name)
                case t.Relation(t.Var() as name, "succeq", t.Zero()):
                    self.symmetric.add(name)
                case t.Relation(t.Transpose(name), "=", other) if name == other:
                    self.symmetric.add(name)
                case t.Relation(t.Var() as name, ">", t.Number(0)):
                    self.positive.add(name)
                case t.Distributed(t.Var() as name, t.Moments() as law):
                    self.laws[name] = law
                case t.Distributed(t.Member(name), t.Moments() as law):
                    self.laws[name] = law

    def vanishes(self, difference):
        equations = [entry for given in self.givens for entry in self._equations(given, {})]
        nonzero = [self.of(g.left) - self.of(g.right) for g in self.givens if _is_strict(g)]
        entries = list(difference)
        while equations:
            if solution := _solved(equations.pop(0), nonzero):
                equations, entries, nonzero = (
                    [each.xreplace(solution) for each in group] for group in (equations, entries, nonzero)
                )
        return all(_is_zero(case) for entry in entries for case in self._cases(entry))

    def scalar(self, term, bound=None):
        return self.of(term, bound)[0, 0]

    def of(self, term, bound=None):
        try:
            return Matrix(self.matrix(term, bound or {}))
        except TypeError as error:
            raise NotExplicit(str(error)) from error

    def power(self, base, exponent):
        if not base.is_Matrix:
            return (base if exponent.is_Integer else sympy.factor(base)) ** exponent
        if not exponent.is_Integer:
            raise NotExplicit("a root of a matrix")
        return (base.adjugate() / _determinant(base) if exponent < 0 else base) ** abs(exponent)

    def phi(self, argument):
        return super().phi(argument).replace(sympy.erf, lambda inside: sympy.erf(sympy.factor(inside)))

    def declared(self, term, bound):
        match term:
            case t.Det(matrix):
                return _determinant(self.of(matrix, bound))
            case t.Abs(argument):
                return (2 * self.indicator(argument >= 0, bound) - 1) * self.value(argument, bound)
            case t.Max() | t.Min():
                return self.value(term.meaning, bound)
        return super().declared(term, bound)

    def cases(self, term, bound):
        return self.value(term.meaning, bound)

    def integral(self, term, bound):
        integrand = term.body if term.region is None else term.region * term.body
        parts = [self.of(integrand, each) for each in self._each_point(term.variable, bound)]
        return sum(parts[1:], parts[0])

    def average(self, term, bound):
        match term:
            case _ if getattr(term, "given", ()):
                raise NotExplicit("a conditional moment")
            case t.Probability(t.Relation(left, "<" | "<=", right) | t.Relation(right, ">" | ">=", left)):
                return self._probability_negative(self.value(left - right, bound))
            case t.Expectation(body):
                return self.of(body, bound).applyfunc(self._mean)
        return self.value(term.meaning, bound)

    def named(self, name, arguments, bound):
        """The entries of a name, of a family's member or of a function's value."""
        if isinstance(name, t.Count | t.Index):
            return sympy.Integer(self.usual_size if isinstance(name, t.Count) else 1)
        arguments = sympy.Tuple(*arguments)
        if (name, arguments) not in self.made:
            label = f"{name.name}{len(self.made)}"
            sign = {"positive": True} if name in self.positive else {"real": True}

            def entry(row, col):
                place = sorted((row, col)) if name in self.symmetric else (row, col)
                return sympy.Symbol(f"{label}_{place[0]}{place[1]}", **sign)

            value = self.made[name, arguments] = Matrix(*self.size(name.size), entry)
            if name in self.definite:
                value = self.made[name, arguments] = _definite(value)
            if isinstance(name, t.Region):
                self.indicators[value[0, 0]] = value[0, 0]
            if law := self.laws.get(name):
                covariance = self.of(law.covariance, bound)
                for row, symbol in enumerate(value):
                    self.noise[symbol] = (law, dict(zip(value, covariance.row(row), strict=True)))
                self.made[name, arguments] = self.of(law.mean, bound) + value
        return self.made[name, arguments]

    def _each_point(self, variable, bound):
        return [bound | {variable: sympy.ones(*self.size(variable.size)) * point} for point in range(POINTS)]

    def indicator(self, condition, bound):
        match condition:
            case t.Relation(left, ">=", right) | t.Relation(right, "<=", left):
                margin = sympy.expand(self.scalar(left, bound) - self.scalar(right, bound))
                # Dividing by a positive name changes no sign, so 1 ≥ a/b and b ≥ a are one condition.
                top, bottom = sympy.fraction(sympy.together(margin))
                margin = sympy.expand(top) if bottom.is_positive else margin
                if margin.is_number:
                    return sympy.Integer(bool(margin >= 0))
                if -margin in self.indicators:
                    return 1 - self.indicators[-margin]
                return self.indicators.setdefault(margin, sympy.Dummy(real=True))
            case t.Relation(left, "<", right) | t.Relation(right, ">", left):
                return 1 - self.indicator(left >= right, bound)
            case t.Relation(left, "=", right) if (gap := self.scalar(left - right, bound)).is_number:
                return sympy.Integer(gap == 0)
        raise NotExplicit(f"the condition {condition} cannot be written out")

    def _cases(self, entry):
        """The entry with each indicator in it set to 0 and to 1, in all ways."""
        present = [symbol for symbol in self.indicators.values() if entry.has(symbol)]
        for values in product((sympy.S.Zero, sympy.S.One), repeat=len(present)):
            yield entry.xreplace(dict(zip(present, values, strict=True)))

    def _mean(self, entry):
        noise = [symbol for symbol in self.noise if entry.has(symbol)]
        if not noise:
            return entry
        if not entry.is_polynomial(*noise):
            raise NotExplicit("the mean of something that is not a polynomial")
        return sympy.Add(
            *(
                coefficient
                * self._moment([z for z, power in zip(noise, powers, strict=True) for _ in range(power)])
                for powers, coefficient in sympy.Poly(entry, *noise).terms()
            )
        )

    def _moment(self, factors):
        """Isserlis' theorem. Different names and members are taken to be independent."""
        if not factors:
            return 1
        law, covariances = self.noise[factors[0]]
        if len(factors) > 2 and not isinstance(law, t.Normal):
            raise NotExplicit("a higher moment of a law that is not normal")
        rest = factors[1:]
        return sum(
            covariances.get(z, 0) * self._moment(rest[:at] + rest[at + 1 :]) for at, z in enumerate(rest)
        )

    def _probability_negative(self, margin):
        slopes = {z: margin.diff(z) for z in self.noise}
        if any(
            slope.has(*slopes) or not isinstance(self.noise[z][0], t.Normal) for z, slope in slopes.items()
        ):
            raise NotExplicit("the probability of something that is not normal")
        mean = margin.xreplace(dict.fromkeys(slopes, sympy.S.Zero))
        variance = sum(slopes[a] * slopes[b] * self._moment([a, b]) for a in slopes for b in slopes)
        return self.phi(-mean / sympy.sqrt(sympy.factor(variance)))

    def _equations(self, given, bound):
        match given:
            case t.ForAll(body):
                scopes = self.each_index(given, bound)
            case t.ForEvery(body, variable):
                scopes = self._each_point(variable, bound)
            case t.Relation(left, "=", right):
                return list(self.of(left, bound) - self.of(right, bound))
            case _:
                return []
        return [equation for scope in scopes for equation in self._equations(body, scope)]


def _is_strict(given):
    return isinstance(given, t.Relation) and given.operator in ("!=", "<", ">")


def _definite(entries):
    """LDL' with a positive diagonal D, which is every positive definite matrix."""
    lower = entries.lower_triangular(-1) + sympy.eye(entries.rows)
    return (
        lower * sympy.diag(*(sympy.Symbol(each.name, positive=True) for each in entries.diagonal())) * lower.T
    )


def _determinant(matrix):
    return sympy.expand(matrix.det(method="berkowitz"))


def _solved(equation, nonzero):
    """A value for one symbol that satisfies the equation, and leaves each of `nonzero` so."""
    numerator = _numerator(equation)
    if numerator == 0:
        return {}
    linear = [symbol for symbol in numerator.free_symbols if numerator.as_poly(symbol) is not None]
    linear = [symbol for symbol in linear if sympy.degree(numerator, symbol) == 1]
    for symbol in sorted(linear, key=lambda each: (sympy.count_ops(numerator.coeff(each)), each.name)):
        solution = {symbol: sympy.cancel(-numerator.coeff(symbol, 0) / numerator.coeff(symbol))}
        if not any(all(map(_is_zero, matrix.xreplace(solution))) for matrix in nonzero):
            return solution
    raise NotExplicit(f"a hypothesis is linear in none of its symbols: {numerator} = 0")


def _numerator(expression):
    return sympy.expand(sympy.numer(sympy.together(expression)))


def _is_zero(expression):
    numerator = _numerator(expression)
    return numerator == 0 or (not numerator.is_polynomial() and sympy.simplify(expression) == 0)
