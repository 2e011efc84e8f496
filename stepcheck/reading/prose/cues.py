"""The cue under which each word of a sentence stands. The nearest cue before a formula governs it."""

import re
from collections.abc import Sequence
from itertools import accumulate

from stepcheck.reading.prose.context import Cue
from stepcheck.reading.prose.sentences import FORMULA, Word
from stepcheck.reading.source.document import Formula

_LAW = (
    r"(?:theorem|lemma|identit(?:y|ies)(?! matri)|formulas?|formulae|rules?|laws?|propert(?:y|ies)|inequality"
    r"|facts?|results?|trick)"
)
_SOME_WORDS = r"(?:[^ ,:;§]+ ){0,12}?"
_FEW_WORDS = r"(?:[^ ,:;]+ ){0,8}?"

# Each kind of phrase, most telling first: of two that begin at the same word, the first is taken.
_PHRASES = {
    "denied": (
        r"not (?:true|the case|hold|follow|imply|mean|claim|have|conclude|write|say)|false that|wrongly|mistakenly"
        r"|incorrectly|erroneously|(?:common|frequent|typical|classic|tempting) (?:mistake|error|slip|pitfall)"
        r"|misconception|tempt(?:ing|ed) to|cannot (?:write|say|conclude|claim)|(?:might|may) (?:think|guess|expect)"
    ),
    "goal": (
        r"(?:^|(?<=to )|(?<=will )|(?<=shall )|(?<=now )|(?<=us )|(?<=must )|(?<=and )|(?<=then )|(?<=hence )"
        r"|(?<=we )|(?<=first )|(?<=next )|(?<=\) )|(?<=: )|(?<=, )|(?<=let's ))"
        r"(?:show|prove|verify|check|demonstrate|establish|deduce that)"
        r"|to see (?:that|why)|we claim|whether|true or false|is it true|our (?:goal|aim|claim)|wts|rtp"
    ),
    "stationary": (
        rf"(?:set|sets|setting|equate|equating|put|putting) {_FEW_WORDS}(?:to|equal|=) (?:to )?(?:zero|0|§)"
        r"|(?:first order|optimality|stationarity|stationary|kkt|necessary) conditions?|focs?"
        r"|(?:normal|score|likelihood|estimating|characteristic|eigenvalue) equations?"
        r"|(?:at|for) (?:the|a|an) (?:optimum|minimum|maximum|extremum|stationary point|critical point)"
        r"|vanish(?:es)?|equating|must (?:be|satisfy|have|hold|equal)|equality (?:holds|if|when)"
    ),
    "plain": r"(?:let us|let's)(?! (?:now |first |also )?(?:assume|suppose|say|take|set|put|consider))",
    "cited": (
        rf"{_LAW} {_SOME_WORDS}(?:states?|says?|asserts?|tells us|reads)|facts? that|well known|known that"
        rf"|(?:recall|use|uses|used|using|apply|applying|need|invoke|invoking|remember|from|by|with|via|and) "
        rf"{_SOME_WORDS}{_LAW}(?= {_SOME_WORDS}(?:: |\( )?§)"
        rf"|(?:using|use|due to|recall) the (?!definition|constraint|assumption|condition|notation|substitution)"
        rf"{_SOME_WORDS}(?=(?:: )?§§)"
        r"|the (?:inverse|determinant|trace|transpose) of an? (?:\w+ ){1,3}is(?: given by)?"
    ),
    "definition": (
        r"(?:is|are|be) (?:defined|denoted)(?: as| by| to be)?|(?<!by )(?<!well )defin(?:e|es|ed|ing)|denot(?:e|es|ing)"
        r"|(?<!can )(?<!may )(?<!then )write|writing|abbreviat(?:e|ing)|introduc(?:e|ing)|call|shorthand|notation"
    ),
    "supposed": (
        r"let|letting|suppose|supposing|assume|assumes|assumed|assuming|assumptions?|hypothesis|given(?! by| as| in)"
        r"|such that|st|subject to|satisf(?:y|ies|ying)|constraints?|constrained|conditions?|requir(?:e|es|ing)"
        r"|impos(?:e|ing)|choose|choosing|chosen|pick|fix|fixing|model(?= (?:is |: )?§)|solves?(?= (?:: )?§)"
        r"|solutions? (?:of|to)(?= §)|(?:take|taking|set|put|substitute|substituting)(?= §(?!§))"
        r"|(?:consider|solving)(?= §(?!§))|(?:consider|solve|solving) (?:the|a|an) (?:\w+ ){0,3}"
        r"(?:model|system|equation|problem|case|constraint)s?|without loss of generality|wlog"
    ),
    "provided": (
        r"if|iff|when|whenever|unless|provided|in case|case(?: where| that| of)?|as long as|setting|putting"
        r"|(?:for|at|under|as)(?= (?:all |any |each |every |some )?§(?!§))"
    ),
    "where": r"where|with(?! respect| this| these| that| \(ref\))|here|in which",
    "given_by": r"given (?:by|as)|(?:is|are)(?= (?:then |now |simply |just )?(?:: )?§)|recall(?: that)?",
    "consequence": (
        r"then|thus|hence|therefore|so|ergo|consequently|whence|follows|impl(?:y|ies|ying)|giv(?:es?|ing)"
        r"|yield(?:s|ing)?|becomes?|leads? to|(?:reduces?|simplif(?:y|ies)) to|gets?|obtains?|arrive|finds?"
        r"|we (?:\w+ )?(?:have|see|conclude|know|can|note|observe)|one has|(?:note|notice|observe) that|means"
        r"|(?:re)?written|expressed|equivalently|equivalent to|ie|that is|shows"
    ),
    "reason": r"since|because|but|however|using|expanding|rearranging|simplifying|multiplying|differentiating",
}
_PHRASE = re.compile(
    "(?<![^ ])(?:"
    + "|".join(f"(?P<{name}>{pattern})" for name, pattern in _PHRASES.items())
    + ")(?:(?= )|(?<= ))"
)
_CUES = {
    "denied": Cue.DENIED,
    "goal": Cue.GOAL,
    "stationary": Cue.CONDITION,
    "supposed": Cue.CONDITION,
    "provided": Cue.CONDITION,
    "cited": Cue.CITED,
    "definition": Cue.DEFINITION,
    "where": Cue.WHERE,
    "given_by": Cue.GIVEN_BY,
    "consequence": Cue.CONSEQUENCE,
}
_AFTERWARDS = {
    Cue.DEFINITION: re.compile(
        r"(?:[,(] )?say(?: \)| [,.]| $)|(?:is|are) (?:called|known as)|(?:be|defines) the "
    ),
    Cue.DENIED: re.compile(
        r"(?:[,(] )?(?:which |this )?(?:is (?:generally |in general |clearly )?(?:false|wrong|incorrect|not true|not valid)"
        r"|(?:does|do|need) not (?:\w+ )?hold|fails|would be wrong)"
    ),
    Cue.CONDITION: re.compile(
        r"(?:holds |is true )?(?:if and only if|iff|only if|only when|exactly when|by assumption) "
    ),
    Cue.GOAL: re.compile(r"\? "),
}
_LOOKAHEAD = 8


