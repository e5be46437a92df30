import pickle
import random
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from swodes.reading.findings import converted_span
from swodes.reading.reader import read
from swodes.text.parse import structure_of
from swodes.text.shown import shown_text
from swodes.text.tokens import words_in

PROSE = (
    "The harbour master keeps a ledger of every tug that leaves the lower docks, and she will show it to "
    "Rebels who bring her news of the Kelvane convoy. Nobody else on the Ring has seen the manifest."
)
PIECES = [
    "Hull",
    "ﬁre",
    "e\u0301",
    " ",
    "   ",
    "\n",
    "\r\n",
    "\n\n",
    "-\n",
    "\xad\n",
    "\xad",
    "\u200b",
    "**",
    "4D",
]
PIECES += [
    "<!-- x -->",
    "<br>",
    "&amp;",
    "[a](b)",
    "# ",
    "- ",
    "|",
    "\t",
    ":",
    "con",
    "\0",
    "+2",
    "'s",
    "9 [4D]",
]
texts = st.lists(st.sampled_from(PIECES), max_size=90).map("".join)


def show(text, suffix=""):
    return shown_text(structure_of(text, suffix))


@pytest.mark.parametrize(
    ("text", "suffix", "want"),
    [
        ("**Hull:** <!-- old --> [4D](a.md)", ".md", "Hull: 4D"),
        ("'''Hull:'''&nbsp;[[Dice|4D]]", ".wiki", "Hull: 4D"),
        ("  Blaster   4D\u200b+2  \r\n  Dodge\xa03D", "", "Blaster 4D+2\nDodge 3D"),
        ("ﬁre at the oﬃcer, Rene\u0301", "", "fire at the officer, René"),
        ("Fire Con-\ntrol: 2D", "", "Fire Control: 2D"),
        ("DEXTER-\nITY 3D", "", "DEXTERITY 3D"),
        ("it can with\xad\n\nstand heat", "", "it can withstand heat"),
        ("a hold-\nout and an X-\nwing", "", "a hold-out and an X-wing"),
        ("a mud-crab, and one more mud-\ncrab", "", "a mud-crab, and one more mud-crab"),
        ("Range: 1\xad3/12", "", "Range: 1-3/12"),
        ("Model: Tug-\nHull: 4D", "", "Model: Tug-\nHull: 4D"),
    ],
)
def test_what_is_printed(text, suffix, want):
    assert show(text, suffix).printed == want


@pytest.mark.parametrize("width", range(32, 120, 7))
@pytest.mark.parametrize("ending", ["\n", " \n", "\r\n"])
def test_prose_is_one_line_at_any_width(width, ending):
    assert show(ending.join(textwrap.wrap(PROSE, width))).text == PROSE


def test_a_stat_block_keeps_its_lines():
    block = "Craft: Orlo Yards long-haul salvage tug\nType: Tug\nHull: 4D\nDEXTERITY 3D\nblaster 4D\ndodge 4D"
    assert show(block).text == block


def test_a_paragraph_that_breaks_off_in_mid_sentence_is_one_block():
    shown = show("The tug can pull a barge and with\xad\n\nstand the weight of \n\nits cargo.\n\nIt is slow.")
    assert [shown.text[block.start : block.end] for block in shown.blocks] == [
        "The tug can pull a barge and withstand the weight of its cargo.",
        "It is slow.",
    ]


def test_syntax_between_blocks_is_not_shown():
    shown = show("## Tug\n\n- **slow** and *old*\n\n| Hull | Move |\n|---|---|\n| 4D | 9 |", ".md")
    assert shown.words(*shown.bold[0]) == "slow" and shown.words(*shown.italic[0]) == "old"
    assert " ".join(shown.text.split()) == "Tug slow and old Hull Move 4D 9"


def test_spacing_can_be_had_back():
    shown = show("```\nHull    4D\n  Move  9\n```", ".md")
    assert shown.as_typed(*shown.blocks[0][1:3]) == "Hull    4D\n  Move  9"
    assert [shown.indent(line.start) for line in shown.lines()] == [0, 2]


