"""Templates, credits and Force powers."""

import pytest

from tests.cast.lifting import FOREMAN, clean, levels, members

LISTED = """## Tramp Captain

**DEXTERITY** 3D+1
- Blaster
- Dodge

**KNOWLEDGE** 2D+1
- Streetwise
- Tide lore

**MECHANICAL** 3D+2
- Space transports: ____

**PERCEPTION** 3D

**STRENGTH** 3D

**TECHNICAL** 2D+2

**Move:** 10

**Equipment:** Heavy blaster pistol (5D), comlink, 2,000 credits, 25,000 credits owed to a crime boss

**Background:** You haul things.

Often badly.

**A Quote:** "Trust me."
"""
PASTED = """Character Name: Type: Tramp Captain

Age: Height: Weight:

DEXTERITY

3D+1

PERCEPTION

3D

Blaster

Tide lore

Dodge

KNOWLEDGE 2D+1 STRENGTH 3D Streetwise Space Transports

MECHANICAL 3D+2 TECHNICAL 2D+2

SPECIAL ABILITIES Move: 10 None. Force Sensitive?

Force Points: Dark Side Points: Character Points:

WOUND STATUS

Equipment: Heavy blaster pistol (5D), comlink, 2,000 credits, 25,000 credits owed to a crime boss

Background: You haul things.

Often badly.

A Quote: "Trust me."

"""


@pytest.mark.parametrize(("text", "name"), [(LISTED, "a.md"), (PASTED, "a.txt")], ids=["listed", "pasted"])
def test_a_template(text, name):
    captain = clean(text, name)
    assert (captain.name, captain.template, captain.move, captain.credits) == (
        "Tramp Captain",
        True,
        "10",
        2000,
    )
    assert {skill.partition(" (")[0] for skill in captain.suggested_skills} == {
        "blaster", "dodge", "streetwise", "tide lore", "space transports",
    }  # fmt: skip
    assert [item.name for item in (*captain.weapons, *captain.gear)] == ["Heavy blaster pistol", "comlink"]
    assert captain.story == 'Background: You haul things.\nOften badly.\nA Quote: "Trust me."'
    assert captain.notes == "Debt: 25,000 credits owed to a crime boss"
    assert not captain.force_sensitive


def test_a_custom_skill_names_the_statistic_that_it_is_under():
    assert "tide lore (knowledge)" in clean(LISTED).suggested_skills


def test_someone_with_skills_is_no_template_and_keeps_a_story_in_the_notes():
    orsk = clean(f"{FOREMAN}Background: Born on a barge.\n")
    assert (orsk.template, orsk.story) == (False, "")
    assert orsk.notes.endswith("Background: Born on a barge.")


@pytest.mark.parametrize(
    "powers",
    [
        "Force Powers:\nControl: Accelerate healing, control\npain\nControl and Sense: Lightsaber combat*",
        "Force Powers (those known): accelerate healing, control pain, and lightsaber combat.",
        "Control: Accelerate healing, control pain\nControl, Sense and Alter: Lightsaber combat",
        "Force powers: Control: accelerate healing, control pain. Sense: lightsaber combat.",
    ],
)
def test_force_powers(powers):
    orsk = clean(FOREMAN.replace("This character", f"{powers}\nThis character"))
    assert [power.name for power in orsk.powers] == [
        "Accelerate healing",
        "Control pain",
        "Lightsaber combat",
    ]
    assert (levels(orsk.skills)["control"], orsk.abilities) == (2, ())


@pytest.mark.parametrize(
    "equipment",
    [
        " rope, helper droid (DEX 1D, STR 1D, droid repair 4D. Equipped with: torch. Move: 5), 800 credits",
        " rope, helper droid: all stats 1D except: droid repair 4D; 800 credits",
        "\n- rope\n- helper droid: DEX 1D, STR 1D\n  - droid repair 4D\n- 800 credits\n",
    ],
    ids=["in brackets", "in the list", "in a bullet"],
)
def test_a_template_that_carries_a_droid_keeps_its_credits_and_story(equipment):
    statistics = "DEXTERITY 3D\nBlaster, dodge\nPERCEPTION 3D\nSearch\nSTRENGTH 2D"
    tinker, droid = members(f"## Tinker\n{statistics}\nEquipment:{equipment}\nBackground: You fix things.\n")
    assert (tinker.template, tinker.credits, tinker.story) == (True, 800, "Background: You fix things.")
    assert [(item.name, item.notes) for item in tinker.gear] == [("rope", ""), ("helper droid", "")]
    assert (droid.name, [skill.name for skill in droid.skills], droid.credits) == (
        "helper droid",
        ["droid repair"],
        0,
    )


def test_the_heading_of_a_box_on_the_form_does_not_end_a_template():
    captain = clean(PASTED.replace("WOUND STATUS", "## WOUND STATUS"), "a.md")
    assert (captain.credits, captain.story.split("\n")[0]) == (2000, "Background: You haul things.")


@pytest.mark.parametrize(
    "droid",
    [
        ". The droid's stats are: All stats 1D except astrogation 5D.",
        "\nHelper droid: All stats 1D except astrogation 5D.",
        "\n\nHelper Droid\nDEX 1D\nKNO 1D\nMEC 2D\nPER 1D\nSTR 1D\nTEC 2D\n",
    ],
)
@pytest.mark.parametrize(("story", "is_owners"), [("You drift.", True), ("It was built here.", False)])
def test_a_story_after_a_droids_own_block_is_the_templates_if_it_speaks_to_the_player(
    droid, story, is_owners
):
    owner, helper = members(
        "Drifter\nDEXTERITY 3D\nBlaster, dodge\nKNOWLEDGE 3D\nValue\nMECHANICAL 3D\nPERCEPTION 3D\n"
        f"STRENGTH 3D\nTECHNICAL 3D\nEquipment: 750 credits, helper droid{droid}\nBackground: {story}\n",
        "a.txt",
    )
    assert (owner.credits, story in owner.story, story in helper.notes) == (750, is_owners, not is_owners)
    assert helper.name.lower() in ("helper droid", "the droid")
