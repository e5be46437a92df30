import pytest

from swodes.rules.character import Armour, Weapon
from tests.cast.lifting import CREATURE, FOREMAN, clean, levels, lifted, statistics


def carrying(equipment):
    return lifted(f"Guard. All stats are 2D. Move: 10.\nEquipment: {equipment}").member


def test_long_form():
    orsk = clean(FOREMAN)
    assert (orsk.name, orsk.type, orsk.move) == ("Orsk Tamlin", "Dock foreman", "10")
    assert statistics(orsk) == [6, 2, 3, 7, 9, 4]
    assert [(s.name, s.level, s.statistic, s.kind) for s in orsk.skills] == [
        ("blaster", 9, "dexterity", "skill"),
        ("blaster: heavy pistol", 14, "dexterity", "specialisation"),
        ("melee combat: staff", 9, "dexterity", "specialisation"),
        ("tactics: squads", 6, "knowledge", "specialisation"),
        ("sensors", 6, "mechanical", "skill"),
        ("starship shields", 9, "mechanical", "skill"),
        ("search", 9, "perception", "skill"),
        ("medicine", -1, None, "advanced"),
        ("control", 2, None, "force"),
        ("sense", 0, None, "force"),
    ]
    assert (orsk.skill_points, orsk.force_points, orsk.dark_side_points) == (12, 2, 1)
    assert sum(entry.points for entry in orsk.ledger) == 12
    assert orsk.force_sensitive
    assert orsk.notes == "Capsule: He counts every crate twice."


@pytest.mark.parametrize(
    "opening", ["All stats are 2D except:", "All attributes 2D,", "All skills 2D except"]
)
def test_short_form(opening):
    guard = clean(f"Gate Guard: {opening} dodge 3D, Strength 3D, hide, 4D. Move 10. Knife (STR+1D), comlink.")
    assert statistics(guard) == [2, 2, 2, 2, 6, 2]
    assert {s.name: (s.level, s.statistic) for s in guard.skills} == {
        "dodge": (6, "dexterity"),
        "hide": (9, "perception"),
    }
    assert [item.name for item in (*guard.weapons, *guard.gear)] == ["Knife", "comlink"]


@pytest.mark.parametrize("dexterity", ["DEX 4D   blaster 5D, dodge 4D+2", "DEX 4D (Blaster 5D, dodge 4D+2)"])
def test_first_edition(dexterity):
    jorn = clean(f"Jorn Hask\n{dexterity}\nKNO 2D\nMEC 3D\nPER 3D\nSTR 2D+2\nTEC 3D\n")
    assert statistics(jorn) == [9, 2, 6, 6, 4, 6]
    assert levels(jorn.skills) == {"blaster": 13, "dodge": 11}


def test_a_level_in_armour_is_no_skill():
    trooper = lifted("Trooper: DEX 2D (reduced to 1D), blaster 4D (reduced to 3D). All other attributes 2D.")
    assert levels(trooper.member.skills) == {"blaster": 9}
    assert "reduced to -1" in trooper.member.notes
    assert "reduced to 6" in trooper.member.notes


def test_relative_skills_and_their_specialisations():
    pilot = lifted(
        "Wen — Ace pilot\nForce Sensitive: No • Move: 9 • CP/FP: 5/1\nDEXTERITY 3D\nDodge +1D\n"
        "MECHANICAL 3D+2\nStarship Gunnery +1D\n     Lasers (Turret) +1D\n"
    ).member
    assert (pilot.name, pilot.type, pilot.move) == ("Wen", "Ace pilot", "9")
    assert (pilot.skill_points, pilot.force_points, pilot.force_sensitive) == (15, 1, False)
    assert levels(pilot.skills) == {
        "dodge": 9,
        "starship gunnery": 11,
        "starship gunnery: lasers (turret)": 15,
    }


def test_statistics_in_two_columns_leave_skills_under_their_own():
    text = (
        "Pell\nDEXTERITY 3D    PERCEPTION 2D\nBlaster 4D    Search 3D\nKNOWLEDGE 2D    "
        "STRENGTH 3D\nSurvival 3D\n"
    )
    assert [s.statistic for s in lifted(text).member.skills] == ["dexterity", "perception", "knowledge"]


def test_a_misspelt_skill_is_spelt_right():
    assert levels(clean("Tout. All stats 2D except: streewise 4D.").skills) == {"streetwise": 9}


def test_a_creature_fights_with_its_abilities():
    stalker = clean(CREATURE)
    assert stalker.statistics == {"dexterity": 6, "perception": 2, "strength": 9}
    assert [(w.name, w.damage, w.adds_strength, w.skill) for w in stalker.weapons] == [
        ("Claws", 4, True, "brawling"),
        ("Bite", 2, True, "brawling"),
        ("Venom Spit", None, False, "brawling"),
    ]
    assert [(a.name, a.physical, a.energy) for a in stalker.armour] == [("Thick Hide", 7, 4)]
    assert stalker.abilities[-1].text == "Gains +4 to search."


