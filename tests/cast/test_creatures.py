"""A creature's name may be the bold words that open a paragraph, and its body's weapons roll brawling."""

import pytest

from tests.cast.lifting import clean, members, names

STATISTICS = "DEXTERITY 2D, PERCEPTION 2D, STRENGTH 3D"
LONG = "It nests on the pilings, and steals from the nets of every boat that ties up there overnight. " * 5


@pytest.mark.parametrize(
    "opening",
    [
        "**Mud Hen.** A loud bird.\n",
        "**Mud Hen:** A loud bird. ",
        "**Mud Hen**: A loud bird.\n\n",
        "**Mud Hen.** Loud and greedy. ",
        "**Mud Hen** (a loud bird) lives here. ",
        f"The **Mud Hen** is a loud bird. {LONG}\n\n",
        f"**Mud Hen.** {LONG}\n\n",
        "- **Mud Hen.** A loud bird.\n  - ",
    ],
)
def test_bold_words_that_open_a_paragraph_name_each_creature(opening):
    both = opening + STATISTICS + "\n\n" + opening.replace("Mud Hen", "Silt Crab") + STATISTICS
    assert names(f"## Beasts of the harbour\n\n{both}\n") == ["Mud Hen", "Silt Crab"]


@pytest.mark.parametrize("opening", ["Hunting Behaviour.", "Habitat.", "Combat Tactics:"])
def test_a_bold_subheading_leaves_the_name_to_the_heading(opening):
    assert names(f"## Mud Hen\n\n**{opening}** It waits.\n\n{STATISTICS}\n") == ["Mud Hen"]


@pytest.mark.parametrize(
    "attack",
    [
        ". Coils (STR+2D).",
        " · Coils STR+2D · Move 8",
        " · sneak 3D · Hooks 4D damage · Move 8",
        "\nAttacks: barbed spine (4D damage)",
        "\nSpecial Abilities:\nTail Blade: Does STR+1D damage.",
        "\nWeapons: tail club (STR+1D)",
        ". Claws (melee, STR+1D).",
        "\nClaws: STR+1D damage",
        "\nMove: 8\nBite: Does STR+2 damage",
        "\nHooks: 4D damage",
    ],
)
def test_a_creatures_own_weapons_roll_brawling(attack):
    assert [weapon.skill for weapon in clean(f"Mud Hen\n{STATISTICS}{attack}").weapons] == ["brawling"]


def test_a_name_in_bold_after_an_article_needs_no_capital():
    text = f"## Beasts\n\nThe **mud hen** is loud.\n\n{STATISTICS}\n\nA **silt crab** is not.\n\n{STATISTICS}"
    assert names(text) == ["mud hen", "silt crab"]


def test_the_rest_of_the_sentence_is_no_type():
    (hen,) = members(f"The **mud hen** is slow, and sleeps by day. {STATISTICS}")
    assert (hen.type, hen.notes) == ("", "is slow, and sleeps by day")


def test_a_creatures_equipment_is_no_part_of_its_body():
    ape = clean(f"Marsh Ape\n{STATISTICS}\nEquipment: rocks (STR+1D), claws (STR+2)")
    assert [weapon.skill for weapon in ape.weapons] == ["melee combat", "brawling"]


def test_what_is_picked_up_or_carried_rolls_melee_combat():
    ape, guard = members(
        f"Marsh Ape\n{STATISTICS}\nWeapons: club (STR+1D)\n\n"
        "Guard. All stats are 2D. Equipment: boathook (STR+1D)"
    )
    assert [one.weapons[0].skill for one in (ape, guard)] == ["melee combat", "melee combat"]
