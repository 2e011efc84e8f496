"""Standard formulas in other letters. Each is written with its mended twin, as `<<mended|slip>>`."""

import re

import pytest

from stepcheck import check
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.standard.library import standard_formulas

SLIPS = [
    r"The normal density is ¦ f(u) = \frac{1}{\sqrt{2\pi\tau<<^2|>>}} e^{-(u-\nu)^2/(2\tau^2)}",
    r"The Gaussian has ¦ p(y|c) = \frac{1}{b\sqrt{2\pi}} \exp\{<<-|>>\frac{1}{2}(\frac{y-c}{b})^2\}",
    r"A standard normal has ¦ \phi(z) = (2\pi)^{-1/2} e^{-z^2<</2|>>}",
    r"For a normal sample, ¦ L(c) = (2\pi b^2)^{-N/2} \exp(-\frac{1}{<<2|>>b^2}\sum_{j=1}^N (y_j-c)^2)",
    r"A normal vector has ¦ p(w) = \frac{1}{(2\pi)^{k/2}|V|^{1/2}} \exp(-\frac12(w-a)' V<<^{-1}|>> (w-a))",
    r"The normal prior is ¦ p(b) = (2\pi)^{-K/2}|V_0|^{-1/2} e^{-\frac{1}{2}(b-b_0)<<'|>> V_0^{-1} (b-b_0)}",
    r"The exponential distribution has ¦ f(t) = \theta e^{-<<\theta t|t/\theta>>}",
    r"The gamma density is ¦ f(t) = \frac{\lambda^r}{\Gamma(r)} t^{r<<-|+>>1} e^{-\lambda t}",
    r"The beta prior is ¦ p(\theta) = \frac{1}{B(u, v)} \theta^{u-1} (1<<-|+>>\theta)^{v-1}",
    r"A Poisson count has ¦ P(N = k) = e^{<<-|>>\lambda} \frac{\lambda^k}{k!}",
    r"A binomial count has ¦ P(Y = k) = \binom{m}{k} \theta^k (1-\theta)^{m<<-|+>>k}",
    r"For the uniform law, ¦ \operatorname{Var}(U) = \frac{(d-c)<<^2|>>}{12}",
    r"The conditional mean is ¦ \bar\mu = \mu_1 <<+|->> \Sigma_{12}\Sigma_{22}^{-1}(x_2-\mu_2)",
    r"The sample variance is ¦ s^2 = \frac{1}{N-1}\sum_{j=1}^N (y_j-\bar y)<<^2|>>",
    r"The sample standard deviation is ¦ s = <<\sqrt|>>{\frac{1}{N-1}\sum_{j=1}^N (y_j-\bar y)^2}",
    r"The test statistic is ¦ t = \frac{\bar Y - \mu_0}{s<</|>>\sqrt{N}}",
    r"The pooled variance is ¦ s_p^2 = \frac{(n_1-1)s_1^2 + (n_2-1)s_2^2}{n_1+n_2<<-|+>>2}",
    r"The least squares estimate is ¦ \hat\beta = (Z^T Z)<<^{-1}|>> Z^T t",
    r"The ridge estimate is ¦ \hat w = (\Phi^T\Phi <<+|->> \lambda I)^{-1}\Phi^T t",
    r"The intercept is ¦ \hat\beta_0 = \bar y <<-|+>> \hat\beta_1 \bar x",
    r"The linear discriminant is ¦ \delta_k(x) = x^T W^{-1}c_k - <<\frac12|>>c_k^T W^{-1}c_k + \log\pi_k",
    r"The sigmoid is ¦ \sigma(a) = \frac{1}{1+e^{<<-|>>a}}",
    r"The entropy is ¦ H(Y) = <<-|>>\sum_{k=1}^K q_k \log_2 q_k",
    r"The cross entropy is ¦ H(p, q) = <<-|>>\sum_y p(y) \log q(y)",
    r"The KL divergence is ¦ D_{KL}(q \| p) = \int q(z) \log \frac<<{q(z)}{p(z)}|{p(z)}{q(z)}>> dz",
    r"By Chebyshev's inequality, ¦ P(|Y - c| \ge t) \le \frac{\operatorname{Var}(Y)}{t<<^2|>>}",
    r"The likelihood is ¦ p(t) = \frac{1}{b\sqrt{2\pi}} \exp(-\frac{(t - a - cu)^2}{<<2|>>b^2})",
    r"The log-likelihood is ¦ \ell = -\frac{m}{2}\log(2\pi b^2) <<-|+>> \frac{1}{2b^2}\sum_j (t_j - cu_j)^2",
    r"The cross-entropy loss is ¦ J = -\sum_j [t_j \log q_j <<+|->> (1 - t_j) \log(1 - q_j)]",
    r"The regression slope is ¦ b_1 = r \frac<<{s_y}{s_x}|{s_x}{s_y}>>",
    r"The standard error of the mean is ¦ SE = \frac{\sigma}{<<\sqrt|>>{N}}",
    r"We use ¦ \mathrm{BIC} = d \log N <<-|+>> 2 \log \hat L",
]

