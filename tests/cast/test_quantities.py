"""How many a character has of an item, and the skill dice that a template gives."""

import json

import pytest

from swodes.books.cast import cast_data
from swodes.files.character_data import to_report
from swodes.rules.character import Gear
from swodes.rules.gear import belongings
from swodes.rules.quantities import counted

TEMPLATE = """Type: Ledger Droid
DEXTERITY 1D
Dodge, running
KNOWLEDGE 3D
Bureaucracy, business, languages, value
MECHANICAL 1D
Communications
PERCEPTION 1D
Bargain, search
STRENGTH 1D
TECHNICAL 1D
Security
{}

Honest Circuits: You cannot enter a false figure.

Force Sensitive? No
Equipment: Abacus
"""


def lifted(text):
    (one,) = cast_data(text.encode(), "book.txt").members
    return one


def carried(line):
    guard = lifted(f"Gate Guard\nAll stats are 2D except: blaster 4D.\nMove: 10\nEquipment: {line}, lamp\n")
    item, _ = belongings(guard.member).values()
    assert item in (*guard.member.weapons, *guard.member.armour, *guard.member.gear)
    return item


@pytest.mark.parametrize(
    ("line", "name", "quantity", "damage"),
    [
        ("3 medpacs", "medpac", 3, None),
        ("1 medpac", "medpac", 1, None),
        ("medpac (3)", "medpac", 3, None),
        ("Medpacs (three)", "Medpac", 3, None),
        ("medpac (x3)", "medpac", 3, None),
        ("3x medpac", "medpac", 3, None),
        ("Two grenades (5D)", "Grenade", 2, 13),
        ("grenades x2", "grenade", 2, None),
        ("grenade ×2 (5D)", "grenade", 2, 13),
        ("grenades (5D) x2", "grenade", 2, 13),
        ("grenades (2) (5D)", "grenade", 2, 13),
        ("grenades (5D) (2)", "grenade", 2, 13),
        ("grenades (5D, x4)", "grenade", 4, 13),
        ("grenades (4, 5D damage)", "grenade", 4, 13),
        ("2 blaster pistols (4D)", "blaster pistol", 2, 9),
        ("a pair of vibroknives (STR+1D)", "vibroknife", 2, 4),
        ("a dozen flasks of oil", "flask of oil", 12, None),
        ("2 blast vests (+1D physical)", "blast vest", 2, None),
        ("2 macrobinoculars", "macrobinoculars", 2, None),
    ],
)
def test_a_count_becomes_the_quantity_of_one_item(line, name, quantity, damage):
    item = carried(line)
    assert (item.name, item.quantity, getattr(item, "damage", None)) == (name, quantity, damage)
    assert isinstance(item, Gear) or "x" not in item.notes


@pytest.mark.parametrize(
    "line",
    [
        *("10 meters of rope", "2 weeks rations", "3 days' rations", "200-1000 credits", "4 man tent"),
        *("434 blaster pistol (4D)", "2-1B manual", "Merrick X2", "scope x4", "two-handed axe (STR+2D)"),
        *("carbine (50)", "comlink (25)", "a pair of boots", "six legs", "40 mm grenades", "cutter (3D)"),
        "receiver (5,000 km range)",
    ],
)
def test_a_measure_a_model_or_a_rating_is_no_quantity(line):
    item = carried(line)
    assert (item.name, item.quantity) == (line.partition(" (")[0], 1)


def test_an_older_item_is_counted_by_its_name_and_costs_no_more_in_all():
    assert counted(Gear("3 medpacs", cost=300)) == Gear("medpac", cost=100, quantity=3)
    assert counted(Gear("Medpac", notes="3")) == Gear("Medpac", quantity=3)
    assert counted(Gear("Cutter", notes="9")).quantity == 1  # that was a level


def test_foundry_gives_quantities():
    items = [
        {"name": name, "type": "gear", "system": {"quantity": quantity}}
        for name, quantity in (("Medpac", 3), ("2 flares", 1), ("Ration", 0))
    ]
    record = {"name": "Pell", "type": "npc", "system": {"attributes": {"agi": {"base": 9}}}, "items": items}
    pell = lifted(json.dumps(record))
    gear = [(one["name"], one["quantity"]) for one in to_report(pell.member)["gear"]]
    assert gear == [("Medpac", 3), ("flare", 2), ("Ration", 1)]
    assert [doubt.label for doubt in pell.doubts] == ["Ration quantity"]


@pytest.mark.parametrize(
    ("words", "levels"),
    [
        ("SPECIAL ABILITIES Move: 7 Skills: You have 17D to allocate to skills, no more than 2D in one.", 60),
        ("Special Abilities:\nSkills: Put no more than 2D in one skill. You begin with 17D for skills.", 60),
        ("Special Abilities:\nStarting Skill Dice: 17D", 60),
        ("Starting skill dice: 10D\nSpecial Abilities:", 35),
        ("Special Abilities:\nQuick Study: You get 4D bonus skill dice for Knowledge skills.", None),
        ("Special Abilities:\nSkill Bonus: +2D for every 1D placed in search.", None),
    ],
)
def test_a_template_gives_its_own_skill_dice_and_keeps_its_abilities(words, levels):
    droid = lifted(TEMPLATE.format(words))
    assert (droid.member.template, to_report(droid.member)["starting_skill_levels"]) == (True, levels)
    assert (droid.member.abilities[-1].name, droid.unread) == ("Honest Circuits", ())
    assert not levels or not [doubt for doubt in droid.doubts if doubt.original in ("17D", "10D")]
