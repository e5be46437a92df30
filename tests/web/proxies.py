"""Between a browser and the table, on loopback: Caddy with TLS, and an unreliable relay."""

import contextlib
import os
import socket
import socketserver
import ssl
import subprocess
import threading
import time

from tests.programs import need

# No admin endpoint, no ACME, no redirect on port 80, and its own CA stays out of the system's trust store.
_CADDYFILE = """{{
    admin off
    auto_https disable_redirects
    local_certs
    skip_install_trust
    ocsp_stapling off
    servers {{
        protocols h1 h2
    }}
}}
https://localhost:{port} {{
    bind 127.0.0.1
    tls internal
    reverse_proxy 127.0.0.1:{target}
}}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as held:
        return held.getsockname()[1]


@contextlib.contextmanager
def caddy(folder, port, target):
    """Serves https://localhost:PORT. Gives an SSL context that trusts its certificate."""
    (folder / "Caddyfile").write_text(_CADDYFILE.format(port=port, target=target))
    homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    command = [need("caddy"), "run", "--config", folder / "Caddyfile"]
    with (
        (folder / "caddy.log").open("w") as log,
        subprocess.Popen(command, env=os.environ | homes, stdout=log, stderr=log) as process,
    ):
        try:
            yield _once_serving(process, folder, port)
        finally:
            process.kill()


def _once_serving(process, folder, port):
    deadline = time.monotonic() + 60
    while process.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(OSError):
            trust = ssl.create_default_context(cafile=folder / "caddy/pki/authorities/local/root.crt")
            with socket.create_connection(("127.0.0.1", port)) as plain:
                trust.wrap_socket(plain, server_hostname="localhost").close()
            return trust
        time.sleep(0.05)
    raise AssertionError((folder / "caddy.log").read_text())


class Relay(socketserver.ThreadingTCPServer):
    """Passes bytes to the table, but holds back an event stream until it ends, as a quick tunnel does.

    Set `sockets` false to refuse WebSockets too. Set `silent` to pass requests on and lose their answers.
    """

    daemon_threads = True

    def __init__(self, target):
        super().__init__(("127.0.0.1", 0), None)
        self.target, self.port = target, self.server_address[1]
        self.sockets, self.silent = True, False
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def finish_request(self, browser, address):
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", self.target)) as table:
            for end in (browser, table):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=self._answers, args=(table, browser), daemon=True).start()
            try:
                while (data := browser.recv(65536)) and (
                    self.sockets or b"upgrade: websocket" not in data.lower()
                ):
                    table.sendall(data)
            finally:
                table.shutdown(socket.SHUT_RDWR)

    def _answers(self, table, browser):
        held = b""
        with contextlib.suppress(OSError):
            while data := table.recv(65536):
                held += data
                if b"text/event-stream" not in held[:2000] or held.endswith(b"\r\n0\r\n\r\n"):
                    if not self.silent:
                        browser.sendall(held)
                    held = b""
            browser.shutdown(socket.SHUT_RDWR)
