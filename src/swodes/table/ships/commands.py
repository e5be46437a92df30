"""What a crew does: take a seat, work the shields, jump and repair.

Flying, evading, firing and scanning are ordinary rolls from a sheet or in a fight. See `jobs`.
"""

from dataclasses import dataclass, replace

from swodes.rules import ships
from swodes.rules.checks import titled
from swodes.rules.combat import losses
from swodes.rules.errors import OutOfDate, SwodesError, TooLate, quoted
from swodes.rules.purposes import SkillRoll, Term, Terms
from swodes.rules.terms import terms
from swodes.table.books.commands import roll_table
from swodes.table.core import dice
from swodes.table.core.member import Member
from swodes.table.core.moments import of_the_moment
from swodes.table.core.state import Action, Forbidden, players_too
from swodes.table.fight import encounters, rolling, roster
from swodes.table.fight.actions import after_actions, require_able
from swodes.table.fight.attack_options import situation_of
from swodes.table.fight.force_points import with_force_point
from swodes.table.fight.records import Encounter
from swodes.table.fight.roster import FighterState
from swodes.table.rolls.commands import latest_call, take_call
from swodes.table.rolls.options import PLAIN, RollOptions, with_secrecy
from swodes.table.rolls.skills import roller_of
from swodes.table.ships import attempts, damage, jobs, stations
from swodes.table.ships.damage import FREE, Price
from swodes.table.ships.records import Attempt, RolledLoss, Task


@dataclass(frozen=True)
class _Work:
    """What an attempt is to be, before its difficulty is known."""

    task: Task
    roller: FighterState
    vehicle: FighterState
    skill: str
    headline: str
    part: str = ""


@players_too
def take_station(act: Action, member_id: str, ship_id: str, station: str) -> None:
    """Seats a character in one of the party's vehicles, or with no station gives her seat up."""
    act.must_run(member_id)
    character, ship = act.character(member_id), act.get(Member, ship_id)
    if not (ship and ship.party and ship.vehicle):
        raise OutOfDate("That vehicle is no longer the party's.")
    if not act.member(member_id).party:
        raise SwodesError(f"{character.name} is not in the party, so can board only in an encounter.")
    if station and station not in ships.STATIONS:
        raise SwodesError(f"{quoted(station)} is not a seat. Choose one of: {', '.join(ships.STATIONS)}.")
    if station == "pilot":
        _require_free_helm(act, ship_id)
    kept = stations.kept_crew(act, ship_id).get(member_id, "")
    for encounter_id in act.all(Encounter):
        encounters.follow_station(act, encounter_id, member_id, ship_id, kept, station)
    stations.keep_station(act, ship_id, member_id, station)
    does = f"takes the {station} seat in" if station else "leaves"
    act.label = f"{character.name} {does} {ship.name}"
    act.log(f"{act.label}.")


@players_too
@of_the_moment
def work_shields(act: Action, member_id: str, up: bool, options: RollOptions = PLAIN) -> None:
    """Lowers or raises the shields of the vehicle that she is aboard. A house rule makes raising a roll."""
    operator, vehicle = _at_station(act, member_id, "shields")
    _require_shields_to_change(vehicle, up)
    if not (up and act.rules.shields_roll):
        _set_shields(act, vehicle, up)
        return
    skill = ships.shields_skill(vehicle.combatant.vehicle)
    work = _Work("shields", operator, vehicle, skill, f"{operator.name} raises the shields of {vehicle.name}")
    options = _options_for(act, work, options)
    _attempt(act, work, (_difficulty(act, ships.SHIELDS_DIFFICULTY, options),), options)


def rule_shields(act: Action, vehicle_id: str, up: bool) -> None:
    """Lowers or raises any vehicle's shields, with no roll."""
    vehicle = damage.any_vehicle(act, vehicle_id)
    _require_shields_to_change(vehicle, up)
    _set_shields(act, vehicle, up)


