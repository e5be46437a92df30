"""The table's features, and the way to open a campaign that has them all."""

import random
from pathlib import Path

from swodes.table.aftermath.feature import AFTERMATH
from swodes.table.books.feature import BOOKS
from swodes.table.chases.feature import CHASES
from swodes.table.core.campaign import Campaign
from swodes.table.countdowns.feature import COUNTDOWNS
from swodes.table.fight.feature import FIGHT
from swodes.table.gear.feature import GEAR
from swodes.table.journal.feature import JOURNAL
from swodes.table.members.feature import MEMBERS
from swodes.table.powers.feature import POWERS
from swodes.table.rolls.feature import ROLLS
from swodes.table.seats.feature import SEATS
from swodes.table.ships.feature import SHIPS

FEATURES = (SEATS, MEMBERS, ROLLS, FIGHT, CHASES, SHIPS, POWERS, GEAR, BOOKS, JOURNAL, COUNTDOWNS, AFTERMATH)


def open_campaign(path: Path | None = None, *, rng: random.Random | None = None) -> Campaign:
    """Opens the campaign file, making or upgrading it if need be. With no path it is held in memory."""
    return Campaign(path, FEATURES, rng=rng)
