"""Any sheet, copied as a SWODES stat block, reads back the same."""

import random
from dataclasses import replace
from importlib.resources import files

import pytest

from swodes import convert_text
from swodes.books.stat_block import copy_as_block
from swodes.files.character import from_toml
from swodes.rules.character import Ability, Armour, Gear, Power, PowerRoll, Skill, Weapon
from tests.cast.lifting import CREATURE, FOREMAN, FREIGHTER, SPECIES, clean, members
from tests.layouts.printings import PRINTINGS

DEMO = files("swodes") / "demo"
PARTY = [
    from_toml(path.read_text(encoding="utf-8")) for path in DEMO.iterdir() if path.name.endswith(".toml")
]
TEXTS = [
    *((DEMO / name).read_text(encoding="utf-8") for name in ("adventure.md", "handbook.md")),
    *(PRINTINGS["usual"](random.Random(seed)).data.decode() for seed in range(3)),
    *(FOREMAN, CREATURE, FREIGHTER, SPECIES),
]
ODD = replace(
    clean(FOREMAN),
    name="Orsk (the elder)",
    skills=(
        Skill("basket weaving", 12, "knowledge"),
        Skill("dodge", 3, "dexterity"),
        Skill("alter", -1, kind="force"),
    ),
    weapons=(
        Weapon("Zapper", 4, stun=6, skill="firearms", damage_type="physical", bonus=2, scale="speeder"),
        Weapon("Stun grenade", stun=13, blast=(13, 9, 2), skill="grenade", quantity=3),
        Weapon("Pike", 7, adds_strength=True, maximum=16, skill="melee combat", damage_type="physical"),
    ),
    armour=(Armour("Plate", 7, 4, -4, stowed=True),),
    gear=(Gear("Medpac", quantity=3), Gear("Scope", 4, ("search", "blaster"), stowed=True)),
    powers=(Power("Hush", (PowerRoll("control", "easy"), PowerRoll("alter", 12)), True, ("Calm",)),),
    credits=1500,
)
SHEETS = [*sorted(PARTY, key=lambda one: one.name), *(one for text in TEXTS for one in members(text)), ODD]


@pytest.mark.parametrize("sheet", SHEETS, ids=lambda sheet: sheet.name)
def test_a_sheet_reads_back_the_same_and_has_nothing_to_convert(sheet):
    block = copy_as_block(sheet)
    assert (block.differences, block.lacks_notes) == ((), False)
    assert convert_text(block.text).text == block.text
    again = clean(block.text)
    assert (again.name, getattr(again, "statistics", None)) == (
        sheet.name,
        getattr(sheet, "statistics", None),
    )
    assert [one.name for one in getattr(again, "abilities", ())] == [
        one.name for one in getattr(sheet, "abilities", ())
    ]


def test_words_that_would_read_as_figures_are_left_out_and_the_user_is_told():
    block = copy_as_block(replace(clean(FOREMAN), abilities=(Ability("Temper", "Does 13 damage."),)))
    assert (block.differences, block.lacks_notes) == ((), True)


def test_a_label_that_came_with_the_notes_is_not_written_twice():
    assert copy_as_block(replace(PARTY[0], notes="Notes:\nTall.")).text.count("Notes:") == 1


def test_what_no_block_can_hold_is_named():
    sheet = replace(clean(FOREMAN), skills=(Skill("all or any", 9, "knowledge"),))
    assert copy_as_block(sheet).differences == ("all or any",)
