"""What the core must know of calls for rolls."""

from swodes.table.core.feature import Feature, Reference, own_id
from swodes.table.core.log import Entry
from swodes.table.core.seat import GM
from swodes.table.core.settings import RealDice, Rules, Scene, Secrecy
from swodes.table.rolls.commands import remove_from_call
from swodes.table.rolls.records import Call

ROLLS = Feature(
    records=(Entry, Scene, Secrecy, Rules, RealDice, Call),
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
    ),
)
