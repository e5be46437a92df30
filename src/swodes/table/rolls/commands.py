"""Rolls from a sheet or a book, calls for rolls, and the switches that bear on them."""

import re
from collections.abc import Container, Sequence
from dataclasses import replace

from swodes.files.house import rules_to_dict
from swodes.rules import skills
from swodes.rules.amounts import Amount
from swodes.rules.character import Character
from swodes.rules.checks import check, titled
from swodes.rules.combat.damage import result_name
from swodes.rules.errors import OutOfDate, SwodesError, TooLate
from swodes.rules.house import HouseRules
from swodes.rules.purposes import (
    AttackRoll,
    DamageRoll,
    Purpose,
    ResistanceRoll,
    SkillRoll,
    Term,
    Terms,
    spend_limit,
)
from swodes.rules.terms import terms, weapon_scale, with_modifiers
from swodes.table.core import dice
from swodes.table.core.log import LoggedRoll
from swodes.table.core.moments import of_the_moment
from swodes.table.core.settings import Rules, Scene, Secrecy
from swodes.table.core.state import ONLY, Action, Forbidden, players_too
from swodes.table.fight import member_status, rolling, roster
from swodes.table.fight.actions import after_actions, require_able
from swodes.table.fight.attack_options import situation_of
from swodes.table.fight.force_points import with_force_point
from swodes.table.fight.roster import FighterState
from swodes.table.rolls.amounts import amount_roll
from swodes.table.rolls.logged_rolls import MOST_GM_TEXT, log_roll
from swodes.table.rolls.options import PLAIN, RollOptions, with_secrecy
from swodes.table.rolls.records import Call, WaitingRoll
from swodes.table.rolls.sheet import situation_on_sheet, standing_of
from swodes.table.rolls.skills import answers, best_skill, require_conscious, roller_of, usual_name

_MOST_LABEL = 200
_STUN = re.compile(r"\bstun", re.IGNORECASE)


def set_scene(act: Action, stress: bool) -> None:
    if stress != act.stress:
        act.put(ONLY, Scene(stress))
        act.log(f"The scene is {'stressed' if stress else 'calm'}.")


def set_secrecy(act: Action, secrecy: Secrecy) -> None:
    act.put(ONLY, secrecy)
    act.undoable = False  # one Undo too many must not reveal the next roll


def change_rules(act: Action, rules: HouseRules) -> None:
    if rules != act.rules:
        act.put(ONLY, Rules(rules_to_dict(rules)))
        act.log("The GM has changed the house rules.")


@players_too
@of_the_moment
def roll_skill(act: Action, member_id: str, skill: str, options: RollOptions = PLAIN) -> str:
    """Rolls a character's skill or statistic, or the skill of a vehicle's own crew."""
    act.must_run(member_id)
    options = with_secrecy(act, options)
    if call_id := _call_answered_by(act, member_id, skill, options):
        return answer_call(act, call_id, member_id, options, skill)
    entry_id = _roll_skill(act, member_id, skill, options)
    if not skills.usual_statistic(skill):
        _count_action(act, member_id, entry_id, options)
    return entry_id


@players_too
@of_the_moment
def act_with_skill(act: Action, fighter_id: str, skill: str, options: RollOptions = PLAIN) -> str:
    """Rolls any skill or statistic as one of a fighter's actions. Its last action ends its turn."""
    fighter, options = require_able(roster.get_own(act, fighter_id)), with_secrecy(act, options)
    roster.running_fight(act)
    if not skill.strip():
        raise SwodesError("Choose the skill to roll.")
    roll_id = _roll_skill(act, fighter.key, skill, options, as_action=True)
    _count_action(act, fighter.key, roll_id, options, ends_turn=True)
    return roll_id


@players_too
@of_the_moment
def roll_from_sheet(act: Action, member_id: str, key: str, options: RollOptions = PLAIN) -> str:
    """Rolls the attack, damage or resistance that the sheet offers under this key."""
    act.must_run(member_id)
    roller, options = roller_of(act, member_id), with_secrecy(act, options)
    offered = standing_of(act, roller).find(key)
    if offered is None:
        raise OutOfDate(f"{roller.name}'s sheet no longer offers that roll.")
    purpose = offered.purpose
    if options.force_point and not roller.combatant.force_point:
        situation = situation_on_sheet(purpose, situation_of(act, roller))
        doubled = terms(replace(roller.combatant, force_point=True), purpose, situation)
        if doubled == offered.terms:
            raise SwodesError("A Force Point would add nothing to that roll. Spend it on the attack.")
    if isinstance(purpose, DamageRoll | ResistanceRoll) and options.stress is None:
        options = replace(options, stress=act.rules.stressed_damage)
    entry_id = _roll_for(act, roller, offered.label, purpose, options)
    if isinstance(purpose, AttackRoll | SkillRoll):
        _count_action(act, member_id, entry_id, options)
    return entry_id


