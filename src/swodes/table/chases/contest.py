"""One round of a chase: its rolls, the gaps that they move, and their lines in the log."""

from dataclasses import replace

from swodes.rules import chases
from swodes.rules.chases import CAUGHT, GAPS, LOST, QUARRY
from swodes.rules.checks import titled
from swodes.rules.errors import SwodesError
from swodes.rules.weapons import RANGES
from swodes.table.chases import groups
from swodes.table.chases.groups import Group, Runner
from swodes.table.chases.records import Chase, ChaseRoll
from swodes.table.core import dice
from swodes.table.core.log import Entry, LoggedRoll
from swodes.table.core.pending import PendingRoll
from swodes.table.core.seat import Seat
from swodes.table.core.state import Action, State
from swodes.table.fight import rolling, roster
from swodes.table.fight.roster import FighterState


def still_running(state: State, everyone: list[Group]) -> list[tuple[Group, Runner]]:
    """Returns each pursuing group that has neither caught nor lost the quarry, with who rolls for it."""
    running = (group for group in groups.pursuers_in(everyone) if group.gap in RANGES)
    return [(group, runner) for group in running if (runner := groups.pursuing_runner(state, group))]


def roll_round(act: Action) -> None:
    """Rolls for the quarry and for each group that still pursues it. With no chase it does nothing."""
    if not (chase := groups.running_chase(act)):
        return
    groups.leave_stranded_behind(act)
    everyone = groups.groups_of(act)
    quarry, pursuers = groups.quarry_in(everyone), still_running(act, everyone)
    if not (quarry and pursuers):
        return
    # A roll against none but the hidden would tell the players that they are there.
    unseen = not groups.is_in_sight([*quarry, *(group for group, _ in pursuers)])
    fleeing = groups.fleeing_runner(act, quarry)
    if fleeing:
        name = fleeing.fighter.name
        act.add(
            ChaseRoll(fleeing.fighter.id, name, _begin(act, chase, fleeing, unseen), QUARRY, unseen=unseen)
        )
    for group, runner in pursuers:
        made = ChaseRoll(
            runner=runner.fighter.id,
            name=group.name,
            roll=_begin(act, chase, runner, unseen or group.hidden),
            gap=group.gap,
            group=group.ids,
            speed=(chases.speed_edge(runner.speed, fleeing.speed) or 0) if fleeing else 0,
            unopposed=fleeing is None,
            unseen=unseen or group.hidden,
        )
        act.add(made)
    _settle(act)


def require_all_dice(state: State) -> None:
    for made in state.all(ChaseRoll).values():
        if dice.waiting(made.roll):
            raise SwodesError(f"{made.roll.who}'s roll in the chase still waits for dice. Settle that first.")


def find_roll(state: State, seat: Seat, roll_id: str, slot: str = "") -> PendingRoll | None:
    """Returns one of this round's rolls, if the seat runs its roller and may know of it."""
    made = state.get(ChaseRoll, roll_id)
    runner = roster.present(state, made.runner) if made else None
    if not (made and runner and runner.run_by(seat) and (seat.gm or not (made.unseen or made.roll.secret))):
        return None

    def put(act: Action, roll: LoggedRoll) -> None:
        act.put(roll_id, replace(made, roll=dice.against(roll, roll.difficulty, act.rules)))
        _settle(act)

    # Points that left a player's sheet would give an unseen roll away.
    payer = None if (made.unseen and runner.party) or not _still_counts(state, made) else runner
    return PendingRoll(made.roll, put, payer, state.rules.spend_limit)


def _still_counts(state: State, made: ChaseRoll) -> bool:
    """Says whether a new total could move a gap. It cannot once the gap has been set in another way."""
    if made.gap != QUARRY:
        return bool(_unmoved(state, made))
    rivals = (one for one in state.all(ChaseRoll).values() if one.gap != QUARRY and one.unseen == made.unseen)
    return any(_unmoved(state, rival) for rival in rivals)


