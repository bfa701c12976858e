"""Debian's nginx, in front of a server of the test's own."""

import contextlib
import socket
import subprocess

import pytest

from tests.conftest import need_program
from tests.support import wait_for

CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server { listen 127.0.0.1:PORT; location / { return 404; } LOCATION }
}
"""


def accepts(port):
    with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


@pytest.fixture
def nginx(tmp_path_factory):
    """`nginx(location)` serves that block of configuration, and gives the proxy's origin."""
    program, started = need_program(["nginx"], "apt-get install nginx-light"), []

    def nginx(location):
        folder = tmp_path_factory.mktemp("nginx")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        text = CONFIGURATION.replace("PORT", str(port)).replace("LOCATION", location)
        (folder / "nginx.conf").write_text(text)
        started.append(subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]))
        wait_for(lambda: started[-1].poll() is not None or accepts(port))
        assert started[-1].poll() is None
        return f"http://127.0.0.1:{port}"

    yield nginx
    for process in started:
        process.terminate()
        process.wait()
