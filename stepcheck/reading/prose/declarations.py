"""Recording what a description says of its subjects, where the sentence really asserts it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from stepcheck.reading.elaborate.names import factors_of
from stepcheck.reading.latex.source.document import Formula
from stepcheck.reading.latex.syntax.printing import to_latex
from stepcheck.reading.latex.syntax.tree import Expr, Name, Number, Scripted, walk
from stepcheck.reading.prose import lexicon
from stepcheck.reading.prose.context import Cue, Quality, Said
from stepcheck.reading.prose.descriptions import Description, text_at, texts_at
from stepcheck.reading.prose.names import list_from, names_in, subjects_of
from stepcheck.reading.prose.qualities import qualities_of
from stepcheck.reading.prose.sentences import FORMULA, Sentence, Word

_PREMISES = frozenset({Cue.CONDITION, Cue.WHERE, Cue.DEFINITION})
_LINKS = lexicon.word_set("of between with from to given under conditional conditionally")
_TAKE_OWNERS = lexicon.MOMENTS | lexicon.STATISTICS | {Quality.DENSITY, Quality.COVARIANCE}
_LONGEST_PHRASE = 30
_OF_PAIRS = (Quality.SAMPLE_COVARIANCE, Quality.COVARIANCE, Quality.CORRELATION)
_SPELLED = (Quality.MEAN, Quality.VARIANCE, Quality.DEVIATION, Quality.COVARIANCE, Quality.CORRELATION)
_IN_WORDS = {Quality.CENTRED: (Quality.MEAN, "0"), Quality.STANDARDISED: (Quality.VARIANCE, "1")}


class Sayings:
    """What one sentence says of its formulas, and which of them are only sizes."""

    def __init__(self, sentence: Sentence, cues: Sequence[frozenset[Cue]]) -> None:
        self.said: list[tuple[Formula, Said]] = []
        self.sizes: set[Formula] = set()
        self.words = sentence.words
        self._cues = cues
        self._in_theorem = sentence.in_theorem

    def say(
        self,
        subjects: Sequence[Word],
        found: Description,
        first: int,
        is_claim: bool,
        owners: Sequence[Word] = (),
    ) -> None:
        """The phrase begins at `first`. A claim has a verb. `owners` are those whose moments these are."""
        self.sizes.update(word.formula for word in found.size_words if word.formula)
        link, others = self._others(found)
        link = "given" if self._is_conditional(subjects, found) else link
        names, related = names_in(subjects), names_in(others)
        phrase = self._phrase(first, max(found.end + 2 * bool(others), first + 1))
        said = qualities_of(found, link, names, related)
        if found.noun == ("covariance",) and len(related) == 2 and not found.is_qualified:
            said.append((Quality.COVARIANCE, ()))
        for quality, sizes in said:
            if not self.is_asserted(first, is_claim, quality):
                continue
            if quality in lexicon.OPPOSITES:
                self.deny(subjects, replace(found, qualities=[lexicon.OPPOSITES[quality]]), first)
            elif quality in lexicon.MUTUAL:
                groups: list[tuple[Expr, ...]] = [] if found.noun else list(product(names, related))
                for group in groups or [names]:
                    self.add(subjects[-1], Said(group, quality, subjects[-1].span, phrase))
            elif quality in _IN_WORDS:
                for name in names:
                    moment, value = _IN_WORDS[quality]
                    number = Number(value, span=name.span)
                    self.add(subjects[-1], Said((number,), moment, name.span, phrase, of=(name,)))
            else:
                owned = (related or names_in(owners)) if quality in _TAKE_OWNERS else ()
                is_between = found.noun == ("covariance",) and len(owned) != 1 and not _has_a_matrix(names)
                meant = Quality.COVARIANCE if is_between and quality is Quality.COVARIANCE_MATRIX else quality
                for subject, name, of in _paired(subjects, owned, meant):
                    spelled = _in_subscript(name) if meant in _SPELLED and not (link or of) else ()
                    self.add(subject, Said((name,), meant, subject.span, phrase, sizes, of or spelled))

    def deny(self, subjects: Sequence[Word], found: Description, first: int) -> None:
        phrase = self._phrase(first, found.end)
        for quality in found.qualities:
            self.add(
                subjects[-1], Said(names_in(subjects), quality, subjects[-1].span, phrase, is_denied=True)
            )

    def say_law(self, subjects: Sequence[Word], law: tuple[Expr, ...], first: int, is_claim: bool) -> None:
        """`law` is the mean and the covariance of a normal law, or one formula that may name another."""
        quality = Quality.NORMAL if len(law) == 2 else Quality.LAW
        if self.is_asserted(first, is_claim, quality):
            last = subjects[-1]
            self.add(last, Said(names_in(subjects), quality, last.span, quality.name.lower(), of=law))

    def add(self, subject: Word, said: Said) -> None:
        if subject.formula and said.subjects:
            self.said.append((subject.formula, said))

    def is_asserted(self, index: int, is_claim: bool, quality: Quality) -> bool:
        """A goal is no given, nor is the conclusion of a theorem, nor a letter of a theorem that is cited."""
        cues = self._cues[index]
        if Cue.DENIED in cues or (Cue.CITED in cues and not is_claim):
            return False
        is_goal = Cue.GOAL in cues or self._in_theorem
        return not (is_claim and is_goal) or quality in lexicon.SHAPES or bool(cues & _PREMISES)

    def _is_conditional(self, subjects: Sequence[Word], found: Description) -> bool:
        """As in "Given Z, X and Y are independent", and with ", given Z" at the end."""
        opening = texts_at(self.words, 0, 3)
        is_fronted = opening == ["given", FORMULA, ","] and self.words[1] not in subjects
        is_set_apart = texts_at(self.words, found.end, 3) == [",", "given", FORMULA]
        is_mutual = not lexicon.MUTUAL.isdisjoint(found.qualities) and not found.noun
        return is_mutual and (is_fronted or is_set_apart or opening[:2] == ["within", "each"])

    def _others(self, found: Description) -> tuple[str, list[Word]]:
        """The "of X and Y" after a description: its preposition and its formulas."""
        link = text_at(self.words, found.end)
        start = found.end + 1 + (text_at(self.words, found.end + 1) == "the")
        if link not in _LINKS or text_at(self.words, start + 1) in ("other", "another"):  # "of each other"
            return "", []
        start += 2 * (texts_at(self.words, start, 2) in (["random", "variable"], ["random", "variables"]))
        if text_at(self.words, start) == FORMULA:
            return link, list_from(self.words, start)[1]
        has_object = link != "with" or text_at(self.words, found.end + 1) in ("the", "respect", "all", "any")
        return link if has_object else "", []

    def _phrase(self, start: int, end: int) -> str:
        shown = " ".join(_shown(word) for word in self.words[start : min(end, start + _LONGEST_PHRASE)])
        return shown.replace(" ,", ",").replace(" dimensional", "-dimensional")


def _paired(
    subjects: Sequence[Word], owners: tuple[Expr, ...], quality: Quality
) -> list[tuple[Word, Expr, tuple[Expr, ...]]]:
    """Each name with its owner: "X and Y with means a and b" pairs them, and "with mean a" shares it."""
    named = [(subject, name) for subject in subjects for name in subjects_of(subject)]
    if len(owners) < 2 or quality in _OF_PAIRS:
        return [(*each, owners if len(named) == 1 else ()) for each in named]
    if len(owners) == len(named):
        return [(*each, (owner,)) for each, owner in zip(named, owners, strict=True)]
    if len(named) == 1 and quality in lexicon.MOMENTS:
        return [(*named[0], (owner,)) for owner in owners]
    return [(*each, ()) for each in named]


def _has_a_matrix(names: Sequence[Expr]) -> bool:
    """A covariance such as Σ or σ²I is that of a vector, and c or σ_XY that of two numbers."""
    bases = (node.base if isinstance(node, Scripted) else node for name in names for node in factors_of(name))
    return any(
        isinstance(node, Name) and node.text.lstrip("\\")[0].isupper()
        for base in bases
        for node in walk(base)
    )


def _in_subscript(name: Expr) -> tuple[Expr, ...]:
    """The X and Y of σ_XY."""
    match name:
        case Scripted(Name(r"\mu" | r"\sigma" | r"\rho", accents=()), sub) if sub is not None:
            letters = tuple(node for node in walk(sub) if isinstance(node, Name | Number))
            return letters if all(len(each.text) == 1 and each.text.isupper() for each in letters) else ()
    return ()


def _shown(word: Word) -> str:
    if not word.formula:
        return word.written
    names = subjects_of(word) if word.formula.display else word.formula.clauses
    return "$" + ", ".join(map(to_latex, names)) + "$"
