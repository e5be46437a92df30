"""Rolls outside a fight: plain, called for and opposed, and the points spent on them."""

import contextlib
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

from swodes.rules import skills
from swodes.rules.amounts import Amount, roll_amount
from swodes.rules.checks import check, fitting_skills
from swodes.rules.errors import SwodesError
from swodes.rules.opposed import verdict
from swodes.table.core.log import Entry, LoggedRoll
from swodes.table.core.settings import Scene, Secrecy
from swodes.table.core.state import ONLY, Action, Forbidden, State, players_too
from swodes.table.fight import member_status
from swodes.table.fight.records import ForcePoint
from swodes.table.rolls.logged_rolls import judged, make_logged_roll, pay_skill_points, with_spend
from swodes.table.rolls.records import Call

_DEFENCES = ("dodge", "melee parry", "brawling parry")
_MOST_LABEL = 200


@dataclass(frozen=True)
class RollOptions:
    """Whatever makes one roll differ from a plain one."""

    stress: bool | None = None  # None: as the scene is
    modifier: int = 0
    difficulty: int | None = None
    faces: tuple[int, ...] | None = None
    force_point: bool = False
    against: str = ""  # the log entry of the roll that this one opposes
    secret: bool = False
    secret_difficulty: bool = False
    called_modifier: int = 0  # came with the GM's call

    def terms(self) -> list[tuple[str, int]]:
        named = (("The GM's modifier", self.called_modifier), ("Modifier", self.modifier))
        return [term for term in named if term[1]]


PLAIN = RollOptions()


def set_scene(act: Action, stress: bool) -> None:
    if stress != act.stress:
        act.put(ONLY, Scene(stress))
        act.log(f"The scene is {'stressed' if stress else 'calm'}.")


def terms_of(state: State, member_id: str, skill: str) -> list[tuple[str, int]]:
    """The terms of a skill roll: the level, then its bonuses and the penalties of the moment."""
    force_point = state.get(ForcePoint, member_id) is not None
    found = check(state.character(member_id), skill, force_point=force_point)
    return [(found.label, found.level), *found.terms, *member_status.standing_terms(state, member_id)]


def fitting_scores(state: State, member_id: str, names: Sequence[str]) -> dict[str, int]:
    """Returns a member's total in each skill that she may roll when any of these names is asked for."""
    character, scores = state.member(member_id).character, {}
    for skill in (skill for name in names if character for skill in fitting_skills(character, name)):
        with contextlib.suppress(SwodesError):  # a skill that must be learned first
            scores[skill] = sum(value for _, value in terms_of(state, member_id, skill))
    return scores


def set_secrecy(act: Action, secrecy: Secrecy) -> None:
    act.put(ONLY, secrecy)
    act.undoable = False  # one Undo too many must not reveal the next roll


def with_secrecy(act: Action, options: RollOptions) -> RollOptions:
    """The options with what the GM is keeping secret. A player who asks for secrecy is refused."""
    if not act.seat.gm:
        if options.secret or options.secret_difficulty:
            raise Forbidden("Only the GM can roll in secret.")
        return options
    kept = act.get(Secrecy) or Secrecy()
    return replace(
        options,
        secret=options.secret or kept.rolls,
        secret_difficulty=options.secret_difficulty or kept.difficulties,
    )


@players_too
def roll_skill(act: Action, member_id: str, skill: str, options: RollOptions = PLAIN) -> str:
    act.must_run(member_id)
    options = with_secrecy(act, options)
    # Tapping the skill that the GM called for is as good as tapping the call.
    if not (options.against or options.secret) and options.difficulty is None:
        rolled = check(act.character(member_id), skill).name
        for call_id, call in reversed(list(act.all(Call).items())):
            if member_id in call.waiting and answers(rolled, call.skill):
                return answer_call(act, call_id, member_id, options, skill)
    return _roll_skill(act, member_id, skill, options)


