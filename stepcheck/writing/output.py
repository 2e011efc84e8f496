"""Pages in, and report files out: LaTeX with its figures, HTML, or PDF compiled by pdflatex."""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from stepcheck.errors import InputError
from stepcheck.files import write_file
from stepcheck.text import plain
from stepcheck.workers import cores
from stepcheck.writing.ownership import publish, require_replaceable
from stepcheck.writing.page import Page, Paragraph, figures_in
from stepcheck.writing.progress import progress, track
from stepcheck.writing.render.html import to_html
from stepcheck.writing.render.latex import figure_path, to_document
from stepcheck.writing.render.terminal import show

INSTALL_TEX = (
    "pdflatex was not found, so the LaTeX is written but not compiled. Install TeX Live "
    "(on Debian or Ubuntu: apt install texlive-latex-recommended), MacTeX or MiKTeX, or ask for HTML."
)
_SECONDS = 300
_MOST_RUNS = 4


def require_report(path: Path) -> None:
    """Refuse, before any work is done, a name that is no report's or that a user's file has."""
    if path.suffix.lower() not in (".tex", ".html", ".pdf"):
        raise InputError(f"{path}: a report's name must end in .tex, .html or .pdf")
    require_replaceable([path.with_suffix(".tex"), path] if _is_pdf(path) else [path])


def save(page: Page, path: Path) -> None:
    """Write it in the form that the suffix names. A PDF's .tex and figures are written first, beside it."""
    require_report(path)
    if _is_pdf(path):
        publish(_files(page, path.with_suffix(".tex")))
        compile_pdf(path.with_suffix(".tex"), path)
    else:
        publish(_files(page, path))


def save_all(pages: Mapping[str, Page], out: Path, pdf: bool = False, html: bool = False) -> None:
    """Write each as NAME.tex in the folder, and in the other forms asked for, and say so."""
    sources = [out / f"{name}.tex" for name in pages]
    suffixes = [".tex", ".html"] if html else [".tex"]
    require_replaceable(source.with_suffix(".pdf") for source in sources if pdf)
    files: dict[Path, str | bytes] = {}
    for source, page in zip(sources, track("Writing", pages.values()), strict=True):
        for suffix in suffixes:
            files |= _files(page, source.with_suffix(suffix))
    publish(files)
    # Nothing is said until all is written, since a closed pipe ends the command.
    try:
        if pdf:
            _compile_all(sources)
            suffixes.append(".pdf")
    finally:
        others = f", and {len(sources) - 1} more beside it" if len(sources) > 1 else ""
        for suffix in suffixes:
            show([Paragraph(plain(f"Wrote {sources[0].with_suffix(suffix)}{others}."))])


def _is_pdf(path: Path) -> bool:
    return path.suffix.lower() == ".pdf"


def _files(page: Page, path: Path) -> dict[Path, str | bytes]:
    if path.suffix.lower() == ".html":
        return {path: to_html(page)}
    files: dict[Path, str | bytes] = {path: to_document(page)}
    for figure in figures_in(page.blocks):
        from stepcheck.writing.figures import draw

        files[path.parent / figure_path(figure)] = draw(figure, "pdf")
    return files


def _compile_all(sources: Sequence[Path]) -> None:
    with progress("Compiling", len(sources)) as advance, ThreadPoolExecutor(cores()) as pool:
        for _ in pool.map(compile_pdf, sources):
            advance(1)


def compile_pdf(source: Path, pdf: Path | None = None) -> list[str]:
    """Write the PDF beside `source`, and nothing else. Returns TeX's complaints of overfull lines."""
    program = shutil.which("pdflatex")
    if program is None:
        raise InputError(INSTALL_TEX)
    with TemporaryDirectory() as name:
        folder = Path(name)
        # Under a fixed name, since TeX would read the characters of a file's name as commands.
        text = source.read_text(encoding="utf-8")
        (folder / "page.tex").write_text(text, encoding="utf-8")
        for figure in re.findall(r"^\\plot\{(figures/[\w-]+\.pdf)\}", text, re.MULTILINE):
            write_file(folder / figure, (source.parent / figure).read_bytes())
        log = _settled(program, folder, source)
        publish({pdf or source.with_suffix(".pdf"): (folder / "page.pdf").read_bytes()})
    return re.findall(r"^Overfull .*", log, re.MULTILINE)


def _settled(program: str, folder: Path, source: Path) -> str:
    """Run it until the tables' widths and the page numbers in the contents stop changing."""
    contents = folder / "page.toc"
    before = b""
    for _ in range(_MOST_RUNS):
        log = _run(program, folder, source)
        after = contents.read_bytes() if contents.exists() else b""
        if after == before and not re.search(r"Rerun\s+(?:LaTeX|to get)", log):
            break
        before = after
    return log


def _run(program: str, folder: Path, source: Path) -> str:
    command = [program, "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", "page.tex"]
    confined = os.environ | {"openin_any": "p", "openout_any": "p"}
    try:
        run = subprocess.run(
            command, cwd=folder, env=confined, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"{source}: pdflatex did not finish in {_SECONDS} seconds") from None
    log = run.stdout.decode("ascii", "replace")
    if run.returncode:
        complaint = re.search(r"^! (.*)", log, re.MULTILINE)
        advice = "; install texlive-latex-recommended" if ".sty' not found" in log else ""
        raise InputError(f"{source}: pdflatex stopped: {complaint[1] if complaint else log[-200:]}{advice}")
    return log
