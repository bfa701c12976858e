"""`mindview demo`: the dashboard on trainings that run as you watch."""

import signal
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

import click

from mindview.cli.commands.serve import serve
from mindview.cli.server_flags import server_flags

RELOAD_SECONDS = 1


@click.command()
@server_flags
def command(**flags: Any) -> None:
    """Train a few small models and watch them live. Needs no logs, and leaves no files."""
    from mindview.demo.sweep import Sweep

    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # So that the folder is removed.
    with tempfile.TemporaryDirectory(prefix="mindview-demo-", ignore_cleanup_errors=True) as folder:
        sweep = Sweep(Path(folder, "logs"))
        click.echo(f"Training {len(sweep.runs)} small models to tell shapes apart…", err=True)
        sweep.catch_up()
        serve(
            sweep.logdir,
            workspace=Path(folder, "workspace"),
            reload_interval=RELOAD_SECONDS,
            on_start=lambda: threading.Thread(target=sweep.keep_training, daemon=True).start(),
            **flags,
        )
