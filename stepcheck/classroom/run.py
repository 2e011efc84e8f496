"""One run of `grade`. Inputs are validated first, and no file is replaced until all is marked."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

from stepcheck.classroom.folder import CLASS_PAGE, OutputFolder, file_names
from stepcheck.classroom.instructor import OVERRIDES, REVIEW, InstructorsMarks
from stepcheck.classroom.links import links_to_work
from stepcheck.classroom.marker import Marker
from stepcheck.classroom.options import GradeOptions
from stepcheck.errors import InputError
from stepcheck.files import write_file
from stepcheck.grading.gradebooks.cells import as_csv
from stepcheck.grading.gradebooks.course_site import SiteExport
from stepcheck.grading.gradebooks.overrides import Overrides
from stepcheck.grading.gradebooks.typed_marks import HEADINGS
from stepcheck.grading.marks import Script
from stepcheck.grading.rubrics.question import Rubric
from stepcheck.grading.submissions.intake import Intake
from stepcheck.text import did_you_mean, listed, plain, sentence
from stepcheck.writing.grading.exports import class_record, error_list, gradebook, review_list
from stepcheck.writing.grading.overview import class_html, summary
from stepcheck.writing.output import INSTALL_TEX
from stepcheck.writing.ownership import publish
from stepcheck.writing.page import Paragraph
from stepcheck.writing.records import print_json
from stepcheck.writing.render.terminal import show


def grade(whole: Rubric, options: GradeOptions) -> None:
    """Mark the class, write the output folder, and print a summary."""
    rubric, source, out = _only(whole, options.questions), options.folder, options.out
    if out.resolve() == source.resolve():
        raise InputError(f"{out}: the marks would be mixed with the submissions. Give --out another folder")
    folder = OutputFolder(out)
    options, notes = _as_last_time(options, folder)
    export = (
        SiteExport(file, options.column, rubric.title, options.out_of) if (file := options.export) else None
    )
    # The instructor's files are no one's submission, even if they lie among them.
    own = [out, options.rubric_file, *rubric.preambles, *filter(None, [options.overrides, options.export])]
    is_partial = len(rubric.questions) < len(whole.questions)
    with TemporaryDirectory(prefix="stepcheck-") as name:
        intake, draft = Intake(Path(name, "unpacked"), own, bool(options.html)), Path(name, "draft")
        submissions = [intake.one_student(source)] if options.single else intake.whole_class(source)
        review_as_read = folder.digest(REVIEW)
        typed = InstructorsMarks(options.overrides, out, folder.record, whole, submissions)
        names = file_names([submission.student.name for submission in submissions])
        marker = Marker(rubric, typed.overrides(is_partial), draft, names, options)
        marked = marker.mark_all(submissions)
        scripts = [each.script for each in marked]
        carried, about_marks = typed.settle(scripts, is_partial)
        notes += [*about_marks, *_write_tables(scripts, carried, export, draft), *_not_set(scripts)]
        if options.html:
            links = {
                each.student.name: links_to_work(each, names[each.student.name], draft, out)
                for each in submissions
            }
            saved_as = folder.record.options.get("overrides", OVERRIDES)
            write_file(draft / CLASS_PAGE, class_html(scripts, rubric, links, saved_as, typed.own_table))
        written = [f"{entry.name}/" if entry.is_dir() else entry.name for entry in sorted(draft.iterdir())]
        if failed := marker.without_pdf():
            notes.append(f"TeX failed on the feedback for {listed(failed)}, so it has no PDF")
        folder.publish(draft, carried={REVIEW: review_as_read} if typed.review_list.has_only_marks else {})
    if not (out / OVERRIDES).exists():
        publish({out / OVERRIDES: as_csv([HEADINGS])})
    notes += [f"a file that you had changed is replaced. Yours is kept as {copy}" for copy in folder.kept]
    if options.form == "json":
        print_json(class_record(scripts, [each.record for each in marked]))
    else:
        show([*summary(scripts, rubric), *_closing(scripts, written, options)])
    if notes := [*map(sentence, notes)] + [INSTALL_TEX] * (".tex" in options.suffixes):
        show([Paragraph(plain(note), lead="Note:") for note in notes], err=True)


def _only(rubric: Rubric, wanted: Sequence[str]) -> Rubric:
    names = [question.name for question in rubric.questions]
    for name in wanted:
        if name not in names:
            guess = did_you_mean(name, names)
            raise InputError(f"no question is called {name!r}.{guess} The rubric has: {', '.join(names)}")
    return replace(rubric, questions=tuple(q for q in rubric.questions if q.name in wanted or not wanted))


def _closing(scripts: Sequence[Script], written: Sequence[str], options: GradeOptions) -> Iterator[Paragraph]:
    """What was written, and what to do next."""
    out = options.out
    yield Paragraph(plain(f"Wrote {listed(written)} in {out}."))
    if any(script.score is None for script in scripts):
        place = (
            f"on {out / CLASS_PAGE}" if options.html else f"in {out / REVIEW} (--html gives a page for it)"
        )
        yield Paragraph(plain(f"Enter the open marks {place}, and run this again."))


def _as_last_time(options: GradeOptions, folder: OutputFolder) -> tuple[GradeOptions, list[str]]:
    """A rerun keeps every page current and every typed mark in force. Also returns what to say of that."""
    last, notes = folder.record.options, []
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
        stale = folder.record.files.keys() & {"canvas.csv", "moodle.csv"}
        notes += [f"{name} is out of date, and is removed. Give --gradebook to write it" for name in stale]
    overrides = options.overrides and folder.relative(options.overrides)
    kept = {
        "overrides": None if overrides == OVERRIDES else overrides,
        "export": options.export and folder.relative(options.export),
        "column": options.column,
        "out_of": options.out_of,
    }
    folder.record.options = {name: str(value) for name, value in kept.items() if value}
    html = CLASS_PAGE in folder.record.files if options.html is None else options.html
    had_pdf = any(name.startswith("feedback/") and name.endswith(".tex") for name in folder.record.files)
    return replace(options, html=html, pdf=had_pdf if options.pdf is None else options.pdf), notes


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
