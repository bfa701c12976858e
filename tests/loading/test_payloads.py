"""A log that is replaced between two looks never has its values served under the earlier log's steps."""

import os

import pytest

from mindview.queries.summaries.media import PIECE_BYTES
from tests.support import Log, curve, values

KINDS = {
    "text": lambda job: values.strings("text", (), job),
    "image/data": lambda job: values.image(values.PNG + job),
    "large image": lambda job: values.image(values.PNG + job * PIECE_BYTES),
    "audio/data": lambda job: values.value(audio={"encoded_audio_string": b"RIFF" + job}),
    "histograms": lambda job: values.doubles("histograms", [[0, 1, job[0]]]),
    "tensor": lambda job: values.doubles("", [1, job[0]]),
}
ROUTES = {"image/data": "images/data", "large image": "images/data", "tensor": "tensors/slice"}


def write(folder, kind, job, *, last=400, later=0):
    """Scalars around the value keep it out of the log's first and last 4 KB."""
    log = Log(folder)
    log.time += later
    return log, (curve(1, 200), log.summary(200, KINDS[kind](job)), curve(201, last))


@pytest.mark.parametrize("how", ["in place", "by rename", "longer", "only the value differs"])
@pytest.mark.parametrize("kind", KINDS)
def test_another_jobs_values_are_refused_until_the_next_look(tmp_path, client, kind, how):
    log, parts = write(tmp_path, kind, b"A")
    os.utime(log.write(*parts).path, (1000, 1000))
    api, url = client(tmp_path), f"/api/v1/{ROUTES.get(kind, kind)}?run=.&tag=t"
    log, parts = write(
        tmp_path, kind, b"B", last=400 + 50 * (how == "longer"), later=how != "only the value differs"
    )
    (log.replace if how == "by rename" else log.write)(*parts)
    refused = api.get(url)
    assert (refused.status_code, refused.json["error"]["code"]) == (400, "log_changed")
    api.logs.refresh()
    assert api.get(url).data == client(tmp_path).get(url).data


@pytest.mark.parametrize("how", ["append", "rsync", "chmod"])
def test_a_log_that_only_grew_is_served_meanwhile(tmp_path, client, how):
    log, parts = write(tmp_path, "image/data", b"A")
    log.write(*parts)
    api = client(tmp_path)
    {
        "append": lambda: log.append(curve(401, 402)),
        "rsync": lambda: log.replace(*parts, curve(401, 402)),
        "chmod": lambda: log.path.chmod(0o600),
    }[how]()
    assert api.get("/api/v1/images/data?run=.&tag=t").data == values.PNG + b"A"
