"""When an open table is backed up: on opening, now and then, after a link is replaced, and on closing."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Callable

from swodes.rules.errors import SwodesError
from swodes.table.core.storage.backups import back_up
from swodes.table.core.storage.store import Store

SHORTEST_WAIT, LONGEST_WAIT = 10, 30 * 60  # seconds


class AutomaticBackups:
    def __init__(self, store: Store, notify: Callable[[], None]) -> None:
        """`notify` is called when `error` changes."""
        self.error = ""
        self._store, self._notify = store, notify
        self._wanted = asyncio.Event()
        self._is_closing = False

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        task = asyncio.create_task(self._run())
        try:
            yield
        finally:
            self._is_closing = True
            self._wanted.set()
            await task

    def make_one_now(self) -> None:
        """A restore takes its links from the newest backup, so that must know of each that is replaced."""
        self._wanted.set()

    async def _run(self) -> None:
        while True:
            is_last = self._is_closing
            self._wanted.clear()
            await self._back_up()
            if is_last:
                return
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._wanted.wait(), seconds_to_wait(self._store))

    async def _back_up(self) -> None:
        try:
            # The table may be closing for a restore, which needs the older backups.
            lacks = await asyncio.to_thread(back_up, self._store, prunes=not self._is_closing)
            error = f"The automatic backup lacks {lacks} that could not be read." if lacks else ""
        except SwodesError as failure:
            error = f"The automatic backup failed. {failure}"
        if error != self.error:
            self.error = error
            self._notify()


def seconds_to_wait(store: Store) -> float:
    """Returns the campaign's age, within limits, so that a new one is backed up soon and often."""
    first = store.events("number = 1")
    age = time.time() - first[0].stamp / 1e6 if first else 0
    return min(max(age, SHORTEST_WAIT), LONGEST_WAIT)
