"""Nothing betrays a hidden NPC: not a name, a number, an id, an error or the turn marker."""

import re

import pytest

from swodes import SwodesError
from swodes.rules.powers import LIGHTSABER_COMBAT_ID
from swodes.table.core import pending
from swodes.table.fight import actions, attacks, encounters, force_points, gm_overrides, results, rounds
from swodes.table.members import commands as members
from swodes.table.powers import commands as powers
from swodes.table.rolls import commands as rolling
from tests.table.fight.arena import SNIPER, STARFIGHTER, THUG, Arena, brawl
from tests.table.party import action_roll


def without_ids(seen):
    return re.sub(r"[0-9a-f]{14,}", "id", repr(seen))


@pytest.mark.parametrize("die", [1, 4, 8], ids=["last", "between", "first"])
def test_players_see_the_same_round_whether_or_not_someone_hides_in_it(die):
    def play(hiding):
        arena = Arena()
        arena.add(THUG, 2)
        if hiding:
            arena.add(SNIPER, hidden=True)
        arena.start(8, 4, 6, die)
        seen = [without_ids(arena.sent_to_player())]
        while name := arena.turn():
            arena.do(rounds.end_turn, arena[name])
            if name != SNIPER.name:
                seen.append(without_ids(arena.sent_to_player()))
        return seen

    assert play(hiding=True) == play(hiding=False)


def test_nothing_that_a_hidden_npc_does_short_of_a_hit_reaches_a_player():
    arena = brawl()
    arena.attack("Thug 1", "Ash", 1)
    before, sniper = arena.sent_to_player(), arena[SNIPER.name]
    for step in (
        lambda: arena.add(THUG, 2, hidden=True),
        lambda: arena.do(actions.declare, sniper, 2),
        lambda: arena.do(actions.defend, sniper),
        lambda: arena.attack(SNIPER.name, "Ash", 1),
        lambda: arena.do(attacks.group_attack, arena["Thug A"], [arena["Ash"]], dice=[1, 1]),
        lambda: arena.do(force_points.force_point, sniper),
        lambda: arena.do(gm_overrides.take_cover, sniper, 2),
        lambda: arena.suffer(SNIPER.name, "wounded", "Thug A"),
        lambda: arena.do(actions.first_aid, arena["Thug B"], sniper),
        lambda: arena.do(gm_overrides.set_wounds, sniper, "killed"),
        lambda: arena.do(encounters.remove_fighter, sniper),
    ):
        step()
        assert arena.sent_to_player() == before


def test_a_hit_from_hiding_shows_the_player_only_their_own_roll():
    arena = brawl()
    action = arena.attack(SNIPER.name, "Ash")
    arena.do(pending.spend, action_roll(action, "resistance"), seat=arena.player)
    (shown,) = arena.view(arena.player).actions
    assert (shown.headline, [roll.address.slot for roll in shown.rolls], shown.reaction) == (
        "Ash is hit",
        ["resistance"],
        None,
    )
    told = repr(arena.sent_to_player())
    arena.do(results.accept, action, overrule=True)
    told += repr(arena.sent_to_player()) + repr(arena.state.character(arena.ash))
    assert not re.search(f"Zyx|Needle|ambush|range 10|Difficulty 1|{arena[SNIPER.name]}", told)


def test_the_numbers_of_copies_have_no_gap():
    arena = Arena()
    arena.do(encounters.set_hidden, arena.add(THUG, 4)[1], True)
    arena.start()

    def thugs(seat):
        return sorted(row.name for row in arena.view(seat).rows if not row.party)

    assert thugs(arena.player) == ["Thug 1", "Thug 2", "Thug 3"]
    arena.add(THUG, hidden=True)
    arena.add(THUG)
    arena.do(encounters.set_hidden, arena["Thug B"], False)
    assert thugs(arena.player) == [f"Thug {number}" for number in range(1, 6)]


def test_a_hidden_id_gets_the_same_refusal_as_an_invented_one():
    arena = brawl()
    ash, sniper, miss = arena["Ash"], arena[SNIPER.name], arena.attack(SNIPER.name, "Ash", 1)

    def refusals(fighter, action):
        for command, *args in (
            (attacks.attack, ash, fighter),
            (attacks.attack, fighter, ash),
            (actions.first_aid, ash, fighter),
            (actions.defend, fighter),
            (actions.declare, fighter, 2),
            (actions.set_real_dice, fighter, True),
            (powers.use_power, fighter, LIGHTSABER_COMBAT_ID),
            (gm_overrides.take_cover, fighter, 9),
            (rounds.end_turn, fighter),
            (force_points.force_point, fighter),
            (pending.spend, action_roll(action, "roll")),
            (results.brace, action),
            (pending.give_faces, action_roll(action, "roll"), None),
        ):
            with pytest.raises(SwodesError) as refusal:
                arena.do(command, *args, seat=arena.player)
            yield repr(refusal.value)

    assert list(refusals(sniper, miss)) == list(refusals("invented", "invented"))


def test_a_vehicle_and_its_crew_hide_and_show_together():
    arena = brawl()
    (wasp,) = arena.add(STARFIGHTER)
    with pytest.raises(SwodesError, match="Reveal Zyx"):
        arena.do(encounters.board, arena[SNIPER.name], wasp, "pilot")
    arena.do(encounters.set_hidden, wasp, True)
    arena.do(encounters.board, arena[SNIPER.name], wasp, "pilot")
    arena.do(encounters.set_hidden, wasp, False)
    assert {"Wasp", SNIPER.name} <= {row.name for row in arena.view(arena.player).rows}


def test_a_prepared_encounter_is_unseen():
    arena = Arena()
    before = arena.sent_to_player()
    arena.do(gm_overrides.set_wounds, arena.add(THUG, 3)[0], "wounded")
    assert arena.sent_to_player() == before


def test_a_known_npc_rolls_from_its_sheet_in_secret_while_it_hides_in_the_fight():
    arena = brawl()
    sniper = arena.fighter(SNIPER.name).record.member
    arena.do(members.place_member, sniper, "known")
    before = arena.sent_to_player()
    arena.do(rolling.roll_skill, sniper, "sneak")
    assert arena.sent_to_player() == before
    arena.do(encounters.set_hidden, arena[SNIPER.name], False)
    assert arena.do(rolling.roll_skill, sniper, "sneak") in arena.sent_to_player()[1]


@pytest.mark.parametrize(("joins", "hides"), [(SNIPER.name, "Wasp"), ("Wasp", SNIPER.name)])
def test_joining_the_party_does_not_give_away_a_hidden_vehicle_or_its_crew(joins, hides):
    arena = brawl()
    arena.do(encounters.board, arena[SNIPER.name], arena.add(STARFIGHTER, hidden=True)[0], "pilot")
    arena.do(members.place_member, arena.fighter(joins).record.member, "party")
    told = repr(arena.sent_to_player())
    assert joins in told
    assert hides not in told
    assert not arena.fighter(SNIPER.name).record.aboard
