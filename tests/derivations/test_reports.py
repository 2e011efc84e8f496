"""The committed reports say what the derivations say today. `make reports` writes them again."""

import hashlib
import re
from pathlib import Path

import pytest

import derivations
from stepcheck.writing.render.latex import to_document
from stepcheck.writing.reports import derivation_page

REPORTS = Path(__file__).parents[2] / "reports"
STALE = "is stale: run `make reports`"


def read(name):
    return (REPORTS / f"{name}.tex").read_text(encoding="utf-8")


def mathematics(source):
    """Statements, givens, steps, reasons and verdicts. Simulations vary with NumPy, and are left out."""
    body = source.partition(r"\begin{document}")[2]
    body = re.sub(r"\\begin\{inset\}.*?\\end\{inset\}", "", body, flags=re.DOTALL)
    lines = []
    for section in re.split(r"\\(?:sub)*section", body):
        if not re.match(r"\{\\texorpdfstring\{(?:Numerical cross-check|Summary|Index of errata)", section):
            lines += section.splitlines()
    return [line for line in lines if line and not line.startswith((r"\pagetitle", r"\end{document}"))]


def fresh(name):
    return mathematics(to_document(derivation_page(derivations.load(name).verify())))


@pytest.mark.parametrize("name", derivations.NAMES)
def test_the_report_is_not_stale(name):
    lines = fresh(name)
    assert mathematics(read(name)) == lines, f"{name}.tex {STALE}"
    combined = iter(mathematics(read("all")))
    assert all(line in combined for line in lines), f"all.tex {STALE}"


def test_one_changed_sign_is_noticed():
    source = read("discriminant_moments")
    assert mathematics(source.replace(r"- \frac{\Delta}{2}", r"\frac{\Delta}{2}")) != mathematics(source)


def test_the_pdf_was_made_from_the_combined_source():
    digest = hashlib.md5(read("all").encode(), usedforsecurity=False).hexdigest().upper()
    assert f"/SourceMD5 ({digest})".encode() in (REPORTS / "all.pdf").read_bytes(), f"all.pdf {STALE}"


def test_every_figure_is_committed():
    figures = re.findall(r"^\\plot\{(.*?)\}", read("all"), re.MULTILINE)
    assert {REPORTS / figure for figure in figures} == set(REPORTS.glob("figures/*")) != set()
