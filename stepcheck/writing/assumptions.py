"""What a derivation takes for granted: shapes, hypotheses, definitions and side conditions."""

from collections.abc import Iterable, Sequence

from stepcheck import terms as t
from stepcheck.results.derivation import DerivationResult
from stepcheck.terms.latex import size_latex
from stepcheck.writing.judgement import formulas
from stepcheck.writing.page import Block, Bullets, Details, Formulas, Latex, Paragraph, Text, inline
from stepcheck.writing.text import listed


def assumptions(result: DerivationResult) -> list[Block]:
    local = [given for part in result.parts for given in part.givens]
    claims = [link.statement for link in result.links if link.statement is not None]
    blocks: list[Block] = []
    if shapes := _shapes([*result.givens, *local, *claims]):
        blocks.append(Paragraph(shapes))
    blocks += local_givens(result.givens)
    conditions = list(result.side_conditions)
    presumed = dict.fromkeys(each for link in result.links for each in link.judgement.side_conditions)
    if unsaid := [each for each in presumed if each not in result.givens]:
        conditions.append(f"By what they write, the steps presume {formulas(unsaid)}.")
    return (
        [*blocks, Details("Side conditions", [Bullets(conditions)], unfolded=True)] if conditions else blocks
    )


def local_givens(givens: Sequence[t.Statement]) -> list[Block]:
    """The hypotheses in a sentence, and the definitions displayed."""
    defined = t.definitions(givens)
    hypotheses = [given for given in givens if not isinstance(given, t.Define)]
    # What is supposed of a defined name comes after its definition.
    later = [given for given in hypotheses if any(name in defined for name in t.free_names(given))]
    before = _supposed([given for given in hypotheses if given not in later])
    if not defined:
        return [Paragraph(f"Suppose that {before}.")] if before else []
    return [
        Paragraph(f"Suppose that {before}, and define" if before else "Define"),
        Formulas([str(definition) for definition in defined.values()]),
        *([Paragraph(f"and suppose that {_supposed(later)}.")] if later else []),
    ]


def _supposed(givens: Sequence[t.Statement]) -> Text:
    has_commas = any(isinstance(given, t.ForAll | t.Independent) for given in givens)
    return formulas(givens) if has_commas else listed([inline(given) for given in givens])


def _shapes(statements: Sequence[t.Statement]) -> Text:
    """The vectors and matrices that are not defined from others, and the sizes that are left free."""
    defined = t.definitions(statements)
    parts = [part for statement in statements for part in t.walk(statement)]
    members: dict[t.Node, t.Node] = {
        part.family: part for part in reversed(parts) if isinstance(part, t.Member)
    }
    names = dict.fromkeys(part for part in parts if part not in defined)
    by_shape: dict[t.Shape, list[str]] = {}
    for name in names:
        if isinstance(name, t.Var | t.Family) and not name.size.is_scalar:
            by_shape.setdefault(name.size, []).append(str(members.get(name, name)))
    spaces = [inline(rf"{', '.join(group)} \in {_space(shape)}") for shape, group in by_shape.items()]
    sizes = _size_letters(by_shape, names)
    words = [f"Here {listed(spaces)}."] if spaces else []
    if sizes:
        verb = "is any positive integer" if len(sizes) == 1 else "are any positive integers"
        words.append(f"The size{'s' * (len(sizes) > 1)} {listed(sizes)} {verb} that the conditions allow.")
    return " ".join(words)


def _size_letters(shapes: Iterable[t.Shape], names: Iterable[t.Node]) -> list[Text]:
    letters = [
        letter.name for shape in shapes for size in shape for letter in sorted(size.free_symbols, key=str)
    ]
    letters += [name.name for name in names if isinstance(name, t.Count)]
    return [inline(t.Count(letter)) for letter in dict.fromkeys(letters)]


def _space(shape: t.Shape) -> Latex:
    sizes = [shape.rows] if shape.cols is t.ONE else shape
    return r"\mathbb{R}^{" + r" \times ".join(map(size_latex, sizes)) + "}"