@pytest.mark.parametrize(
    ("printed", "wanted"),
    [
        ("carbine (5D; 3-30/100/300)", {"damage": 13, "ranges": "3-30/100/300", "skill": "blaster"}),
        ("blaster (damage 4D, 3D stun)", {"damage": 9, "stun": 6, "damage_type": "energy"}),
        ("blaster (4D stun)", {"damage": None, "stun": 9}),
        (
            "axe (STR+2D, max 6D)",
            {"damage": 7, "adds_strength": True, "maximum": 16, "skill": "melee combat"},
        ),
        ("club (STR+2)", {"damage": 2, "adds_strength": True, "damage_type": "physical"}),
        ("grenades (5D/4D/3D/2D)", {"damage": 13, "blast": (13, 9, 6, 2), "skill": "grenade"}),
        ("gas grenade (4D/3D/2D stun)", {"damage": None, "stun": 9, "blast": (9, 6, 2)}),
        ("cutter (3D starfighter-scale damage)", {"damage": 6, "scale": "starfighter"}),
        ("launcher (starship gunnery skill, 6D)", {"damage": 16, "skill": "starship gunnery"}),
        ("rifle (5D, +1D to hit)", {"damage": 13, "bonus": 4}),
        ("rifle (5D, jams in the wet)", {"damage": 13, "notes": "jams in the wet"}),
    ],
)
def test_weapons(printed, wanted):
    (weapon,) = carrying(printed).weapons
    assert isinstance(weapon, Weapon)
    assert {key: getattr(weapon, key) for key in wanted} == wanted


@pytest.mark.parametrize(
    ("printed", "wanted"),
    [
        ("plate armor (+2D physical, +1D energy, -1D Dexterity and related skills)", (7, 4, -4)),
        ("vest (+1D vs. physical, +1 vs. energy)", (4, 1, 0)),
        ("mesh armor (physical +1D, energy +2)", (4, 2, 0)),
        ("mesh armor (+2D/+1D)", (7, 4, 0)),
        ("shell armor (+1D physical and energy)", (4, 4, 0)),
        ("body armor (+1D to Strength to resist all damage)", (4, 4, 0)),
        ("padded coat (+2 physical)", (2, 0, 0)),
    ],
)
def test_armour(printed, wanted):
    (armour,) = carrying(printed).armour
    assert isinstance(armour, Armour)
    assert (armour.physical, armour.energy, armour.dexterity) == wanted


@pytest.mark.parametrize(
    ("printed", "bonus", "skills"),
    [
        ("helmet (+1D to all search rolls)", 4, ("search",)),
        ("targeting helmet (+1D to blaster)", 4, ("blaster",)),
        ("cloak (+1D to hide and sneak)", 4, ("hide", "sneak")),
        ("spyglass (+1D to search beyond 50 meters)", 0, ()),
    ],
)
def test_gear_joins_only_the_rolls_that_it_always_helps(printed, bonus, skills):
    guard = carrying(printed)
    assert guard.armour == ()
    assert [(gear.bonus, gear.skills) for gear in guard.gear] == [(bonus, skills)]
    assert guard.gear[0].notes.startswith("+4 to ")


def test_a_bracket_left_open_does_not_hide_the_weapons_after_it():
    guard = lifted(
        "Diver. All stats 2D. Move 11. Suit armor (+2D physical, +1D energy, Move 8, "
        "harpoon gun (4D), saw (3D)."
    ).member
    assert guard.move == "11"
    assert [weapon.damage for weapon in guard.weapons] == [9, 6]


def test_a_players_sheet_is_read_to_its_end():
    sheet = clean(
        "NAME: Tovin Marr\nSpecies: Human\nAge: 24\nAppearance: Tall. Move: 10\n\n"
        "Dexterity: 3D\nBlaster: 4D\nKnowledge: 2D\nMechanical: 4D\nPerception: 3D\nStrength: 3D\n"
        "Technical: 3D\n\n"
        "Weapons:\nBlaster Pistol\nDamage: 4D\nRange: 3-10/30/120\n\nForce Points:\n1\nCharacter Points: 5\n"
    )
    assert (sheet.name, sheet.species, sheet.skill_points, sheet.force_points) == (
        "Tovin Marr",
        "Human",
        15,
        1,
    )
    assert [(w.name, w.damage, w.ranges) for w in sheet.weapons] == [("Blaster Pistol", 9, "3-10/30/120")]


def test_a_form_with_boxes_beside_its_lists():
    sheet = clean(
        "Name: Vey\nAll stats 2D\n\nWEAPONS:\tRange\tDamage\nPistol\t7/25/50\t5D\n\n"
        "ARMOR:\tStr Bonus\tDex Penalty\nJacket\t+1\t—\n\nEQUIPMENT: Credits: 500\nRope\nLamp\n"
    )
    assert [(w.name, w.damage, w.ranges) for w in sheet.weapons] == [("Pistol", 13, "7/25/50")]
    assert [(a.name, a.physical, a.energy) for a in sheet.armour] == [("Jacket", 1, 1)]
    assert [gear.name for gear in sheet.gear] == ["Rope", "Lamp"]
