"""A starting given file: what was picked up or inferred, for the author to confirm."""

from stepcheck.results.document import FileResult, Given
from stepcheck.results.judgement import Verdict
from stepcheck.text import printable
from stepcheck.writing.render.terminal import to_plain
from stepcheck.writing.steps import origin, place

_WIDEST = 48


def suggested_givens(file: FileResult) -> str:
    # Not the steps' own givens: those may disagree with one another, or hold for one passage only.
    found = {given.latex: given for given in file.givens if given.origin in ("text", "inferred")}
    doubtful = _guesses_in_doubt(file)
    guessed = [latex for latex, given in found.items() if _guessed_name(given) in doubtful]
    live = {latex: origin(given, file.path) for latex, given in found.items() if latex not in guessed}
    missing: dict[str, str] = {}
    for step in file.steps:
        for latex in step.missing_givens:
            missing.setdefault(latex, f"for {place(step.span, file.path)}")
    lines = [
        f"% Givens for {printable(file.path)}, one a line, for use with --given.",
        "% Correct or delete what you do not mean: a step can be refuted on the strength of these.",
    ]
    if live:
        lines += ["", *_aligned(live)]
    if guessed:
        lines += [
            "",
            "% These names are in unchecked steps. Remove the % if the shape is all that you assume.",
        ]
        lines += _aligned({f"% {latex}": origin(found[latex], file.path) for latex in guessed})
    if missing:
        lines += ["", "% Each of these would settle a step. Remove its % if you mean it."]
        lines += _aligned({f"% {latex}": reason for latex, reason in missing.items()})
    if not found and not missing:
        lines += ["", "% Nothing was picked up from the text or inferred from use."]
    return "\n".join(lines) + "\n"


def _guesses_in_doubt(file: FileResult) -> set[str]:
    """The inferred names of unchecked steps. To declare one could turn such a step into an accusation."""
    failing = (step for step in file.steps if step.verdict is Verdict.UNCHECKED)
    return {name for step in failing for given in step.givens if (name := _guessed_name(given))}


def _guessed_name(given: Given) -> str:
    name, sign, _ = given.latex.partition(r" \in ")
    return name if sign and given.origin == "inferred" else ""


def _aligned(comments: dict[str, str]) -> list[str]:
    width = min(max(map(len, comments)), _WIDEST)
    return [f"{printable(line):{width}}  % {to_plain(comment)}" for line, comment in comments.items()]
