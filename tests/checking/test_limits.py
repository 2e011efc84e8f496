"""Input past each limit gets an answer, under a cap on memory and processor time, and the rest is checked."""

import json
import subprocess
import sys

import pytest

resource = pytest.importorskip("resource")

GIVENS = "% given: A, B \\in \\mathbb{R}^{p \\times p}\n% given: a, x \\in \\mathbb{R}\n"
LAST = "\n\n\\[ (A + B)' = A' + B' \\]"
TENFOLD = "".join(
    rf"\def\{new}{{{'+'.join([chr(92) + old] * 10)}}}"
    for old, new in zip("mabcdefg", "abcdefgh", strict=True)
)
HARD = {
    "brackets": (rf"\[ {'(' * 20_000} a {')' * 20_000} = a \]", "unchecked", "limit of 50 levels"),
    "braces": (rf"\[ {'{' * 20_000} a {'}' * 20_000} = a \]", "unchecked", "limit of 50 levels"),
    "strokes": (rf"\[ a{'/2' * 300} = a \]", "unchecked", "limit of 50 levels"),
    "many_quotients": (rf"\[ {'+'.join(['a/2'] * 300)} = 150 a \]", "proved", ""),
    "deep_enough": (rf"\[ {'(' * 45} a {')' * 45} = a \]", "proved", ""),
    "functions": ("\\[" + r"\exp" * 3000 + " x = 0 \\]", "unchecked", "nested too deeply"),
    "endless_macro": (r"\def\m{\m\m} \[ \m = 1 \]", "unchecked", "limit of 50,000 tokens"),
    "growing_macros": (rf"\def\m{{x}} {TENFOLD} \[ \h = 1 \]", "unchecked", "limit of 50,000 tokens"),
    "itself": (r"\input{itself}", "unchecked", "includes itself"),
    "digits": (rf"\[ {'9' * 100_000} = 1 \]", "unchecked", "limit of 1000 digits"),
    "tower": (r"\[ 9^{9^{9^9}} = 1 \]", "unchecked", "too large"),
    "matrix_power": (r"\[ (A + B)^{500} = A^{500} + B^{500} \]", "refuted", ""),
    "even_power": (r"\[ (a - x)^{6000} = (x - a)^{6000} \]", "proved", ""),
    "odd_power": (r"\[ (a - x)^{6001} = (x - a)^{6001} \]", "refuted", ""),
    "long_sum": (rf"\[ {'+'.join('a' * 5000)} = 5000 a \]", "proved", ""),
    "spaces": (rf"\[ a = {'&' * 20_000} a \]", "proved", ""),
}


def _cap():
    resource.setrlimit(resource.RLIMIT_CPU, (90, 90))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    texts = {name: GIVENS + text + LAST for name, (text, *_) in HARD.items()} | {"huge": "word " * 2_000_001}
    for name, text in texts.items():
        (folder / f"{name}.tex").write_text(text)
    command = [sys.executable, "-m", "stepcheck", "check", "--format", "json", *(f"{n}.tex" for n in texts)]
    result = subprocess.run(command, cwd=folder, capture_output=True, preexec_fn=_cap, timeout=600)
    return {file["path"].removesuffix(".tex"): file for file in json.loads(result.stdout)["files"]}


@pytest.mark.parametrize("name", HARD)
def test_hard_input_is_answered_and_the_next_step_is_checked(files, name):
    hard, last = files[name]["steps"]
    assert (hard["verdict"], last["verdict"]) == (HARD[name][1], "proved")
    assert HARD[name][2] in hard.get("reason", "")


def test_a_file_past_the_limit_is_refused(files):
    assert "limit of 10 MB" in files["huge"]["error"]
