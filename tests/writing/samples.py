"""Results made by hand, so that the writers are tested apart from the judge."""

from fractions import Fraction

from stepcheck import terms as t
from stepcheck.results.derivation import DerivationResult, ErratumResult, LinkResult, PartResult
from stepcheck.results.document import FileResult, Given, Step, Suggestion
from stepcheck.results.judgement import Counterexample, Judgement, Verdict
from stepcheck.results.simulation import Check, Curve, Figure
from stepcheck.span import Span

p = t.Count("p")
x, y, A = t.vector("x", p), t.vector("y", p), t.matrix("A", p, p)
ONE, ZERO = ((Fraction(1),),), ((Fraction(0),),)

FORM = (x - y).T * A * (x - y)
EXPANDED = x.T * A * x - x.T * A * y - y.T * A * x + y.T * A * y
WRONG = x.T * A * x - 2 * x.T * A * y - y.T * A * y
RIGHT = x.T * A * x - 2 * x.T * A * y + y.T * A * y
MISFIT = t.equal(x * y, y.T * x)

PROVED = Judgement(Verdict.PROVED, trials=6)
REFUTED = Judgement(
    Verdict.REFUTED,
    counterexample=Counterexample(((p, 1),), ((x, ZERO), (y, ONE), (A, ONE)), ONE, ((Fraction(-1),),)),
)
ILL_FORMED = Judgement(Verdict.ILL_FORMED, MISFIT.misfit.problem, misfit=MISFIT.misfit)


def span(line, column=4, end_column=5, cell=None):
    return Span("notes.tex", line, column, line, end_column, cell)


GIVENS = (
    Given("A' = A", "explicit", span(1)),
    Given(r"A \in \mathbb{R}^{p \times p}", "text", span(2)),
    Given(r"x \in \mathbb{R}^{p}", "inferred"),
)
SLIP = Step(
    span(6),
    REFUTED,
    t.equal(EXPANDED, WRONG),
    guilty=span(6, 19, 25),
    excerpt=(r"  &= x'Ax - 2x'Ay - y'Ay \\",),
    givens=GIVENS,
    difference=2 * y.T * A * y,
    suggestion=Suggestion("change the sign of $y'Ay$", t.equal(EXPANDED, RIGHT)),
)
DOCUMENT = FileResult(
    "notes.tex",
    (
        Step(span(5), PROVED, t.equal(FORM, EXPANDED), excerpt=("  &= x'Ax - x'Ay",), givens=GIVENS[1:]),
        SLIP,
        Step(span(7), REFUTED, t.equal(WRONG, RIGHT), excerpt=("  &= x'Ax - 2x'Ay + y'Ay",), echoes=span(6)),
        Step(span(9), ILL_FORMED, MISFIT, excerpt=("xy = y'x",)),
        Step(
            span(11),
            Judgement(Verdict.UNCHECKED, "it holds only if $B$ is symmetric"),
            text=r"\mystery{B} = B'",
            excerpt=(r"$B = B'$",),
            missing_givens=("B' = B",),
        ),
    ),
    GIVENS,
)

CHECKS = (
    Check("$E(U)$", "$p = 3$", "monte carlo", 2.25, 2.2291, True, 0.0152, -1.375, samples=20_000),
    Check("$E(U)$", "$p = 3$", "high precision", 2.25, 2.25, True, relative_error=4e-62, samples=2),
)
FIGURE = Figure(
    "density",
    "The density of $U$.",
    "$U$",
    "density",
    (Curve("proved", "line", (0, 1, 2), (0, 1, 0)), Curve("simulated", "histogram", (0, 1, 2), (0.5, 0.5))),
)
DERIVATION = DerivationResult(
    "square",
    "A quadratic form",
    "The form in $x - y$ has three terms.",
    (t.definite(A), t.Define(t.vector("d", p), x - y)),
    ("$A$ must be symmetric.",),
    (
        PartResult(
            "Expansion",
            (),
            (
                LinkResult(t.equal(FORM, EXPANDED), "multiply out", PROVED),
                LinkResult(t.equal(EXPANDED, RIGHT), "$A$ is symmetric", PROVED, continues=True),
                LinkResult(None, "Limits pass through sums.", Judgement(Verdict.ASSUMED, "Slutsky")),
            ),
        ),
    ),
    (
        ErratumResult(
            "line 6",
            "error",
            "The last sign is wrong.",
            LinkResult(t.equal(EXPANDED, WRONG), "", REFUTED),
            LinkResult(t.equal(EXPANDED, RIGHT), "", PROVED),
        ),
    ),
    CHECKS,
    (FIGURE,),
)


def document_saying(text):
    """A checked document with `text` in every place that an author's text can reach."""
    name = t.scalar(text)
    place = Span(text, 1, 1, 1, 4)
    example = Counterexample((), ((name, ONE),), ONE, ZERO, (text, f"${text}$"))
    statement = t.equal(name, name**2)
    given = (Given(text, "text", place),)
    wrong = Step(
        place,
        Judgement(Verdict.REFUTED, counterexample=example),
        statement,
        text,
        excerpt=(text,),
        givens=given,
        notes=(text,),
        difference=name,
        suggestion=Suggestion(text, statement),
        missing_givens=(text,),
    )
    unread = Step(place, Judgement(Verdict.UNCHECKED, text), text=text, excerpt=(text,))
    return FileResult(text, (wrong, unread), given)
