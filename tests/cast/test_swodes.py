"""A stat block in SWODES numbers gives the sheet that its D6 original gives."""

from dataclasses import fields, is_dataclass

import pytest

from swodes import convert_text
from tests.cast.lifting import CREATURE, FOREMAN, FREIGHTER, SPECIES, clean, levels, members, statistics

BLOCKS = [
    FOREMAN,
    CREATURE,
    FREIGHTER,
    SPECIES,
    "Guard. All stats are 2D except: blaster 4D. Knife (STR+1D).\n",
]


def without_sources(value):
    """Returns a sheet as plain values, without the D6 codes that its numbers came from."""
    if is_dataclass(value):
        named = (field.name for field in fields(value) if not field.name.endswith("source"))
        return {name: without_sources(getattr(value, name)) for name in named}
    return list(map(without_sources, value)) if isinstance(value, tuple | list) else value


def test_a_short_form_is_lifted():
    officer = clean("Customs officer. All stats are 6 except: blaster 9, search 13. Blaster pistol (9).")
    assert (statistics(officer), levels(officer.skills)) == ([6] * 6, {"blaster": 9, "search": 13})
    assert [(weapon.name, weapon.damage, weapon.source) for weapon in officer.weapons] == [
        ("Blaster pistol", 9, "")
    ]


@pytest.mark.parametrize("show_original", [False, True])
@pytest.mark.parametrize("text", BLOCKS)
def test_a_converted_block_gives_the_same_sheet(text, show_original):
    converted = convert_text(text, show_original=show_original).text
    assert without_sources(clean(converted)) == without_sources(clean(text))


@pytest.mark.parametrize("first", [0, 1])
def test_blocks_in_both_notations_stand_in_one_book(first):
    mixed = [convert_text(text).text if at % 2 == first else text for at, text in enumerate(BLOCKS)]
    assert without_sources(members("\n".join(mixed))) == without_sources(members("\n".join(BLOCKS)))


def test_a_number_in_a_sentence_of_a_d6_block_makes_no_weapon():
    beast = clean(CREATURE.replace("Keen Nose: Gains +1D to search.", "Quills: Each does 5 damage."))
    assert "Quills" not in [weapon.name for weapon in beast.weapons]


def test_skills_may_be_given_as_so_much_above_their_statistics():
    rows = "Name,Dex,Kno,Mec,Per,Str,Tec,Skill Bonuses\nScout,6,2,2,6,2,-1,dodge +4; sneak +7\n"
    scout = clean(rows, "scouts.csv")
    assert levels(scout.skills) == {"dodge": 10, "sneak": 13}


@pytest.mark.parametrize(
    "block", ["6 except: dodge 9. Blaster (13).", "3D except: dodge 4D. Blaster (5D), rope."]
)
def test_a_weapon_with_a_skills_name_is_a_weapon_after_the_skills(block):
    guard = clean(f"Guard. All stats are {block}")
    assert (levels(guard.skills), [one.damage for one in guard.weapons]) == ({"dodge": 9}, [13])


def test_levels_may_come_before_their_statistics():
    vex = clean("Vex\n6 Dexterity\n2 Knowledge\n3 Mechanical\n7 Perception\n9 Strength\n4 Technical\n")
    assert statistics(vex) == [6, 2, 3, 7, 9, 4]
