"""An item keeps its id, and so its price, when its book is read again."""

import pytest

from swodes.library.records import CatalogueItem
from swodes.rules.character import Gear
from swodes.table.books.item_ids import with_ids


def items(*rows):
    return [
        CatalogueItem(id="", book="", start=start, end=start + 50, gear=Gear(name, cost=cost))
        for name, cost, start in rows
    ]


EARLIER = with_ids("b", items(("Rope", 10, 100), ("Rope", 10, 300), ("Lamp", 25, 500)), ())


@pytest.mark.parametrize(
    ("rows", "kept"),
    [
        ([("Rope", 10, 100), ("Rope", 10, 300), ("Lamp", 25, 500)], [0, 1, 2]),
        ([("Rope", 10, 0), ("Rope", 10, 90), ("Rope", 10, 290)], [None, 0, 1]),
        ([("Rope", 10, 300)], [1]),
        ([("Rope", 10, 500), ("Rope", 10, 700), ("Lamp", 25, 900)], [0, 1, 2]),
        ([("Storm Lantern", 25, 510)], [2]),
        ([("Lamp Oil", 25, 900)], [2]),
        ([("Tent", 80, 700)], [None]),
    ],
    ids=["same", "namesake found", "namesake lost", "text moved", "renamed", "name completed", "another"],
)
def test_an_item_that_is_read_again_keeps_its_id_and_a_new_one_takes_nobodys(rows, kept):
    ids, earlier = [item.id for item in with_ids("b", items(*rows), EARLIER)], [item.id for item in EARLIER]
    assert [earlier.index(item_id) if item_id in earlier else None for item_id in ids] == kept
    assert len(set(ids)) == len(ids)
