import re
import shutil
from dataclasses import replace

import pytest

from stepcheck import terms as t
from stepcheck.errors import InputError
from stepcheck.writing.annotated import annotated_page
from stepcheck.writing.judgement import statement_row
from stepcheck.writing.output import save
from stepcheck.writing.page import Equations, Mark, Page, Paragraph, Section, Table
from stepcheck.writing.reports import derivation_page, write_reports
from tests.writing.samples import DERIVATION, DOCUMENT, EXPANDED, FORM

TWO = [DERIVATION, replace(DERIVATION, name="other", figures=())]


def test_a_derivation_report_has_all_its_parts_in_order(typeset):
    text, overfull = typeset(derivation_page(DERIVATION))
    parts = [
        "Result.",
        "Assumptions",
        "multiply out",
        "Slutsky",
        "Std. error",
        "Figure 1.",
        "Errata",
        "Counterexample",
    ]
    places = [text.index(part) for part in parts]
    assert places == sorted(places)
    assert not overfull


def test_a_checked_document_on_paper_has_findings_and_steps(typeset):
    text, overfull = typeset(annotated_page([DOCUMENT]))
    assert "The same slip as at line 6." in text
    assert text.count("Counterexample") == 1
    assert not overfull


def test_long_formulas_reasons_and_tables_are_broken_to_fit(typeset):
    long = t.Add((EXPANDED,) * 6)
    sides = [long, t.Exp(long), long / long, t.Sqrt(long), FORM**long, t.Mul((FORM,) * 20)]
    rows = [
        statement_row(t.equal(side, side), "a long reason " * 15, Mark("bad", "refuted")) for side in sides
    ]
    wide = Table([f"Column {n}" for n in range(14)], [["$-1234.5678$"] * 14] * 80)
    wordy = Table(["Name", "Note"], [["W" * 90, "some words " * 60]])
    assert typeset(Page("Long", [Equations(rows), wide, wordy]))[1] == []


def test_a_table_that_runs_over_a_page_repeats_its_header(typeset):
    blocks = [
        Section("Part", [Table(["Heading"], [["entry"]] * rows)], new_page=True) for rows in range(42, 54)
    ]
    pages = typeset(Page("Tables", blocks))[0].split("\f")
    assert len(pages) > len(blocks) + 2
    assert all("Heading" in page for page in pages if "entry" in page)


def test_the_contents_give_the_pages_on_which_sections_start(typeset):
    sections = [Section(f"Chapter{n}", [], new_page=True) for n in range(70)]
    pages = typeset(Page("Book", sections, contents=True))[0].split("\f")
    (entry,) = [line for line in pages[0].splitlines() if "Chapter0" in line]
    assert "Chapter0" in pages[int(entry.split()[-1]) - 1]
    assert "Chapter69" not in pages[int(entry.split()[-1]) - 1]


def test_each_derivation_gets_a_report_and_all_get_one(tmp_path):
    write_reports(TWO, tmp_path, html=True)
    names = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.*")}
    stems = ("square", "other", "all")
    assert names == {"figures/density.pdf", *(stem + end for stem in stems for end in (".tex", ".html"))}


def test_without_tex_the_sources_are_written_and_the_message_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda program: None)
    with pytest.raises(InputError, match="texlive-latex-recommended"):
        write_reports(TWO, tmp_path, pdf=True)
    assert sorted(path.name for path in tmp_path.glob("*.*")) == ["all.tex", "other.tex", "square.tex"]


def test_a_report_of_an_unknown_kind_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"must end in \.tex, \.html or \.pdf"):
        save(annotated_page([DOCUMENT]), tmp_path / "report.docx")
    assert not list(tmp_path.iterdir())


def test_asking_for_a_pdf_never_replaces_the_authors_latex(tmp_path):
    (tmp_path / "notes.tex").write_text("mine")
    with pytest.raises(InputError, match="would replace"):
        save(annotated_page([DOCUMENT]), tmp_path / "notes.pdf")
    assert (tmp_path / "notes.tex").read_text() == "mine"


def test_a_derivation_called_all_keeps_its_own_report(tmp_path):
    write_reports([replace(TWO[1], name="All"), TWO[1]], tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["All.tex", "all_.tex", "other.tex"]


def test_no_header_of_a_table_stands_before_its_heading(typeset):
    table = Table(["Header"], [["entry"]] * 12)
    blocks = []
    for lines in range(4, 34, 3):
        blocks += [
            Section("Text", [Paragraph("words")] * lines, new_page=True),
            Section("Tables", [table] * 3),
        ]
    for page in typeset(Page("Tables", blocks))[0].split("\f"):
        assert len(re.findall(r"Header\s+entry", page)) == page.count("Header")
