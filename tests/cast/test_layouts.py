import json
import textwrap
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from swodes import SwodesError
from swodes.books.cast import cast_book
from swodes.books.convert import read_book
from swodes.files.character import from_toml, to_toml
from tests.cast.lifting import (
    CREATURE,
    FOREMAN,
    FREIGHTER,
    SPECIES,
    cast,
    clean,
    levels,
    lifted,
    members,
    names,
    statistics,
)

BOOK = "\n".join((FOREMAN, CREATURE, FREIGHTER, SPECIES))
PROSE = (
    "The tide comes in over the flats twice a day, and the crews that work there have learned to fear it.\n"
)


@pytest.mark.parametrize(
    "layout",
    [
        lambda text: text.replace("\n\n", "\n"),
        lambda text: text.replace("\n", " "),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "<br />"),
        lambda text: text.replace(": ", ":\xa0"),
        lambda text: "\n".join(textwrap.fill(line, 40) for line in text.split("\n")),
        lambda text: text.replace("\n\n", f"\n\nFlats\n\n{PROSE * 3}\n"),
    ],
    ids=["no blank lines", "one line", "CRLF", "breaks", "no-break spaces", "wrapped", "among prose"],
)
def test_the_layout_changes_nothing(layout):
    assert len(members(BOOK)) == 4
    assert members(layout(BOOK)) == members(BOOK)


def test_short_forms_run_together():
    text = (
        "Guard. All stats 2D. Move: 10. Rifle (5D), comlink. Lt. Vash: All stats 3D. Old "
        "Pell (Dex 2D, Str 3D) waits."
    )
    assert names(text) == ["Guard", "Lt. Vash", "Old Pell"]
    assert [gear.name for gear in members(text)[0].gear] == ["comlink"]


def test_blocks_in_brackets_in_prose():
    text = (
        "Two dockers (Dex 2D, Str 3D) bar the way. Later a Bouncer (all stats 2D except Strength 5D) comes."
    )
    assert [(m.name, m.statistics["strength"]) for m in members(text)] == [("dockers", 6), ("Bouncer", 13)]


def test_markdown_sections_belong_to_the_heading_above():
    mira = clean(
        f"# Mira Oss\n\n{PROSE}\n## Attributes\n\n- **Dexterity:** 3D\n  - Blaster: 4D\n    "
        "- Heavy pistol: 5D\n"
        "- **Knowledge:** 2D\n- **Mechanical:** 4D\n- **Perception:** 3D\n- **Strength:** 2D\n"
        "- **Technical:** 3D\n\n"
        "## Equipment\n\n- Blast vest: +1D physical, +1 energy\n- Vibroknife - STR+1D\n\n"
        f"**Character Points:** 7\n\n# Next scene\n\n{PROSE}"
    )
    assert (mira.name, mira.skill_points) == ("Mira Oss", 21)
    assert levels(mira.skills) == {"blaster": 9, "blaster: heavy pistol": 13}
    assert (mira.armour[0].energy, mira.weapons[0].damage) == (1, 4)


def test_pdf_text_with_soft_hyphens_and_blank_lines_in_a_sentence():
    text = FOREMAN.replace("Orsk Tamlin", "\uf0a2 ORSK \nTAMLIN\n").replace(
        "melee combat", "me\xad\n\nlee   combat"
    )
    orsk = clean(text.replace("padded vest (+1D ", "padded vest (+1D \n\n"))
    assert orsk.name == "ORSK TAMLIN"
    assert (orsk.skills, orsk.armour) == (clean(FOREMAN).skills, clean(FOREMAN).armour)


def test_someone_with_only_skills():
    sniper = lifted("Sniper: blaster 6D, sneak 5D. Blaster rifle (5D).\n")
    assert levels(sniper.member.skills) == {"blaster": 16, "sneak": 13}
    assert len(sniper.missing) == 6


ROWS = [
    ["Name", "DEX", "KNO", "MEC", "PER", "STR", "TEC", "Dodge", "Weapon", "Damage", "CP"],
    ["Ana", "3D", "2D", "2D+1", "3D", "2D", "4D", "4D", "Pistol", "4D", "5"],
    ["Bo", "2D", "2D", "2D", "2D", "4D", "", "", "Club", "STR+1D", "0"],
]


