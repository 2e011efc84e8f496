"""How many steps `stepcheck check` decides, and whether it decides any wrongly.

    python -m benchmarks.accuracy [--cases FOLDER] [--notes FOLDER [--findings FILE]] [--pages FOLDER ...]

Without arguments it runs the labelled cases in tests/cases.
"""

import argparse
import json
import statistics
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import derivations
from stepcheck.reading.checking import check, check_document
from stepcheck.reading.given_file import read_given_file
from stepcheck.reading.latex.source import SUFFIXES
from stepcheck.reading.latex.source.loading import read_document
from stepcheck.results.document import Step
from stepcheck.results.judgement import Verdict
from stepcheck.writing.derivation import position

ROOT = Path(__file__).parent.parent
_VERDICTS = {"true": Verdict.PROVED, "false": Verdict.REFUTED, "ill-formed": Verdict.ILL_FORMED}
_HEADING = "| Line | Verdict | Wrong in the key | Finding |\n| ---: | --- | --- | --- |"
_INTRODUCTION = """# Findings in the two lecture notes

Each step that `stepcheck check` calls wrong in the unedited notes, under the givens in `examples/notes/`.
The key is a model-written audit of the notes. It leaves out lines whose verdict depends on the reading.
`stepcheck check NOTES --given GIVENS` shows each step with its counterexample.

Written by `python -m benchmarks.accuracy --notes FOLDER --findings reports/notes-findings.md`."""


class Case(NamedTuple):
    name: str
    document: str
    verdict: Verdict


def read_cases(folder: Path) -> list[Case]:
    lines = (line for path in sorted(folder.glob("*.jsonl")) for line in path.read_text("utf-8").splitlines())
    return [
        Case(
            case["id"],
            "".join(f"% given: {given}\n" for given in case["given"]) + f"\\[ {case['claim']} \\]\n",
            _VERDICTS[case["expect"]],
        )
        for case in map(json.loads, lines)
    ]


def cases(folder: Path) -> Iterator[str]:
    labelled, seconds, undecided, wrong = read_cases(folder), [], [], []
    for case in labelled:
        start = time.perf_counter()
        verdicts = [step.verdict for step in check(case.document, name="case.tex").steps]
        seconds.append(time.perf_counter() - start)
        if verdicts != [case.verdict]:
            (wrong if set(verdicts) & set(_VERDICTS.values()) else undecided).append(case.name)
    yield f"cases: {len(labelled) - len(undecided) - len(wrong)} of {len(labelled)} decided"
    yield f"  undecided: {_listed(undecided)}"
    yield f"  wrong verdicts: {_listed(wrong)}"
    yield f"  text to verdict: median {statistics.median(seconds) * 1000:.1f} ms, most {max(seconds):.2f} s"


def notes(folder: Path, listing: Path | None) -> Iterator[str]:
    """The folder holds the notes and notes-key.json, which lists their right and wrong lines."""
    tables = []
    for name, key in json.loads((folder / "notes-key.json").read_text("utf-8")).items():
        given = read_given_file((ROOT / "examples" / "notes" / name).with_suffix(".given"))
        steps = check_document(read_document(folder / name), [given]).steps
        accused = {step.line for step in steps if step.verdict.is_wrong}
        proved = {step.line for step in steps} - {s.line for s in steps if s.verdict is not Verdict.PROVED}
        wrong, right = set(key["wrong"]), set(key["right"])
        tables.append(
            "\n".join(
                [
                    f"## {name}\n\n{_HEADING}",
                    *(_finding(step, wrong) for step in steps if step.verdict.is_wrong),
                ]
            )
        )
        yield f"{name}:"
        yield f"  wrong lines flagged: {_share(wrong, accused)}"
        yield f"  right lines proved: {_share(right, proved)}"
        yield f"  right lines accused: {_listed(sorted(right & accused))}"
        yield f"  wrong lines proved: {_listed(sorted(wrong & proved))}"
        yield f"  errata that the report misdescribes: {_listed(_misreported(name, accused))}"
    if listing:
        listing.write_text("\n\n".join([_INTRODUCTION, *tables]) + "\n", "utf-8")


def _misreported(file: str, accused: set[int]) -> list[str]:
    """Each must name a line that is flagged, or need a reader and have its first line unflagged."""
    errata = (erratum for name in derivations.NAMES for erratum in derivations.load(name).errata)
    return [
        erratum.place.removeprefix(f"{file}, ")
        for erratum in errata
        if (place := position(erratum.place))[0] == file
        and ((erratum.flagged_at or place[1][0]) in accused) == bool(erratum.needs_reader)
    ]


def _finding(step: Step, wrong: set[int]) -> str:
    if step.echoes:
        remarks = [f"the same slip as line {step.echoes.line}"]
    else:
        remarks = [step.judgement.why, step.suggestion.description if step.suggestion else ""]
        remarks += [note for note in step.notes if note.startswith("loose notation")]
    remark = "; ".join(filter(None, remarks)).replace("|", r"\vert ") or "it has a counterexample"
    return f"| {step.line} | {step.verdict} | {'yes' if step.line in wrong else 'no'} | {remark} |"


def pages(folder: Path) -> Iterator[str]:
    """Documents as they are, with no givens. Whether what is accused is wrong is for a person to see."""
    counts: Counter[Verdict] = Counter()
    accused = []
    for path in sorted(each for each in folder.iterdir() if each.suffix.lower() in SUFFIXES):
        steps = check_document(read_document(path)).steps
        counts.update(step.verdict for step in steps)
        accused += [f"{path.name}:{step.line}" for step in steps if step.verdict.is_wrong]
    total, assumed, proved = counts.total(), counts[Verdict.ASSUMED], counts[Verdict.PROVED]
    yield f"{folder.name}: {total} steps"
    yield f"  assumed: {assumed} ({assumed / max(total, 1):.0%})"
    yield f"  proved: {proved} of the other {total - assumed} ({proved / max(total - assumed, 1):.0%})"
    yield f"  accused: {_listed(accused)}"


def _share(wanted: set[int], found: set[int]) -> str:
    return f"{len(wanted & found)} of {len(wanted)}; missed: {_listed(sorted(wanted - found))}"


def _listed(items: Sequence[object]) -> str:
    return ", ".join(map(str, items)) or "none"


def main(arguments: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(description="How many steps are decided, and whether any wrongly.")
    parser.add_argument("--cases", type=Path, help="a folder of .jsonl case files")
    parser.add_argument("--notes", type=Path, help="a folder with the lecture notes and notes-key.json")
    parser.add_argument("--findings", type=Path, help="where to write the list of the notes' wrong steps")
    parser.add_argument("--pages", type=Path, nargs="+", default=[], help="folders of documents")
    options = parser.parse_args(arguments)
    reports = [cases(options.cases or ROOT / "tests" / "cases")] if options.cases or not arguments else []
    reports += [notes(options.notes, options.findings)] if options.notes else []
    for report in (*reports, *map(pages, options.pages)):
        print(*report, sep="\n")


if __name__ == "__main__":
    main(sys.argv[1:])
