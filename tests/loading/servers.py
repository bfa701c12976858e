"""Servers on loopback that each serve one folder. `serving(protocol, folder)` gives its URL."""

import contextlib
import functools
import http.server
import os
import socket
import threading


@contextlib.contextmanager
def serving(protocol, folder):
    """Also gives an Event: while it is set, the server fails every request."""
    down = threading.Event()
    with {"http": _http, "http-with-ranges": _http_with_ranges, "sftp": _sftp, "ftp": _ftp}[protocol](
        folder, down
    ) as url:
        yield url, down


@contextlib.contextmanager
def _http(folder, down, base=http.server.SimpleHTTPRequestHandler):
    class Handler(base):
        def send_head(self):
            return self.send_error(503) if down.is_set() else super().send_head()

        def log_message(self, *_):
            pass

    handler = functools.partial(Handler, directory=folder.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{folder.name}"
        server.shutdown()


class _Ranges(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        if "Range" not in self.headers:
            return super().do_GET()
        start, last = map(int, self.headers["Range"][6:].split("-"))
        with open(self.translate_path(self.path), "rb") as file:
            content = file.read()[start : last + 1]
        self.send_response(206 if content else 416)
        self.send_header("Content-Length", len(content))
        self.end_headers()
        return self.wfile.write(content)


_http_with_ranges = functools.partial(_http, base=_Ranges)


@contextlib.contextmanager
def _sftp(folder, down):
    import paramiko

    class Login(paramiko.ServerInterface):
        def check_auth_password(self, user, password):
            return paramiko.AUTH_SUCCESSFUL if password == "secret" else paramiko.AUTH_FAILED

        def check_channel_request(self, kind, number):
            return paramiko.OPEN_SUCCEEDED

    def answer(method):
        def answering(self, path, *args):
            if down.is_set():
                for transport in transports:
                    transport.close()
            try:
                return method(self, f"{folder.parent}/{path}")
            except OSError as error:
                return paramiko.SFTPServer.convert_errno(error.errno)

        return answering

    class Files(paramiko.SFTPServerInterface):
        @answer
        def list_folder(self, path):
            return [
                paramiko.SFTPAttributes.from_stat(os.lstat(f"{path}/{name}"), name)
                for name in os.listdir(path)
            ]

        @answer
        def stat(self, path):
            return paramiko.SFTPAttributes.from_stat(os.stat(path))

        @answer
        def open(self, path):
            handle = paramiko.SFTPHandle()
            handle.readfile = open(path, "rb")  # noqa: SIM115
            handle.stat = lambda: paramiko.SFTPAttributes.from_stat(os.stat(path))
            return handle

    def accept():
        with contextlib.suppress(OSError):
            while True:
                connection = listener.accept()[0]
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                transports.append(transport := paramiko.Transport(connection))
                transport.add_server_key(key)
                transport.set_subsystem_handler("sftp", paramiko.SFTPServer, Files)
                transport.start_server(threading.Event(), Login())

    key, transports = paramiko.ECDSAKey.generate(), []
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, daemon=True).start()
        yield f"sftp://user:secret@127.0.0.1:{listener.getsockname()[1]}/{folder.name}"
        for transport in transports:
            transport.close()


@contextlib.contextmanager
def _ftp(folder, down):
    from pyftpdlib.authorizers import DummyAuthorizer
    from pyftpdlib.handlers import FTPHandler
    from pyftpdlib.ioloop import IOLoop
    from pyftpdlib.servers import FTPServer

    class Handler(FTPHandler):
        authorizer = DummyAuthorizer()

        def pre_process_command(self, *args):
            return self.close() if down.is_set() else super().pre_process_command(*args)

    def run():
        while not over.is_set():
            server.serve_forever(0.01, blocking=False, handle_exit=False)
        server.close_all()

    Handler.authorizer.add_user("user", "secret", str(folder.parent))
    server, over = FTPServer(("127.0.0.1", 0), Handler, ioloop=IOLoop()), threading.Event()
    threading.Thread(target=run, daemon=True).start()
    yield f"ftp://user:secret@127.0.0.1:{server.address[1]}/{folder.name}"
    over.set()
