"""The entry point. Commands import their heavy modules when they run, to keep `--help` quick."""

import gc
import os
import sys
from typing import Annotated

import typer

from softclust import __version__
from softclust.algorithms.errors import InputError
from softclust.app.cli import console
from softclust.app.cli.apply import apply
from softclust.app.cli.cobweb import cobweb
from softclust.app.cli.fcm import fcm
from softclust.app.cli.inspect import inspect
from softclust.app.cli.record import record
from softclust.app.cli.scale import scale
from softclust.app.cli.window import window

cli = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_COMMANDS = (window, inspect, fcm, cobweb, apply, scale)
for _command in _COMMANDS:
    cli.command()(_command)
cli.add_typer(record, name="record")


@cli.callback(invoke_without_command=True)
def _overview(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Watch Fuzzy C-Means and COBWEB cluster a table.

    With no command, `softclust [FILE]` opens the window.
    """
    if version:
        console.say(f"Softclust {__version__}")


def keep_cores_for_kernels() -> None:
    """Call before NumPy is imported. OpenBLAS's threads spin for a tenth of a second after any
    work, and a fit that starts meanwhile takes ten times as long."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def run() -> None:
    """The program. Collecting the imported modules' objects, at exit too, only costs time."""
    gc.disable()
    keep_cores_for_kernels()
    try:
        main()
    finally:
        gc.freeze()


def main(arguments: list[str] | None = None) -> None:
    words = sys.argv[1:] if arguments is None else arguments
    commands = {"record", *(command.__name__ for command in _COMMANDS)}
    if not words or (len(words) == 1 and words[0] not in commands and not words[0].startswith("-")):
        words = ["window", *words]
    try:
        cli(words, prog_name="softclust")
    except InputError as error:
        console.fail(str(error))
    except MemoryError:
        console.fail("Memory ran out. Use fewer rows or columns.")
    except SystemExit as ending:
        if ending.code == 130:  # Typer's silent answer to Ctrl-C
            console.fail("Interrupted. No file was left half written.", 130)
        raise
