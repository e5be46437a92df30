"""Rolls, calls, opposed rolls and spending, as each seat sees them."""

from fractions import Fraction

import pytest

from swodes.rules.amounts import Amount
from swodes.rules.character import Skill
from swodes.rules.character_rows import rows_by_id
from swodes.rules.errors import SwodesError
from swodes.rules.house import HouseRules
from swodes.rules.notation import parse_modifier
from swodes.table.core import pending
from swodes.table.core.log import Entry
from swodes.table.core.seat import GM
from swodes.table.core.settings import Secrecy
from swodes.table.core.state import Forbidden
from swodes.table.fight import force_points
from swodes.table.members import commands as members
from swodes.table.rolls import commands as rolling
from swodes.table.rolls.commands import change_rules
from swodes.table.rolls.odds import find_odds, party_chances
from swodes.table.rolls.options import RollOptions
from swodes.table.rolls.records import Call
from swodes.table.rolls.view import log_of
from swodes.table.view import view_of
from tests.table.party import add, character, logged_roll, new_campaign, seat_player

PISTOL_DAMAGE = f"damage held {next(iter(rows_by_id(character().weapons)))} 0"


class Game:
    def __init__(self):
        self.campaign = new_campaign()
        self.ash, self.bo = add(self.campaign, character()), add(self.campaign, character("Bo"))
        self.spy = add(self.campaign, character("Spy"), party=False)
        self.pat, _ = seat_player(self.campaign, "Pat", self.ash)

    def do(self, seat, *command, **options):
        return self.campaign.do(seat, None, *command, **options)

    def roll(self, skill="blaster", **how):
        return self.do(self.pat, rolling.roll_skill, self.ash, skill, RollOptions(**how))

    def throw(self, entry, rank=0):
        return self.campaign.state.get(Entry, entry).throws[rank]

    def seen(self):
        return view_of(self.campaign.state, self.pat), log_of(self.campaign, self.pat)

    @property
    def sheet(self):
        return self.campaign.state.character(self.ash)


@pytest.fixture
def game():
    return Game()


def test_a_roll_keeps_each_die_each_term_the_total_and_the_result(game):
    throw = game.throw(game.roll(stress=True, faces=(9, 9, 3), modifier=-4, difficulty=20))
    assert (throw.faces, throw.terms) == ((9, 9, 3), (("Blaster", 9), ("Modifier", -4)))
    assert (throw.total, throw.outcome, throw.margin, throw.real) == (26, "success", 6, True)
    assert not game.throw(game.roll()).real


def test_the_scene_sets_the_die_and_a_roll_can_differ(game):
    assert not game.throw(game.roll()).stress
    game.do(GM, rolling.set_scene, True)
    assert game.throw(game.roll()).stress
    assert not game.throw(game.roll(stress=False)).stress


def test_a_player_acts_only_as_their_own_character_and_learns_nothing_by_trying(game):
    refusals = set()
    for member in (game.bo, game.spy, "nobody"):
        with pytest.raises(Forbidden) as refusal:
            game.do(game.pat, rolling.roll_skill, member, "nonsense")
        refusals.add(str(refusal.value))
    assert len(refusals) == 1
    with pytest.raises(Forbidden):
        game.roll(secret=True)


@pytest.mark.parametrize(("skill", "limit"), [("blaster", 2), ("dodge", 5)])
def test_three_skill_points_add_four_up_to_the_limit(game, skill, limit):
    entry = game.roll(skill, faces=(1,), difficulty=12)
    before = game.throw(entry)
    for _ in range(limit):
        game.do(game.pat, pending.spend, logged_roll(entry))
    assert (before.outcome, game.throw(entry).outcome) == ("failure", "success")
    assert game.throw(entry).total == before.total + 4 * limit
    assert game.sheet.skill_points == 15 - 3 * limit == sum(line.points for line in game.sheet.ledger)
    with pytest.raises(SwodesError, match=f"can take: {limit} spends"):
        game.do(game.pat, pending.spend, logged_roll(entry))


def test_points_that_a_character_lacks_cannot_be_spent(game):
    game.do(GM, change_rules, HouseRules(spend_cost=16))
    with pytest.raises(SwodesError, match="Ash Verrow has 15"):
        game.do(game.pat, pending.spend, logged_roll(game.roll()))


def test_a_force_point_makes_a_level_2l_plus_5_for_the_round_and_bars_spending(game):
    entry = game.roll(faces=(0,), modifier=4, force_point=True)
    assert (game.throw(entry).total, game.sheet.force_points) == (27, 0)
    assert game.throw(game.roll("dodge", faces=(0,))).total == 19
    with pytest.raises(SwodesError, match="same round as a Force Point"):
        game.do(game.pat, pending.spend, logged_roll(entry))
    game.do(game.pat, force_points.end_force_point, game.ash)
    assert game.throw(game.roll(faces=(0,))).total == 9
    with pytest.raises(SwodesError, match="no Force Point"):
        game.roll(force_point=True)


