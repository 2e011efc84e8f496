"""Whether the words between two formulas only comment on a chain, or turn to something else."""

from collections.abc import Sequence

from stepcheck.reading.prose.lexicon import word_set

_OPENS_REASON = word_set(
    "by using since because as from where with after via due upon on if when for recall note"
)
_ENDS_REASON = word_set(", . : ; ) we this it which gives yields")
_NAMES_A_SUBJECT = word_set("consider considering similarly likewise regarding turning computing calculating")
_GIVES_A_VALUE = word_set(". § is are equals becomes gives yields get have has find obtain for")
_FILLERS = word_set(
    """this that these it which is are be can may equal equals to we us get gets have obtain find see so
    thus hence therefore then now and or but also further finally again becomes become simplifies simplified
    simplify reduces gives yields the above last expression line written rewritten write rewrite as ie in
    turn just simply same one arrive at leads equivalently continued follows let let's"""
)


def names_new_subject(texts: Sequence[str]) -> bool:
    """True unless the words are all connectives and reasons, as in "which, since A is symmetric, is"."""
    in_reason = False
    is_a_comment = texts[:1] in (["and"], ["where"], ["so"]) and _GIVES_A_VALUE.isdisjoint(texts)
    for index, text in enumerate(texts):
        if text in _NAMES_A_SUBJECT or (text == "for" and texts[index + 1 : index + 2] == ["the"]):
            return True
        if text in _ENDS_REASON:
            in_reason = False
        elif text in _OPENS_REASON or text.endswith("ing") or text == "(":
            in_reason = True
        elif not (in_reason or is_a_comment) and text not in _FILLERS and (text.isalpha() or text == "§"):
            return True
    return False
