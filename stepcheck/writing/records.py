"""Results as JSON. Mathematics is LaTeX, and the entries of a counterexample are strings such as "-1/2"."""

import json
from collections.abc import Sequence
from math import isfinite
from typing import Any

import click

from stepcheck.results.derivation import DerivationResult, ErratumResult, LinkResult
from stepcheck.results.document import FileResult, Given, Step
from stepcheck.results.judgement import Counterexample, Judgement, Value
from stepcheck.results.simulation import Check, SimulatedSteps
from stepcheck.span import Span
from stepcheck.terms import ShapeError
from stepcheck.writing.numbers import exact_text

Record = dict[str, Any]


def print_json(record: object) -> None:
    """Print it in ASCII, so that no character of a document reaches a terminal unescaped."""
    click.echo(json.dumps(record, indent=2, allow_nan=False))


def check_record(files: Sequence[FileResult]) -> Record:
    return {"files": [_file(file) for file in files]}


def verification_record(results: Sequence[DerivationResult]) -> Record:
    return {"derivations": [_derivation(result) for result in results]}


def step_record(step: Step) -> Record:
    suggestion = step.suggestion and {
        "description": step.suggestion.description,
        "statement": str(step.suggestion.statement),
    }
    return (
        _span(step.span)
        | judgement_record(step.judgement)
        | _present(
            text=step.text,
            rule=step.rule,
            statement=_latex(step.statement),
            guilty=step.guilty and _span(step.guilty),
            givens=[_given(given) for given in step.givens],
            missing_givens=list(step.missing_givens),
            notes=list(step.notes),
            difference=_latex(step.difference),
            suggestion=suggestion,
            echoes=step.echoes and _span(step.echoes),
        )
    )


def judgement_record(judgement: Judgement) -> Record:
    return {"verdict": judgement.verdict.value} | _present(
        reason=judgement.why,
        counterexample=judgement.counterexample and _counterexample(judgement.counterexample),
        misfit=judgement.misfit and _misfit(judgement.misfit),
        side_conditions=list(map(str, judgement.side_conditions)),
        trials=judgement.trials,
        rules=list(judgement.rules),
        axioms=list(judgement.axioms),
    )


def _present(**fields: object) -> Record:
    return {key: value for key, value in fields.items() if value}


def _latex(node: object) -> str:
    return "" if node is None else str(node)


def _span(span: Span) -> Record:
    return _present(**span._asdict())


def _given(given: Given) -> Record:
    return {"statement": given.latex, "origin": given.origin} | (_span(given.span) if given.span else {})


def _file(file: FileResult) -> Record:
    steps = [step_record(step) for step in file.steps]
    others = _present(givens=[_given(given) for given in file.givens], error=file.error)
    return (
        {"path": file.path, "steps": steps}
        | others
        | (_simulation(file.simulation) if file.simulation else {})
    )


def _counterexample(example: Counterexample) -> Record:
    return {
        "sizes": {str(name): size for name, size in example.sizes},
        "values": {str(name): _value(value) for name, value in example.values},
    } | _present(left=_value(example.left), right=_value(example.right), remarks=list(example.remarks))


def _value(value: Value | None) -> list[list[str]]:
    return [[exact_text(entry) for entry in row] for row in value or ()]


def _misfit(misfit: ShapeError) -> Record:
    parts = [{"expression": str(part), "shape": list(map(str, part.shape))} for part in misfit.parts]
    return {"problem": misfit.problem, "expression": str(misfit.node), "parts": parts}


def _derivation(result: DerivationResult) -> Record:
    return {
        "name": result.name,
        "title": result.title,
        "statement": result.statement,
        "passed": result.exit_status == 0,
        "givens": list(map(str, result.givens)),
        "side_conditions": list(result.side_conditions),
        "steps": [{"part": part.title} | _link(link) for part in result.parts for link in part.links],
        **_simulation(SimulatedSteps(result.checks, result.unsimulated)),
        "errata": [_erratum(erratum) for erratum in result.errata],
    }


def _link(link: LinkResult) -> Record:
    written = _present(statement=_latex(link.statement), justification=link.reason, place=link.place)
    return written | judgement_record(link.judgement)


def _erratum(erratum: ErratumResult) -> Record:
    return {
        "place": erratum.place,
        "kind": erratum.kind,
        "explanation": erratum.explanation,
        "confirmed": erratum.is_confirmed,
        "written": _link(erratum.written),
        "corrected": _link(erratum.corrected),
    } | _present(flagged_at=erratum.flagged_at, needs_reader=erratum.needs_reader)


def _simulation(simulation: SimulatedSteps) -> Record:
    return {
        "checks": [_check(check) for check in simulation.checks],
        "unsimulated": [{"name": name, "reason": why} for name, why in simulation.unsimulated],
    }


def _check(check: Check) -> Record:
    fields = {
        key: None if isinstance(value, float) and not isfinite(value) else value
        for key, value in vars(check).items()
        if key != "span"
    }
    return fields | {"passed": bool(check.passed)} | (_span(check.span) if check.span else {})
