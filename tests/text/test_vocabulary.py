from pathlib import Path
from typing import get_args

import pytest

from swodes.rules.scales import SCALE_DICE
from swodes.text import vocabulary
from swodes.text.vocabulary import TERMS, Role, key_of, keys_with, term_ending, term_of


def test_every_row_is_well_formed():
    lines = Path(vocabulary.__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()
    rows = [line.split("\t") for line in lines if line and line[0] != "#"]
    english = {term.key for term in TERMS.values() if term.language == "en"}
    for role, key, language, *rest in rows:
        assert role in get_args(Role) and language in ("en", "fr", "de", "es") and len(rest) <= 1
        assert key in english or key in SCALE_DICE
    assert max(len(spelling.split()) for spelling in TERMS) <= vocabulary.LONGEST_LABEL


@pytest.mark.parametrize(
    ("label", "key"),
    [
        ("fireControl", "fire control"),
        ("Fire-control.", "fire control"),
        ("DEXTÉRITÉ", "dexterity"),
        ("DEXTERITE", "dexterity"),
        ("Agility", "dexterity"),
        ("Points de Personnage", "points"),
        ("Stärke", "strength"),
        ("Manuverability", "maneuverability"),
        ("Manouvrability", "maneuverability"),
        ("Sheilds", "shields"),
        ("MECHANCIAL", "mechanical"),
        ("Streewise", "streetwise"),
        ("Dex-terity", "dexterity"),
        ("claws", "natural weapon"),
        ("controlDifficulty", "control difficulty"),
        ("capital sip piloting", "capital ship piloting"),
        ("damaged", ""),
        ("sensory", ""),
        ("listing", ""),
    ],
)
def test_a_label_has_one_key_however_it_is_written(label, key):
    assert key_of(label) == key


def test_the_longest_label_wins():
    assert term_ending(["with", "fire", "control"]) == (term_of("fire control"), 2)
    assert term_ending(["with", "control"])[0].role == "skill"
    assert term_ending(["with", "gusto"]) is None


def test_other_games_have_a_role_of_their_own():
    assert {"reflexes", "physique"} <= keys_with("other statistic")


def test_a_misspelt_or_broken_label_is_repaired_and_other_words_are_not():
    assert key_of("brawling par-ry") == "brawling parry"
    assert key_of("starfigther piloting") == "starfighter piloting"
    assert key_of("x-wing tuning") == ""