def test_a_call_is_answered_once_by_its_button_or_by_the_skill(game):
    game.do(GM, rolling.call_for_roll, "Search", [game.ash, game.bo], RollOptions(difficulty=10))
    (call,) = game.seen()[0].calls
    assert game.throw(game.roll("search", faces=(2,))).outcome == "success"
    with pytest.raises(SwodesError, match="no longer called for"):
        game.do(game.pat, rolling.answer_call, call, game.ash)
    game.do(GM, rolling.answer_call, call, game.bo)
    assert not game.campaign.state.all(Call)


def test_a_secret_difficulty_hides_the_number_and_the_outcome(game):
    game.do(
        GM, rolling.call_for_roll, "search", [game.ash], RollOptions(difficulty=17, secret_difficulty=True)
    )
    ((call_id, call),) = game.seen()[0].calls.items()
    entry = game.do(game.pat, rolling.answer_call, call_id, game.ash, RollOptions(faces=(5,), difficulty=1))
    shown = game.seen()[1][entry].throws[0]
    assert (call.difficulty, shown.difficulty, shown.margin, shown.outcome) == (None,) * 4
    assert (shown.total, game.throw(entry).outcome) == (13, "failure")


def test_an_opposed_roll_gives_a_tie_to_whoever_began_and_follows_spending(game):
    first = game.do(GM, rolling.roll_skill, game.bo, "blaster", RollOptions(faces=(4,)))
    contest = game.roll(faces=(4,), against=first)
    assert game.seen()[1][contest].verdict == "win"
    game.do(game.pat, pending.spend, logged_roll(contest, 1))
    assert game.seen()[1][contest].verdict == "lose"
    with pytest.raises(SwodesError, match="cannot help that roll"):
        game.do(GM, pending.spend, logged_roll(first))


def test_secret_rolls_leave_what_a_player_sees_exactly_as_it_was(game):
    own = game.roll()
    before = game.seen()
    secret = game.do(GM, rolling.roll_level, 5, RollOptions(secret=True))
    game.do(GM, rolling.roll_skill, game.spy, "search", RollOptions(force_point=True))
    game.do(GM, rolling.roll_skill, game.ash, "search", RollOptions(secret=True))
    contest = game.do(GM, rolling.roll_skill, game.spy, "dodge", RollOptions(against=own))
    game.do(GM, rolling.roll_random_amount, Amount.parse("2D"), RollOptions(secret=True))
    game.do(GM, members.award_points, [game.spy], 3, "skill")
    assert game.campaign.state.get(Entry, contest).verdict
    assert game.seen() == before
    with pytest.raises(SwodesError, match="no longer in the log"):
        game.roll(against=secret)


def test_an_open_roll_against_a_secret_one_shows_alone(game):
    secret = game.do(GM, rolling.roll_skill, game.spy, "sneak")
    contest = game.do(GM, rolling.roll_skill, game.ash, "search", RollOptions(against=secret))
    shown = game.seen()[1][contest]
    assert ([throw.who for throw in shown.throws], shown.verdict) == (["Ash Verrow"], None)


def test_the_gm_amends_and_reveals_a_roll(game):
    entry = game.do(GM, rolling.roll_level, 5, RollOptions(secret=True, faces=(3,)))
    game.do(GM, pending.amend, logged_roll(entry), modifier=2, difficulty=10)
    shown = game.seen()[1][entry].throws[0]
    assert (shown.faces, shown.total, shown.outcome) == ((), 10, "success")


def test_an_amount_rolls_as_printed(game):
    throw = game.throw(
        game.do(GM, rolling.roll_random_amount, Amount.parse("2D x 10"), RollOptions(faces=(6, 3)))
    )
    assert (throw.total, throw.working, throw.sides) == (90, "(6 + 3) x 10", 6)


@pytest.mark.parametrize("secret", [True, False])
def test_points_spent_on_a_roll_reach_every_contest_that_it_is_in(secret):
    campaign = new_campaign()
    ash = add(campaign, character())
    pat, _ = seat_player(campaign, "Pat", ash)
    search = campaign.do(pat, None, rolling.roll_skill, ash, "search", RollOptions(faces=(4,)))
    guards = [
        campaign.do(
            GM, None, rolling.roll_level, level, RollOptions(faces=(5,), against=search, secret=secret)
        )
        for level in (9, 12)
    ]
    campaign.do(pat, None, pending.spend, logged_roll(search if secret else guards[0]))
    log = log_of(campaign, GM)
    assert [log[one].throws[0].total for one in (search, *guards)] == [16, 16, 16]
    assert [log[one].verdict for one in guards] == ["win", "lose"]
    assert (guards[0] in repr(log_of(campaign, pat))) != secret


