"""What a description may safely be taken to say."""

from stepcheck.reading.prose import lexicon
from stepcheck.reading.prose.context import Quality
from stepcheck.reading.prose.descriptions import Description
from stepcheck.reading.syntax.tree import Expr, Name, Number, walk

_OF_MATRICES = {
    Quality.IDENTITY,
    Quality.COVARIANCE_MATRIX,
    Quality.SYMMETRIC,
    Quality.SQUARE,
    Quality.DENSITY,
}


def qualities_of(
    found: Description, link: str, others: int, names: list[Expr]
) -> list[tuple[Quality, tuple[Expr, ...]]]:
    """Each quality with its sizes. `link` is the preposition after the description, before `others` formulas."""
    qualities = dict.fromkeys(found.qualities)
    unsafe: set[Quality] = set()
    if found.is_qualified:
        unsafe |= (lexicon.MOMENTS | lexicon.STATISTICS | {Quality.IDENTITY}) - {Quality.COVARIANCE_MATRIX}
    is_matrix = "matri" in "".join(found.noun)
    if others > 1 or link == "between" or (found.is_qualified and (others or not is_matrix)):
        unsafe.add(Quality.COVARIANCE_MATRIX)
    if Quality.VECTOR in qualities or link == "to" or (len(names) > 1 and not is_matrix):
        unsafe.add(Quality.ORTHOGONAL)
    if link in ("given", "under", "conditional", "conditionally") or (
        link == "of" and not others and not found.noun
    ):
        unsafe |= lexicon.MUTUAL
    if is_matrix:
        unsafe |= {Quality.UNIT, Quality.POSITIVE, Quality.NONNEGATIVE, Quality.SCALAR}
    if not found.noun and link in ("with", "under"):  # "constant with respect to x"
        unsafe.add(Quality.CONSTANT)
    kept = [quality for quality in qualities if quality not in unsafe | {Quality.VECTOR, Quality.MATRIX}]
    if any(isinstance(node, Name) and "bar" in node.accents for name in names for node in walk(name)):
        kept = [Quality.SAMPLE_MEAN if quality is Quality.MEAN else quality for quality in kept]
    return [*_shape(found, is_matrix), *((quality, ()) for quality in kept)]


def _shape(found: Description, is_matrix: bool) -> list[tuple[Quality, tuple[Expr, ...]]]:
    sizes = found.sizes
    if len(sizes) == 2:
        is_column = isinstance(sizes[1], Number) and sizes[1].text == "1"
        return [(Quality.VECTOR, sizes[:1]) if is_column else (Quality.MATRIX, sizes)]
    if is_matrix:
        return [(Quality.MATRIX, ())]
    if found.is_row:
        return [(Quality.MATRIX, (Number("1", span=sizes[0].span), *sizes))] if sizes else []
    is_vector = Quality.VECTOR in found.qualities or (bool(sizes) and not set(found.qualities) & _OF_MATRICES)
    return [(Quality.VECTOR, sizes)] if is_vector else []
