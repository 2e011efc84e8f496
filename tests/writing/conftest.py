import shutil
import subprocess

import pytest

from stepcheck.writing.output import compile_pdf, save


@pytest.fixture
def typeset(tmp_path):
    """Compiles a page, and gives the PDF's text and TeX's complaints of overfull lines."""
    for program in ("pdflatex", "pdftotext"):
        if shutil.which(program) is None:
            pytest.skip(f"{program} is not installed")

    def compiled(page):
        save(page, tmp_path / "page.tex")
        overfull = compile_pdf(tmp_path / "page.tex")
        command = ["pdftotext", "-layout", tmp_path / "page.pdf", "-"]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout, overfull

    return compiled
