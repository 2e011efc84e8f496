"""A starting given file: what was picked up or inferred, for the author to confirm."""

from stepcheck.results.document import FileResult, Given
from stepcheck.writing.render.terminal import to_plain
from stepcheck.writing.steps import origin, place
from stepcheck.writing.text import printable

_WIDEST = 48


def suggested_givens(file: FileResult) -> str:
    found: dict[str, Given] = {}
    for given in (*file.givens, *(given for step in file.steps for given in step.givens)):
        if given.origin in ("text", "inferred"):
            found.setdefault(given.latex, given)
    missing: dict[str, str] = {}
    for step in file.steps:
        for latex in step.missing_givens:
            missing.setdefault(latex, f"for {place(step.span, file.path)}")
    lines = [
        f"% Givens for {printable(file.path)}, one a line, for use with --given.",
        "% Correct or delete what you do not mean: a step can be refuted on the strength of these.",
    ]
    if found:
        lines += ["", *_aligned({latex: origin(given, file.path) for latex, given in found.items()})]
    if missing:
        lines += ["", "% Each of these would settle a step. Remove its % if you mean it."]
        lines += _aligned({f"% {latex}": reason for latex, reason in missing.items()})
    if not found and not missing:
        lines += ["", "% Nothing was picked up from the text or inferred from use."]
    return "\n".join(lines) + "\n"


def _aligned(comments: dict[str, str]) -> list[str]:
    width = min(max(map(len, comments)), _WIDEST)
    return [f"{printable(line):{width}}  % {to_plain(comment)}" for line, comment in comments.items()]