@players_too
def roll_level(act: Action, level: int, options: RollOptions = PLAIN, gm_text: str = "") -> str:
    """`gm_text` says where in the book the level stood."""
    options = with_secrecy(act, options)
    if gm_text and not act.seat.gm:
        raise Forbidden("Only the GM can roll in secret.")
    if options.force_point:
        raise SwodesError("A Force Point belongs to a character. Roll from their sheet to spend one.")
    roll = _make_roll(act, act.seat.name, "Roll", [("Level", level)], options)
    return _log_roll(act, roll, options, gm_text)


@players_too
def roll_damage(act: Action, member_id: str, weapon: str, level: int, options: RollOptions = PLAIN) -> str:
    """Roll a weapon's damage from a sheet, outside a fight's own attacks."""
    act.must_run(member_id)
    options = with_secrecy(act, options)
    if options.force_point:
        raise SwodesError("A Force Point does not double a weapon. Spend it on the attack.")
    if options.stress is None and act.rules.stressed_damage:
        options = replace(options, stress=True)
    roll = _make_roll(act, act.member(member_id).name, weapon[:_MOST_LABEL], [("Damage", level)], options)
    secret = roll.secret or member_status.is_hiding(act, member_id)
    return _log_roll(act, replace(roll, damage=True, secret=secret), options)


def roll_random_amount(act: Action, amount: Amount, options: RollOptions = PLAIN, gm_text: str = "") -> str:
    rolled = roll_amount(amount, faces=options.faces, rng=act.rng)
    pips = f" {amount.code.pips:+}" if amount.code.pips else ""
    working = amount.written(" + ".join(map(str, rolled.faces)) + pips)
    roll = LoggedRoll(act.seat.name, str(amount), rolled.faces, sum(rolled.faces), (), rolled.total)
    roll = replace(roll, sides=6, working=working, real=options.faces is not None)
    return act.log("", roll, secret=with_secrecy(act, options).secret, gm_text=gm_text[:_MOST_LABEL])


def call_for_roll(act: Action, skill: str, member_ids: Sequence[str], options: RollOptions = PLAIN) -> None:
    """With nobody named, the call is for every character of the party who can roll the skill."""
    if not skill.strip():
        raise SwodesError("Name the skill to roll.")
    options, member_ids = with_secrecy(act, options), member_ids or _find_able(act, skill)
    for member_id in member_ids:
        if not act.member(member_id).party:
            raise SwodesError(f"{act.member(member_id).name} is not in the party. Roll from their sheet.")
        check(act.character(member_id), skill)
    name, secret = _skill_name(skill), options.secret_difficulty and options.difficulty is not None
    stress = act.stress if options.stress is None else options.stress
    waiting = tuple(dict.fromkeys(member_ids))
    act.add(Call(name, waiting, stress, options.difficulty, secret, options.modifier, options.stress is None))
    names = ", ".join(act.member(member_id).name for member_id in waiting)
    modifier = f" {options.modifier:+}" if options.modifier else ""
    against = "" if options.difficulty is None or secret else f" against {options.difficulty}"
    gm_text = f"Secret difficulty {options.difficulty}" if secret else ""
    act.log(f"The GM calls for {name}{modifier}{against} from {names}.", gm_text=gm_text)


def _find_able(state: State, skill: str) -> list[str]:
    able, refusal = [], SwodesError("There is nobody in the party to call on.")
    for member_id, member in state.party.items():
        if member.character:
            try:
                check(member.character, skill)
                able.append(member_id)
            except SwodesError as error:
                refusal = error
    if not able:
        raise refusal
    return able


def answers(rolled: str, called: str) -> bool:
    """Whether a roll of one skill answers a call for another: the same, or a skill and its specialisation."""
    rolled, called = _skill_name(rolled), _skill_name(called)
    return called in skills.covered(rolled.partition(":")[0]) or rolled in (called, called.partition(":")[0])


