"""The party's ship: kept seats, each seat's job, a pilot's answer to a hit, losses and repairs."""

from dataclasses import replace

import pytest

from swodes import SwodesError
from swodes.rules.character import Sensor, Skill, Vehicle
from swodes.rules.combat import losses
from swodes.rules.combat.vehicles import Damage
from swodes.rules.house import HouseRules
from swodes.table.chases import commands as chases
from swodes.table.core import pending
from swodes.table.core.log import Entry
from swodes.table.core.seat import GM
from swodes.table.core.state import Forbidden
from swodes.table.fight import actions, encounters, gm_overrides, results, roster, rounds
from swodes.table.members import commands as members
from swodes.table.rolls import commands as rolling
from swodes.table.rolls.options import RollOptions
from swodes.table.rolls.view import log_of
from swodes.table.ships import commands as ships
from swodes.table.ships import damage
from swodes.table.ships.records import KeptStation
from swodes.table.ships.view import post_of
from swodes.table.view import view_of
from tests.table import party
from tests.table.fight.arena import BIKE, FREIGHTER, STARFIGHTER, Arena

MULE = replace(FREIGHTER, sensors=(Sensor("passive", "10", 0), Sensor("scan", "25", 4)))


class Ship(Arena):
    """Ash and Bo, who roll 5 for any work aboard, and their Mule."""

    def __init__(self, ash="pilot", bo="gunner", **sheet):
        super().__init__(**sheet)
        self.mule = self._members["Mule"] = party.add(self.campaign, MULE)
        self.sit(self.ash, ash), self.sit(self.bo, bo)

    def sit(self, member_id, station, seat=GM):
        self.do(ships.take_station, member_id, self.mule, station, seat=seat)

    def fight(self):
        self.add(MULE), self.add(STARFIGHTER)
        return self.start()

    def shown(self):
        return view_of(self.state, self.player).ships

    def jobs(self):
        (ash,) = (one for one in self.shown().party[self.mule].crew if one.mine)
        return {job.words: job for job in ash.jobs}

    def stations(self):
        return [self.fighter(name).record.station for name in ("Ash", "Bo")]

    @property
    def damage(self):
        return roster.condition_of(self.state, self.mule).damage

    def latest(self):
        return next(iter(log_of(self.campaign, self.player).values()))


@pytest.mark.parametrize("in_fight", [False, True])
@pytest.mark.parametrize(
    ("station", "words"),
    [
        ("pilot", {"Fly", "Evade"}),
        ("gunner", {"Fire", "Damage"}),
        ("shields", {"Lower shields"}),
        ("sensors", {"Scan"}),
        ("navigator", {"Jump", "Jump in haste"}),
        ("passenger", {"Repair: Speed"}),
    ],
)
def test_each_seat_gives_its_buttons_and_each_rolls_the_number_on_it(station, words, in_fight):
    ship = Ship(station).fight() if in_fight else Ship(station)
    ship.do(damage.lose_parts, ship.mule, ["speed"])
    assert set(ship.jobs()) == (words - {"Damage"} if in_fight else words)
    for job in ship.jobs().values():
        if job.kind in ("skill", "roll"):
            command = rolling.roll_skill if job.kind == "skill" else rolling.roll_from_sheet
            entry = ship.do(command, ship.ash, job.key, seat=ship.player)
            assert ship.state.get(Entry, entry).throws[0].total == job.level + 5
            assert job.level == {"Fire": 12}.get(job.words, 9)
            ship.campaign.undo(GM, None)


