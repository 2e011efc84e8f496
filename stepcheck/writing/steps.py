"""One step of a checked document, as parts of a page."""

from collections.abc import Sequence

from stepcheck import terms as t
from stepcheck.results.document import Given, Step
from stepcheck.results.judgement import Verdict
from stepcheck.span import Span
from stepcheck.text import Text, counted, inline, listed, plain, sentence
from stepcheck.writing.judgement import complaint, evidence, formulas, statement_row, unfolded
from stepcheck.writing.page import Block, Bullets, Details, Equations, Listing, Mark, Paragraph, Row

_LONGEST = 160  # characters of a difference that still helps
_ORIGINS = {
    "explicit": "given",
    "text": "picked up from the text",
    "inferred": "inferred from use",
    "earlier step": "an earlier step",
}


def place(span: Span, path: str | None = None) -> Text:
    """A place such as "line 12". The file is named if it is not `path`."""
    file = "" if path in (None, span.path) else f"{plain(span.path)}, "
    return f"{file}{'' if span.cell is None else f'cell {span.cell}, '}line {span.line}"


def places(spans: Sequence[Span], path: str, most: int = 12) -> Text:
    """Places such as "lines 3, 8 and 12", or "notes.tex:3 and 5 more" where the file is not `path`."""
    if all(span.path == path and span.cell is None for span in spans):
        names = list(dict.fromkeys(str(span.line) for span in spans))
        names[0] = f"line{'s' * (len(names) > 1)} {names[0]}"
    elif all(span.path == path for span in spans):
        names = list(dict.fromkeys(place(span, path) for span in spans))
    else:
        names = list(dict.fromkeys(plain(span).rpartition(":")[0] for span in spans))
    return listed(names, most=most)


def source(step: Step) -> list[Block]:
    """The author's lines, with the guilty part underlined."""
    span = step.guilty or step.span
    return [Listing(step.excerpt, span.line, (span.column, span.end_column))] if step.excerpt else []


def diagnosis(step: Step) -> list[Block]:
    """The counterexample or the shapes, the difference of the sides, the notes and the help."""
    blocks = [] if step.verdict is Verdict.ASSUMED else evidence(step.judgement)  # a condition may well fail
    if step.difference is not None and step.difference.free_symbols and len(str(step.difference)) <= _LONGEST:
        blocks.append(Paragraph(inline(step.difference), lead="Left − right:"))
    blocks += [_note(note, step.verdict) for note in step.notes]
    if step.missing_givens:
        blocks.append(Paragraph(plain("; ".join(step.missing_givens)), lead="Given to add, if it is meant:"))
    if step.suggestion is not None:
        advice = f"{step.suggestion.description.rstrip('.')}. The step is then proved."
        blocks += [
            Paragraph(advice, lead="Suggestion:"),
            Equations([statement_row(step.suggestion.statement)]),
        ]
    return blocks


def _note(note: Text, verdict: Verdict) -> Paragraph:
    if verdict is Verdict.PROVED:
        return Paragraph(sentence(note), style="quiet")
    return Paragraph(sentence(note), lead="Note:")


def basis(step: Step) -> list[Block]:
    """What the verdict rests on."""
    judgement = step.judgement
    blocks: list[Block] = []
    if step.givens:
        blocks.append(Bullets([given_text(given, step.span.path) for given in step.givens]))
    if judgement.side_conditions:
        blocks.append(Paragraph(formulas(judgement.side_conditions), lead="Presumes:"))
    for lead, laws in (("Rules:", judgement.rules), ("Axioms:", judgement.axioms)):
        if laws:
            blocks.append(Paragraph("; ".join(laws), lead=lead))
    if judgement.verdict is Verdict.PROVED and judgement.trials:
        blocks.append(Paragraph(f"It also held on {counted(judgement.trials, 'numeric trial')}."))
    return blocks


def given_text(given: Given, path: str) -> Text:
    return f"{inline(given.latex)} ({origin(given, path)})"


def origin(given: Given, path: str) -> Text:
    return _ORIGINS[given.origin] + (f", {place(given.span, path)}" if given.span else "")


def step_row(step: Step, path: str | None = None, above: Step | None = None, *, in_full: bool = True) -> Row:
    """The step with its mark. What is wrong stands under it, and its source and givens unfold."""
    below: list[Block] = []
    message = complaint(step.statement, step.judgement)
    if step.echoes is not None:
        below.append(Paragraph(f"The same slip as at {place(step.echoes, path)}.", style="quiet"))
    elif step.verdict.is_wrong and not in_full:
        below.append(Paragraph(f"{sentence(message)} See the findings."))
    elif step.verdict.is_wrong:
        below.append(unfolded(step.statement, step.judgement, [*source(step), *diagnosis(step)]))
    elif step.verdict is not Verdict.ASSUMED:
        below += [*([Paragraph(sentence(message))] if message else []), *diagnosis(step)]
    shows_source = in_full and step.verdict.is_wrong and step.echoes is None
    if hidden := [*([] if shows_source else source(step)), *basis(step)]:
        below.append(Details("Givens" if shows_source else "Source and givens", hidden, optional=True))
    reason = place(step.span, path)
    if step.verdict is Verdict.ASSUMED and message:
        reason = f"{message} ({reason})"
    mark = Mark.of(step.verdict)
    if step.statement is None:
        return Row(right=step.text, reason=reason, mark=mark, below=below)
    return statement_row(step.statement, reason, mark, below, _continues(step.statement, above))


def step_chain(steps: Sequence[Step], path: str | None = None, *, in_full: bool = True) -> Equations:
    """The steps as rows. Without `in_full`, a wrong step only refers to its finding."""
    pairs = zip((None, *steps), steps, strict=False)
    return Equations([step_row(step, path, above, in_full=in_full) for above, step in pairs])


def _continues(statement: t.Statement, above: Step | None) -> bool:
    links = t.Relation | t.Define | t.Proportional | t.Implies | t.Iff
    if above is None or not isinstance(above.statement, links) or isinstance(statement, t.Define):
        return False
    return (
        isinstance(statement, links | t.Distributed) and statement.children[0] == above.statement.children[1]
    )
