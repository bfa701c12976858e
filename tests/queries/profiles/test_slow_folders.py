"""`mindview profile` on a disk that is slow to list."""

import time

from mindview.loading.local import LocalSource
from mindview.loading.search import PATIENCE_SECONDS
from mindview.queries.profiles.files import trace_files
from mindview.queries.profiles.report import open_traces


def test_a_trace_in_a_folder_that_is_slow_to_list_is_found(tmp_path, monkeypatch):
    (slow := tmp_path / "logs" / "slow").mkdir(parents=True)
    (slow / "trace.json").write_text('{"traceEvents": []}')
    entries = LocalSource.entries

    def slowly(source, folder):
        time.sleep(2 * PATIENCE_SECONDS * folder.endswith("/slow"))
        return entries(source, folder)

    monkeypatch.setattr(LocalSource, "entries", slowly)
    with open_traces(slow.parent, tmp_path / "workspace") as logs:
        assert list(trace_files(logs)) == ["slow/trace.json"]
