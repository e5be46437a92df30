"""Commands for Force powers, in a fight or outside one: rolling, settling, keeping up and dropping.

A user is named by a fighter's id or by a member's.
"""

from collections.abc import Sequence
from dataclasses import replace

from swodes.rules.character import Character, Power, PowerRoll
from swodes.rules.checks import titled
from swodes.rules.combat import terms
from swodes.rules.combat.condition import KeptPower
from swodes.rules.errors import OutOfDate, SwodesError
from swodes.rules.powers import (
    LIGHTSABER_COMBAT,
    difficulty_of,
    is_lightsaber_combat,
    missing_requirements,
    power_key,
    powers_of,
)
from swodes.rules.weapons import is_lightsaber
from swodes.table.core.log import Entry, LoggedRoll
from swodes.table.core.state import Action, Forbidden, State, players_too
from swodes.table.fight import attack_options, dice, member_status, results, roster
from swodes.table.fight.actions import after_actions
from swodes.table.fight.records import Fight
from swodes.table.fight.roster import FighterState
from swodes.table.powers.records import PowerResult, PowerStep, PowerUse
from swodes.table.powers.view import book_powers, find_user
from swodes.table.rolls.commands import PLAIN, RollOptions, with_secrecy
from swodes.table.rolls.logged_rolls import use_force_point

_OVER = "That use of a power is over."


@players_too
def use_power(
    act: Action,
    user_id: str,
    power_id: str,
    options: RollOptions = PLAIN,
    *,
    slowly: bool = False,
    skills: Sequence[str] = (),
) -> str:
    """Make a power's rolls, each an action, and return the id of the use.

    `slowly` makes one roll a round. `skills` are those to roll for a power that names none.
    """
    user = _own_user(act, user_id)
    power, known = _power(act, user, power_id)
    if not power.rolls:
        power = replace(power, rolls=tuple(map(PowerRoll, dict.fromkeys(skills))))
    return _use(act, user_id, power, known, options, slowly)


@players_too
def set_lightsaber_combat(act: Action, user_id: str, on: bool) -> None:
    """Roll for lightsaber combat, or drop it."""
    user = _own_user(act, user_id)
    if not on:
        for kept in user.combatant.condition.powers:
            if is_lightsaber_combat(kept.name):
                drop_power(act, user_id, kept.name)
    elif not user.combatant.lightsaber_combat:
        known = list(_powers(act, user).values())
        power = next((one for one in known if is_lightsaber_combat(one.name)), LIGHTSABER_COMBAT)
        _use(act, user_id, power, known, PLAIN, slowly=False)


@players_too
def roll_next(act: Action, use_id: str) -> None:
    """Make the next roll of a power that is rolled one a round."""
    use, user = _own_use(act, use_id)
    if not use.next_skill or any(map(dice.waiting, use.rolls)):
        raise OutOfDate(_OVER)
    act.label = f"{user.name} goes on with {use.name}"
    _settle(act, use_id, _roll(act, use, user, PLAIN, slowly=True), user)


@players_too
def give_faces(act: Action, use_id: str, step: int, faces: Sequence[int] | None) -> None:
    """Give real dice to a roll that waits for them. With None, the server rolls what is left."""
    use, user = _own_use(act, use_id)
    roll = _roll_at(use, step)
    if use.ruled or not dice.waiting(roll):
        raise OutOfDate("That roll is over.")
    act.label = f"Dice for {user.name}'s {use.name}"
    roll = dice.rolled(act, roll) if faces is None else dice.with_faces(roll, faces)
    _settle(act, use_id, _with_step(use, step, replace(use.steps[step], roll=roll)), user)


@players_too
def spend(act: Action, use_id: str, step: int) -> None:
    use, user = _own_use(act, use_id)
    roll = _roll_at(use, step)
    if refusal := _OVER if use.ruled else results.why_not_pay(act, user, roll):
        raise SwodesError(refusal)
    raised = replace(use.steps[step], roll=results.pay_for_roll(act, user, roll))
    _settle(act, use_id, _with_step(use, step, raised), user)


def set_difficulty(act: Action, use_id: str, step: int, difficulty: int) -> None:
    """Pick the difficulty of one roll, or change the book's."""
    use, user = _own_use(act, use_id)
    _roll_at(use, step)
    secret = use.secret_difficulty or with_secrecy(act, PLAIN).secret_difficulty
    use = _with_step(use, step, replace(use.steps[step], difficulty=difficulty))
    act.label = f"Set a difficulty for {user.name}'s {use.name}"
    _settle(act, use_id, replace(use, ruled=False, secret_difficulty=secret), user)


