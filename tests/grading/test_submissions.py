import io
import json
import os
import stat
import subprocess
import sys
import time
import zipfile

import pytest

import stepcheck.files
from stepcheck.workers import WorkerDied, run_each


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in files.items():
            file.writestr(name, content)
    return data.getvalue()


def test_every_format_and_encoding_gets_the_same_mark(course):
    dollars = course.right.replace(r"\[", "$$").replace(r"\]", "$$")
    course.hand_in("a.tex", course.right)
    course.hand_in("b.TEX", f"Voilà:\r\n{course.right}\r\n".encode("cp1252"))
    course.hand_in("c.md", f"# Answer\n{dollars}".encode("utf-16"))
    course.hand_in("d.txt", dollars.encode("utf-8-sig"))
    course.hand_in("e.Rmd", f"```{{r}}\nstop('$1 = 2$')\n```\n\n{dollars}")
    course.hand_in("f.ipynb", json.dumps({"cells": [{"cell_type": "markdown", "source": [dollars]}]}))
    course.hand_in("g.qmd", dollars.replace("^2", "²").replace("-", "−"))
    assert course.scores() == dict.fromkeys("abcdefg", 4)


def test_a_folder_or_a_zip_is_one_student(course):
    course.hand_in("ann/main.tex", r"\input{parts/one}")
    course.hand_in("ann/parts/one.tex", course.slipped)
    course.hand_in("ann/main.pdf", b"%PDF")
    course.hand_in("ann/main.aux", "")
    course.hand_in("bo.zip", zipped({"hw/answer.tex": course.right, "__MACOSX/._answer.tex": b"\0"}))
    course.hand_in(".DS_Store", b"\0")
    assert course.scores() == {"ann": 3, "bo": 4}


@pytest.mark.parametrize(
    ("first", "second", "names"),
    [
        ("leeann_701_9001_hw.tex", "parkbo_LATE_702_9002_hw.tex", ["leeann", "parkbo"]),
        (
            "Ann Lee_11_assignsubmission_file_/hw.tex",
            "Bo Park_12_assignsubmission_file_hw.tex",
            ["Ann Lee", "Bo Park"],
        ),
        ("hw3/ann/hw.tex", "hw3/bo/hw.tex", ["ann", "bo"]),
        ("leeann_701_1_hw.tex", "leeann_702_2_hw.tex", ["leeann (701)", "leeann (702)"]),
        ("set_3_2024_ann.tex", "set_3_2024_bo.tex", ["set_3_2024_ann", "set_3_2024_bo"]),
        ("ann.tex", "ann.txt", ["ann.tex", "ann.txt"]),
    ],
)
def test_a_class_zip_as_it_is_exported(course, first, second, names):
    source = course.hand_in("all.zip", zipped({first: course.right, second: course.slipped}))
    assert course.scores(source=source) == dict(zip(names, [4, 3], strict=True))


def test_a_students_files_on_canvas_are_one_submission(course):
    course.hand_in("leeann_701_1_notes.tex", "Nothing here.")
    course.hand_in("leeann_701_2_answer.tex", course.right)
    assert course.scores() == {"leeann": 4}


def test_what_cannot_be_read_is_left_to_a_person_and_the_rest_are_marked(course):
    broken = {
        "pdf.pdf": b"%PDF-1.4",
        "photo.jpg": b"\xff\xd8",
        "word.docx": b"PK",
        "binary.tex": bytes(range(256)),
        "empty.tex": b"",
        "notebook.ipynb": b"{",
        "archive.zip": b"not a zip",
        "nested.tex": "$x = " + "(" * 20_000 + "$",
        "macro.tex": r"\def\a{\a\a} $x = \a$",
        "long.tex": "$" + " = ".join(["a + b"] * 1002) + "$",
    }
    for name, content in broken.items():
        course.hand_in(name, content)
    course.hand_in("good.tex", course.right)
    (course.folder / "nothing").mkdir()
    records = course.records()
    assert records.pop("good")["score"] == 4
    assert len(records) == len(broken) + 1
    for each in records.values():
        assert (each["score"], each["lowest"], each["highest"]) == (None, 0, 4)
        assert each["questions"][0]["review"]


