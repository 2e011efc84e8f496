from stepcheck import terms as t
from stepcheck.derivation import Derivation
from stepcheck.writing.assumptions import assumptions, local_givens
from stepcheck.writing.render.terminal import to_terminal

p, N, j = t.Count("p"), t.Count("N"), t.Index("j")
x, y, d = (t.vector(name, p) for name in "xyd")
c = t.scalar("c")
DIFFERENCE = t.Define(d, x - y)


def test_a_short_definition_stays_in_its_sentence():
    text = to_terminal(local_givens([c > 0, DIFFERENCE, t.unequal(d, 0)]))
    assert text == "Suppose that c > 0, define d := x − y, and suppose that d ≠ 0."


def test_a_definition_is_named_and_not_repeated():
    assert to_terminal(local_givens([DIFFERENCE], above=[DIFFERENCE])) == "Keep d as above."


def test_a_definition_that_was_replaced_is_written_again():
    above = [DIFFERENCE, t.Define(d, y - x)]
    assert to_terminal(local_givens([DIFFERENCE], above)) == "Define d := x − y."


def test_a_range_and_independence_are_put_in_words():
    u, v = t.family("u_{#1}"), t.family("v_{#1}")
    givens = [t.ForAll(u[j] > v[j], j, t.as_term(1), N), t.Independent((u, v))]
    text = to_terminal(local_givens(givens))
    assert text == "Suppose that uⱼ > vⱼ for j = 1, …, N; all the uⱼ and vⱼ are independent."


def test_a_name_that_only_one_part_defines_has_its_shape_stated():
    derivation = Derivation("shapes")
    derivation.claim(d.T * d >= 0, "a sum of squares")
    derivation.part("With a definition", [DIFFERENCE])
    assert "Here d, x, y ∈ ℝᵖ" in to_terminal(assumptions(derivation.verify()))
