"""The HTML pages in real Chromium."""

import itertools
from dataclasses import replace

import pytest

from stepcheck.writing.annotated import annotated_page
from stepcheck.writing.output import save
from stepcheck.writing.page import Equations, Page, Row
from stepcheck.writing.reports import combined_page
from tests.writing.samples import DERIVATION, DOCUMENT, document_saying


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a page offline. Afterwards it must have asked for nothing but itself, and logged no error."""
    context = browser.new_context(offline=True)
    tab = context.new_page()
    path = tmp_path / "page.html"
    requests, errors = [], []
    tab.on("request", lambda request: requests.append(request.url))
    tab.on("console", lambda message: errors.append(message.text))

    def open_page(page, width=1100):
        save(page, path)
        tab.set_viewport_size({"width": width, "height": 800})
        tab.goto(path.as_uri())
        tab.evaluate("document.fonts.ready")
        return tab

    yield open_page
    context.close()
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
    assert not errors


def test_figures_and_the_font_come_with_the_page(opened):
    tab = opened(combined_page([DERIVATION]))
    assert tab.evaluate("[...document.fonts].map(font => font.status)") == ["loaded"]
    assert tab.get_by_alt_text("The density of U.").evaluate("image => image.naturalWidth") > 100


def test_mathematics_is_typeset(opened):
    tab = opened(Page("", [Equations([Row(right=r"\left( \frac{a}{b} \right)")])]))
    top, bottom = (letter.bounding_box() for letter in tab.locator("mi").all())
    assert top["y"] + top["height"] < bottom["y"]
    assert (
        tab.locator("mo").first.bounding_box()["height"] > 0.9 * tab.locator("mfrac").bounding_box()["height"]
    )


def test_each_step_has_a_sign_and_a_word_beside_it(opened):
    tab = opened(annotated_page([DOCUMENT]))
    marks = ["".join(text.split()) for text in tab.locator(".verdict").all_inner_texts()]
    assert marks == ["✓proved", "✗refuted", "✗refuted", "✗ill-formed", "?unchecked"]


def test_a_counterexample_is_in_sight_and_givens_unfold_by_keyboard(opened):
    tab = opened(annotated_page([DOCUMENT]))
    given, example = tab.get_by_text("picked up from the text").first, tab.get_by_text("Counterexample:")
    assert (given.is_visible(), example.is_visible()) == (False, True)
    tab.get_by_role("link", name="Next finding").focus()
    tab.keyboard.press("Tab")
    assert tab.evaluate("getComputedStyle(document.activeElement).outlineStyle") == "solid"
    tab.keyboard.press("Enter")
    assert given.is_visible()


def test_the_contents_lead_to_a_section_by_keyboard(opened):
    tab = opened(combined_page([DERIVATION]))
    tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")
    assert "A quadratic form" in tab.locator(":target h2").inner_text()


def test_the_index_leads_to_an_erratum_and_on_to_the_next_and_back_to_the_contents(opened):
    (erratum,) = DERIVATION.errata
    errata = (replace(erratum, place="notes.md, line 7"), replace(erratum, place="notes.md, line 9"))
    tab = opened(combined_page([replace(DERIVATION, errata=errata)]))
    tab.get_by_role("link", name="line 7").click()
    assert "line 7" in tab.locator("article:target").inner_text()
    tab.locator(":target").get_by_role("link", name="Next finding").click()
    assert "line 9" in tab.locator("article:target").inner_text()
    back = tab.get_by_role("link", name="Back to the contents")
    assert back.count() == tab.locator("nav li").count()
    back.first.click()
    assert tab.locator("nav:target").is_visible()


def test_a_finding_leads_to_the_next_by_keyboard(opened):
    tab = opened(annotated_page([DOCUMENT]))
    tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")
    assert "notes.tex:9" in tab.locator("article:target").inner_text()


def test_no_cell_of_a_report_is_out_of_sight_on_a_phone(opened):
    tab = opened(combined_page([DERIVATION]), 360)
    edges = tab.locator("td").evaluate_all("cells => cells.map(cell => cell.getBoundingClientRect().right)")
    assert len(edges) > 20
    assert max(edges) <= 360


def test_findings_are_printed_in_full(opened):
    tab = opened(annotated_page([DOCUMENT]))
    tab.emulate_media(media="print")
    assert tab.get_by_text("Counterexample:").evaluate("element => element.checkVisibility()")


@pytest.mark.parametrize("width", [360, 700, 1100])
def test_a_long_formula_is_broken_in_reading_order_within_the_window(opened, width):
    tab = opened(
        Page("", [Equations([Row(right="A := " + " + ".join([r"\sum_{i=1}^{N} (x_i - m)(x_i - m)'"] * 8))])]),
        width,
    )
    boxes = [element.bounding_box() for element in tab.locator("math").all()]
    assert all(box["x"] + box["width"] <= width for box in boxes)
    for first, second in itertools.pairwise(boxes):
        is_beside = (
            second["x"] >= first["x"] + first["width"] - 1 and second["y"] + second["height"] > first["y"]
        )
        assert is_beside or second["y"] >= first["y"] + first["height"] - 1


def test_a_report_does_not_scroll_sideways_on_a_phone(opened):
    assert opened(combined_page([DERIVATION]), 360).evaluate("document.documentElement.scrollWidth") == 360


def test_markup_in_a_document_is_shown_as_text(opened):
    text = "<script>document.title = 'ran'</script><b>bold</b>"
    tab = opened(annotated_page([document_saying(text)]))
    assert (tab.title(), tab.locator("h1").inner_text(), tab.locator("script, b").count()) == (text, text, 0)
