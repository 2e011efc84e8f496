"""Marking each student and writing their own files, side by side in worker processes."""

import json
from collections.abc import Mapping, Sequence
from contextlib import closing, nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from stepcheck.classroom.options import GradeOptions
from stepcheck.errors import InputError
from stepcheck.files import write_file
from stepcheck.grading.gradebooks.overrides import Overrides
from stepcheck.grading.marks import Script
from stepcheck.grading.rubrics.question import Rubric
from stepcheck.grading.script import mark, unmarked
from stepcheck.grading.submissions.fingerprints import fingerprints
from stepcheck.grading.submissions.intake import Submission
from stepcheck.text import plain
from stepcheck.workers import WorkerDied, cores, run_each
from stepcheck.writing.grading.exports import gradescope, script_record
from stepcheck.writing.grading.feedback import feedback_page
from stepcheck.writing.grading.overview import summary
from stepcheck.writing.output import save
from stepcheck.writing.page import Page, Paragraph, Section
from stepcheck.writing.progress import progress
from stepcheck.writing.records import Record
from stepcheck.writing.render.terminal import show, to_terminal

_SECONDS = 120
"""The time limit for one script. It is a last resort, and only leaves the mark open."""


class Marked(NamedTuple):
    """A worker's result. Terms are slow to send, so the script keeps only the steps that are shown."""

    script: Script
    record: Record | None


@dataclass(frozen=True)
class Marker:
    rubric: Rubric
    overrides: Overrides
    folder: Path
    file_names: Mapping[str, str]
    options: GradeOptions

    def mark_all(self, submissions: Sequence[Submission]) -> list[Marked]:
        marked: dict[int, Marked] = {}
        results = run_each(self._mark, submissions, self.options.jobs or cores(), _SECONDS)
        try:
            with progress("Marking", len(submissions)) as advance, closing(results):
                for number, result in results:
                    if isinstance(result, Exception):
                        result = self._failed(submissions[number], result)
                    marked[number] = result
                    advance(1)
        except KeyboardInterrupt:
            # A gradebook with a part of the class must not replace one with all of it.
            if finished := [marked[number].script for number in sorted(marked)]:
                blocks = [*summary(finished, self.rubric), Paragraph("No file is changed.")]
                show(blocks, err=self.options.form == "json")
            raise
        return [marked[number] for number in range(len(submissions))]

    def without_pdf(self) -> list[str]:
        """The students on whose feedback TeX failed."""
        names = self.file_names if ".pdf" in self.options.suffixes else {}
        return [each for each, name in names.items() if not (self.folder / f"feedback/{name}.pdf").exists()]

    def _mark(self, submission: Submission) -> Marked:
        return self._written(submission, mark(submission, self.rubric))

    def _failed(self, submission: Submission, error: Exception) -> Marked:
        cause = error if isinstance(error, WorkerDied) else f"an internal {type(error).__name__}"
        doubt = f"stepcheck could not mark it: {plain(cause)}."
        return self._written(submission, unmarked(submission.student, self.rubric, [doubt]))

    def _written(self, submission: Submission, script: Script) -> Marked:
        script = self.overrides.applied_to(replace(script, work=fingerprints(submission, script)))
        name = self.file_names[script.student.name]
        page = feedback_page(script, self.rubric, self.options.model_answer)
        opening = [block for block in page.blocks if not isinstance(block, Section)]
        questions = [to_terminal([block]) for block in page.blocks if isinstance(block, Section)]
        text = "\n\n".join([to_terminal(Page(page.title, opening, page.subtitle)), *questions])
        write_file(self.folder / "feedback" / f"{name}.txt", text + "\n")
        for suffix in self.options.suffixes:
            # If TeX fails, the mark stands and the LaTeX is there. The run says which PDFs are missing.
            with suppress(InputError) if suffix == ".pdf" else nullcontext():
                save(page, self.folder / "feedback" / f"{name}{suffix}")
        place = self.folder if self.options.single else self.folder / "gradescope" / name
        write_file(place / "results.json", json.dumps(gradescope(script, questions), indent=2))
        brief = (
            each
            if each.score is None or script.earlier
            else replace(each, steps=tuple(s for s in each.steps if s.slip), excerpt=())
            for each in script.questions
        )
        return Marked(
            replace(script, questions=tuple(brief)),
            script_record(script) if self.options.form == "json" else None,
        )