@settings(max_examples=200)
@given(texts, st.sampled_from(["", ".md", ".wiki"]))
def test_the_map_leads_both_ways(text, suffix):
    shown = show(text, suffix)
    assert len(shown.text) == len(shown.printed) == shown.offset(len(text))
    for offset, character in enumerate(shown.printed):
        typed = text[shown.origin(offset)]
        assert typed == character or typed in "ﬁe&<\r\xad"
        assert shown.offset(shown.origin(offset)) == offset - (typed == "ﬁ" and character == "i")
    edges = [edge for block in shown.blocks for edge in (block.start, block.end)]
    assert edges == sorted(edges)
    third = len(shown.text) // 3
    assert shown.text_in(third, 2 * third) == shown.text[third : 2 * third]


def test_tokens_are_the_same_however_they_are_asked_for():
    rng = random.Random(1)
    text = " ".join(
        rng.choices(["Jedi's", "4D + 2,", "hold-out", "x 2", "9 [4D]", ". . .", "to", "on\n"], k=400)
    )
    shown = show(text)
    whole = shown.tokens.run(0, len(shown.printed))
    assert whole.words == words_in(shown.printed)
    for _ in range(200):
        low, high = sorted(rng.sample(range(len(whole.words)), 2))
        part = shown.tokens.run(whole.starts[low], whole.ends[high])
        assert list(part) == [column[low : high + 1] for column in whole]


def test_a_word_is_whole_wherever_it_falls():
    for length in range(200):
        shown = show(f"{'1 ' * length}technical: 3D")
        assert shown.tokens.words(0, 999) == ["#"] * length + ["technical", ":", "#"]


@pytest.mark.parametrize(
    ("text", "want"),
    [
        ("Scale: Starfighter\nShields: 2D", "scale, shields"),
        ("Scale: Starfighter Shields: 2D", "scale, shields"),
        ("Scale: Capital ship\nShields 2D", "scale, shields"),
        ("Scale: Character\nName: Orlo", "scale, name"),
        ("scale: starfighter\nshields: 2D", "scale, shields"),
        ("Skill: Starfighter\npiloting: tug", "skill, starfighter piloting"),
        ("Équipement — corde\nIt has a hull — a thin one", "equipment"),
        ("fireControl: 2D, Back-up: 1D", "fire control, backup shields"),
        ("Type: Stun\nDamage: 4D", "type, damage"),
        ("Orlo Starfighter\nShields: 2D", "shields"),
        ("Fire Arc: Front Fire\nControl: 2D", "arc, fire control"),
        ("Skills: Starship Shields: 4D", "skills, starship shields"),
        ("dodge 4D, starship\nshields 3D", "dodge, starship shields"),
        ("Hull 13, Shields +7, Move......9", "hull, shields, move"),
        ("Force Powers (those known): none", "powers"),
        ("Equipment\nrope\n**Cost** cheap\nMud Sense: yes\nThick Skin: no", "equipment, cost, sense, "),
        ("fire_control = 2D", "fire control"),
    ],
)
def test_labels(text, want):
    assert ", ".join(label.key for label in show(text).labels()) == want


def test_a_label_says_where_its_value_starts():
    shown = show("- Natural Armor: +1D\n- Hull 13")
    armour, hull = shown.labels()
    assert (armour.follows_word, armour.opens_line, armour.sign) == (True, False, "colon")
    assert (shown.printed[hull.value_start :], hull.opens_line, hull.sign) == ("13", True, "number")


def test_a_converted_stretch():
    structure = structure_of("# Tug\n\n**Hull:** <!-- was 3D --> 4D", ".md")
    shown = shown_text(structure)
    assert converted_span(shown, read(structure), *shown.blocks[1][1:3]) == "Hull: 9"


def test_it_is_made_once_and_is_not_sent_between_processes():
    structure = structure_of(PROSE)
    sent = pickle.dumps(structure)
    assert shown_text(structure) is shown_text(structure)
    assert pickle.dumps(structure) == sent
