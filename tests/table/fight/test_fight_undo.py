"""Any sequence of actions, undone, restores the exact state; and the log replays to the same campaign."""

import random
from contextlib import suppress

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from swodes import SwodesError
from swodes.rules.combat import wounds
from swodes.rules.combat.attack import Aim
from swodes.rules.combat.weapons import RANGES
from swodes.table.commands import members
from swodes.table.fight import actions, encounters, gm_overrides, hazards, results, roster, rounds
from swodes.table.fight.controls import controls_of
from swodes.table.fight.records import FightAction
from swodes.table.integrity import broken_references
from swodes.table.records.seats import GM
from swodes.table.views.visibility import view_of
from tests.table.fight.arena import FREIGHTER, SNIPER, STARFIGHTER, brawl


def any_action(arena, rng):
    """A command with its arguments. Most are possible, and some are not."""
    everyone = [figure.id for figure in roster.on_stage(arena.state)]
    # The sniper stays hidden throughout, so that its name is a secret to look for.
    others = [figure.id for figure in roster.on_stage(arena.state) if figure.name != SNIPER.name] or ["none"]
    one, two, flag = rng.choice(everyone), rng.choice(everyone), rng.random() < 0.5
    deeds = arena.state.all(FightAction)
    deed = rng.choice([key for key, deed in deeds.items() if deed.open] or list(deeds) or ["none"])
    slot, aim = (
        rng.choice(["roll", "damage", "resistance"]),
        Aim(rng.choice(list(RANGES)), rng.random() < 0.1),
    )
    common = [
        (actions.attack, one, two, "", aim),
        (actions.defend, one),
        (results.give_faces, deed, slot, [rng.randrange(10)] if flag else None),
        (results.spend, deed, slot),
        (results.accept, deed),
        (results.accept_all, list(deeds)),
        (rounds.next_round, arena.view().round or 0),
    ]
    rare = [
        (actions.group_attack, one, [two], "", aim),
        (hazards.harm, [one, two], "physical", 6),
        (actions.declare, one, rng.randrange(4)),
        (actions.first_aid, one, two),
        (actions.set_real_dice, one, flag),
        (results.force_point, one),
        (results.brace, deed),
        (results.accept, deed, rng.choice(["none", "stunned", "mortally_wounded", "ionised"])),
        (results.rule_a_hit, deed),
        (rounds.end_turn, one),
        (rounds.end_fight,),
        (rounds.pass_a_round,),
        (rounds.add_fighters, arena.encounter, roster.listed(arena.state, one).fighter.member, 2, True),
        (encounters.remove_fighter, one),
        (encounters.board, one, two, flag),
        (gm_overrides.set_wounds, one, rng.choice(wounds.STATES)),
        (gm_overrides.add_effect, one, "Dazzled", -1, 2),
        (gm_overrides.take_cover, one, 2),
        (gm_overrides.reset_turn, one),
    ]
    other = roster.find(arena.state, rng.choice(others))
    if other and SNIPER.name not in other.name and not other.vehicle and not other.fighter.aboard:
        rare.append((encounters.set_hidden, other.id, flag))
    if other and SNIPER.name not in other.name:
        rare.append((members.place_member, other.fighter.member, rng.choice(["party", "known", "hidden"])))
        rare.append((members.remove_member, other.fighter.member))
    return rng.choice(common * 3 + rare)


class AnyFight(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.arena = arena = brawl()
        arena.do(encounters.board, arena["Bo"], arena.add(FREIGHTER, in_party=True)[0], True)
        arena.add(STARFIGHTER, 2)
        self.campaign, self.past = arena.campaign, []

    @rule(seed=st.integers(0, 2**32))
    def act(self, seed):
        self.campaign.rng = rng = random.Random(seed)
        for _ in range(4):
            if not roster.on_stage(self.arena.state):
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
            assert not controls_of(state, roster.listed(state, turn)).hindrance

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
            if rng.random() < 0.6 and roster.on_stage(arena.state):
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
