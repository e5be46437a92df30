"""Any sequence of actions, undone, restores the exact state; and the log replays to the same campaign."""

import random
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from swodes import SwodesError
from swodes.rules.chases import GAPS
from swodes.rules.combat import wounds
from swodes.rules.combat.attack import Aim
from swodes.rules.powers import LIGHTSABER_COMBAT_ID
from swodes.rules.ships import STATIONS
from swodes.rules.weapons import RANGES
from swodes.table.chases import commands as chases
from swodes.table.chases.records import ChaseRoll
from swodes.table.core import pending
from swodes.table.core.feature import broken_references
from swodes.table.core.log import Entry
from swodes.table.core.seat import GM
from swodes.table.fight import (
    actions,
    attacks,
    encounters,
    force_points,
    gm_overrides,
    results,
    roster,
    rounds,
)
from swodes.table.fight.controls import controls_of
from swodes.table.fight.harm import deal_damage
from swodes.table.fight.records import FightAction
from swodes.table.members import commands as members
from swodes.table.powers import commands as powers
from swodes.table.powers.records import PowerUse
from swodes.table.rolls.commands import act_with_skill
from swodes.table.ships import commands as ships
from swodes.table.ships import damage
from swodes.table.view import view_of
from tests.table.fight.arena import FREIGHTER, GRENADE_KEY, JEDI, POWER_IDS, SNIPER, STARFIGHTER, THUG, brawl
from tests.table.party import action_roll, power_roll


def any_action(arena, rng):
    """A command with its arguments. Most are possible, and some are not."""
    everyone = [fighter.id for fighter in roster.current_fighters(arena.state)]
    # The sniper stays hidden throughout, so that its name is a secret to look for.
    others = [
        fighter.id for fighter in roster.current_fighters(arena.state) if "Zyx" not in fighter.name
    ] or ["none"]
    one, two, flag = rng.choice(everyone), rng.choice(everyone), rng.random() < 0.5
    fight_actions = arena.state.all(FightAction)
    action = rng.choice(
        [key for key, action in fight_actions.items() if action.open] or list(fight_actions) or ["none"]
    )
    slot, aim = (
        rng.choice(["roll", "damage", "resistance"]),
        Aim(rng.choice(list(RANGES)), rng.random() < 0.1),
    )
    use = rng.choice(list(arena.state.all(PowerUse)) or ["none"])
    chased = pending.RollAddress(ChaseRoll.KIND, rng.choice(list(arena.state.all(ChaseRoll)) or ["none"]))
    common = [
        (attacks.attack, one, two, "", aim),
        (actions.defend, one),
        (pending.give_faces, action_roll(action, slot), [rng.randrange(10)] if flag else None),
        (pending.spend, action_roll(action, slot)),
        (results.accept, action),
        (results.accept_all, list(fight_actions)),
        (rounds.next_round, arena.view().round or 0),
    ]
    rare = [
        (attacks.group_attack, one, [two], "", aim),
        (attacks.blast, one, {two: 0, rng.choice(everyone): 1}, GRENADE_KEY),
        (powers.use_power, one, rng.choice(POWER_IDS)),
        (powers.use_power, one, rng.choice(POWER_IDS)),
        (powers.use_power, one, LIGHTSABER_COMBAT_ID),
        (powers.set_difficulty, use, rng.randrange(2), rng.choice([5, 30])),
        (pending.give_faces, power_roll(use, rng.randrange(2)), None),
        (pending.spend, power_roll(use, rng.randrange(2))),
        (powers.rule, use, flag),
        (powers.dismiss, use),
        (powers.keep_up, one, rng.choice(POWER_IDS)),
        (deal_damage, [one, two], "physical", 6),
        (actions.declare, one, rng.randrange(4)),
        (actions.first_aid, one, two),
        (actions.set_real_dice, one, flag),
        (force_points.force_point, one),
        (results.brace, action),
        (results.accept, action, rng.choice(["none", "stunned", "mortally_wounded", "ionised"])),
        (results.rule_a_hit, action),
        (rounds.end_turn, one),
        (rounds.end_fight,),
        (rounds.pass_a_round,),
        (rounds.add_fighters, arena.encounter, roster.get(arena.state, one).record.member, 2, True),
        (encounters.remove_fighter, one),
        (encounters.board, one, two, rng.choice(list(STATIONS))),
        (ships.take_station, *(roster.get(arena.state, key).key for key in (one, two)), "pilot"),
        (ships.work_shields, one, flag),
        (ships.jump, one),
        (ships.repair, one, two, "speed"),
        (damage.lose_parts, two, ["speed"]),
        (damage.mend, two),
        (gm_overrides.set_wounds, one, rng.choice(wounds.STATES)),
        (gm_overrides.add_effect, one, "Dazzled", -1, 2),
        (gm_overrides.take_cover, one, 2),
        (gm_overrides.reset_turn, one),
        (actions.new_day,),
        (act_with_skill, one, "search"),
        (chases.set_quarry, arena.encounter, "party"),
        (chases.set_quarry, arena.encounter, rng.choice(["foes", None])),
        (chases.set_terrain, arena.encounter, rng.choice([None, 10, 30])),
        (chases.set_gap, one, rng.choice(["", "quarry", *GAPS])),
        (chases.roll_chase,),
        (chases.collide, chased.id, 6),
        (pending.give_faces, chased, None),
        (pending.spend, chased),
    ]
    other = roster.find(arena.state, rng.choice(others))
    if other and "Zyx" not in other.name and not other.is_vehicle and not other.record.aboard:
        rare.append((encounters.set_hidden, other.id, flag))
    if other and "Zyx" not in other.name:
        rare.append((members.place_member, other.record.member, rng.choice(["party", "known", "hidden"])))
        rare.append((members.remove_member, other.record.member))
    return rng.choice(common * 3 + rare)


