"""Names that the words make depend on others, as in "s is the length of (u, v)" and "p falls as q rises".

A derivative or an integral may not treat such a name as a constant. To read too much here costs only a proof,
so the forms are wide, and the words that say nothing of dependence are the ones that are listed.
"""

import re

from stepcheck.reading.prose.context import Quality, Said
from stepcheck.reading.prose.descriptions import is_size_pair
from stepcheck.reading.prose.names import names_within, subjects_of
from stepcheck.reading.prose.sentences import Word

_REACH = 16
_STATIC_VERB = r"is|was|has|as|equals|applies|belongs|corresponds|converges|tends|goes|reduces|refers|maps"
_PARAMETER = (
    r"variance|covariance|deviation|parameter|coefficient|slope|weight|rate|size|dimension|number|independent"
    r"|value|element|entry|component|matrix|vector|multiplier|estimat|column|row"
)
_FORMS = (
    r".*\b(?:depend\w*|based|function|determined|driven|affected|computed|built)"
    r"(?: \w+ly)? (?:on|upon|of|by|from)",
    rf"(?:of the \w+ )?(?:\w+ly )?(?:(?!(?:{_STATIC_VERB})\b)\w+s|vary|change|fall|rise|grow|(?:in|de)crease)"
    r" (?:\w+ly |up |down )?(?:with|as|when|to|through|over)",
    rf"(?:is|are|be|denotes?) (?:the|an?|its|their) (?:\w+ ){{0,2}}(?!{_PARAMETER})\w+ (?:of|over)",
)
_BETWEEN = re.compile(rf"(?:{'|'.join(_FORMS)})(?: (?!(?:and|is|are|where|we|so)\b)[\w']+){{0,8}}")
_DENIAL = re.compile(r"\b(?:not|no|never|neither|without)\b")


def dependence_at(words: list[Word], place: int) -> tuple[Word, Said] | None:
    """The last name before `place`, if the words between make it depend on the formula there."""
    earlier = range(place - 1, max(place - _REACH, -1), -1)
    start = next((at for at in earlier if words[at].formula and not is_size_pair(words[at])), None)
    if start is None:
        return None
    subject, between = words[start], " ".join(word.text for word in words[start + 1 : place])
    if not _BETWEEN.fullmatch(between) or _DENIAL.search(between):
        return None
    variables = names_within(words[place])
    return subject, Said(subjects_of(subject), Quality.VARYING, subject.span, "depends on", of=variables)
