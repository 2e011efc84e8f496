"""The instructor's marks through reruns. `release/` is a class with the folder that version 0.1.0 wrote."""

import csv
import shutil
from pathlib import Path

import pytest

from stepcheck.classroom import marker, run

RELEASE = Path(__file__).with_name("release")
SECOND = r"""
[[question]]
name = "Q2"
marks = 2
given = ['x \in \mathbb{R}']
start = '(x+1)(x-1)'
milestones = ['x^2 - x + x - 1']
goal = 'x^2 - 1'
"""
ANSWER = r"\[ (x+1)(x-1) = x^2 - x + x - 1 = x^2 - 1 \]"


def review_rows(course):
    with (course.out / "review.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def type_in(course, table, student, question, score, reason=""):
    cells = {"student": student, "question": question, "score": score, "reason": reason}
    if table != "review.csv":
        with (course.out / table).open("a", newline="", encoding="utf-8") as file:
            return csv.writer(file).writerow(cells.values())
    headings = (course.out / table).read_text("utf-8-sig").splitlines()[0].split(",")
    rows = {(row["student"], row["question"]): row for row in review_rows(course)}
    rows.setdefault((student, question), {}).update(cells)
    with (course.out / table).open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, headings)
        writer.writeheader()
        return writer.writerows(rows.values())


def notes(course, *options):
    return " ".join(course.run(*options).stderr.split())


@pytest.fixture
def two(course):
    """Two questions, marked once."""
    course.rubric.write_text(course.rubric.read_text() + SECOND)
    course.paper = lambda first, second: f"\\section*{{Q1}}\n{first}\n\n\\section*{{Q2}}\n\n{second}\n"
    course.hand_in("ann.tex", course.paper(course.right, ANSWER))
    course.hand_in("anna.tex", course.paper(course.slipped, ANSWER))
    course.run()
    return course


tables = pytest.mark.parametrize("table", ["review.csv", "overrides.csv"])


@tables
@pytest.mark.parametrize("question", ["Q1", ""])
@pytest.mark.parametrize("is_run_between", [True, False])
def test_changed_work_goes_to_review_and_the_typed_mark_is_kept(course, table, question, is_run_between):
    blank = course.hand_in("ann.pdf", "%PDF")
    course.run()
    type_in(course, table, "ann", question, 0, "Blank page")
    if is_run_between:
        assert course.scores() == {"ann": 0}
    blank.unlink()
    new = course.hand_in("ann.tex", course.right)
    for _ in range(2):
        record = course.records()["ann"]
        assert (record["score"], record["lowest"], record["highest"]) == (None, 0, 4)
    (row,) = review_rows(course)
    assert row["score"] == ""
    assert "changed since you gave it 0 (“Blank page”). As it stands, it is marked 4 out of 4" in row["why"]
    new.unlink()
    course.hand_in("ann.pdf", "%PDF")
    assert course.scores() == {"ann": 0}


@pytest.mark.parametrize(
    ("first", "second", "score"),
    [
        ("review.csv", "review.csv", 1),
        ("review.csv", "overrides.csv", 1),
        ("overrides.csv", "review.csv", 1),
        ("overrides.csv", "overrides.csv", 3),
    ],
)
def test_a_mark_for_the_new_work_settles_it(course, first, second, score):
    course.hand_in("ann.pdf", "%PDF")
    course.run()
    type_in(course, first, "ann", "Q1", 1, "Half a page")
    course.hand_in("ann.pdf", "%PDF with more")
    assert "changed since you marked ann (Q1)" in notes(course)
    type_in(course, second, "ann", "Q1", score)
    assert course.scores() == course.scores() == {"ann": score}
    assert b"Half a page" in course.written()[first]


def test_the_same_work_under_another_name_or_in_a_zip_keeps_its_mark(course):
    first = course.hand_in("leeann_701_1_hw.pdf", "%PDF")
    course.hand_in("bo.tex", course.right + "\n")
    course.run()
    type_in(course, "review.csv", "leeann", "Q1", 2.125)
    type_in(course, "overrides.csv", "bo", "", 1)
    first.rename(first.with_name("leeann_LATE_701_2_hw-1.pdf"))
    course.hand_in("bo.tex", course.right + "\r\n")
    archive = shutil.make_archive(course.root / "all", "zip", course.folder)
    assert (
        course.scores(source=archive) == course.scores("--html", source=archive) == {"bo": 1, "leeann": 2.13}
    )
    assert review_rows(course)[0]["score"] == "2.125"
    course.hand_in("leeann_LATE_701_2_hw-1.pdf", "%PDF with more")
    archive = shutil.make_archive(course.root / "all", "zip", course.folder)
    assert course.scores("--no-html", source=archive) == {"bo": 1, "leeann": None}


def test_a_change_to_one_answer_leaves_the_others_mark(two):
    type_in(two, "overrides.csv", "ann", "Q1", 1)
    two.hand_in("ann.tex", two.paper(two.right, ANSWER + "\n\nThat is all."))
    assert two.scores()["ann"] == 3
    two.hand_in("ann.tex", two.paper(two.right + "\n\nThis is my own work.", ANSWER))
    assert two.scores()["ann"] is None


@tables
def test_marks_outlast_a_run_with_one_question(two, table):
    type_in(two, table, "ann", "Q2", 0)
    type_in(two, table, "anna", "", 2)
    assert two.scores("--question", "Q1") == {"ann": 4, "anna": 3}
    assert "ann (Q2) and anna (total) are kept but not used" in notes(two, "--question", "Q1")
    assert two.scores() == {"ann": 4, "anna": 2}


