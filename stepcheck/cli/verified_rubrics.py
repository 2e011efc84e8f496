"""What `grade` and `report --marking` share: the way from a name or a file to verified rubrics."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from stepcheck.cli.verifying import choose
from stepcheck.grading.rubrics.building import rubric_from, rubric_from_file
from stepcheck.grading.rubrics.question import Rubric
from stepcheck.grading.rubrics.verifying import UnsoundRubric
from stepcheck.writing.derivation import link_chain
from stepcheck.writing.render.terminal import show


def verified_rubrics(names: Sequence[str]) -> list[Rubric]:
    """Load and verify the named rubrics, or all the bundled ones. A wrong step is shown and refused."""
    files = [name for name in names if _is_rubric_file(name)]
    others = [name for name in names if name not in files]
    try:
        derived = [rubric_from(each.derivation) for each in choose(others)] if others or not files else []
        return [*derived, *(rubric_from_file(Path(name)) for name in files)]
    except UnsoundRubric as error:
        show([link_chain([error.link])], err=True)
        raise


def _is_rubric_file(name: str) -> bool:
    path = Path(name)
    is_derivation = path.suffix.lower() == ".py" or name in import_module("derivations").NAMES
    return not is_derivation and (bool(path.suffix) or path.exists())
