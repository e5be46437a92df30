"""Putting a roll in the log, alone or against another, and keeping it right there as it changes."""

from collections.abc import Sequence
from dataclasses import replace

from swodes.rules.difficulty import hardest_beaten
from swodes.rules.errors import SwodesError
from swodes.rules.house import HouseRules
from swodes.rules.opposed import verdict
from swodes.table.core import dice
from swodes.table.core.log import Entry, LoggedRoll
from swodes.table.core.pending import PendingRoll
from swodes.table.core.seat import Seat
from swodes.table.core.state import Action, State
from swodes.table.fight import roster
from swodes.table.rolls.records import WaitingRoll

MOST_GM_TEXT = 200


def log_roll(act: Action, roll: LoggedRoll, against: str = "", gm_text: str = "") -> str:
    """Logs a roll, or keeps it waiting if it needs real dice, and returns the id of either record."""
    if against:
        _opposed_roll(act, against)
    if dice.waiting(roll):
        act.label = f"{roll.who}'s {roll.label.lower()} waits for dice"
        return act.add(WaitingRoll(roll, act.seat.id, against, gm_text[:MOST_GM_TEXT]))
    roll = _judged(roll, act.rules)
    if against:
        return _log_contest(act, against, roll, gm_text[:MOST_GM_TEXT])
    return act.log("", roll, gm_text=gm_text[:MOST_GM_TEXT])


def find_waiting_roll(state: State, seat: Seat, roll_id: str, slot: str) -> PendingRoll | None:
    waiting = state.get(WaitingRoll, roll_id)
    if not (waiting and (seat.gm or waiting.is_shown_to(seat))):
        return None

    def put(act: Action, roll: LoggedRoll) -> None:
        if dice.waiting(roll):
            act.put(roll_id, replace(waiting, roll=roll))
            return
        act.delete(WaitingRoll, roll_id)
        # The roll that it was to oppose may have been undone or made secret meanwhile.
        against = waiting.against if _seen_ranks(act, act.seat, waiting.against) else ""
        log_roll(act, roll, against, waiting.gm_text)

    return PendingRoll(waiting.roll, put)


def find_logged_roll(state: State, seat: Seat, entry_id: str, slot: str) -> PendingRoll | None:
    """Returns a roll of the log, named by its place among those of the entry that the seat can see."""
    entry, ranks = state.get(Entry, entry_id), _seen_ranks(state, seat, entry_id)
    # A fight would not follow a change that was made here.
    if not entry or entry.in_fight or entry.text or slot not in map(str, range(len(ranks))):
        return None
    rank = ranks[int(slot)]
    rolls = [replace(roll, secret=roll.secret or entry.secret) for roll in entry.throws]
    if not (seat.gm or seat.runs(rolls[rank].member)):
        return None

    def put(act: Action, roll: LoggedRoll) -> None:
        changed = [*rolls[:rank], _judged(roll, act.rules), *rolls[rank + 1 :]]
        act.put(
            entry_id, _with_rolls(act, replace(entry, secret=all(one.secret for one in changed)), changed)
        )
        if rank == 0:
            _share_first_roll(act, entry_id)

    return PendingRoll(rolls[rank], put, roster.of_key(state, rolls[rank].member), rolls[rank].spend_limit)


def _judged(roll: LoggedRoll, rules: HouseRules) -> LoggedRoll:
    """Returns the roll with its outcome, and with the hardest named difficulty that it beats."""
    if roll.sides != 10:
        return roll
    beats = hardest_beaten(roll.total, rules.difficulties)
    return replace(dice.against(roll, roll.difficulty, rules), beats=beats)


def _seen_ranks(state: State, seat: Seat, entry_id: str) -> list[int]:
    """Returns the places of those of an entry's rolls that the seat can see."""
    entry = state.get(Entry, entry_id) if entry_id else None
    rolls = enumerate(entry.throws if entry else ())
    return [rank for rank, roll in rolls if entry and (seat.gm or not (entry.secret or roll.secret))]


def _opposed_roll(act: Action, entry_id: str) -> tuple[Entry, LoggedRoll]:
    entry, ranks = act.get(Entry, entry_id), _seen_ranks(act, act.seat, entry_id)
    if not (entry and ranks):
        raise SwodesError("That roll is no longer in the log.")
    roll = entry.throws[ranks[0]]
    if ranks[1:] or roll.sides != 10:
        raise SwodesError("That roll cannot be opposed: choose a single roll of a skill or level.")
    return entry, replace(roll, secret=entry.secret or roll.secret)


def _log_contest(act: Action, against: str, roll: LoggedRoll, gm_text: str) -> str:
    entry, first = _opposed_roll(act, against)
    if roll.secret and not first.secret:
        # The open roll stays just as it is, so nothing tells the players that it was opposed.
        first = replace(first, secret=True, member="")
    else:
        # The contest is where points are spent from now on, so that they are spent once.
        entry = replace(entry, throws=tuple(replace(old, member="") for old in entry.throws))
    opposes = against if len(entry.throws) == 1 and not entry.in_fight else ""
    contest = act.record(_with_rolls(act, Entry(gm_text=gm_text, opposes=opposes), [first, roll]))
    act.put(against, replace(entry, contests=(*entry.contests, contest)) if opposes else entry)
    return contest


def _share_first_roll(act: Action, entry_id: str) -> None:
    """Gives a roll's new total to each contest that it stands in, and so to each verdict."""
    changed = act.get(Entry, entry_id)
    source_id = (changed and changed.opposes) or entry_id
    source = act.get(Entry, source_id)
    if not (changed and source):
        return
    new = changed.throws[0]
    if new.secret and source_id != entry_id and not (source.secret or source.throws[0].secret):
        return  # a ruling on the secret copy of an open roll must not show in the open
    for other_id in (source_id, *source.contests):
        if other_id != entry_id and (other := act.get(Entry, other_id)):
            first = _judged(
                replace(dice.with_terms(other.throws[0], new.terms), spends=new.spends), act.rules
            )
            act.put(other_id, _with_rolls(act, other, [first, *other.throws[1:]]))


def _with_rolls(act: Action, entry: Entry, rolls: Sequence[LoggedRoll]) -> Entry:
    won = verdict(rolls[0].total, rolls[1].total, act.rules.ties) if len(rolls) == 2 else None
    return replace(entry, throws=tuple(rolls), verdict=won)
