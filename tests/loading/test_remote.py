"""Logs in S3, served by moto on loopback, and behind other fsspec URLs."""

import itertools
import logging
import os
import shutil
import subprocess
import threading
import time

import psutil
import pytest

from mindview.errors import BadInput
from mindview.loading import connection, folders, remote
from mindview.queries.runs.status import status
from tests.conftest import COMMAND
from tests.support import SAMPLES, Log, curve, everything, wait_for

pytestmark = pytest.mark.usefixtures("loopback_only")

BUCKETS = (f"bucket-{number}" for number in itertools.count())


class S3:
    """Notes the requests of readers, and can be made to fail them."""

    def __init__(self):
        from moto.server import create_backend_app

        self.moto, self.listings, self.ranges, self.failures = create_backend_app("s3"), 0, [], 0

    def __call__(self, environ, start_response):
        if environ["REQUEST_METHOD"] == "GET":
            if self.failures:
                self.failures -= 1
                start_response("503 Service Unavailable", [("Content-Length", "0")])
                return []
            if "list-type" in environ["QUERY_STRING"]:
                self.listings += 1
            else:
                self.ranges.append([int(end) for end in environ["HTTP_RANGE"][6:].split("-")])
        return self.moto(environ, start_response)

    def put(self, key, content):
        self.client.put_object(Bucket=self.bucket, Key=key, Body=content)

    def put_log(self, log, run):
        self.put(f"logs/{run}/{log.path.name}", log.path.read_bytes())


@pytest.fixture(scope="module")
def server():
    import boto3
    from werkzeug.serving import make_server

    s3 = S3()
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = make_server("127.0.0.1", 0, s3, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("AWS_", "S3_", "FSSPEC_"))]:
            patch.delenv(name)
        for name, value in {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.port}",
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_MAX_ATTEMPTS": "1",
            "MOTO_S3_DEFAULT_MAX_KEYS": "10",
            "no_proxy": "127.0.0.1",
        }.items():
            patch.setenv(name, value)
        patch.setattr(connection, "RETRY_SECONDS", (0, 0))
        s3.client = boto3.client("s3")
        yield s3
    server.shutdown()


@pytest.fixture
def s3(server):
    server.bucket, server.failures = next(BUCKETS), 0
    server.client.create_bucket(Bucket=server.bucket)
    server.url = f"s3://{server.bucket}/logs"
    return server


def test_listings_are_paged_and_match_the_same_files_on_disk(s3, load, tmp_path):
    for number in range(25):
        run = f"group {number % 3}/run+{number}"
        s3.put_log(
            Log(tmp_path / run, "mindspore" if number % 2 else "tensorboard").write(curve(1, number + 1)), run
        )
    for key in "logs/.hidden/events.out.tfevents.1", "logs-old/events.out.tfevents.1", "logs/empty/":
        s3.put(key, b"")
    logs = load(s3.url)
    assert (everything(logs), status(logs).warnings) == (everything(load(tmp_path)), [])
    s3.listings = 0
    logs.refresh()
    assert s3.listings == 3


def test_only_new_bytes_are_fetched_also_after_a_restart(s3, load, tmp_path):
    log = Log(tmp_path / "a").write(curve(1, 5000))
    s3.put_log(log, "a")
    load(s3.url, tmp_path).close()
    s3.ranges.clear()
    logs = load(s3.url, tmp_path)
    assert s3.ranges == []
    log.append(curve(5001, 5010))
    s3.put_log(log, "a")
    logs.refresh()
    assert everything(logs) == {("a", "loss"): curve(1, 5010)}
    assert sum(end - start for start, end in s3.ranges) < 13_000 < log.path.stat().st_size / 10


def test_a_rewrite_of_the_same_size_and_a_deletion_are_seen(s3, load, tmp_path):
    log = Log(tmp_path).write(curve(1, 1000))
    s3.put_log(log, "a")
    logs = load(s3.url)
    changed = [*curve(1, 499), (500, 7.0), *curve(501, 1000)]
    s3.put_log(log.write(changed), "a")
    logs.refresh()
    assert everything(logs) == {("a", "loss"): changed}
    s3.client.delete_object(Bucket=s3.bucket, Key=f"logs/a/{log.path.name}")
    logs.refresh()
    assert logs.runs() == []


def test_failures_are_retried_and_an_outage_keeps_the_data(s3, load, tmp_path):
    log = Log(tmp_path).write(curve(1, 10))
    s3.put_log(log, "a")
    logs = load(s3.url)
    s3.put_log(log.write(curve(1, 20)), "a")
    for failures, last, warnings in (10**6, 10, 1), (2, 20, 0):
        s3.failures = failures
        logs.refresh()
        assert (everything(logs), len(status(logs).warnings)) == ({("a", "loss"): curve(1, last)}, warnings)