class AnyFight(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.arena = arena = brawl(**JEDI)
        arena.add(replace(SNIPER, name="Zyx the seer", **JEDI), hidden=True)
        arena.add(replace(THUG, name="Adept", **JEDI), 2)
        arena.do(encounters.board, arena["Bo"], arena.add(FREIGHTER, in_party=True)[0], "pilot")
        arena.add(STARFIGHTER, 2)
        self.campaign, self.past = arena.campaign, []

    @rule(seed=st.integers(0, 2**32))
    def act(self, seed):
        self.campaign.rng = rng = random.Random(seed)
        for _ in range(4):
            if not roster.current_fighters(self.arena.state):
                return
            before, last = self.campaign.snapshot(), self.campaign.last_action().number
            try:
                self.campaign.do(
                    self.arena.player if rng.random() < 0.15 else GM, None, *any_action(self.arena, rng)
                )
            except SwodesError:
                assert self.campaign.snapshot() == before
            if self.campaign.last_action().number != last:
                self.past.append(before)

    @precondition(lambda self: len(self.past) > 2)
    @rule()
    def undo(self):
        self.campaign.undo(GM, None)
        assert self.campaign.snapshot() == self.past.pop()

    @invariant()
    def every_seat_has_a_view_and_the_sniper_is_in_no_players(self):
        state = self.arena.state
        assert "Zyx" not in repr(self.arena.sent_to_player())
        assert not list(broken_references(state))
        if turn := self.arena.view().turn:
            assert not controls_of(state, roster.get(state, turn)).cannot_act

    @invariant()
    def the_log_awaits_the_gm_only_for_what_is_still_open(self):
        log = self.campaign.snapshot()[Entry.KIND]
        awaiting = {key for key, entry in log.items() if "if the GM accepts" in entry.get("text", "")}
        actions = self.arena.state.all(FightAction).values()
        assert awaiting == {action.entry for action in actions if action.open and action.proposed}

    @invariant()
    def the_dead_are_asked_nothing_and_shared_dice_agree(self):
        dice = {}
        for action in self.arena.state.all(FightAction).values():
            if action.open and action.plan:
                assert not roster.get(self.arena.state, action.target).combatant.gone
            for slot, roll in action.rolls.items():
                if action.shared_dice(slot) and not action.result:
                    assert dice.setdefault((action.shared_dice(slot), slot), roll.faces) == roll.faces

    def teardown(self):
        assert self.campaign.replayed() == self.campaign.snapshot()
        while self.past:
            self.undo()
        assert self.campaign.replayed() == self.campaign.snapshot()
        self.campaign.close()


TestAnyFight = AnyFight.TestCase
TestAnyFight.settings = settings(max_examples=8, stateful_step_count=25)


@pytest.mark.parametrize("seed", range(6))
def test_undoing_and_redoing_in_any_order_leaves_a_fight_that_can_be_played(seed):
    arena = AnyFight().arena
    campaign, rng = arena.campaign, random.Random(seed)
    campaign.rng = rng
    for _ in range(150):
        event = rng.choice(campaign.history(rng.choice([4, 40])))
        with suppress(SwodesError):
            if rng.random() < 0.6 and roster.current_fighters(arena.state):
                campaign.do(GM, None, *any_action(arena, rng))
            elif event.status == "undone":
                campaign.redo(GM, None, event.number)
            else:
                campaign.undo(GM, None, event.number, alone=True)
        assert not list(broken_references(arena.state))
        assert view_of(arena.state, GM).fight
        assert "Zyx" not in repr(arena.sent_to_player())
    assert campaign.replayed() == campaign.snapshot()


def number_of(arena, words):
    return next(event.number for event in arena.campaign.history() if words in event.label)


def test_a_sheet_is_not_undone_from_under_its_fighters():
    arena = brawl()
    arena.add(FREIGHTER)
    with pytest.raises(SwodesError, match="someone who has no sheet"):
        arena.campaign.undo(GM, None, number_of(arena, "Added Mule to") - 1, alone=True)


def test_an_action_is_not_undone_or_redone_into_another_round():
    arena = brawl()
    arena.do(actions.defend, arena["Ash"])
    arena.campaign.undo(GM, None)
    arena.next_round()
    with pytest.raises(SwodesError, match=r"builds on it \(Round 2"):
        arena.campaign.redo(GM, None, number_of(arena, "dodge"))
    arena.do(actions.defend, arena["Bo"])
    with pytest.raises(SwodesError, match=r"builds on it \(Bo: dodge"):
        arena.campaign.undo(GM, None, number_of(arena, "Round 2"), alone=True)


def test_an_attack_is_not_redone_on_a_target_that_has_gone():
    arena = brawl()
    arena.attack("Ash", "Thug 3")
    arena.campaign.undo(GM, None)
    arena.do(encounters.remove_fighter, arena["Thug 3"])
    with pytest.raises(SwodesError, match="not in the fight"):
        arena.campaign.redo(GM, None, number_of(arena, "Ash attacks"))
