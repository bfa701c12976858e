import json
import re
import subprocess
import sys

import numpy as np
import psutil
import pytest
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

import mindview
from mindview import notebook
from tests.conftest import DIRECT
from tests.support import SAMPLES, Log, curve, flip, wait_for


def test_importing_loads_nothing():
    code = (
        "import sys, mindview; print(sorted(m for m in sys.modules if m.startswith(('mindview', 'numpy'))))"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", code]).strip() == b"['mindview', 'mindview.version']"
    )
    assert all(getattr(mindview, name) for name in mindview.__all__)


def test_arrays_and_frames():
    truth = json.loads((SAMPLES / "tensorboard/truth.json").read_text())["runs"]
    with mindview.open(SAMPLES / "tensorboard") as logs:
        assert set(logs.runs()) == set(truth)
        assert set(logs.tags("torch/cnn")) == set(truth["torch/cnn"]["scalars"])
        assert set(logs.tags("torch/cnn", kind="image")) == set(truth["torch/cnn"]["images"])
        assert set(logs.hparams()) == set(truth)
        loss = logs.scalars("torch/cnn", "train/loss")
        assert (
            np.column_stack([loss.steps, loss.values]).tolist() == truth["torch/cnn"]["scalars"]["train/loss"]
        )
        both = logs.scalars(["keras/train", "keras/validation", "torch/cnn"], "epoch_loss")
        frame = logs.scalars(tag="epoch_loss", as_frame=True)
        assert list(frame) == ["run", "tag", "step", "wall_time", "value"]
        assert list(frame.run) == list(both.runs) == ["keras/train"] * 6 + ["keras/validation"] * 6
        assert list(frame.value) == list(both.values)
        assert len(logs.scalars([])) == len(logs.scalars(tag=[], as_frame=True)) == 0
        assert [finding.step for finding in logs.findings() if finding.kind == "spike"] == [3217]
        for wrong in {"run": "nope"}, {"tag": "nope"}:
            with pytest.raises(mindview.MindViewError, match="'nope'"):
                logs.scalars(**wrong)


def test_following_a_growing_log(tmp_path):
    log = Log(tmp_path).write(curve(1, 3))
    with mindview.open(tmp_path) as logs:
        logs.scalars().values[:] = 0  # The caller's own copy.
        log.append(flip(log.scalars(curve(4, 4)), 20), curve(5, 6))
        logs.refresh()
        assert logs.scalars(".", "loss").values.tolist() == [0.25, 0.5, 0.75, 1.25, 1.5]
        assert log.path.name in logs.warnings()[0]


@pytest.fixture
def magic(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # The shell replaces it.
    shell = InteractiveShell.instance()
    shell.run_line_magic("load_ext", "mindview")

    def magic(line):
        with capture_output() as captured:
            shell.run_line_magic("mindview", line)
        return "".join(output.data["text/html"] for output in captured.outputs)

    yield magic
    notebook.stop_servers()
    InteractiveShell.clear_instance()


def test_the_magic_starts_reuses_and_stops_a_server(magic, tmp_path, monkeypatch):
    Log(tmp_path / "my logs").write(curve(1, 3))
    url = re.search(r'<iframe src="(.*?)"', magic(f"'{tmp_path}/my logs'"))[1]
    with DIRECT.open(f"{url}api/v1/status") as answer:
        assert json.load(answer)["logdir"].endswith("my logs")
        assert "X-Frame-Options" not in answer.headers
    monkeypatch.chdir(tmp_path)
    again = magic("'my logs' --height 300")
    assert url in again
    assert 'height="300"' in again
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", "/user/ada/")
    assert re.search(r'src="/user/ada/proxy/\d+/"', magic("'my logs'"))
    monkeypatch.setenv("TENSORBOARD_PROXY_URL", "/tb/%PORT%/")
    assert re.search(r'src="/tb/\d+/"', magic("'my logs'"))
    (server,) = notebook._servers.values()
    magic("--stop")
    assert server.process.returncode is not None
    with pytest.raises(UsageError, match="nowhere"):
        magic("nowhere")


def test_the_server_ends_with_a_killed_kernel(tmp_path):
    code = "import sys, mindview.notebook as n; s = n._Server(sys.argv[1:]); print(s.process.pid); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code, tmp_path], **pipes) as kernel:
        server = psutil.Process(int(kernel.stdout.readline()))
        kernel.kill()
    wait_for(lambda: not server.is_running() or server.status() == psutil.STATUS_ZOMBIE)


def test_the_magic_explains_itself(capsys):
    notebook.mindview("--help")
    assert "%mindview --stop" in capsys.readouterr().out
