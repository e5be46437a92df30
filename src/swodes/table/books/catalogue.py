"""The items and powers of all the campaign's books. A player is shown only what the shop lets through."""

from collections.abc import Mapping

from swodes.library.records import Book, CatalogueItem
from swodes.rules.character import Weapon
from swodes.rules.errors import OutOfDate
from swodes.rules.weapons import printed_difficulty
from swodes.table.books.records import Catalogue
from swodes.table.core.state import State
from swodes.text.vocabulary import fold


def catalogue(state: State) -> Mapping[str, CatalogueItem]:
    """Every item and power by its id, in the order of the books."""
    return state.derived(_all_items)


def catalogue_item(state: State, item_id: str) -> CatalogueItem:
    if item := catalogue(state).get(item_id):
        return item
    raise OutOfDate("That is no longer in the campaign's books.")


def find_namesake(state: State, weapon: Weapon) -> Weapon | None:
    """Returns the first weapon of that name to which a book gives a difficulty."""
    return state.derived(_weapons_with_difficulties).get(_name_key(weapon.name))


def _weapons_with_difficulties(state: State) -> dict[str, Weapon]:
    listed = [item.weapon for item in catalogue(state).values() if item.weapon]
    return {_name_key(weapon.name): weapon for weapon in reversed(listed) if printed_difficulty(weapon)}


def _name_key(name: str) -> str:
    """Returns what "Vibro-axes" and "vibroax" share."""
    return "".join(filter(str.isalnum, fold(name))).removesuffix("s").removesuffix("e")


def _all_items(state: State) -> dict[str, CatalogueItem]:
    books = state.all(Book)
    return {
        item.id: item
        for book_id, listed in state.all(Catalogue).items()
        if book_id in books
        for item in listed.items
    }
