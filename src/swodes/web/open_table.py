"""A campaign being served: what all its requests share."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable

from markupsafe import Markup
from starlette.responses import Response

from swodes.library.store import Library
from swodes.table.books.service import BookService
from swodes.table.core.campaign import Campaign
from swodes.table.core.seat import Seat
from swodes.table.core.storage.copies import LACKS
from swodes.table.core.storage.descriptions import BACKUP_TIME
from swodes.table.seats.commands import player_link_secret, screen_secret
from swodes.table.seats.identity import COOKIE, COPY_OF
from swodes.web.backing_up import AutomaticBackups
from swodes.web.network import Network
from swodes.web.rendering import render
from swodes.web.stream import Hub

_MOST_ANSWERS = 1000


class Table:
    def __init__(
        self, campaign: Campaign, network: Network, *, home_link: str = "", library: Library | None = None
    ) -> None:
        """The campaign must have been through `settle_identity`."""
        self.campaign, self.network, self.addresses = campaign, network, network.addresses
        self.home_link = home_link  # the app's home page, if it opened this table
        self.hub = Hub(campaign, self._alerts)
        self.backups = AutomaticBackups(campaign.store, self.hub.notify)
        self.book_service = BookService(campaign, self.hub.notify, library)
        self.joins, self.answers = RateLimit(10, 60), Answers()
        network.on_change = self.hub.notify
        # Browsers share cookies between ports, so each campaign's has a name of its own.
        self.cookie = campaign.store.settings[COOKIE]
        self.cookie_prefix = self.cookie.rpartition("-")[0]

    @property
    def gm_link(self) -> str:
        return f"{self.addresses.gm_origin}/gm/{self.campaign.store.settings['secret']}"

    @property
    def gm_links_elsewhere(self) -> list[str]:
        """The GM's link for other devices, if the GM has allowed that."""
        addresses = self.addresses
        origins = addresses.player_origins if addresses.gm_anywhere else []
        elsewhere = (origin for origin in origins if origin != addresses.gm_origin)
        return [self.gm_link.replace(addresses.gm_origin, origin) for origin in elsewhere]

    @property
    def join_links(self) -> list[str]:
        """The likeliest to work first. Online they hold the invitation."""
        query = f"?invitation={self.campaign.store.settings['invitation']}" if self.addresses.online else ""
        return [f"{origin}/join{query}" for origin in self.addresses.player_origins]

    @property
    def screen_link(self) -> str:
        return f"{self.addresses.player_origins[0]}/screen/{screen_secret(self.campaign)}"

    def player_link(self, seat: Seat, origin: str = "") -> str:
        """The link that puts any browser in this player's seat."""
        origin = origin or self.addresses.player_origins[0]
        return f"{origin}/join?seat={player_link_secret(self.campaign, seat)}"

    def _alerts(self) -> Markup:
        store = self.campaign.store
        errors = [error for error in (store.fault(), self.backups.error, self.network.tunnel_error) if error]
        shown = {
            "errors": errors,
            "backup": store.settings.get(BACKUP_TIME),
            "lacks": store.settings.get(LACKS),
            "original": store.settings.get(COPY_OF),
            "lost": self.book_service.lost_books(),
        }
        return render("campaign/alerts.html", **shown) if any(shown.values()) else Markup()


class RateLimit:
    """At most `most` tries from one address in `seconds`."""

    def __init__(self, most: int, seconds: float) -> None:
        self._most, self._seconds = most, seconds
        self._tries: deque[tuple[float, str]] = deque()

    def allows(self, address: str) -> bool:
        now = time.monotonic()
        while self._tries and self._tries[0][0] < now - self._seconds:
            self._tries.popleft()
        if sum(tried == address for _, tried in self._tries) >= self._most:
            return False
        self._tries.append((now, address))
        return True


class Answers:
    """The latest answers to actions, so that one sent again is answered again and not done again.

    A campaign remembers the requests that made an event. This also covers the rest, and those in progress.
    """

    def __init__(self) -> None:
        self._answers: dict[object, asyncio.Future[Response | None]] = {}

    def __contains__(self, key: object) -> bool:
        return key in self._answers

    async def once(self, key: object, answer: Callable[[], Awaitable[Response]]) -> Response:
        while key in self._answers:
            if earlier := await asyncio.shield(self._answers[key]):
                return earlier
        future = self._answers[key] = asyncio.get_running_loop().create_future()
        if len(self._answers) > _MOST_ANSWERS:
            del self._answers[next(iter(self._answers))]
        kept = None
        try:
            response = await answer()
            kept = (
                response if response.status_code < 300 and len(getattr(response, "body", "")) < 4096 else None
            )
            return response
        finally:
            if not kept:
                self._answers.pop(key, None)
            future.set_result(kept)
