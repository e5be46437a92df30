"""What a book prints about a weapon outweighs what its name suggests."""

import pytest

from swodes.books.catalogue import catalogue_data
from tests.cast.lifting import clean


def listed(name, header, value, damage="5D"):
    text = f"| Weapon | {header} | Damage | Cost |\n|---|---|---|---|\n| {name} | {value} | {damage} | 90 |\n"
    (entry,) = catalogue_data(text.encode(), "a.md").items
    return entry.item


def carried(line):
    return clean(f"Guard. All stats are 2D. Equipment: {line}").weapons


@pytest.mark.parametrize("header", ["Skill", "Skill (specialization)", "Skill*", "Skill [if any]"])
def test_a_skill_column_counts_whatever_its_header_adds(header):
    assert listed("Slug Blaster", header, "Firearms (slugs)").skill == "firearms: slugs"


@pytest.mark.parametrize(
    "figures", ["brawling, STR+1D", "STR+1D; uses the brawling skill", "STR+1D, skill: brawling"]
)
def test_a_skill_among_the_figures_outweighs_the_name(figures):
    assert [weapon.skill for weapon in carried(f"vibro-knuckles ({figures})")] == ["brawling"]


@pytest.mark.parametrize(
    ("notes", "damage", "stun"),
    [
        ("Stun only.", None, 13),
        ("Wide cone, stun damage only", None, 13),
        ("It can only be set to stun", None, 13),
        ("It can only be fired on stun", None, 13),
        ("It has no lethal setting", None, 13),
        ("Non-lethal", None, 13),
        ("All damage is stun damage", None, 13),
        ("Always set on stun", None, 13),
        ("Its second setting is non-lethal", 13, None),
        ("On low power, all damage is stun damage", 13, None),
        ("Against droids it does stun damage only", 13, None),
        ("At long range it only stuns", 13, None),
        ("When wet it is stun only", 13, None),
        ("Useless against droids. Stun only", None, 13),
        ("Stun or lethal", 13, 13),
        ("Has a stun setting", 13, None),
        ("Stuns only at short range", 13, None),
    ],
)
def test_a_stun_only_gun_stuns_and_does_not_kill(notes, damage, stun):
    guns = (listed("Riot Gun", "Notes", notes), *carried(f"riot gun (5D; {notes})"))
    assert [(gun.damage, gun.stun) for gun in guns] == [(damage, stun)] * 2


@pytest.mark.parametrize(
    ("header", "value", "stun"),
    [
        ("Damage Type", "Stun", 13),
        ("Stun Only", "yes", 13),
        ("Stun Only", "no", None),
        ("Type", "Stun pistol", 13),
        ("Type", "Rifle", None),
    ],
)
def test_a_column_may_say_that_a_gun_only_stuns(header, value, stun):
    gun = listed("Riot Gun", header, value)
    assert (gun.stun, gun.damage) == (stun, None if stun else 13)


def test_the_second_of_two_attacks_is_a_weapon_of_its_own_or_a_note():
    shot, butt = carried("slug rifle (4D or STR+1D butt)")
    assert (shot.damage, shot.adds_strength, butt.name, butt.skill) == (
        9,
        False,
        "slug rifle (butt)",
        "brawling",
    )
    rifle = listed("Slug Rifle", "Skill", "firearms", "4D, STR+1D butt")
    assert (rifle.damage, rifle.adds_strength, rifle.notes) == (9, False, "Damage: STR+4 butt.")


@pytest.mark.parametrize("difficulty", ["Moderate", "15"])
def test_a_melee_weapons_difficulty_stays_in_its_notes(difficulty):
    assert f"Difficulty: {difficulty}" in listed("Hook", "Difficulty", difficulty, "STR+1D").notes
    assert f"Difficulty: {difficulty}" in carried(f"hook (STR+1D, Difficulty: {difficulty})")[0].notes


@pytest.mark.parametrize(
    ("name", "skill", "damage_type"),
    [
        ("Dart Pistol", "Firearms", "physical"),
        ("Net Rifle", "Missile weapons", "physical"),
        ("Plasma Rifle", "Firearms", "energy"),
        ("Dock Pistol", "Blaster", "energy"),
    ],
)
def test_a_printed_skill_decides_the_damage_type_where_the_name_is_silent(name, skill, damage_type):
    assert listed(name, "Skill", skill).damage_type == damage_type


@pytest.mark.parametrize("cell", ["Firearms (4D)", "firearms 4D", "Firearms: 4D"])
def test_a_skill_column_may_give_the_bearers_level_too(cell):
    guard = clean(
        f"## Guard\nAll stats are 2D.\n\n| Weapon | Skill | Damage |\n|-|-|-|\n| Pistol | {cell} | 3D |"
    )
    assert [(weapon.skill, weapon.damage) for weapon in guard.weapons] == [("firearms", 6)]


def test_a_gun_that_is_named_for_stunning_yields_to_its_notes():
    assert listed("Stun Rifle", "Notes", "It has no stun setting").damage == 13


def test_a_mark_that_may_mean_stun_is_doubted():
    (entry,) = catalogue_data(b"**Riot Gun**\nCost: 90\nDamage: 5D (S)", "a.md").items
    assert [doubt.reason for doubt in entry.doubts] == ["(S) may mean that it only stuns."]
