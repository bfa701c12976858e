"""A client that checks the status of each answer."""

import pytest


@pytest.fixture
def api(client):
    """`api(logdir)` gives `get(route, status=200, **parameters)`, with `.logs` and `.client`."""

    def api(logdir):
        def get(route, status=200, **parameters):
            answer = get.client.get(f"/api/v1/{route}", query_string=parameters)
            assert answer.status_code == status, answer.text
            return answer.json if status == 200 else answer.json["error"]

        get.client = client(logdir)
        get.logs = get.client.logs
        return get

    return api