@players_too
@of_the_moment
def roll_level(act: Action, level: int, options: RollOptions = PLAIN, gm_text: str = "") -> str:
    """Rolls a bare level. `gm_text` gives the words around it in a book."""
    options = with_secrecy(act, options)
    if gm_text and not act.seat.gm:
        raise Forbidden("Only the GM can roll in secret.")
    if options.force_point:
        raise SwodesError("A Force Point belongs to a character. Roll from their sheet to spend one.")
    roll = _begin(act, None, "Roll", with_modifiers((Term("Level", level),), options.terms()), options)
    return log_roll(act, replace(roll, stun=speaks_of_stun(gm_text)), options.against, gm_text)


def speaks_of_stun(words: str) -> bool:
    return bool(_STUN.search(words))


def roll_random_amount(act: Action, amount: Amount, options: RollOptions = PLAIN, gm_text: str = "") -> str:
    roll = amount_roll(act, amount, options)
    return act.log("", roll, secret=with_secrecy(act, options).secret, gm_text=gm_text[:MOST_GM_TEXT])


def call_for_roll(
    act: Action, skill: str | Sequence[str], member_ids: Sequence[str], options: RollOptions = PLAIN
) -> None:
    """Asks characters for a skill, or each for her best of several. With nobody named it asks all who can.

    A secret call asks nobody, since that would tell them: the table rolls for each at once.
    """
    names = [skill] if isinstance(skill, str) else skill
    if not all(name.strip() for name in names):
        raise SwodesError("Name the skill to roll.")
    options = with_secrecy(act, options)
    for name, asked in _by_best_skill(act, names, member_ids).items():
        if options.secret:
            _roll_for_all(act, name, asked, options)
        else:
            _ask(act, name, asked, options)


@players_too
@of_the_moment
def answer_call(
    act: Action, call_id: str, member_id: str, options: RollOptions = PLAIN, skill: str = ""
) -> str:
    """Makes a roll that was called for. `skill` is a specialisation to roll in its place."""
    act.must_run(member_id)
    call = act.get(Call, call_id)
    if not call or member_id not in call.waiting:
        raise SwodesError("That roll is no longer called for.")
    if skill and not answers(check(act.character(member_id), skill).name, call.skill):
        raise SwodesError(f"The call is for {call.skill}.")
    options = replace(options, against="", secret=act.seat.gm and with_secrecy(act, options).secret)
    return _roll_skill(act, member_id, skill or call.skill, take_call(act, call_id, member_id, options))


def latest_call(act: Action, member_id: str, skill: str) -> str:
    """Returns the id of the newest call that a character could answer with this skill, or nothing."""
    for call_id, call in reversed(list(act.all(Call).items())):
        if member_id in call.waiting and answers(skill, call.skill):
            return call_id
    return ""


def take_call(act: Action, call_id: str, member_id: str, options: RollOptions) -> RollOptions:
    """Marks a call as answered by this character, and returns her options with the call's terms."""
    call = act.all(Call)[call_id]
    remove_from_call(act, call_id, [member_id])
    return replace(
        options,
        stress=call.stress if options.stress is None and not call.follows_scene else options.stress,
        called_modifier=call.modifier,
        difficulty=call.difficulty,
        secret_difficulty=call.secret_difficulty,
    )


def remove_from_call(act: Action, call_id: str, member_ids: Container[str]) -> None:
    call = act.all(Call)[call_id]
    if waiting := tuple(other for other in call.waiting if other not in member_ids):
        act.put(call_id, replace(call, waiting=waiting))
    else:
        act.delete(Call, call_id)


def withdraw_call(act: Action, call_id: str) -> None:
    act.delete(Call, call_id)


@players_too
def cancel_waiting_roll(act: Action, roll_id: str) -> None:
    """Gives up a roll that waits for real dice, and frees its action. After a die, only the GM can."""
    waiting = act.get(WaitingRoll, roll_id)
    if not (waiting and (act.seat.gm or waiting.is_shown_to(act.seat))):
        raise TooLate("That roll is over.")
    if waiting.roll.faces and not act.seat.gm:
        raise Forbidden("A die has fallen, so only the GM can cancel that roll.")
    act.delete(WaitingRoll, roll_id)
    _give_back_action(act, waiting)
    act.label = f"Cancelled {waiting.roll.who}'s {waiting.roll.label.lower()}"


def _by_best_skill(act: Action, names: Sequence[str], member_ids: Sequence[str]) -> dict[str, list[str]]:
    """Returns whom to ask, under the skill that each is to roll."""
    asked: dict[str, list[str]] = {}
    refusal = SwodesError("There is nobody in the party to call on.")
    for member_id in dict.fromkeys(member_ids) or [key for key, one in act.party.items() if one.character]:
        if not act.member(member_id).party:
            raise SwodesError(f"{act.member(member_id).name} is not in the party. Roll from their sheet.")
        try:
            if not member_ids:
                require_conscious(act, member_id)
            asked.setdefault(usual_name(best_skill(act, member_id, names)[0]), []).append(member_id)
        except SwodesError as error:
            if member_ids:
                raise
            refusal = error
    if not asked:
        raise refusal
    return asked


