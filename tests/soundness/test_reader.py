"""Steps with their text damaged at random still get an answer, and never an internal fault."""

import re
from random import Random

from stepcheck.reading import check
from tests.soundness.steps import cases

_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|\S")
_STRAYS = [
    *"{}()[]^_'|&,=<-0/!",
    r"\\",
    r"\frac",
    r"\left(",
    r"\sum",
    r"\int",
    r"\partial",
    r"\dots",
    "^{-1}",
]


def damaged(text, random):
    spans = [match.span() for match in _TOKEN.finditer(text)]
    start, end = random.choice(spans)
    other = text[slice(*random.choice(spans))]
    new = random.choice(("", other, f"{other} {text[start:end]}", random.choice(_STRAYS)))
    return f"{text[:start]} {new} {text[end:]}"


def faults_in(seeds):
    every = list(cases())
    for random in map(Random, seeds):
        case = random.choice(every)
        lines = [*(case["given"] if random.random() < 0.8 else ()), case["claim"]]
        place = random.choice((-1, -1, random.randrange(len(lines))))
        lines[place] = damaged(lines[place], random)
        document = "".join(f"% given: {given}\n" for given in lines[:-1]) + rf"\[ {lines[-1]} \]"
        for step in check(document, name="damaged.tex").steps:
            if "stepcheck failed" in step.judgement.why:
                yield document, step.judgement.why


def test_damaged_cases_cause_no_fault():
    assert not list(faults_in(range(150)))
