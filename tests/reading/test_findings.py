import csv

import pytest

from swodes import SwodesError, convert_text
from swodes.books.convert import read_book
from swodes.reading.findings import converted_text
from swodes.reading.reader import read
from swodes.rules.difficulty import parse_difficulty
from swodes.text.parse import structure_of
from swodes.text.structure import Structure


def fixed(text, fix, index=0):
    finding = read(text)[index]
    findings = read(text, fixes={finding.id: fix})
    assert findings[index].id == finding.id
    return converted_text(text, findings), findings[index]


def test_a_finding_says_where_it_is_and_what_decided_it():
    (finding,) = read("Plate\r\nIt gives a 1D+1 penalty.")
    assert (finding.start, finding.end, finding.line, finding.page) == (18, 22, 2, None)
    assert (finding.original, finding.replacement, finding.value) == ("1D+1", "5", -5)
    assert (finding.kind, finding.cue, finding.doubt) == ("bonus", "penalty", None)


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("Hull: 4D", "level", 9),
        ("-1D to dodge", "bonus", -4),
        ("He suffers an extra 1D to all rolls.", "bonus", -4),
        ("He adds an extra 1D to all rolls.", "bonus", 4),
        ("Character Points: 5", "points", 15),
        ("Attribute Dice: 12D", "budget", 12),
        ("7D for skills", "budget", None),
        ("2D minutes", "amount", None),
        ("Shields: SD", "bonus", None),
    ],
)
def test_kinds_and_values(text, kind, value):
    assert [(finding.kind, finding.value) for finding in read(text)] == [(kind, value)]


def test_an_id_does_not_depend_on_the_findings_before_it():
    assert read("dodge 3D, con 4D")[1].id == read("dodge 33, con 4D")[0].id


def test_a_fix_does_not_move_onto_another_code():
    assert read("dodge 3D")[0].id != read("dodge 4D")[0].id


@pytest.mark.parametrize(
    ("text", "fix", "want"),
    [
        ("It is rated 3D.", "bonus", "It is rated +11."),
        ("It is rated 3D.", "Level", "It is rated 6."),
        ("It is rated 3D.", "amount", "It is rated 3D."),
        ("It is rated 3D.", "ignore", "It is rated 3D."),
        ("It is rated 3D.", "-1D", "It is rated -4."),
        ("It is rated 3D.", "bonus:2D", "It is rated +7."),
        ("It is rated 3D.", "12", "It is rated 12."),
        ("dodge SD", "5D+1", "dodge 14"),
        ("Shields: SD", "5D", "Shields: +18"),
        ("Attribute Dice: I2D", "13D", "Statistic Total: 16"),
        ("Control +1D", "level", "Control -1"),
        ("It takes 2D rounds.", "level", "It takes 2 rounds."),
        ("Character Points: 5", "ignore", "Character Points: 5"),
        ("Character Points: 5", "20", "Skill Points: 20"),
    ],
)
def test_a_fix_overrules_the_reader_and_ends_the_doubt(text, fix, want):
    result, finding = fixed(text, fix)
    assert (result, finding.doubt) == (want, None)


def test_a_near_miss_stays_doubtful_until_it_has_a_code():
    result, finding = fixed("dodge SD", "bonus")
    assert (result, finding.kind) == ("dodge SD", "bonus")
    assert "give the code" in finding.doubt


def test_first_edition_points_can_be_tripled():
    assert fixed("Dodge 4D. Award 5 skill points.", "points", 1)[0] == "Dodge 9. Award 15 skill points."


def test_a_corrected_statistic_carries_into_its_relative_skills():
    assert fixed("DEXTERITY SD\nDodge +1D", "3D")[0] == "DEXTERITY 6\nDodge 9"


def test_a_skill_above_an_unread_statistic_is_doubtful():
    assert read("DEXTERITY SD\nDodge +1D")[1].doubt


@pytest.mark.parametrize("fix", ["", "sideways", "points", "1000D", "level:-1D", "99999"])
def test_a_bad_fix_is_refused(fix):
    with pytest.raises(SwodesError):
        fixed("dodge 4D", fix)


def test_show_original():
    text = "Blaster 4D+2, -1D to dodge, 2D rounds. Character Points: 5"
    want = "Blaster 11 [4D+2], -4 [-1D] to dodge, 2D rounds. Skill Points: 15 [5]"
    assert convert_text(text, show_original=True).text == want


def test_a_bracketed_code_that_is_no_original_still_converts():
    assert convert_text("Strength 2D+1 [3D+1]").text == "Strength 3 [7]"


def test_a_scan_is_searched_harder_for_near_misses():
    text = "KNOWLEDGE 2D\nPoetry ID"
    assert len(read(text)) == 1
    assert read(Structure(text, scanned=[(0, len(text))]))[1].doubt


def test_a_difficulty_padded_with_control_characters_is_read():
    assert parse_difficulty("5\x1f") == 5


def test_points_that_cannot_be_read_are_renamed_once_the_user_gives_them():
    text, finding = fixed("Character Points: l2", "36")
    assert (text, finding.doubt) == ("Skill Points: 36", None)


def test_a_scan_reports_a_d_that_was_read_as_a_zero():
    text = "DEXTERITY 30\nBlaster 40, dodge 4D\nMove: 10\nThe lock needs security 20.\nHull: 50\nCrew: 20"
    doubted = [finding for finding in read(Structure(text, scanned=[(0, len(text))])) if finding.doubt]
    assert [(finding.replacement, finding.value) for finding in doubted] == [
        ("30", None),
        ("40", None),
        ("50", None),
    ]


