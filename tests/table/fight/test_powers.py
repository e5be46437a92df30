"""Force powers, in a fight and outside one."""

from dataclasses import replace

import pytest

from swodes import SwodesError
from swodes.library.records import Book, CatalogueItem
from swodes.rules.character import Power, PowerRoll
from swodes.rules.combat.attack import Aim
from swodes.rules.powers import LIGHTSABER_COMBAT_ID
from swodes.table.books.records import Catalogue
from swodes.table.core import pending
from swodes.table.core.seat import GM
from swodes.table.core.settings import Secrecy
from swodes.table.core.state import Forbidden
from swodes.table.fight import actions, encounters, force_points, gm_overrides, results, rounds
from swodes.table.gear import commands as gear
from swodes.table.powers import commands as powers
from swodes.table.powers.records import PowerUse
from swodes.table.rolls import commands as rolling
from swodes.table.rolls.options import RollOptions
from swodes.table.rolls.skills import best_skill
from swodes.table.view import view_of
from tests.table import party
from tests.table.fight.arena import GRIP_ID, JEDI, LIFT, LIFT_ID, SNIPER, Arena, brawl, npc
from tests.table.party import power_roll


@pytest.fixture
def arena():
    return brawl(**JEDI)


def use(arena, power, *dice, user="Ash", seat=None, **more):
    return arena.do(powers.use_power, arena[user], power, dice=dice, seat=seat or GM, **more)


def totals(arena, use_id):
    return [(roll.total, roll.difficulty) for roll in arena.state.get(PowerUse, use_id).rolls]


def levels(arena, action_id):
    return [sum(arena.terms(action_id, slot).values()) for slot in ("roll", "damage")]


def kept(arena, name="Ash"):
    return [power.name for power in arena.fighter(name).combatant.condition.powers]


def test_reference_figure_lightsaber_combat_attacks_at_18_for_24(arena):
    raised = use(arena, LIGHTSABER_COMBAT_ID, 6, 3, seat=arena.player)
    assert (totals(arena, raised), arena.turn()) == ([(15, 15), (10, 10)], "Ash")
    for _ in range(2):  # in the round of its rolls, which are not counted twice, and in the next
        attack = arena.attack("Ash", "Thug 1")
        assert levels(arena, attack) == [18, 24]
        arena.do(results.accept, attack, "none")
        arena.next_round()
    assert arena.badges("Ash") == ("Lightsaber combat kept up", "3 actions -7")


@pytest.mark.parametrize(("control", "damage"), [(7, 20), (0, 13), (99, 24), (-9, 13)])
def test_a_player_may_add_only_part_of_control(arena, control, damage):
    arena.do(powers.keep_up, arena["Ash"], LIGHTSABER_COMBAT_ID)
    attack = arena.attack("Ash", "Thug 1", aim=Aim(control=control), seat=arena.player)
    assert levels(arena, attack) == [18, damage]


def test_lightsaber_combat_parries_shots_and_ends_with_the_fight(arena):
    for power in (LIGHTSABER_COMBAT_ID, LIFT_ID):
        arena.do(powers.keep_up, arena["Ash"], power)
    arena.do(actions.defend, arena["Ash"], parry=True, dice=[3])
    assert arena.action(arena.attack("Thug 1", "Ash")).difficulty == (("Parry", 3 + 9 + 16 - 11),)
    arena.do(rounds.end_fight)
    assert kept(arena) == ["Lift"]


def test_lightsaber_combat_puts_the_blade_in_hand(arena):
    arena.attack("Ash", "Thug 1", 0, 5, weapon="unarmed")
    arena.do(powers.keep_up, arena["Ash"], LIGHTSABER_COMBAT_ID)
    assert arena.action(arena.attack("Ash", "Thug 1")).label == "Lightsaber"


