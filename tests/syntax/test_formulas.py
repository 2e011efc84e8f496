"""Formulas as they are typed, and the one tree that each spelling comes to."""

import pytest

from stepcheck.reading.latex.source.statements import parse_latex
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.latex.syntax.printing import to_latex


def chains(latex):
    return [clause.chain for clause in parse_latex(latex)]


def printed(latex):
    return [to_latex(clause.chain) for clause in parse_latex(latex)]


def reasons(latex):
    nodes = [node for clause in parse_latex(latex) for node in tree.walk(clause)]
    return [node.reason for node in nodes if isinstance(node, tree.Unparsed)]


SPELLINGS = {
    "A'": r"A^T ¦ A^\top ¦ A^{\mathsf T} ¦ A^{\intercal} ¦ A^{\rm T} ¦ A^\text{T} ¦ A^{\prime} ¦ Aᵀ ¦ A′"
    r" ¦ A^{\mkern-1.5mu\mathsf{T}} ¦ A^{\!\top} ¦ A^{{}^\top} ¦ {A}^{T} ¦ A^{'}",
    "(A^{-1})": r"\left(A^{-1}\right) ¦ \bigl(A^-1\bigr) ¦ (A⁻¹)",
    "{A^{-1}}'": r"A^{-T} ¦ A^{-\top} ¦ A^{-1\top} ¦ A^{-1^T} ¦ A^{{-1}^{\top}}",
    "{A'}^{-1}": r"A'^{-1} ¦ A^{T^{-1}} ¦ A^{{\top}^{-1}}",
    r"{\mu^{(1)}}'": r"\mu^{(1)'} ¦ \mu^{(1)\prime} ¦ \mu^{(1)T} ¦ \mu^{(1)^T} ¦ \mu^{(1)}{}^\top ¦ μ⁽¹⁾′",
    r"\bar{x}_1": r"\overline{x}_1 ¦ \bar{x_1} ¦ \bar x_{1} ¦ x̄₁",
    r"\mathbf{x}": r"\boldsymbol x ¦ \bm{x} ¦ {\bf x} ¦ \textbf{x} ¦ \pmb{x} ¦ 𝐱 ¦ \mbox{\boldmath$x$}",
    r"\mathbf{X}\mathbf{y}": r"\mathbf{Xy} ¦ \textbf{Xy}",
    r"\hat{\bm\beta}": r"\bm{\hat\beta} ¦ \widehat{\boldsymbol{\beta}}",
    r"\frac{1}{2}": r"\frac12 ¦ \tfrac{1}{2} ¦ \dfrac 1 2 ¦ {1 \over 2} ¦ ½",
    r"\operatorname{tr}(A)": r"\mathrm{Tr}(A) ¦ \text{trace}(A) ¦ tr(A) ¦ \tr(A) ¦ {\rm tr}\,(A)",
    r"\operatorname{tr} A": "tr A",
    r"\operatorname{Var}(X)": r"Var(X) ¦ \mathbb{V}(X) ¦ \mathbb{V}ar(X) ¦ \mathbb{V}\mathrm{ar}(X)",
    r"\mathbb{E}[X]": r"\mathrm{E}\left[X\right] ¦ \E[X] ¦ \operatorname{E}[X] ¦ 𝔼[X]",
    r"\|x\|": r"\lVert x \rVert ¦ ||x|| ¦ \left\| x \right\| ¦ \norm{x} ¦ ‖x‖ ¦ \big\Vert x \big\Vert",
    "|A|": r"\lvert A \rvert ¦ \left| A \right| ¦ \abs{A} ¦ \vert A \vert",
    r"\langle x, y \rangle": r"\left< x, y \right> ¦ \braket{x, y} ¦ ⟨x, y⟩ ¦ <x, y>",
    r"\sum_{i=1}^n x_i": r"\sum\limits_{i=1}^{n} x_i ¦ \sum^n_{i=1} x_i ¦ \Sigma_{i=1}^n x_i ¦ ∑_{i=1}^n xᵢ",
    r"\frac{\partial f}{\partial x}": r"\pdv{f}{x} ¦ \frac{∂f}{∂x}",
    r"\mathrm{RSS}": r"RSS ¦ \text{RSS} ¦ \operatorname{RSS} ¦ \mathit{RSS}",
    r"y_{i\cdot}": r"y_{i.} ¦ y_{i\bullet}",
    r"a \le b": r"a \leq b ¦ a \leqslant b ¦ a <= b ¦ a ≤ b",
    "a = b - c": r"a = \alert<2>{b} - c \pause ¦ a \uncover<3->{= b} \only<4->{- c} ¦ \onslide<+-> a = b - c",
    r"\mathrm{df}": r"\text{df} ¦ {\rm df}",
    r"\log L": r"logL ¦ lnL ¦ log L",
    r"a \approx b": r"a \overset{d}{=} b ¦ a \stackrel{\text{approx}}{\sim} b ¦ a \overset{\cdot}{\sim} b",
    "a := b": r"a \coloneqq b ¦ a \triangleq b ¦ a \overset{\text{def}}{=} b ¦ a \stackrel{\Delta}{=} b",
    "a = b + c": r"a &=& b + c ¦ a \;=\; b \,+\, c. ¦ a = b \\ &\quad + c ¦ a = b + \\ + c"
    r" ¦ \boxed{a = b + c}"
    r" ¦ a = \underbrace{b + c}_{d} ¦ a = {\color{red} b} + c \label{x} \nonumber ¦ a = b + c \qquad (3)"
    r" ¦ a = b + c \quad \text{by linearity} ¦ a = b + c \quad QED ¦ a = b + c \quad | \cdot 2"
    r" ¦ a = b + c \quad \leftarrow \text{expand} ¦ a \\[2mm] = b + c ¦ (\#eq:x) a = b + c",
    "a = b^2": r"a = b^2 (2) ¦ a = b^2 \quad (A.3) ¦ a = b^2 \hfill (\text{Eq. 3}) ¦ (4.3) a = b^2"
    r" ¦ a = b^2 \leqno(3) ¦ \begin{dmath}[label={x}] a = b^2 \end{dmath}"
    r" ¦ \resizebox{1cm}{!}{$a = b^2$} ¦ a = \textcolor<2>{red}{b^2}",
    "a = b": r"a = b \qquad [3] ¦ a = b \quad (II) ¦ a = b. (1) ¦ a = b \quad ① ¦ 1. \quad a = b"
    r" ¦ a = \only<2>{\color{red}} b ¦ a = b \hskip 1mm plus 1fil"
    r" ¦ \begin{xalignat}{2} a &= b \end{xalignat}",
    r"(1.5 \times 10^{-3})": "1.5e-3 ¦ 1.5E-03",
    r"I - 1 1'": r"I - 11^T ¦ I - 1 1^\top",
    r"X \overset{iid}{\sim} Y": r"X \mathop \sim \limits^{iid} Y",
    r"\operatorname{argmin}_x f": r"\arg\,\min_x f ¦ \mathrm{arg\,min}_x f ¦ \text{arg}\;\min_x f",
    "3.5 + 0.125": "3{,}5 + 0{,}125",
    "a + b": r"\arraycolsep=2pt a + b ¦ \begin{small} a + b \end{small} ¦ a + b \quad \mbox{\cite{x}}"
    r" ¦ \overset{\text{bias}}{a} + \stackrel{n \times 1}{b} ¦ \textit{a} + b。",
    "b := a": r"b \mathrel{\mathop:}= a",
    "3(2x + 1)^2(2)": "3(2x + 1)^2 (2)",
    r"2a \operatorname{Cov}(X, Y)": "2aCov(X, Y)",
    r"\Sigma^{-1} |\Sigma|": r"\sum^{-1} |\sum|",
    r"U_{\cdot, j} + y_{-i}": r"U_{:, j} + y_{\setminus i}",
    r"K_{*u} + k_{**}": r"K_{\star u} + k_{\ast\ast}",
    r"f(p \| q)": r"f(p \mid\mid q) ¦ f(p || q)",
    r"a + \dots + b": "a + ... + b ¦ a + . . . + b",
    r"\bigcup_i A_i": r"\cup_i A_i ¦ ⋃_i A_i",
    r"\begin{bmatrix} a & b \end{bmatrix}": r"\begin{bmatrix}[c|c] | & | \\ a & b"
    r"\\ \vrule & \vrule \end{bmatrix}",
    r"Y \overset{iid}{\sim} \text{normal}(a)": r"Y \sim \text{i.i.d. normal}(a)",
    r"Y \overset{iid}{\sim} N(a)": r"Y \sim iid N(a) ¦ Y \sim i.i.d.\ N(a) ¦ Y \sim \text{ iid } N(a)",
    "(a + b)": r"\left( a \right. \\ \left. + b \right)",
    r"\begin{pmatrix} a & b \\ c & d \end{pmatrix}": r"\begin{bmatrix} a & b \\ c & d \\ \end{bmatrix}",
}


