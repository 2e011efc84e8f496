"""The unchecked steps of some documents, grouped by cause, each group with what would settle it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from stepcheck.reading.latex.tokens import UNDEFINED
from stepcheck.results.document import FileResult, Step
from stepcheck.results.judgement import Verdict
from stepcheck.span import Span
from stepcheck.writing.page import Text, plain
from stepcheck.writing.text import convert, sentence

_UNDEFINED = re.compile(rf"the command (\\\S+) {UNDEFINED}")


@dataclass(frozen=True)
class Cause:
    text: Text
    """The action that would settle the steps or, where none is known, the reason."""
    spans: Sequence[Span]


def causes(files: Sequence[FileResult]) -> list[Cause]:
    """Those with an action come first, and among them those with the most steps."""
    steps = {step.span: step for file in files for step in file.steps if step.verdict is Verdict.UNCHECKED}
    wanted = Counter(given for step in steps.values() for given in set(step.missing_givens))
    actions: dict[Text, list[Step]] = defaultdict(list)
    reasons: dict[Text, list[Step]] = defaultdict(list)
    for step in steps.values():
        if action := _action(step, wanted):
            actions[action].append(step)
        else:
            reasons[_kind(step.judgement.why)].append(step)
    return [
        *_largest_first([Cause(action, [step.span for step in group]) for action, group in actions.items()]),
        *_largest_first([Cause(_reason(group), [step.span for step in group]) for group in reasons.values()]),
    ]


def _largest_first(groups: list[Cause]) -> list[Cause]:
    return sorted(groups, key=lambda cause: -len(cause.spans))


def _action(step: Step, wanted: Counter[str]) -> Text:
    if undefined := _UNDEFINED.search(step.judgement.why):
        return f"Define {undefined[1]}, or give its file with --preamble"
    if step.missing_givens:
        commonest = max(step.missing_givens, key=wanted.__getitem__)
        return f"If it is meant, add the given {plain(commonest)}"
    return ""


def _kind(reason: Text) -> Text:
    """A reason without the formulas and the numbers that are one step's own."""
    return re.sub(
        r"…(?:(?:, | and | or )…)+", "…", re.sub(r"\d+", "…", convert(reason, str, lambda latex: "…"))
    )


def _reason(steps: Sequence[Step]) -> Text:
    """That of the first step, which stands for the others where they differ only in their formulas."""
    first = sentence(steps[0].judgement.why).removesuffix(".")
    return (
        first
        if all(step.judgement.why == steps[0].judgement.why for step in steps)
        else f"{first} (and the like)"
    )
