from pathlib import Path
from shutil import copytree

REPORTS = Path(__file__).parents[2] / "reports"


def test_the_combined_report_compiles_with_no_overfull_line(compiled, tmp_path):
    text, overfull = compiled(copytree(REPORTS, tmp_path / "reports") / "all.tex")
    assert "Index of errata" in text
    assert overfull == []
