"""`stepcheck verify`."""

import sys

import click

from stepcheck.cli import verifying
from stepcheck.cli.conventions import format_option, samples_option, seed_option, worst_status


@click.command("verify")
@verifying.names_argument
@seed_option
@samples_option
@format_option
def command(names: tuple[str, ...], seed: int, samples: int, form: str) -> None:
    """Prove derivations for every dimension and cross-check them by simulation.

    With no NAME, verifies all the bundled derivations and prints a table. With names, or Python files of
    your own, prints every step. A file is run as Python, so give only files that you trust.

    Exits with 1 if a step is wrong, a simulation disagrees or an erratum is no longer refuted, and with 3
    if a step is unchecked.
    """
    with verifying.verified(verifying.choose(names), seed, samples) as results:
        if form == "json":
            from stepcheck.writing.records import print_json, verification_record

            print_json(verification_record(results))
        else:
            from stepcheck.writing.verification import show_verification

            show_verification(results, every_step=bool(names))
    sys.exit(worst_status(result.exit_status for result in results))
