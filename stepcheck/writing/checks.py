"""The tables of numerical cross-checks."""

from collections.abc import Sequence

from stepcheck.results.simulation import FALSE_ALARM_RATE, Check, SimulatedSteps
from stepcheck.text import Text, counted, inline
from stepcheck.writing.numbers import number
from stepcheck.writing.page import Block, Bullets, Cell, Mark, Paragraph, Table

FALSE_ALARMS = f"The chance of a false alarm in a whole run is at most {FALSE_ALARM_RATE:g}."
_PRECISIONS = {"identity": "double precision", "high precision": "high precision"}


def check_tables(checks: Sequence[Check]) -> list[Block]:
    simulated = [check for check in checks if check.method == "monte carlo"]
    exact = [check for check in checks if check.method != "monte carlo"]
    return [*([_simulations(simulated)] if simulated else []), *([_identities(exact)] if exact else [])]


def unsimulated_blocks(unsimulated: Sequence[tuple[Text, Text]]) -> list[Block]:
    items = [f"{name}: {why}." for name, why in unsimulated]
    return [Paragraph("These steps about chance were not simulated."), Bullets(items)] if items else []


def simulation_blocks(simulation: SimulatedSteps, every_check: bool) -> list[Block]:
    """For a document: the checks that fail, or all of them, and what they come to."""
    checks = simulation.checks
    failed = {check.name for check in checks if not check.passed}
    shown = [check for check in checks if every_check or check.name in failed]
    total = len({check.name for check in checks})
    outcome = f"{total - len(failed)} of {counted(total, 'simulated step')} agreed. {FALSE_ALARMS}"
    if not checks:
        outcome = "No step was simulated." if simulation.unsimulated else "No step is a claim about chance."
    return [*check_tables(shown), *unsimulated_blocks(simulation.unsimulated), Paragraph(outcome)]


def _simulations(checks: Sequence[Check]) -> Table:
    """The rows of one quantity stand together, and the first names it."""
    rows: list[list[Cell]] = [
        ["" if place else name, check.setting, *_values(check), *_spread(check), _mark(check)]
        for name, group in _by_name(checks).items()
        for place, check in enumerate(group)
    ]
    caption = f"Monte Carlo, with {_samples(checks)} replicates a row."
    if any(check.setting.startswith("$p = ") and r"$, $\Delta = " in check.setting for check in checks):
        caption += r" $\Delta$ is the squared Mahalanobis distance."
    header = ["Quantity", "Setting", "Predicted", "Estimate", "Std. error", "$z$", ""]
    return Table(header, rows, "llrrrr", caption)


def _identities(checks: Sequence[Check]) -> Table:
    """A row for each quantity, with its error in each precision. If one fails, its values are shown."""
    methods = [method for method in _PRECISIONS if any(check.method == method for check in checks)]
    rows: list[list[Cell]] = []
    for name, group in _by_name(checks).items():
        shown = min(group, key=lambda check: check.passed)
        errors: dict[str, Text] = {check.method: _number(check.relative_error, 1) for check in group}
        rows.append([name, *_values(shown), *(errors.get(method, "–") for method in methods), _mark(shown)])
    settings = [f"in {_PRECISIONS[method]}{_settings(checks, method)}" for method in methods]
    caption = f"Computed from first principles, with the worst relative error {' and '.join(settings)}."
    header = [
        "Quantity",
        "Predicted",
        "Computed",
        *(f"Error, {_PRECISIONS[m].split()[0]}" for m in methods),
        "",
    ]
    return Table(header, rows, "lrr" + "r" * len(methods), caption)


def _settings(checks: Sequence[Check], method: str) -> Text:
    settings = dict.fromkeys(check.setting for check in checks if check.method == method and check.setting)
    return f" ({'; '.join(settings)})" if settings else ""


def _by_name(checks: Sequence[Check]) -> dict[str, list[Check]]:
    groups: dict[str, list[Check]] = {}
    for check in checks:
        groups.setdefault(check.name, []).append(check)
    return groups


def _samples(checks: Sequence[Check]) -> str:
    counts = sorted({check.samples for check in checks})
    return f"{counts[0]:,} to {counts[-1]:,}" if len(counts) > 1 else f"{counts[0]:,}"


def _values(check: Check) -> list[Text]:
    return [_number(check.predicted, 4), _number(check.estimate, 4)]


def _spread(check: Check) -> list[Text]:
    z = check.z_score
    return [_number(check.standard_error, 2), inline(f"{z:.2f}") if z and abs(z) < 1e3 else _number(z, 3)]


def _number(value: float | None, digits: int) -> Text:
    return "" if value is None else inline(number(value, digits))


def _mark(check: Check) -> Mark:
    if check.must_differ:
        return Mark("good", "shows the error") if check.passed else Mark("bad", "should differ")
    return Mark("good", "agrees") if check.passed else Mark("bad", "disagrees")