def _unmoved(state: State, made: ChaseRoll) -> list[FighterState]:
    """Returns those of a group who are still where its roll found them or put them."""
    fighters = filter(None, (roster.present(state, fighter_id) for fighter_id in made.group))
    return [one for one in fighters if one.record.gap == (made.gap_after or made.gap)]


def quarry_roll(state: State) -> ChaseRoll | None:
    return next((made for made in state.all(ChaseRoll).values() if made.gap == QUARRY), None)


def result_words(made: ChaseRoll, quarry: ChaseRoll | None, *, gm: bool) -> str:
    """Returns what a pursuer's roll did and, as far as may be told, why. It follows the group's name."""
    step = GAPS.index(made.gap_after) - GAPS.index(made.gap)
    verb = "holds at" if step == 0 else "closes to" if step < 0 else "falls back to"
    endings = {CAUGHT: "catches the quarry", LOST: "loses the quarry"}
    result, reason = endings.get(made.gap_after, f"{verb} {made.gap_after} range"), ""
    if quarry and (gm or not (made.roll.secret or quarry.roll.secret)):
        reason = _reason(made, quarry, gm=gm)
    return f"{result}: {reason}" if reason else result


def _reason(made: ChaseRoll, quarry: ChaseRoll, *, gm: bool) -> str:
    if not gm and (made.roll.secret_difficulty or quarry.roll.secret_difficulty):
        return ""
    if made.missed or quarry.missed:
        who = (
            "both miss"
            if made.missed and quarry.missed
            else "it misses"
            if made.missed
            else "the quarry misses"
        )
        return f"{who} the terrain's difficulty"
    return f"{_with_speed(made.roll.total, made.speed)} against {_with_speed(quarry.roll.total, -made.speed)}"


def _with_speed(rolled: int, speed: int) -> str:
    return f"{rolled} + {speed} for speed" if speed > 0 else str(rolled)


def _begin(act: Action, chase: Chase, runner: Runner, unseen: bool) -> LoggedRoll:
    secret = unseen or rolling.rolls_in_secret(act, runner.fighter, chosen=False)
    label = titled(runner.skill)
    roll = rolling.begin(act, runner.fighter, label, runner.terms, stress=act.stress, secret=secret)
    roll = replace(roll, secret_difficulty=act.secrecy.difficulties and chase.terrain is not None)
    return dice.against(roll, chase.terrain, act.rules)


def _settle(act: Action) -> None:
    """Moves each gap as the dice so far allow, and brings the log into line."""
    quarry = quarry_roll(act)
    for roll_id, made in act.all(ChaseRoll).items():
        if dice.waiting(made.roll):
            continue
        if made.gap != QUARRY and (made.unopposed or (quarry and not dice.waiting(quarry.roll))):
            made = _moved(act, made, quarry)
        entry_id = made.entry or act.new_id()
        act.put(entry_id, _entry_for(made, quarry))
        act.put(roll_id, replace(made, entry=entry_id))


def _moved(act: Action, made: ChaseRoll, quarry: ChaseRoll | None) -> ChaseRoll:
    """Moves a group to where its roll now puts it. Whoever has been moved by hand since stays there."""
    lead = made.roll.total + made.speed - (quarry.roll.total if quarry else 0)
    gap = chases.gap_after(
        made.gap, lead, pursuer_missed=made.missed, quarry_missed=not quarry or quarry.missed
    )
    groups.put_gap(act, _unmoved(act, made), gap)
    return replace(made, gap_after=gap)


def _entry_for(made: ChaseRoll, quarry: ChaseRoll | None) -> Entry:
    if not made.gap_after:
        return Entry("", (made.roll,), secret=made.unseen or made.roll.secret, in_fight=True)
    whole, told = (f"{made.name} {result_words(made, quarry, gm=gm)}." for gm in (True, False))
    if made.unseen:
        return Entry(whole, (made.roll,), secret=True, in_fight=True)
    return Entry(told, (made.roll,), gm_text="" if told == whole else whole, in_fight=True)
