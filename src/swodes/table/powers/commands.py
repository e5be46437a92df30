"""Commands for Force powers: rolling, ruling, keeping up, dropping and the dark side.

A user is named by a fighter's id or by a member's.
"""

from collections.abc import Sequence
from dataclasses import replace

from swodes.rules.amounts import Amount
from swodes.rules.character import Character, Power, PowerRoll
from swodes.rules.checks import titled
from swodes.rules.combat.condition import KeptPower
from swodes.rules.dice import DiceCode
from swodes.rules.errors import OutOfDate, SwodesError
from swodes.rules.powers import (
    difficulty_of,
    missing_requirements,
    power_key,
    powers_of,
)
from swodes.rules.purposes import SkillRoll
from swodes.rules.terms import terms
from swodes.table.core import dice
from swodes.table.core.log import Entry
from swodes.table.core.moments import of_the_moment
from swodes.table.core.state import Action, Forbidden, State, players_too
from swodes.table.fight import member_status, rolling, roster
from swodes.table.fight.actions import after_actions
from swodes.table.fight.attack_options import situation_of
from swodes.table.fight.force_points import with_force_point
from swodes.table.fight.records import Fight
from swodes.table.fight.roster import FighterState
from swodes.table.members.editing import put_valid_sheet, take_row, way_back
from swodes.table.powers.records import DarkSideOffer, PowerStep, PowerUse
from swodes.table.powers.settling import close_uses, find_use, set_kept, settle, with_step
from swodes.table.powers.view import book_powers
from swodes.table.rolls.commands import roll_random_amount
from swodes.table.rolls.options import PLAIN, RollOptions, with_secrecy

_OVER = "That use of a power is over."
_DARK_SIDE_ROLL = Amount(DiceCode(1))


@players_too
@of_the_moment
def use_power(
    act: Action,
    user_id: str,
    power_id: str,
    options: RollOptions = PLAIN,
    *,
    slowly: bool = False,
    skills: Sequence[str] = (),
) -> str:
    """Makes a power's rolls, each an action, and returns the id of the use.

    `slowly` makes one roll a round. `skills` are those to roll for a power that names none.
    """
    user, options = _own_user(act, user_id), with_secrecy(act, options)
    power, known = _power(act, user, power_id)
    if not power.rolls:
        power = replace(power, rolls=tuple(map(PowerRoll, dict.fromkeys(skills))))
    _require_usable(act, user, power, options)
    if options.force_point:
        user = with_force_point(act, user)
    for old_id, old in act.all(PowerUse).items():
        if old.user == user.key and not old.open:
            act.delete(PowerUse, old_id)
    close_uses(act, user.key, power.name)
    missing = ", ".join(missing_requirements(power, known))
    use = PowerUse(
        user=user.key,
        name=power.name,
        steps=_steps(act, power, options.difficulty),
        kept_up=power.kept_up,
        warnings=tuple(filter(None, (missing and f"Requires {missing}: not on the sheet.", power.dark_side))),
        secret=_is_secret(act, user_id, user, options),
        secret_difficulty=options.secret_difficulty,
    )
    use_id, act.label = act.new_id(), f"{user.name} uses {power.name}"
    settle(act, use_id, _roll(act, use, user, options, slowly=slowly), user)
    if power.dark_side and user.party:
        act.add(DarkSideOffer(user.record.member, power.name, power.dark_side, use.secret))
    return use_id


@players_too
@of_the_moment
def roll_next(act: Action, use_id: str) -> None:
    """Make the next roll of a power that is rolled one a round."""
    use, user = _own_use(act, use_id)
    if not use.next_skill or any(map(dice.waiting, use.rolls)):
        raise OutOfDate(_OVER)
    act.label = f"{user.name} goes on with {use.name}"
    settle(act, use_id, _roll(act, use, user, PLAIN, slowly=True), user)


