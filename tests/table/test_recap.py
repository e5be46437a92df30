"""The recap retells an evening that is played through the table's own commands."""

import time

import pytest

from swodes.rules import advancement
from swodes.rules.character import Character
from swodes.table.aftermath import commands as aftermath
from swodes.table.chases import commands as chases
from swodes.table.core.seat import GM
from swodes.table.countdowns import commands as countdowns
from swodes.table.fight import encounters, gm_overrides, rounds
from swodes.table.gear import commands as gear
from swodes.table.journal import commands as journal
from swodes.table.journal.evenings import recap_last_evening
from swodes.table.journal.recap_words import listed
from swodes.table.journal.records import Handout
from swodes.table.members import commands as members
from swodes.table.powers.commands import give_dark_side_point
from swodes.table.rolls.options import RollOptions
from swodes.table.ships import commands as ships
from swodes.table.ships import damage
from tests.table import party
from tests.table.fight.arena import FREIGHTER, SNIPER, THUG, Arena, brawl
from tests.table.fight.test_chases import bike_chase

EVERYONE = [journal.EVERYONE]


def recap(arena):
    """Returns its lines, which are the same for the GM and a player."""
    told = recap_last_evening(arena.campaign, GM)
    assert told == recap_last_evening(arena.campaign, arena.player)
    return list(told.lines) if told else []


def train(arena, member_id, skill):
    purchase = advancement.price(arena.state.character(member_id), skill, arena.state.rules)
    arena.do(members.raise_skill, member_id, skill, purchase.to, purchase.cost, free=True)


def run_out(arena, name, **options):
    arena.do(countdowns.change_count, arena.do(countdowns.start_countdown, name, "1", **options), -1)


def with_ship(arena):
    ship = party.add(arena.campaign, FREIGHTER)
    arena.do(ships.take_station, arena.ash, ship, "navigator")
    return ship


def test_an_evening_is_told_in_order_with_its_bookkeeping_in_one_line():
    arena = brawl()
    arena.suffer("Bo", "incapacitated")
    for thug in ("Thug 1", "Thug 2", "Thug 3"):
        arena.do(gm_overrides.set_wounds, arena[thug], "killed")
    arena.do(rounds.end_fight)
    smuggler = party.add(arena.campaign, Character("Zqsmuggler", {}, credits=1200), party=False)
    arena.do(gear.loot, smuggler, ["credits"], arena.ash)
    for title in ("The dock plan", "A {torn} letter"):
        arena.do(journal.add_handout, Handout(title, "Words."), EVERYONE)
    run_out(arena, "Reactor")
    ship = with_ship(arena)
    arena.do(damage.lose_parts, ship, ["weapon Turret"])
    arena.do(damage.mend, ship, "", damage.Price(100, arena.ash))
    arena.do(ships.jump, arena.ash, RollOptions(faces=(8,), difficulty=5))
    arena.do(members.award_points, [arena.ash, arena.bo], 2, "character", "Freed the miners")
    for _ in range(15):
        train(arena, arena.ash, "blaster")
    train(arena, arena.bo, "dodge")
    assert recap(arena) == [
        "The party fought 3 Thugs. Bo was incapacitated. All the foes went down.",
        "The party picked up 1,200 credits.",
        "The party was shown “The dock plan” and “A {torn} letter”.",
        "Time ran out for “Reactor”.",
        f"Repairs were made to {FREIGHTER.name}.",
        f"Ash took {FREIGHTER.name} into hyperspace.",
        "Along the way, Ash paid for repairs; everyone earned a reward (Freed the miners); everyone trained.",
    ]


def test_a_fight_tells_who_was_wounded_and_who_brought_a_lone_foe_down():
    arena = Arena()
    arena.add(THUG)
    arena.start()
    arena.suffer("Thug", "stunned", "Bo")
    arena.suffer("Bo", "wounded", "Thug")
    arena.suffer("Thug", "incapacitated", "Ash")
    arena.do(rounds.end_fight)
    assert recap(arena)[0] == "The party fought Thug. Bo was wounded. Ash brought down Thug."


def test_one_of_a_squad_is_told_as_one_and_initiative_is_never_the_best_roll():
    arena = brawl()
    arena.do(gm_overrides.set_wounds, arena["Thug 1"], "killed")
    arena.do(rounds.end_fight)
    assert recap(arena) == ["The party fought 3 Thugs. One Thug went down."]


def test_a_chase_is_told_with_how_it_ended():
    arena = bike_chase()
    arena.do(chases.roll_chase)
    for _ in range(3):
        arena.next_round()
    arena.do(rounds.end_fight)
    assert recap(arena)[0] == (
        "The party ran into 6 Thugs and 6 Sand bikes. In the chase, Skiff fled and got caught by 6 Thugs."
    )


