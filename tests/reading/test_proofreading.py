"""Slips that show on the page. Each is written with its mended twin, as `<<mended|slip>>`."""

import re

import pytest

from stepcheck.reading.latex.source.loading import parse_document
from stepcheck.reading.proofreading.rules import RULES, Proofreader
from stepcheck.reading.prose.contexts import contexts
from stepcheck.reading.steps.extract import events_of
from stepcheck.reading.steps.links import Link

# For each rule, formulas with the text that is to be underlined.
SLIPS = {
    "a broken formula": [(r"c = 2(a + b<<)|>>", "(")],
    "a mistyped range": [
        (r"s = \sum_{k<<=|->>1}^m a_k", "k-1"),
        (r"s = \sum_{<<i|1>>=1}^m a_i", "1=1"),
        (r"s = \prod_{j=<<1|j>>}^m a_j", r"\prod_{j=j}^m"),
        (r"s = \sum_{m=1}^<<M|m>> a_m", r"\sum_{m=1}^m"),
        (r"s = \sum_{j=<<1|m>>}^m a_j", "m"),
        (r"s = \sum_{j=<<0|o>>}^m a_j", "o"),
    ],
    "a mistyped derivative": [
        (r"\frac{\partial Q}{<<\partial |>>b_k} = 2 r_k", "b_k"),
        (r"h = \frac{\partial^2 Q}{\partial b<<^2|>>}", r"\frac{\partial^2 Q}{\partial b}"),
    ],
    "a lost integral sign": [
        (r"\int g(u) q(u) du = <<\int|>> r(u) du", "du"),
        (r"c + \int_c^\infty e^{-u} du / q = c + e^{-c} <<|du>> / q", "du"),
    ],
    "a doubled transpose": [(r"q = v' A v w + v' <<v|v'>> w", r"v' v'")],
    "a doubled logarithm": [(r"D = \log \frac{1}{q} = -\log <<|\log>> q", r"\log \log")],
    "an index bound twice": [(r"s = \sum_{i=1}^m \sum_{<<j|i>>=1}^n a_{ij}", r"\sum_{i=1}^n")],
    "a sum over the wrong index": [
        (r"L = \prod_{i=1}^m q(u_<<i|k>>)", "u_k"),
        (r"\sum_{<<j|i>>=1}^m a_j = 1", "a_j"),
        (r"s = \sum_{i=1}^m a_i + \sum_{j=1}^m b_<<j|i>>", "b_i"),
        (r"w_k = \frac{g(u_k)}{\sum_{j=1}^m g(u_<<j|k>>)}", "u_k"),
        (r"w_k = \sum_j a_<<j|k>> b_<<j|k>>", "a_k"),
        (r"R_m = \frac{1}{m} \sum_{i=1}^m r_<<i|m>>", "r_m"),
        (r"u_i = \sum_{<<j|i>>=1}^m a_{ij} v_j", r"\sum_{i=1}^m"),
    ],
    "a lopsided covariance": [
        (r"\Sigma = \begin{pmatrix} 4 & 1 & 0 \\ 1 & 5 & 2 \\ 0 & <<2|3>> & 6 \end{pmatrix}", "3")
    ],
    "an escaped index": [(r"\sum_{j=1}^m g(c + u_j) = m c + <<\sum_j|>> u_j", "u_j")],
    "a stray index": [
        (r"g(\sum_{j=1}^m a_j u_j) = \sum_{j=1}^m a_<<j|i>> g(u_j)", "a_i"),
        (r"f = \sum_{j=1}^K w_j g(c_<<j|k>>)", "c_k"),
    ],
    "an exchanged index": [(r"w_k = \frac{c_<<k|j>>}{1 + s}", "c_j")],
    "a lost index": [
        (r"L = \prod_{i=1}^m q(z_i) = \prod_{i=1}^m c e^{-c z<<_i|>>}", "z"),
        (r"\prod_{i=1}^m q(z_i) = \exp \sum_{i=1}^m (z_<<i|1>> - c)^2", "z_1"),
        (r"c = \sum_{i=1}^m (z<<_i|>> - \bar z) u_i", "z"),
    ],
    "the wrong variable": [
        (r"H = \sum_u \sum_v q(u, v) - \sum_<<v|u>> q(v) \log q(v)", "v"),
        (r"c = \int_0^1 g(<<y|z>>) dy", "z"),
        (r"q(u) = \int q(u, v) d<<v|u>>", "u"),
        (r"\lim_{<<z|m>> \to \infty} G(z) = 1", "z"),
    ],
    "a lost weight": [
        (r"p(u) = \int p(u \mid v) <<p(v)|>> dv", r"p(u \mid v)"),
        (r"P(F) = \sum_{k=1}^m P(F \mid N = k) <<P(N = k)|>>", r"P(F \mid N = k)"),
    ],
    "a term against itself": [
        (r"e = 1 - r_<<1|2>> / r_2", "r_2 / r_2"),
        (r"e = \sum_j g(u_j) - g(<<v|u>>_j)", "g(u_j)"),
    ],
    "an escaped variable": [(r"\lim_{u \to c} g(u) = g(<<c|u>>)", "u")],
    "an unused parameter": [
        (r"g(t) = 3 \cos(2<<t|u>>)", "u"),
        (r"m(\alpha, \beta) = \frac{<<\alpha|a>>}{1 + <<\beta|b>>}", "a"),
    ],
    "a range from nowhere": [
        (r"g(\sum_{j=1}^p u_j) = \sum_{j=1}^<<p|q>> g(u_j)", "q"),
        (r"v = \sum_{j=1}^p u_j^2 - (\sum_{j=1}^<<p|q>> u_j)^2", "q"),
    ],
    "a mean by the wrong count": [
        (r"c = \frac{1}{<<M|R>>} \sum_{r=1}^M u_r", "R"),
        (r"c = \frac{1}{<<N|M>>} \sum_{n=1}^N u_n", "M"),
    ],
    "an exchanged letter": [
        (r"P(F \cap G) = P(F) P(<<G|H>>)", "H"),
        (r"\operatorname{Var}(U_1 + U_2) = \operatorname{Var}(U_1) + \operatorname{Var}(<<U|W>>_2)", "W_2"),
    ],
    "a broken pattern": [
        (r"y = c_1 u_1 + c_2 u_2 + c_3 u_<<3|2>>", "c_3 u_2"),
        (r"s = u_<<1|2>> + u_2 + \dots + u_m", "u_2"),
        (r"y = c_1 u_1 + c_2 u_2 + \dots + c_m u_<<m|n>>", "c_m u_n"),
        (r"u = (u_1, u_2, \dots, <<u|v>>_m)", "v"),
        (r"g(U_1, \dots, <<U|u>>_m) = 0", "u"),
    ],
    "a repeated term": [
        (r"g(u, 1) - g(u, <<0|1>>) = a - b", "g(u, 1)"),
        (r"\sum_{s \in \{0, 1\}} q(s) = q(0) + q(<<1|0>>)", "q(0)"),
        (r"P(F) = P(F \mid G) P(G) + <<P(F \mid H) P(H)|P(F \mid G) P(G)>>", r"P(F \mid G) P(G)"),
    ],
}