def set_difficulty(act: Action, use_id: str, step: int, difficulty: int) -> None:
    """Pick the difficulty of one roll, or change the book's."""
    use, user = _own_use(act, use_id)
    if not 0 <= step < len(use.rolls):
        raise SwodesError("There is no such roll.")
    secret = use.secret_difficulty or act.secrecy.difficulties
    use = with_step(use, step, replace(use.steps[step], difficulty=difficulty))
    act.label = f"Set a difficulty for {user.name}'s {use.name}"
    settle(act, use_id, replace(use, ruled=False, secret_difficulty=secret), user)


def rule(act: Action, use_id: str, works: bool) -> None:
    """Say that the power works or fails, whatever its rolls."""
    use, user = _own_use(act, use_id)
    act.label = f"Ruled that {user.name}'s {use.name} {'works' if works else 'fails'}"
    settle(act, use_id, use, user, "works" if works else "fails")


@players_too
def dismiss(act: Action, use_id: str) -> None:
    """Let a use stand as it is, or give up one that is unfinished."""
    use, user = _own_use(act, use_id)
    if use.open:
        settle(act, use_id, use, user, "fails")
    act.delete(PowerUse, use_id)
    act.label = f"Closed {user.name}'s {use.name}"


def keep_up(act: Action, user_id: str, power_id: str) -> None:
    """Put a power up with no roll."""
    user = _own_user(act, user_id)
    power, _ = _power(act, user, power_id)
    secret = _is_secret(act, user_id, user, with_secrecy(act, PLAIN))
    set_kept(act, user, power.name, KeptPower(power.name, max(1, len(power.rolls)), secret=secret))
    act.log(f"{user.name} keeps {power.name} up.", secret=secret)


@players_too
@of_the_moment
def drop_power(act: Action, user_id: str, name: str) -> None:
    user = _own_user(act, user_id)
    kept = _kept(user, name)
    if kept is None:
        raise OutOfDate(f"{user.name} is not keeping that power up.")
    set_kept(act, user, kept.name, None)
    close_uses(act, user.key, kept.name)
    secret = not user.party and (kept.secret or _is_secret(act, user_id, user, PLAIN))
    act.log(f"{user.name} drops {kept.name}.", secret=secret)


@players_too
def remove_power(act: Action, member_id: str, power_id: str) -> str:
    """Takes a power off a sheet, and returns a message that says how to get it back."""
    act.must_run(member_id)
    name, user = take_row(act, member_id, "powers", power_id), _own_user(act, member_id)
    if _kept(user, name):
        set_kept(act, user, name, None)
    close_uses(act, user.key, name)
    text = f"{user.name} no longer has {name}."
    act.log(text, secret=True)
    return f"{text} {way_back(act)}"


def give_dark_side_point(act: Action, member_id: str, reason: str = "", options: RollOptions = PLAIN) -> str:
    """Gives a Dark Side Point and rolls 1D: below the new total, the character turns. Returns a message.

    `options` may hold a real six-sided die, or make it secret. Turning is shown, and never enforced.
    """
    character = act.character(member_id)
    total = character.dark_side_points + 1
    put_valid_sheet(act, member_id, replace(character, dark_side_points=total))
    secret = options.secret or not act.member(member_id).party
    entry_id = roll_random_amount(act, _DARK_SIDE_ROLL, replace(options, secret=secret))
    entry = act.get(Entry, entry_id)
    assert entry
    roll = replace(entry.throws[0], who=character.name, label="Dark side, 1D")
    gains = f"{character.name} gains a Dark Side Point{reason and f' for {reason}'}"
    if roll.total < total:
        verdict = f"is below that, so {character.name} turns to the dark side"
    else:
        verdict = f"is not below that, so {character.name} does not turn"
    text = f"{gains}, and now has {total}. The roll of {roll.total} {verdict}."
    act.put(entry_id, replace(entry, text=text, throws=(roll,), milestone=True))
    act.label = gains
    return text