@players_too
@of_the_moment
def jump(act: Action, member_id: str, options: RollOptions = PLAIN, *, in_haste: bool = False) -> None:
    """Rolls a jump to hyperspace for the ship that she is aboard. If she is called on, any seat will do."""
    is_called = bool(latest_call(act, member_id, ships.JUMP_SKILL))
    navigator, ship = _at_station(act, member_id, "navigator", from_any_seat=is_called)
    if refusal := ships.why_no_jump(ship.combatant):
        raise SwodesError(refusal)
    harm = ship.combatant.condition.damage
    backup = ", on its backup hyperdrive" if losses.HYPERDRIVE in harm.systems_out else ""
    headline = f"{navigator.name} plots a jump for {ship.name}{backup}"
    work = _Work("jump", navigator, ship, ships.JUMP_SKILL, headline)
    options = _options_for(act, work, options)
    route = _difficulty(act, ships.JUMP_DIFFICULTY, options)
    _attempt(act, work, ships.jump_difficulty(route, harm, in_haste=in_haste), options)


@players_too
@of_the_moment
def repair(
    act: Action, member_id: str, vehicle_id: str, key: str, options: RollOptions = PLAIN, price: Price = FREE
) -> None:
    """Rolls to repair one damaged part. A vehicle's own id as `member_id` stands for its own crew."""
    act.must_run(member_id)
    mechanic, vehicle = require_able(roller_of(act, member_id)), roster.of_key(act, vehicle_id)
    if not (vehicle and vehicle.is_vehicle and (act.seat.gm or roster.party_knows(act, vehicle))):
        raise OutOfDate(damage.NO_VEHICLE)
    if price.credits and not act.seat.gm:
        raise Forbidden("Only the GM can name a price.")
    if vehicle.combatant.gone:
        raise SwodesError(f"{vehicle.name} is destroyed, and past any repair roll.")
    part, skill = damage.require_damaged(vehicle, key), jobs.repair_skill(mechanic, vehicle, key)
    who = "Its own crew" if mechanic.id == vehicle.id else mechanic.name
    work = _Work("repair", mechanic, vehicle, skill, f"{who} works on {vehicle.name}: {part.name}", key)
    options = _options_for(act, work, options)
    usual = losses.repair_difficulty(vehicle.combatant.condition.damage)
    _attempt(act, work, (_difficulty(act, usual, options),), options)
    damage.charge(act, vehicle, price)


def roll_loss(act: Action, vehicle_id: str, table_id: str, options: RollOptions = PLAIN) -> None:
    """Rolls a table from the GM's books, and keeps its row for her to make the vehicle's loss."""
    vehicle = damage.any_vehicle(act, vehicle_id)
    act.put(vehicle.key, RolledLoss(table_id, roll_table(act, table_id, options)))


@players_too
def leave_attempt(act: Action, attempt_id: str) -> None:
    """Spends no more on an attempt. Only the GM can give up one that still waits for dice."""
    pending = attempts.find_roll(act, act.seat, attempt_id)
    if pending is None:
        raise OutOfDate("That roll is over.")
    if dice.waiting(pending.roll) and not act.seat.gm:
        raise Forbidden("Only the GM can cancel that roll.")
    act.label = f"Closed {pending.roll.who}'s {pending.roll.label.lower()}"
    act.delete(Attempt, attempt_id)


def _require_free_helm(act: Action, ship_id: str) -> None:
    """Keeps a player from turning out a pilot who is not hers and who can still fly."""
    ship = damage.any_vehicle(act, ship_id)
    kept = (key for key, station in stations.kept_crew(act, ship_id).items() if station == "pilot")
    pilot = roster.pilot_of(act, ship) if ship.record.encounter else roster.of_member(act, next(kept, ""))
    if pilot and not (pilot.is_vehicle or pilot.run_by(act.seat) or pilot.combatant.out):
        raise SwodesError(f"{pilot.name} is flying {ship.name}, and must take another seat first.")


