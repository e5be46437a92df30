"""First aid by the medpac rules, and supplies that go down as they are used."""

from dataclasses import replace

import pytest

from swodes import SwodesError
from swodes.rules.character import Gear
from swodes.table.core import pending
from swodes.table.core.seat import GM
from swodes.table.fight import actions, attacks, gm_overrides
from tests.table import party
from tests.table.fight.arena import GRENADE, GRENADE_KEY, THUG, Arena


@pytest.fixture
def arena():
    arena = Arena(gear=(Gear("Medpac", quantity=3),))
    arena.do(gm_overrides.set_wounds, arena.bo, "wounded")
    return arena


def treat(arena, patient, *dice, seat=None):
    return arena.do(actions.first_aid, arena.ash, patient, dice=dice, seat=seat or arena.player)


def difficulty(arena, aid):
    return arena.action(aid).rolls["roll"].difficulty


def test_each_try_spends_a_medpac_and_is_a_band_harder_until_a_new_day(arena):
    assert [difficulty(arena, treat(arena, arena.bo, die)) for die in (1, 5, 5)] == [10, 15, 20]
    assert arena.state.character(arena.ash).gear == ()
    with pytest.raises(SwodesError, match="Ash has no medpac"):
        treat(arena, arena.bo)
    arena.do(actions.new_day)
    assert difficulty(arena, treat(arena, arena.bo, seat=GM)) == 10


def test_a_miss_by_more_than_ten_ends_medpacs_unless_points_mend_it(arena):
    arena.do(gm_overrides.set_wounds, arena.bo, "mortally_wounded")
    aid = treat(arena, arena.bo, 4)
    with pytest.raises(SwodesError, match="no more for Bo today"):
        treat(arena, arena.bo)
    arena.do(pending.spend, party.action_roll(aid, "roll"), seat=arena.player)
    assert difficulty(arena, treat(arena, arena.bo)) == 30


def test_first_aid_on_oneself_costs_a_die_more(arena):
    arena.do(gm_overrides.set_wounds, arena.ash, "wounded")
    assert arena.terms(treat(arena, arena.ash))["Wounded, on oneself"] == -7


def test_a_droid_is_mended_with_droid_repair_and_no_medpac(arena):
    tin = party.add(arena.campaign, party.character("Tin", type="Labour droid"))
    arena.do(gm_overrides.set_wounds, tin, "wounded")
    for _ in range(2):
        aid = treat(arena, tin, 1)
        assert (arena.terms(aid), difficulty(arena, aid)) == ({"Droid repair (Technical)": 5}, 10)
    assert arena.state.character(arena.ash).gear[0].quantity == 3


@pytest.mark.parametrize("thrower", ["Ash", "Thug 1"])
def test_a_thrown_grenade_is_one_fewer_for_its_thrower_alone(thrower):
    grenades = (replace(GRENADE, quantity=2),)
    arena = Arena(weapons=grenades)
    arena.add(replace(THUG, weapons=grenades), 2)
    arena.start()
    for left in ([1], []):
        arena.do(attacks.blast, arena[thrower], {arena["Bo"]: 0}, GRENADE_KEY)
        assert [one.quantity for one in arena.fighter(thrower).combatant.sheet.weapons] == left
    assert arena.fighter("Thug 2").combatant.sheet.weapons == grenades
    arena.campaign.undo(GM, None)
    assert arena.fighter(thrower).combatant.sheet.weapons[0].quantity == 1


def test_an_npcs_grenades_with_no_number_do_not_run_out():
    arena = Arena()
    arena.add(replace(THUG, weapons=(replace(GRENADE, name="Grenades"),)))
    arena.start()
    arena.do(attacks.blast, arena["Thug"], {arena["Bo"]: 0})
    assert [one.name for one in arena.fighter("Thug").combatant.sheet.weapons] == ["Grenades"]
