import socket

import pytest


@pytest.fixture
def loopback_only(monkeypatch, tmp_path_factory):
    """Fail the test, before anything is sent, if it looks up or connects to any host but this one."""
    refused = []

    def guard(owner, name, host_of):
        real = getattr(owner, name)

        def guarded(*args, **options):
            if (host := host_of(args)) != "127.0.0.1":
                refused.append(host)
                raise PermissionError(f"Tests stay on loopback, and {host} is not.")
            return real(*args, **options)

        monkeypatch.setattr(owner, name, guarded)

    guard(socket, "getaddrinfo", lambda args: args[0])
    guard(socket.socket, "connect", lambda args: args[1][0])
    monkeypatch.setenv("HOME", str(tmp_path_factory.mktemp("home")))  # No keys or settings of the user's.
    monkeypatch.delenv("SSH_AUTH_SOCK", raising=False)
    for name in "http_proxy", "https_proxy", "all_proxy":
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    yield
    assert not refused
