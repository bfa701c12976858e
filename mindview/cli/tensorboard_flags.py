"""Let `mindview serve` take TensorBoard's flags, so that a launch script needs only one word changed."""

import functools
import os
import re
from collections.abc import Callable
from typing import Any

import click

from mindview.cli.variables import prefer_typed, typed
from mindview.version import __version__

DEFAULT_PORT = 6006
EVERY_ADDRESS = "0.0.0.0"

_FOLLOWS_ALL = "every file of a run is followed, also when it is replaced"
_ONE_READER = "there is one reader, and it needs no tuning"
_QUIET = "--log-level says how much is logged"
# Flags that mean nothing here, and why.
IGNORED = {
    "samples_per_plugin": "every point is kept",
    "purge_orphaned_data": "replaced points are set aside, and can be shown",
    "reuse_port": "a port is free again as soon as its server stops",
    **dict.fromkeys(("reload_multifile", "reload_multifile_inactive_secs"), _FOLLOWS_ALL),
    "detect_file_replacement": _FOLLOWS_ALL,
    **dict.fromkeys(("load_fast", "max_reload_threads", "reload_task", "generic_data"), _ONE_READER),
    **dict.fromkeys(("extra_data_server_flags", "grpc_creds_type"), _ONE_READER),
    **dict.fromkeys(("verbosity", "stderrthreshold", "logtostderr", "alsologtostderr"), _QUIET),
    **dict.fromkeys(("log_dir", "logger_levels", "showprefixforinfo"), _QUIET),
}
_INSPECT = "to look at logs without a browser, use `mindview check` or `mindview export`"
# Flags that ask for something else than a dashboard of logs, and what to do.
REFUSED = {
    **dict.fromkeys(("inspect", "event_file", "tag"), _INSPECT),
    **dict.fromkeys(("db", "db_import", "grpc_data_provider"), "MindView reads log folders, so use --logdir"),
}
_SWITCHES = "logtostderr", "alsologtostderr", "showprefixforinfo", "inspect", "db_import"
_ALIASES = {"verbosity": ("-v", "--v")}
_NAMED = re.compile(r"(?![a-zA-Z][\w.]*://|/)([^:]*):(.*)", re.DOTALL)

Callback = Callable[..., None]


class Port(click.IntRange):
    """A port, or TensorBoard's word for giving none."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return None if value == "default" else super().convert(value, param, ctx)


def tensorboard_flags(callback: Callback) -> Callback:
    """Add the flags to a command, whose callback then gets the keywords of `serve` in their place."""

    @functools.wraps(callback)
    def translated(**options: Any) -> None:
        callback(**translate(options))

    options: list[Callable[[Any], Any]] = [
        click.option(
            "--logdir",
            "tb_logdir",
            metavar="DIR",
            allow_from_autoenv=False,  # MINDVIEW_LOGDIR is LOGDIR.
            help="LOGDIR as TensorBoard takes it, on port 6006.",
        ),
        click.option("--logdir_spec", metavar="NAME:DIR,...", help="Several log folders, on port 6006."),
        click.option("--bind_all", is_flag=True, help=f"The same as --host {EVERY_ADDRESS}."),
        click.version_option(__version__, "--version_tb", message="%(version)s", hidden=True),
        *map(_hidden_option, (*IGNORED, *REFUSED)),
    ]
    return functools.reduce(lambda command, add: add(command), reversed(options), translated)


def _hidden_option(name: str) -> Callable[[Callback], Callback]:
    flags = f"--{name}/--no{name}" if name in _SWITCHES else f"--{name}"
    return click.option(flags, *_ALIASES.get(name, ()), name, hidden=True)


def translate(options: dict[str, Any]) -> dict[str, Any]:
    for name, advice in REFUSED.items():
        if options.pop(name):
            raise click.UsageError(f"TensorBoard's --{name} is not supported: {advice}.")
    prefer_typed(options, "logdir", "tb_logdir", "logdir_spec")
    folder, spec = options.pop("tb_logdir"), options.pop("logdir_spec")
    if sum(map(bool, (options["logdir"], folder, spec))) != 1:
        raise click.UsageError("Name the logs once: as LOGDIR, with --logdir or with --logdir_spec.")
    if folder or spec:
        # Scripts start TensorBoard before the training that makes its folder.
        options |= {
            "logdir": folder or parse_spec(spec),
            "default_port": DEFAULT_PORT,
            "may_be_missing": True,
        }
    if typed("bind_all") and typed("host"):
        raise click.UsageError("Give --host or --bind_all, not both.")
    if options.pop("bind_all") and not typed("host"):
        options["host"] = EVERY_ADDRESS
    for name, reason in IGNORED.items():
        if options.pop(name):
            click.echo(f"Note: --{name} has no effect, as {reason}.", err=True)
    return options


def parse_spec(spec: str) -> dict[str, str]:
    """Folders by the prefix of their runs' names. Several unnamed ones get names, to keep runs apart."""
    entries = [
        (named[1], named[2]) if (named := _NAMED.fullmatch(e)) else ("", e) for e in spec.split(",") if e
    ]
    if not entries or not all(path for _, path in entries):
        raise click.UsageError("--logdir_spec must look like name:folder,other:folder.")
    several_unnamed = sum(not name for name, _ in entries) > 1
    folders: dict[str, str] = {}
    for name, path in entries:
        if not name and several_unnamed:
            name = os.path.basename(os.path.abspath(path))
        unique, copy = name, 1
        while unique in folders:
            unique = f"{name} ({(copy := copy + 1)})"
        folders[unique] = path
    return folders