def test_the_server_lists_rarely_until_someone_asks(s3, serve, tmp_path):
    log = Log(tmp_path).write(curve(1, 10))
    s3.put_log(log, "a")
    server = serve(s3.url, "--reload-interval", 0.02)
    s3.listings = 0
    time.sleep(1.5)  # Nothing may ask meanwhile. At the usual rate this is time for 75 listings.
    assert s3.listings < 8
    s3.put_log(log.write(curve(1, 20)), "a")
    wait_for(lambda: server.get("status")["points"] == 20)


def test_only_the_worker_connects_and_a_missing_bucket_still_stops_the_start(s3, serve, tmp_path):
    s3.put_log(Log(tmp_path).write(curve(1, 10)), "a")
    server = serve(s3.url)
    master = psutil.Process(server.process.pid)
    assert (server.get("status")["points"], master.num_threads()) == (10, 1)
    assert [each.laddr.port for each in master.net_connections()] == [server.port]
    result = subprocess.run(
        [COMMAND, "s3://missing/logs", "--port", "0"], capture_output=True, text=True, check=False
    )
    assert (result.returncode, "no such bucket" in result.stderr) == (2, True)


@pytest.mark.parametrize("scheme", ["http://", ""])
def test_tensorboards_name_for_the_endpoint(s3, load, tmp_path, monkeypatch, scheme):
    s3.put_log(Log(tmp_path).write(curve(1, 10)), "a")
    monkeypatch.setenv("S3_ENDPOINT", os.environ["AWS_ENDPOINT_URL"].replace("http://", scheme))
    monkeypatch.setenv("S3_USE_HTTPS", "0")
    monkeypatch.delenv("AWS_ENDPOINT_URL")
    # Checked first, so that no request is even attempted without it.
    assert connection.Connection(s3.url).options()["endpoint_url"].startswith("http://127.0.0.1:")
    assert load(s3.url).snapshot().points == 10


def test_a_model_file_is_copied_once(s3, load):
    model = min((SAMPLES / "graphs").rglob("*.onnx"))
    s3.put("logs/model.onnx", model.read_bytes())
    logs = load(f"{s3.url}/model.onnx")
    (file,) = logs.run(".").files
    assert logs.local_path(file).read_bytes() == model.read_bytes()
    s3.ranges.clear()
    assert (logs.local_path(file).name, s3.ranges) == ("model.onnx", [])


def test_a_missing_bucket_is_an_error_and_an_empty_prefix_is_not(s3, load):
    assert load(s3.url).runs() == []
    with pytest.raises(BadInput, match="s3://missing/logs: there is no such bucket"):
        load("s3://missing/logs")
    with pytest.raises(BadInput, match="Protocol not known"):
        load("nothing://logs")


@pytest.mark.parametrize("kind", ["zip", "memory", "file"])
def test_other_urls(load, tmp_path, kind):
    import fsspec

    for run in "a", "deep/b":
        Log(tmp_path / "logs" / run).write(curve(1, 50))
    fsspec.filesystem("memory").put(str(tmp_path / "logs"), f"/{tmp_path.name}", recursive=True)
    url = {
        "zip": f"zip://::{shutil.make_archive(tmp_path / 'logs', 'zip', tmp_path / 'logs')}",
        "memory": f"memory://{tmp_path.name}",
        "file": f"file://{tmp_path}/logs",
    }[kind]
    assert everything(load(url)) == {("a", "loss"): curve(1, 50), ("deep/b", "loss"): curve(1, 50)}


def test_a_password_is_not_shown():
    assert remote.RemoteSource("sftp://user:secret@host/logs/").location == "sftp://user@host/logs"


@pytest.mark.parametrize("flat", [False, True])
def test_folders_past_the_depth_limit_are_reported(tmp_path, load, monkeypatch, flat):
    monkeypatch.setattr(remote, "_is_flat", lambda store: flat)
    Log(tmp_path.joinpath(*"d" * folders.MAX_FOLDER_DEPTH)).write(curve(1, 2))
    Log(tmp_path.joinpath(*"e" * 100)).write(curve(1, 2))
    now = load(f"local://{tmp_path}").snapshot()
    (problem,) = now.problems
    assert [run[0] for run in now.runs] == ["d"]
    assert "64 folders deep" in problem.message
