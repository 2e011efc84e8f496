"""The cue under which each word of a sentence stands. The nearest cue before a formula governs it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate

from stepcheck.reading.elaborate import conventions
from stepcheck.reading.elaborate.names import lone
from stepcheck.reading.latex.source.document import Formula
from stepcheck.reading.latex.syntax.printing import to_latex
from stepcheck.reading.latex.syntax.tree import Chain, Clause, Expr, Name, Number, Relation, Scripted, walk
from stepcheck.reading.prose.context import Cue
from stepcheck.reading.prose.lexicon import word_set
from stepcheck.reading.prose.sentences import FORMULA, Word

_LAW = (
    r"(?:theorem|lemma|identit(?:y|ies)(?! matri)|formulas?|formulae|rules?|laws?|propert(?:y|ies)|inequality"
    r"|facts?|results?|trick)"
)
_SOME_WORDS = r"(?:[^ ,:;§]+ ){0,12}?"
_FEW_WORDS = r"(?:[^ ,:;]+ ){0,8}?"
_PREMISE = r"(?:assumptions?|conditions?|constraints?|hypothes[ie]s)"
_OPERATION = (
    r"(?:expand|multiply|divide|differentiate|integrate|simplify|rearrange|collect|factor|add|subtract|sum"
    r"|square|transpose|complete|compute|calculate|evaluate|work|look|plug|combine|cancel|take (?:the|logs))"
)
_LOCUS = r"(?:region|hyperplane|plane|half space|boundary|ellipsoid|ellipse|sphere|surface|event)s?"

# Each kind of phrase, most telling first: of two that begin at the same word, the first is taken.
_PHRASES = {
    "denied": (
        r"not (?:true|the case|hold|follow|imply|mean|claim|have|conclude|write|say)|false that"
        r"|wrong(?:ly)?|myth|beware"
        r"|disprove|counterexample to|fallacy|(?:spot|find|identify) the (?:error|mistake|flaw)"
        r"|which of (?:these|the following)|(?:student|someone|friend) (?:wrote|writes|claims)"
        r"|mistakenly|incorrectly|erroneously|misconception|tempt(?:ing|ed)|naively"
        r"|(?:common|frequent|typical|classic|tempting) (?:mistake|error|slip|pitfall)"
        r"|cannot (?:write|say|conclude|claim)|(?:might|may) (?:think|guess|expect)"
        r"|for what values?|whether(?! or not)|true or false|is it true"
        r"|prove or (?:disprove|give a counterexample)"
        r"|never (?:write|say)|(?:students|people|beginners) (?:often|sometimes) (?:write|think|assume)"
    ),
    "unsupposed": (
        r"not (?:assume|require|need|suppose|know)|without (?:assuming|requiring)|no need"
        r"|even (?:if|when)|whether or not"
    ),
    # The case in which something else is so. It is no supposition for what comes next.
    "aside": (
        r"equality(?: (?:holds|holding|occurs|is attained|is achieved))?"
        r" (?:if and only if|only if|only when|exactly when|iff|if|when|at|for)"
        r"|(?:holds?|(?:is|are) (?:\w+ )?(?:true|trivial|obvious|clear|immediate|tight))(?: \w+ly)?"
        r" (?:for|when|if|at|in the case)(?= § \.)"
        r"|initiali[sz]\w+(?= (?:with )?§(?!§))|the (?:line|curve)(?= §(?!§))"
    ),
    "goal": (
        r"(?:^|(?<=to )|(?<=will )|(?<=shall )|(?<=now )|(?<=us )|(?<=must )|(?<=and )|(?<=then )|(?<=hence )"
        r"|(?<=we )|(?<=first )|(?<=next )|(?<=\) )|(?<=: )|(?<=, )|(?<=let's ))"
        r"(?:show|prove|verify|check|demonstrate|establish|deduce that)"
        r"|to see (?:that|why)|we claim|our (?:goal|aim|claim)|wts|rtp"
    ),
    "stationary": (
        rf"(?:set|sets|setting|equate|equating|put|putting) {_FEW_WORDS}(?:to|equal|=) (?:to )?(?:zero|0|§)"
        r"|(?:first order|optimality|stationarity|stationary|kkt|necessary) conditions?|focs?"
        r"|(?:normal|score|likelihood|estimating|characteristic|eigenvalue) equations?"
        r"|(?:at|for) (?:the|a|an) (?:optimum|minimum|maximum|extremum|stationary point|critical point)"
        r"|equating|must (?:be|satisfy|have|hold|equal)"
    ),
    # These only sound like suppositions: they point back to one, or announce some working.
    "plain": (
        r"(?:let us|let's)(?! (?:now |first |also )?(?:assume|suppose|say|take|set|put|consider))"
        rf"|(?:this|these|those|either|both) (?:cases?|{_PREMISE})(?! :| is| are)|in (?:that|any|which) case"
        r"|general case|by definition (?:, )?we (?:have|get)"
        rf"|(?:by|using|under|from|with|without) (?:the|our|any) (?:above |same )?{_PREMISE}(?= (?:above )?,)"
        rf"|(?:if|when) (?:we|you) (?:now |then )?{_OPERATION}"
    ),
    "fronted": (
        r"(?:^|(?<=^now )|(?<=^so )|(?<=^then ))"
        r"(?:letting|supposing|assuming|choosing|fixing|(?:taking|substituting)(?= §(?!§)))"
        r"|^given(?= § (?:and § )?, §§)"
    ),
    "cited": (
        rf"{_LAW} {_SOME_WORDS}(?:states?|says?|asserts?|tells us|reads)|facts? that|well known|known that"
        r"|(?:recall|use|uses|used|using|apply|applying|need|invoke|invoking|remember|from|by|with|via|and) "
        rf"{_SOME_WORDS}{_LAW}(?= {_SOME_WORDS}(?:: |\( )?§)"
        r"|(?:using|use|due to|recall) the (?!definition|constraint|assumption|condition|notation|substitut)"
        rf"{_SOME_WORDS}(?=(?:: )?§§)"
        r"|the (?:inverse|determinant|trace|transpose) of an? (?:\w+ ){1,3}is(?: given by)?"
    ),
    "definition": (
        r"(?:is|are|be) (?:defined|denoted)(?: as| by| to be)?|(?<!by )(?<!well )defin(?:e|es|ed|ing)"
        r"|denot(?:e|es|ing)|(?<!can )(?<!may )(?<!then )write|writing|abbreviat(?:e|ing)|introduc(?:e|ing)"
        r"|call|shorthand|notation"
    ),
    "supposed": (
        r"let|letting|suppose|supposing|assume|assumes|assumed|assuming|assumptions?|hypothesis"
        r"|(?:^|(?<=are )|(?<=[,:)] ))given(?! by| as| in| the (?:\w+ ){0,3}§ ,)|given (?:that|(?=§))"
        r"|such that(?! we)|st|subject to|satisf(?:y|ies|ying)|constraints?|constrained|conditions?"
        r"|forces|requir(?:e|es|ing)|impos(?:e|ing)|choose|choosing|chosen|pick|fix|fixing"
        r"|(?<!this )model(?= (?:is |: )?§)"
        r"|^the equations?(?= §)|^solve(?: for §)?|obeying|values? of § (?:that|which) (?:make|give)s?"
        r"|solves?(?= (?:: )?§)|solutions? (?:of|to)(?= §)"
        r"|(?:take|taking|set|put|substitute|substituting|consider|solving)(?= §(?!§))"
        r"|(?:consider|solve|solving) (?:the|a|an) (?:\w+ ){0,3}"
        r"(?:model|system|equation|problem|constraint)s?"
        r"|without loss of generality|wlog"
    ),
    "provided": (
        r"if|iff|when|whenever|unless|provided|in case|case(?: where| that| of)?|as long as"
        r"|(?:setting|putting)(?= (?:: )?§)"
        r"|(?:for|at|under)(?= (?:all |any |each |every |some )?§(?!§))"
        r"|(?:attained|achieved|reached|m(?:in|ax)imi[sz]ed) (?:at|by|for)"
        r"|(?:for|at) which(?= §)|until|(?:roots?|zeros) of(?= §)"
        rf"|{_LOCUS}(?= (?:is |are )?(?:given by )?(?:: )?§)"
    ),
    "where": (
        r"where|(?<!from )here|in which"
        r"|(?:(?<=§ )|(?<=§ , ))for(?= (?!some|example|instance)\w+ (?:(?!and|is|are)[\w§]+ ){0,4}"
        r"§ (?:[.,]|and §|$))"
    ),
    "with": r"with(?= (?:: )?§| (?!respect|this|these|that)(?:[\w]+ ){1,3}§(?!§))",
    "restated": r"ie|that is|in other words",
    "so_that": r"so that",
    "given_by": (
        r"given (?:by|as)|as(?= §(?!§))|(?:is|are)(?= (?:then |now |simply |just )?(?:: )?§)|recall(?: that)?"
    ),
    "consequence": (
        r"then|thus|hence|therefore|so|ergo|consequently|whence|follows|impl(?:y|ies|ying)|giv(?:es?|ing)"
        r"|yield(?:s|ing)?|becomes?|leads? to|(?:reduces?|simplif(?:y|ies)) to|gets?|obtains?|arrive|finds?"
        r"|we (?:\w+ )?(?:have|see|conclude|know|can|note|observe)|one has|(?:note|notice|observe) that"
        r"|(?:re)?written|expressed|equivalently|equivalent to|shows|(?:this|which|that|it) means|means that"
        r"|it must hold"
        r"|(?:rearranging|inverting|solving(?: for §)?|adding|subtracting|combining|eliminating §)(?= ,)"
        r"|(?:solution|root)s? (?:is|are)|has (?:the|a) (?:unique )?(?:solution|root)s?|solved by"
    ),
    "reason": (
        r"since|because|but|however|using|expanding|rearranging|simplifying|multiplying|differentiating"
        r"|uses|(?:(?<=§ )|(?<=§ , ))by(?= the)|due to|owing to"
    ),
}
_CUES = {
    "denied": {Cue.DENIED},
    "unsupposed": {Cue.DENIED},
    "aside": {Cue.MENTIONED},
    "goal": {Cue.GOAL},
    "stationary": {Cue.CONDITION},
    "supposed": {Cue.CONDITION},
    "fronted": {Cue.CONDITION},
    "provided": {Cue.CONDITION, Cue.CASE},
    "cited": {Cue.CITED},
    "definition": {Cue.DEFINITION},
    "where": {Cue.WHERE},
    "with": {Cue.WHERE},
    "given_by": {Cue.GIVEN_BY},
    "consequence": {Cue.CONSEQUENCE},
}
_AFTERWARDS = {
    Cue.DEFINITION: re.compile(
        r"(?:[,(] )?say(?: \)| [,.]| $)|(?:is|are) (?:called|known as)|(?:be|defines) the "
    ),
    Cue.DENIED: re.compile(
        r"(?:[,;(] )?(?:but )?(?:which |this )?(?:is (?:generally |in general |clearly )?"
        r"(?:false|wrong|incorrect|not true|not valid|not an identity|an? (?:\w+ ){0,2}(?:mistake|blunder))"
        r"|(?:does|do|need) not (?:\w+ )?hold|fails|would be wrong|holds only)|\? "
    ),
    Cue.CONDITION: re.compile(
        r"(?:holds |is true )?(?:if and only if|iff|only if|only when|exactly when|by assumption) "
    ),
}
_SPOKEN_OF = re.compile(
    r"(?:\b(?:(?:we|to) test|testing|rejects?|reject(?: \S+){0,3} (?:if|when)"
    r"|default is|rules? out|except|unlike|ideally|previously|so far|worst case"
    r"|(?:might|may) guess)(?: (?:we|the|that|at|for|when|case|null|hypothesis|assumed|had))*"
    r"|\b(?:null|alternative)(?: hypothesis)? is(?: that)?|\bcannot have|\bindex with|\bat least one"
    r"|\beither(?: § or)?|\bbetween(?: § and)?"
    r"|\bevent|\b(?:event|probability|chance|odds) (?:that|of)|\bwith probability § ,?(?: ?we have)?"
    r"|\b(?:integrat\w+|runs?|ranges?|goes) from(?: § to)?)$"
)
"""The words before a statement that is spoken of, and is not put in force."""
_LAST_CASE = re.compile(r"\S+ \S+(?<! case)(?<! happens) (?:if|iff|when|whenever|at)$")
_TAKES_UP = re.compile(
    r"(?:then|thus|hence|therefore|so|there|substituting|plugging|(?:in|at|for) (?:this|that)|this"
    r"|we (?:then |thus )?(?:get|obtain|find))\b"
)
_DISOWNS = re.compile(
    r"(?:but )?(?:this|that) is (?:wrong|false|incorrect)|(?:spot|find|identify) the (?:error|mistake|flaw)"
    r"|what is wrong|where is the (?:error|mistake)"
)
"""The sentence after one whose formulas the author does not claim."""
_LEADS_IN = {
    "denied": re.compile(
        r"true or false|which of (?:these|the following)|disprove|common (?:mistakes|errors)"
    ),
    "supposed": re.compile(r"^solve\b|\b(?:suppose|assume|let|subject to|such that)(?: that)?(?: :)?$"),
    "where": re.compile(r"\b(?:where|with)(?: :)?$"),
}
"""The kind of phrase that each item of a list stands under, by the sentence before the list."""
_OTHER_LAW = re.compile(
    r"is the (?:precision|standard deviation)|with (?:precision|scale) §|truncated|on the integers"
    r"|^\S*exp.* with mean §"
)
_FOR_SOME = re.compile(r"for (?:the|those|distinct|different) |(?:when|if) (?!§|and )")
_LOOKAHEAD = 8
_TRAILS = word_set("if when whenever provided for as since because using uses by due owing assuming")
_LOOKS_BACK = re.compile(
    r"(?:this (?:holds|follows|is so|is true|step)|(?:in )?the (?:last|first|second|third|final) "
    r"(?:step|line|equality|inequality|equation))[^§]*"
)
_APPROXIMATELY = frozenset({"approximately", "asymptotically", "roughly"})
_SUPPOSING = frozenset({"supposed", "fronted", "provided", "where"})
_POINTS_AHEAD = frozenset({"following", "follows", "follow", "below", "way", "model", "system"})
_WHOLE = word_set("case assumption assumptions hypothesis notation")
_ADVERBIAL = _WHOLE | word_set(
    "if when whenever provided assuming supposing given condition conditions constraint constraints"
)
"""The first words of phrases that may stand before a main clause, and say in words what they suppose."""
_NEW_CLAUSE = word_set("the a an it its this these their each every both all one there they you we")
_RESTATES = word_set("ie that so say or and with namely meaning eg for")
_GOES_ON = frozenset({"and", "be", "denote", "with", "where", "as", ","})


@cache
def _phrase_pattern() -> re.Pattern[str]:
    """It is slow to compile, and a bare formula does not need it."""
    kinds = "|".join(f"(?P<{name}>{pattern})" for name, pattern in _PHRASES.items())
    return re.compile(f"(?<![^ ])(?:{kinds})(?:(?= )|(?<= ))")


def has_relation(formula: Formula) -> bool:
    return any(clause.chain.relations for clause in formula.clauses)


def governing_cues(
    words: Sequence[Word], sequel: Sequence[Word] = (), lead_in: Sequence[Word] = ()
) -> list[frozenset[Cue]]:
    """For each word of a sentence, the cues under which it stands.

    `sequel` is the next sentence, and `lead_in` that which introduces the list whose item it opens.
    """
    opening, introduction = (
        " ".join(word.text for word in each) for each in (sequel[:_LOOKAHEAD], lead_in[-30:])
    )
    listed = next((phrase for phrase, pattern in _LEADS_IN.items() if pattern.search(introduction)), "")
    texts = [FORMULA * 2 if word.formula and word.formula.display else word.text for word in words]
    starts = accumulate((len(text) + 1 for text in texts), initial=0)
    matches = _phrase_pattern().finditer(" ".join(texts) + " ") if any(map(str.isalpha, texts)) else ()
    phrases = {match.start(): match.lastgroup or "" for match in matches}
    is_asked = texts[-1:] == ["?"] and {"why", "how", "what"}.isdisjoint(texts)
    is_denied = is_asked or listed == "denied" or bool(_DISOWNS.match(opening))
    states = [_State(listed, lasting=frozenset([Cue.DENIED] * is_denied))]  # and one for each open bracket
    cues: list[frozenset[Cue]] = []
    is_in_a_case = False
    for index, (word, start) in enumerate(zip(words, starts, strict=False)):
        following = texts[index + 1 : index + 1 + _LOOKAHEAD]
        if word.text == "(":
            states.append(replace(states[-1]))
        elif word.text == ")" and len(states) > 1:
            states.pop()
        state = states[-1]
        if index and (above := words[index - 1].formula):
            state.go_on(above, word)
        if start in phrases:
            is_explaining = any(Cue.WHERE in each for each in cues[-1:])
            state.meet(phrases[start])
            state.opener = word.text
            state.is_trailing = word.text in _TRAILS and not is_explaining and _follows_a_claim(words, index)
        elif word.text in (",", ";", ":", "that"):
            state.pause(word.text, following)
        elif word.text == "." and not _POINTS_AHEAD.intersection(texts[max(index - _LOOKAHEAD, 0) : index]):
            state = states[-1] = _State(lasting=state.lasting)
        state.length += 1
        cues.append(state.cues())
        is_in_a_case |= state.phrase == "provided"
        if word.formula:
            cues[-1] |= _said_afterwards(following) | _said_around(words, index, state)
            is_last_case = not (goes_on(sequel) or state.is_trailing) and _is_a_last_case(words, index)
            if Cue.GOAL not in cues[-1] and (is_last_case or _is_one_of_several_values(words, index)):
                cues[-1] |= {Cue.PASSING}
            is_a_subject = following[:1] and following[0].isalpha() and following[0] not in _GOES_ON | _TRAILS
            if has_relation(word.formula) and (is_in_a_case or (is_a_subject and not word.formula.display)):
                cues[-1] |= {Cue.FLEETING}
            state.pass_formula(word.formula)
    return cues


def goes_on(sentence: Sequence[Word]) -> bool:
    """Whether a sentence takes up the case of the one before it."""
    return bool(_TAKES_UP.match(" ".join(word.text for word in sentence[:_LOOKAHEAD])))


def _said_afterwards(texts: list[str]) -> set[Cue]:
    following = " ".join(texts) + " "
    return {cue for cue, pattern in _AFTERWARDS.items() if pattern.match(following)}


def _follows_a_claim(words: Sequence[Word], index: int) -> bool:
    before = [word for word in words[max(index - 2, 0) : index] if word.text not in (",", "(")]
    is_iff = [word.text for word in words[index : index + 2]] == ["if", "and"]
    looks_back = index < 2 * _LOOKAHEAD and _LOOKS_BACK.fullmatch(
        " ".join(word.text for word in words[:index])
    )
    return (
        bool(looks_back or (before and before[-1].formula and has_relation(before[-1].formula)))
        and not is_iff
    )


def _said_around(words: Sequence[Word], index: int, state: "_State") -> set[Cue]:
    """The cues that depend on both sides of the formula at `index`."""
    formula = words[index].formula
    assert formula is not None
    before = [word.text for word in words[max(index - _LOOKAHEAD, 0) : index]]
    after = [word.text for word in words[index + 1 : index + 3]]
    is_alternative = before[-2:] == [FORMULA, "or"] or after == ["or", FORMULA]
    is_law = any(each.sign == r"\sim" for clause in formula.clauses for each in clause.chain.relations)
    if (
        (state.phrase == "provided" and state.opener == "unless")
        or (before[-1:] in (["about"], ["around"], ["near"]) and not formula.display)
        or (Cue.CONDITION in state.cues() and is_alternative and not formula.display)
        or (after == ["for", "some"] and _has_index(formula, words[index + 3 : index + 4]))
        or (before[-2:] == [FORMULA, "with"] and _has_index(formula, words[index - 2 : index - 1]))
        or (before[-3:] == [FORMULA, "such", "that"] and _has_index(formula, words[index - 3 : index - 2]))
        or (is_law and _APPROXIMATELY.intersection(before + after))
        or (is_law and _is_meant_otherwise(formula, words[index + 1 : index + 1 + _LOOKAHEAD]))
    ):
        return {Cue.MENTIONED}
    is_plain = not (formula.display or state.is_trailing or Cue.GOAL in state.cues())
    if is_plain and (_SPOKEN_OF.search(" ".join(before)) or _is_for_some_members(words[index], after)):
        return {Cue.MENTIONED}
    if not state.is_trailing or state.phrase not in ("provided", "supposed", "reason"):
        return set()
    return {Cue.REASON if state.phrase == "reason" and has_relation(formula) else Cue.WHERE}


def _is_meant_otherwise(law: Formula, following: Sequence[Word]) -> bool:
    """As in "N(μ, τ), where τ is the precision". In N(μ, 1/τ), the formula already says so."""
    formulas = [law, *(word.formula for word in following if word.formula and not has_relation(word.formula))]
    written = " ".join(to_latex(each.chain.sides[-1]) for one in formulas for each in one.clauses).lower()
    is_plain = not any(mark in written for mark in ("^", "/", "frac", "scale"))
    return is_plain and bool(_OTHER_LAW.search(" ".join([written, *(word.text for word in following)])))


def _is_for_some_members(word: Word, after: Sequence[str]) -> bool:
    """As in "y_i = 1 for the treated", or "D = 1 if it is treated"."""
    chains = [clause.chain for clause in word.formula.clauses] if word.formula else []
    is_a_value = all(isinstance(chain.sides[-1], Number) for chain in chains)
    scripts = (node.sub for chain in chains for node in walk(chain) if isinstance(node, Scripted))
    is_of_members = any(isinstance(sub, Name) and sub.text in conventions.INDICES for sub in scripts)
    is_a_code = bool(_given_a_number(word)) and getattr(chains[0].sides[-1], "text", "") in ("0", "1")
    return is_a_value and (is_of_members or is_a_code) and bool(_FOR_SOME.match(" ".join(after) + " "))


def _is_a_last_case(words: Sequence[Word], index: int) -> bool:
    """As in "it is least when p = 0." A point with a name, such as p̂, is for later steps to use."""
    formula, before = words[index].formula, [word.text for word in words[max(index - _LOOKAHEAD, 0) : index]]
    assert formula is not None
    is_last = [word.text for word in words[index + 1 :]] == ["."] * (not formula.display)
    heads = filter(None, (lone(clause.chain.sides[0]) for clause in formula.clauses))
    is_named = any(head.name.accents or head.mark or head.slots for head in heads)
    return is_last and not is_named and bool(_LAST_CASE.search(" ".join(before)))


def _is_one_of_several_values(words: Sequence[Word], index: int) -> bool:
    """As in "the roots are x = 1 and x = 2"."""
    name = _given_a_number(words[index])
    for step in (-1, 1):
        beyond = words[index + step :: step] if index + step >= 0 else ()
        other = next((word for word in beyond if word.text not in (",", "and")), None)
        if name and other and _given_a_number(other) == name:
            return True
    return False


def _given_a_number(word: Word) -> Expr | None:
    match word.formula:
        case Formula((Clause(Chain((name, value), (Relation("="),))),), False):
            return None if any(isinstance(part, Name) for part in walk(value)) else name
    return None


def _has_index(formula: Formula, named: Sequence[Word]) -> bool:
    """Whether the letter that is named is a subscript, as in "x_i = 0 for some i"."""
    sides = {clause.chain.sides[0] for word in named if word.formula for clause in word.formula.clauses}
    scripts = (node for clause in formula.clauses for node in walk(clause) if isinstance(node, Scripted))
    return any(node.sub and sides.intersection(walk(node.sub)) for node in scripts)


@dataclass
class _State:
    phrase: str = ""
    outer: str = ""  # the supposition that a "with" or a "where" goes on with
    lasting: frozenset[Cue] = frozenset()  # these outlive the phrases that follow them
    opener: str = ""  # the first word of the phrase
    is_trailing: bool = False  # the phrase comes right after the claim that it qualifies
    has_formula: bool = False
    length: int = 0  # the words since it began
    is_in_an_aside: bool = False  # one that a comma has opened right after its first word
    has_relation: bool = False

    def cues(self) -> frozenset[Cue]:
        return self.lasting.union(_CUES.get(self.phrase, ()), _CUES.get(self.outer, ()))

    def meet(self, phrase: str) -> None:
        if phrase in ("restated", "so_that"):
            # "Let A be symmetric, so that A' = A" is still the supposition.
            if {self.phrase, self.outer} & _SUPPOSING and not self.has_relation:
                return
            phrase = "consequence" if self.has_relation or phrase == "so_that" else "plain"
        if phrase in ("denied", "goal", "stationary"):
            self.lasting |= _CUES[phrase]
        if phrase not in ("where", "with", "given_by", "definition"):
            self.outer, self.has_relation = "", False
        elif self.phrase in _SUPPOSING | {"cited", "unsupposed"} and not self.outer:
            self.outer = self.phrase
        self.phrase, self.has_formula, self.length = phrase, False, 0

    def pause(self, mark: str, following: list[str]) -> None:
        """A comma ends an "if", a "with" or a citation, unless a list or a restatement goes on after it."""
        lists = following[:1] == ["and"] or (
            following[:1] == [FORMULA] and following[1:2] in ([","], ["and"], ["we"], ["then"])
        )
        if mark == "," and not self.has_formula and self.opener in _ADVERBIAL:
            # "If, for instance, x > 0" and "the constraint, x > 0" have yet to say what they suppose.
            is_early = self.is_in_an_aside or (self.length <= 1 and self.opener not in _WHOLE)
            self.is_in_an_aside = is_early and not self.is_in_an_aside
            if not is_early and _RESTATES.isdisjoint(following[:1]):
                self.phrase = self.outer = ""
        elif lists or not self.has_formula:
            return
        elif {self.phrase, self.outer} & {"fronted", "provided", "aside", "cited", "unsupposed"}:
            self.phrase = self.outer = ""
        elif self.phrase == "with":
            self.phrase, self.outer = self.outer, ""
        elif mark == ";" and following[:1] and following[0] in _NEW_CLAUSE:
            self.phrase = self.outer = ""

    def go_on(self, above: Formula, word: Word) -> None:
        """A cue ends with its display, where a clause begins, or with a formula right under another."""
        is_a_preposition = self.phrase == "provided" and self.opener in ("for", "at", "under")
        is_a_new_clause = self.phrase in ("provided", "fronted", "with") and word.text in _NEW_CLAUSE
        if word.formula:
            is_next_link = has_relation(above) and word.formula.clauses[0].chain.continues
            is_listing = self.phrase in ("where", "definition") or (
                self.phrase == "with" and has_relation(above)
            )
            if is_next_link or not is_listing:
                self.phrase = ""
            self.outer = ""
        elif (
            (above.display and word.text not in _GOES_ON)
            or (is_a_preposition and word.text.isalpha() and word.text not in ("and", "or", "with", "where"))
            or (is_a_new_clause and has_relation(above))
        ):
            self.phrase = self.outer = ""

    def pass_formula(self, formula: Formula) -> None:
        self.has_formula = True
        if has_relation(formula):
            self.has_relation = True
            self.lasting -= {Cue.CONDITION}
            if self.phrase in ("denied", "consequence") or formula.display:
                self.lasting -= {Cue.DENIED}