def test_a_fight_that_is_still_on_tells_of_newcomers_and_follows_the_gms_rulings():
    arena = brawl()
    arena.do(encounters.set_hidden, arena[SNIPER.name], False)
    arena.suffer("Bo", "killed")
    arena.do(gm_overrides.set_wounds, arena["Bo"], "wounded")
    assert recap(arena)[0] == f"The party fought 3 Thugs. {SNIPER.name} joined in. It is not over yet."


def test_those_who_fell_are_told_together_and_in_one_fight_only():
    arena = brawl()
    for name in ("Ash", "Bo"):
        arena.do(gm_overrides.set_wounds, arena[name], "incapacitated")
    arena.do(rounds.end_fight)
    arena.encounter = arena.do(encounters.new_encounter, "Again")
    arena.add(THUG, 2)
    arena.start().do(rounds.end_fight)
    assert recap(arena)[:2] == [
        "The party fought 3 Thugs. Ash and Bo were incapacitated.",
        "The party fought 2 Thugs.",
    ]


def test_lesser_events_give_way_and_important_ones_never_do():
    arena = Arena()
    for number in range(14):
        run_out(arena, f"Door {number}")
        arena.do(aftermath.settle_force_point, arena.ash, "heroic")
    assert recap(arena) == [f"Time ran out for “Door {number}”." for number in range(14)]


def test_the_dark_side_and_a_new_ship_are_told():
    arena = Arena(credits=500)
    arena.do(give_dark_side_point, arena.ash, "striking in anger", RollOptions(faces=(6,)))
    arena.do(gear.buy_item, arena.ash, party.add(arena.campaign, FREIGHTER, party=False), 100)
    assert recap(arena) == [
        "Ash gained a Dark Side Point for striking in anger.",
        f"The party got {FREIGHTER.name}.",
    ]


def test_no_secret_is_told():
    arena = brawl()
    arena.do(gm_overrides.set_wounds, arena[SNIPER.name], "killed")
    arena.do(rounds.end_fight)
    run_out(arena, "Zqbomb", secret=True)
    arena.do(journal.add_handout, Handout("Zqprivate", "Words."), [arena.player.id])
    arena.do(journal.add_handout, Handout("Zqlater", "Words."), EVERYONE, later=True)
    arena.do(journal.take_back_handout, arena.do(journal.add_handout, Handout("Zqslip", "Words."), EVERYONE))
    arena.do(members.award_points, [party.add(arena.campaign, THUG, party=False)], 3, "skill", "Zqtreason")
    with_ship(arena)
    arena.do(ships.jump, arena.ash, RollOptions(faces=(1,), difficulty=40, secret_difficulty=True))
    assert recap(arena)[:2] == ["The party fought 3 Thugs.", f"Ash plotted a jump for {FREIGHTER.name}."]
    assert "Zq" not in str((recap(arena), arena.log(arena.player)))


def test_training_and_handouts_in_midweek_leave_the_last_evenings_recap(monkeypatch):
    arena = Arena()
    run_out(arena, "Reactor")
    days_on = time.time_ns() + 3 * 86_400 * 10**9
    monkeypatch.setattr(time, "time_ns", lambda: days_on)
    train(arena, arena.ash, "blaster")
    arena.do(journal.add_handout, Handout("A summons", "Words."), EVERYONE)
    assert recap(arena) == ["Time ran out for “Reactor”."]


def test_a_released_versions_lines_are_retold():
    arena = Arena()
    for line in (
        "A fight begins against 2 × Toll Keeper.",
        "The fight is over.",
        "Ash Verrow takes Blaster pistol, Knife.",
        "Ash Verrow buys Dock Pistol for 250 credits.",
        "Something that no wording fits.",
    ):
        arena.do(lambda act, line=line: act.log(line, milestone=True))
    assert recap(arena) == [
        "The party fought 2 Toll Keepers.",
        "The party picked up Blaster pistol and Knife.",
        "Something that no wording fits.",
        "Along the way, Ash Verrow went shopping.",
    ]


@pytest.mark.parametrize(
    ("names", "said"),
    [
        (["2 × Sentry", "Crewman ×3", "2 × Human"], "2 Sentries, 3 Crewmen and 2 Humans"),
        (["2 × Boss", "4 × Troopers", "Nim", "Nim"], "2 Bosses, 4 Troopers and Nim"),
        (["2 × Guard of the Gate", "3 × KV-40"], "2 × Guard of the Gate and 3 × KV-40"),
        (list("ABCDEFGH"), "A, B, C, D, E and 3 more"),
    ],
)
def test_names_are_listed_as_they_are_said(names, said):
    assert listed(names) == said