def rule(act: Action, use_id: str, works: bool) -> None:
    """Say that the power works or fails, whatever its rolls."""
    use, user = _own_use(act, use_id)
    act.label = f"Ruled that {user.name}'s {use.name} {'works' if works else 'fails'}"
    _settle(act, use_id, use, user, "works" if works else "fails")


@players_too
def dismiss(act: Action, use_id: str) -> None:
    """Let a use stand as it is, or give up one that is unfinished."""
    use, user = _own_use(act, use_id)
    if use.open:
        _settle(act, use_id, use, user, "fails")
    act.delete(PowerUse, use_id)
    act.label = f"Closed {user.name}'s {use.name}"


def keep_up(act: Action, user_id: str, power_id: str) -> None:
    """Put a power up with no roll."""
    user = _own_user(act, user_id)
    power, _ = _power(act, user, power_id)
    secret = _is_secret(act, user_id, user, with_secrecy(act, PLAIN))
    _set_kept(act, user, power.name, KeptPower(power.name, max(1, len(power.rolls)), secret=secret))
    act.log(f"{user.name} keeps {power.name} up.", secret=secret)


@players_too
def drop_power(act: Action, user_id: str, name: str) -> None:
    user = _own_user(act, user_id)
    kept = _kept(user, name)
    if kept is None:
        raise OutOfDate(f"{user.name} is not keeping that power up.")
    _set_kept(act, user, kept.name, None)
    close_uses(act, user.key, kept.name)
    secret = not user.party and (kept.secret or _is_secret(act, user_id, user, PLAIN))
    act.log(f"{user.name} drops {kept.name}.", secret=secret)


def close_uses(act: Action, user_key: str, name: str = "") -> None:
    """Keeps the user's earlier uses of a power, or of any power, from putting it up again."""
    for use_id, use in act.all(PowerUse).items():
        if use.user == user_key and name in ("", use.name):
            if use.open:
                act.put(use_id, replace(use, kept_up=False))
            else:
                act.delete(PowerUse, use_id)


def _use(
    act: Action, user_id: str, power: Power, known: Sequence[Power], options: RollOptions, slowly: bool
) -> str:
    user, options = _own_user(act, user_id), with_secrecy(act, options)
    if user.combatant.gone:  # some powers are meant for the badly hurt, so only death stops one
        raise SwodesError(user.cannot_act)
    if _kept(user, power.name):
        raise OutOfDate(f"{user.name} is keeping {power.name} up already.")
    if not power.rolls:
        raise SwodesError(f"Choose the skills to roll for {power.name}.")
    if options.against or (options.difficulty is not None and not act.seat.gm):
        raise SwodesError("A power's difficulty is the book's, or one that the GM picks.")
    if options.force_point and not user.combatant.force_point:
        if user.record.encounter:
            results.force_point(act, user.id)
        else:
            use_force_point(act, user.key)
        user = _own_user(act, user_id)
    for old_id, old in act.all(PowerUse).items():
        if old.user == user.key and not old.open:
            act.delete(PowerUse, old_id)
    close_uses(act, user.key, power.name)
    steps = [
        PowerStep(one.skill, one.text, difficulty_of(one, act.rules.difficulties)) for one in power.rolls
    ]
    if options.difficulty is not None:  # it serves where the book gives none, or else for every roll
        chosen = [step for step in steps if step.difficulty is None] or steps
        steps = [replace(step, difficulty=options.difficulty) if step in chosen else step for step in steps]
    missing = ", ".join(missing_requirements(power, known))
    use = PowerUse(
        user.key,
        power.name,
        tuple(steps),
        power.kept_up,
        tuple(filter(None, (missing and f"Requires {missing}: not on the sheet.", power.dark_side))),
        _is_secret(act, user_id, user, options),
        options.secret_difficulty and options.difficulty is not None,
    )
    use_id, act.label = act.new_id(), f"{user.name} uses {power.name}"
    _settle(act, use_id, _roll(act, use, user, options, slowly=slowly), user)
    return use_id