@pytest.mark.parametrize(
    ("usual", "other"),
    [(usual, other) for usual, others in SPELLINGS.items() for other in others.split(" ¦ ")],
)
def test_spellings_give_one_tree(usual, other):
    assert not reasons(usual)
    assert chains(other) == chains(usual)


@pytest.mark.parametrize(
    ("latex", "clauses"),
    [
        (r"a = b, \quad c = d", ["a = b", "c = d"]),
        (r"a &= b \\ &= c", ["a = b", "= c"]),
        (r"a &= b & c &= d", ["a = b", "c = d"]),
        (r"a = b \\ -c = d", ["a = b", "-c = d"]),
        (r"a &= b \\ &\quad - c \\ &= d", ["a = b - c = d"]),
        (r"a = b \quad (\because A' = A)", ["a = b", "A' = A"]),
        (r"a = b \quad A \text{ symmetric}", ["a = b", "A"]),
        (
            r"A_{1 2} = \begin{cases} a & a > 0 \end{cases}",
            [r"A_{1, 2} = \begin{cases} a & a > 0 \end{cases}"],
        ),
        (r"a = b \quad X'X \text{ is invertible}", ["a = b", "X' X"]),
        (r"a = b \quad A, B \text{ symmetric}", ["a = b", "A, B"]),
        (r"a = b \quad (Woodbury)", ["a = b", r"\mathrm{Woodbury}"]),
        (r"T | S = 1, U = u \sim N(0, 1)", [r"T \mid S = 1, U = u \sim N (0, 1)"]),
        (r"\text{minimise} \quad f(x) = b", [r"\mathrm{minimise}", "f (x) = b"]),
        (r"\min_x \quad f(x) = b", [r"\min_{x}", "f (x) = b"]),
        (r"\text{apply } a = b", ["a = b"]),
        (r"|a = ||x||", [r"\text{(not read)} = \left\| x \right\|"]),
        (r"s.t. \quad a x \ge 1", [r"a x \ge 1"]),
        (r"a^2 \quad c \ne 0", ["a^{2}", r"c \ne 0"]),
        (r"TestScore = SSReg + trA", [r"\mathrm{TestScore} = \mathrm{SSReg} + \operatorname{tr} A"]),
        (r"arg\min_x f", [r"\operatorname{argmin}_{x} f"]),
        (r"a = b \ \text{expanding}", ["a = b"]),
        (r"P(2|1|R)", [r"P (2 \mid 1 \mid R)"]),
        (
            r"A \; \left( \begin{matrix} a \end{matrix} \right)",
            [r"A \left( \begin{bmatrix} a \end{bmatrix} \right)"],
        ),
        (r"x, y \in \mathbb{R}^p", [r"x, y \in \mathbb{R}^{p}"]),
        (r"|a|b|c| = p(y|x)", [r"\left| a \right| b \left| c \right| = p (y \mid x)"]),
        (r"x^{(i)} = x^i + x^{-1}", ["x^{(i)} = x^{i} + x^{-1}"]),
    ],
)
def test_a_formula_is_divided_into_its_statements(latex, clauses):
    assert printed(latex) == clauses


