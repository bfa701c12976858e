"""`mindview watch`: tell of each finding, stall and ending as it happens."""

import math
import signal
import sys
import time
from collections.abc import Sequence

import click

from mindview.cli.hooks import Command, Hook, Webhook, headline
from mindview.cli.printing import json_option, warn, workspace_option
from mindview.errors import MindViewError
from mindview.jsonify import to_json
from mindview.queries.folder import Logs
from mindview.queries.runs.status import status, warning_line
from mindview.queries.watch.news import KINDS, News
from mindview.queries.watch.watch import Watch
from mindview.wording import plural, printable

LOOK_SECONDS = 1
CLOSING_SECONDS = 3
SECONDS = click.FloatRange(0, 1e7, min_open=True)


def _kinds(_context: click.Context, _option: click.Parameter, given: Sequence[str]) -> set[str]:
    kinds = {kind.lower().replace("-", "_") for each in given for kind in each.replace(",", " ").split()}
    if unknown := kinds.difference(KINDS):
        raise click.BadParameter(f"{min(unknown)!r} is not one of {', '.join(KINDS)}.")
    return kinds


def _seconds(_context: click.Context, _option: click.Parameter, given: float | None) -> float | None:
    if given is not None and math.isnan(given):
        raise click.BadParameter("nan is no time.")
    return given


class _Watch(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """`--on spike stalled` names two kinds. click gives an option a fixed number of values."""
        joined: list[str] = []
        for argument in args:
            if argument in KINDS and joined[-2:-1] == ["--on"]:
                joined[-1] += f",{argument}"
            else:
                joined.append(argument)
        return super().parse_args(ctx, joined)


@click.command(cls=_Watch)
@click.argument("logdir")
@click.option(
    "--on", multiple=True, metavar="KIND ...", callback=_kinds, help=f"Only these: {', '.join(KINDS)}."
)
@click.option("--exec", "shell_command", metavar="COMMAND", help="Run it, with the event's JSON as input.")
@click.option(
    "--webhook", "urls", multiple=True, metavar="URL", help="Post each event here, as Slack takes it."
)
@click.option(
    "--stall-after",
    type=SECONDS,
    metavar="SECONDS",
    callback=_seconds,
    help="[default: from each run's pace]",
)
@click.option(
    "--reload-interval", type=SECONDS, default=3, metavar="SECONDS", callback=_seconds, help="[default: 3]"
)
@workspace_option
@json_option
def command(
    logdir: str,
    on: set[str],
    shell_command: str | None,
    urls: Sequence[str],
    stall_after: float | None,
    reload_interval: float,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Follow the trainings in LOGDIR, and tell each finding, stall, failure and finish once."""
    began = time.time() - time.process_time()
    hooks: list[Hook] = [Command(shell_command)] if shell_command else []
    hooks += map(Webhook, urls)
    warned: set[str] = set()

    def tell(news: News) -> None:
        for hook in hooks:
            hook.send(news)
        for_people = sys.stdout.isatty() and not as_json
        click.echo(
            f"{time.strftime('%b %d %X')}  {printable(headline(news))}" if for_people else to_json(news)
        )

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with Logs.read(logdir, workspace) as logs:
        watch = Watch(logs, on or KINDS, stall_after, began)
        try:
            for news in watch.look():
                tell(news)
            click.echo(printable(_greeting(watch, logdir)), err=True)
            watch.follow(reload_interval)
            while True:
                problems = [warning_line(each) for each in status(logs).warnings]
                for line in filter(lambda line: line not in warned, problems):
                    warned.add(line)
                    warn(line)
                time.sleep(min(reload_interval, LOOK_SECONDS))
                try:
                    for news in watch.look():
                        tell(news)
                except MindViewError as error:  # A log changed as it was read. The next look will do.
                    warn(str(error))
        finally:
            deadline = time.monotonic() + CLOSING_SECONDS
            for hook in hooks:
                hook.close(deadline)


def _greeting(watch: Watch, logdir: str) -> str:
    text = f"Watching {plural(watch.count, 'training')} in {logdir}."
    if watch.passed_over:
        text += (
            f" Those that were already quiet have {plural(watch.passed_over, 'finding')}: see mindview check."
        )
    return text
