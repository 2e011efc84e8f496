"""What a sentence says of a matrix and a family together: "X has rows x_i'", "A has eigenvalues λ_i"."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from stepcheck.reading.latex.source.document import Formula
from stepcheck.reading.latex.syntax.tree import Expr, Group, Name, Scripted, Transpose
from stepcheck.reading.prose.context import Quality, Said
from stepcheck.reading.prose.descriptions import text_at
from stepcheck.reading.prose.names import subjects_of
from stepcheck.reading.prose.sentences import Word

_LINES = {"row": Quality.ROWS, "rows": Quality.ROWS, "column": Quality.COLUMNS, "columns": Quality.COLUMNS}
_OTHER_SENSES = ("vector", "vectors", "space", "rank", "sum", "sums", "mean", "means", "wise")
_ORTHONORMAL = ("orthonormal", "normalized", "normalised", "unit")
_ONLY_SOME = frozenset(("distinct", "nonzero", "zero", "largest", "smallest", "leading", "top", "first"))
_REACH = 8
DESCENDING = ", the greatest first"


def families_of_matrices(words: Sequence[Word]) -> Iterator[tuple[Formula, Said]]:
    """The subject is the family, and `of` holds the matrix, and then any orthonormal eigenvectors."""
    for place, word in enumerate(words):
        if word.text in _LINES and text_at(words, place + 1) not in _OTHER_SENSES:
            quality = _LINES[word.text]
        elif word.text == "eigenvalues" and _ONLY_SOME.isdisjoint(
            each.text for each in words[max(place - 3, 0) : place]
        ):
            quality = Quality.EIGENVALUES
        else:
            continue
        family, matrix = _family_near(words, place), _matrix_near(words, place)
        if family is None or (matrix is None and quality is Quality.EIGENVALUES):
            continue
        host = words[(matrix or family)[0]]
        of = (matrix[1], *_eigenvectors(words)) if matrix else ()
        if host.formula:
            yield (
                host.formula,
                Said(
                    (family[1],),
                    quality,
                    host.span,
                    word.text + _order(words[family[0]]),
                    _count(words[family[0]]),
                    of,
                ),
            )


def _nearest(words: Sequence[Word], place: int, reach: int) -> list[int]:
    """The places of the formulas around a word, those after it first."""
    places = (at for at in range(max(place - reach, 0), min(place + reach, len(words))) if words[at].formula)
    return sorted(places, key=lambda at: abs(at - place) + 2 * (at < place))


def _family_near(words: Sequence[Word], place: int) -> tuple[int, Expr] | None:
    for at in _nearest(words, place, _REACH):
        for subject in subjects_of(words[at])[:1]:
            member = subject.base if isinstance(subject, Transpose) else subject
            match member:
                case Scripted(Name(), sub, sup) if sub or isinstance(sup, Group):
                    return at, member
    return None


def _matrix_near(words: Sequence[Word], place: int) -> tuple[int, Expr] | None:
    """The one after "of", or else the last one before the word."""
    following = [at for at in _nearest(words, place, _REACH) if "of" in (w.text for w in words[place:at])]
    earlier = [at for at in _nearest(words, place, len(words)) if at < place]
    for at in (*following, *earlier):
        for subject in subjects_of(words[at])[:1]:
            if isinstance(subject, Name) and subject.text.lstrip("\\")[0].isupper():
                return at, subject
            if at in following and not isinstance(subject, Scripted) and words[at - 1].text == "of":
                return None
    return None


def _eigenvectors(words: Sequence[Word]) -> tuple[Expr, ...]:
    for place, word in enumerate(words):
        is_orthonormal = any(each.text in _ORTHONORMAL for each in words[max(place - 3, 0) : place])
        if word.text == "eigenvectors" and is_orthonormal and (found := _family_near(words[place:], 0)):
            return (found[1],)
    return ()


def _order(word: Word) -> str:
    clauses = word.formula.clauses if word.formula else ()
    signs = [relation.sign for clause in clauses for relation in clause.chain.relations]
    return DESCENDING if len(signs) > 1 and set(signs) <= {">", r"\ge"} else ""


def _count(word: Word) -> tuple[Expr, ...]:
    """The n of a list that ends in λ_n."""
    sides = [side for clause in word.formula.clauses for side in clause.chain.sides] if word.formula else []
    items = [item for side in sides for item in (side.items if isinstance(side, Group) else (side,))]
    lasts = [item.sub for item in items if isinstance(item, Scripted)][1:]
    return tuple(last for last in lasts[-1:] if last)
