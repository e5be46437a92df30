"""An item's notes are sentences, which hold all that its name and figures do not."""

import re

import pytest

from swodes.books.catalogue import catalogue_data
from swodes.entries.read.item_notes import ADDED_WORDS
from swodes.printing.wording import thing_text
from swodes.rules.weapons import blast_zones, printed_difficulty

ROWS = [
    (
        "Name,Model,Type,Damage,Ammo,Fire Rate,Avail,Cost",
        'Dock Gun,Orrin K-2,Heavy pistol,4D,50,1/2,"2, R",500 (power packs: 25)',
        "Heavy pistol. Holds 50 shots. Fires once every 2 rounds. Sold in large cities and ports; "
        "restricted (availability 2, R). Model: Orrin K-2. 25 credits for power packs.",
    ),
    ("Name,Model,Type,Scale,Cost", "Yard Rope,Standard yard rope,Rope,Character,5", ""),
    ("Name,Cost,Notes", "Probe,300,+1D to search.", ""),
    ("Name,Cost,Notes", "Probe,300,Folds flat; +1D to search; beeps", "Folds flat; beeps."),
    ("Name,Cost,Notes", "Probe,300,+1D to search in the dark", "+4 to search in the dark."),
    ("Name,Cost,Notes", 'Pit Helmet,90,"+1D physical, +1 energy (head only)"', "Head only."),
    (
        "Name,Weight,Concealable,Skill,Cyber Points,Ammo,Cost",
        'Pick,2 kg,yes,Security,2,—,"90 (new), 40 (used)"',
        "Concealable. Cyber points: 2. Weighs 2 kg. Used with security. Listed at 90 (new), 40 (used).",
    ),
    ("Name,Availability,Cost", "Idol,Ask Nim,Not for sale", "Availability: Ask Nim. Not for sale."),
]


def item_of(headers, row):
    (entry,) = catalogue_data(f"{headers}\n{row}\n".encode(), "gear.csv").items
    return entry.item


def words_of(text):
    return set(re.findall(r"[^\W\d]+", text.lower()))


@pytest.mark.parametrize(("headers", "row", "notes"), ROWS)
def test_a_row_becomes_sentences_of_its_own_words_and_the_listed_ones(headers, row, notes):
    assert item_of(headers, row).notes == notes
    assert words_of(notes) <= words_of(f"{headers} {row}") | ADDED_WORDS


def test_the_rules_still_find_a_difficulty_and_a_blast_in_them():
    hook = item_of("Name,Damage,Availability,Difficulty,Cost", "Hook,STR+1D,1,Moderate,5")
    pot = item_of("Name,Damage,Blast Radius,Cost", "Fire Pot,4D,3 meters,5")
    assert (printed_difficulty(hook), blast_zones(pot)) == ("Moderate", (9,))


def test_they_follow_the_figures_as_sentences():
    gun = item_of("Name,Type,Damage,Skill,Cost", "Riveter,Mining tool,4D,Firearms,5")
    assert thing_text(gun) == "damage 9, skill firearms. Mining tool."
