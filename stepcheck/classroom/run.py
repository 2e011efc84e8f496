"""One run of `grade`. All that can be refused is read first, and nothing is published until all is marked."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

from stepcheck.classroom.folder import CLASS_PAGE, OutputFolder, file_names
from stepcheck.classroom.instructor import OVERRIDES, REVIEW, InstructorsMarks
from stepcheck.classroom.links import links_to_work
from stepcheck.classroom.sheets import Sheets
from stepcheck.errors import InputError
from stepcheck.files import write_file
from stepcheck.grading.gradebooks.cells import as_csv
from stepcheck.grading.gradebooks.course_site import SiteExport
from stepcheck.grading.gradebooks.overrides import Overrides
from stepcheck.grading.gradebooks.typed_marks import HEADINGS
from stepcheck.grading.marks import Script
from stepcheck.grading.rubrics.question import Rubric
from stepcheck.grading.submissions.intake import Intake
from stepcheck.writing.grading.exports import class_record, error_list, gradebook, review_list
from stepcheck.writing.grading.overview import class_html
from stepcheck.writing.grading.review import Saving
from stepcheck.writing.output import INSTALL_TEX
from stepcheck.writing.ownership import publish
from stepcheck.writing.page import Text, plain
from stepcheck.writing.records import Record
from stepcheck.writing.text import listed, sentence


@dataclass(frozen=True)
class GradeOptions:
    """An option that is None keeps its value from the last run."""

    overrides: Path | None = None
    export: Path | None = None
    column: str | None = None
    out_of: Fraction | None = None
    html: bool | None = None
    pdf: bool | None = None
    model_answer: bool = False
    single: bool = False
    json: bool = False
    workers: int = 1
    own_files: Sequence[Path] = ()
    """The instructor's files, which are no one's submission even if they lie among them."""


@dataclass(frozen=True)
class Graded:
    scripts: list[Script]
    record: Record | None
    """If JSON was asked for."""
    closing: list[Text]
    """What was written, and what to do next."""
    notes: list[Text]


def grade(whole: Rubric, rubric: Rubric, source: Path, out: Path, options: GradeOptions) -> Graded:
    """`rubric` is `whole` with only the questions that are to be marked."""
    if out.resolve() == source.resolve():
        raise InputError(f"{out}: the marks would be mixed with the submissions. Give --out another folder")
    folder = OutputFolder(out)
    options, notes = _as_last_time(options, folder)
    export = (
        SiteExport(options.export, options.column, rubric.title, options.out_of) if options.export else None
    )
    own_files = [
        out,
        *options.own_files,
        *rubric.preambles,
        *filter(None, [options.overrides, options.export]),
    ]
    is_partial = len(rubric.questions) < len(whole.questions)
    with TemporaryDirectory(prefix="stepcheck-") as name:
        intake, draft = Intake(Path(name, "unpacked"), own_files, bool(options.html)), Path(name, "draft")
        submissions = [intake.one_student(source)] if options.single else intake.whole_class(source)
        review_as_read = folder.digest(REVIEW)
        typed = InstructorsMarks(options.overrides, out, folder.ledger, whole, submissions)
        names = file_names([submission.student.name for submission in submissions])
        sheets = Sheets(
            rubric,
            typed.overrides(is_partial),
            draft,
            names,
            _suffixes(options),
            options.model_answer,
            options.single,
            options.json,
        )
        marked = sheets.mark_all(submissions, options.workers)
        scripts = [each.script for each in marked]
        carried, about_marks = typed.settle(scripts, is_partial)
        notes += [*about_marks, *_write_tables(scripts, carried, export, draft), *_not_set(scripts)]
        if options.html:
            links = {
                each.student.name: links_to_work(each, names[each.student.name], draft, out)
                for each in submissions
            }
            saving = Saving(folder.ledger.options.get("overrides", OVERRIDES), typed.own_table)
            write_file(draft / CLASS_PAGE, class_html(scripts, rubric, links, saving))
        written = [f"{entry.name}/" if entry.is_dir() else entry.name for entry in sorted(draft.iterdir())]
        if failed := sheets.without_pdf() if ".pdf" in sheets.suffixes else []:
            notes.append(f"TeX failed on the feedback for {listed(failed)}, so it has no PDF")
        folder.publish(draft, carried={REVIEW: review_as_read} if typed.review_list.has_only_marks else {})
    if not (out / OVERRIDES).exists():
        publish({out / OVERRIDES: as_csv([HEADINGS])})
    notes += [f"a file that you had changed is replaced. Yours is kept as {copy}" for copy in folder.kept]
    notes = [*map(sentence, notes), *([INSTALL_TEX] if ".tex" in sheets.suffixes else [])]
    record = class_record(scripts, [each.record for each in marked]) if options.json else None
    said = [f"Wrote {listed(written)} in {out}."]
    if any(script.score is None for script in scripts):
        place = (
            f"on {out / CLASS_PAGE}" if options.html else f"in {out / REVIEW} (--html gives a page for it)"
        )
        said.append(f"Enter the open marks {place}, and run this again.")
    return Graded(scripts, record, [*map(plain, said)], [*map(plain, notes)])


def _as_last_time(options: GradeOptions, folder: OutputFolder) -> tuple[GradeOptions, list[str]]:
    """A rerun keeps every page current and every typed mark in force. Also returns what to say of that."""
    last, notes = folder.ledger.options, []
    if options.overrides is None and "overrides" in last:
        options = replace(options, overrides=folder.absolute(last["overrides"]))
        if not os.path.exists(folder.absolute(last["overrides"])):
            raise InputError(
                f"{options.overrides}: the last run took marks from this file, and it is gone. Say where "
                f"it is with --overrides, or give --overrides {folder.path / OVERRIDES} to go on without them"
            )
        notes.append(f"your marks in {options.overrides} are used, as in the last run")
    if options.export is None and "export" in last and folder.absolute(last["export"]).exists():
        out_of = Fraction(last["out_of"]) if "out_of" in last else None
        options = replace(
            options, export=folder.absolute(last["export"]), column=last.get("column"), out_of=out_of
        )
    elif options.export is None:
        stale = folder.ledger.files.keys() & {"canvas.csv", "moodle.csv"}
        notes += [f"{name} is out of date, and is removed. Give --gradebook to write it" for name in stale]
    overrides = options.overrides and folder.relative(options.overrides)
    kept = {
        "overrides": None if overrides == OVERRIDES else overrides,
        "export": options.export and folder.relative(options.export),
        "column": options.column,
        "out_of": options.out_of,
    }
    folder.ledger.options = {name: str(value) for name, value in kept.items() if value}
    html = CLASS_PAGE in folder.ledger.files if options.html is None else options.html
    had_pdf = any(name.startswith("feedback/") and name.endswith(".tex") for name in folder.ledger.files)
    return replace(options, html=html, pdf=had_pdf if options.pdf is None else options.pdf), notes


def _suffixes(options: GradeOptions) -> list[str]:
    suffixes = [".html"] if options.html else []
    if options.pdf:
        suffixes.append(".pdf" if shutil.which("pdflatex") else ".tex")
    return suffixes


def _write_tables(
    scripts: Sequence[Script], typed: Overrides, export: SiteExport | None, draft: Path
) -> Sequence[str]:
    """Returns what the instructor should know before uploading the export."""
    write_file(draft / "gradebook.csv", gradebook(scripts))
    write_file(draft / REVIEW, review_list(scripts, typed))
    write_file(draft / "errors.csv", error_list(scripts))
    if export is None:
        return ()
    filled = export.filled(scripts)
    write_file(draft / f"{export.site}.csv", filled.text)
    return filled.notes


def _not_set(scripts: Sequence[Script]) -> list[str]:
    """A note on the questions that nobody answers, which may not have been set."""
    answers = list(zip(*(script.questions for script in scripts), strict=True))
    missed = [each[0].question for each in answers if not any(q.is_attempted for q in each)]
    if not 0 < len(missed) < len(answers):
        return []
    return [f"nobody answers {listed(missed)}. If that was not set, name what was with --question"]
