"""The cache never changes an answer, whatever has become of it or of the files."""

import json
import os
import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
import sympy

import stepcheck
from stepcheck import cache, proof
from stepcheck import terms as t
from stepcheck.cache import encoding, folder
from stepcheck.reading import files
from stepcheck.reading.steps import judging

NOTES = r"""% given: A, B \in \mathbb{R}^{p \times p}
\[ (AB)' = B'A' \]
Then \[ (A + B)^2 = A^2 + 2AB + B^2 \]
and \[ \operatorname{tr}(A + I) = \operatorname{tr}(A) + 1 \]
"""
CASES = Path(__file__).parent.parent / "cases"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.delenv("STEPCHECK_NO_CACHE")
    monkeypatch.setenv("STEPCHECK_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def answer(run):
    def afresh(*arguments):
        judging.judged.cache_clear()
        return run(*arguments, "--format", "json").stdout

    return afresh


@pytest.fixture
def uncached(answer, monkeypatch):
    def without(*arguments):
        with monkeypatch.context() as patch:
            patch.setenv("STEPCHECK_NO_CACHE", "1")
            return answer(*arguments)

    return without


@pytest.fixture
def proofs(monkeypatch):
    """The claims that reach the prover."""
    asked, prove = [], proof.prove
    monkeypatch.setattr(
        proof, "prove", lambda claim, *a, **k: asked.append(str(claim)) or prove(claim, *a, **k)
    )
    return asked


def test_a_document_that_has_not_changed_is_not_checked_again(write, answer, monkeypatch):
    first = answer(write("a.tex", NOTES))
    monkeypatch.setattr(files, "check_document", None)
    assert answer("a.tex") == first


def test_after_an_edit_only_the_new_step_is_judged(write, answer, uncached, proofs):
    answer(write("a.tex", NOTES))
    write("a.tex", "First, some words.\n" + NOTES.replace("(AB)' = B'A'", "(BA)' = A'B'"))
    proofs.clear()
    again = answer("a.tex")
    assert set(proofs) == {"(B A)' = A' B'"}
    assert again == uncached("a.tex")


@pytest.mark.parametrize(
    ("name", "changed"),
    [
        ("a.given", "A := 2"),
        ("macros.tex", r"\newcommand{\two}{3}"),
        ("mine.sty", r"\newcommand{\one}{2}"),
        ("part.tex", r"\[ A + A = 3A \]"),
        ("stepcheck.toml", 'exclude = ["part.tex"]'),
        ("later.tex", r"\[ 1 + 1 = 2 \]"),
    ],
)
def test_a_change_to_anything_that_is_read_is_seen(write, answer, uncached, name, changed):
    write("a.given", "A := 1")
    write("macros.tex", r"\newcommand{\two}{2}")
    write("mine.sty", r"\newcommand{\one}{1}")
    write("part.tex", r"\[ A + A = 2A \]")
    write("a.tex", r"\usepackage{mine} Thus \[ A + \one = \two \] \input{part} \input{later}")
    arguments = ("a.tex", "--given", "a.given", "--preamble", "macros.tex")
    first = answer(*arguments)
    write(name, changed)
    assert first != answer(*arguments) == uncached(*arguments)


def test_a_run_that_suggests_nothing_does_not_answer_one_that_does(write, run, answer, uncached):
    run(write("a.tex", NOTES), "--suggest-givens")
    assert answer("a.tex") == uncached("a.tex")


def test_a_cache_does_not_serve_other_code(write, tmp_path):
    shutil.copytree(stepcheck.__path__[0], tmp_path / "stepcheck")
    command = [sys.executable, "-P", "-m", "stepcheck", "check", write("a.tex", NOTES)]

    def output():
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.run(command, capture_output=True, text=True, env=environment).stdout

    assert "1 proved" in output()
    judge = tmp_path / "stepcheck" / "judge.py"
    judge.write_text(judge.read_text().replace("Verdict.PROVED", "Verdict.SUPPORTED"))
    assert "1 supported" in output()


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data.replace(b'"refuted"', b'"proved"'),
        lambda data: data[: len(data) // 2],
        lambda data: b"",
        lambda data: bytes(range(256)),
    ],
    ids=["a changed verdict", "cut short", "empty", "binary"],
)
def test_a_damaged_cache_is_replaced(write, answer, home, damage):
    first = answer(write("a.tex", NOTES))
    (file,) = home.iterdir()
    damaged = damage(file.read_bytes())
    assert damaged != file.read_bytes()
    file.write_bytes(damaged)
    assert answer("a.tex") == first
    assert folder.load(Path("a.tex"))


def test_a_cache_that_cannot_be_written_is_no_error(write, answer, uncached, home):
    home.write_text("a file is in the way")
    assert answer(write("a.tex", NOTES)) == uncached("a.tex")


def test_it_can_be_turned_off(write, uncached, home):
    uncached(write("a.tex", NOTES))
    stepcheck.check(NOTES)
    assert not home.exists()


def test_the_files_used_longest_ago_make_room(home, monkeypatch):
    monkeypatch.setattr(folder, "MAX_BYTES", 2500)
    monkeypatch.setattr(folder, "MAX_FILE_BYTES", 1200)
    home.mkdir()
    (home / "theirs.txt").write_text("x" * 5000)
    for age, name in enumerate("abc"):
        folder.save(Path(name), {"first": "1" * 1000, "second": "2" * 1000})
        newest = max(home.glob("*.verdicts"), key=lambda file: file.stat().st_mtime)
        os.utime(newest, (age, age))
        folder.load(Path("a"))
    assert [list(folder.load(Path(name))) for name in "abc"] == [["first"], [], ["first"]]
    assert (home / "theirs.txt").exists()


def test_what_was_judged_before_an_interruption_is_kept():
    with pytest.raises(KeyboardInterrupt), cache.opened(Path("a")):
        cache.recalled(lambda: ("question",), lambda: "answer")
        raise KeyboardInterrupt
    with cache.opened(Path("a")):
        assert cache.recalled(lambda: ("question",), lambda: "other") == "answer"


@pytest.mark.parametrize("name", ["algebra", "probability"])
def test_results_of_every_topic_are_read_back_as_they_were(name):
    cases = map(json.loads, (CASES / f"{name}.jsonl").read_text().splitlines())
    for case in {(case["topic"], case["expect"]): case for case in cases}.values():
        result = stepcheck.check(f"\\[ {case['claim']} \\]", case["given"])
        assert encoding.decoded(json.loads(json.dumps(encoding.encoded(result)))) == result


def test_terms_that_print_alike_have_different_keys():
    p, q = t.Count("p"), t.Count("q")
    alike = [
        *(
            t.scalar("x"),
            t.vector("x", p),
            t.vector("x", q),
            t.vector("x", p + 1),
            t.Count("x"),
            t.Index("x"),
        ),
        *(t.Function("f"), t.Opaque("f"), t.Number(Fraction(1, 2), 1), t.Number(Fraction(1, 2))),
        *(("1",), (1,), (True,), ((1,),), (1, ()), ((), 1)),
    ]
    assert len({encoding.digest(each) for each in alike}) == len(alike)


def test_only_known_records_are_written_or_built():
    with pytest.raises(encoding.NotData):
        encoding.digest(t.Var("x", t.Shape(sympy.Dummy("p"), t.ONE)))
    with pytest.raises(LookupError):
        encoding.decoded([["pathlib.Path", "a"], ["tuple", [0]]])
