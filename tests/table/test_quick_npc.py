"""A quick NPC is the sheet that the same words would give in a book."""

import pytest

from swodes.rules.errors import SwodesError
from swodes.table.core.member import Member
from swodes.table.core.seat import GM
from swodes.table.features import open_campaign
from swodes.table.fight.roster import current_fighters
from swodes.table.members.commands import add_member
from swodes.table.members.quick import add_quick_npc, read_quick_npc
from swodes.table.view import view_of
from tests.table.party import character


def figures(npc):
    sheet = npc.member.character
    skills = {skill.name: skill.level for skill in sheet.skills}
    weapons = {weapon.name.lower(): weapon.damage for weapon in sheet.weapons}
    return sheet.name, set(sheet.statistics.values()), skills, weapons, npc.member.problems


@pytest.mark.parametrize(
    "typed",
    [
        ("Dock guard, dodge 9, rifle (13)", "6"),
        ("Dock guard, dodge 4D, rifle (5D)", "3D"),
        ("Dock guard 6, dodge 9, rifle (13)", ""),
        ("Dock guard 6 dodge 9 rifle 13", ""),
        ("Dock guard dodge 9 rifle (13)", "6"),
        ("Dock guard, level 6, dodge 4D, rifle 5D", ""),
        ("Dock guard 3D: dodge 9, rifle (5D)", ""),
        ("Dock guard. All stats are 6 except: dodge 9. Rifle (13).", ""),
        ("Dock guard. All stats are 3D except: dodge 4D. Rifle (5D).", "2"),
    ],
)
def test_every_way_of_typing_gives_one_npc(typed):
    assert figures(read_quick_npc(*typed, "9")) == ("Dock guard", {6}, {"dodge": 9}, {"rifle": 13}, ())


@pytest.mark.parametrize(
    "line", ["3 thugs 4, DL-44 (13)", "Thugs x3 4 DL-44 (13)", "Thugs (3) 4: DL-44 (5D)"]
)
def test_a_line_may_give_a_count_and_a_weapon_of_any_name(line):
    npc = read_quick_npc(line, "", "9")
    assert (npc.count, *figures(npc)) == (3, "Thugs", {4}, {}, {"dl-44": 13}, ())


@pytest.mark.parametrize(
    ("typed", "in_book"),
    [
        ("armor +7 physical +4 energy", "Armor (+7 physical, +4 energy)"),
        ("armor +2D physical, +1D energy", "Armor (+7 physical, +4 energy)"),
        ("2 grenades (13) pistol (9)", "pistol (9), 2 grenades (13)"),
        ("3 medpacs", "3 medpacs"),
    ],
)
def test_belongings_are_those_of_a_book(typed, in_book):
    def kit(line):
        sheet = read_quick_npc(line).member.character
        return repr((sheet.weapons, sheet.armour, sheet.gear)).lower()

    assert kit(f"Heavy 6, {typed}") == kit(f"Heavy. All stats are 6. Equipment: {in_book}.")


@pytest.mark.parametrize("name", ["Naval Tech", "Naval tech", "Lt. Dex", "Ex Con"])
def test_a_name_may_end_like_a_statistic_or_a_skill(name):
    assert figures(read_quick_npc(f"{name} 6, dodge 9")) == (name, {6}, {"dodge": 9}, {}, ())


def test_a_bonus_after_a_skill_is_no_gear_and_is_marked():
    member = read_quick_npc("Guard 6, dodge +3").member
    assert member.character.gear == ()
    assert "dodge +3" in " ".join(member.problems)


@pytest.mark.parametrize(
    "line", ["Rat. DEX 3, PER 4, STR 2", "Rat DEX 3 PER 4 STR 2", "Rat. Dex: 3, Per: 4, Str: 2"]
)
def test_a_statistic_is_not_taken_for_the_level_of_them_all(line):
    sheet = read_quick_npc(line).member.character
    assert sheet.statistics == {"dexterity": 3, "perception": 4, "strength": 2}


@pytest.mark.parametrize(
    "typed", [("Brute 6, STR 14, DEX 4", ""), ("Brute, STR 14, DEX 4", "6"), ("Brute. STR 14, DEX 4", "6")]
)
def test_the_level_serves_for_the_statistics_that_are_not_named(typed):
    sheet = read_quick_npc(*typed).member.character
    assert (sheet.name, sorted(sheet.statistics.values())) == ("Brute", [4, 6, 6, 6, 6, 14])


@pytest.mark.parametrize(("damage", "weapons"), [("9", {"blaster": 9}), ("5D", {"blaster": 13}), ("", {})])
def test_a_name_and_a_level_are_enough(damage, weapons):
    assert figures(read_quick_npc("Unit 7", "-1", damage)) == ("Unit 7", {-1}, {}, weapons, ())


@pytest.mark.parametrize(
    ("line", "level", "cause"),
    [
        (" ", "6", "a name"),
        ("Guard", "", "needs a level"),
        ("Guard", "tough", "tough"),
        ("A. All stats are 2D.\n\nB. All stats are 3D.", "", "use Import"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(line, level, cause):
    with pytest.raises(SwodesError, match=cause):
        read_quick_npc(line, level)


@pytest.fixture
def campaign():
    campaign = open_campaign()
    campaign.do(GM, None, add_member, character())
    return campaign


def test_several_join_the_cast_hidden_and_numbered_and_one_undo_takes_them_away(campaign):
    campaign.do(GM, None, add_quick_npc, read_quick_npc("Clerk", "2"), 2, fights=False)
    assert [(one.name, one.hidden) for one in campaign.state.cast.values()] == [
        ("Clerk 1", True),
        ("Clerk 2", True),
    ]
    campaign.undo(GM, None, campaign.last_action().number)
    assert len(campaign.state.all(Member)) == 1


def test_as_many_as_the_line_says_start_a_fight_and_more_join_it(campaign):
    campaign.do(GM, None, add_quick_npc, read_quick_npc("Thug (3). All stats are 2."), None, fights=True)
    campaign.do(GM, None, add_quick_npc, read_quick_npc("Boss 9"), 1, fights=True)
    assert view_of(campaign.state, GM).fight.round == 1
    names = sorted(fighter.name for fighter in current_fighters(campaign.state) if not fighter.party)
    assert names == ["Boss", "Thug 1", "Thug 2", "Thug 3"]
