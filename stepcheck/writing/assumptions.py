"""What a derivation takes for granted: shapes, hypotheses, definitions and side conditions."""

from collections.abc import Iterable, Sequence

from stepcheck import terms as t
from stepcheck.results.derivation import DerivationResult
from stepcheck.terms.printing import size_latex
from stepcheck.text import Latex, Text, inline, listed, sentence
from stepcheck.writing.mathematics.breaking import width
from stepcheck.writing.mathematics.tree import parse
from stepcheck.writing.page import Block, Bullets, Details, Formulas, Paragraph

_WIDEST_INLINE = 11.0


def assumptions(result: DerivationResult) -> list[Block]:
    shapes = _shapes(_free_parts(result))
    blocks = [*([Paragraph(shapes)] if shapes else []), *local_givens(result.givens)]
    conditions = list(result.side_conditions)
    presumed = dict.fromkeys(each for link in result.links for each in link.judgement.side_conditions)
    if unsaid := [each for each in presumed if each not in result.givens]:
        conditions.append(f"By what they write, the steps presume {_supposed(unsaid)}.")
    if conditions:
        blocks.append(Details("Side conditions", [Bullets(conditions)], unfolded=True))
    return blocks


def local_givens(givens: Sequence[t.Statement], above: Sequence[t.Statement] = ()) -> list[Block]:
    """The hypotheses in a sentence, and the definitions displayed. Those made `above` are only named."""
    definitions = t.definitions(givens)
    latest = {each.name: each for each in above if isinstance(each, t.Define)}
    kept = [inline(each.sides()[0]) for name, each in definitions.items() if latest.get(name) == each]
    new = {name: str(each) for name, each in definitions.items() if latest.get(name) != each}
    hypotheses = [given for given in givens if not isinstance(given, t.Define)]
    # What is supposed of a defined name comes after its definition.
    later = [given for given in hypotheses if any(name in new for name in t.free_names(given))]
    earlier = [given for given in hypotheses if given not in later]
    clauses = [*_clause("keep {} as above", listed(kept)), *_clause("suppose that {}", _supposed(earlier))]
    after = _clause("suppose that {}", _supposed(later))
    formulas = list(new.values())
    if _fit_in_a_sentence(formulas):
        defining = _clause("define {}", listed(list(map(inline, formulas))))
        words = listed([*clauses, *defining, *after], last=", and ")
        return [Paragraph(sentence(words))] if words else []
    opening = Paragraph(sentence(listed([*clauses, "define"], last=", and ")).removesuffix("."))
    return [opening, Formulas(formulas), *(Paragraph(f"and {each}.") for each in after)]


def _fit_in_a_sentence(formulas: Sequence[Latex]) -> bool:
    is_tall = any(command in formula for formula in formulas for command in (r"\frac", r"\begin"))
    return not is_tall and sum(width(parse(formula)) for formula in formulas) <= _WIDEST_INLINE


def _clause(frame: str, subject: Text) -> list[Text]:
    """The frame filled with the subject, or nothing if the subject is empty."""
    return [frame.format(subject)] if subject else []


def _supposed(givens: Sequence[t.Statement]) -> Text:
    members = _members([part for given in givens for part in t.walk(given)])

    def worded(given: t.Statement) -> Text:
        match given:
            case t.ForAll(body, index, first, last):
                return f"{worded(body)} for " + inline(rf"{index} = {first}, \dots, {last}")
            case t.Independent((_, _, *_) as subjects, ()):
                names = [inline(members.get(subject, subject)) for subject in subjects]
                opening = "all the " if any(each in members for each in subjects) else ""
                return f"{opening}{listed(names)} are independent"
        return inline(given)

    items = [worded(given) for given in givens]
    has_commas = any(isinstance(given, t.ForAll | t.Independent) for given in givens)
    return "; ".join(items) if has_commas else listed(items)


def _members(parts: Sequence[t.Node]) -> dict[t.Node, t.Node]:
    """The first member of each family, which shows the author's own index letter."""
    return {part.family: part for part in reversed(parts) if isinstance(part, t.Member)}


def _free_parts(result: DerivationResult) -> list[t.Node]:
    """Every part of every statement, but the names that are defined where they occur."""
    found: list[t.Node] = []
    for part in result.parts:
        givens = (*result.givens, *part.givens)
        defined = t.definitions(givens)
        claims = [link.statement for link in part.links if link.statement is not None]
        found += [
            node for statement in (*givens, *claims) for node in t.walk(statement) if node not in defined
        ]
    return found


def _shapes(parts: Sequence[t.Node]) -> Text:
    """The vectors and matrices among them, and the sizes that are left free."""
    members, names = _members(parts), dict.fromkeys(parts)
    by_shape: dict[t.Shape, list[str]] = {}
    for name in names:
        if isinstance(name, t.Var | t.Family) and not name.size.is_scalar:
            by_shape.setdefault(name.size, []).append(str(members.get(name, name)))
    spaces = [inline(rf"{', '.join(sorted(group))} \in {_space(shape)}") for shape, group in by_shape.items()]
    sizes = _size_letters(by_shape, names)
    noun = "sizes" if len(sizes) > 1 else "size"
    for_any = f"for any {noun} {listed(sizes)} that the conditions allow"
    if not spaces:
        return f"The steps are judged {for_any}." if sizes else ""
    return f"Here {listed(spaces)}, {for_any}." if sizes else f"Here {listed(spaces)}."


def _size_letters(shapes: Iterable[t.Shape], names: Iterable[t.Node]) -> list[Text]:
    letters = [letter.name for shape in shapes for size in shape for letter in sorted(size.letters, key=str)]
    letters += [name.name for name in names if isinstance(name, t.Count)]
    return [inline(t.Count(letter)) for letter in dict.fromkeys(letters)]


def _space(shape: t.Shape) -> Latex:
    sizes = [shape.rows] if shape.cols is t.ONE else shape
    return r"\mathbb{R}^{" + r" \times ".join(map(size_latex, sizes)) + "}"
