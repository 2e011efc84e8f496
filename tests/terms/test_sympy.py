"""Terms go to ordinary SymPy and back, and SymPy's own functions never answer wrongly about one."""

import pickle
from collections import Counter

import numpy as np
import pytest
import sympy
from sympy import Eq, MatrixSymbol, Symbol, oo

import derivations
from stepcheck import Derivation
from stepcheck import terms as t
from stepcheck.judge import judge
from stepcheck.terms import equal, from_sympy, to_sympy
from tests.soundness import generating as g
from tests.soundness.generating import A, a, b, p, x, y
from tests.soundness.reference import Reference

u, v, k, m = sympy.symbols("u v k m")
size, r = Symbol("n", integer=True, positive=True), Symbol("r", positive=True)
M, w, f = MatrixSymbol("M", size, size), sympy.IndexedBase("w"), sympy.Function("f")


def verdict(claim, *givens):
    derivation = Derivation("example", givens=givens)
    derivation.claim(claim, "")
    return derivation.verify().parts[0].links[0].judgement.verdict


@pytest.mark.parametrize(
    "expression",
    [
        u**2 / 3 + sympy.exp(-v) * sympy.log(r),
        Symbol("u", real=True) + Symbol("j", integer=True) + Symbol("h", integer=True, nonnegative=True),
        sympy.Dummy("u") - sympy.Dummy("u"),
        M.T * M.inv() + 2 * sympy.Identity(size),
        sympy.Determinant(MatrixSymbol("B", m, m)) * sympy.Trace(MatrixSymbol("B", m, m)),
        M[0, 1],
        sympy.Sum(w[k] ** 2, (k, 1, size)),
        sympy.Product(k + u, (k, 0, m)),
        sympy.Sum(u**k, (k, 1, oo)),
        sympy.Limit(sympy.sin(u) / u, u, 0, "+-"),
        sympy.Limit(f(u), u, -oo),
        sympy.Integral(f(u), (u, 0, oo)),
        sympy.Integral(u * v, (u, 0, 1), (v, -oo, oo)),
        sympy.Derivative(f(u, v), u, v),
        sympy.ImmutableMatrix([[u, 1], [2, v]]),
        sympy.BlockMatrix([[M, M.T], [M, M]]),
        sympy.KroneckerProduct(M, M.T),
        sympy.Piecewise((u, u > 0), (v, True)),
        sympy.Max(u, v, 1) + abs(u) + sympy.gamma(r),
        sympy.Implies(u > 1, Eq(u, v)),
        sympy.Q.positive_definite(M),
    ],
    ids=str,
)
def test_an_expression_comes_back_as_it_was(expression):
    assert to_sympy(from_sympy(expression)) == expression


@pytest.mark.parametrize(
    ("left", "right", "wrong"),
    [
        (sympy.Sum(k, (k, 1, size)), size * (size + 1) / 2, size**2 / 2),
        (sympy.Sum(M[k, k], (k, 0, size - 1)), sympy.Trace(M), M[0, 0]),
        (sympy.Integral(sympy.exp(-r * u), (u, 0, oo)), 1 / r, r),
        (sympy.Derivative(u**3, u, 2), 6 * u, 3 * u),
        (sympy.Determinant(sympy.Matrix([[u, v], [1, u]])), u**2 - v, u**2 + v),
        (sympy.Piecewise((u, (u > 1) | (u >= 0)), (-u, True)), abs(u), u),
        (sympy.Max(u, v) + sympy.Min(u, v), u + v, 2 * u),
        (sympy.Limit((1 + v / u) ** u, u, oo), sympy.exp(v), 1),
        (sympy.Sum(2**-k, (k, 0, oo)), 2, 1),
        (sympy.erf(u) + sympy.erfc(u), 1, 2),
        (sympy.tanh(u), sympy.sinh(u) / sympy.cosh(u), u),
        (sympy.binomial(size + 2, 2), (size + 2) * (size + 1) / 2, size),
        (sympy.sqrt(r**2 + 2 * r + 1), r + 1, r),
        (
            sympy.Determinant(2 * MatrixSymbol("B", m, m)),
            2**m * sympy.Determinant(MatrixSymbol("B", m, m)),
            0,
        ),
    ],
    ids=str,
)
def test_ordinary_sympy_is_verified(left, right, wrong):
    assert (verdict(equal(left, right)), verdict(equal(left, wrong))) == ("proved", "refuted")


@pytest.mark.parametrize(
    ("assumption", "expected"),
    [("real", "refuted"), ("positive", "proved"), ("nonnegative", "proved")],
)
def test_a_symbol_s_assumptions_are_givens(assumption, expected):
    s = Symbol("s", **{assumption: True})
    assert verdict(equal(sympy.sqrt(s**2 + 2 * s + 1), s + 1)) == expected


def test_a_symbol_is_the_name_that_prints_alike():
    assert verdict(equal(abs(t.scalar("r")), r)) == "proved"
    assert verdict(Eq(sympy.sqrt(u**2), u), sympy.Q.positive(u)) == "proved"


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        (Symbol("e", even=True), "even=True"),
        (Symbol("z", imaginary=True), "imaginary=True"),
        (sympy.Function("f", positive=True)(u), "state them as givens"),
        (sympy.Integral(u, u), "both its limits"),
        (sympy.Piecewise((u, u > 0)), "end it with True"),
        (sympy.besselj(0, u), "besselj"),
        (u * sympy.I, "terms are real"),
        (r > 0, "already decided"),
    ],
    ids=str,
)
def test_what_has_no_term_is_refused_by_name(expression, message):
    with pytest.raises(TypeError, match=message):
        from_sympy(expression)


