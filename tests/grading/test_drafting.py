import json
import tomllib

import pytest
from click.testing import CliRunner

from stepcheck.cli import main

SOLUTION = r"""
\newcommand{\R}{\mathbb{R}}
\section*{Question 1 (6 marks)}
Let $X \in \R^{n \times p}$, $y \in \R^n$, $\beta \in \R^p$ and $\lambda > 0$. Find the ridge estimator.
Setting the gradient to zero,
\begin{align*} -2X^T(y - X\beta) + 2\lambda\beta &= 0 \\ X^TX\beta + \lambda\beta &= X^Ty \\
(X^TX + \lambda I)\beta &= X^Ty \\ \hat\beta &= (X^TX + \lambda I)^{-1}X^Ty. \end{align*}
\section*{Question 2}
Define $H = Z(Z'Z)^{-1}Z'$. Show that $(I-H)^2 = I-H$. First, \[ H^2 = Z(Z'Z)^{-1}Z'Z(Z'Z)^{-1}Z' = H. \]
Hence \[ (I-H)^2 = I - 2H + H^2 \] \[ = I - 2H + H = I - H. \]
\section*{Question 3}
Discuss when ridge is better than the lasso.
\section*{Question 4 [3 points]}
For real $a$ and $b$, \[ 2ab = a^2 + b^2 - (a-b)^2 \le a^2 + b^2. \]
\section*{Question 5}
With $0 < \theta < 1$, \[ \frac{k}{\theta} - \frac{m-k}{1-\theta} = 0
\implies k(1-\theta) = (m-k)\theta \implies \theta = \frac km. \]
"""


def run(*words):
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def solution(tmp_path):
    path = tmp_path / "class" / "solution.tex"
    path.parent.mkdir()
    path.write_text(SOLUTION)
    return path


def test_a_solution_gets_full_marks_from_its_own_draft(solution, tmp_path):
    drafted = run("rubric", solution)
    assert drafted.exit_code == 0
    assert "No derivation was found under Question 3" in drafted.stderr
    ridge, hat, bound, _ = tomllib.loads(drafted.stdout)["question"]
    assert (ridge["name"], ridge["marks"], ridge["text"]) == ("Question 1", 6, "Find the ridge estimator.")
    assert r"\lambda > 0" in ridge["given"]
    assert len(ridge["milestones"]) == 2
    assert (hat["start"], hat["goal"], hat["marks"]) == ("(I - H)^{2}", "I - H", 10)
    assert (bound["goal"], bound["marks"]) == (r"2 a b \le a^{2} + b^{2}", 3)
    (tmp_path / "rubric.toml").write_text(drafted.stdout)
    (solution.parent / "leap.tex").write_text(r"\[ 2ab \le a^2 + b^2 \]")
    options = ("--out", tmp_path / "marks", "--format", "json", "--jobs", 1)
    marked = json.loads(run("grade", tmp_path / "rubric.toml", solution.parent, *options).stdout)
    assert [each["score"] for each in marked["submissions"]] == [0, 29]


def test_a_wrong_solution_is_shown_and_nothing_is_drafted(solution, tmp_path):
    solution.write_text(r"\[ (a+b)^2 = a^2 + 2ab + b^2 = a^2 + b^2 + ab \]")
    result = run("rubric", solution, "--out", tmp_path / "rubric.toml")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "Counterexample" in result.stderr
    assert not (tmp_path / "rubric.toml").exists()


def test_a_question_that_cannot_be_verified_is_commented_out(solution):
    solution.write_text(
        r"\section{A} \[ g(x) + x = g(2x) + x = x + g(2x) + 0 \] \section{B} \[ a + a = 2a \]"
    )
    result = run("rubric", solution)
    assert result.exit_code == 3
    assert "# To be put right" in result.stdout
    assert [(q["name"], q["one_step"]) for q in tomllib.loads(result.stdout)["question"]] == [("B", True)]


def test_an_edited_rubric_is_never_replaced(solution, tmp_path):
    (tmp_path / "rubric.toml").write_text("mine")
    assert run("rubric", solution, "--out", tmp_path / "rubric.toml").exit_code == 2
    assert (tmp_path / "rubric.toml").read_text() == "mine"


@pytest.mark.parametrize(("content", "message"), [("Only words.", "no derivation"), (None, "no such file")])
def test_a_file_with_nothing_to_draft_is_named(content, message, tmp_path):
    if content:
        (tmp_path / "a.md").write_text(content)
    result = run("rubric", tmp_path / "a.md")
    assert result.exit_code == 2
    assert message in result.stderr
