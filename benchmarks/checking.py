"""How long `check` takes: a step from text to verdict, each interface, and documents of growing length."""

import time
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import stepcheck
from benchmarks.process import HEADINGS, ROOT, run_python
from benchmarks.steps import time_steps
from stepcheck.reading.latex.source.loading import parse_document

_LETTERS = "abcfghkmqrsuvwxyz"
_PARAGRAPHS = (
    r"""Let $A$ be a symmetric $p \times p$ matrix. Then
\begin{align*}
  (@u - #@v)'A(@u - #@v) &= @u'A@u - #@u'A@v - #@v'A@u + #^2 @v'A@v \\
    &= @u'A@u - 2 \cdot #@u'A@v + #^2 @v'A@v.
\end{align*}""",
    r"""The trace is cyclic, so
\[ \operatorname{tr}(B(@u + #@v)@u') = @u'B(@u + #@v) = @u'B@u + #@u'B@v. \]""",
    r"""Differentiating,
\[ \nabla_{@u} (@v - #X@u)'(@v - #X@u) = -2 \cdot #X'(@v - #X@u) = 2 \cdot #X'(#X@u - @v). \]""",
)


def notes(steps: int) -> str:
    """Made-up notes in which no two steps are the same, so that nothing is answered from a cache."""
    random, sections = Random(steps), []
    for number in range(steps // 2):
        u, v = random.sample(_LETTERS, 2)
        text = random.choice(_PARAGRAPHS).replace("@u", f" {u}").replace("@v", f" {v}")
        sections.append(f"\\section{{Part}}\n{text.replace('#', str(steps + number))}")
    return "\n\n".join(sections)


def time_cases() -> None:
    """Each labelled case once, with the search for a repair where it is wrong."""
    from benchmarks.accuracy import read_cases

    cases = read_cases(ROOT / "tests" / "cases")
    steps = {case.name: partial(stepcheck.check, case.document, name="case.tex") for case in cases}
    time_steps("Text to verdict", steps)


def time_growth() -> None:
    for steps in (200, 2000):
        text, start = notes(steps), time.process_time()
        found = stepcheck.check(text, name="notes.tex").steps
        seconds, proved = time.process_time() - start, sum(step.verdict == "proved" for step in found)
        print(f"{len(found):5} steps, {proved:5} proved: {1000 * seconds / steps:.1f} ms a step")


def time_reading() -> None:
    """Finding and parsing the formulas, with nothing judged."""
    latex = notes(2000)
    myst = latex.replace(r"\section{Part}", "# Part").replace(r"\[", "\n```{math}\n").replace(r"\]", "\n```")
    for name, text in (("notes.tex", latex), ("notes.md", myst)):
        start = time.process_time()
        parse_document(text, name)
        print(f"reading {name}: {(time.process_time() - start) / 2:.2f} ms a step")


def time_commands() -> None:
    print(f"{HEADINGS}  command")
    with TemporaryDirectory() as folder:
        long = Path(folder) / "notes.tex"
        long.write_text(notes(200))
        command = ("-m", "stepcheck", "check")
        for label, arguments, status in (
            ("check --help", (*command, "--help"), 0),
            ("check examples/slip.tex", (*command, "examples/slip.tex"), 1),
            ("check, 200 steps", (*command, long), 0),
            ("check FOLDER --format concise", (*command, folder, "--format", "concise"), 0),
            ("check --report, 200 steps", (*command, long, "--report", long.with_suffix(".html")), 0),
            ("pytest --stepcheck, 200 steps", ("-m", "pytest", "-q", "--stepcheck", long), 0),
        ):
            print(f"{run_python(*arguments, statuses=(status,))}  {label}")


def time_reruns() -> None:
    """The cache, on one long document and on a third of the labelled cases, a file each."""
    from benchmarks.accuracy import read_cases

    cases = read_cases(ROOT / "tests" / "cases")[::3]
    with TemporaryDirectory() as folder:
        cached = {"STEPCHECK_NO_CACHE": "", "STEPCHECK_CACHE_DIR": f"{folder}/cache"}
        paths = [Path(folder, f"{number}.tex") for number in range(len(cases))]
        for path, case in zip(paths, cases, strict=True):
            path.write_text(case.document)
        long = Path(folder, "long", "notes.tex")
        long.parent.mkdir()
        long.write_text(notes(200))
        for label, edited, targets in (("200 steps", long, [long]), (f"{len(paths)} files", paths[0], paths)):
            command = ("-m", "stepcheck", "check", *targets)
            print(f"{run_python(*command, statuses=(0, 1), environment=cached)}  check, {label}, empty cache")
            print(f"{run_python(*command, statuses=(0, 1), environment=cached)}  again")
            edited.write_text(edited.read_text() + "\n\\section{More} \\[ (2 + 3)^2 = 25 \\]")
            print(f"{run_python(*command, statuses=(0, 1), environment=cached)}  after one edit")


def time_fixes() -> None:
    with TemporaryDirectory() as folder:
        long = Path(folder, "notes.tex")
        long.write_text(notes(200).replace("- 2 \\cdot", "+ 2 \\cdot"))
        command = ("-m", "stepcheck", "check", long)
        print(f"{run_python(*command, statuses=(1,))}  check, 200 steps, a slip in every third section")
        print(f"{run_python(*command, '--diff', statuses=(1,))}  with --diff")
        print(f"{run_python(*command, '--fix')}  with --fix")


def main() -> None:
    time_commands()
    time_reruns()
    time_fixes()
    stepcheck.check("$a = a$")  # load everything first
    time_reading()
    time_cases()
    time_growth()


if __name__ == "__main__":
    main()