def has_relation(formula: Formula) -> bool:
    return any(clause.chain.relations for clause in formula.clauses)


def governing_cues(words: Sequence[Word]) -> list[frozenset[Cue]]:
    """For each word of a sentence, the cues under which it stands."""
    texts = [FORMULA * 2 if word.formula and word.formula.display else word.text for word in words]
    starts = accumulate((len(text) + 1 for text in texts), initial=0)
    phrases = {match.start(): match.lastgroup or "" for match in _PHRASE.finditer(" ".join(texts) + " ")}
    state = _State()
    cues = []
    for index, (word, start) in enumerate(zip(words, starts, strict=False)):
        if start in phrases:
            state.meet(phrases[start])
        elif word.text in (",", ";", ":"):
            state.pause([each.text for each in words[index + 1 : index + 4]])
        elif index and word.formula and words[index - 1].formula:
            state.run_on()
        cues.append(state.cues())
        if word.formula:
            cues[-1] |= _said_afterwards(texts[index + 1 : index + 1 + _LOOKAHEAD])
            state.pass_formula(word.formula)
    return cues


def _said_afterwards(texts: list[str]) -> set[Cue]:
    following = " ".join(texts) + " "
    return {cue for cue, pattern in _AFTERWARDS.items() if pattern.match(following)}


class _State:
    def __init__(self) -> None:
        self._phrase = ""
        self._outer = ""  # the supposition that a "with" or a "where" goes on with
        self._lasting: set[Cue] = set()  # these outlive the phrases that follow them
        self._has_formula = False

    def cues(self) -> frozenset[Cue]:
        return frozenset(
            {_CUES[name] for name in (self._phrase, self._outer) if name in _CUES} | self._lasting
        )

    def meet(self, phrase: str) -> None:
        if phrase in ("denied", "goal", "stationary"):
            self._lasting.add(_CUES[phrase])
        explains = phrase in ("where", "given_by", "definition")
        if not explains:
            self._outer = ""
        elif self._phrase in ("supposed", "provided", "where", "cited") and not self._outer:
            self._outer = self._phrase
        self._phrase, self._has_formula = phrase, False

    def pause(self, following: list[str]) -> None:
        """A comma ends an "if" or a citation, unless a list of formulas goes on after it."""
        lists = following[:1] == ["and"] or (
            following[:1] == [FORMULA] and following[1:2] in ([","], ["and"])
        )
        if {self._phrase, self._outer} & {"provided", "cited"} and self._has_formula and not lists:
            self._phrase = self._outer = ""

    def run_on(self) -> None:
        """A formula right under another is no longer under its "suppose"."""
        if self._phrase not in ("where", "definition"):
            self._phrase = ""
        self._outer = ""

    def pass_formula(self, formula: Formula) -> None:
        self._has_formula = True
        if has_relation(formula):
            self._lasting.discard(Cue.CONDITION)
            if self._phrase in ("denied", "consequence") or formula.display:
                self._lasting.discard(Cue.DENIED)