def test_a_failed_roll_puts_nothing_up_until_points_mend_it(arena):
    failed = use(arena, LIGHTSABER_COMBAT_ID, 3, 3)
    assert (kept(arena), arena.log()[0]) == ([], "Ash uses Lightsaber combat. It fails.")
    assert [step.shown.may_spend for step in arena.view(arena.player).uses[0].steps] == [True, False]
    arena.do(pending.spend, power_roll(failed, 0), seat=arena.player)
    assert (kept(arena), arena.fighter("Ash").points[0]) == (["Lightsaber combat"], 12)
    with pytest.raises(SwodesError, match="same round as skill points"):
        arena.do(force_points.force_point, arena["Ash"])
    arena.do(powers.set_difficulty, failed, 1, 20)
    assert kept(arena) == []
    arena.do(powers.rule, failed, True)
    assert kept(arena) == ["Lightsaber combat"]


@pytest.mark.parametrize("result", ["stunned", "knocked_out", "wounded", "killed", "none", "by the GM"])
def test_a_stun_or_worse_drops_what_is_up_and_what_was_about_to_be(arena, result):
    arena.do(powers.keep_up, arena["Ash"], LIGHTSABER_COMBAT_ID)
    pending = use(arena, LIFT_ID, 8)
    if result == "by the GM":
        arena.do(gm_overrides.set_wounds, arena["Ash"], "healthy", 1)
    else:
        arena.suffer("Ash", result)
    arena.do(powers.set_difficulty, pending, 0, 5)
    assert kept(arena) == (["Lightsaber combat", "Lift"] if result == "none" else [])
    assert ("Ash's Lightsaber combat drops." in arena.log(arena.player)) == (result != "none")


def test_outside_a_fight_the_gm_picks_the_difficulty_and_the_power_costs_until_dropped():
    arena = Arena(**JEDI)
    lift = arena.do(powers.use_power, arena.ash, LIFT_ID, seat=arena.player)
    (asked,), (told,) = (view_of(arena.state, seat).powers.uses for seat in (GM, arena.player))
    assert (asked.waits_for_me, asked.steps[0].named, told.open) == (True, ("Very Easy", "Difficult"), True)
    with pytest.raises(Forbidden):
        arena.do(powers.set_difficulty, lift, 0, 5, seat=arena.player)
    arena.do(powers.set_difficulty, lift, 0, 5)
    assert view_of(arena.state, arena.player).badges[arena.ash] == ("Lift kept up", "2 actions -4")
    assert list(best_skill(arena.state, arena.ash, ["alter"])[1]) == [("Alter", 6), ("2 actions", -4)]
    arena.do(powers.drop_power, arena.ash, "lift", seat=arena.player)
    assert list(best_skill(arena.state, arena.ash, ["alter"])[1]) == [("Alter", 6)]


def test_warnings_are_shown_and_never_enforced(arena):
    use(arena, GRIP_ID, 1, 9, 1, seat=arena.player)
    (shown,) = arena.view(arena.player).uses
    assert shown.result == "works"
    assert shown.warnings == (
        "Requires Far sight: not on the sheet.",
        "Whoever uses it gains a Dark Side Point.",
    )
    assert (arena.state.character(arena.ash).dark_side_points, arena.turn()) == (0, SNIPER.name)


def test_the_gm_is_told_what_the_book_says_may_modify_a_difficulty():
    rolls = (
        PowerRoll("control", "very easy", "Very Easy."),
        PowerRoll("sense", "easy", "Easy. Add 5 in fog."),
    )
    arena = brawl(**JEDI | {"powers": (replace(LIFT, rolls=rolls),)})
    entry = arena.state.get(PowerUse, use(arena, LIFT_ID)).entry
    assert arena.campaign.entries(secret_too=True)[entry].gm_text == "Sense: Easy. Add 5 in fog."


def test_one_roll_a_round_costs_no_penalty(arena):
    grip = use(arena, GRIP_ID, 1, slowly=True)
    arena.next_round()
    arena.do(powers.roll_next, grip, dice=[6], seat=arena.player)
    assert (totals(arena, grip), arena.log()[1]) == ([(14, 10), (12, 12)], "Ash uses Cold grip. It works.")
    calm = Arena(**JEDI)
    assert totals(calm, calm.do(powers.use_power, calm.ash, GRIP_ID, slowly=True, dice=[1, 6])) == [
        (14, 10),
        (12, 12),
    ]