def test_a_total_belongs_to_the_questions_that_it_can_be_for(two):
    two.run("--question", "Q1")
    type_in(two, "overrides.csv", "ann", "", 5)
    type_in(two, "overrides.csv", "anna", "", 2)
    assert two.scores("--question", "Q1") == {"ann": 4, "anna": 2}
    assert two.scores() == {"ann": 5, "anna": None}


@tables
def test_marks_outlast_a_students_absence(two, table):
    type_in(two, table, "anna", "Q1", 1)
    (two.folder / "anna.tex").rename(two.root / "anna.tex")
    assert two.scores() == two.scores() == {"ann": 6}
    (two.root / "anna.tex").rename(two.folder / "anna.tex")
    assert two.scores() == {"ann": 6, "anna": 3}


def test_a_named_table_stays_in_force(two):
    mine = two.root / "mine.csv"
    mine.write_text("student,question,score\nann,,1\nzbigniew,Q1,2\n")
    type_in(two, "overrides.csv", "anna", "", 2)
    assert two.scores("--overrides", mine) == two.scores() == {"ann": 1, "anna": 2}
    mine.unlink()
    assert "the last run took marks from this file" in two.refusal()
    assert "ann (total) and zbigniew (Q1) are no longer" in notes(
        two, "--overrides", two.out / "overrides.csv"
    )
    assert two.scores() == {"ann": 6, "anna": 2}


def test_a_mark_typed_while_the_class_is_being_marked_is_not_lost(two, monkeypatch):
    monkeypatch.setattr(
        run, "_not_set", lambda scripts: type_in(two, "review.csv", "ann", "Q1", 1, "Now") or []
    )
    assert "review.kept-1.csv" in notes(two)
    assert b"Now" in two.written()["review.kept-1.csv"]


def test_a_rerun_keeps_its_pages_and_the_export_current(course):
    export = course.root / "export.csv"
    export.write_text("Student,ID,HW (1),Quiz (2)\nann,1,,\n")
    course.hand_in("ann.tex", course.right)
    course.run("--html", "--gradebook", export, "--column", "HW", "--out-of", 8)
    course.hand_in("ann.tex", course.slipped)
    course.run()
    files = course.written()
    assert b"3 out of 4" in files["feedback/ann.html"]
    assert b"mean 3" in files["class.html"]
    assert b"ann,1,6," in files["canvas.csv"]
    export.unlink()
    assert "anvas.csv is out of date" in notes(course, "--no-html")
    assert not [name for name in course.written() if name.endswith((".html", "canvas.csv"))]


@pytest.mark.parametrize("name", ["gradebook.csv", "class.html", "feedback/ann.txt", "review.csv"])
def test_a_file_of_the_instructors_own_is_not_replaced(course, name):
    course.hand_in("ann.tex", course.right)
    (course.out / name).parent.mkdir(parents=True)
    (course.out / name).write_text("my own work")
    assert name in course.refusal("--html")
    assert course.written() == {name: b"my own work"}


def test_ctrl_c_shows_the_finished_marks_and_changes_no_file(two, monkeypatch):
    def first_only(*arguments, real=marker.run_each):
        yield next(real(*arguments))
        raise KeyboardInterrupt

    before = two.written()
    monkeypatch.setattr(marker, "run_each", first_only)
    result = two.run()
    assert (result.exit_code, two.written()) == (130, before)
    assert "1 submission: 1 marked" in result.stdout


@pytest.fixture
def released(course):
    shutil.copytree(RELEASE, course.root, dirs_exist_ok=True)
    return course


@pytest.mark.parametrize("has_ledger", [True, False])
def test_the_first_releases_marks_open_whole(released, has_ledger):
    if not has_ledger:
        (released.out / ".stepcheck-grade.json").unlink()
    for _ in range(2):
        records = released.records()
        assert {name: each["score"] for name, each in records.items()} == {
            "Zoë": 2.5,
            "ann": 2,
            "bo": 1,
            "de_la_cruz": 3,
            "ed": None,
        }
        assert records["Zoë"]["questions"][0]["override"]["reason"] == "-1 for a sign, -½ for a gap"
        assert records["bo"]["override"]["reason"] == "Late"
    assert released.written()["overrides.csv"] == (RELEASE / "marks" / "overrides.csv").read_bytes()
    assert any("kept" in name for name in released.written()) is not has_ledger


def test_marks_that_the_first_release_took_from_elsewhere_are_not_dropped_in_silence(released):
    (released.out / "overrides.csv").unlink()
    assert "marks for ann (total) are no longer in your tables" in notes(released)


def test_a_mark_of_the_first_release_for_a_file_that_is_gone_goes_to_review(released):
    (released.folder / "Zoë.pdf").unlink()
    released.hand_in("Zoë.tex", released.right)
    assert released.scores()["Zoë"] is released.scores()["Zoë"] is None


@pytest.mark.parametrize(
    ("student", "score"),
    [("Zoe\u0308  Li", "2.5"), ("Ｚｏë Ｌｉ", "２.５"), ("ZOË\u00a0LI", "2,5"), ("Zoë Li", "2.5E+00")],
)
def test_a_name_or_a_score_counts_in_any_unicode_form_or_notation(course, student, score):
    course.hand_in("Zoë Li.pdf", b"%PDF")
    typed = course.root / "typed.csv"
    typed.write_text(f'student,score\n{student},"{score}"\n', encoding="utf-8")
    assert course.scores("--overrides", typed) == {"Zoë Li": 2.5}