def test_secrecy_holds_for_every_roll_of_the_gm_until_it_is_switched_off(game):
    game.do(GM, rolling.set_secrecy, Secrecy(rolls=True))
    game.do(GM, rolling.roll_level, 9)
    game.do(GM, rolling.roll_skill, game.bo, "search")
    game.do(GM, rolling.roll_from_sheet, game.bo, PISTOL_DAMAGE)
    game.do(GM, rolling.roll_random_amount, Amount.parse("2D"))
    game.campaign.undo(GM, None)
    game.do(GM, rolling.roll_level, 9)
    view, log = game.seen()
    assert view.secrecy == Secrecy()
    assert not any(entry.throws for entry in log.values())
    own = game.roll()
    game.do(GM, rolling.set_secrecy, Secrecy())
    assert {own, game.do(GM, rolling.roll_level, 9)} <= game.seen()[1].keys()


def test_a_call_carries_its_die_and_modifier(game):
    game.do(GM, rolling.call_for_roll, "search", [], RollOptions(stress=True, modifier=-4, difficulty=10))
    roll = game.throw(game.roll("search", faces=(5,), modifier=1))
    assert (roll.stress, roll.total, roll.outcome) == (True, 10, "success")


@pytest.mark.parametrize(("called", "rolled"), [(None, True), (False, False)])
def test_a_call_follows_the_scene_unless_it_names_its_die(game, called, rolled):
    game.do(GM, rolling.call_for_roll, "search", [], RollOptions(stress=called))
    game.do(GM, rolling.set_scene, True)
    assert [call.stress for call in game.seen()[0].calls.values()] == [rolled]
    assert game.throw(game.roll("search")).stress is rolled


def test_a_specialisation_answers_a_call_for_its_skill(game):
    carbine = Skill("blaster: carbine", 12, "dexterity", "specialisation", "blaster")
    cy = add(game.campaign, character("Cy", skills=(carbine,)))
    game.do(GM, rolling.call_for_roll, "blaster", [cy], RollOptions(difficulty=15))
    view = view_of(game.campaign.state, GM)
    ((call_id, call),) = view.calls.items()
    assert view.specialisations(cy, call) == [carbine]
    with pytest.raises(SwodesError, match="is for blaster"):
        game.do(GM, rolling.answer_call, call_id, cy, skill="dodge")
    roll = game.throw(game.do(GM, rolling.roll_skill, cy, "blaster: carbine", RollOptions(faces=(3,))))
    assert (roll.total, roll.outcome, game.campaign.state.all(Call)) == (15, "success", {})


def test_a_call_for_everyone_passes_over_those_who_cannot_roll_it(game):
    with pytest.raises(SwodesError, match="has not learned sense"):
        game.do(GM, rolling.call_for_roll, "sense", [])
    cy = add(game.campaign, character("Cy", skills=(Skill("sense", 2, kind="force"),)))
    game.do(GM, rolling.call_for_roll, "sense", [])
    assert [call.waiting for call in game.campaign.state.all(Call).values()] == [(cy,)]
    assert dict(party_chances(game.campaign.state, "sense", 10)) == {
        "Ash Verrow": None,
        "Bo": None,
        "Cy": Fraction(1, 5),
    }


def test_damage_from_a_sheet_names_its_character_and_weapon(game):
    entry = game.do(game.pat, rolling.roll_from_sheet, game.ash, PISTOL_DAMAGE, RollOptions(faces=(4,)))
    roll = game.throw(entry)
    assert (roll.who, roll.label, roll.total) == ("Ash Verrow", "Blaster pistol, damage", 13)
    assert game.campaign.state.get(Entry, entry).of_a_level
    assert game.do(GM, rolling.roll_from_sheet, game.spy, PISTOL_DAMAGE) not in game.seen()[1]
    with pytest.raises(Forbidden):
        game.do(game.pat, rolling.roll_from_sheet, game.bo, PISTOL_DAMAGE)


@pytest.mark.parametrize(
    ("asked", "modifier", "score", "in_d6"),
    [("4D+2", "-1D", 7, ("3D+2", 0)), ("11", "-1D +3", 10, ("3D+2", 3)), ("blaster", "+2D", 16, ("6D", 0))],
)
def test_a_modifier_in_dice_changes_the_dice_that_the_odds_compare(game, asked, modifier, score, in_d6):
    (odds,), _ = find_odds(game.campaign.state, game.pat, asked, parse_modifier(modifier))
    assert (odds.level + odds.modifier, (str(odds.code), odds.flat)) == (score, in_d6)