def test_seats_go_into_an_encounter_follow_a_change_and_outlast_the_fight():
    ship = Ship()
    ship.add(MULE)
    assert ship.stations() == ["pilot", "gunner"]
    ship.sit(ship.ash, "sensors", ship.player)
    seen = ship.sent_to_player()
    ship.do(encounters.board, ship["Bo"], ship["Mule"], "pilot")
    assert (ship.stations(), ship.sent_to_player()) == (["sensors", "pilot"], seen)
    ship.start().sit(ship.ash, "navigator", ship.player)
    assert ship.stations() == ["navigator", "pilot"]
    ship.do(rounds.end_fight)
    assert ship.stations() == ["navigator", "pilot"]
    ship.do(members.place_member, ship.mule, "hidden")
    assert not ship.state.all(KeptStation)
    assert "Mule" not in repr(view_of(ship.state, ship.player))


def test_a_player_seats_only_her_own_and_turns_out_no_pilot_who_can_fly():
    ship = Ship("gunner", "pilot")
    ship.add(MULE)
    with pytest.raises(Forbidden):
        ship.sit(ship.bo, "passenger", ship.player)
    with pytest.raises(SwodesError, match="Bo is flying"):
        ship.sit(ship.ash, "pilot", ship.player)
    ship.do(gm_overrides.set_wounds, ship.bo, "incapacitated")
    ship.sit(ship.ash, "pilot", ship.player)
    assert ship.stations() == ["pilot", "passenger"]


def test_a_call_for_driving_is_not_answered_by_flying_the_ship():
    ship = Ship(skills=(Skill("space transports", 12, "mechanical"),))
    assert view_of(ship.state, ship.player).standing(ship.ash).skill("space transports").total == 16
    ship.do(rolling.call_for_roll, "driving", [ship.ash])
    assert [call.skill for call in view_of(ship.state, GM).calls.values()] == ["mechanical"]


def test_nobody_in_a_closed_vehicle_is_offered_a_parry_and_a_rider_is():
    ship = Ship().fight()
    assert list(ship.view(ship.player).controls[ship["Ash"]].defences) == ["evade"]
    ship.do(encounters.board, ship["Ash"], ship.add(BIKE)[0], "passenger")
    assert list(ship.view(ship.player).controls[ship["Ash"]].defences) == ["dodge", "parry"]


def test_a_pilot_is_asked_until_she_has_evaded_and_can_spend_no_more():
    ship = Ship(skill_points=3).fight()
    hit = ship.attack("Wasp", "Mule", 8, 8, 1)
    assert ship.view(ship.player).question == "Mule is hit"
    with pytest.raises(SwodesError, match="may still evade"):
        ship.do(results.accept, hit)
    evasion = ship.do(actions.defend, ship["Ash"], answering=hit, seat=ship.player, dice=[1])
    ship.attack("Ash", "Wasp", 0, 8)
    offered = [roll for one in ship.view(ship.player).actions for roll in one.rolls if roll.may_spend]
    assert evasion in [roll.address.id for roll in offered] and ship.view(ship.player).question
    ship.do(pending.spend, party.action_roll(evasion, "roll"), seat=ship.player)
    assert not ship.view(ship.player).question
    ship.do(results.accept, hit, losses=["weapon Turret"])
    assert ship.damage == Damage("light_damage", weapons_out=("Turret",))


@pytest.mark.parametrize("house_rule", [False, True])
def test_lowered_shields_add_nothing_and_the_house_rule_makes_raising_them_an_easy_roll(house_rule):
    ship = Ship("shields")
    ship.do(rolling.change_rules, HouseRules(shields_roll=house_rule))

    def after(up, *dice):
        ship.do(ships.work_shields, ship.ash, up, seat=ship.player, dice=dice)
        return view_of(ship.state, ship.player).standing(ship.mule).resistances()[0].total

    assert (after(False), after(True, 4)) == (9, 9 if house_rule else 16)
    assert not house_rule or after(True, 5) == 16


