from stepcheck import terms as t


def test_a_bound_variable_is_not_the_name_that_a_definition_gives_a_value():
    x, y, c = t.Var("x"), t.Var("y"), t.Var("c")
    unfold = t.Unfolding([t.Define(y, x + 1), t.Define(c, 2 * x)])
    outside, integral = unfold(t.Add((y, t.Integral(c * y, y)))).children
    assert outside == x + 1
    assert integral == t.Integral(t.Mul((2 * x, y)), y)