def test_the_next_roll_options_and_real_dice_serve_a_power(arena):
    options = RollOptions(modifier=2, faces=(9, 1), force_point=True)
    grip = use(arena, GRIP_ID, options=options, seat=arena.player)
    assert arena.view(arena.player).question == "Dice are needed"
    arena.do(pending.give_faces, power_roll(grip, 1), [4], seat=arena.player)
    assert totals(arena, grip) == [(10 + 31 - 4 + 2, 10), (4 + 17 - 4 + 2, 12)]


def test_each_copy_keeps_its_own_powers_up(arena):
    arena.add(npc("Adept", **JEDI), 2)
    use(arena, LIGHTSABER_COMBAT_ID, 8, 8, user="Adept 1")
    assert (kept(arena, "Adept 1"), kept(arena, "Adept 2")) == (["Lightsaber combat"], [])
    arena.do(encounters.remove_fighter, arena["Adept 1"])
    assert not arena.state.all(PowerUse)


def test_a_name_takes_its_rolls_from_a_book_but_for_the_party_only_from_the_open_shop():
    arena = Arena(**JEDI | {"powers": (Power("LIFT"),)})
    seer = party.add(
        arena.campaign, npc("Seer", **JEDI | {"powers": (Power("LIFT", (PowerRoll("alter"),)),)}), party=False
    )

    def add_book(act):
        act.put("book", Book("Lore.txt", "file"))
        act.put("book", Catalogue((CatalogueItem("lift", "book", power=LIFT),)))

    def first(seat, member):
        view = view_of(arena.state, seat)
        return view.powers.of(member, view.members[member]).rows[0]

    arena.do(add_book)
    assert first(GM, seer).power == replace(LIFT, name="LIFT")
    assert "floats" not in repr(arena.sent_to_player())
    row = first(arena.player, arena.ash)
    with pytest.raises(SwodesError, match="Choose the skills"):
        arena.do(powers.use_power, arena.ash, row.id, seat=arena.player)
    chosen = arena.do(powers.use_power, arena.ash, row.id, skills=["sense"], seat=arena.player)
    assert totals(arena, chosen) == [(16, None)]
    arena.do(gear.open_sections, {"book": ["power"]})
    assert first(arena.player, arena.ash).power.description == "A thing floats."


def test_a_power_used_in_hiding_stays_unknown_after_its_user_appears(arena):
    before = arena.sent_to_player()
    (seer,) = arena.add(npc("Seer", **JEDI), hidden=True)
    lift = use(arena, LIFT_ID, user="Seer")
    arena.do(powers.set_difficulty, lift, 0, 5)
    assert arena.sent_to_player() == before
    refusals = []
    for use_id, user in ((lift, seer), ("invented", "invented")):
        for command, *args in (
            (pending.spend, power_roll(use_id, 0)),
            (powers.dismiss, use_id),
            (powers.use_power, user, LIFT_ID),
        ):
            with pytest.raises(Forbidden) as refusal:
                arena.do(command, *args, seat=arena.player)
            refusals.append(str(refusal.value))
    assert refusals[:3] == refusals[3:]
    arena.do(encounters.set_hidden, seer, False)
    assert next(row.badges for row in arena.view(arena.player).rows if row.name == "Seer") == ()
    arena.suffer("Seer", "stunned")
    assert not any("Lift" in text for text in arena.log(arena.player))


def test_an_npcs_open_use_shows_players_its_rolls_and_none_of_the_book(arena):
    arena.add(npc("Seer", **JEDI | {"powers": (replace(LIFT, dark_side="Zyx smiles."),)}))
    use(arena, LIFT_ID, user="Seer")
    (shown,) = arena.view(arena.player).uses
    assert (shown.steps[0].shown.roll.total, shown.steps[0].text, shown.mine) == (11, "", False)
    assert "Zyx" not in repr(arena.sent_to_player())


def test_a_secret_difficulty_and_its_result_stay_with_the_gm():
    arena = Arena(**JEDI)
    arena.do(rolling.set_secrecy, Secrecy(difficulties=True))
    arena.do(powers.set_difficulty, arena.do(powers.use_power, arena.ash, LIFT_ID), 0, 4321)
    told = repr(arena.sent_to_player())
    assert "difficulty=4321" not in told and "fail" not in told
    assert view_of(arena.state, GM).powers.uses[0].result == "fails"
