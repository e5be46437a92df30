"""What the core must know of kept seats, and of a crew's rolls."""

from collections.abc import Iterator

from swodes.table.core.feature import Feature, OfARound, Reference, own_id
from swodes.table.core.state import State
from swodes.table.fight.roster import condition_keys
from swodes.table.ships.attempts import find_roll
from swodes.table.ships.records import Attempt, KeptStation, RolledLoss


def _faults(state: State) -> Iterator[str]:
    flown = [kept.ship for kept in state.all(KeptStation).values() if kept.station == "pilot"]
    if len(set(flown)) < len(flown):
        yield "a vehicle with two pilots"


SHIPS = Feature(
    records=(KeptStation, Attempt, RolledLoss),
    references=(
        Reference(
            kind=KeptStation,
            names=lambda _, kept: [kept.ship, kept.member],
            among=lambda state: state.party,
            words="a seat kept in a vehicle, or for a character, that is not in the party",
        ),
        Reference(
            kind=Attempt,
            names=lambda _, attempt: [attempt.roller, attempt.vehicle],
            among=condition_keys,
            words="a roll by someone, or on a vehicle, that has gone",
        ),
        Reference(RolledLoss, own_id, condition_keys, "a loss rolled for a vehicle that has gone"),
    ),
    faults=_faults,
    of_a_round=(OfARound(Attempt), OfARound(RolledLoss)),
    rolls={Attempt: find_roll},
)
