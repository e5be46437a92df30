"""The event stream. Each listener is sent what differs for its seat, and everything when it connects."""

import asyncio
from collections.abc import AsyncIterator, Callable

from markupsafe import Markup

from swodes.table.campaign import Campaign
from swodes.table.records.rolls import Entry
from swodes.table.records.seats import Seat
from swodes.table.storage.store import Event
from swodes.table.views.visibility import View, log_of, view_of
from swodes.web.rendering import Buttons, banner_parts, log_html

_SIGNAL = "now"  # browsers drop an event that has no data


class Hub:
    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._listeners: set[asyncio.Event] = set()
        self._revision = 0  # rises with whatever may change a GM's page, the log aside
        self._views: dict[Seat, View] = {}
        self._banners: dict[Seat, dict[str, Markup]] = {}
        self._entries: dict[bool, dict[str, Entry]] = {}  # the GM's log, and the players'
        self._logs: dict[Buttons, Markup] = {}
        campaign.watchers.append(self._changed)

    def view(self, seat: Seat) -> View:
        if seat not in self._views:
            self._views[seat] = view_of(self._campaign.state, seat)
        return self._views[seat]

    def parts(self, seat: Seat) -> dict[str, Markup]:
        """What every page of this seat shows and the stream keeps fresh."""
        if not seat.admitted:
            return {}
        view = self.view(seat)
        if seat.gm or seat not in self._banners:  # the GM's names the last action
            self._banners[seat] = banner_parts(self._campaign, view)
        if seat.gm not in self._entries:
            self._entries[seat.gm] = log_of(self._campaign, seat)
        if (buttons := Buttons.of(view)) not in self._logs:
            self._logs[buttons] = log_html(self._entries[seat.gm], buttons)
        return {"log": self._logs[buttons], **self._banners[seat]}

    def notify(self) -> None:
        """Something has changed that is not in the campaign, such as the progress of a book."""
        self._revision += 1
        self._wake()

    async def events(self, find_seat: Callable[[], Seat | None]) -> AsyncIterator[dict[str, str | int]]:
        """`find_seat` is asked each time, so that a player who is removed hears no more."""
        woken, sent = asyncio.Event(), dict[str, object]()
        self._listeners.add(woken)
        try:
            while seat := find_seat():
                woken.clear()
                view, parts = self.view(seat), self.parts(seat)
                standing = "admitted" if seat.admitted else "waiting"
                now: dict[str, object] = {
                    **parts,
                    "seat": standing,
                    "change": self._revision if seat.gm else view,
                }
                for name, value in now.items():
                    if sent.get(name) != value:
                        data = str(value) if isinstance(value, str) else _SIGNAL
                        yield {"event": name, "data": data, "retry": 1000}
                sent = now
                await woken.wait()
            yield {"event": "seat", "data": "gone"}
        finally:
            self._listeners.discard(woken)

    def _changed(self, event: Event) -> None:
        self._entries.clear()
        self._logs.clear()
        if any(change.kind != Entry.KIND for change in event.changes):
            self._views.clear()
            self._banners.clear()
            self._revision += 1
        self._wake()

    def _wake(self) -> None:
        for listener in self._listeners:
            listener.set()
