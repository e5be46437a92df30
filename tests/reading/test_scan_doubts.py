"""What the game's rules make of a scan's readings. No OCR runs here: the readings are given."""

import re

import pytest

from swodes.reading.reader import read
from swodes.reading.rereadings import Certainty, Rereading, WordReadings
from swodes.text.structure import Structure

UNSURE, LIKELY, CLEAR = Certainty


def scanned(marked, certainty, **options):
    """Returns the findings of a scan in which `{4D|9D}` was read as both. Other words were read clearly."""
    text, words = "", []
    for piece in re.split(r"(\s+)", marked):
        both = re.fullmatch(r"\{(.*)\|(.*)\}(.*)", piece)
        chosen, other = (both[1] + both[3], both[2] + both[3]) if both else (piece, piece)
        if piece.strip():
            word = WordReadings(other, certainty if both else CLEAR, chosen, ())
            words.append(Rereading(len(text), len(text) + len(chosen), word))
        text += chosen
    return read(Structure(text, scanned=[(0, len(text))]), rereadings=words, **options)


@pytest.mark.parametrize(
    ("marked", "certainty", "readings", "value", "doubt"),
    [
        ("Hull: {3D+1|8D+1}", CLEAR, ("3D+1", "8D+1"), 7, None),
        ("Hull: {3D+1|8D+1}", LIKELY, ("3D+1", "8D+1"), 7, None),
        ("Hull: {3D+1|8D+1}", UNSURE, ("3D+1", "8D+1"), 7, "read as 3D+1 and as 8D+1"),
        ("Hull: {3D|SD}", UNSURE, ("3D", "SD"), 6, "read as 3D and as SD"),
        ("Hull: {3D|3D}", UNSURE, ("3D", "3D"), 6, "ink is unclear"),
        ("It gives {-2D|2D} to dodge.", UNSURE, ("-2D", "2D"), -7, "read as -2D and as 2D"),
        ("Shields: {ID|ID}", CLEAR, ("1D", "1D"), 4, None),
        # The game rules out the other reading, so the chosen one needs no doubt.
        ("DEXTERITY {3D|8D}", UNSURE, ("3D", "8D"), 6, None),
        ("DEXTERITY 4D\nBlaster {5D|3D}", UNSURE, ("5D", "3D"), 13, None),
        ("Hull: {4D+1|4D+7}", UNSURE, ("4D+1", "4D+7"), 10, None),
        # It rules out the chosen one.
        ("DEXTERITY {8D|3D}", UNSURE, ("3D", "8D"), 6, "seldom over 6D"),
        ("DEXTERITY 4D\nBlaster {3D|5D}", UNSURE, ("5D", "3D"), 13, "not below its statistic"),
        ("Hull: {4D+7|4D+1}", UNSURE, ("4D+1", "4D+7"), 10, "at most 2 pips"),
        ("DEXTERITY {8D|3D}", LIKELY, ("8D", "3D"), 23, "seldom over 6D"),
        # A beast may be of any Strength.
        ("STRENGTH {3D|8D}", UNSURE, ("3D", "8D"), 6, "read as 3D and as 8D"),
        # What is printed clearly stands.
        ("DEXTERITY {8D|3D}", CLEAR, ("8D", "3D"), 23, None),
        ("DEXTERITY 4D\nBlaster 3D", CLEAR, ("3D", "3D"), 6, None),
        ("Character Points: {8|3}", UNSURE, ("8", "3"), 24, "read as 8 and as 3"),
        ("Character Points: 8", CLEAR, ("8", "8"), 24, None),
    ],
)
def test_the_choice_and_its_doubt(marked, certainty, readings, value, doubt):
    finding = scanned(marked, certainty)[-1]
    assert (finding.readings, finding.value) == (readings, value)
    assert doubt in finding.doubt if doubt else finding.doubt is None


def test_an_unclear_statistic_above_its_clear_skill_is_doubted():
    statistic, skill = scanned("DEXTERITY {5D|3D}\nBlaster 4D", LIKELY)
    assert "not below its statistic" in statistic.doubt
    assert skill.doubt is None


@pytest.mark.parametrize("marked", ["DEXTERITY {8D|3D}", "DEXTERITY {5D|3D}\nBlaster 4D"])
def test_a_fix_overrules_both_readings_and_the_game(marked):
    before = scanned(marked, UNSURE)[0]
    after = scanned(marked, UNSURE, fixes={before.id: "9D"})[0]
    assert (after.value, after.doubt, after.readings) == (27, None, before.readings)


def test_a_scan_that_was_read_once_is_doubted_only_where_the_game_objects():
    text = "DEXTERITY 3D\nBlaster 2D, dodge 4D\nKNOWLEDGE 8D"
    findings = read(Structure(text, scanned=[(0, len(text))]))
    assert [bool(each.doubt) for each in findings] == [False, True, False, True]
    assert not any(each.readings for each in findings)
    assert not any(each.doubt for each in read(text))
