"""`check --simulate`."""

import json

import pytest

# The judges can neither prove nor refute the second step, whose right value is 0.1045.
DOCUMENT = r"""% given: X \sim N(0, 1)
% given: Y \sim N(0, 1)
\[ E[X^2] = 1 \]
\[ P(XY > 1) = VALUE \]
"""


def document(write, value):
    return write("notes.tex", DOCUMENT.replace("VALUE", value))


def test_a_step_that_only_simulation_can_reject_fails_the_run(write, run):
    path = document(write, r"\frac{1}{5}")
    assert run(path).exit_code == 3
    result = run(path, "--simulate")
    assert result.exit_code == 1
    assert "The simulation disagrees at line 4." in " ".join(result.output.split())
    assert "1 of 2 simulated steps agreed" in result.output
    assert run(path, "--simulate", "--format", "concise").stdout.startswith("notes.tex:4:")
    assert run(path, "--simulate", "--format", "github").stdout.startswith("::error file=notes.tex,line=4")


def test_the_json_and_the_report_have_each_check(write, run, tmp_path):
    path = document(write, r"\frac{209}{2000}")
    result = run(path, "--simulate", "--samples", "30000", "--format", "json", "--report", "r.html")
    (file,) = json.loads(result.stdout)["files"]
    assert result.exit_code == 3
    assert {(each["line"], each["samples"], each["passed"]) for each in file["checks"]} == {
        (3, 30000, True),
        (4, 30000, True),
    }
    assert "2 of 2 simulated steps agreed" in (tmp_path / "r.html").read_text()


def test_nothing_is_simulated_unless_it_is_asked_for(write, run):
    path = document(write, "0")
    assert "checks" not in json.loads(run(path, "--format", "json").stdout)["files"][0]
    assert run(path, "--samples", "500").exit_code == 2


def test_a_document_with_no_chance_in_it_says_so(write, run):
    result = run(write("plain.tex", r"\[ (a + 1)^2 = a^2 + 2a + 1 \]"), "--simulate")
    assert result.exit_code == 0
    assert "No step is a claim about chance" in result.output


@pytest.mark.parametrize(
    "text",
    [
        r"Let $b \sim N(\beta, \sigma^2)$. Then \[ \frac{b - \beta}{s} \sim t_{n-2} \]",
        r"For a random variable $Y$, \[ \operatorname{Var}(Y) = \frac{\sigma^2}{1 - \phi^2} \]",
    ],
)
def test_a_name_that_was_never_explained_is_no_ground_for_an_accusation(write, run, text):
    assert run(write("notes.tex", text), "--simulate").exit_code != 1
