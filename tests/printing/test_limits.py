"""Printing refuses what would not fit in memory, before typst starts."""

import pytest

from swodes import SwodesError
from swodes.printing import pages
from swodes.printing.item_cards import item_cards
from swodes.printing.pack import Pack, print_pack
from swodes.rules.character import Character, Gear
from swodes.rules.house import HouseRules

TOO_MANY = pages.MOST_PRINTED + 1
ROPES = tuple(Gear(f"Rope {number}") for number in range(TOO_MANY))


@pytest.fixture(autouse=True)
def without_typst(monkeypatch):
    monkeypatch.setattr("typst.compile", lambda *_, **__: pytest.fail("It was typeset."))


@pytest.mark.parametrize(
    "print_it",
    [
        lambda: item_cards((rope, ()) for rope in ROPES),
        lambda: pages.cards([Character("Ila", {})] * TOO_MANY),
        lambda: pages.sheet(Character("Ila", {}, gear=ROPES)),
        lambda: print_pack(Pack("Reef", [], [["Gate", "Easy search"]] * TOO_MANY, False, [], HouseRules())),
    ],
    ids=["item cards", "cast cards", "sheet", "pack"],
)
def test_too_many_are_refused(print_it):
    with pytest.raises(SwodesError, match=r"2,001 .* are past the limit of 2,000"):
        print_it()


def test_too_much_text_is_refused():
    with pytest.raises(SwodesError, match=r"past the limit of 1\.5 MB"):
        item_cards([(Gear("Rope", notes="long " * 4000), ())] * 100)


def test_the_command_names_the_limit_and_writes_nothing(run, tmp_path):
    rows = "".join(f"Gun {number},4D,{number}\n" for number in range(TOO_MANY))
    (tmp_path / "guns.csv").write_text(f"Name,Damage,Cost\n{rows}")
    result = run("catalogue", "guns.csv", "-o", "cards.pdf")
    assert (result.exit_code, "past the limit of 2,000" in result.stderr) == (1, True)
    assert not (tmp_path / "cards.pdf").exists()
