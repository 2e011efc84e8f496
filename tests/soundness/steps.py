"""The true steps of the bundled derivations, the labelled cases and the tests of the prover, as terms."""

import json
from functools import partial
from pathlib import Path

import derivations
from stepcheck.reading import check
from tests.proof.test_laws import PREAMBLE, laws
from tests.soundness.pairs import Pair, mutant

CASES = Path(__file__).parents[1] / "cases"


def mutants_of_true_steps(seeds):
    """A label and a maker for each."""
    labelled = [
        (f"{name}, seed {seed}", step)
        for name, step in (*_of_derivations(), *_of_cases(), *_of_laws())
        for seed in seeds
    ]
    return [(label, partial(mutant, step, label)) for label, step in labelled]


def _of_derivations():
    for name in derivations.NAMES:
        derivation = derivations.load(name)
        for number, link in enumerate([*derivation.links, *(each.corrected for each in derivation.errata)]):
            if link.statement is not None and link.theorem is None:
                givens = [*link.givens, *(lemma.conclusion for lemma in link.lemmas)]
                yield f"{name} {number}", Pair(link.statement, givens)


def cases():
    for path in sorted(CASES.glob("*.jsonl")):
        yield from map(json.loads, path.read_text(encoding="utf-8").splitlines())


def _of_cases():
    for case in cases():
        if case["expect"] == "true":
            yield from _read(case["id"], case["given"], case["claim"])


def _of_laws():
    for law in laws():
        yield from _read(law.id, *law.values)


def _read(name, givens, claim):
    [step] = check(rf"\[ {claim} \]", givens, PREAMBLE).steps
    if step.statement is not None:
        yield name, Pair(step.statement, list(step.judgement.used))
