"""Why a mark is left to a person, and the one question that each reason puts to them."""

from enum import Enum
from typing import NamedTuple


class Decision(Enum):
    """The questions that a marker may be asked. Of several that apply, the first is asked."""

    UNOPENED = "What is the answer worth? It could not all be opened."
    MISREAD = "Are the steps that fail real slips, or was the notation misread?"
    CIRCULAR = "Does the answer derive the result, or does it assume it?"
    EASIER = "Did the slip make the rest of the question easier?"
    SIGNS = "Does the answer conclude what is asked?"
    FINISHED = "Is the last line as good as the goal?"
    ENOUGH = "Does this route show enough work?"
    WORDS = "Do the words supply the missing steps?"
    OTHER_WORK = "Does the working that was not recognised supply the missing steps?"
    UNREAD = "Does the mathematics that could not be checked supply the missing steps?"
    ANALOGY = "Does the argument for the other question cover this one?"


class Doubt(NamedTuple):
    decision: Decision
    detail: str
    """Plain text, with mathematics in $...$."""


def in_order(doubts: list[Doubt]) -> list[Doubt]:
    order = list(Decision)
    return sorted(dict.fromkeys(doubts), key=lambda doubt: order.index(doubt.decision))
