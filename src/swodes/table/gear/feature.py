"""What the core must know of the shop and of loot."""

from swodes.table.core.feature import Feature, Reference, own_id
from swodes.table.fight.records import Fighter
from swodes.table.gear.records import Looted, Shop

GEAR = Feature(
    records=(Shop, Looted),
    references=(
        Reference(Looted, own_id, lambda state: state.all(Fighter), "loot from someone who has gone"),
    ),
)
