import json

import pytest

from tests.cast.lifting import cast, clean, levels, lifted, members

BEAST = {"name": "Lurker", "dex": "2D", "per": "2D", "str": "4D"}
SHIP = {"name": "Barge", "scale": "Capital", "maneuverability": "1D", "hull": "5D"}


def record(base, **others):
    return lifted(json.dumps([base | others]), "a.json")


@pytest.mark.parametrize("key", ["special", "notes", "what_it_does"])
def test_attacks_armour_and_skills_under_any_key(key):
    text = (
        "Search: tracking 3D+2. Digging 5D, sneak 4D. Silent Movement: +1D sneak. Bite: STR+2. Paws: STR. "
        "Breath: 5D fire. Burrow: Move 4. Husk: +2D physical, +1D energy. Darkvision. Walker scale."
    )
    found = record(BEAST, **{key: text})
    beast = found.member
    assert levels(beast.skills) == {"search: tracking": 8, "digging": 13, "sneak": 9}
    assert [(w.name, w.damage, w.adds_strength) for w in beast.weapons] == [
        ("Bite", 2, True),
        ("Paws", 0, True),
        ("Breath", 13, False),
    ]
    assert [(a.name, a.physical, a.energy) for a in beast.armour] == [("Husk", 7, 4)]
    assert [a.name for a in beast.abilities][::3] == ["Silent Movement", "Breath", "Darkvision"]
    assert (beast.scale, found.unread) == ("walker", ())


def test_a_characters_lists():
    found = record(
        BEAST,
        force_powers=["Concentration", {"name": "Telekinesis", "description": "Moves things"}],
        armor={"name": "Vest", "physical": "+1D", "energy": "+1"},
        combat=[{"name": "Sabre", "damage": "5D"}],
        attacks={"tail": "2D"},
        credits=250,
        count=3,
    )
    beast = found.member
    assert [(p.name, p.description) for p in beast.powers] == [
        ("Concentration", ""),
        ("Telekinesis", "Moves things"),
    ]
    assert [(a.physical, a.energy, a.notes) for a in beast.armour] == [(4, 1, "")]
    assert [(w.name, w.damage) for w in beast.weapons] == [("Sabre", 13), ("tail", 2)]
    assert (beast.credits, found.count, found.unread) == (250, 3, ())


@pytest.mark.parametrize(
    "weapons",
    [
        [{"name": "Laser", "fire_control": "2D", "damage": "4D"}, {"type": "Ion Gun", "dmg": "3D"}],
        {"Laser": {"fireControl": "2D", "damage": "4D"}, "Ion Gun": {"damage": "3D"}},
        ["Laser (fire control 2D, damage 4D)", "Ion Gun: Fire Arc: Front, Damage: 3D"],
        "Laser: Fire Control: 2D, Damage: 4D; Ion Gun: Fire Arc: Front, Damage: 3D",
        "Laser\nFire Control: 2D\nDamage: 4D\nIon Gun\nDamage: 3D",
    ],
)
def test_a_ship_has_the_weapons_of_its_record(weapons):
    ship = record(SHIP, weapons=weapons, crew="5").member
    assert [(w.name, w.damage, w.fire_control) for w in ship.weapons] == [
        ("Laser", 9, 7),
        ("Ion Gun", 6, None),
    ]
    assert ship.details == {"Crew": "5"}


def test_a_ship_whose_hull_is_unknown_is_still_lifted():
    found = record(SHIP, hull="Unknown", weapons=["Proton torpedoes, forward"])
    assert found.missing == ("hull", "Proton torpedoes damage")


def test_a_record_may_hold_a_whole_block():
    guard = record({"name": "Guard"}, block="DEXTERITY 3D\nBlaster 4D\nSTRENGTH 2D", gear=["Rope"]).member
    assert (guard.name, levels(guard.skills), guard.gear[0].name) == ("Guard", {"blaster": 9}, "Rope")


