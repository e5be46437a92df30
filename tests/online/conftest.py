import contextlib

import httpx
import pytest
from websockets.sync.client import connect

from tests.web.conftest import browser, gm, live, open_page  # noqa: F401
from tests.web.live import LiveTable
from tests.web.proxies import Relay, caddy, free_port


class Online:
    """A table behind Caddy and then a relay. `url` is its public address."""

    def __init__(self, stack, folder):
        port, self._stack = free_port(), stack
        self.url = f"https://localhost:{port}"
        self.live = LiveTable(folder / "zqcampaign.swodes", public_url=self.url)
        stack.callback(self.live.stop)
        self.relay = stack.enter_context(Relay(self.live.port))
        self.trust = stack.enter_context(caddy(folder, port, self.relay.port))

    def client(self, secret=None):
        cookies = {self.live.table.cookie: secret} if secret else {}
        options = {"headers": {"Origin": self.url}, "verify": self.trust, "trust_env": False, "timeout": 60}
        return self._stack.enter_context(httpx.Client(base_url=self.url, cookies=cookies, **options))

    def socket(self, secret="", **options):
        return connect(
            f"{self.url.replace('https', 'wss')}/socket",
            ssl=self.trust,
            proxy=None,
            additional_headers={"Cookie": f"{self.live.table.cookie}={secret}"},
            **{"origin": self.url} | options,
        )


@pytest.fixture
def online(tmp_path):
    with contextlib.ExitStack() as stack:
        yield Online(stack, tmp_path)