@players_too
def answer_call(
    act: Action, call_id: str, member_id: str, options: RollOptions = PLAIN, skill: str = ""
) -> str:
    """`skill` is a specialisation to roll in place of the skill that was called for."""
    act.must_run(member_id)
    call = act.get(Call, call_id)
    if not call or member_id not in call.waiting:
        raise SwodesError("That roll is no longer called for.")
    if skill and not answers(check(act.character(member_id), skill).name, call.skill):
        raise SwodesError(f"The call is for {call.skill}.")
    remove_from_call(act, call_id, [member_id])
    called = replace(
        options,
        stress=call.stress if options.stress is None and not call.follows_scene else options.stress,
        called_modifier=call.modifier,
        against="",
        secret=act.seat.gm and with_secrecy(act, options).secret,
        difficulty=call.difficulty,
        secret_difficulty=call.secret_difficulty,
    )
    return _roll_skill(act, member_id, skill or call.skill, called)


def remove_from_call(act: Action, call_id: str, member_ids: Container[str]) -> None:
    if call := act.get(Call, call_id):
        if waiting := tuple(other for other in call.waiting if other not in member_ids):
            act.put(call_id, replace(call, waiting=waiting))
        else:
            act.delete(Call, call_id)


def withdraw_call(act: Action, call_id: str) -> None:
    act.delete(Call, call_id)


@players_too
def spend_on_roll(act: Action, entry_id: str, member_id: str) -> None:
    act.must_run(member_id)
    entry, rules = _entry(act, entry_id), act.rules
    rolls = list(entry.throws)
    own = [rank for rank, roll in enumerate(rolls) if roll.member == member_id and _sees(act, roll)]
    if not own:
        raise SwodesError("That roll is not this character's.")
    roll = rolls[own[-1]]
    if roll.spends >= roll.spend_limit:
        forced = any(name == "Force Point" for name, _ in roll.terms) and not roll.spend_limit
        why = "it has a Force Point" if forced else f"the limit is {roll.spend_limit} times"
        raise SwodesError(f"No more skill points can be spent on that roll: {why}.")
    pay_skill_points(act, member_id, rules.spend_cost, f"Spent on a {roll.label.lower()} roll")
    rolls[own[-1]] = judged(with_spend(roll, rules), rules)
    act.put(entry_id, _with_rolls(act, entry, rolls))
    if own[-1] == 0:
        _share_first_roll(act, entry_id)
    act.label = f"{roll.who} spends {rules.spend_cost} skill points on {roll.label}"


def amend_roll(act: Action, entry_id: str, rank: int, options: RollOptions) -> None:
    """The GM overrules a roll's modifier, difficulty or secrecy. Its dice stay as they fell."""
    entry = _entry(act, entry_id)
    rolls = [replace(roll, secret=roll.secret or entry.secret) for roll in entry.throws]
    if entry.in_fight:
        raise SwodesError("The fight would not follow a change to that roll. Overrule it on the fight page.")
    if entry.text or not 0 <= rank < len(rolls):
        raise SwodesError("That roll cannot be amended. Undo it instead.")
    roll = replace(rolls[rank], secret=options.secret)
    if roll.sides == 10:
        terms = (*roll.terms, *[("The GM's ruling", options.modifier)] * bool(options.modifier))
        hushed = options.secret_difficulty and options.difficulty is not None
        roll = replace(roll, terms=terms, difficulty=options.difficulty, secret_difficulty=hushed)
        roll = judged(roll, act.rules)
    rolls[rank] = roll
    act.put(entry_id, _with_rolls(act, replace(entry, secret=all(one.secret for one in rolls)), rolls))
    if rank == 0 and not (roll.secret and entry.opposes):
        _share_first_roll(act, entry_id)
    act.label = f"Amended {roll.who}'s {roll.label}"


@players_too
def end_force_point(act: Action, member_id: str) -> None:
    act.must_run(member_id)
    act.label = f"{act.member(member_id).name}'s Force Point ends"
    act.delete(ForcePoint, member_id)