@pytest.mark.parametrize(
    ("state", "in_haste", "difficulty"),
    [("undamaged", False, 15), ("light_damage", False, 20), ("heavy_damage", True, 50)],
)
def test_a_jump_is_harder_with_damage_and_haste_and_misses_by_a_mishap_or_wholly(state, in_haste, difficulty):
    ship = Ship("navigator")
    ship.do(gm_overrides.set_damage, ship.mule, state)
    for margin, result in {0: "is made.", -1: "A mishap.", -9: "A mishap.", -10: "No jump."}.items():
        options = RollOptions(modifier=difficulty + margin - 10)
        ship.do(ships.jump, ship.ash, options, in_haste=in_haste, seat=ship.player)
        assert ship.latest().text.endswith(result)
    ship.do(damage.lose_parts, ship.mule, ["hyperdrive"])
    with pytest.raises(SwodesError, match="hyperdrive is out"):
        ship.do(ships.jump, ship.ash)


def test_a_jump_answers_a_call_and_shows_nothing_of_a_secret_difficulty():
    seen = []
    for difficulty in (5, 73):
        ship = Ship("navigator")
        called = RollOptions(difficulty=difficulty, secret_difficulty=True)
        ship.do(rolling.call_for_roll, "astrogation", [ship.ash], called)
        ship.do(ships.jump, ship.ash, seat=ship.player)
        (attempt,) = ship.shown().attempts
        seen.append((ship.latest(), attempt.result, attempt.difficulty, attempt.shown.roll))
        assert not view_of(ship.state, GM).calls
    assert seen[0] == seen[1]
    assert next(iter(log_of(ship.campaign, GM).values())).gm_text.endswith("73: set by the GM. No jump.")


@pytest.mark.parametrize("vehicle", [MULE, STARFIGHTER, BIKE])
def test_whatever_can_be_lost_is_listed_for_repair_and_repair_restores_it(vehicle):
    for key in [*(part.key for part in losses.parts_to_lose(vehicle, Damage())), losses.typed_loss("A leak")]:
        lost = losses.with_loss(vehicle, Damage(), key)
        assert [part.key for part in losses.damaged_parts(vehicle, lost)] == [key]
        assert losses.repaired(lost, key) == Damage()


def test_what_can_be_lost_and_the_skill_that_repairs_it_fit_the_vehicle():
    barge = Vehicle("Barge", scale="capital", details={"Hyperdrive Multiplier": "None"})
    for vehicle in (BIKE, barge):
        assert [part.name for part in losses.parts_to_lose(vehicle, Damage())] == ["Speed"]
    assert [losses.repair_skill(one, key) for one in (MULE, BIKE, barge) for key in ("", "weapon Gun")] == [
        *("space transports repair", "starship weapon repair"),
        *("repulsorlift repair", "blaster repair"),
        *("capital ship repair", "capital ship weapon repair"),
    ]


def test_the_hull_is_repaired_a_step_at_a_time_each_easier_than_the_last():
    ship = Ship()
    ship.do(gm_overrides.set_damage, ship.mule, "severe_damage")
    for state, difficulty in (("severe_damage", 20), ("heavy_damage", 15), ("light_damage", 10)):
        for margin in (-1, 0):
            options = RollOptions(modifier=difficulty + margin - 10)
            ship.do(ships.repair, ship.ash, ship.mule, f"hull {state}", options, seat=ship.player)
            assert (ship.damage.state == state) == (margin < 0)
    assert ship.damage == Damage()


def test_a_repair_takes_real_dice_and_then_points_and_is_an_action_in_a_fight():
    ship = Ship("passenger").fight()
    ship.do(damage.lose_parts, ship.mule, ["weapon Turret"])
    ship.do(actions.set_real_dice, ship.ash, True)
    before, number = ship.campaign.snapshot(), ship.campaign.last_action().number
    ship.do(ships.repair, ship.ash, ship["Mule"], "weapon Turret", seat=ship.player)
    ship.do(pending.give_faces, ship.shown().attempts[0].shown.address, [2], seat=ship.player)
    assert ship.damage.weapons_out and ship.fighter("Ash").turn.done
    ship.do(pending.spend, ship.shown().attempts[0].shown.address, seat=ship.player)
    assert (ship.damage, ship.shown().attempts) == (Damage(), ())
    assert ship.latest().text.endswith("It is repaired.")
    ship.campaign.undo(GM, None, number + 1)
    assert ship.campaign.snapshot() == before


