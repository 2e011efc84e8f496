"""Where a terminal or a font lacks a character, the text can still be read."""

import warnings

import pytest
from click.testing import CliRunner

from stepcheck.cli import main
from stepcheck.writing.mathematics.tex import escape_text
from stepcheck.writing.transliteration import spelled_within

TABLE = "组,高度,x\n甲,1,2\n甲,2,3.5\n甲,3,3\nИван,5,1\nИван,6,2.5\nИван,8,1\n"


@pytest.mark.parametrize(
    ("text", "spelled"),
    [
        ("−y′Σ⁻¹x̄₁ ≥ 0", "-y'Sigma^-1 xbar_1 >= 0"),
        ("μ⁽¹⁾ − λb ∈ ℝᵖ", "mu^(1) - lambda b in R^p"),
        ("Иван, 王小明, Zoë", "Ivan, WangXiaoMing, Zoe"),
    ],
)
def test_text_in_ascii(text, spelled):
    assert spelled_within(text, str.isascii) == spelled


def test_names_in_latex_are_romanised_and_stay_text():
    assert escape_text("Иван 王小明") == "Ivan WangXiaoMing"
    assert escape_text("ώ") == r"\ensuremath{\acute{\omega}}"
    assert escape_text("⧹") == escape_text("\\")


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("check right.md --explain", "y'(y - 2b) = y'y - 2y'b"),
        ("solve names.csv --group 组", "pi_2  Ivan"),
        ("solve names.csv --group Имя", "no header has a column 'Imya'"),
    ],
)
def test_a_windows_terminal_shows_no_escapes(folder, line, shown):
    (folder / "right.md").write_text(r"For $y, b \in \mathbb{R}^p$, $y'(y - 2b) = y'y - 2y'b$.")
    (folder / "names.csv").write_text(TABLE, "utf-8")
    output = CliRunner(charset="cp1252").invoke(main, line.split(), catch_exceptions=False).output
    assert shown in output
    assert "\\u" not in output


def test_a_plot_with_chinese_labels_lacks_no_glyph(folder, run):
    (folder / "names.csv").write_text(TABLE, "utf-8")
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        assert run("solve names.csv --group 组 --report key.tex --report key.html").exit_code == 0