def answer_dark_side(act: Action, offer_id: str, options: RollOptions = PLAIN, *, give: bool) -> str:
    """Gives the Dark Side Point that a power's warning has offered, or lets it pass."""
    offer = act.get(DarkSideOffer, offer_id)
    if not offer:
        raise OutOfDate("That Dark Side Point has been settled already.")
    act.delete(DarkSideOffer, offer_id)
    if give:
        return give_dark_side_point(act, offer.member, offer.power, replace(options, secret=offer.secret))
    act.label = f"No Dark Side Point for {act.member(offer.member).name}"
    return f"{act.label}."


def _require_usable(act: Action, user: FighterState, power: Power, options: RollOptions) -> None:
    if user.combatant.gone:  # some powers are meant for the badly hurt, so only death stops one
        raise SwodesError(user.cannot_act)
    if _kept(user, power.name):
        raise OutOfDate(f"{user.name} is keeping {power.name} up already.")
    if not power.rolls:
        raise SwodesError(f"Choose the skills to roll for {power.name}.")
    if options.against or (options.difficulty is not None and not act.seat.gm):
        raise SwodesError("A power's difficulty is the book's, or one that the GM picks.")


def _steps(act: Action, power: Power, difficulty: int | None) -> tuple[PowerStep, ...]:
    """Returns the power's steps. The GM's `difficulty` serves where the book gives none, or else for all."""
    steps = [
        PowerStep(one.skill, one.text, difficulty_of(one, act.rules.difficulties)) for one in power.rolls
    ]
    if difficulty is None:
        return tuple(steps)
    chosen = [step for step in steps if step.difficulty is None] or steps
    return tuple(replace(step, difficulty=difficulty) if step in chosen else step for step in steps)


def _roll(act: Action, use: PowerUse, user: FighterState, options: RollOptions, *, slowly: bool) -> PowerUse:
    """Starts the rolls that are due now, and counts them in the user's turn."""
    fight = act.get(Fight) if user.record.encounter else None
    due = range(len(use.rolls), len(use.steps))
    actions = 1 if slowly else len(due)
    if fight:
        due = due[:actions]
        # A power that stays up is there to be used, so the turn does not pass with its rolls.
        turn = after_actions(user.turn, actions, ends_turn=slowly or not use.kept_up)
        act.put(user.id, turn)
        actions = turn.declared
    situation = replace(situation_of(act, user), actions=actions, all_used=False, modifiers=options.terms())
    stress, faces = options.is_stressed(act), list(options.faces or ())
    for place in due:
        step = use.steps[place]
        rolled = terms(user.combatant, SkillRoll(step.skill), situation)
        real = bool(options.faces)
        roll = rolling.begin(
            act, user, titled(step.skill), rolled, stress=stress, secret=use.secret, real=real
        )
        while faces and dice.waiting(roll):
            roll = dice.with_faces(roll, [faces.pop(0)])
        use = with_step(use, place, replace(step, roll=roll))
    if faces:
        raise SwodesError("Too many dice: the rolls are over.")
    return replace(use, round=fight.round if fight else 0)


def _kept(user: FighterState, name: str) -> KeptPower | None:
    return next(
        (one for one in user.combatant.condition.powers if power_key(one.name) == power_key(name)), None
    )


def _is_secret(state: State, user_id: str, user: FighterState, options: RollOptions) -> bool:
    """Whether the players must not see the use. From a sheet it is as secret as that sheet's other rolls."""
    from_sheet = user_id == user.record.member
    return options.secret or user.hidden or (from_sheet and member_status.is_hiding(state, user_id))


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
    user = roster.of_key(act, user_id)
    if user and user.run_by(act.seat):
        return user
    raise OutOfDate(roster.GONE) if act.seat.gm else Forbidden("That is not your character.")


def _own_use(act: Action, use_id: str) -> tuple[PowerUse, FighterState]:
    if found := find_use(act, act.seat, use_id):
        return found
    raise OutOfDate(_OVER) if act.seat.gm else Forbidden("That use of a power is over, or is not yours.")
