r"""`\Delta x` is one name, unless the document has a quantity `\Delta`."""

from stepcheck import check


def verdicts(text, *given):
    return [step.verdict for step in check(text, given, name="a.tex").steps]


def test_an_increment_does_not_cancel_its_delta():
    assert verdicts(r"\[ \frac{\Delta y}{\Delta x} = \frac{y}{x} \]") != ["proved"]
    assert verdicts(r"\[ (x + \Delta x)^2 = x^2 + 2x \Delta x + \Delta x^2 \]") == ["proved"]


def test_a_delta_that_stands_alone_anywhere_is_a_factor_everywhere():
    assert verdicts(r"\[ \Delta z + \Delta w = (z + w) \Delta \]", r"\Delta, z, w \in \mathbb{R}") == [
        "proved"
    ]
    assert verdicts(r"\[ \Delta x - \Delta y = \Delta y - \Delta x \]", r"\Delta > 0", "x = y") == ["proved"]
