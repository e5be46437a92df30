"""What the core must know of the party and the cast."""

from swodes.table.core.feature import Feature
from swodes.table.core.member import Member
from swodes.table.core.undo import UndoneEdit

MEMBERS = Feature(records=(Member, UndoneEdit))