def test_a_submission_reads_nothing_outside_itself(course):
    secret = course.hand_in("ann/hw.tex", course.right + " % a private remark")
    course.hand_in("bo/hw.tex", r"\input{../ann/hw}")
    course.hand_in("cy.tex", r"\input{ann/hw}")
    course.hand_in("di/hw.tex", rf"\input{{{secret}}}")
    (course.folder / "ed.tex").symlink_to(secret)
    course.hand_in("flo/hw.tex", r"\input{link/hw}")
    (course.folder / "flo" / "link").symlink_to(secret.parent)
    link = zipfile.ZipInfo("hw.tex")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    course.hand_in("gil.zip", zipped({link: str(secret)}))
    assert course.scores("--html") == {"ann": 4} | dict.fromkeys(["bo", "cy", "di", "ed", "flo", "gil"])
    quoting = [name for name, content in course.written().items() if b"private remark" in content]
    assert quoting == ["feedback/ann.html"]


def test_one_students_macros_and_definitions_do_not_reach_another(course):
    course.hand_in("a.tex", r"\newcommand{\product}{4ab} Let $c = 4ab$. " + course.right)
    course.hand_in("b.tex", course.right.replace("4ab", r"\product"))
    course.hand_in("c.tex", course.right.replace("4ab", "c + 1"))
    assert course.scores("--jobs", 1) == {"a": 4, "b": None, "c": None}


def test_a_zip_is_unpacked_only_in_its_own_place_and_within_limits(course, monkeypatch):
    course.hand_in("ann.zip", zipped({"../../bo.tex": course.right}))
    course.hand_in("cy.zip", zipped({"hw.tex": course.right + " " * 2000}))
    monkeypatch.setattr(stepcheck.files, "MAX_FILE_BYTES", 1000)
    reviews = {name: each["questions"][0]["review"][0] for name, each in course.records().items()}
    assert "points outside the zip" in reviews["ann"]
    assert "larger than the limit" in reviews["cy"]
    assert not list(course.root.rglob("bo.tex"))


def test_the_rubric_and_the_marks_may_lie_among_the_submissions(course):
    course.hand_in("ann.tex", course.right)
    course.out = course.folder / "marks"
    rubric = course.hand_in("rubric.toml", course.rubric.read_text())
    assert course.scores(rubric=rubric) == course.scores(rubric=rubric) == {"ann": 4}


def test_a_source_with_nothing_to_mark_is_refused(course):
    assert "holds no submission" in course.refusal()
    assert "no such file or folder" in course.refusal(source=course.root / "missing")
    assert "not a zip file" in course.refusal(source=course.hand_in("all.zip", "text"))
    assert "another folder" in course.refusal("--out", course.folder)
    assert not course.out.exists()


def job(task):
    if task == "dies":
        os._exit(1)
    if task == "hangs":
        time.sleep(60)
    return 1 / task


def test_a_worker_that_fails_dies_or_hangs_costs_only_its_own_task():
    results = dict(run_each(job, [1, "dies", 0, "hangs", 2, 4], workers=2, seconds=1))
    assert [results[number] for number in (0, 4, 5)] == [1, 0.5, 0.25]
    assert [type(results[number]) for number in (1, 2, 3)] == [WorkerDied, ZeroDivisionError, WorkerDied]


def test_workers_end_when_the_command_is_killed():
    program = (
        "import os, time; from stepcheck.workers import run_each\n"
        "for _ in run_each(time.sleep, [0, 100, 100], workers=2): os.kill(os.getpid(), 9)"
    )
    # The output stays open for as long as a worker lives.
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60).returncode == -9


def test_a_notebook_in_a_zip_has_a_notebooks_limit(course):
    cells = [
        {"cell_type": "markdown", "source": course.right},
        {"cell_type": "code", "outputs": "A" * 12_000_000},
    ]
    notebook = json.dumps({"cells": cells})
    source = course.hand_in(
        "all.zip", zipped({"ann.ipynb": notebook, "bo.zip": zipped({"hw.ipynb": notebook})})
    )
    assert course.scores(source=source) == {"ann": 4, "bo": 4}


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_a_name_in_a_zip_that_does_not_say_its_encoding(course, encoding):
    name = "Müller".encode(encoding)
    data = zipped({"X" * len(name) + ".tex": course.right}).replace(b"X" * len(name), name)
    assert course.scores(source=course.hand_in("all.zip", data)) == {"Müller": 4}
