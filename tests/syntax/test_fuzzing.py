"""No text makes the reader fail, lose a place, or let a control character through."""

from pathlib import Path
from random import Random

import pytest

from stepcheck import check
from stepcheck.reading.latex.source.loading import parse_document
from stepcheck.reading.latex.syntax.printing import to_latex
from stepcheck.reading.latex.syntax.tree import walk
from stepcheck.reading.prose.contexts import contexts
from stepcheck.writing.findings import describe
from tests.syntax.soup import damaged, document

SOUND = (Path(__file__).parents[2] / "examples" / "slip.tex").read_text()


@pytest.mark.parametrize("name", ["a.tex", "a.md", "a.rst"])
def test_every_part_of_any_text_has_a_place_in_it(name):
    for seed in range(1500):
        text = document(Random(seed))
        read = parse_document(text, name)
        contexts(read)
        for clause in (clause for item in read.items for clause in getattr(item, "clauses", ())):
            assert to_latex(clause).isprintable(), text
            assert all(1 <= node.span.line <= text.count("\n") + 1 for node in walk(clause)), text


def test_any_text_is_checked_without_a_fault():
    for seed in range(240):
        random = Random(seed)
        text = document(random) if seed % 4 else damaged(random, SOUND)
        for step in check(text.replace("~", "\x1b"), name=random.choice(["a.tex", "a.md"])).steps:
            assert "stepcheck failed" not in step.judgement.why, text
            assert "\x1b" not in describe(step), text