def test_outside_a_scan_a_round_number_is_doubted_only_among_dice_codes():
    assert [finding.original for finding in read("Dexterity 30, Strength 2D") if finding.doubt] == ["30"]
    assert not read("Dexterity 30, Strength 20")
    assert len(read("Strength 2D, move 10, crew 20, cost 50.")) == 1


@pytest.mark.parametrize(
    ("text", "fix", "want", "value"),
    [
        ("Swimmers lose 1D.", "5", "Swimmers lose 5.", -5),
        ("It is a 1D penalty.", "5", "It is a 5 penalty.", -5),
        ("Mud: -1D to dodge", "5", "Mud: -5 to dodge", -5),
        ("Mud: -1D to dodge", "+5", "Mud: +5 to dodge", 5),
        ("Oil adds 1D.", "-5", "Oil adds -5.", -5),
        ("Shields: 1D", "5", "Shields: +5", 5),
        ("It lasts 2D+10 minutes.", "3D", "It lasts 3D minutes.", None),
    ],
)
def test_a_typed_correction_keeps_its_direction_and_is_shown(text, fix, want, value):
    result, finding = fixed(text, fix)
    assert (result, finding.value) == (want, value)


@pytest.mark.parametrize(
    ("text", "inferred"),
    [
        ("Hull: 4D", False),
        ("It has a Strength of 4D.", False),
        ("It gives +1D to search.", False),
        ("| Ship | Hull |\n|-|-|\n| Tug | 3D |", False),
        ("It does 4D damage.", True),
        ("Reduce the roll by 1D.", True),
        ("It is rated 3D.", True),
    ],
)
def test_a_finding_is_inferred_unless_a_sign_label_or_header_governs_it(text, inferred):
    assert read(text)[0].inferred == inferred
    assert not fixed(text, "level")[1].inferred


def test_only_inferred_numbers_keep_their_original_if_asked():
    text = "Hull: 4D. It does 5D damage, and -1D to dodge. Character Points: 5"
    once = convert_text(text, show_inferred=True).text
    assert once == "Hull: 9. It does 13 [5D] damage, and -4 to dodge. Skill Points: 15"
    assert convert_text(once).text == once


@pytest.mark.parametrize(
    ("text", "key", "label"),
    [
        ("x\n**Fire Control:** 2D\n", "fire control", "Fire Control"),
        ("KNOWL-\nEDGE\n\n2D+1", "knowledge", "KNOWL-\nEDGE"),
        ("DEX=3D", "dexterity", "DEX"),
        ("Sheilds: +1D", "shields", "Sheilds"),
        ("All stats are 2D except", "all", "All stats"),
        ("VIGUEUR SD", "strength", "VIGUEUR"),
        ("Character Points: 5", "points", "Character Points"),
        ("| Ship | Body |\n|-|-|\n| Tug | 3D |", "hull", None),
    ],
)
def test_a_finding_carries_its_label(text, key, label):
    (finding,) = read(text)
    assert (finding.key, finding.label and text[slice(*finding.label)]) == (key, label)


def test_a_saved_correction_still_holds_on_what_is_now_taken_for_a_name():
    text = "Done.\n### 3D. The lower docks\n"
    name = read("Done.\nHull3D")[0].id  # the same code at the same place
    assert not read(text)
    assert [finding.cue for finding in read(text, fixes={name: "ignore"})] == ["ignored"]


@pytest.mark.parametrize("separator", [",", "\t"])
@pytest.mark.parametrize(
    ("given", "want"),
    [
        ("Armor,Physical,Energy\nVest,+1D,+1\n", "Armor,Physical,Energy\nVest,+4,+1\n"),
        ("Gun,Damage,Mod\nDart,4D,+2\n", "Gun,Damage,Mod\nDart,9,+2\n"),
        ("Suit,Physical,Dexterity\nPlate,+1D,-2D\n", "Suit,Physical,Dexterity\nPlate,+4,-7\n"),
        ("Ship,Shields,Hull\nTug,-,3D\n", "Ship,Shields,Hull\nTug,-,6\n"),
        ("Hull,Shields\n2D,-\n3D,1D\n", "Hull,Shields\n2,-\n6,+4\n"),
    ],
)
def test_a_code_never_runs_into_the_next_cell(given, want, separator):
    book = read_book(given.replace(",", separator).encode(), "a.csv" if separator == "," else "a.txt")
    written = csv.reader(book.written().decode().splitlines(), delimiter=separator)
    assert [[cell.strip() for cell in row] for row in written] == list(csv.reader(want.splitlines()))
    assert not any(finding.doubt for finding in book.findings)


@pytest.mark.parametrize("minus", ["ñ", "\ufffd", "â€“"])
def test_an_original_with_a_garbled_minus_is_not_converted_again(minus):
    once = convert_text(f"The penalty is {minus}1D.", show_original=True).text
    assert convert_text(once, show_original=True).text == once != f"The penalty is {minus}1D."


def test_a_wiki_template_that_ends_inside_a_tag_is_read():
    findings = read(structure_of("{{Gun\n|damage = 4D<br /\n}}\n>\n\nHull: 3D", ".wiki"))
    assert [finding.replacement for finding in findings] == ["9", "6"]
