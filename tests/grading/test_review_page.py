"""The class's page and the feedback in real Chromium: reviewing, saving marks, and a phone's width."""

import shutil
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "class"
LOGISTIC = r"""
[[question]]
name = "The posterior probability of the first class"
marks = 6
given = ['x, \mu_1, \mu_2 \in \mathbb{R}^p', '\Sigma \succ 0']
start = '''\frac{1}{1 + \exp(-\frac12 (x-\mu_1)^T\Sigma^{-1}(x-\mu_1)
  + \frac12 (x-\mu_2)^T\Sigma^{-1}(x-\mu_2))}'''
goal = '''\frac{1}{1 + \exp((\mu_1-\mu_2)^T\Sigma^{-1}x - \frac12 (\mu_1-\mu_2)^T\Sigma^{-1}(\mu_1+\mu_2))}'''
"""
CLIPPED = """() => {
  document.querySelectorAll("details").forEach((details) => (details.open = true));
  const isClipped = (element) =>
    element.getBoundingClientRect().right > innerWidth + 0.5 ||
    (element.matches("div, pre") && getComputedStyle(element).overflowX != "visible"
      && element.scrollWidth > element.clientWidth + 1);
  const isTiny = (element) => element.matches("math") && parseFloat(getComputedStyle(element).fontSize) < 11;
  const shown = [...document.querySelectorAll("main *")].filter((element) => element.checkVisibility());
  return shown.filter((each) => isClipped(each) || isTiny(each)).map((each) => each.textContent);
}"""


@pytest.fixture
def tab(browser):
    context = browser.new_context(offline=True)
    page, errors = context.new_page(), []
    page.on("console", lambda message: errors.append(message.text))
    page.on("pageerror", errors.append)
    page.on("dialog", lambda dialog: dialog.accept())
    yield page
    context.close()
    assert not errors


@pytest.fixture
def waiting(course):
    """Three like answers that a picture leaves open, and a scan."""
    for name in ("ann", 'O"Neil, Zoë', "=cy"):
        course.hand_in(f"{name}.tex", "My start:\n" + course.leap + "\n\n\\includegraphics{work}")
    course.hand_in("di.pdf", "%PDF")
    course.hand_in("ed.tex", course.right)
    return course


def opened(tab, course, *options, **named):
    assert course.run("--html", *options, **named).exit_code == 0
    tab.goto((course.out / "class.html").as_uri())


def mark_box(tab, student):
    return tab.get_by_label(f"Mark for {student}, Q1")


def save(tab, path):
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Save").click()
    assert download.value.suggested_filename == path.name
    download.value.save_as(path)


def test_an_answer_shows_its_lines_beside_the_milestones_with_the_question(tab, waiting):
    opened(tab, waiting)
    card = tab.locator("article", has_text="ann, Q1")
    lines, milestones = card.locator(".beside > div").all()
    assert waiting.leap in lines.inner_text()
    assert "My start:" in lines.inner_text()
    assert milestones.locator("strong").all_inner_texts() == ["Milestone 1", "Goal"]
    assert lines.bounding_box()["y"] == milestones.bounding_box()["y"]
    assert card.locator(".key").inner_text().startswith("To decide: ")
    assert tab.locator(".alike article").count() == 3


def test_marks_that_are_typed_and_saved_are_those_of_the_next_run(tab, waiting):
    waiting.out.mkdir()
    (waiting.out / "overrides.csv").write_text("Score;Student;Marker\n1,5;ed;AB\n")
    opened(tab, waiting)
    mark_box(tab, "=cy").focus()
    tab.keyboard.type("2,5")
    tab.keyboard.press("Tab")
    tab.keyboard.type('-1; "half", <b>shown</b>\n')
    tab.keyboard.type("4\n")
    tab.locator("article", has_text="=cy").get_by_role("button", name="Same for").click()
    tab.locator("article", has_text="di.pdf").get_by_role("button", name="0", exact=True).click()
    assert tab.locator("#count").inner_text() == "4 of 4 entered, not yet saved"
    save(tab, waiting.out / "overrides.csv")
    records = waiting.records()
    scores = {name: each["score"] for name, each in records.items()}
    assert scores == {"=cy": 2.5, 'O"Neil, Zoë': 4, "ann": 2.5, "di": 0, "ed": 1.5}
    assert records["ann"]["questions"][0]["override"]["reason"] == '-1; "half", <b>shown</b>'
    saved = (waiting.out / "overrides.csv").read_text("utf-8")
    assert ",AB," in saved
    assert ",'=cy," in saved
    tab.reload()
    assert tab.get_by_text("Every mark is decided.").is_visible()


