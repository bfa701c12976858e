"""What all commands that print results share. It imports no reader, so that it is quick to load."""

import click

from mindview.wording import printable

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
workspace_option = click.option("--workspace", metavar="DIR", help="Where to keep the index.")


def warn(message: str) -> None:
    click.echo(printable(f"Warning: {message}"), err=True)
