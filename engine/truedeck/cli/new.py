"""`truedeck new`."""

from pathlib import Path

import click

from truedeck.cli.terminal import exiting_on_problems


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def new(folder: Path) -> None:
    """Write a small course that builds at once. No file is ever overwritten."""
    import shlex

    from truedeck.scaffold import new_course

    with exiting_on_problems():
        files = new_course(folder)
    for file in files:
        click.echo(f"  {file}")
    click.echo(f"Next: truedeck build {shlex.quote(str(folder))}")
