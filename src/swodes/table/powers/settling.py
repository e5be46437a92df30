"""Carrying the use of a power on as its rolls change: its result, its line in the log, and keeping it up."""

from dataclasses import replace

from swodes.rules.checks import titled
from swodes.rules.combat.condition import KeptPower
from swodes.rules.powers import is_lightsaber_combat, power_key
from swodes.rules.weapons import is_lightsaber
from swodes.table.core import dice
from swodes.table.core.log import Entry, LoggedRoll
from swodes.table.core.pending import PendingRoll
from swodes.table.core.seat import Seat
from swodes.table.core.state import Action, State
from swodes.table.fight import attack_options, roster
from swodes.table.fight.records import Fight
from swodes.table.fight.roster import FighterState
from swodes.table.powers.records import PowerResult, PowerStep, PowerUse


def find_use(state: State, seat: Seat, use_id: str) -> tuple[PowerUse, FighterState] | None:
    """Returns a use and its user, if the seat runs that user and may know of it."""
    use = state.get(PowerUse, use_id)
    user = roster.of_key(state, use.user) if use and (seat.gm or not use.secret) else None
    return (use, user) if use and user and user.run_by(seat) else None


def find_roll(state: State, seat: Seat, use_id: str, slot: str) -> PendingRoll | None:
    """Returns the roll of one step, named by its place, until the GM rules on the result."""
    found = find_use(state, seat, use_id)
    if found is None:
        return None
    use, user = found
    if use.ruled or slot not in map(str, range(len(use.rolls))):
        return None
    place = int(slot)

    def put(act: Action, roll: LoggedRoll) -> None:
        settle(act, use_id, with_step(use, place, replace(use.steps[place], roll=roll)), user)

    return PendingRoll(use.rolls[place], put, user, state.rules.spend_limit)


def close_uses(act: Action, user_key: str, name: str = "") -> None:
    """Keeps the user's earlier uses of a power, or of any power, from putting it up again."""
    for use_id, use in act.all(PowerUse).items():
        if use.user == user_key and name in ("", use.name):
            if use.open:
                act.put(use_id, replace(use, kept_up=False))
            else:
                act.delete(PowerUse, use_id)


def settle(act: Action, use_id: str, use: PowerUse, user: FighterState, ruling: PowerResult = "") -> None:
    """Judge the rolls, put the power up or take it down as its result changes, and store and log the use."""
    for place, step in enumerate(use.steps):
        if step.roll and step.difficulty is not None:
            roll = dice.against(step.roll, step.difficulty, act.rules)
            use = with_step(
                use, place, replace(step, roll=replace(roll, secret_difficulty=use.secret_difficulty))
            )
    result = ruling or _result_of(use)
    if use.kept_up and (result == "works") != (use.result == "works"):
        fight = act.get(Fight)
        kept = KeptPower(use.name, len(use.steps), bool(fight and fight.round == use.round), use.secret)
        set_kept(act, user, use.name, kept if result == "works" else None)
    use = replace(use, result=result, ruled=bool(ruling))
    entry = _entry_for(use, user)
    if use.entry:
        act.put(use.entry, entry)
    act.put(use_id, use if use.entry else replace(use, entry=act.add(entry)))


def _result_of(use: PowerUse) -> PowerResult:
    outcomes = [step.roll and step.roll.outcome for step in use.steps]
    if all(outcome == "success" for outcome in outcomes):
        return "works"
    failed = any(outcome in ("failure", "fumble") for outcome in outcomes)
    # An early failure would tell a player which side of a secret difficulty that roll fell.
    return "fails" if failed and (all(outcomes) or not use.secret_difficulty) else ""


def _entry_for(use: PowerUse, user: FighterState) -> Entry:
    works = "It works, and is kept up." if use.kept_up else "It works."
    result = {"works": works, "fails": "It fails.", "": ""}[use.result]
    public = [f"{user.name} uses {use.name}.", "" if use.secret_difficulty else result]
    # A book may go on to say what modifies its one difficulty, and only the GM can apply that.
    caveats = [f"{titled(step.skill)}: {step.text}" for step in use.steps if _has_caveat(step)]
    private = [result if use.secret_difficulty else "", *use.warnings, *caveats]
    return Entry(
        " ".join(filter(None, public)),
        tuple(roll for roll in use.rolls if not dice.waiting(roll)),
        use.secret,
        " ".join(filter(None, private)),
        in_fight=True,
    )


def _has_caveat(step: PowerStep) -> bool:
    """Whether the book's words are longer than the name of a difficulty."""
    return step.difficulty is not None and len(step.text.split()) > 2


def set_kept(act: Action, user: FighterState, name: str, kept: KeptPower | None) -> None:
    condition = user.combatant.condition
    others = tuple(power for power in condition.powers if power_key(power.name) != power_key(name))
    roster.put_condition(act, user, replace(condition, powers=(*others, kept) if kept else others))
    if kept and is_lightsaber_combat(name) and user.record.encounter:
        blade = next((one for one in attack_options.options_of(act, user) if is_lightsaber(one.weapon)), None)
        if blade:
            roster.change(act, user, weapon=blade.key, stun=False)


def with_step(use: PowerUse, place: int, step: PowerStep) -> PowerUse:
    return replace(use, steps=(*use.steps[:place], step, *use.steps[place + 1 :]))