def markdown(rows):
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join((lines[0], "|" + "---|" * len(rows[0]), *lines[1:], ""))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", markdown(ROWS)),
        ("a.md", markdown(list(zip(*ROWS, strict=True)))),
        ("a.csv", "Our cast,,\n\n" + "\n".join(map(",".join, ROWS))),
        ("a.tsv", "\n".join(map("\t".join, ROWS))),
        (
            "a.wiki",
            "{|\n! " + " !! ".join(ROWS[0]) + "".join(f"\n|-\n| {' || '.join(r)}" for r in ROWS[1:]) + "\n|}",
        ),
        (
            "a.html",
            "<table>" + "".join(f"<tr><td>{'</td><td>'.join(r)}</td></tr>" for r in ROWS) + "</table>",
        ),
    ],
    ids=["markdown", "a column each", "csv", "tsv", "wiki", "html"],
)
def test_a_table_with_a_row_for_each(name, text):
    ana, bo = cast(text, name).members
    assert (ana.member.name, statistics(ana.member), ana.problems) == ("Ana", [6, 2, 3, 6, 2, 9], ())
    assert (levels(ana.member.skills), ana.member.skill_points) == ({"dodge": 9}, 15)
    assert [(w.name, w.damage) for w in (*ana.member.weapons, *bo.member.weapons)] == [
        ("Pistol", 9),
        ("Club", 4),
    ]
    assert bo.missing == ("technical",)


def test_a_table_of_ships():
    ship = clean(
        "Ship,Scale,Hull,Shields,Maneuverability,Weapon,Fire Control,Damage\n"
        "Gull,Capital,4D,1D,2D,Laser,2D,5D\n",
        "a.csv",
    )
    assert (ship.name, ship.hull, ship.shields, ship.maneuverability) == ("Gull", 9, 4, 7)
    assert [(w.name, w.fire_control, w.damage) for w in ship.weapons] == [("Laser", 7, 13)]


@pytest.mark.parametrize(
    "rows",
    [
        [row[1:7] for row in ROWS[:2]],
        [["Attribute", "Dice"], *zip(ROWS[0][1:7], ROWS[1][1:7], strict=True)],
    ],
)
def test_a_table_under_a_name(rows):
    ana = clean(f"### Ana\n\n{markdown(rows)}\n**Skills:** Gambling 6D, con 5D\n")
    assert (ana.name, statistics(ana), len(ana.skills)) == ("Ana", [6, 2, 3, 6, 2, 9], 2)


def test_yaml_records():
    ana, gull = members(
        "npcs:\n- name: Ana\n  about: |\n    Tall.\n    She says: little.\n  sheet:\n"
        "    attributes: {dexterity: 3D, strength: 2D}\n    skills: {melee_combat: 4D, value: 3D}\n"
        "    character_points: 2\n    weapons:\n    - {name: Pike, damage: STR+2D}\n"
        "ships:\n  gull_two:\n    hull: 4D\n    maneuverability: 1D\n    weapons:\n"
        "    - {name: Laser, fire_control: 2D, damage: 5D, skill: starship_gunnery}\n",
        "a.yaml",
    )
    assert (ana.name, ana.statistics, ana.skill_points) == ("Ana", {"dexterity": 6, "strength": 2}, 6)
    assert levels(ana.skills) == {"melee combat": 9, "value": 6}
    assert (ana.weapons[0].damage, ana.weapons[0].adds_strength) == (7, True)
    assert "She says: little." in ana.notes
    assert (gull.name, gull.hull, gull.maneuverability) == ("gull two", 9, 4)
    assert [(w.fire_control, w.damage, w.skill) for w in gull.weapons] == [(7, 13, "starship gunnery")]


@pytest.mark.parametrize(
    "record",
    [
        {"Ana": {"Dex": "3D", "Str": "2D", "Dodge": "4D"}},
        [{"name": "Ana", "dexterity": {"dice": "3D", "skills": {"dodge": "4D"}}, "strength": {"dice": "2D"}}],
        {"name": "Ana", "stats": {"DEX": "3D", "STR": "2D"}, "skills": [{"name": "Dodge", "dice": "4D"}]},
        {
            "name": "Ana",
            "attributes": [{"name": "Dexterity", "value": "3D"}, {"name": "Strength", "value": "2D"}],
            "skills": ["Dodge 4D"],
        },
        [{"name": "Ana", "stats": "DEX 3D, dodge 4D, STR 2D"}],
    ],
)
def test_json_records(record):
    ana = lifted(json.dumps(record), "a.json").member
    assert (ana.name, ana.statistics, levels(ana.skills)) == (
        "Ana",
        {"dexterity": 6, "strength": 2},
        {"dodge": 9},
    )


def test_what_is_not_understood_is_kept_and_reported():
    orsk = lifted(FOREMAN.replace("Move: 10", "Move: 10\nLuck: Rolls 3D when the moon is out"))
    assert len(orsk.unread) == 1
    assert orsk.unread[0].startswith("Luck: Rolls ")
    assert orsk.unread[0] in orsk.member.notes


def test_missing_parts_are_named():
    assert lifted(FOREMAN.replace("STRENGTH 4D\n", "")).missing == ("strength",)
    assert lifted(FREIGHTER.replace("Hull: 4D\n", "")).missing == ("hull",)
    assert lifted(SPECIES.removeprefix("VELNISH\n")).missing == ("name",)
    assert lifted(FOREMAN.replace(" (5D, 3-7/25/50)", "")).missing == ("Heavy blaster pistol damage",)