def _skill_name(skill: str) -> str:
    return skills.usual_statistic(skill) or skills.canonical(skill)


def _roll_skill(act: Action, member_id: str, skill: str, options: RollOptions) -> str:
    member, rules = act.member(member_id), act.rules
    if options.force_point:
        member_status.spend_force_point(act, member_id)
    terms, name = terms_of(act, member_id, skill), check(act.character(member_id), skill).name
    defence = _skill_name(name).partition(":")[0] in _DEFENCES
    limit = rules.spend_limit_defence if defence else rules.spend_limit
    if act.get(ForcePoint, member_id) and not rules.spend_with_force_point:
        limit = 0
    roll = replace(
        _make_roll(act, member.name, name.capitalize(), terms, options), member=member_id, spend_limit=limit
    )
    return _log_roll(
        act, replace(roll, secret=roll.secret or member_status.is_hiding(act, member_id)), options
    )


def _make_roll(
    act: Action, who: str, label: str, terms: list[tuple[str, int]], options: RollOptions
) -> LoggedRoll:
    stress = act.stress if options.stress is None else options.stress
    difficulty = None if options.against else options.difficulty
    roll = make_logged_roll(
        act, who, label, terms + options.terms(), stress=stress, faces=options.faces, difficulty=difficulty
    )
    return replace(
        roll, secret=options.secret, secret_difficulty=options.secret_difficulty and difficulty is not None
    )


def _log_roll(act: Action, roll: LoggedRoll, options: RollOptions, gm_text: str = "") -> str:
    if not options.against:
        return act.log("", roll, gm_text=gm_text[:_MOST_LABEL])
    entry = _entry(act, options.against)
    seen = [first for first in entry.throws if _sees(act, first)]
    if len(seen) != 1 or seen[0].sides != 10:
        raise SwodesError("That roll cannot be opposed: choose a single roll of a skill or level.")
    first = replace(seen[0], secret=entry.secret or seen[0].secret)
    if roll.secret and not first.secret:
        # The open roll stays just as it is, so nothing tells the players that it was opposed.
        first = replace(first, secret=True, member="")
    else:
        # The contest is where points are spent from now on, so that they are spent once.
        entry = replace(entry, throws=tuple(replace(old, member="") for old in entry.throws))
    opposes = options.against if len(entry.throws) == 1 and not entry.in_fight else ""
    contest = act.record(
        _with_rolls(act, Entry(gm_text=gm_text[:_MOST_LABEL], opposes=opposes), [first, roll])
    )
    act.put(options.against, replace(entry, contests=(*entry.contests, contest)) if opposes else entry)
    return contest


def _share_first_roll(act: Action, entry_id: str) -> None:
    """An opposed roll stands in the log more than once, and each verdict follows its new total."""
    changed = _entry(act, entry_id)
    source_id, new = changed.opposes or entry_id, changed.throws[0]
    source = act.get(Entry, source_id)
    for other_id in (source_id, *source.contests) if source else ():
        if other_id != entry_id and (other := act.get(Entry, other_id)):
            first = judged(replace(other.throws[0], terms=new.terms, spends=new.spends), act.rules)
            act.put(other_id, _with_rolls(act, other, [first, *other.throws[1:]]))


def _with_rolls(act: Action, entry: Entry, rolls: Sequence[LoggedRoll]) -> Entry:
    won = verdict(rolls[0].total, rolls[1].total, act.rules.ties) if len(rolls) == 2 else None
    return replace(entry, throws=tuple(rolls), verdict=won)


def _entry(act: Action, entry_id: str) -> Entry:
    entry = act.get(Entry, entry_id)
    if not entry or not _sees(act, entry):
        raise SwodesError("That roll is no longer in the log.")
    return entry


def _sees(act: Action, shown: Entry | LoggedRoll) -> bool:
    return act.seat.gm or not shown.secret
