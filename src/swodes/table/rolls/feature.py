"""What the core must know of the log, of calls, and of rolls that wait for dice."""

from swodes.table.core.feature import Feature, OfARound, Reference, own_id
from swodes.table.core.log import Entry
from swodes.table.core.seat import GM
from swodes.table.core.settings import RealDice, Rules, Scene, Secrecy
from swodes.table.fight.roster import condition_keys
from swodes.table.rolls.commands import remove_from_call
from swodes.table.rolls.logged_rolls import find_logged_roll, find_waiting_roll
from swodes.table.rolls.records import Call, WaitingRoll

ROLLS = Feature(
    records=(Entry, Scene, Secrecy, Rules, RealDice, Call, WaitingRoll),
    references=(
        Reference(
            kind=Call,
            names=lambda _, call: call.waiting,
            among=lambda state: state.party,
            words="a roll called for from someone who is not in the party",
            mend=remove_from_call,
        ),
        Reference(
            kind=RealDice,
            names=own_id,
            among=lambda state: {GM.id, *state.party},
            words="real dice for someone who is not in the party",
        ),
        Reference(
            kind=WaitingRoll,
            names=lambda _, waiting: filter(None, [waiting.roll.member]),
            among=condition_keys,
            words="a roll that waits for the dice of someone who has gone",
        ),
    ),
    of_a_round=(OfARound(WaitingRoll, ends=lambda waiting: bool(waiting.action)),),
    rolls={Entry: find_logged_roll, WaitingRoll: find_waiting_roll},
)
