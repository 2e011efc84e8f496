import csv
import json

import pytest

from stepcheck.classroom import run

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (11),Homework (12)
    Points Possible,,,,,5,4
"Lee, Ann",701,s1,alee,A,5,
"Park, Bo",702,s2,bpark,A,4.5,
"Sato, Cy",703,s3,csato,A,3,1
"Absent, Di",704,s4,dabsent,A,2,
"""
MOODLE = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 11,Ann Lee,ann@example.org,Submitted,,100.00,-,
Participant 12,Bo Park,bo@example.org,Submitted,,100.00,-,See me
"""


def rows(path, separator=","):
    return list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines(), delimiter=separator))


@pytest.fixture
def three(course):
    course.hand_in("leeann_701_1_hw.tex", course.right)
    course.hand_in("parkbo_702_2_hw.tex", course.slipped)
    course.hand_in("satocy_703_3_hw.pdf", b"%PDF")
    return course


def export(course, text):
    (course.root / "export.csv").write_text(text)
    return course.root / "export.csv"


def test_the_gradebook_and_the_review_list(three):
    three.run()
    assert [row[:7] for row in rows(three.out / "gradebook.csv")] == [
        ["student", "score", "max_score", "lowest", "highest", "status", "Q1"],
        ["leeann", "4", "4", "4", "4", "marked", "4"],
        ["parkbo", "3", "4", "3", "3", "marked", "3"],
        ["satocy", "", "4", "0", "4", "to review", ""],
    ]
    assert [row[:6] for row in rows(three.out / "review.csv")[1:]] == [["satocy", "Q1", "", "", "0", "4"]]


def test_the_same_error_in_other_letters_is_counted_once(course):
    course.hand_in("ann.tex", course.slipped)
    course.hand_in("bo.tex", course.slipped.replace("a", "x").replace("b", "y"))
    course.hand_in("cy.tex", course.right.replace("4ab", "-4ab"))
    course.run()
    errors = [(row[0], row[1], row[4]) for row in rows(course.out / "errors.csv")[1:]]
    assert errors == [("factor", "2", "ann; bo"), ("sign", "1", "cy")]


def test_only_decided_marks_change_a_canvas_export(three):
    path = export(three, CANVAS)
    three.run("--gradebook", path, "--column", "homework")
    expected = rows(path)
    expected[2][-1], expected[3][-1] = "4", "3"
    assert rows(three.out / "canvas.csv") == expected
    assert path.read_text() == CANVAS


def test_an_unclear_column_is_refused_before_marking(three):
    assert "--column one of 'Quiz (11)', 'Homework (12)'" in three.refusal(
        "--gradebook", export(three, CANVAS)
    )
    assert "not a Canvas or Moodle export" in three.refusal("--gradebook", export(three, "a,b\n1,2\n"))
    assert not three.out.exists()


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_moodle_worksheet_is_scaled_and_keeps_the_instructors_comment(course, separator):
    course.hand_in("Ann Lee_11_assignsubmission_file_/hw.tex", course.right)
    course.hand_in("Bo Park_12_assignsubmission_file_/hw.tex", course.slipped)
    course.hand_in("Cy Sato_13_assignsubmission_file_/hw.tex", course.right)
    result = course.run("--gradebook", export(course, MOODLE.replace(",", separator)))
    filled = rows(course.out / "moodle.csv", separator)[1:]
    assert [(row[4], row[7]) for row in filled] == [
        ("100", "Q1: The working is complete and correct."),
        ("75", "See me"),
    ]
    assert "Cy Sato is left out" in result.stderr
    assert "scaled to the 100" in result.stderr


def test_gradescope_hides_a_mark_that_is_not_final(three):
    three.run()
    final, pending = (
        json.loads((three.out / "gradescope" / name / "results.json").read_text())
        for name in ("parkbo", "satocy")
    )
    assert (final["score"], final["visibility"]) == (3, "visible")
    assert [(test["name"], test["score"], test["max_score"]) for test in final["tests"]] == [("Q1", 3, 4)]
    assert "Counterexample" in final["tests"][0]["output"]
    assert pending["visibility"] == "after_published"
    assert "not final" in pending["output"]


