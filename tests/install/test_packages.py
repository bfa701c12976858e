"""The ways users install MindView. These tests build from the last commit."""

import contextlib
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.conftest import Server, need_program
from tests.install.dockerfile import Image
from tests.support import SAMPLES

pytestmark = pytest.mark.timeout(900)


@contextlib.contextmanager
def in_use(clean, page, program, *arguments, **variables):
    """Draw a graph and a chart with the installed command. Afterwards the server has `printed`."""
    shutil.rmtree(clean.source)
    clean.run("mindview", "graph", min((SAMPLES / "graphs").rglob("*.onnx")), "-o", "model.svg")
    assert "<svg" in (clean.folder / "model.svg").read_text()
    environment = clean.variables | variables | {"MINDVIEW_PORT": "0"}
    server = Server(*arguments, command=clean.bin / program, cwd=clean.folder, env=environment)
    try:
        page.goto(re.sub(r".*?http://[^:]+(\S+).*\n", r"http://127.0.0.1\1", server.banner))
        expect(page.locator("figure[aria-busy=false] canvas").first).to_be_visible()
        yield server
    finally:
        server.process.send_signal(signal.SIGTERM)
        with server.process.stdout as output:
            server.printed = output.read()
    assert server.process.wait() == 0


def test_the_dockerfile_builds_and_serves_a_wheel_without_node(clean, page):
    need_program(["dpkg"], "use Debian, as the image does")
    image = Image(clean)
    assert not image.missing_libraries()
    assert len(list(image.root.glob("wheels/mindview-*-cp310-abi3-*.whl"))) == 1
    assert int(image.declared["USER"].partition(":")[0]) > 0
    shutil.rmtree(image.stages["build"])
    logs, volume = image.root / "logs", Path(image.declared["VOLUME"])
    shutil.copytree(SAMPLES / "mindspore", logs, dirs_exist_ok=True)
    before = {path: path.stat().st_mtime_ns for path in logs.rglob("*")}

    start, check = image.command("ENTRYPOINT") + image.command("CMD"), image.command("HEALTHCHECK")
    with in_use(clean, page, *start, **image.variables) as server:
        assert "?token=" in server.banner
        clean.run(*check, MINDVIEW_PORT=str(server.port))
        note = {"run": ["resumed"], "text": "kept"}
        assert page.request.put(f"http://127.0.0.1:{server.port}/api/v1/notes", data=note).ok
    assert "Python reader" not in server.printed
    assert any(b"kept" in path.read_bytes() for path in volume.rglob("*") if path.is_file())
    assert {path: path.stat().st_mtime_ns for path in logs.rglob("*")} == before
    with pytest.raises(subprocess.CalledProcessError):
        clean.run(*check, MINDVIEW_PORT=str(server.port))


def test_pip_installs_from_git_without_node_or_a_compiler(clean, page):
    clean.run("pip", "install", "--quiet", f"git+file://{clean.source}", CC="no-such-compiler")
    with in_use(clean, page, "mindview", SAMPLES / "mindspore") as server:
        assert "token" not in server.banner
    assert "Python reader" not in server.printed