def test_ranges_labels_and_arrows_belong_to_their_clause():
    first, second = parse_latex(r"x_i = 0, \; i = 1, \dots, n \tag{2} \\ \Rightarrow y = 0")
    (values,) = first.ranges
    assert [to_latex(part) for part in (values.index, values.first, values.last)] == ["i", "1", "n"]
    assert (first.labels, first.lead, second.lead.kind) == (("2",), None, "implies")


@pytest.mark.parametrize(
    ("side", "reason"),
    [
        (r"\mystery{a, b}", r"the command \mystery is not known"),
        ("(x + y", "( is never closed"),
        ("x^12", "several digits needs braces"),
        ("2e-1", "power of ten"),
        (r"2 \underbrace{x + y}_{z}", "may or may not stand for brackets"),
        (r"w - \underbrace{x + y}_{z}", "may or may not stand for brackets"),
        ("|2|x| + 1|", "| has nothing on one side"),
        (r"0.\overline{3}", "recurring decimal"),
        ("x +", "nothing follows +"),
    ],
)
def test_what_is_unclear_is_not_guessed_and_costs_only_its_side(side, reason):
    (chain,) = chains(f"a = b = {side}")
    assert [to_latex(each) for each in chain.sides[:2]] == ["a", "b"]
    assert reason in chain.sides[2].reason


def test_the_condition_of_a_law_is_no_link():
    (chain,) = chains(r"T | S = 1 &\sim N(3, 4)")
    assert [relation.sign for relation in chain.relations] == [r"\sim"]


def test_a_name_has_the_place_of_its_font_too():
    (chain,) = chains(r"{\bf B} = \textbf{C}")
    assert [(side.span.column, side.span.end_column) for side in chain.sides] == [(1, 8), (11, 21)]


def test_a_relation_keeps_its_place():
    (clause,) = parse_latex("a\n  \\le b")
    assert clause.chain.relations[0].span[1:5] == (2, 3, 2, 6)


@pytest.mark.parametrize("latex", SPELLINGS)
def test_a_printed_tree_is_read_back(latex):
    assert chains(printed(latex)[0]) == chains(latex)


@pytest.mark.parametrize("latex", [r"\{ x : w'x = 0 \}", r"\{ x \mid x > 0 \}", r"\{ x < 1 \}"])
def test_the_relation_in_a_set_is_no_statement(latex):
    assert [chain.relations for chain in chains(latex)] == [()]


def test_what_leaves_a_later_slide_is_not_read():
    assert reasons(r"a = \only<1>{b} \only<2>{c}") == ["this part is on some slides only"]