def test_one_students_folder_as_gradescope_gives_it(course):
    course.hand_in("notes.tex", "Nothing here.")
    course.hand_in("answer.tex", course.right)
    course.run("--single")
    assert json.loads((course.out / "results.json").read_text())["score"] == 4


def test_names_stay_text(course):
    names = ["=1+1", "@SUM(A1)", "<b>Zoë", "a\x1b[31m$x$"]
    for name in names:
        course.hand_in(f"{name}.tex", course.slipped + r" $a = \text{<script>alert(1)</script>}$")
    result = course.run("--html")
    assert [row[0] for row in rows(course.out / "gradebook.csv")[1:]] == [
        "<b>Zoë",
        "'=1+1",
        "'@SUM(A1)",
        "a\ufffd[31m$x$",
    ]
    assert "\x1b" not in result.output
    pages = [content for name, content in course.written().items() if name.endswith(".html")]
    assert len(pages) == 5
    assert not any(b"<b>Zo" in page or b"<script>alert" in page for page in pages)


@pytest.mark.parametrize(
    "text",
    [
        "student,question,score,reason\nsatocy,Q1,2.5,On paper\nleeann,,1,Late\nparkbo,Q1,,\n",
        "My marks\r\n\r\nStudent;Score;Question\r\nSatoCy;2,5;q1\r\nleeann;1;total\r\n",
    ],
)
def test_overrides_survive_reruns(three, text):
    three.run()
    (three.out / "overrides.csv").write_bytes(text.encode())
    assert three.scores() == three.scores() == {"leeann": 1, "parkbo": 3, "satocy": 2.5}
    assert (three.out / "overrides.csv").read_bytes() == text.encode()
    assert len(rows(three.out / "review.csv")) == 1


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("satoci,Q1,2,", "row 2: no student is called 'satoci'. Did you mean 'satocy'?"),
        ("satocy,Q2,2,", "row 2: no question is called 'Q2'"),
        ("satocy,Q1,5,", "row 2: the score must be a number from 0 to 4"),
        ("satocy,Q1,2,\nsatocy,Q1,3,", "row 3: an earlier row gives satocy another score"),
    ],
)
def test_a_bad_override_is_refused_and_changes_nothing(three, row, message):
    three.run()
    (three.out / "overrides.csv").write_text(f"student,question,score,reason\n{row}\n")
    before = three.written()
    assert message in three.refusal()
    assert three.written() == before


def test_a_mark_typed_into_the_review_list_is_an_override(three):
    three.run()
    review = three.out / "review.csv"
    review.write_text(review.read_text().replace("satocy,Q1,,", "satocy,Q1,2,Half is there"))
    assert three.scores()["satocy"] == three.scores()["satocy"] == 2
    assert rows(review)[1][:4] == ["satocy", "Q1", "2", "Half is there"]
    assert not [name for name in three.written() if "kept" in name]


def test_a_file_that_the_instructor_changed_is_kept(three):
    three.run()
    (three.out / "gradebook.csv").write_text("my own work")
    (three.folder / "parkbo_702_2_hw.tex").unlink()
    assert "gradebook.kept-1.csv" in three.run().stderr
    assert (three.out / "gradebook.kept-1.csv").read_text() == "my own work"
    assert not [name for name in three.written() if "parkbo" in name]


def test_every_run_writes_the_same_files(three):
    three.run("--html")
    first = three.written()
    three.run("--html", "--jobs", 1)
    assert three.written() == first


def test_an_interrupted_run_leaves_the_last_marks_whole(three, monkeypatch):
    def interrupt(scripts):
        raise KeyboardInterrupt

    three.run()
    before = three.written()
    three.hand_in("new.tex", three.right)
    monkeypatch.setattr(run, "error_list", interrupt)
    assert three.run().exit_code == 130
    assert three.written() == before
