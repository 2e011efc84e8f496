"""The tables of numerical cross-checks."""

from collections.abc import Sequence

from stepcheck.results.simulation import Check
from stepcheck.writing.numbers import number
from stepcheck.writing.page import Block, Cell, Mark, Table, Text, inline

_EXACT = {"identity": "Identities, in double precision", "high precision": "In high precision"}


def check_tables(checks: Sequence[Check]) -> list[Block]:
    tables: list[Block] = []
    if simulated := [check for check in checks if check.method == "monte carlo"]:
        caption = f"Monte Carlo, with {_samples(simulated)} replicates a row"
        tables.append(_table(simulated, ["Predicted", "Estimate", "Std. error", "$z$"], caption))
    for method, caption in _EXACT.items():
        if exact := [check for check in checks if check.method == method]:
            figures = ["Predicted", "Computed", "Rel. error"]
            tables.append(_table(exact, figures, f"{caption}, the worst case of each"))
    return tables


def _table(checks: Sequence[Check], figures: Sequence[Text], caption: Text) -> Table:
    """A setting that all rows share is said once, in the caption."""
    rows = _rows(checks)
    if len({check.setting for check in checks}) > 1:
        return Table(["Quantity", "Setting", *figures, ""], rows, "ll" + "r" * len(figures), f"{caption}.")
    rows = [[name, *rest] for name, _, *rest in rows]
    return Table(
        ["Quantity", *figures, ""], rows, "l" + "r" * len(figures), f"{caption}: {checks[0].setting}."
    )


def _samples(checks: Sequence[Check]) -> str:
    counts = sorted({check.samples for check in checks})
    return f"{counts[0]:,}" + f" to {counts[-1]:,}" * (len(counts) > 1)


def _rows(checks: Sequence[Check]) -> list[list[Cell]]:
    """The rows of one quantity stand together, and the first names it."""
    by_name: dict[str, list[Check]] = {}
    for check in checks:
        by_name.setdefault(check.name, []).append(check)
    return [
        ["" if place else name, check.setting, *_figures(check), _mark(check)]
        for name, group in by_name.items()
        for place, check in enumerate(group)
    ]


def _figures(check: Check) -> list[Text]:
    values = [_number(check.predicted, 4), _number(check.estimate, 4)]
    if check.method != "monte carlo":
        return [*values, _number(check.relative_error, 1)]
    z = check.z_score
    return [
        *values,
        _number(check.standard_error, 2),
        inline(f"{z:.2f}") if z and abs(z) < 1e3 else _number(z, 3),
    ]


def _number(value: float | None, digits: int) -> Text:
    return "" if value is None else inline(number(value, digits))


def _mark(check: Check) -> Mark:
    if check.must_differ:
        return Mark("good", "differs, as it should") if check.passed else Mark("bad", "should differ")
    return Mark("good", "agrees") if check.passed else Mark("bad", "disagrees")
