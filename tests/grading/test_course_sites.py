"""Marks reach the right cell of an export. The layouts are those that the sites' own exporters write."""

import csv

import pytest

from stepcheck.grading.submissions.site_names import read_site_name

ENGLISH = "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Last modified (grade)"
GERMAN = "ID,Vollständiger Name,E-Mail-Adresse,Status,Gruppe,Bewertung,Bestwertung,Zuletzt geändert"
TEAMS = [
    ("Ann Lee", "Team Red"),
    ("Bo Park", "Team Blue"),
    ("Cy Sato", "Team Red"),
    ("Di Wu", "Default group"),
]


def worksheet(header=ENGLISH, word="Participant ", most="100.00", has_groups=True):
    rows = [header.split(",")] + [
        [f"{word}{number}", name, f"{name[:2]}@example.org", "Submitted", group, "", most, "-"]
        for number, (name, group) in enumerate(TEAMS, 1)
    ]
    return rows if has_groups else [row[:4] + row[5:] for row in rows]


def saved(course, rows):
    with (course.root / "export.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return course.root / "export.csv"


def filled(course, rows, column, *options, site="moodle"):
    """The column's cells, and the notes."""
    result = course.run("--gradebook", saved(course, rows), "--column", column, *options)
    assert result.exit_code == 0, result.output
    with (course.out / f"{site}.csv").open(encoding="utf-8-sig") as file:
        return [row[column] for row in csv.DictReader(file)], " ".join(result.stderr.split())


@pytest.mark.parametrize(
    ("rows", "column", "marks"),
    [
        (worksheet(), "Grade", ["100", "75", "100", "0"]),
        (worksheet(GERMAN, "Teilnehmer/in", "10,00"), "Bewertung", ["10", "7,5", "10", "0"]),
    ],
)
def test_a_groups_mark_goes_to_each_member(course, rows, column, marks):
    course.hand_in("Team Red_2_assignsubmission_file/hw.tex", course.right)
    course.hand_in("Team Blue_1_assignsubmission_file/hw.tex", course.slipped)
    course.hand_in("Default group_assignsubmission_file/hw.tex", course.leap)
    assert filled(course, rows, column)[0] == marks


def test_a_number_with_another_name_is_left_out(course):
    course.hand_in("Team Red_2_assignsubmission_file/hw.tex", course.right)
    course.hand_in("Team Red-Cy Sato_3_assignsubmission_file_/hw.tex", course.right)
    course.hand_in("leeann_4_77_hw.tex", course.slipped)
    marks, notes = filled(course, worksheet(has_groups=False), "Grade")
    assert marks == ["75", "", "100", ""]
    assert "Team Red is left out of moodle.csv: participant 2 is Bo Park" in notes


@pytest.mark.parametrize("name", ["Participant", "Ann Lee"])
def test_namesakes_and_hidden_names_go_by_their_numbers(course, name):
    rows = worksheet(has_groups=False)
    rows[2][1] = "Ann Lee"
    course.hand_in(f"{name}_1_assignsubmission_file/hw.tex", course.right)
    course.hand_in(f"{name}_2_assignsubmission_file/hw.tex", course.slipped)
    assert filled(course, rows, "Grade")[0] == ["100", "75", "", ""]


@pytest.mark.parametrize(
    ("rows", "column"),
    [
        (worksheet(ENGLISH.replace("Maximum Grade", "Scale"), most="Fail\nPass"), "Grade"),
        (worksheet(GERMAN.replace("Bestwertung", "Skala"), "Teilnehmer/in", "1\n2\n3"), "Bewertung"),
    ],
)
def test_a_scale_is_refused(course, rows, column):
    course.hand_in("ann.tex", course.right)
    options = ("--gradebook", saved(course, rows), "--column", column, "--out-of", 3)
    assert "takes the words of a scale" in course.refusal(*options)


@pytest.mark.parametrize(
    ("site", "lines"),
    [
        ("moodle", ["First name,Last name,Email address,HW (Real),Other", "Ann,Lee,a@example.org,-,4"]),
        ("moodle", ["Vorname,Nachname,E-Mail-Adresse,HW (Real),Kurs", "Ann,Lee,a@example.org,-,4"]),
        ("canvas", ["Student,ID,Section,HW (Real)", "Ann Lee,701,A,"]),
    ],
)
def test_a_column_with_no_maximum_needs_one(course, site, lines):
    course.hand_in("Ann Lee.tex", course.slipped)
    rows = [line.split(",") for line in lines]
    assert "with --out-of" in course.refusal("--gradebook", saved(course, rows), "--column", "HW")
    assert filled(course, rows, "HW (Real)", "--out-of", 50, site=site)[0] == ["37.5"]


def test_a_maximum_may_be_written_in_several_ways(course):
    course.hand_in("Ann Lee.tex", course.slipped)
    rows = worksheet(has_groups=False)
    rows[1][5], rows[2][5] = "100", "1.0E+02"
    assert filled(course, rows, "Grade")[0][0] == "75"


def test_a_maximum_that_contradicts_the_export_is_refused(course):
    course.hand_in("ann.tex", course.right)
    assert "out of 100, not 10" in course.refusal("--gradebook", saved(course, worksheet()), "--out-of", 10)


def test_canvas_with_two_name_columns_keeps_excused_students(course):
    lines = """LastName,FirstName,ID,SIS Login ID,Section,HW (12),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,20.00,(read only)
de la Cruz,Ana,701,ana,A,,
Park,Bo,702.0,bo,A,EX,
Sato,Cy,703,cy,A,N/A,
Wu,Di,704,di,A,1.00,
Young,Ed,705,ed,A,,"""
    for name in ("de_la_cruz_ana_701_1_", "parkbo_702_2_", "satocy_703_3_", "Di Wu", "team_1_LATE_705_4_"):
        course.hand_in(name + "hw" * name.endswith("_") + ".tex", course.slipped)
    marks, notes = filled(course, [line.split(",") for line in lines.splitlines()], "HW (12)", site="canvas")
    assert marks == ["Manual Posting", "20.00", "15", "EX", "N/A", "15", "15"]
    assert "Park, Bo has EX" in notes
    assert "team_1 goes by its ID to Young, Ed alone" in notes


@pytest.mark.parametrize(
    ("file", "name", "number", "own"),
    [
        ("leeann_701_9001_hw_3_2.tex", "leeann", "701", "hw_3_2.tex"),
        ("leeann_701_9001_2024_hw.tex", "leeann", "701", "2024_hw.tex"),
        ("de_la_cruz_LATE_701_9001_hw.tex", "de_la_cruz", "701", "hw.tex"),
        ("team_1_701_9001_hw.tex", "team_1", "701", "hw.tex"),
        ("शर्माराम_701_text.html", "शर्माराम", "701", "text.html"),
        ("LATE_anon_Ab3xQ_9001_hw.tex", "anon_Ab3xQ", None, "hw.tex"),
        ("anon_12345_9001_hw.tex", "anon_12345", None, "hw.tex"),
        ("Ann Lee_11_assignsubmission_file_my_hw.tex", "Ann Lee", "11", "my_hw.tex"),
    ],
)
def test_names_that_a_site_gives(file, name, number, own):
    owner, own_name = read_site_name(file)
    assert (owner.name, owner.number, own_name) == (name, number, own)


@pytest.mark.parametrize(
    ("prefix", "name"),
    [
        ("leeann_701_900{}_", "leeann"),
        ("LATE_anon_Ab3xQ_900{}_", "anon_Ab3xQ"),
        ("Ann Lee_11_assignsubmission_file_", "Ann Lee"),
    ],
)
def test_a_students_prefixed_files_work_together(course, prefix, name):
    answer = course.right.replace("4ab", r"\product").replace("(a+b)", r"\total")
    files = {
        "hw.tex": r"\usepackage{mine}\input{macros}" + answer,
        "hw.pdf": "%PDF",
        "macros-1.tex": r"\newcommand{\product}{4ab}",
        "mine.sty": r"\newcommand{\total}{(a+b)}",
    }
    for number, (own, content) in enumerate(files.items()):
        course.hand_in(prefix.format(number) + own, content)
    course.hand_in("parkbo_702_1_hw.tex", course.leap)
    course.hand_in("parkbo_702_2_hw.pdf", "%PDF")
    course.hand_in("satocy_703_1_hw.tex", files["hw.tex"])
    assert course.scores() == {name: 4, "parkbo": 0, "satocy": None}
