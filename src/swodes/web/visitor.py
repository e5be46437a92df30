"""Who a request comes from: its cookies, its links, and the seat that they open."""

from collections.abc import AsyncGenerator

from starlette.requests import HTTPConnection
from starlette.responses import Response

from swodes.rules.errors import SwodesError
from swodes.table.core.seat import GM, SCREEN, Seat
from swodes.table.core.state import Forbidden
from swodes.table.core.storage.schema import new_secret
from swodes.table.seats import commands as seats
from swodes.web.addresses import Entrance
from swodes.web.open_table import Table

_COOKIE_LIFE = 400 * 24 * 3600  # the longest that browsers allow
_WHY_SHUT = {
    "refused": "The GM did not let you in. If that is a mistake, tell them, then ask again.",
    "removed": "The GM has removed you from this table. Your character is kept, and you can ask again.",
    "new link": "The GM has replaced your link, which signed you out. Ask them for the new one.",
}
_OLD_INVITATION = "That invitation no longer works: the GM has replaced it. Ask them for the new one."


class TooManyTries(SwodesError):
    pass


class Visitor:
    """All that someone with no seat can reach of the table."""

    def __init__(self, connection: HTTPConnection, table: Table) -> None:
        self._connection, self._table = connection, table
        self.entrance: Entrance = connection.scope["state"]["entrance"]
        self._invitation_cookie = f"invitation-{table.cookie}"
        self._screen_cookie = f"screen-{table.cookie}"
        cookies = connection.cookies
        self._secret = cookies.get(table.cookie, "")
        # A campaign still honours the cookies that an older swodes gave out under other names.
        older = [value for name, value in cookies.items() if name.startswith(table.cookie_prefix)]
        self.secrets = tuple(dict.fromkeys([self._secret, *older[:20]]))

    @property
    def online(self) -> bool:
        return self._table.addresses.online

    @property
    def may_be_gm(self) -> bool:
        addresses = self._table.addresses
        return self.entrance.own_computer or addresses.gm_anywhere or not addresses.is_shared

    @property
    def invited(self) -> bool:
        """Whether they may ask to join."""
        campaign = self._table.campaign
        return not self.online or any(seats.is_invitation(campaign, text) for text in self._invitations)

    @property
    def is_screen(self) -> bool:
        """Whether the request is the shared screen's. It then has no other seat, even in the GM's browser."""
        return self._connection.scope["path"] == "/screen" or bool(self._query("screen"))

    def why_turned_away(self) -> str:
        """Returns why their cookie, link or invitation no longer lets them in, or nothing."""
        if reason := next(filter(None, map(self.why_shut, self.secrets)), ""):
            return reason
        return _OLD_INVITATION if any(self._invitations) and not self.invited else ""

    def why_shut(self, secret: str) -> str:
        """Returns why this secret no longer opens its seat, or nothing."""
        reason = seats.why_shut(self._table.campaign, secret)
        return _WHY_SHUT[reason] if reason else ""

    def find_seat(self) -> Seat | None:
        """The seat that their cookie opens now."""
        if self._query("campaign") not in ("", self._table.cookie):  # a page left over from another campaign
            return None
        seat = next(filter(None, map(self.seat_for, self.secrets)), None)
        if not self.is_screen:
            return seat
        offered = self._connection.cookies.get(self._screen_cookie, "")
        linked = seats.opens_screen(self._table.campaign, offered)
        return SCREEN if linked or (seat and seat.admitted) else None

    def linked_seat(self) -> Seat | None:
        """The seat that the requested link would open."""
        path = self._connection.scope["path"]
        return self.seat_for(path.removeprefix("/gm/") if path.startswith("/gm/") else self._query("seat"))

    def seat_for(self, secret: str) -> Seat | None:
        seat = seats.seat_of(self._table.campaign, secret) if secret else None
        return None if seat and seat.gm and not self.may_be_gm else seat

    def own_link(self) -> str:
        """Empty for anyone but a player."""
        seat = self.find_seat()
        return self._table.player_link(seat, self.entrance.origin) if seat and not seat.gm else ""

    def gm_origin(self) -> str:
        """Where the GM's link works, for a browser that opened it on the proxy's port. Otherwise empty."""
        port, addresses = self._connection.scope["server"][1], self._table.addresses
        on_loopback = self._connection.headers["host"] in (f"127.0.0.1:{port}", f"localhost:{port}")
        return addresses.gm_origin if on_loopback and port == addresses.port != addresses.gm_port else ""

    def request_seat(self, name: str) -> None:
        if not self.invited:
            raise Forbidden("You need an invitation link from the GM to join this table.")
        if not self._table.joins.allows(self._connection.client.host if self._connection.client else ""):
            raise TooManyTries("Too many tries to join. Wait a minute, then try again.")
        if not self._has_secret():
            raise SwodesError(
                "The table needs a cookie to keep your seat. Allow cookies, then reload the page."
            )
        self._table.campaign.do(GM, None, seats.request_seat, name, self._secret)

    def prepare_to_join(self, response: Response) -> Response:
        """The secret comes before the request to join, so that a request sent twice makes one seat."""
        if seats.is_invitation(self._table.campaign, self._query("invitation")):
            self._set_cookie(response, self._invitation_cookie, self._query("invitation"))
        if self.invited and not self._has_secret():
            self.remember(response, new_secret())
        return response

    def remember_screen(self, response: Response, secret: str) -> Response:
        if not seats.opens_screen(self._table.campaign, secret):
            raise Forbidden("That is not the shared screen's link. The GM finds it on the Players page.")
        self._set_cookie(response, self._screen_cookie, secret)
        return response

    def remember(self, response: Response, secret: str) -> Response:
        self._set_cookie(response, self._table.cookie, secret)
        return response

    def current(self) -> dict[str, str]:
        return self._table.hub.current(self.find_seat())

    def updates(self) -> AsyncGenerator[dict[str, str]]:
        return self._table.hub.updates(self.find_seat)

    @property
    def _invitations(self) -> tuple[str, str]:
        return self._query("invitation"), self._connection.cookies.get(self._invitation_cookie, "")

    def _has_secret(self) -> bool:
        return len(self._secret) >= len(new_secret()) and "." not in self._secret  # a dot marks a seat's link

    def _query(self, name: str) -> str:
        return self._connection.query_params.get(name, "")

    def _set_cookie(self, response: Response, name: str, value: str) -> None:
        secure = self.entrance.secure
        response.set_cookie(name, value, _COOKIE_LIFE, secure=secure, httponly=True, samesite="lax")
