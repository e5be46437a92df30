"""Awards, raises, copies, edits and files."""

import io
import zipfile

import pytest

from swodes.files.character import from_toml, to_toml
from swodes.library.records import Book
from swodes.rules.audit import audit
from swodes.rules.character import Vehicle, Weapon
from swodes.rules.character_rows import rows_by_id
from swodes.rules.creation import Plan
from swodes.rules.errors import SwodesError
from swodes.rules.weapons import skill_of
from swodes.table.core.member import Member
from swodes.table.core.seat import GM, Seat
from swodes.table.core.state import Forbidden
from swodes.table.demo import stock_demo
from swodes.table.fight.forecast import danger
from swodes.table.fight.records import Encounter
from swodes.table.members import commands as members
from swodes.table.members import import_export
from swodes.table.members.editing import FieldPath, add_row, edit_field, remove_row
from swodes.table.members.view import cast_page, sheet_notices, templates
from tests.table.party import add, character, new_campaign, seat_player


@pytest.fixture
def campaign():
    return new_campaign()


@pytest.fixture
def ash(campaign):
    return add(campaign, character(notes="Owes Bo.\nHates sand."))


@pytest.fixture
def pat(campaign, ash):
    return seat_player(campaign, "Pat", ash)[0]


def test_an_award_names_both_currencies(campaign, ash):
    said = campaign.do(GM, None, members.award_points, [ash], 5, "character")
    assert said == "15 skill points (5 Character Points) to Ash Verrow."
    assert campaign.state.character(ash).skill_points == 30


def test_a_raise_is_bought_only_at_the_price_shown(campaign, ash, pat):
    with pytest.raises(SwodesError, match="now costs 10 skill points, not 9"):
        campaign.do(pat, None, members.raise_skill, ash, "blaster", 10, 9)
    with pytest.raises(Forbidden):
        campaign.do(pat, None, members.raise_skill, ash, "blaster", 10, 10, free=True)
    campaign.do(pat, None, members.raise_skill, ash, "blaster", 10, 10)
    with pytest.raises(SwodesError, match="already 10"):
        campaign.do(pat, None, members.raise_skill, ash, "blaster", 10, 10)
    assert campaign.state.character(ash).skill_points == 5


def test_six_of_these_are_numbered_on_from_the_last(campaign):
    guard = add(campaign, character("Guard"), party=False)
    campaign.do(GM, None, members.copy_member, campaign.do(GM, None, members.copy_member, guard, 6)[0], 1)
    assert [one.name for one in campaign.state.cast.values()] == [
        "Guard",
        *(f"Guard {n}" for n in range(1, 8)),
    ]


def test_a_player_builds_within_the_budget_and_runs_what_they_built(campaign, pat):
    for override, refusal in ((False, "at most 7"), (True, "Only the GM")):
        with pytest.raises(SwodesError, match=refusal):
            campaign.do(pat, None, members.build_character, Plan("Big", added={"str": 8}), override=override)
    built = campaign.do(pat, None, members.build_character, Plan("Big", added={"str": 7}), party=False)
    assert campaign.state.get(Seat, pat.id).runs(built)
    assert built in campaign.state.party


def test_leaving_the_party_takes_a_character_from_its_player(campaign, ash, pat):
    campaign.do(GM, None, members.place_member, ash, "hidden")
    assert not campaign.state.get(Seat, pat.id).runs(ash)


def test_two_editors_both_keep_their_changes(campaign, ash, pat):
    campaign.do(GM, None, add_row, ash, "weapons", "Knife")
    pistol, knife = rows_by_id(campaign.state.character(ash).weapons)
    campaign.do(GM, None, remove_row, ash, "weapons", pistol)
    campaign.do(pat, None, edit_field, ash, FieldPath("weapons.damage", knife), "3D", "")
    campaign.do(GM, None, edit_field, ash, FieldPath("move"), "12", "")
    was = "Owes Bo.\nHates sand."
    campaign.do(GM, None, edit_field, ash, FieldPath("notes"), "Owes Bo.\nWanted.\nHates sand.", was)
    campaign.do(pat, None, edit_field, ash, FieldPath("notes"), "Hates sand.\nHas a map.", was)
    sheet = campaign.state.character(ash)
    assert [(weapon.name, weapon.damage) for weapon in sheet.weapons] == [("Knife", 6)]
    assert (sheet.move, sheet.notes) == ("12", "Wanted.\nHates sand.\nHas a map.")


