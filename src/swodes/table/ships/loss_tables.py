"""The tables that the GM can roll for a vehicle's loss, and the row that she has rolled."""

from collections.abc import Mapping
from dataclasses import dataclass

from swodes.rules.combat.losses import typed_loss
from swodes.table.books.view import rollable_tables
from swodes.table.core.state import State
from swodes.table.fight.roster import FighterState
from swodes.table.ships.records import RolledLoss


@dataclass(frozen=True)
class LossTables:
    vehicle: str  # its id
    titles: Mapping[str, str]  # by each table's id, the likeliest first
    rolled: RolledLoss | None

    @property
    def loss(self) -> str:
        """Returns the key of the loss that the rolled row would be."""
        return typed_loss(self.rolled.words) if self.rolled else ""


def loss_tables(state: State, vehicle: FighterState) -> LossTables | None:
    """Returns the tables to offer the GM, or None if her books have none."""
    titles = state.derived(_titles)
    return LossTables(vehicle.id, titles, state.get(RolledLoss, vehicle.key)) if titles else None


def _titles(state: State) -> dict[str, str]:
    tables = sorted(
        rollable_tables(state).values(),
        key=lambda table: ("damage" not in table.printed.title.lower(), not table.is_pinned),
    )
    return {table.id: f"{table.printed.title} ({table.printed.dice})" for table in tables}