def _at_station(
    act: Action, member_id: str, station: str, *, from_any_seat: bool = False
) -> tuple[FighterState, FighterState]:
    """Returns one who works this station, and her vehicle."""
    act.must_run(member_id)
    worker = require_able(roller_of(act, member_id))
    vehicle = roster.vehicle_of(act, worker)
    if vehicle is None or not (from_any_seat or station in roster.stations_worked(act, worker)):
        raise OutOfDate(f"{worker.name} is not in the {station} seat. Take it first.")
    if vehicle.combatant.gone:
        raise SwodesError(f"{vehicle.name} is destroyed.")
    return worker, vehicle


def _require_shields_to_change(vehicle: FighterState, up: bool) -> None:
    if vehicle.combatant.condition.shields_lowered != up:
        raise TooLate(f"The shields are {'up' if up else 'lowered'} already.")


def _set_shields(act: Action, vehicle: FighterState, up: bool) -> None:
    text = f"{vehicle.name} {'raises' if up else 'lowers'} its shields."
    act.log(text, secret=not roster.party_knows(act, vehicle))
    attempts.put_shields(act, vehicle, up=up)


def _options_for(act: Action, work: _Work, options: RollOptions) -> RollOptions:
    """Returns the options with their secrecy, and with the terms of the GM's call that this roll answers."""
    if options.difficulty is not None and not act.seat.gm:
        raise Forbidden("Only the GM can set that difficulty. Clear it from Next roll.")
    if options.against:
        raise SwodesError("That roll has a difficulty, so it cannot oppose another.")
    options, roller, vehicle = with_secrecy(act, options), work.roller, work.vehicle
    unseen = roller.hidden or vehicle.hidden or not (roller.party or roster.party_knows(act, vehicle))
    options = replace(options, secret=options.secret or unseen)
    is_free = options.difficulty is None and not options.secret
    if is_free and (call_id := latest_call(act, roller.key, work.skill)):
        return take_call(act, call_id, roller.key, options)
    return options


def _difficulty(act: Action, usual: str, options: RollOptions) -> Term:
    if options.difficulty is None:
        return Term(usual, act.rules.difficulties[usual])
    return Term("Set by the GM", options.difficulty)


def _attempt(act: Action, work: _Work, difficulty: Terms, options: RollOptions) -> None:
    """Rolls for the work. In a fight it is an action, unless a secret one by the party would show."""
    roller = with_force_point(act, work.roller) if options.force_point else work.roller
    _close_earlier_attempts(act, roller, secret=options.secret)
    situation = replace(situation_of(act, roller), modifiers=options.terms())
    rolled, faces = terms(roller.combatant, SkillRoll(work.skill), situation), options.faces or ()
    stress, label = options.is_stressed(act), titled(work.skill)
    roll = rolling.begin(act, roller, label, rolled, stress=stress, secret=options.secret, real=bool(faces))
    roll = replace(dice.with_faces(roll, faces), secret_difficulty=options.secret_difficulty)
    if roller.record.encounter and not (options.secret and roller.party):
        act.put(roller.id, after_actions(roller.turn, ends_turn=True))
    attempt = Attempt(
        task=work.task,
        roller=roller.key,
        vehicle=work.vehicle.key,
        headline=work.headline,
        difficulty=difficulty,
        roll=roll,
        part=work.part,
    )
    attempts.settle(act, act.new_id(), attempt)


def _close_earlier_attempts(act: Action, roller: FighterState, *, secret: bool) -> None:
    """Ends the chance to spend on her last attempt. Secret and open ones leave each other alone."""
    for attempt_id, attempt in act.all(Attempt).items():
        if attempt.roller == roller.key and attempt.roll.secret == secret:
            if dice.waiting(attempt.roll):
                raise SwodesError(f"{roller.name}'s last roll still waits for its dice.")
            act.delete(Attempt, attempt_id)
