"""An installed copy works in an empty folder, with no checkout beside it."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def pip(*arguments):
    command = [
        sys.executable,
        "-m",
        "pip",
        *map(str, arguments),
        "--quiet",
        "--no-deps",
        "--no-build-isolation",
    ]
    subprocess.run(command, check=True)


def wheel(folder):
    pip("wheel", ROOT, "--wheel-dir", folder)
    return next(folder.glob("*.whl"))


def git_url(folder):
    if not (ROOT / ".git").exists() or not shutil.which("git"):
        pytest.skip("this is not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_verify_report_and_check_work_from_an_installed_copy(source, tmp_path):
    site, empty = tmp_path / "site", tmp_path / "empty"
    pip("install", source(tmp_path), "--target", site)
    empty.mkdir()

    def stepcheck(*arguments):
        # Without `site`, the link to the checkout is not followed. The dependencies are borrowed.
        path = os.pathsep.join([str(site), sysconfig.get_path("purelib"), sysconfig.get_path("platlib")])
        command = [sys.executable, "-S", "-m", "stepcheck", *map(str, arguments)]
        return subprocess.run(
            command, cwd=empty, env=os.environ | {"PYTHONPATH": path}, capture_output=True, check=False
        )

    verified = stepcheck("verify", "log_density_ratio", "--format", "json")
    assert verified.returncode == 0, verified.stderr
    (derivation,) = json.loads(verified.stdout)["derivations"]
    assert {step["verdict"] for step in derivation["steps"]} == {"proved"}
    assert derivation["checks"]
    assert stepcheck("report", "nearer_mean", "--out", "out", "--html").returncode == 0
    assert {path.suffix for path in (empty / "out").iterdir()} >= {".tex", ".html"}
    assert stepcheck("check", ROOT / "examples" / "slip.tex").returncode == 1


def test_help_loads_no_mathematics():
    command = [sys.executable, "-X", "importtime", "-m", "stepcheck", "--help"]
    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "verify" in finished.stdout
    assert not [name for name in ("sympy", "numpy", "flint") if name in finished.stderr]


def test_a_check_loads_neither_sympy_nor_numpy():
    command = [sys.executable, "-X", "importtime", "-m", "stepcheck", "check", ROOT / "examples" / "slip.tex"]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    assert finished.returncode == 1
    assert {"sympy", "numpy"}.isdisjoint(finished.stderr.split())
