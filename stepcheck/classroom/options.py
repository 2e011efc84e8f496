"""What one run of `grade` is asked to do."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path


@dataclass(frozen=True)
class GradeOptions:
    """The command's options. One that is None keeps its value from the last run."""

    rubric_file: Path
    folder: Path
    out: Path
    questions: Sequence[str]
    overrides: Path | None
    export: Path | None
    column: str | None
    out_of: Fraction | None
    html: bool | None
    pdf: bool | None
    model_answer: bool
    single: bool
    jobs: int | None
    form: str

    @property
    def suffixes(self) -> list[str]:
        """The forms of feedback besides plain text."""
        return [".html"] * bool(self.html) + [".pdf" if shutil.which("pdflatex") else ".tex"] * bool(self.pdf)
