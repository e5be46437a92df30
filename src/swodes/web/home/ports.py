"""The port of each of the app's campaigns. It stays the same, so that the players' links last."""

import zlib
from pathlib import Path

from swodes.table.core.campaign import Campaign
from swodes.table.core.seat import Seat
from swodes.table.core.storage.descriptions import Description, describe_all
from swodes.table.core.storage.folders import campaign_files
from swodes.table.seats.identity import COPY_OF, PORT

PORTS = range(8411, 8441)


def own_port(campaign: Campaign) -> int:
    """Returns the campaign's port. The first time, it is given one that no other campaign has."""
    store, own = campaign.store, campaign.store.description()
    if port := _stored_port(own):
        return port
    port = _port_by_name(own.path)
    has_players_there = campaign.state.all(Seat) and not own.settings.get(COPY_OF)
    if not has_players_there:
        others = describe_all(path for path in campaign_files(own.path.parent) if path != own.path)
        taken = {_stored_port(other) or _port_by_name(other.path) for other in others}
        port = next((free for free in (port, *PORTS) if free not in taken), port)
    store.change_links({PORT: str(port)})
    return port


def _stored_port(campaign: Description) -> int | None:
    return next((port for port in PORTS if str(port) == campaign.settings.get(PORT)), None)


def _port_by_name(path: Path) -> int:
    """Returns the port that an older swodes gave a campaign of this name."""
    return PORTS[zlib.crc32(path.stem.encode(errors="replace")) % len(PORTS)]