def test_only_the_gm_sets_a_difficulty_or_a_price_and_a_price_beyond_the_purse_mends_nothing():
    ship = Ship(credits=100)
    ship.do(damage.lose_parts, ship.mule, ["speed", "shields"])
    for extra in ({"options": RollOptions(difficulty=1)}, {"price": damage.Price(5, ship.bo)}):
        with pytest.raises(Forbidden):
            ship.do(ships.repair, ship.ash, ship.mule, "speed", seat=ship.player, **extra)
    with pytest.raises(SwodesError, match="short"):
        ship.do(damage.mend, ship.mule, "", damage.Price(101, ship.ash))
    ship.do(damage.mend, ship.mule, "speed", damage.Price(60, ship.ash))
    assert (ship.damage, ship.state.character(ship.ash).credits) == (Damage(shield_dice_lost=1), 40)


@pytest.mark.parametrize("hidden", [False, True])
def test_what_happens_inside_a_foes_ship_does_not_stir_a_player(hidden):
    ship = Ship().fight()
    (foe,) = ship.add(replace(MULE, name="Zyx"), hidden=hidden)
    ship.do(rounds.end_turn, foe)
    seen, key = ship.sent_to_player(), roster.get(ship.state, foe).key
    for step in [
        (damage.lose_parts, foe, ["hyperdrive", "sensors", losses.typed_loss("A leak")]),
        (ships.rule_shields, foe, False),
        (ships.repair, key, foe, "sensors"),
        (damage.mend, foe),
    ]:
        ship.do(*step)
        assert ship.sent_to_player() == seen
    for vehicle in (foe, "nothing"):
        with pytest.raises(SwodesError, match="no longer there"):
            ship.do(ships.repair, ship.ash, vehicle, "sensors", seat=ship.player)


def test_whoever_is_called_on_for_astrogation_can_jump_from_any_seat():
    ship = Ship("pilot", "navigator")
    with pytest.raises(SwodesError, match="not in the navigator seat"):
        ship.do(ships.jump, ship.ash, seat=ship.player)
    ship.do(gm_overrides.set_damage, ship.mule, "heavy_damage")
    ship.do(rolling.call_for_roll, "astrogation", [ship.ash], RollOptions(difficulty=15))
    assert ship.shown().may_jump(ship.ash, "astrogation")
    ship.do(ships.jump, ship.ash, seat=ship.player)
    assert ship.latest().throws[0].difficulty == 25


@pytest.mark.parametrize(("die", "ending"), [(8, "Got away"), (1, "")])
def test_a_quarry_that_jumps_gets_away(die, ending):
    ship = Ship("pilot").fight()
    ship.do(chases.set_quarry, ship.encounter, "party")
    ship.do(ships.jump, ship.ash, RollOptions(difficulty=10), dice=[die])
    assert ship.view(ship.player).chase.ending == ending


def test_a_gunner_with_no_working_weapon_is_offered_its_repair_before_her_pistol():
    ship = Ship("gunner", "pilot").fight()
    (turret,) = (part for part in losses.parts_to_lose(MULE, Damage()) if "Turret" in part.name)
    ship.do(damage.lose_parts, ship.mule, [turret.key])
    assert [job.kind for job in ship.jobs().values()] == ["notice", "repair"]
    assert not post_of(ship.state, ship.player, ship["Ash"]).attacks_first


def test_a_ship_with_nobody_aboard_has_no_initiative_and_no_turn():
    ship = Ship("", "").fight()
    for name in ("Ash", "Bo", "Wasp"):
        ship.do(rounds.end_turn, ship[name])
    assert (ship.fighter("Mule").record.initiative, ship.turn()) == (None, None)
