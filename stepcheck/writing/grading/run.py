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
from stepcheck.writing.grading.exports import error_list, gradebook, review_list
from stepcheck.writing.grading.folder import OutputFolder, file_names
from stepcheck.writing.grading.overview import class_page
from stepcheck.writing.grading.sheets import Sheets
from stepcheck.writing.output import INSTALL_TEX, save
from stepcheck.writing.page import Text, plain
from stepcheck.writing.text import listed, sentence


@dataclass(frozen=True)
class Options:
    overrides: Path | None = None
    export: Path | None = None
    column: str | None = None
    html: bool = False
    pdf: bool = False
    model_answer: bool = False
    single: bool = False
    workers: int = 1
    own_files: Sequence[Path] = ()
    """The instructor's files, which are no one's submission even if they lie among them."""


@dataclass(frozen=True)
class Graded:
    scripts: list[Script]
    written: Text
    notes: list[Text]


def grade(rubric: Rubric, source: Path, out: Path, options: Options) -> Graded:
    if out.resolve() == source.resolve():
        raise InputError(f"{out}: the marks would be mixed with the submissions. Give --out another folder")
    export = Export(options.export, options.column, rubric.title) if options.export else None
    overrides_file = options.overrides or out / "overrides.csv"
    own = [out, overrides_file, *options.own_files, *filter(None, [options.export])]
    has_tex = options.pdf and shutil.which("pdflatex") is not None
    notes = [INSTALL_TEX] if options.pdf and not has_tex else []
    with TemporaryDirectory(prefix="stepcheck-") as name:
        intake, draft = Intake(Path(name, "unpacked"), own), Path(name, "draft")
        submissions = [intake.one_student(source)] if options.single else intake.whole_class(source)
        students = [submission.student for submission in submissions]
        if options.overrides or overrides_file.exists():
            overrides = read_overrides(overrides_file, students, rubric.questions)
        else:
            overrides = Overrides({})
            write_file(overrides_file, as_csv([HEADINGS]))
        suffixes = [".html"] * options.html + [".pdf" if has_tex else ".tex"] * options.pdf
        names = file_names([student.name for student in students])
        sheets = Sheets(rubric, overrides, draft, names, suffixes, options.model_answer, options.single)
        scripts = sheets.mark_all(submissions, options.workers)
        if has_tex and (
            failed := [s for s in names if not (draft / "feedback" / f"{names[s]}.pdf").exists()]
        ):
            notes.append(
                f"pdflatex failed on the feedback for {listed(failed)}, so only its LaTeX is written"
            )
        tables = {
            "gradebook": gradebook(scripts),
            "review": review_list(scripts),
            "errors": error_list(scripts),
        }
        if export is not None:
            filled = export.filled(scripts)
            tables[export.site] = filled.text
            notes += filled.notes
        for table, text in tables.items():
            write_file(draft / f"{table}.csv", text)
        if options.html:
            save(class_page(scripts, rubric), draft / "class.html")
        written = [entry.name + "/" * entry.is_dir() for entry in sorted(draft.iterdir())]
        folder = OutputFolder(out)
        folder.publish(draft)
    notes += [f"a file that you had changed is kept as {copy}" for copy in folder.kept]
    notes += [f"your own marks are read only from {overrides_file}"] * bool(folder.kept)
    notes += _not_set(scripts)
    return Graded(
        scripts, plain(f"Wrote {listed(written)} in {out}."), [plain(sentence(note)) for note in notes]
    )


def _not_set(scripts: Sequence[Script]) -> list[str]:
    """A rubric may have more questions than the class was asked."""
    answers = list(zip(*(script.questions for script in scripts), strict=True))
    missed = [each[0].question for each in answers if not any(q.is_attempted for q in each)]
    if not 0 < len(missed) < len(answers):
        return []
    return [f"nobody answers {listed(missed)}. If that was not set, name what was with --question"]
