"""A statement and the grounds of its verdict, as parts of a page."""

from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction

from stepcheck import terms as t
from stepcheck.results.judgement import Counterexample, Judgement, Value, Verdict
from stepcheck.terms.printing import size_latex
from stepcheck.text import Text, counted, inline, listed, sentence
from stepcheck.writing.numbers import matrix
from stepcheck.writing.page import Block, Details, Mark, Paragraph, Row, Table

_LONGEST_CONTEXT = 80


def statement_row(
    statement: t.Statement,
    reason: Text = "",
    mark: Mark | None = None,
    below: Sequence[Block] = (),
    continues: bool = False,
) -> Row:
    """A statement as a row. With `continues` its left side is left out, as the row above ends with it."""
    left, sign, right = statement.sides()
    return Row("" if continues else left, sign, right, reason, mark, below)


def grounds(judgement: Judgement) -> list[Block]:
    """Why it is not simply proved, with the counterexample or the shapes."""
    has_reason = judgement.why and judgement.misfit is None
    return [*([Paragraph(sentence(judgement.why))] if has_reason else []), *evidence(judgement)]


def evidence(judgement: Judgement) -> list[Block]:
    if judgement.misfit is not None:
        return [Paragraph(shapes(judgement.misfit), lead="Shapes:")]
    if judgement.counterexample is not None:
        return _counterexample(judgement.counterexample, is_final=judgement.verdict.is_wrong)
    return []


def complaint(statement: t.Statement | None, judgement: Judgement) -> Text:
    """What is the matter with a step, in a few words."""
    if judgement.verdict is Verdict.ILL_FORMED:
        return "the shapes do not fit" if judgement.misfit else judgement.why
    if judgement.verdict is not Verdict.REFUTED or judgement.why:
        return judgement.why
    match None if statement is None else t.unquantified(statement):
        case t.Relation(_, "=", _) | t.Define():
            return "the two sides are not equal"
        case t.Relation():
            return "the inequality can fail"
        case t.Proportional():
            return "the two sides are not proportional"
        case t.Distributed():
            return "it does not have this law"
        case t.Implies():
            return "the conclusion does not follow"
        case t.Iff():
            return "the two statements are not equivalent"
    return "the step is false"


def unfolded(statement: t.Statement | None, judgement: Judgement, blocks: Sequence[Block]) -> Details:
    """The case against a wrong step, which a browser can fold away under the complaint."""
    return Details(sentence(complaint(statement, judgement))[:-1], blocks, unfolded=True, titled=False)


def tally(verdicts: Sequence[Verdict]) -> Text:
    """A sentence such as "13 steps: 12 proved, 1 refuted"."""
    steps, counts = counted(len(verdicts), "step"), Counter(verdicts)
    kinds = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in Verdict if counts[verdict])
    return f"{steps}: {kinds}." if kinds else f"{steps}."


def formulas(nodes: Iterable[object]) -> Text:
    """Several statements in one line of text."""
    return "; ".join(map(inline, nodes))


def shapes(misfit: t.ShapeError) -> Text:
    sizes = listed([f"{inline(part)} is {_shape(part.shape)}" for part in dict.fromkeys(misfit.parts)])
    is_shown = not isinstance(misfit.node, t.Statement) and len(str(misfit.node)) <= _LONGEST_CONTEXT
    place = f" (in {inline(misfit.node)})" if is_shown else ""
    return f"{sizes}, but {misfit.problem}{place}." if sizes else f"{misfit.problem}{place}."


def _shape(shape: t.Shape) -> Text:
    if shape.is_scalar:
        return "a scalar"
    rows, cols = (f"({size_latex(size)})" if size.is_sum else size_latex(size) for size in shape)
    return inline(rf"{rows} \times {cols}")


def _counterexample(example: Counterexample, is_final: bool) -> list[Block]:
    chosen = [f"{name} = {size}" for name, size in example.sizes]
    chosen += [f"{name} = {matrix(value)}" for name, value in example.values]
    lead = "Counterexample:" if is_final else "As read, it fails at:"
    blocks: list[Block] = [Paragraph(", ".join(map(inline, chosen)), lead)] if chosen else []
    blocks += [Paragraph(sentence(remark)) for remark in example.remarks]
    if example.left is not None and example.right is not None:
        left, right = _value(example.left), _value(example.right)
        blocks.append(Paragraph(f"{left} on the left, {right} on the right", lead="Values:"))
    return blocks


def _value(value: Value) -> Text:
    """Arithmetic on decimals comes to a decimal, which is easier to read than its fraction."""
    match value:
        case ((Fraction() as entry,),) if _is_decimal(entry):
            return inline(f"{Decimal(entry.numerator) / entry.denominator:f}")
    return inline(matrix(value))


def _is_decimal(entry: Fraction) -> bool:
    return entry.denominator > 1000 and 10**12 % entry.denominator == 0 and abs(entry) < 10**9


_MEANINGS = {
    Verdict.PROVED: "true for every size and every value that the givens allow, by symbolic argument",
    Verdict.REFUTED: "false, with a counterexample that satisfies the givens",
    Verdict.ILL_FORMED: "the shapes do not fit, or the formula is miswritten",
    Verdict.SUPPORTED: "no proof was found, but it held on every numeric trial",
    Verdict.ASSUMED: "a definition, a condition or a cited theorem: recorded, not checked",
    Verdict.UNCHECKED: "not decided, for the reason given: it may well be right",
}


def legend(verdicts: Iterable[Verdict]) -> list[Block]:
    """The key to those that occur."""
    seen = set(verdicts)
    rows = [(Mark.of(verdict), meaning) for verdict, meaning in _MEANINGS.items() if verdict in seen]
    return [Table(["Mark", "Meaning"], rows)] if rows else []
