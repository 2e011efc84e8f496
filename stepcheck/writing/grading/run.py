"""One run of `grade`. All that can be refused is read first, and nothing is published until all is marked."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from stepcheck.errors import InputError
from stepcheck.files import write_file
from stepcheck.grading.gradebooks.cells import as_csv
from stepcheck.grading.gradebooks.course_site import Export
from stepcheck.grading.gradebooks.overrides import HEADINGS, Overrides, read_overrides
from stepcheck.grading.marks import Script
from stepcheck.grading.rubrics.question import Rubric
from stepcheck.grading.submissions.intake import Intake
from stepcheck.writing.grading.exports import class_record, error_list, gradebook, review_list
from stepcheck.writing.grading.folder import OutputFolder, file_names
from stepcheck.writing.grading.overview import class_page
from stepcheck.writing.grading.sheets import Sheets
from stepcheck.writing.output import INSTALL_TEX, save
from stepcheck.writing.page import Text, plain
from stepcheck.writing.records import Record
from stepcheck.writing.text import listed, sentence

OVERRIDES, REVIEW = "overrides.csv", "review.csv"


@dataclass(frozen=True)
class Options:
    overrides: Path | None = None
    export: Path | None = None
    column: str | None = None
    html: bool = False
    pdf: bool = False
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
    written: Text
    notes: list[Text]


def grade(rubric: Rubric, source: Path, out: Path, options: Options) -> Graded:
    if out.resolve() == source.resolve():
        raise InputError(f"{out}: the marks would be mixed with the submissions. Give --out another folder")
    export = Export(options.export, options.column, rubric.title) if options.export else None
    own_table = options.overrides or out / OVERRIDES
    own_files = [out, own_table, *options.own_files, *filter(None, [options.export])]
    with TemporaryDirectory(prefix="stepcheck-") as name:
        intake, draft = Intake(Path(name, "unpacked"), own_files), Path(name, "draft")
        submissions = [intake.one_student(source)] if options.single else intake.whole_class(source)
        students = [submission.student for submission in submissions]
        own, typed = (
            read_overrides(path, students, rubric.questions)
            if path.exists() or path == options.overrides
            else Overrides({})
            for path in (own_table, out / REVIEW)
        )
        if not own_table.exists():
            write_file(own_table, as_csv([HEADINGS]))
        names = file_names([student.name for student in students])
        overrides = Overrides(typed.marks | own.marks)
        sheets = Sheets(
            rubric,
            overrides,
            draft,
            names,
            _suffixes(options),
            options.model_answer,
            options.single,
            options.json,
        )
        marked = sheets.mark_all(submissions, options.workers)
        scripts = [each.script for each in marked]
        notes = [*_write_tables(scripts, typed, export, draft), *_not_set(scripts)]
        if options.html:
            save(class_page(scripts, rubric), draft / "class.html")
        written = [f"{entry.name}/" if entry.is_dir() else entry.name for entry in sorted(draft.iterdir())]
        failed = sheets.without_pdf() if ".pdf" in sheets.suffixes else []
        folder = OutputFolder(out)
        folder.publish(draft, carried=[REVIEW] if typed.is_whole else [])
    notes += [f"a file that you had changed is replaced. Yours is kept as {copy}" for copy in folder.kept]
    if failed:
        notes.append(f"TeX failed on the feedback for {listed(failed)}, so it has no PDF")
    notes = list(map(sentence, notes))
    if ".tex" in sheets.suffixes:
        notes.append(INSTALL_TEX)
    record = class_record(scripts, [each.record for each in marked]) if options.json else None
    return Graded(
        scripts, record, plain(f"Wrote {listed(written)} in {out}."), [plain(note) for note in notes]
    )


def _suffixes(options: Options) -> list[str]:
    suffixes = [".html"] if options.html else []
    if options.pdf:
        suffixes.append(".pdf" if shutil.which("pdflatex") else ".tex")
    return suffixes


def _write_tables(
    scripts: Sequence[Script], typed: Overrides, export: Export | None, draft: Path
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
    """A rubric may have more questions than the class was asked."""
    answers = list(zip(*(script.questions for script in scripts), strict=True))
    missed = [each[0].question for each in answers if not any(q.is_attempted for q in each)]
    if not 0 < len(missed) < len(answers):
        return []
    return [f"nobody answers {listed(missed)}. If that was not set, name what was with --question"]