def _roll(act: Action, use: PowerUse, user: FighterState, options: RollOptions, *, slowly: bool) -> PowerUse:
    """Start the rolls that are due now, and count them in the user's turn."""
    fight = act.get(Fight) if user.record.encounter else None
    due = range(len(use.rolls), len(use.steps))
    if fight:
        due = due[:1] if slowly else due
        # A power that stays up is there to be used, so the turn does not pass with its rolls.
        turn = after_actions(user.turn, len(due), ends_turn=slowly or not use.kept_up)
        act.put(user.id, turn)
    penalty = terms.penalty(user.combatant.condition, turn.declared if fight else 1 if slowly else len(due))
    stress, faces = act.stress if options.stress is None else options.stress, list(options.faces or ())
    for place in due:
        step = use.steps[place]
        rolled = (*terms.skill_terms(user.combatant, step.skill), *penalty, *options.terms())
        roll = dice.begin(act, user, titled(step.skill), rolled, stress=stress, real=bool(options.faces))
        while faces and dice.waiting(roll):
            roll = dice.with_faces(roll, [faces.pop(0)])
        use = _with_step(use, place, replace(step, roll=roll))
    if faces:
        raise SwodesError("Too many dice: the rolls are over.")
    return replace(use, round=fight.round if fight else 0)


def _settle(act: Action, use_id: str, use: PowerUse, user: FighterState, ruling: PowerResult = "") -> None:
    """Judge the rolls, put the power up or take it down as its result changes, and store and log the use."""
    for place, step in enumerate(use.steps):
        if step.roll and step.difficulty is not None:
            roll = dice.against(step.roll, step.difficulty, act.rules)
            use = _with_step(
                use, place, replace(step, roll=replace(roll, secret_difficulty=use.secret_difficulty))
            )
    result = ruling or _result_of(use)
    if use.kept_up and (result == "works") != (use.result == "works"):
        fight = act.get(Fight)
        kept = KeptPower(use.name, len(use.steps), bool(fight and fight.round == use.round), use.secret)
        _set_kept(act, user, use.name, kept if result == "works" else None)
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


def _set_kept(act: Action, user: FighterState, name: str, kept: KeptPower | None) -> None:
    condition = user.combatant.condition
    others = tuple(power for power in condition.powers if power_key(power.name) != power_key(name))
    roster.put_condition(act, user, replace(condition, powers=(*others, kept) if kept else others))
    if kept and is_lightsaber_combat(name) and user.record.encounter:
        blade = next((one for one in attack_options.options_of(act, user) if is_lightsaber(one.weapon)), None)
        if blade:
            roster.change(act, user, weapon=blade.key, stun=False)


def _kept(user: FighterState, name: str) -> KeptPower | None:
    return next(
        (one for one in user.combatant.condition.powers if power_key(one.name) == power_key(name)), None
    )


def _is_secret(state: State, user_id: str, user: FighterState, options: RollOptions) -> bool:
    """Whether the players must not see the use. From a sheet it is as secret as that sheet's other rolls."""
    from_sheet = user_id == user.record.member
    return options.secret or user.hidden or (from_sheet and member_status.is_hiding(state, user_id))


def _with_step(use: PowerUse, place: int, step: PowerStep) -> PowerUse:
    return replace(use, steps=(*use.steps[:place], step, *use.steps[place + 1 :]))


def _roll_at(use: PowerUse, step: int) -> LoggedRoll:
    if not 0 <= step < len(use.rolls):
        raise SwodesError("There is no such roll.")
    return use.rolls[step]


def _powers(state: State, user: FighterState) -> dict[str, Power]:
    sheet = user.combatant.sheet
    if not isinstance(sheet, Character):
        raise SwodesError(f"{user.name} is a vehicle, and has no powers.")
    return powers_of(sheet, book_powers(state, party=user.party))


def _power(state: State, user: FighterState, power_id: str) -> tuple[Power, list[Power]]:
    """One of the user's powers, and all of them."""
    powers = _powers(state, user)
    if power_id not in powers:
        raise OutOfDate(f"That power is no longer on {user.name}'s sheet.")
    return powers[power_id], list(powers.values())


def _own_user(act: Action, user_id: str) -> FighterState:
    user = find_user(act, user_id)
    if user and user.run_by(act.seat):
        return user
    raise OutOfDate(roster.GONE) if act.seat.gm else Forbidden("That is not your character.")


def _own_use(act: Action, use_id: str) -> tuple[PowerUse, FighterState]:
    use = act.get(PowerUse, use_id)
    user = find_user(act, use.user) if use and (act.seat.gm or not use.secret) else None
    if use and user and user.run_by(act.seat):
        return use, user
    raise OutOfDate(_OVER) if act.seat.gm else Forbidden("That use of a power is over, or is not yours.")