def test_a_stale_edit_does_not_overwrite_points_spent_meanwhile(campaign, ash, pat):
    campaign.do(pat, None, members.raise_skill, ash, "blaster", 10, 10)
    with pytest.raises(SwodesError, match="just changed skill points to '5'"):
        campaign.do(GM, None, edit_field, ash, FieldPath("skill_points"), "16", "15")
    campaign.do(GM, None, edit_field, ash, FieldPath("skill_points"), "6", "5")
    assert sum(line.points for line in campaign.state.character(ash).ledger) == 6


@pytest.mark.parametrize("path", ["skill_points", "force_points", "statistics.strength", "skills.level"])
def test_a_player_cannot_edit_what_is_earned(campaign, ash, pat, path):
    with pytest.raises(Forbidden):
        campaign.do(pat, None, edit_field, ash, FieldPath(path, "blaster"), "20")


@pytest.mark.parametrize(
    ("spot", "text", "message"),
    [
        (FieldPath("name"), " ", "Give a name"),
        (FieldPath("ledger"), "", "no field"),
        (FieldPath("statistics.luck"), "3", "no field"),
        (FieldPath("statistics.strength"), "lots", "whole number"),
        (FieldPath("statistics.strength"), "10001", "past the limit"),
        (FieldPath("force_points"), "-1", "past the limit"),
        (FieldPath("armour.dexterity", *rows_by_id(character().armour)), "4", "is a penalty"),
        (FieldPath("weapons.damage", "gone"), "4", "removed by someone else"),
    ],
)
def test_a_bad_edit_is_explained(campaign, ash, spot, text, message):
    with pytest.raises(SwodesError, match=message):
        campaign.do(GM, None, edit_field, ash, spot, text)


def test_a_dice_code_is_converted_as_its_field_needs(campaign):
    ship = add(campaign, Vehicle("Tub", 9, shields=7, shields_source="2D"))
    for path in ("hull", "shields"):
        campaign.do(GM, None, edit_field, ship, FieldPath(path), "3D")
    assert campaign.state.vehicle(ship) == Vehicle("Tub", 6, shields=11)
    thug = add(campaign, character(weapons=(Weapon("Club", 4, adds_strength=True),)))
    (club,) = rows_by_id(campaign.state.character(thug).weapons)
    campaign.do(GM, None, edit_field, thug, FieldPath("weapons.damage", club), "2D", "4")
    assert campaign.state.character(thug).weapons[0].damage == 7


def test_an_imported_file_is_exported_with_its_comments_and_changes(campaign):
    found = import_export.read_members("# Painted blue.\n" + to_toml(character()))
    (ash,) = campaign.do(GM, None, members.import_members, found)
    campaign.do(GM, None, members.award_points, [ash], 1, "skill")
    text = import_export.export_member(campaign.state.member(ash))
    assert b"# Painted blue." in text
    assert from_toml(text) == campaign.state.character(ash)


def test_a_pasted_stat_block_is_converted():
    (found,) = import_export.read_members(
        "Tam Orlo. All stats are 2D except: blaster 4D+2, dodge 3D. Move: 10."
    )
    assert (found.name, found.character.skills[0].level) == ("Tam Orlo", 11)
    with pytest.raises(SwodesError, match="No character"):
        import_export.read_members("Dear diary")


def test_namesakes_and_odd_names_each_get_a_file():
    packed = import_export.export_archive(Member.of(character(name)) for name in ("../A", "a", "?"))
    assert zipfile.ZipFile(io.BytesIO(packed)).namelist() == [
        "cast/a.toml",
        "cast/a-2.toml",
        "cast/character.toml",
    ]