OTHER_FORMULAS = [
    r"With precision, the normal density is ¦ p(u) = \sqrt{\frac{\beta}{2\pi}} e^{-\frac{\beta}{2}(u-a)^2}",
    r"The normal density is ¦ p(u) = \frac{1}{\sqrt{2\pi\sigma}} e^{-\frac{(u-a)^2}{2\sigma}}",
    r"The normal kernel is ¦ p(u) \propto e^{-\frac{(u-a)^2}{2\sigma^2}}",
    r"The half-normal density is ¦ p(u) = \frac{2}{\sqrt{2\pi}} e^{-u^2/2}",
    r"The inverse gamma density is ¦ f(t) = \frac{\lambda^r}{\Gamma(r)} t^{-r-1} e^{-\lambda/t}",
    r"After a binomial count, ¦ p(\pi_1) = \frac{\Gamma(m+2)}{k! (m-k)!} \pi_1^k (1-\pi_1)^{m-k}",
    r"The test statistic is ¦ t = \frac{\bar u - \bar v}{\sqrt{(\frac{1}{j} + \frac{1}{k}) s^2}}",
    r"The negative entropy is ¦ H = \sum_k q_k \log q_k",
    r"For the entropy we have ¦ -H(q) = \sum_k q_k \log q_k",
    r"The activation is ¦ g(a) = \frac{1}{1+e^{a}}",
    r"The normal density has the derivative ¦ f'(u) = -\frac{u}{\sqrt{2\pi}} e^{-u^2/2}",
    r"The Poisson probability has the logarithm ¦ \log p(k) = k \log\lambda - \lambda - \log k!",
    r"The biased sample variance is ¦ s^2 = \frac{1}{N}\sum_{j=1}^N (y_j-\bar y)^2",
    r"For the exponential distribution, ¦ P(T \le t) = 1 - e^{-\theta t}",
    r"For the exponential distribution, ¦ P(T > 3t) = e^{-3\theta t}",
    r"The negative log-likelihood is ¦ \ell = m \log b + \frac{1}{2b^2}\sum_j (t_j - c)^2",
    r"The standard error of the rate is ¦ SE = \frac{\sqrt{d}}{T}",
    r"The other projection is ¦ P = I - Z(Z^T Z)^{-1} Z^T",
    r"The standard error of the count is ¦ SE = \sqrt{m q (1 - q)}",
    r"For groups of one size the statistic is ¦ t = \frac{\bar u - \bar v}{s\sqrt{2/m}}",
    r"The normal law with mean $-c$ has ¦ f(u) = \frac{1}{\sqrt{2\pi}} e^{-(u + c)^2/2}",
    r"The absolute value of a Cauchy variable has ¦ f(u) = \frac{2}{\pi(1 + u^2)}",
    r"By the rules for a variance, ¦ \operatorname{Var}(\bar Y) = \frac{\sigma^2}{m}",
    r"We use ¦ \mathrm{BIC} = \hat\ell - \frac{1}{2} d \log N",
]


def last_step(text):
    words, formula = text.split("¦")
    return check(rf"{words}\[{formula}\]").steps[-1]


@pytest.mark.parametrize("text", SLIPS)
def test_a_slip_in_a_named_formula_is_refuted_and_its_twin_is_not(text):
    mended, slip = (last_step(re.sub(r"<<(.*?)\|(.*?)>>", group, text)) for group in (r"\1", r"\2"))
    assert not mended.verdict.is_wrong
    assert slip.verdict.is_wrong
    assert slip.judgement.counterexample or slip.judgement.misfit


@pytest.mark.parametrize("text", OTHER_FORMULAS)
def test_a_related_formula_is_left_alone(text):
    assert not last_step(text).verdict.is_wrong


@pytest.mark.parametrize("formula", standard_formulas(), ids=lambda each: each.name)
def test_each_form_is_parsed_and_recognises_itself(formula):
    for skeleton in formula.skeletons:
        assert not isinstance(skeleton.node, tree.Unparsed)
        assert skeleton.node in formula.written_like(tree.Blank(span=skeleton.node.span), [skeleton])
