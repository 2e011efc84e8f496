"""Which of a checked document's steps are simulated. A misreading must not become an accusation."""

from dataclasses import replace

from numeric.step_simulation.joint_law import parts_about_chance
from numeric.step_simulation.steps import ClaimedStep, simulate_steps
from stepcheck import terms as t
from stepcheck.judge import judge
from stepcheck.results.document import FileResult, Step
from stepcheck.results.judgement import Verdict
from stepcheck.results.simulation import DEFAULT_SAMPLES


def simulate_file(
    file: FileResult, seed: int = 0, samples: int = DEFAULT_SAMPLES, among: int = 1
) -> FileResult:
    steps = [
        ClaimedStep(f"{_place(step)}: ${step.statement}$", step.statement, step.judgement.used, step.span)
        for step in file.steps
        if step.statement is not None and _is_surely_read(step, step.statement)
    ]
    return replace(file, simulation=simulate_steps(steps, seed, samples, among))


def _place(step: Step) -> str:
    return f"Cell {step.span.cell}, line {step.line}" if step.span.cell else f"Line {step.line}"


def _is_surely_read(step: Step, claim: t.Statement) -> bool:
    if step.verdict in (Verdict.PROVED, Verdict.REFUTED):
        return True
    givens = step.judgement.used
    if step.verdict is Verdict.ASSUMED or step.missing_givens:
        return False
    if not parts_about_chance(claim, t.definitions(givens)) or not _has_no_unknown(claim, givens):
        return False
    # If the judges refute what is still unchecked, the reader has found a reason not to accuse.
    return not judge(claim, givens).verdict.is_wrong


def _has_no_unknown(claim: t.Statement, givens: tuple[t.Statement, ...]) -> bool:
    """Whether each random name has a law, and each other name is in a law or on both sides.

    A name that is not, such as the s of a t statistic, most often stands for something that was not read.
    """
    defined = t.definitions(givens)
    laws = [given for given in givens if isinstance(t.unquantified(given), t.Distributed)]
    while isinstance(claim, t.ForAll | t.ForEvery | t.Implies):
        claim = claim.conclusion if isinstance(claim, t.Implies) else claim.body
    if not isinstance(claim, t.Relation | t.Distributed):
        return False
    left, right = (set(t.underlying_names(side, defined)) for side in claim.children[:2])
    unknown = (left ^ right) | ((left | right) & set(t.random_names(givens)))
    unknown -= {*defined, *(name for law in laws for name in t.underlying_names(law, defined))}
    return all(isinstance(name, t.Count | t.Index) for name in unknown)