def _ask(act: Action, skill: str, member_ids: Sequence[str], options: RollOptions) -> None:
    secret = options.secret_difficulty and options.difficulty is not None
    call = Call(
        skill=skill,
        waiting=tuple(member_ids),
        stress=options.is_stressed(act),
        difficulty=options.difficulty,
        secret_difficulty=secret,
        modifier=options.modifier,
        follows_scene=options.stress is None,
    )
    act.add(call)
    names = ", ".join(act.member(member_id).name for member_id in member_ids)
    modifier = f" {options.modifier:+}" if options.modifier else ""
    against = "" if options.difficulty is None or secret else f" against {options.difficulty}"
    gm_text = f"Secret difficulty {options.difficulty}" if secret else ""
    act.log(f"The GM calls for {skill}{modifier}{against} from {names}.", gm_text=gm_text)


def _roll_for_all(act: Action, skill: str, member_ids: Sequence[str], options: RollOptions) -> None:
    act.label = f"Rolled {skill} in secret"
    called = RollOptions(
        stress=options.stress,
        difficulty=options.difficulty,
        secret=True,
        secret_difficulty=options.secret_difficulty,
        called_modifier=options.modifier,
    )
    for member_id in member_ids:
        _roll_skill(act, member_id, skill, called)


def _call_answered_by(act: Action, member_id: str, skill: str, options: RollOptions) -> str:
    """Returns the latest call that a tap on this skill answers, unless it is set up as another roll."""
    is_called = any(member_id in call.waiting for call in act.all(Call).values())
    if not is_called or options.against or options.secret or options.difficulty is not None:
        return ""
    return latest_call(act, member_id, check(act.character(member_id), skill).name)


def _roll_skill(
    act: Action, member_id: str, skill: str, options: RollOptions, *, as_action: bool = False
) -> str:
    roller = roller_of(act, member_id)
    sheet = roller.combatant.sheet
    if roller.is_vehicle and standing_of(act, roller).is_replaced(skill):
        raise OutOfDate(f"Someone aboard {roller.name} does that now. Roll from their sheet.")
    name = check(sheet, skill).name if isinstance(sheet, Character) else skill
    return _roll_for(act, roller, titled(name), SkillRoll(skill, as_action), options)


def _count_action(
    act: Action, member_id: str, roll_id: str, options: RollOptions, *, ends_turn: bool = False
) -> None:
    """Counts a tap on a sheet in the roller's turn. A secret one for the party would show, so it is free."""
    roller = roller_of(act, member_id)
    if not roller.record.encounter or (options.secret and roller.party):
        return
    if waiting := act.get(WaitingRoll, roll_id):
        is_extra = roller.turn.used >= roller.turn.declared
        act.put(roll_id, replace(waiting, action="extra" if is_extra else "declared"))
    act.put(roller.id, after_actions(roller.turn, ends_turn=ends_turn))


def _give_back_action(act: Action, waiting: WaitingRoll) -> None:
    roller = roster.of_key(act, waiting.roll.member)
    if waiting.action and roller and roller.turn.used:
        turn = roller.turn
        declared = max(1, turn.declared - (waiting.action == "extra"))
        done = turn.done and turn.used > declared
        act.put(roller.id, replace(turn, used=turn.used - 1, declared=declared, done=done))


def _roll_for(act: Action, roller: FighterState, label: str, purpose: Purpose, options: RollOptions) -> str:
    """Makes and logs any roll of a member's own."""
    if options.force_point:
        roller = with_force_point(act, roller)
    situation = replace(situation_on_sheet(purpose, situation_of(act, roller)), modifiers=options.terms())
    rolled = terms(roller.combatant, purpose, situation)
    if (out := roller.combatant.out) and not isinstance(purpose, ResistanceRoll):
        label += f", while {result_name(out)}"
    # An action on the fight's page is seen like an attack, even if the sheet behind it is hidden in the cast.
    in_the_fight = isinstance(purpose, SkillRoll) and purpose.as_action
    unseen = roller.hidden if in_the_fight else member_status.rolls_unseen(act, roller)
    options = replace(options, secret=options.secret or unseen)
    barred = roller.is_vehicle or (roller.combatant.force_point and not act.rules.spend_with_force_point)
    roll = replace(
        _begin(act, roller, label[:_MOST_LABEL], rolled, options),
        member=roller.key,
        spend_limit=0 if barred else spend_limit(purpose, act.rules),
    )
    if isinstance(purpose, DamageRoll):
        scale = weapon_scale(roller.combatant, purpose, situation)
        roll = replace(roll, damage=True, stun=purpose.stuns, scale=scale)
    return log_roll(act, roll, options.against)


def _begin(
    act: Action, roller: FighterState | None, label: str, rolled: Terms, options: RollOptions
) -> LoggedRoll:
    stress, faces = options.is_stressed(act), options.faces or ()
    roll = rolling.begin(act, roller, label, rolled, stress=stress, secret=options.secret, real=bool(faces))
    difficulty = None if options.against else options.difficulty
    roll = dice.against(dice.with_faces(roll, faces), difficulty, act.rules)
    return replace(roll, secret_difficulty=options.secret_difficulty and difficulty is not None)
