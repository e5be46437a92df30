"""The campaigns that the app has open. Each is a table on a port of its own, backed up as it runs."""

import asyncio
import contextlib
import zlib
from pathlib import Path

from swodes.library.store import Library
from swodes.rules.errors import SwodesError
from swodes.table.core.storage.backups import back_up
from swodes.table.features import open_campaign
from swodes.web.listener import Listener, listen_preferring
from swodes.web.network import Network
from swodes.web.open_table import Table

BACKUP_SECONDS = 30 * 60
_PORTS = range(8411, 8441)


class OpenTables:
    def __init__(self, backups: Path, library: Library, home_link: str) -> None:
        self._backups, self._library, self._home_link = backups, library, home_link
        self._open: dict[str, tuple[Table, contextlib.AsyncExitStack]] = {}  # by name
        self._changing = asyncio.Lock()

    @property
    def names(self) -> list[str]:
        return list(self._open)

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
                if demo:
                    await asyncio.to_thread(stock_demo, campaign)
                await asyncio.to_thread(move_into_library, campaign, self._library)
                # The same port each time keeps the players' links, and what waits in their browsers.
                port = _PORTS[zlib.crc32(path.stem.encode(errors="replace")) % len(_PORTS)]
                network = Network(Listener(listen_preferring(port)))
                table = Table(campaign, network, home_link=self._home_link, library=self._library)
                closed = asyncio.Event()
                stack.push_async_callback(asyncio.wait, [asyncio.create_task(self._back_up(table, closed))])
                stack.callback(closed.set)
                await stack.enter_async_context(serving(table))
                self._open[path.stem] = table, stack.pop_all()
            return self._open[path.stem][0]

    async def close(self, *names: str) -> None:
        async with self._changing, contextlib.AsyncExitStack() as stack:
            for name in self._open.keys() & names:
                stack.push_async_callback(self._open.pop(name)[1].aclose)

    async def _back_up(self, table: Table, closed: asyncio.Event) -> None:
        """On opening, now and then, and on closing."""
        while True:
            last, error = closed.is_set(), ""
            try:
                await asyncio.to_thread(back_up, table.campaign.store, self._backups)
            except SwodesError as failure:
                error = f"The automatic backup failed. {failure}"
            if last:
                return
            if error != table.backup_error:
                table.backup_error = error
                table.hub.notify()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(closed.wait(), BACKUP_SECONDS)