def test_rows_with_several_weapons_and_a_count():
    (trooper,) = cast(
        "Name,DEX,STR,Weapon 1,Damage 1,Weapon 2,Damage 2,Qty\nTrooper,2D,3D,Rifle,5D,Knife,STR+1D,4\n",
        "a.csv",
    ).members
    assert ([(w.name, w.damage) for w in trooper.member.weapons], trooper.count) == (
        [("Rifle", 13), ("Knife", 4)],
        4,
    )


def test_a_rows_skills_are_no_second_member():
    table = "| Name | DEX | STR | Skills |\n|--|--|--|--|\n| Ana | 2D | 3D | blaster 4D, dodge 4D |\n"
    assert len(members(table + "| Bo | 2D | 3D | con 4D, hide 4D |\n")) == 2


def test_a_table_of_labels_keeps_the_ones_it_does_not_know():
    rows = "| Stat | Value |\n|--|--|\n| Scale | Speeder |\n| Ceiling | 25 km |\n"
    rows += "| Maneuverability | 1D |\n| Body | 2D |\n"
    assert clean(f"## Sled\n\n{rows}").details == {"Ceiling": "25 km"}


def test_a_weapons_damage_may_be_in_any_column():
    ana = lifted("Damage,Name,DEX,Weapon,STR\n4D,Ana,2D,Pistol,3D\n", "a.csv").member
    assert [(weapon.name, weapon.damage) for weapon in ana.weapons] == [("Pistol", 9)]


def test_a_species_with_its_least_and_most():
    ranges = {key: {"min": "1D", "max": "3D"} for key in ("dex", "kno", "mec", "per", "str", "tec")}
    velnish = record({"name": "Velnish", "attribute_dice": "12D"}, attributes=ranges)
    assert (velnish.member.ranges["strength"], velnish.member.statistic_total, velnish.problems) == (
        (-1, 6),
        12,
        (),
    )


@pytest.mark.parametrize(
    "sensors", [{"scan": "25/1D"}, [{"mode": "Scan", "range": 25, "bonus": "1D"}], ["Scan: 25/1D"]]
)
def test_a_ships_sensors(sensors):
    assert [(one.mode, one.range, one.bonus) for one in record(SHIP, sensors=sensors).member.sensors] == [
        ("scan", "25", 4)
    ]


def test_a_weapons_stun_and_maximum():
    weapons = [
        {"name": "Prod", "damage": "STR+1D", "max": "5D", "stun": "4D"},
        {"name": "Net", "stun_damage": "3D"},
    ]
    prod, net = record(BEAST, weapons=weapons).member.weapons
    assert [(prod.damage, prod.maximum, prod.stun), (net.damage, net.stun)] == [(4, 13, 9), (None, 6)]


def test_another_games_record_is_listed():
    found = cast(
        json.dumps([{"name": "Knight", "might": "3D", "agility": "2D", "wit": "2D"}, BEAST]), "a.json"
    )
    assert (len(found.members), "Knight" in found.warnings[0]) == (1, True)


def test_wiki_templates():
    person = "{{Character\n|name = Ulla\n|dexterity = 3D\n|strength = 2D\n|skills = con 4D\n"
    person += "|equipment = Knife (STR+1)\n}}\n"
    ship = "{{Ship\n|name = Gull\n|scale = Capital\n|hull = 3D\n|maneuverability = 1D\n"
    ship += "|weapons = Laser (damage 4D)\n}}\n"
    for text in (person + ship, f"Some words.\n{person}\nMore words.\n{ship}"):
        ulla, gull = members(text, "a.wiki")
        assert (ulla.name, levels(ulla.skills), ulla.weapons[0].damage) == ("Ulla", {"con": 9}, 1)
        assert (gull.name, gull.scale, gull.hull, gull.weapons[0].damage) == ("Gull", "capital", 6, 9)


def test_rows_with_all_their_statistics_in_one_cell():
    rows = '"Name","Role","Stats"\nAna,Pilot,"DEX 3D, dodge 4D, STR 2D"\nBo,Cook,"DEX 2D, PER 3D, con 5D"\n'
    assert [(one.name, levels(one.skills)) for one in members(rows, "a.csv")] == [
        ("Ana", {"dodge": 9}),
        ("Bo", {"con": 13}),
    ]
