"""Which words govern an equation: each expectation lists the cues of each equation in turn."""

import pytest

from stepcheck.reading.latex.source.loading import parse_document
from stepcheck.reading.prose.context import Cue
from stepcheck.reading.prose.contexts import contexts
from stepcheck.reading.prose.cues import has_relation

CUES = r"""
Let $a = b$ and $c = d$. Then $e = f$. → condition condition consequence
If $a = b$, $c = d$. → case+condition -
Define \[a = b\] which can be developed into \[a = c\] → definition -
We get \[a = b\] where $c = d$. → consequence where
Given a model \[a = b\] the estimates are given by \[c = d\] → condition given_by
Setting the derivative to zero gives \[a = b\] and so \[c = d\] → condition+consequence consequence
Choose $l$ so that $l'Sl = 1$. → condition
Let $u = x - m$, so that $x = u + m$. → condition consequence
Multiplying with $W$, \[Wa = Wb\] → -
It is the product of $X$ with itself: \[a = b\] → -
This holds (where $c = d$): \[a = b\] → where -
where \[a = b\] \[= c\] → where -
So don't write $ab = ba$. → denied
Some get $ab = ba$; this is wrong. → consequence+denied
It can be written as $a = b$. → given_by
Show that $a = b$. → goal
It is not true that $ab = ba$. → denied
$ab = ba$ does not hold. → denied
Using the identity $a = b$, we have \[c = d\] → cited consequence
In this case \[a = b\] → -
Under these assumptions, \[a = b\] → -
Using the constraint, \[a = b\] → -
Under the constraint \[a = b\] → condition
In the case $a = b$, \[c = d\] → case+condition -
If we expand the square, \[a = b\] → -
If we assume \[a = b\] → condition
Assuming $a > 0$, $b = c$. → condition -
Assuming $a > 0$, $b > 0$ we get $c = d$. → condition condition consequence
It holds, assuming $a > 0$, $b > 0$. → condition condition
Substituting $a = b$ into the square, \[c = d\] → condition -
Given $a > 0$, \[b = c\] → condition -
Given $a = b$, $c = d$. → condition condition
The boundary is the hyperplane \[w'x = 0\] → case+condition
The roots of $x^2 = 1$ are real. → case+condition
\[a = b\] for $x > 0$. → - case+condition+where
$a = b$, provided that $c = d$. → - case+condition+where
$a = b$ since $c = d$. → - reason
It is defined unless $x = 0$. → case+condition+mentioned
Suppose $x = 0$ or $x = 1$. → condition+mentioned condition+mentioned
Hence $a = b$ or $b = a$. → consequence consequence
Suppose $x_i = 0$ for some $i$. → condition+mentioned
Suppose $x = Ay$ for some $y$. → condition
Approximately, $Z \sim N(0, 1)$. → mentioned
Fix $k$ with $x_k = 0$. → condition+mentioned+where
Choose $k$ such that $x_k = 0$. → condition+mentioned
Repeat until $x < 1$. → case+condition
where $a = b$ when $x > 0$ → where case+condition
The points for which $a = 1$ are kept. → case+condition
"""


def read(text):
    found = contexts(parse_document(text, "a.tex"))
    return [context for formula, context in found.items() if has_relation(formula)]


@pytest.mark.parametrize("row", CUES.strip().split("\n"))
def test_cues(row):
    text, expected = row.split(" → ")
    names = [
        sorted(cue.name.lower() for cue in each.cues - {Cue.NEW_SUBJECT, Cue.FLEETING}) for each in read(text)
    ]
    assert " ".join("+".join(each) or "-" for each in names) == expected


@pytest.mark.parametrize(
    ("words", "is_new"),
    [
        ("which, since $A$ is symmetric, equals", False),
        ("and the denominator is", True),
        ("", False),
        ("and, on collecting terms,", False),
        ("and expanding the square gives", False),
        ("which, by symmetry, is", False),
        ("Rearranging the terms, we have", False),
        ("This can be simplified to", False),
        ("Similarly, the variance is", True),
    ],
)
def test_words_between_two_rows_may_name_a_new_subject(words, is_new):
    assert (Cue.NEW_SUBJECT in read(rf"\[a = b\] {words} \[= c\]")[1].cues) is is_new


def test_a_citation_leads_to_the_next_formula():
    assert read(r"By \eqref{one} and (2), \[a = b\]")[0].cites == ("one", "2")