@pytest.mark.parametrize(
    ("node", "message"),
    [
        (t.Gradient(t.Det(A), A), "give `sizes`"),
        (t.Expectation(a), "pass the `givens`"),
        (x + A, "ill-formed"),
    ],
    ids=str,
)
def test_what_sympy_cannot_say_is_refused_with_the_remedy(node, message):
    with pytest.raises(TypeError, match=message):
        to_sympy(node)


def test_givens_become_definitions_assumptions_and_random_symbols():
    assert to_sympy(t.Sqrt(b**2), givens=[t.Define(b, 2 * a), a > 0]) == 2 * Symbol("a", positive=True)
    mean = to_sympy(t.Expectation(b * a + 1), givens=[t.Random(a)]).expand()
    assert str(mean) == "b*Expectation(a) + 1"


def test_a_gradient_is_worked_out_at_a_size():
    slope = to_sympy(t.Gradient(t.Log(t.Det(A)), A), sizes={p: 2})
    assert sympy.simplify(slope - to_sympy(A.inv.T, sizes={"p": 2})) == sympy.zeros(2)


def test_random_terms_have_the_same_values_in_sympy():
    rng, compared = np.random.default_rng(0), Counter()
    sizes = {g.p: 2, g.n: 3, g.N: 2}
    for seed in range(90):
        maker = g.Maker(seed)
        term = maker.term(maker.shape(), 2)
        names = [name for name in t.free_names(term) if isinstance(name, t.Var)]
        values = {name: rng.uniform(0.5, 2, Reference(sizes).size(name.shape)) for name in names}
        values |= {g.S: values[g.S] @ values[g.S].T} if g.S in values else {}
        try:
            expected, converted = Reference(values | sizes)(term), to_sympy(term, sizes)
        except (TypeError, KeyError, ValueError, NotImplementedError):
            continue
        numbers = {
            entry: sympy.Float(number)
            for name, value in values.items()
            for entry, number in zip(sympy.Matrix([to_sympy(name, sizes)]), value.flat, strict=True)
        }
        found = sympy.Matrix([converted]).xreplace(numbers).doit()
        np.testing.assert_allclose(
            np.array(found, dtype=float), expected, rtol=1e-4, atol=1e-6, err_msg=str(term)
        )
        compared.update(t.kinds_in(term))
    assert compared[t.Var] > 45


@pytest.mark.parametrize("name", derivations.NAMES)
def test_each_closed_form_of_the_derivations_can_be_taken_into_sympy(name):
    statements = [link.statement for link in derivations.load(name).links if link.statement is not None]
    for term in {side for each in statements if isinstance(each, t.Relation) for side in each.children}:
        if t.Trait.AVERAGES not in t.traits_in(term) and not {t.Integral, t.Gradient} & t.kinds_in(term):
            assert isinstance(to_sympy(term), sympy.Basic)


def test_sympy_s_functions_work_on_a_term_where_they_ask_it():
    assert sympy.diff(a**2 * b, a) == 2 * Symbol("a") * Symbol("b")
    assert sympy.pretty(a**2, use_unicode=False) == " 2\na "
    assert sympy.srepr(a) == "Symbol('a')"


def test_sympy_s_operators_leave_a_term_as_written():
    square = t.matrix("A", size, size)
    assert M * (square * square.inv) == t.as_term(M) * (square * square.inv)
    assert sympy.Integer(2) * (a - a) == 2 * (a - a)
    assert u + a == t.as_term(u) + a


@pytest.mark.parametrize(
    "use",
    [
        lambda: sympy.solve(2 * a - 1, a),
        lambda: sympy.solve(equal(2 * a, 1), a),
        lambda: sympy.solveset(2 * a - 1, a),
        lambda: sympy.lambdify(a, a**2),
        lambda: sympy.integrate(a**2, a),
        lambda: sympy.degree(a**2, a),
        lambda: sympy.simplify(a - a),
        lambda: Eq(a, 0),
        lambda: sympy.diff(u * sympy.exp(a), Symbol("a")),
    ],
)
def test_the_others_say_what_to_do(use):
    with pytest.raises(TypeError, match="call `to_sympy`"):
        use()


def test_terms_print_and_substitute_as_sympy_s_do():
    assert sympy.latex((x.T * A * x).subs(x, y)) == "y' A y"
    assert pickle.loads(pickle.dumps(x.T * A.inv * x)) == x.T * A.inv * x


def test_ordinary_matrix_symbols_are_accepted():
    v = MatrixSymbol("v", size, 1)
    assert judge(equal(v.T * M * v, v.T * M.T * v)).verdict == "proved"


def test_sympy_decimals_and_functions_are_accepted():
    assert (
        judge(equal(0.1 * sympy.sin(u) ** 2 + 0.1 * sympy.cos(u) ** 2, sympy.Rational(1, 10))).verdict
        == "proved"
    )


def test_vec_and_diagonals_are_written_out():
    entries, column = (to_sympy(name, {p: 2}) for name in (A, x))
    assert to_sympy(t.Vec(A), {p: 2}) == entries.vec()
    assert to_sympy(t.Diagonal(x), {p: 2}) == sympy.diag(*column)
    assert to_sympy(t.Hadamard(A, A.T), {p: 2}) == entries.multiply_elementwise(entries.T)
