"""The unchecked steps of some documents, grouped by cause, each group with what would settle it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from stepcheck.reading.latex.tokens import UNDEFINED
from stepcheck.results.document import FileResult, Step
from stepcheck.results.judgement import Verdict
from stepcheck.span import Span
from stepcheck.text import Text, convert, listed, plain, sentence

_MACROS_APART = 3
_UNDEFINED = re.compile(rf"the command (\\\S+) {UNDEFINED}")


@dataclass(frozen=True)
class Cause:
    text: Text
    """The action that would settle the steps or, where none is known, the reason."""
    spans: Sequence[Span]


def causes(files: Sequence[FileResult]) -> list[Cause]:
    """The causes, with those that have the most steps first, and among equals those with an action."""
    steps = {step.span: step for file in files for step in file.steps if step.verdict is Verdict.UNCHECKED}
    wanted = Counter(given for step in steps.values() for given in set(step.missing_givens))
    macros: dict[str, list[Span]] = defaultdict(list)
    givens: dict[str, list[Span]] = defaultdict(list)
    reasons: dict[Text, list[Step]] = defaultdict(list)
    for step in steps.values():
        if undefined := _UNDEFINED.search(step.judgement.why):
            macros[undefined[1]].append(step.span)
        elif step.missing_givens:
            givens[max(step.missing_givens, key=wanted.__getitem__)].append(step.span)
        else:
            reasons[_kind(step.judgement.why)].append(step)
    found = [
        *_definitions(macros),
        *(Cause(f"If it is meant, add the given {plain(given)}", spans) for given, spans in givens.items()),
        *(Cause(_reason(group), [step.span for step in group]) for group in reasons.values()),
    ]
    return sorted(found, key=lambda cause: -len(cause.spans))


def _definitions(macros: dict[str, list[Span]]) -> Iterator[Cause]:
    """A cause for each of the commonest undefined macros, and one for all the rest."""
    names = sorted(macros, key=lambda name: -len(macros[name]))
    for group in filter(None, [*([name] for name in names[:_MACROS_APART]), names[_MACROS_APART:]]):
        shown = listed(group, most=6)
        action = f"Define {plain(shown)}, or give {'their' if group[1:] else 'its'} file with --preamble"
        yield Cause(action, [span for name in group for span in macros[name]])


def _kind(reason: Text) -> Text:
    """A reason without the formulas and the numbers that are one step's own."""
    return re.sub(
        r"…(?:(?:, | and | or )…)+", "…", re.sub(r"\d+", "…", convert(reason, str, lambda latex: "…"))
    )


def _reason(steps: Sequence[Step]) -> Text:
    """The commonest, which stands for the others where they differ only in their formulas."""
    (commonest, _), *others = Counter(step.judgement.why for step in steps).most_common()
    return sentence(commonest).removesuffix(".") + " (and the like)" * bool(others)
