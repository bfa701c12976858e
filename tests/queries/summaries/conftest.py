import pytest

from tests.support import values


@pytest.fixture
def logged(client, tmp_path):
    """`logged(*values)` gives `get(route, **parameters)` for a run "r" with them under the tag "t"."""

    def logged(*messages, fmt="tensorboard"):
        log = values.write(tmp_path / "r", *messages, fmt=fmt)
        api = client(tmp_path)

        def get(route, **parameters):
            return api.get(f"/api/v1/{route}", query_string={"run": "r", "tag": "t", **parameters})

        get.api, get.log = api, log
        return get

    return logged