LOOK_ALIKES = [
    r"Q = \sum_{j=1}^m (x_j - \bar y)^2",
    r"p(u) = \frac{1}{m} \sum_{j=1}^m p(u \mid v_j)",
    r"Z = \int p(u \mid v) dv",
    r"s = \sum_{k-1}^m c",
    r"b = \frac{\partial Q / \partial b}{h}",
    r"h = \frac{\partial^2 Q}{\partial a \partial b}",
    r"\int_0^1 c d u \, du = c d / 2",
    r"\frac{d}{du} \int g(u) du = c \, dG / du",
    r"c = \log \log m",
    r"s = \sum_{i=1}^m a_i \sum_{i=1}^m b_i",
    r"s = \sum_{i=1}^m (a_i - \frac{1}{m} \sum_{i=1}^m a_i)^2",
    r"s = \sum_{i=1}^m a_i - b_i",
    r"s = \sum_{i=1}^m c_k = m c_k",
    r"s_k = \sum_{i=1}^{m_k} (\bar u_k - \bar u)^2",
    r"s = \sum_{i \in C_k} c_k",
    r"s = \sum_{i=1}^m c_k, \quad k = 1, \dots, K",
    r"s = \sum_{i=1}^n \bar u_n",
    r"S = \sum_{i=1}^m I_k",
    r"\sum_{i=1}^m a_i \le \sum_{i=1}^m a_m",
    r"c = \sum_{i=1}^m q_m = m q_m",
    r"\sum_{i=1}^m E[U_i] = m E[U_i]",
    r"\sum_{i=1}^m u_i = u_1 + \dots + u_i + \dots + u_m",
    r"\sum_{i=1}^m u_i \le m \max_i u_i",
    r"\sum_{i=1}^m u_i = \operatorname{total}_{i=1}^m u_i",
    r"\sum_{j,k} a_{jk} = \sum_{j=k} a_{jk} + \sum_{j \ne k} a_{jk}",
    r"G = \sum_{k=1}^K q_{jk} (1 - q_{jk})",
    r"q_k = \frac{e^{u_k}}{\sum_j e^{u_j}}",
    r"E_{in} = \sum_{k=1}^K e_k",
    r"c_i = c_j",
    r"g_i(u) + c = g_j(u)",
    r"For the nearest neighbour $j$, \[ w_i = 2 c_j \]",
    r"\prod_{k=1}^m \rho_k = \prod_{k=1}^m \rho",
    r"g(x) = \sum_{i=1}^m K(x_i) = \sum_{i=1}^m c x",
    r"g(x) = \sum_{i=1}^m (x - \bar x) w_i x_i",
    r"s = \sum (x - \bar x)^2",
    r"J = \int_0^T L(x, u) dt",
    r"\int u \, dv = u v - \int v \, du",
    r"\int_0^1 g(x) h(x) dx = \int_0^2 g(x) du",
    r"G(x) = \int_0^x g(x, y) dx",
    r"\lim_{m \to \infty} q(x) = e^{-x}",
    r"\lim_{m \to \infty} \operatorname{Var}(u) = 0",
    r"\lim_{m \to \infty} \sum_{i=1}^m u_i = \sum_{m=1}^\infty u_m",
    r"\lim_{m \to \infty} v_m = c / m",
    r"g(x) = \frac{1}{w}",
    r"g(x) = 2 \lambda",
    r"\[ g(x) = 2 w \] where $w$ is the width.",
    r"Let $z = x + 1$. Then \[ g(x) = 2 z \]",
    r"G(f) = \mathcal{F}[g(t)]",
    r"r(z) = \sqrt{x^2 + y^2}",
    r"Only $q$ terms are not zero, so \[ \sum_{j=1}^p u_j = \sum_{j=1}^q u_j \]",
    r"c = \frac{1}{n} \sum_{i=1}^N z_i u_i",
    r"c = \frac{1}{N} \sum_{n=1}^k u_n",
    r"Let $H = G \setminus F$. Then \[ P(F \cup G) = P(F) + P(H) \]",
    r"\log(r) = \log(a) + \log(b)",
    r"u = (u_1, u_2, u_2, u_4)",
    r"c = g(u_1, \dots, u_m, v_m)",
    r"c = g(u_1, \dots, v_m)",
    r"s = u_1 + u_1 + \dots + u_1",
    r"s = u_1 v_1 + u_1 v_2 + \dots + u_m v_n",
    r"d = (a_{11}, a_{22}, \dots, a_{mn})",
    r"r = \begin{bmatrix} s_{12} & s_{22} & s_{23} \end{bmatrix}",
    r"y = c_1 u_1 + c_2 u_2 + c_3 u_1 u_2",
    r"E[U - E[U]] = E[U] - E[U] = 0",
    r"g(u) - g(u) = 0",
    r"\sum_{s \in \{0, 1\}} q(s) = g(c) + g(c)",
    r"= g(u) - g(u)",
]


