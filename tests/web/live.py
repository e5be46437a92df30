"""A real table on loopback, in a thread, for clients and browsers to visit."""

import asyncio
import contextlib
import queue
import threading

import httpx

from swodes.table.books.moving import move_into_library
from swodes.table.seats.identity import settle_identity
from swodes.web.app import serving
from swodes.web.listener import Listener, listen
from swodes.web.network import Network
from swodes.web.open_table import Table
from tests.table import party


class LiveTable:
    """`url` is the GM's address. With `public_url`, `port` is another one, for the proxy."""

    def __init__(self, path, *, port=0, public_url="", library=None):
        self.path, self.port, self._public_url, self._clients = path, port, public_url, []
        self.library = library
        self.start()

    def start(self):
        self.campaign = party.new_campaign(self.path)
        settle_identity(self.campaign)
        if self.library:
            move_into_library(self.campaign, self.library)
        network = Network(Listener(listen(self.port)), public_url=self._public_url)
        self.table = Table(self.campaign, network, library=self.library)
        self.port, self.url = self.table.addresses.port, self.table.addresses.gm_origin
        self._stop, started = asyncio.Event(), queue.Queue()

        async def serve():
            async with serving(self.table):
                started.put(asyncio.get_running_loop())
                await self._stop.wait()

        self._thread = threading.Thread(target=lambda: asyncio.run(serve()), daemon=True)
        self._thread.start()
        self._loop = started.get(timeout=60)

    def stop(self):
        for client in self._clients:
            client.close()
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()
        self.campaign.close()

    def call(self, function, *args, **kwargs):
        """Run it in the table's own thread, as anything that changes the campaign must be."""

        async def run():
            return function(*args, **kwargs)

        return asyncio.run_coroutine_threadsafe(run(), self._loop).result()

    def do(self, command, *args, **kwargs):
        """As the GM."""
        return self.call(self.campaign.do, party.GM, None, command, *args, **kwargs)

    def add(self, sheet, *, party_member=True):
        return self.call(party.add, self.campaign, sheet, party=party_member)

    def settle(self):
        """Wait until no book is being read."""
        asyncio.run_coroutine_threadsafe(self.table.book_service.settled(), self._loop).result()

    @property
    def gm_secret(self):
        return self.campaign.store.settings["secret"]

    def seat(self, name, *member_ids):
        """Admit a player, and give their secret."""
        return self.call(party.seat_player, self.campaign, name, *member_ids)[1]

    def client(self, secret=None):
        """With no secret, a stranger."""
        cookies = {self.table.cookie: secret} if secret else {}
        client = httpx.Client(
            base_url=self.url,
            cookies=cookies,
            headers={"Origin": self.url},
            trust_env=False,
            verify=False,  # there is no TLS here, and loading the certificates is slow
            timeout=60,
        )
        self._clients.append(client)
        return client

    @contextlib.contextmanager
    def listening(self, secret):
        """An event stream that is past its greeting. `.until(text)` gives the events up to that text."""
        with self.client(secret).stream("GET", "/events") as response:
            stream = Stream(response.iter_lines())
            stream.greeting = stream.until("", "change")
            yield stream


class Stream:
    def __init__(self, lines):
        self._lines = lines

    def until(self, text, name=None):
        events, fields, pings = [], {"event": "", "data": ""}, 0
        for line in self._lines:
            pings += line.startswith(": ping")
            assert pings < 4, f"The stream fell silent before {text!r}"
            field, _, value = line.partition(": ")
            if field in fields:
                fields[field] += value
            elif not line and fields["event"]:
                events.append((fields["event"], fields["data"]))
                if text in fields["data"] and name in (None, fields["event"]):
                    return events
                fields = {"event": "", "data": ""}
        raise AssertionError(f"The stream ended before {text!r}")