def test_a_doubt_follows_its_number():
    text = FOREMAN.replace("STRENGTH 4D", "STRENGTH lD").replace("DEXTERITY 3D", "DEXTERITY SD")
    orsk = lifted(text)
    assert [(doubt.label, doubt.original) for doubt in orsk.doubts] == [
        ("Dexterity", "SD"),
        ("Strength", "lD"),
    ]
    assert (orsk.member.statistics["strength"], orsk.missing) == (-1, ("dexterity",))
    assert "Check Strength (printed lD)" in orsk.member.notes
    (fixed,) = cast(text, fixes={orsk.doubts[0].id: "5D"}).members
    assert fixed.member.statistics["dexterity"] == 13


def test_statistics_in_a_sentence_are_reported_and_not_lifted():
    found = cast("For example, a pilot that had Dexterity 2D, Knowledge 3D and Strength 2D would be weak.\n")
    assert found.members == ()
    assert found.warnings[0].startswith("Line 1: ")


def test_the_bundled_adventure_lifts_cleanly():
    found = cast((files("swodes") / "demo" / "adventure.md").read_text(encoding="utf-8"))
    assert {member.kind for member in found.members} == {"character", "vehicle", "species"}
    assert [problem for member in found.members for problem in member.problems] == []
    assert found.warnings == ()


PIECES = st.one_of(
    st.sampled_from([*BOOK.split("\n"), *BOOK.split(), *markdown(ROWS).split("\n")]),
    st.sampled_from(
        [
            *"\n\n\n \t|()[]:;,.•#*-/\ue000\ue100\xad\x1b",
            "All stats 2D",
            "CP/FP: 5/1",
            "999D",
            "SD",
            "{|",
            "|}",
        ]
    ),
    st.text(max_size=4),
)


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, len(BOOK)), st.integers(0, 40), PIECES), max_size=25))
def test_no_text_crashes_it_and_every_member_can_be_saved(changes):
    text = BOOK
    for at, length, piece in changes:
        text = text[:at] + piece + text[at + length :]
    try:
        book = read_book(text.encode(errors="replace"), "book.txt")
    except SwodesError:  # a code past the limits
        return
    for found in cast_book(book).members:
        assert from_toml(to_toml(found.member)).name == found.member.name


def test_neighbours_with_different_statistics_stay_apart():
    text = (
        "Pirates. DEX 3D, STR 3D. Move 10. Pistols (4D).\n\nInspectors. All stats are 2D "
        "except: Perception 3D.\n\n"
        "Nerf. Dexterity 1D, Perception 1D, Strength 3D. Move: 8.\n"
    )
    assert [(m.name, m.statistics["dexterity"]) for m in members(text)] == [
        ("Pirates", 6),
        ("Inspectors", 2),
        ("Nerf", -1),
    ]


def test_prose_ends_a_block_with_no_blank_line():
    hazard = "The ladder is loose, and anyone who climbs it must roll, or fall for 2D damage.\n"
    guard = clean(f"Guard. All stats 2D. Move: 10. Rifle (5D), comlink\n{hazard}{PROSE * 3}")
    assert [item.name for item in (*guard.weapons, *guard.gear)] == ["Rifle", "comlink"]
    assert clean(f"{FREIGHTER}Episode two: The dock\n{PROSE}") == clean(FREIGHTER)


def test_a_short_remark_under_a_block_is_kept():
    guard = lifted("Guard. All stats 2D. Move: 10. Rifle (5D).\nHe will run if he is hurt.\n\n" + PROSE)
    assert guard.member.notes == "He will run if he is hurt."


def test_tables_of_weapons_and_skills_inside_a_block():
    weapons = markdown(
        [["Weapon", "Damage", "Range"], ["Pistol", "4D", "3-10/30/120"], ["Knife", "STR+1D", "-"]]
    )
    skills = markdown([["Skill", "Dice"], ["Blaster", "5D"], ["Con", "4D"]])
    vey = clean(f"## Vey\nAll stats 2D\n\n{weapons}\n{skills}")
    assert [(w.name, w.damage, w.ranges) for w in vey.weapons] == [
        ("Pistol", 9, "3-10/30/120"),
        ("Knife", 4, ""),
    ]
    assert levels(vey.skills) == {"blaster": 13, "con": 9}


def test_a_sheet_with_leaders_and_a_question():
    vey = lifted(
        "Vey\nDEXTERITY ______ 3D\nDodge........ 4D\nSTRENGTH_____ 2D\nForce Sensitive?: No\n"
    ).member
    assert (statistics(vey), levels(vey.skills), vey.force_sensitive) == ([6, 2], {"dodge": 9}, False)


def test_a_scenes_heading_is_doubted_as_a_name():
    found = lifted(f"## Down Below\n\n{PROSE * 5}\nDEXTERITY 3D\nPERCEPTION 2D\nSTRENGTH 4D\n")
    assert [doubt.label for doubt in found.doubts] == ["the name"]
