"""The `truedeck` command. Each subcommand imports its work only when it runs."""

import click

from truedeck.cli.build import build, check, clean, sheet
from truedeck.cli.diff import diff
from truedeck.cli.new import new
from truedeck.cli.serve import serve


@click.group(
    commands=[build, check, clean, diff, new, serve, sheet],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="truedeck")
def main() -> None:
    """Machine-learning lectures in which every number and picture comes from a model that ran.

    A lecture is a Python program, and building it runs it. Exit status: 0 built, 1 the lecture has a
    problem, 2 the command line is wrong.
    """
