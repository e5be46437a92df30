from swodes.rules.character import Sensor
from tests.cast.lifting import FREIGHTER, SPECIES, cast, clean, levels, lifted, members


def test_labelled_fields():
    ship = clean(FREIGHTER)
    assert (ship.name, ship.type, ship.scale) == ("Mudlark", "Light freighter", "starfighter")
    assert (ship.hull, ship.maneuverability, ship.shields, ship.shields_source) == (9, 4, 6, "1D+2")
    assert ship.skill == "space transports: g-2"
    assert levels(ship.crew_skills) == {"sensors": 6, "starship shields": 9}
    assert ship.sensors == (Sensor("passive", "10", 0), Sensor("search", "40", 7))
    assert [(w.name, w.damage, w.fire_control, w.skill, w.scale, w.ranges) for w in ship.weapons] == [
        ("Laser Cannon", 10, 7, "starship gunnery", "", "1-3/12/25"),
        ("2 Torpedo Tubes", 27, 4, "", "capital", ""),
    ]
    assert ship.details == {"Craft": "Harrow G-2 Hauler", "Crew": "2", "Space": "4"}


def test_a_weapon_whose_damage_is_garbled_lacks_it():
    ship = "Mud Tug\nScale: Starfighter\nManeuverability: 1D\nHull: 4D\n"
    ship += "Weapons:\nLaser Cannon\n  Fire Control: 2D\n  Damage: "
    assert "Laser Cannon damage" in lifted(ship + "%&").missing
    assert "Laser Cannon damage" not in lifted(ship + "Special").missing


def test_vehicles_in_a_sentence():
    sled, kestrel = members(
        "Ore Sled. Speeder, maneuverability 2D, move 45; 130 kmh, body strength 2D+1. Weapons: drill "
        "(fire control 1D, 3-10/20/30, damage 3D). Kestrels. Starfighter, starfighter "
        "piloting 4D+1, starship\n"
        "gunnery 4D, maneuverability 2D, space 10, hull 2D, shields 1D. Weapons: 2\nlasers (fire-linked, "
        "fire control 2D, damage 5D), ion cannon (fire control 1D, damage 3D)."
    )
    assert (sled.name, sled.scale, sled.hull, sled.maneuverability) == ("Ore Sled", "speeder", 3, 7)
    assert sled.details == {"Move": "45; 130 kmh"}
    assert levels(kestrel.crew_skills) == {"starfighter piloting": 10, "starship gunnery": 9}
    assert [(w.name, w.fire_control, w.damage) for w in (*sled.weapons, *kestrel.weapons)] == [
        ("drill", 4, 6),
        ("2 lasers", 7, 13),
        ("ion cannon", 4, 6),
    ]


def test_wiki_page_with_no_title_and_misspelt_labels():
    ship = clean(
        "[[File:x.jpg|thumb]]\n\n'''Craft''':&nbsp;Harrow T-1<br />'''Scale''': Starfighter<br />"
        "'''Manuverability''': 2D<br />'''Hull''': 3D<br />'''Sheilds''': 1D<br />'''Weapons'''\n"
        "*'''2 Lasers''' (linked)\n: Fire Arc: Front<br />Fire Control: 1D<br />Damage: 5D\n",
        "a.wiki",
    )
    assert (ship.name, ship.maneuverability, ship.shields) == ("Harrow T-1", 7, 4)
    assert [(w.name, w.damage) for w in ship.weapons] == [("2 Lasers (linked)", 13)]


def test_devices_in_lieu_of_skill_are_levels():
    text = FREIGHTER.replace("ity: 1D", "ity: 3D (in lieu of skill)").replace(
        "ol: 2D", "ol: 4D (in lieu of skill)"
    )
    ship = lifted(text).member
    assert (ship.maneuverability, levels(ship.crew_skills)["piloting"]) == (None, 6)
    assert (ship.weapons[0].fire_control, ship.weapons[0].fire_control_level) == (None, 9)


def test_a_crew_with_all_skills_has_those_that_the_craft_needs():
    ship = clean(FREIGHTER.replace("Sensors 3D, starship shields 4D", "All skills 4D"))
    assert levels(ship.crew_skills) == {"space transports": 9, "starship gunnery": 9}


def test_a_jammers_penalty_is_not_damage():
    jammer = clean(FREIGHTER.replace("Damage: 9D", "Damage: -2D from fire control")).weapons[1]
    assert (jammer.damage, jammer.fire_control) == (None, 4)
    assert "-7 from fire control" in jammer.notes


def test_weapons_from_the_next_column_are_doubted():
    ship = lifted(f"{FREIGHTER}\nWeapons:\nFlak Gun\nFire Arc: Front\nDamage: 3D\n")
    assert [doubt.label for doubt in ship.doubts] == ["Flak Gun"]


def test_a_weapon_far_from_any_craft_is_reported():
    found = cast(f"{FREIGHTER}\n## Trade routes\n\nFlak Gun\nFire Arc: Front\nDamage: 3D\n")
    assert len(found.members[0].member.weapons) == 2
    assert len(found.warnings) == 1
    assert found.warnings[0].startswith("Line 32: ")


def test_a_key_to_the_labels_is_no_vehicle():
    text = "Craft: The maker and the model of the ship.\nType: Its role.\nScale: Its size.\nCrew: How many.\n"
    assert members(text) == []


def test_species():
    velnish = clean(SPECIES)
    assert list(velnish.ranges.values()) == [(-1, 7), (2, 9), (-1, 6), (2, 9), (6, 13), (-1, 2)]
    assert (velnish.name, velnish.statistic_total, velnish.move) == ("VELNISH", 16, "10/12")
    assert [(a.name, a.text) for a in velnish.abilities] == [("Gills", "They gain +4 to swimming.")]


def test_two_titles_together_are_shared_out_with_a_doubt():
    block = SPECIES.removeprefix("VELNISH\n")
    first, second = cast(f"\uf0a2 VELNISH\n\n\uf0a2 ORRIN\n\n{block}\n{block}").members
    assert (first.member.name, second.member.name) == ("VELNISH", "ORRIN")
    assert "ORRIN" in first.doubts[0].reason
    assert "VELNISH" in second.doubts[0].reason


def test_a_weapons_space_range_is_not_the_ships_speed():
    ship = clean(FREIGHTER.replace("Space Range:", "Space:"))
    assert (ship.details["Space"], ship.weapons[0].ranges, ship.weapons[0].damage) == ("4", "1-3/12/25", 10)


def test_a_range_or_a_sentence_in_a_list_of_weapons_is_no_weapon():
    sled = lifted(
        "Ore Sled\nHull: 3D\nManeuverability: 1D\n"
        "Weapons: 2 Flak Guns (3D), Range 1/3/5. Only one of the two guns can be aimed at any time."
    )
    assert [(weapon.name, weapon.ranges) for weapon in sled.member.weapons] == [("2 Flak Guns", "1/3/5")]
    assert sled.unread == ("Only one of the two guns can be aimed at any time",)
