import pytest

from tests.writing.samples import DERIVATION, DOCUMENT, REFUTED, SLIP


class Printer:
    def text(self, text):
        self.printed = text


@pytest.mark.parametrize(
    "result", [DOCUMENT, SLIP, REFUTED, DERIVATION], ids=lambda each: type(each).__name__
)
def test_a_result_shows_its_counterexample_in_a_notebook_and_in_ipython(result):
    html = result._repr_html_()
    assert "Counterexample:" in html
    assert "<math" in html
    printer = Printer()
    result._repr_pretty_(printer, False)
    assert "Counterexample: p = 1, x = 0, y = 1, A = 1" in printer.printed


def test_its_style_touches_nothing_else_in_the_notebook():
    style = DOCUMENT._repr_html_().partition("</style>")[0].removeprefix("<style>")
    selectors = [line.strip() for line in style.splitlines() if "{" in line]
    assert selectors
    assert all(selector.startswith((".stepcheck", "@media", "@container")) for selector in selectors)