def test_a_mark_out_of_range_is_not_saved_and_marks_outlast_a_reload(tab, waiting):
    downloads = []
    tab.on("download", downloads.append)
    opened(tab, waiting)
    mark_box(tab, "ann").fill("3")
    mark_box(tab, "di").fill("5")
    tab.reload()
    tab.get_by_role("button", name="Save").click()
    assert mark_box(tab, "ann").input_value() == "3"
    assert tab.get_by_role("alert").inner_text() == "The mark must be a number from 0 to 4."
    assert mark_box(tab, "di").evaluate("box => box === document.activeElement")
    assert not downloads


def test_a_mark_from_an_old_page_does_not_count_for_new_work(tab, waiting):
    mine = waiting.root / "mine.csv"
    mine.write_text("student,question,score,reason\n")
    opened(tab, waiting, "--overrides", mine)
    mark_box(tab, "di").fill("0")
    waiting.hand_in("di.pdf", "%PDF with an answer")
    waiting.run()
    save(tab, mine)
    assert waiting.scores()["di"] is None
    tab.reload()
    assert "changed since you gave it 0" in tab.locator("article", has_text="di.pdf").inner_text()
    assert mark_box(tab, "di").input_value() == ""
    mark_box(tab, "di").fill("3")
    save(tab, mine)
    assert waiting.scores()["di"] == 3


@pytest.mark.parametrize("is_zipped", [False, True])
def test_every_link_leads_to_a_file_that_a_browser_does_not_run(tab, waiting, is_zipped):
    waiting.hand_in("flo #1/50% done.svg", "<svg onload='alert(1)'/>")
    source = shutil.make_archive(waiting.root / "all", "zip", waiting.folder) if is_zipped else None
    opened(tab, waiting, source=source)
    links = tab.locator("a:not([href^='#'])").evaluate_all("links => links.map(a => [a.textContent, a.href])")
    files = {text: Path(url2pathname(urlsplit(address).path)) for text, address in links}
    assert all(Path(url2pathname(urlsplit(address).path)).is_file() for _, address in links)
    assert files.keys() >= {"ann.tex", "ed.tex", "feedback", "review.csv", "gradebook.csv"}
    assert files["di.pdf"].read_text() == "%PDF"
    assert files["50% done.svg"].suffix == ".txt"


def test_nothing_is_clipped_on_a_phone(tab, course):
    rubric = course.root / "long.toml"
    rubric.write_text((EXAMPLE / "rubric.toml").read_text() + LOGISTIC)
    for name in ("elif.tex", "farid.tex", "grace.md", "jun.tex"):
        shutil.copy(EXAMPLE / "submissions" / name, course.folder)
    course.hand_in("Wolfeschlegelsteinhausenbergerdorff_Hubert_Blaine.pdf", "%PDF")
    assert course.run("--html", "--model-answer", rubric=rubric).exit_code == 0
    pages = sorted(course.out.rglob("*.html"))
    assert len(pages) == 6
    tab.set_viewport_size({"width": 360, "height": 740})
    for page in pages:
        tab.goto(page.as_uri())
        tab.evaluate("document.fonts.ready")
        assert tab.evaluate(CLIPPED) == [], page.name
        assert tab.evaluate("document.documentElement.scrollWidth") == 360
