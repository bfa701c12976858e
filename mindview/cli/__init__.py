"""The `mindview` command. Each subcommand is the `command` of the module with its name."""

import gc
import importlib
import os
import pkgutil
import sys

import click

from mindview.cli import commands
from mindview.cli.variables import add_variables, forget_service_links
from mindview.errors import MindViewError
from mindview.version import __version__

COMMANDS = tuple(module.name for module in pkgutil.iter_modules(commands.__path__))
FIRST_COMMANDS = "serve demo start stop index cache export check graph diff shapes opcheck".split()  # noqa: SIM905
GC_OBJECTS = 50_000  # New objects between collections. What imports and loaders make is kept, not garbage.
EXIT_BAD_INPUT = 2
EXIT_INTERRUPTED = 130


class Commands(click.Group):
    """Imports only the command that runs, and takes `serve` when none is named."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        command: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name}").command
        return add_variables(command, cmd_name)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and (args[0] not in (*COMMANDS, "--help", "-h", "--version") or self._is_folder(ctx, *args)):
            args = ["serve", *args]
        return super().parse_args(ctx, args)

    def _is_folder(self, ctx: click.Context, name: str, *rest: str) -> bool:
        """`mindview FOLDER` serves that folder, and no later command with the same name takes that away."""
        if name not in COMMANDS or name in FIRST_COMMANDS or not os.path.exists(name):
            return False
        serve = self.get_command(ctx, "serve")
        try:
            _, paths, _ = serve.make_parser(click.Context(serve)).parse_args([name, *rest])
        except click.UsageError:
            return False
        return not paths and not {"-h", "--help"}.intersection(rest)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, message="MindView %(version)s")
def cli() -> None:
    """Explore training logs and model graphs. To open the dashboard, run: mindview LOGDIR"""


def main() -> None:
    # MindView's matrices are small, and an idle BLAS thread pool slows start-up.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(GC_OBJECTS)
    forget_service_links()
    try:
        sys.exit(cli.main(prog_name="mindview", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        message = error.format_message()
    except click.ClickException as error:
        message = f"mindview: {error.format_message()}"
    except MindViewError as error:
        message = f"mindview: {error}"
    except click.Abort:
        sys.exit(EXIT_INTERRUPTED)
    click.echo(message, err=True)
    sys.exit(EXIT_BAD_INPUT)
