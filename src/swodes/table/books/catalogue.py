"""The items and powers of all the campaign's books. A player is shown only what the shop lets through."""

from collections.abc import Mapping

from swodes.library.records import Book, CatalogueItem
from swodes.rules.errors import OutOfDate
from swodes.table.books.records import Catalogue
from swodes.table.core.state import State


def catalogue(state: State) -> Mapping[str, CatalogueItem]:
    """Every item and power by its id, in the order of the books."""
    return state.derived(_all_items)


def catalogue_item(state: State, item_id: str) -> CatalogueItem:
    if item := catalogue(state).get(item_id):
        return item
    raise OutOfDate("That is no longer in the campaign's books.")


def _all_items(state: State) -> dict[str, CatalogueItem]:
    books = state.all(Book)
    return {
        item.id: item
        for book_id, listed in state.all(Catalogue).items()
        if book_id in books
        for item in listed.items
    }
