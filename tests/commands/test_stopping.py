"""Killed workers, Ctrl-C and closed pipes: the usual statuses, no traceback, and the results in hand."""

import json
import os
import signal
import subprocess
import sys

import pytest

from stepcheck import workers
from stepcheck.cli import verifying
from stepcheck.reading.files import FileChecker

FOUR = "nearer_mean bayes_rule expected_loss variance_decomposition"
forks = pytest.mark.skipif(sys.platform != "linux", reason="a patch reaches a worker only if it is forked")


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(workers.os, "cpu_count", lambda: 2)


def before_checking(monkeypatch, name, action):
    def check(self, path, *rest, real=FileChecker.check):
        if path.name == name:
            action()
        return real(self, path, *rest)

    monkeypatch.setattr(FileChecker, "check", check)


def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)


def interrupt():
    raise KeyboardInterrupt


def outcomes(result):
    return [file.get("error") or file["steps"][0]["verdict"] for file in json.loads(result.stdout)["files"]]


@forks
def test_a_file_that_kills_its_worker_costs_no_other_file(run, monkeypatch):
    before_checking(monkeypatch, "b.md", die)
    result = run("check a.md b.md c.md d.md --format json")
    killed = "b.md: not checked: it was killed, perhaps for taking too much memory"
    assert (result.exit_code, outcomes(result)) == (2, ["proved", killed, "proved", "proved"])


@forks
def test_a_file_whose_worker_was_killed_once_is_checked_again(folder, run, monkeypatch):
    flag = folder / "killed"
    before_checking(monkeypatch, "b.md", lambda: flag.exists() or die(flag.touch()))
    result = run("check a.md b.md c.md d.md --format json")
    assert (flag.exists(), result.exit_code, outcomes(result)) == (True, 0, ["proved"] * 4)


@forks
def test_reports_are_written_although_the_workers_are_killed(folder, run, monkeypatch):
    monkeypatch.setattr(verifying, "_proved", die)
    assert run(f"report {FOUR} --samples 1000 --out out").exit_code == 0
    assert len(list(folder.glob("out/*.tex"))) == 5


def test_ctrl_c_shows_the_files_that_are_checked(folder, run, monkeypatch):
    before_checking(monkeypatch, "b.md", interrupt)
    result = run("check a.md b.md --format json --report r.html")
    assert (result.exit_code, outcomes(result)) == (130, ["proved", "b.md: not checked: interrupted"])
    assert not (folder / "r.html").exists()


def test_ctrl_c_keeps_the_finished_reports_and_makes_no_collection_of_a_part(folder, run, monkeypatch):
    monkeypatch.setattr(
        verifying,
        "_cross_checked",
        lambda each, *_: interrupt() if each.name == "expected_loss" else {},
    )
    assert run(f"report {FOUR} --out out").exit_code == 130
    assert sorted(path.stem for path in folder.glob("out/*")) == ["bayes_rule", "nearer_mean"]


def test_ctrl_c_does_not_wait_for_the_workers():
    program = (
        "import os, time; from stepcheck.workers import run_each\n"
        "try:\n"
        "    for _ in run_each(time.sleep, [0, 100, 100, 100], workers=2): os.killpg(0, 2); time.sleep(100)\n"
        "except KeyboardInterrupt: print('stopped')"
    )
    command = [
        sys.executable,
        "-c",
        "import signal; signal.signal(2, signal.default_int_handler)\n" + program,
    ]
    finished = subprocess.run(command, capture_output=True, timeout=60, start_new_session=True)
    assert (finished.stdout, finished.stderr) == (b"stopped\n", b"")


@pytest.mark.parametrize(
    ("line", "file"),
    [
        ("check a.md --report r.html", "r.html"),
        ("report nearer_mean --samples 1000 --html --out .", "nearer_mean.html"),
        ("--help", "a.md"),
    ],
)
def test_a_closed_pipe_costs_no_file(folder, line, file):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "stepcheck", *line.split()]
    finished = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert finished.returncode == 141
    assert "Error" not in finished.stderr
    assert (folder / file).exists()
