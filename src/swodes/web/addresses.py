"""The names by which a table may be called, and what each way in says about a request."""

import ipaddress
import re
from collections.abc import Iterable
from dataclasses import dataclass

from starlette.datastructures import Headers

from swodes.rules.errors import SwodesError, quoted

LOOPBACK = "127.0.0.1"

# Unix gives an adapter's name, such as br0. Windows gives its description, such as "Broadcom 802.11ac".
_VIRTUAL = re.compile(
    r"^(?:docker|br[-\d]|bridge|veth|virbr|vmnet|vbox|u?tun\d|tap[-\d]|wg\d|zt)"
    r"|virtual|vpn|tunnel|tailscale|wireguard|zerotier|bluetooth",
    re.IGNORECASE,
)
_PUBLIC_URL = re.compile(r"https://([a-z0-9](?:[a-z0-9.-]*[a-z0-9])?)(:[0-9]{1,5})?/?")
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "cf-connecting-ip", "via")


@dataclass(frozen=True)
class Entrance:
    """How a request came in. `origin` is the site as the visitor's browser knows it."""

    origin: str
    own_computer: bool = False

    @property
    def secure(self) -> bool:
        return self.origin.startswith("https:")


@dataclass
class Addresses:
    """A proxy or a tunnel also connects from loopback, so it is given another port than the GM's browser."""

    port: int
    gm_port: int
    lan: tuple[str, ...] | None = None  # once phones are let in: this computer's addresses, likeliest first
    online: bool = False
    public: str = ""  # empty while a tunnel is starting
    gm_anywhere: bool = False

    @property
    def gm_origin(self) -> str:
        return f"http://{LOOPBACK}:{self.gm_port}"

    @property
    def is_shared(self) -> bool:
        """Whether other devices are let in, by either way."""
        return self.online or self.lan is not None

    @property
    def player_origins(self) -> list[str]:
        """The likeliest to work first."""
        origins = [self.public] if self.public else []
        return origins + [f"http://{address}:{self.port}" for address in self.lan or ()] or [self.gm_origin]

    def entrance(self, local: tuple[str, int], headers: Headers) -> Entrance | None:
        """`local` is this end of the connection.

        None for any other name, which may belong to an outside page that has pointed it at this computer.
        """
        host = headers.get("host", "").lower()
        name, _, port = host.partition(":")
        if self.public and f"https://{host.removesuffix(':443')}" == self.public:
            return Entrance(self.public)
        if (port or "80") != str(local[1]):
            return None
        if name in (self.lan or ()):
            return Entrance(f"http://{host}")
        if name not in (LOOPBACK, "localhost"):
            return None
        if local == (LOOPBACK, self.gm_port) and not any(header in headers for header in _PROXY_HEADERS):
            return Entrance(f"http://{host}", own_computer=True)
        # Some proxies, nginx among them, name the address that they connect to.
        return Entrance(self.public or f"http://{host}")


def parse_public_url(text: str) -> str:
    """The origin, as a browser writes it."""
    if match := _PUBLIC_URL.fullmatch(text.strip().lower()):
        return f"https://{match[1]}{match[2] or ''}".removesuffix(":443")
    raise SwodesError(
        f"{quoted(text, 80)} cannot be the public address. Give https:// and a host name, with no path, "
        "as in https://table.example.org."
    )


def lan_addresses(interfaces: Iterable[tuple[str, str]]) -> tuple[str, ...]:
    """From (interface, IPv4 address) pairs: home networks first, virtual ones last."""
    ranked = []
    for name, text in interfaces:
        address = ipaddress.IPv4Address(text)
        if not (address.is_loopback or address.is_link_local or address.is_unspecified):
            virtual = bool(_VIRTUAL.search(name))
            ranked.append((virtual, not address.is_private, not text.startswith("192.168."), text))
    return tuple(dict.fromkeys(rank[-1] for rank in sorted(ranked)))


def own_interfaces() -> list[tuple[str, str]]:
    import ifaddr

    return [
        (adapter.nice_name, address.ip)
        for adapter in ifaddr.get_adapters()
        for address in adapter.ips
        if isinstance(address.ip, str)
    ]
