"""The seats that the party keeps in its own vehicles from one scene to the next."""

from dataclasses import replace

from swodes.table.core.state import Action, State
from swodes.table.ships.records import KeptStation


def kept_crew(state: State, ship_id: str) -> dict[str, str]:
    """Returns the station of each who has one in this vehicle, by their member id."""
    return {kept.member: kept.station for kept in state.all(KeptStation).values() if kept.ship == ship_id}


def latest_station(state: State, member_id: str) -> KeptStation | None:
    own = (kept for kept in state.all(KeptStation).values() if kept.member == member_id)
    return max(own, key=lambda kept: kept.since, default=None)


def keep_station(act: Action, ship_id: str, member_id: str, station: str) -> None:
    """Keeps a station, or with none forgets it. A new pilot makes the old one a passenger."""
    for record_id, kept in act.all(KeptStation).items():
        if kept.ship == ship_id and kept.station == station == "pilot":
            act.put(record_id, replace(kept, station="passenger"))
    record_id = f"{ship_id} {member_id}"
    if station:
        act.put(record_id, KeptStation(ship_id, member_id, station, act.new_id()))
    else:
        act.delete(KeptStation, record_id)
