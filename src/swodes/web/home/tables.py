"""The campaigns that the app has open. Each is a table on a port of its own."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from pathlib import Path

from swodes.library.store import Library
from swodes.table.features import open_campaign
from swodes.table.seats.identity import settle_identity
from swodes.web.addresses import Addresses
from swodes.web.home.ports import own_port
from swodes.web.listener import Listener, listen_preferring
from swodes.web.network import Network
from swodes.web.open_table import Table


class OpenTables:
    def __init__(self, library: Library, home_link: str) -> None:
        self._library, self._home_link = library, home_link
        self._open: dict[str, tuple[Table, contextlib.AsyncExitStack]] = {}  # by name
        self._changing = asyncio.Lock()

    @property
    def addresses(self) -> dict[str, Addresses]:
        """Who can reach each open campaign, by its name."""
        return {name: table.addresses for name, (table, _) in self._open.items()}

    async def open(self, path: Path, *, demo: bool = False) -> Table:
        """The campaign is made if it is new. If it is open already, that table is returned."""
        # Loaded only now, so that the home page does not wait for every page of the table.
        from swodes.table.books.moving import move_into_library
        from swodes.table.demo import stock_demo
        from swodes.web.app import serving

        async with self._changing, contextlib.AsyncExitStack() as stack:
            if path.stem not in self._open:
                campaign = await asyncio.to_thread(open_campaign, path)
                stack.callback(campaign.close)
                await asyncio.to_thread(settle_identity, campaign)
                if demo:
                    await asyncio.to_thread(stock_demo, campaign)
                await asyncio.to_thread(move_into_library, campaign, self._library)
                network = Network(Listener(listen_preferring(own_port(campaign))))
                table = Table(campaign, network, home_link=self._home_link, library=self._library)
                await stack.enter_async_context(serving(table))
                self._open[path.stem] = table, stack.pop_all()
            return self._open[path.stem][0]

    async def close(self, *names: str) -> None:
        async with self.closed(*names):
            pass

    @contextlib.asynccontextmanager
    async def closed(self, *names: str) -> AsyncIterator[None]:
        """Closes these campaigns. None is opened inside this."""
        async with self._changing:
            async with contextlib.AsyncExitStack() as stack:
                for name in self._open.keys() & names:
                    stack.push_async_callback(self._open.pop(name)[1].aclose)
            yield