def marks(text):
    """The name of the rule and the underlined text, for each misprint."""
    document = parse_document(text if "$" in text else rf"\[ {text} \]", "notes.tex")
    proofreader = Proofreader(document.items)
    links = [event for event in events_of(document.items, contexts(document)) if isinstance(event, Link)]
    assert links
    found = filter(None, map(proofreader.correction, links))
    return [(rule.name, document.source(misprint.span).excerpt(misprint.span)) for rule, misprint in found]


@pytest.mark.parametrize(
    ("rule", "text", "guilty"), [(rule, *slip) for rule, slips in SLIPS.items() for slip in slips]
)
def test_a_slip_is_underlined_and_its_mended_twin_is_not(rule, text, guilty):
    mended, slip = (re.sub(r"<<(.*?)\|(.*?)>>", side, text) for side in (r"\1", r"\2"))
    assert marks(slip) == [(rule, guilty)]
    assert marks(mended) == []


@pytest.mark.parametrize("text", LOOK_ALIKES)
def test_a_look_alike_passes(text):
    assert marks(text) == []


def test_each_rule_has_a_slip():
    assert {rule.name for rule in RULES} == SLIPS.keys()


def test_a_definition_with_a_slip_is_ill_formed_and_is_not_used(steps):
    first, second = steps(r"Define \[ g(t) = 3 u^2 \] Then \[ g(1) = 3 \]")
    assert (first.verdict, second.verdict) == ("ill-formed", "unchecked")
    assert first.rule == "an unused parameter"
    assert first.judgement.why == "$g(t)$ is given in terms of $u$, and not of $t$"


def test_a_step_that_holds_is_accused_only_if_it_is_malformed(verdicts):
    assert verdicts(r"\[ 2 \sum_{i=1}^m a_m = \sum_{i=1}^m 2 a_m \]") == "proved"
    assert verdicts(r"\[ \sum_{i=i}^m a_i = \sum_{i=i}^m a_i \]") == "ill-formed"


def test_a_counterexample_is_shown_where_there_is_one(verdicts):
    text = r"\[ D = \log \frac{1}{q} = -\log \log q \]"
    assert marks(text)
    assert verdicts(text) == "assumed refuted"


def test_the_conclusion_of_an_arrow_is_proofread(verdicts):
    assert verdicts(r"\[ s = g(u) \implies s = \sum_{i=1}^m h(u_j) \]").endswith("ill-formed")
