"""What the core must know of countdowns. They name no other record, and they outlast a fight."""

from swodes.table.core.feature import Feature
from swodes.table.countdowns.records import Countdown

COUNTDOWNS = Feature(records=(Countdown,))
