"""A drafted rubric as the TOML that an instructor edits."""

import json
from collections.abc import Iterator, Sequence

from stepcheck.grading.marks import rounded
from stepcheck.grading.rubrics.drafting import DraftQuestion
from stepcheck.text import printable


def rubric_text(title: str, drafts: Sequence[DraftQuestion]) -> str:
    """The TOML text. A question that cannot be verified is commented out, so the rest can be used."""
    lines = ["# A draft: check the marks, the givens and the milestones.", f"title = {_words(title)}"]
    for draft in drafts:
        table = list(_table(draft))
        if draft.problem:
            table = [f"# {line}" for line in (f"To be put right: {printable(draft.problem)}.", *table)]
        lines += ["", *table]
    return "\n".join(lines) + "\n"


def _table(draft: DraftQuestion) -> Iterator[str]:
    question = draft.question
    yield "[[question]]"
    yield f"name = {_words(question.name)}"
    if question.text:
        yield f"text = {_words(question.text)}"
    yield f"marks = {rounded(question.marks)}"
    yield "given = ["
    for given in question.given:
        yield f"  {_latex(given)}," + "  # inferred from use" * (given in draft.guessed)
    yield "]"
    yield f"start = {_latex(question.start)}"
    if question.milestones:
        yield from ("milestones = [", *(f"  {_latex(each)}," for each in question.milestones), "]")
    yield f"goal = {_latex(question.goal)}"
    yield "one_step = true" if question.one_step else "may_skip = true"


def _words(text: str) -> str:
    return json.dumps(printable(text), ensure_ascii=False)


def _latex(latex: str) -> str:
    """A literal string, in which a backslash is only a backslash. It cannot hold three primes in a row."""
    latex = " ".join(latex.split())
    return (
        "'''" + latex.replace("'''", "'' '") + " " * latex.endswith("'") + "'''"
        if "'" in latex
        else f"'{latex}'"
    )
