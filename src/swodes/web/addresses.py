"""Where the table listens, and the names by which it may be called."""

import ipaddress
from collections.abc import Iterable
from dataclasses import dataclass

LOOPBACK = "127.0.0.1"
_VIRTUAL = ("docker", "br", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tap", "wg", "tailscale", "zt")


@dataclass(frozen=True)
class Addresses:
    """`lan` is None without --lan; with it, this computer's addresses, the likeliest for phones first."""

    port: int
    lan: tuple[str, ...] | None = None

    @property
    def local_link(self) -> str:
        return f"http://{LOOPBACK}:{self.port}"

    @property
    def join_links(self) -> list[str]:
        return [f"http://{address}:{self.port}/join" for address in self.lan or (LOOPBACK,)]

    def answers_to(self, host: str) -> bool:
        """Any other name may belong to an outside page that has pointed it at this computer."""
        name, _, port = host.lower().partition(":")
        return name in (LOOPBACK, "localhost", *(self.lan or ())) and (port or "80") == str(self.port)


def listening_address(lan: bool) -> str:
    return "0.0.0.0" if lan else LOOPBACK


def lan_addresses(interfaces: Iterable[tuple[str, str]]) -> tuple[str, ...]:
    """From (interface, IPv4 address) pairs: home networks first, virtual ones last."""
    ranked = []
    for name, text in interfaces:
        address = ipaddress.IPv4Address(text)
        if not (address.is_loopback or address.is_link_local or address.is_unspecified):
            virtual = name.lower().startswith(_VIRTUAL) or "virtual" in name.lower()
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
