"""No command replaces a file that stepcheck did not write. `release/` has outputs of version 0.1.0.

The web page is there without its font and style sheet.
"""

import shutil
from pathlib import Path

import pytest
from matplotlib.figure import Figure

from stepcheck.writing.ownership import require_replaceable

RELEASE = Path(__file__).with_name("release")
SOLVE = "solve data.csv --group g --report"
REPORT = "report nearer_mean --samples 1000 --out ."


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("line", "own"),
    [
        (f"{SOLVE} hw.tex", "hw.tex"),
        (f"{SOLVE} hw.pdf", "hw.tex"),
        (f"{SOLVE} hw.pdf", "hw.pdf"),
        (f"{SOLVE} key.tex --report hw.html", "hw.html"),
        (f"{SOLVE} hw.tex", "figures/hw-scores.pdf"),
        ("check a.md --report a.html", "a.html"),
        ("check a.md --report a.pdf", "a.pdf"),
        ("check a.md --report a.TEX", "a.TEX"),
        (f"{REPORT} --html", "nearer_mean.html"),
        (f"{REPORT} --pdf", "nearer_mean.pdf"),
        (f"{REPORT} --marking --html", "nearer_mean-marking.html"),
    ],
)
def test_a_users_file_stops_the_command_before_anything_is_written(folder, run, line, own):
    (folder / own).parent.mkdir(exist_ok=True)
    if own.endswith(".pdf"):
        Figure().savefig(folder / own)
    else:
        (folder / own).write_text("<!DOCTYPE html>\n% Checked with stepcheck\nMy own work")
    before = contents(folder)
    result = run(line)
    assert result.exit_code == 2
    assert f"{own}: the report would replace this file" in result.stderr
    assert contents(folder) == before


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_every_form_of_report_is_known_again(folder, run):
    inputs = contents(folder)
    assert run(f"{SOLVE} key.pdf --report key.html").exit_code == 0
    written = contents(folder).keys() - inputs
    assert {path.suffix for path in written} == {".tex", ".pdf", ".html"}
    assert len(written) == 5
    require_replaceable(written)


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
@pytest.mark.parametrize("name", ["report.tex", "report.html"])
def test_a_report_of_the_first_release_is_replaced(folder, run, name, line_end):
    (folder / name).write_bytes((RELEASE / name).read_bytes().replace(b"\n", line_end))
    assert run(f"check a.md --report {name}").exit_code == 0
    assert "a.md" in (folder / name).read_text("utf-8")


def test_the_first_releases_pdf_and_figure_are_known():
    require_replaceable([RELEASE / "report.pdf", RELEASE / "figure.pdf"])


@pytest.mark.parametrize("name", ["r.tex", "r.html"])
def test_a_report_is_kept_only_if_it_was_edited(folder, run, name):
    report = folder / name
    run(f"check a.md --report {name}")
    report.write_bytes(report.read_bytes().replace(b"\n", b"\r\n"))
    assert "kept" not in run(f"check b.md --report {name}").stderr
    edited = report.read_bytes().replace(b"b.md", b"My notes")
    report.write_bytes(edited)
    assert "kept as r.kept-1" in run(f"check c.md --report {name}").stderr
    assert [copy.read_bytes() for copy in folder.glob("*kept*")] == [edited]
    assert b"c.md" in report.read_bytes()
