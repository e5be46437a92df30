from dataclasses import replace

import pypdfium2
import pytest

from swodes.printing.pages import cards, reference, sheet
from swodes.rules.character import Ability, Armour, Character, Gear, Skill, Weapon
from swodes.rules.creation import Plan, create
from swodes.rules.house import HouseRules
from tests.characters.people import ORROW, PILOT, RULES, TINKER, TUG


def pages(printed):
    with pypdfium2.PdfDocument(printed.pdf) as document:
        return [" ".join(page.get_textpage().get_text_bounded().split()) for page in document]


@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_sheets_and_the_reference_take_one_page(paper, size):
    for printed in (sheet(PILOT, paper=paper), sheet(None, paper=paper), reference(RULES, paper=paper)):
        with pypdfium2.PdfDocument(printed.pdf) as document:
            assert [tuple(map(round, page.get_size())) for page in document] == [size]
        assert printed.warnings == ()


def test_a_sheet_shows_the_character():
    [text] = pages(sheet(PILOT))
    for part in (
        "Maëlle Torvân",
        "blaster 14",
        "(A) medicine −1",
        "13 (blaster: heavy pistol)",
        "+7 physical",
    ):
        assert part in text
    assert "7 (Strength +4, at most 13)" in text


def test_a_blank_sheet_lists_the_usual_skills():
    assert "astrogation beast riding" in pages(sheet(None))[0]


@pytest.mark.parametrize("paper", ["a4", "letter"])
@pytest.mark.parametrize("extra", [3, 6, 7, 8, 9, 14])
def test_a_well_equipped_veteran_still_takes_one_page(paper, extra):
    more = tuple(Skill(f"scholar: topic {n}", 9, "knowledge") for n in range(extra // 2))
    veteran = replace(PILOT, skills=PILOT.skills + more, gear=tuple(Gear(f"Crate {n}") for n in range(extra)))
    assert len(pages(sheet(veteran, paper=paper))) == 1


@pytest.mark.parametrize("make", [sheet, lambda member: cards([member])])
def test_long_lists_flow_on(make):
    long = replace(
        PILOT,
        skills=tuple(Skill(f"craft{n}x", n, "knowledge") for n in range(150)),
        gear=tuple(Gear(f"thing{n}x", 1, ("con",)) for n in range(150)),
        notes=" ".join(f"word{n}x" for n in range(1500)),
    )
    text = " ".join(pages(make(long)))
    assert all(f"craft{n}x" in text and f"Thing{n}x" in text for n in range(150))
    assert all(f"word{n}x" in text for n in range(1500))


@pytest.mark.parametrize(
    "name", ['#panic("x") *b* _i_ $m$', "<a> @b `c` \\ ] // --", "Łódź Жанна Ωmega Nguyễn"]
)
def test_markup_stays_text_and_accents_print(name):
    for printed in (sheet(replace(PILOT, name=name)), cards([replace(TUG, name=name)])):
        assert (name in pages(printed)[0], printed.warnings) == (True, ())


def test_letters_that_the_fonts_lack_are_reported():
    [warning] = sheet(replace(PILOT, name="Жанна 漢 ★ 😀")).warnings
    assert "lack 漢 (U+6F22), 😀 (U+1F600)." in warning


def test_cards_go_several_to_a_page():
    [text] = pages(cards([PILOT, TUG, ORROW, Character("Marsh cat", {"strength": 0}), PILOT, TUG]))
    for part in (
        "Patient Heron",
        "fire control +7",
        "6/16",
        "Marsh cat",
        "dodge 12",
        "Cargo capacity: 80 tons",
    ):
        assert part in text


def test_the_reference_has_the_chart_the_odds_and_the_house_rules():
    [text] = pages(reference(RULES))
    assert "4D 9 10 11 +14 +15 +16" in text
    assert "12 100 98 100 93 70 70 20 20 0 1 0 1" in text
    assert "fumble" in text
    [text] = pages(reference(HouseRules(fumbles=False, ties="defender", statistic_cost=8)))
    assert ("fumble" in text, "defender" in text, "8 × its" in text) == (False, True, True)


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_wordy_house_rules_still_take_one_page(paper):
    rules = HouseRules(stressed_damage=False, spend_cost=1000, statistic_cost=1000, learn_force_cost=1000)
    assert len(pages(reference(rules, paper=paper))) == 1


@pytest.mark.parametrize("printed", [sheet, lambda who: cards([who])])
def test_a_weapon_is_rolled_as_in_a_fight_and_every_name_has_its_capital(printed):
    skills = (
        Skill("blaster", 9, "dexterity"),
        Skill("blaster: heavy pistol", 13, "dexterity", "specialisation", "blaster"),
        Skill("melee combat", 7, "dexterity"),
    )
    weapons = (Weapon("heavy blaster pistol", 13, skill="blaster"), Weapon("carbine", 13), Weapon("knife", 4))
    who = Character("Ana", {"dexterity": 6}, skills, weapons=weapons, armour=(Armour("vest", 4),))
    [text] = pages(printed(replace(who, gear=(Gear("comlink"),))))
    for part in (
        "13 (blaster: heavy pistol)",
        "9 (blaster)",
        "7 (melee combat)",
        "Carbine",
        "Vest",
        "Comlink",
    ):
        assert part in text


def test_a_sheet_shows_credits_powers_and_the_story():
    [text] = pages(sheet(create(Plan("Tam", template=TINKER), RULES)))
    for part in ("1,250", "sense 12, alter (varies); may be kept up; dark side", "scrap barge", "stun only"):
        assert part in text


@pytest.mark.parametrize("paper", ["a4", "letter"])
@pytest.mark.parametrize("sentences", [0, 12, 20, 45])
def test_a_template_takes_one_page_with_its_whole_story(paper, sentences):
    story = "\n".join(f"Part {n}: " + "You have seen a great many ports. " * sentences for n in range(4))
    [text] = pages(sheet(replace(TINKER, story=f"{story} The end."), paper=paper))
    assert "The end." in text
    assert ("tile games" in text, "astrogation" in text) == (True, False)


@pytest.mark.parametrize(
    ("notes", "rest"),
    [
        ("+7 physical, +4 energy, −4 Dexterity and related skills.", ""),
        ("Adds +7 to Strength against physical attacks; +4 energy; covers the torso", ", covers the torso"),
        ("Game Notes: +7 physical, +4 energy (head only)", ", (head only)"),
        ("+4 energy, +7 physical to torso", ", to torso"),
        ("heats up after 1.5 hours, +11 against fire", ", heats up after 1.5 hours, +11 against fire"),
    ],
)
def test_armours_bonuses_print_once_on_a_card(notes, rest):
    husk = Armour("Husk", 7, 4, -4, notes)
    abilities = () if rest else (Ability("Husk", notes),)
    [text] = pages(cards([Character("Lurker", {"strength": 9}, armour=(husk,), abilities=abilities)]))
    assert f"Husk: +7 physical, +4 energy, −4 Dexterity{rest}" in text
    assert (text.count("+7"), text.count("+4")) == (1, 1)
