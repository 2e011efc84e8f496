"""The command line. Each subcommand is loaded by name when it runs, so that `--help` is instant."""

import atexit
import codecs
import gc
import io
import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from importlib import import_module
from typing import Any

import click

from stepcheck.errors import InputError

_OBJECTS_BETWEEN_COLLECTIONS = 100_000
# As a shell reports SIGINT and SIGPIPE.
_INTERRUPTED, _PIPE_CLOSED = 130, 141
_COMMANDS = {
    "check": "Check the mathematics of LaTeX and Markdown documents.",
    "rubric": "Check a model solution and draft a rubric from it.",
    "grade": "Mark a folder of submissions against a rubric.",
    "verify": "Prove derivations, and cross-check them by simulation.",
    "report": "Write derivation reports in LaTeX, PDF or HTML.",
    "solve": "Work a numerical discriminant analysis exercise.",
}


class _BadInput(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        # Nearly all that is loaded lives until the end, so looking it over for garbage is time lost.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, 50, 50)
        atexit.register(gc.freeze)
        command: click.Command = import_module(f"stepcheck.cli.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _COMMANDS and not ctx.resilient_parsing and (advice := _what_was_meant(args[0])):
            ctx.fail(f"No such command {args[0]!r}. {advice}")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        _spell_what_the_terminal_lacks()
        with _usual_statuses():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _usual_statuses():
            return super().invoke(ctx)


def _what_was_meant(word: str) -> str | None:
    if word == "-" or os.path.exists(word):
        return f"To check it, run: stepcheck check {shlex.quote(click.format_filename(word))}"
    return next((f"Did you mean {name!r}?" for name in get_close_matches(word, _COMMANDS)), None)


def _spell_what_the_terminal_lacks() -> None:
    """Python would write an escape such as \\u2212 in a message, or raise."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.encoding.lower().startswith("utf"):
            from stepcheck.writing.transliteration import spell_unencodable

            codecs.register_error("spelled", spell_unencodable)
            stream.reconfigure(errors="spelled")


@contextmanager
def _usual_statuses() -> Iterator[None]:
    """Click answers Ctrl-C and a closed pipe with 1, which here means that a step is wrong."""
    try:
        yield
    except InputError as error:
        raise _BadInput(str(error)) from None
    except KeyboardInterrupt:
        with suppress(BrokenPipeError):
            click.echo("Interrupted.", err=True)
        sys.exit(_INTERRUPTED)
    except BrokenPipeError:
        # Python flushes both streams as it exits, which would fail again.
        for stream in (sys.stdout, sys.stderr):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        sys.exit(_PIPE_CLOSED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="stepcheck")
def main() -> None:
    """Check matrix derivations for every dimension, and say which line is wrong.

    Start with: stepcheck check notes.tex
    """
