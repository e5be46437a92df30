"""What the core must know of chases."""

from swodes.table.chases.contest import find_roll
from swodes.table.chases.records import Chase, ChaseRoll
from swodes.table.core.feature import Feature, OfARound, Reference, own_id
from swodes.table.fight.records import Encounter
from swodes.table.fight.roster import present_ids

CHASES = Feature(
    records=(Chase, ChaseRoll),
    references=(
        Reference(Chase, own_id, lambda state: state.all(Encounter), "a chase whose encounter has gone"),
        Reference(
            kind=ChaseRoll,
            names=lambda _, made: [made.runner],
            among=present_ids,
            words="a roll in a chase by someone who is not in the fight",
        ),
    ),
    of_a_round=(OfARound(ChaseRoll),),
    rolls={ChaseRoll: find_roll},
)