def test_the_demo_is_stocked_once_with_a_party_built_by_the_rules(campaign):
    stock_demo(campaign)
    stock_demo(campaign)
    state = campaign.state
    assert (len(state.party), len(state.cast), len(state.all(Book))) == (5, 11, 2)
    characters = [member.character for member in state.party.values() if member.character]
    assert not any(audit(one, state.rules).problems for one in characters)
    assert all(member.hidden or member.is_pattern for member in state.cast.values())


@pytest.mark.parametrize(
    ("name", "skill", "harm"), [("Vibroblade", "melee combat", "physical"), ("Carbine", "blaster", "energy")]
)
def test_a_new_weapon_has_the_skill_and_damage_type_that_its_name_suggests(campaign, ash, name, skill, harm):
    campaign.do(GM, None, add_row, ash, "weapons", name)
    weapon = campaign.state.character(ash).weapons[-1]
    assert (skill_of(weapon), weapon.damage_type) == (skill, harm)


def test_the_demos_chase_has_the_party_aboard_its_ship(campaign):
    stock_demo(campaign)
    *_, chase = campaign.state.all(Encounter)
    assert danger(campaign.state, chase).targets == ("The Second Shift",)


@pytest.mark.parametrize(
    "bring",
    [
        lambda campaign, pat: campaign.do(pat, None, members.build_character, Plan("Big", base={"str": 20})),
        lambda campaign, pat: campaign.do(pat, None, members.import_members, [Member.of(character("Big"))])[
            0
        ],
    ],
    ids=["base scores", "import"],
)
def test_numbers_of_a_players_own_choosing_wait_for_the_gm(campaign, pat, bring):
    big, kim = bring(campaign, pat), seat_player(campaign, "Kim")[0]
    assert big not in campaign.state.party
    assert not campaign.state.get(Seat, pat.id).runs(big)
    assert [list(sheet_notices(campaign.state, seat).proposals) for seat in (GM, pat, kim)] == [
        [big],
        [big],
        [],
    ]
    campaign.do(GM, None, members.place_member, big, "party")
    assert campaign.state.get(Seat, pat.id).runs(big)
    assert not sheet_notices(campaign.state, GM).proposals


def test_what_waits_counts_towards_a_players_limit(campaign, pat):
    campaign.do(pat, None, members.import_members, [Member.of(character())] * 9)
    with pytest.raises(Forbidden):
        campaign.do(pat, None, members.build_character, Plan("Eleventh"))


def test_players_are_offered_only_the_templates_that_the_gm_has_made_known(campaign, pat):
    tinker = add(campaign, character("Tinker", template=True))
    assert [list(templates(campaign.state, seat)) for seat in (GM, pat)] == [[tinker], []]
    campaign.do(GM, None, members.place_members, [tinker], "known")
    assert list(templates(campaign.state, pat)) == [tinker]
    with pytest.raises(SwodesError, match="cannot be moved"):
        campaign.do(GM, None, members.place_member, tinker, "party")


def test_a_character_built_from_a_doubtful_template_is_marked_without_the_books_words(campaign, pat):
    doubtful = Member.of(character("Tinker", template=True), problems=("Zyx is smudged.",))
    campaign.do(GM, None, members.import_members, [doubtful])
    tam = campaign.do(pat, None, members.build_character, Plan("Tam", template=doubtful.character))
    assert campaign.state.member(tam).problems == (
        "Check this sheet: its template could not be read for certain.",
    )


def test_a_long_cast_is_paged_by_book_and_several_are_removed_as_one_action(campaign):
    book = campaign.do(GM, None, lambda act: act.add(Book("Guards.txt", "")))
    guards = [Member.of(character(f"Gardé {n}"), book=book) for n in range(230)]
    ids = campaign.do(GM, None, members.import_members, [*guards, Member.of(character("Cook"))], party=False)
    pages = [cast_page(campaign.state, "garde", book, page) for page in (1, 2, 3)]
    assert [one for page in pages for one in page.cast] == ids[:-1]
    assert (pages[0].books, list(cast_page(campaign.state, book="none").cast)) == (
        {book: "Guards"},
        ids[-1:],
    )
    assert campaign.do(GM, None, members.remove_members, ids[:200]) == "Removed 200 of the cast."
    campaign.undo(GM, None)
    assert list(campaign.state.cast) == ids
