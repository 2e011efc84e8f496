"""`stepcheck report`."""

import sys
from pathlib import Path

import click

from stepcheck.cli import verifying
from stepcheck.cli.conventions import out_option, samples_option, seed_option, worst_status


@click.command("report")
@verifying.names_argument
@out_option("reports")
@click.option("--pdf", is_flag=True, help="Compile the LaTeX too. Needs pdflatex.")
@click.option("--html", is_flag=True, help="Write self-contained web pages too.")
@click.option(
    "--marking", is_flag=True, help="Write marking schemes, in place of the reports. Takes TOML rubrics too."
)
@click.option(
    "--handout", is_flag=True, help="Write handouts for students: only the results, proofs and figures."
)
@seed_option
@samples_option
def command(
    names: tuple[str, ...],
    out: Path,
    pdf: bool,
    html: bool,
    marking: bool,
    handout: bool,
    seed: int,
    samples: int,
) -> None:
    """Verify derivations, and write a LaTeX report on each and one on all.

    With no NAME, reports on all the bundled derivations. A file is run as Python, so give only files that
    you trust. The reports are written whatever the verdicts are, and the exit status is that of `verify`.
    """
    if marking and handout:
        raise click.UsageError("--marking and --handout write different things; give one of them")
    if marking:
        from stepcheck.cli.verified_rubrics import verified_rubrics
        from stepcheck.writing.grading.scheme import write_schemes

        write_schemes(verified_rubrics(names), out, pdf=pdf, html=html)
        return
    from stepcheck.writing.reports import write_reports

    chosen = verifying.choose(names)
    with verifying.verified(chosen, seed, samples) as results:
        write_reports(results, out, pdf=pdf, html=html, combined=len(results) == len(chosen), handout=handout)
    sys.exit(worst_status(result.exit_status for result in results))
