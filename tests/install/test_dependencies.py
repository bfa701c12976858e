"""MindView works at the lowest versions that it states, beside TensorFlow, and where wheels are scarce."""

import subprocess
import sys
from importlib.metadata import requires

import pytest
from packaging.requirements import Requirement

from tests.install.conftest import UV
from tests.support import CHECKOUT

pytestmark = pytest.mark.timeout(900)

# Between them, these use every dependency.
AT_THE_LOWEST = [
    "tests/test_api.py", "tests/test_spreadsheet.py", "tests/analysis/test_filters.py",
    "tests/cli/test_graph_commands.py", "tests/cli/test_serve.py", "tests/opcheck/test_command.py",
    "tests/queries/curves/test_export.py", "tests/queries/summaries/test_samples.py",
    "tests/queries/summaries/test_tensors.py", "tests/web/test_api.py", "tests/web/test_samples.py",
    "tests/web/test_connections.py::test_stalled_clients_are_dropped",
    "tests/web/mindinsight/test_recording.py",
]  # fmt: skip

TRAINING = """
import tensorflow as tf, mindview
with tf.summary.create_file_writer("logs").as_default():
    tf.summary.scalar("loss", 0.25, step=7)
    tf.summary.text("config", '{"lr": 0.5}', step=0)
    tf.summary.graph(tf.function(lambda x: x * 2).get_concrete_function(1.0).graph)
    tf.summary.flush()
points = mindview.open("logs").scalars()
assert (points.steps.tolist(), points.values.tolist()) == ([7], [0.25])
from mindview.queries.folder import Logs
from mindview.queries.graphs import views
logs = Logs.read("logs")
assert views.layout(logs, views.graphs(logs).graphs[0].id).picture.boxes
"""


def environment(folder, *installs):
    """The Python of a new virtual environment that runs the checkout."""
    python = folder / "venv/bin/python"
    subprocess.run([UV, "venv", "--quiet", "--python", sys.executable, folder / "venv"], check=True)
    for arguments in installs:
        subprocess.run([UV, "pip", "install", "--quiet", "--python", python, *arguments], check=True)
    next(folder.glob("venv/lib/*/site-packages")).joinpath("mindview.pth").write_text(str(CHECKOUT))
    python.with_name("mindview").write_text(f"#!{python}\nfrom mindview.cli import main\nmain()\n")
    python.with_name("mindview").chmod(0o755)
    return python


def test_the_lowest_version_of_each_dependency(tmp_path):
    tools = "pytest", "pytest-timeout", "hypothesis", "psutil", "openpyxl", "ipython"
    lowest = "--resolution=lowest-direct", "--only-binary=:all:", "--all-extras"
    python = environment(tmp_path, (*lowest, "-r", CHECKOUT / "pyproject.toml"), tools)
    assert list(tmp_path.glob("venv/lib/*/site-packages/protobuf-4.25.*"))
    options = "-q", "-x", "-p", "no:cacheprovider", "--basetemp", tmp_path / "temp"
    subprocess.run([python, "-m", "pytest", *options, *AT_THE_LOWEST], cwd=CHECKOUT, check=True)


def test_in_one_process_with_tensorflow_2_19(tmp_path):
    python = environment(tmp_path, ("tensorflow-cpu==2.19.*", "-r", CHECKOUT / "pyproject.toml"))
    subprocess.run([python, "-c", TRAINING], cwd=tmp_path, check=True)


@pytest.mark.parametrize("python", ["3.10", "3.13"])
@pytest.mark.parametrize(
    "platform",
    ["x86_64-manylinux_2_17", "aarch64-manylinux_2_28", "x86_64-apple-darwin", "aarch64-apple-darwin"],
)
def test_every_dependency_has_a_wheel(platform, python):
    target = "--python-platform", platform, "--python-version", python, "--only-binary=:all:"
    command = UV, "pip", "compile", "--quiet", *target, CHECKOUT / "pyproject.toml"
    assert "gunicorn==" in subprocess.check_output(command, text=True)


@pytest.mark.parametrize(
    ("kernel", "has_wheel"),
    [("3.10.0-1160.el7.x86_64", False), ("4.15.0-213-generic", False), ("4.18.0-553.el8_10.x86_64", True),
     ("5.15.0-91-generic", True), ("6.1.0-25-amd64", True)],
)  # fmt: skip
def test_graphviz_is_required_only_where_it_has_a_wheel(kernel, has_wheel):
    (needed,) = (each for each in map(Requirement, requires("mindview")) if each.name == "pygraphviz")
    assert needed.marker.evaluate({"sys_platform": "linux", "platform_release": kernel}) == has_wheel
