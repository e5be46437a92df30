"""Live updates. Each listener is sent what differs for its seat, and everything when it connects."""

import asyncio
import secrets
from collections.abc import AsyncGenerator, Callable

from markupsafe import Markup

from swodes.table.core.campaign import Campaign
from swodes.table.core.log import Entry
from swodes.table.core.seat import Seat
from swodes.table.core.storage.store import Event
from swodes.table.rolls.view import log_of
from swodes.table.view import View, view_of
from swodes.web.rendering import Buttons, banner_parts, log_html


class Hub:
    def __init__(self, campaign: Campaign, alerts: Callable[[], Markup]) -> None:
        """`alerts` renders what the GM must be told about the table itself."""
        self._campaign, self._alerts = campaign, alerts
        self._listeners: set[asyncio.Event] = set()
        self._revision = _new_revision()  # changes with whatever may change a GM's page, the log aside
        self._revisions: dict[str, tuple[View, str]] = {}  # each player's, by seat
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
        alerts = {"alerts": self._alerts() or Markup("<!---->")} if seat.gm else {}
        return {"log": self._logs[buttons], **self._banners[seat], **alerts}

    def notify(self) -> None:
        """Something has changed that is not in the campaign, such as the progress of a book."""
        self._revision = _new_revision()
        self._wake()

    def current(self, seat: Seat | None) -> dict[str, str]:
        """The seat's parts, its standing, and under "change" a mark that differs when its page may."""
        if not seat:
            return {"seat": "gone"}
        standing = "admitted" if seat.admitted else "waiting"
        return {**self.parts(seat), "seat": standing, "change": self._revision_for(seat)}

    async def updates(self, find_seat: Callable[[], Seat | None]) -> AsyncGenerator[dict[str, str]]:
        """`find_seat` is asked each time, so that a player who is removed hears no more."""
        woken, sent = asyncio.Event(), dict[str, str]()
        self._listeners.add(woken)
        try:
            while True:
                woken.clear()
                now = self.current(seat := find_seat())
                if changed := {name: value for name, value in now.items() if sent.get(name) != value}:
                    yield changed
                if not seat:
                    return
                sent = now
                await woken.wait()
        finally:
            self._listeners.discard(woken)

    def _revision_for(self, seat: Seat) -> str:
        """A player's changes only with her view, so that it tells nothing of secret actions."""
        if seat.gm:
            return self._revision
        view, known = self.view(seat), self._revisions.get(seat.id)
        revision = known[1] if known and (known[0] is view or known[0] == view) else _new_revision()
        self._revisions[seat.id] = view, revision
        return revision

    def _changed(self, event: Event) -> None:
        self._entries.clear()
        self._logs.clear()
        if any(change.kind != Entry.KIND for change in event.changes):
            self._views.clear()
            self._banners.clear()
            self._revision = _new_revision()
        self._wake()

    def _wake(self) -> None:
        for listener in self._listeners:
            listener.set()


def _new_revision() -> str:
    return secrets.token_urlsafe(6)
