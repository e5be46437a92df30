"""What the core must know of the party and the cast."""

from swodes.table.core.feature import Feature, Reference
from swodes.table.core.member import Member
from swodes.table.core.undo import UndoneEdit
from swodes.table.members.records import Removed

MEMBERS = Feature(
    records=(Member, UndoneEdit, Removed),
    merged=(Member,),
    references=(
        Reference(
            kind=Removed,
            names=lambda _, removed: [removed.member],
            among=lambda state: state.all(Member),
            words="something dropped by someone who has gone",
        ),
    ),
)
