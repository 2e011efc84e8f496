"""Random terms are printed as LaTeX and read back. What is read must have the value of what was printed."""

from collections import Counter

from stepcheck import check, evidence
from stepcheck import terms as t
from tests.soundness.generating import NAMES, RANDOM, Maker, T, k, mystery

GIVENS = r"""
a, b, c, r, s, G, H, J, K, L, U, V, \xi, \upsilon, \zeta \in \mathbb{R}
x, y, X, Y, \mu \in \mathbb{R}^p
u \in \mathbb{R}^n
A, B, S \in \mathbb{R}^{p \times p}
W \in \mathbb{R}^{n \times n}
Z, M \in \mathbb{R}^{n \times p}
N \in \mathbb{N}
w_i, T_i \in \mathbb{R}, i = 1, \dots, N
v_i \in \mathbb{R}^p, i = 1, \dots, N
"""
DENSITY = r"Take the density $p(\xi \mid \zeta)$."
RANDOM_NAMES = [t.Random(name) for name in (T, *(name for names in RANDOM.values() for name in names))]


def read_back(seed):
    """The outcome is same, equal (another term with the same values), unread, misread or skipped."""
    maker = Maker(seed)
    term = maker.term(maker.shape(), 3)
    if {k, mystery} & set(t.free_names(term)) or t.Zero in map(type, t.walk(term)):  # a 0 hides its shape
        return "skipped", term, None
    term = t.Add((term, NAMES[term.shape][0]))
    step, *others = check(rf"{DENSITY} \[ {term} = {term} \]", GIVENS, name="term.tex").steps
    if others or not isinstance(step.statement, t.Relation) or step.statement.misfit:
        return "unread", term, step.judgement.why
    found = step.statement.left
    if found == term:
        return "same", term, found
    claim = t.equal(term, found)
    is_wrong = claim.misfit or evidence.refutes(claim, t.relevant(claim, RANDOM_NAMES))
    return "misread" if is_wrong else "equal", term, found


def test_printed_terms_are_read_back():
    outcomes = [read_back(seed) for seed in range(200)]
    assert [each for each in outcomes if each[0] == "misread"] == []
    counts = Counter(outcome for outcome, *_ in outcomes)
    assert counts["same"] + counts["equal"] > 0.9 * (len(outcomes) - counts["skipped"])
