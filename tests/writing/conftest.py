import shutil
import subprocess

import pytest

from stepcheck.writing.output import compile_pdf, save


@pytest.fixture
def compiled():
    """Compiles a .tex file, and gives the PDF's text and TeX's complaints of overfull lines."""
    for program in ("pdflatex", "pdftotext"):
        if shutil.which(program) is None:
            pytest.skip(f"{program} is not installed")

    def run(source):
        overfull = compile_pdf(source)
        command = ["pdftotext", "-layout", source.with_suffix(".pdf"), "-"]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout, overfull

    return run


@pytest.fixture
def typeset(compiled, tmp_path):
    def run(page):
        save(page, tmp_path / "page.tex")
        return compiled(tmp_path / "page.tex")

    return run
