"""Pass events on to a command or a webhook. Each delivery has a thread, so a slow one holds up no other."""

import html
import json
import os
import signal
import subprocess
import sys
import threading
import time
import urllib.request
from contextlib import suppress
from http.client import HTTPException
from typing import Any
from urllib.parse import urlsplit

from msgspec.structs import asdict

from mindview.cli.printing import warn
from mindview.errors import BadInput
from mindview.jsonify import to_json
from mindview.queries.watch.news import News
from mindview.wording import encodable

RETRY_SECONDS = 1, 4
MAX_AT_ONCE = 64


class HookFailed(Exception):
    pass


class Hook:
    name: str
    timeout_seconds: float

    def __init__(self) -> None:
        self._slots = threading.Semaphore(MAX_AT_ONCE)
        self._under_way: dict[threading.Thread, News] = {}
        self._closing = threading.Event()

    def send(self, news: News) -> None:
        thread = threading.Thread(target=self._deliver, args=(news,), daemon=True)
        self._under_way[thread] = news
        thread.start()

    def close(self, deadline: float) -> None:
        """Wait for deliveries until a time on the monotonic clock, and report those that are then lost."""
        for thread, news in list(self._under_way.items()):
            thread.join(max(0, deadline - time.monotonic()))
            if thread.is_alive():
                warn(f"{self.name} had not taken {news.kind} of {news.run} when the watch ended.")
        self._closing.set()

    def attempt(self, news: News) -> None:
        raise NotImplementedError

    def _deliver(self, news: News) -> None:
        for pause in (*RETRY_SECONDS, None):
            try:
                with self._slots:
                    self.attempt(news)
                break
            except (HookFailed, OSError, HTTPException) as error:
                sequel = f"Trying again in {pause} s." if pause is not None else "Giving up."
                warn(f"{self.name} failed for {news.kind} of {news.run}: {error}. {sequel}")
            if pause is None or self._closing.wait(pause):
                break
        del self._under_way[threading.current_thread()]


class Command(Hook):
    name = "The --exec command"
    timeout_seconds = 20

    def __init__(self, command: str) -> None:
        super().__init__()
        self.command = command
        self._running: set[subprocess.Popen[bytes]] = set()

    def attempt(self, news: News) -> None:
        # Standard output is for events. A session of its own lets a timeout end the command's children too.
        process = subprocess.Popen(
            self.command, shell=True, stdin=subprocess.PIPE, stdout=sys.__stderr__, start_new_session=True
        )
        self._running.add(process)
        try:
            process.communicate(to_json(news) + b"\n", self.timeout_seconds)
        except subprocess.TimeoutExpired:
            _end(process)
            raise HookFailed(f"it did not end within {self.timeout_seconds:g} s") from None
        finally:
            self._running.discard(process)
        if process.returncode:
            raise HookFailed(f"its exit status was {process.returncode}")

    def close(self, deadline: float) -> None:
        super().close(deadline)
        for process in list(self._running):
            _end(process)


def _end(process: "subprocess.Popen[bytes]") -> None:
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """A redirected POST becomes a GET, which succeeds and delivers nothing."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


class Webhook(Hook):
    name = "The webhook"  # Its URL is a secret, and stays out of messages.
    timeout_seconds = 10

    def __init__(self, url: str) -> None:
        super().__init__()
        try:
            parts = urlsplit(url)
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not usable or not (url.isascii() and url.isprintable()) or " " in url or parts.username:
            raise BadInput("--webhook needs a URL such as https://host/path, with no spaces or user name.")
        self.url = url

    def attempt(self, news: News) -> None:
        # To Slack, <!channel> and <url|text> are commands, and only these three characters need escaping.
        text = html.escape(encodable(headline(news)), quote=False)
        body = json.dumps({"text": text, "mrkdwn": False, **asdict(news)}).encode()
        request = urllib.request.Request(self.url, body, {"Content-Type": "application/json"})
        urllib.request.build_opener(_NoRedirects).open(request, timeout=self.timeout_seconds).close()


def headline(news: News) -> str:
    name = news.run if news.label in news.run else f"{news.label} ({news.run})"
    return f"{name}: {news.kind}. {news.message}"
