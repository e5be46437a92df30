"""Rolls outside a fight: plain, called for and opposed, and the points spent on them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from swodes.rules import skills
from swodes.rules.amounts import Amount, roll_amount
from swodes.rules.checks import check
from swodes.rules.errors import SwodesError
from swodes.rules.opposed import verdict
from swodes.table.commands.logged_rolls import judged, make_throw, pay_skill_points, with_spend
from swodes.table.fight import member_status
from swodes.table.records.rolls import Call, Entry, ForcePoint, LoggedRoll, Scene
from swodes.table.state import ONLY, Action, Forbidden, State, players_too

_DEFENCES = ("dodge", "melee parry", "brawling parry")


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

    def terms(self) -> list[tuple[str, int]]:
        return [("Modifier", self.modifier)] if self.modifier else []


PLAIN = RollOptions()


def set_scene(act: Action, stress: bool) -> None:
    if stress != act.stress:
        act.put(ONLY, Scene(stress))
        act.log(f"The scene is {'stressed' if stress else 'calm'}.")


def terms_of(state: State, member_id: str, skill: str) -> list[tuple[str, int]]:
    """The level, then all that joins it as things stand."""
    force_point = state.get(ForcePoint, member_id) is not None
    found = check(state.character(member_id), skill, force_point=force_point)
    return [(found.label, found.level), *found.terms, *member_status.standing_terms(state, member_id)]


@players_too
def roll_skill(act: Action, member_id: str, skill: str, how: RollOptions = PLAIN) -> str:
    act.must_run(member_id)
    if not act.seat.gm and (how.secret or how.secret_difficulty):
        raise Forbidden("Only the GM can roll in secret.")
    # Tapping the skill that the GM called for is as good as tapping the call.
    for call_id, call in act.all(Call).items():
        asked = member_id in call.waiting and call.skill == _skill_name(skill)
        if asked and not (how.against or how.secret) and how.difficulty is None:
            return answer_call(act, call_id, member_id, how)
    return _roll_skill(act, member_id, skill, how)


@players_too
def roll_level(act: Action, level: int, how: RollOptions = PLAIN, gm_text: str = "") -> str:
    """`gm_text` says where in the book the level stood."""
    if not act.seat.gm and (how.secret or how.secret_difficulty or gm_text):
        raise Forbidden("Only the GM can roll in secret.")
    if how.force_point:
        raise SwodesError("A Force Point belongs to a character. Roll from their sheet to spend one.")
    return _logged(act, _throw(act, act.seat.name, "Roll", [("Level", level)], how), how, gm_text)


def roll_random_amount(act: Action, amount: Amount, how: RollOptions = PLAIN, gm_text: str = "") -> str:
    rolled = roll_amount(amount, faces=how.faces, rng=act.rng)
    pips = f" {amount.code.pips:+}" if amount.code.pips else ""
    working = amount.written(" + ".join(map(str, rolled.faces)) + pips)
    throw = LoggedRoll(act.seat.name, str(amount), rolled.faces, sum(rolled.faces), (), rolled.total)
    throw = replace(throw, sides=6, working=working, real=how.faces is not None)
    return act.log("", throw, secret=how.secret, gm_text=gm_text)


def call_for_roll(act: Action, skill: str, member_ids: Sequence[str], how: RollOptions = PLAIN) -> None:
    if not member_ids or not skill.strip():
        raise SwodesError("Name a skill and choose who must roll it.")
    for member_id in member_ids:
        if not act.member(member_id).party:
            raise SwodesError(f"{act.member(member_id).name} is not in the party. Roll from their sheet.")
        check(act.character(member_id), skill)
    name, secret = _skill_name(skill), how.secret_difficulty and how.difficulty is not None
    stress = act.stress if how.stress is None else how.stress
    act.add(Call(name, tuple(dict.fromkeys(member_ids)), stress, how.difficulty, secret))
    names = ", ".join(act.member(member_id).name for member_id in member_ids)
    against = "" if how.difficulty is None or secret else f" against {how.difficulty}"
    gm_text = f"Secret difficulty {how.difficulty}" if secret else ""
    act.log(f"The GM calls for {name}{against} from {names}.", gm_text=gm_text)


@players_too
def answer_call(act: Action, call_id: str, member_id: str, how: RollOptions = PLAIN) -> str:
    act.must_run(member_id)
    call = act.get(Call, call_id)
    if not call or member_id not in call.waiting:
        raise SwodesError("That roll is no longer called for.")
    strike_from_call(act, call_id, member_id)
    stress = call.stress if how.stress is None else how.stress
    called = replace(how, stress=stress, against="", secret=how.secret and act.seat.gm)
    called = replace(called, difficulty=call.difficulty, secret_difficulty=call.secret_difficulty)
    return _roll_skill(act, member_id, call.skill, called)


def strike_from_call(act: Action, call_id: str, member_id: str) -> None:
    if call := act.get(Call, call_id):
        if waiting := tuple(other for other in call.waiting if other != member_id):
            act.put(call_id, replace(call, waiting=waiting))
        else:
            act.delete(Call, call_id)


def withdraw_call(act: Action, call_id: str) -> None:
    act.delete(Call, call_id)


@players_too
def spend_on_roll(act: Action, entry_id: str, member_id: str) -> None:
    act.must_run(member_id)
    entry, rules = _entry(act, entry_id), act.rules
    throws = list(entry.throws)
    own = [rank for rank, throw in enumerate(throws) if throw.member == member_id and _sees(act, throw)]
    if not own:
        raise SwodesError("That roll is not this character's.")
    throw = throws[own[-1]]
    if throw.spends >= throw.spend_limit:
        forced = any(name == "Force Point" for name, _ in throw.terms) and not throw.spend_limit
        why = "it has a Force Point" if forced else f"the limit is {throw.spend_limit} times"
        raise SwodesError(f"No more skill points can be spent on that roll: {why}.")
    pay_skill_points(act, member_id, rules.spend_cost, f"Spent on a {throw.label.lower()} roll")
    throws[own[-1]] = judged(with_spend(throw, rules), rules)
    act.put(entry_id, _with_throws(act, entry, throws))
    if own[-1] == 0:
        _share_first_throw(act, entry_id)
    act.label = f"{throw.who} spends {rules.spend_cost} skill points on {throw.label}"


def amend_throw(act: Action, entry_id: str, rank: int, how: RollOptions) -> None:
    """The GM overrules a roll's modifier, difficulty or secrecy. Its dice stay as they fell."""
    entry = _entry(act, entry_id)
    throws = [replace(throw, secret=throw.secret or entry.secret) for throw in entry.throws]
    if entry.in_fight:
        raise SwodesError("The fight would not follow a change to that roll. Overrule it on the fight page.")
    if entry.text or not 0 <= rank < len(throws):
        raise SwodesError("That roll cannot be amended. Undo it instead.")
    throw = replace(throws[rank], secret=how.secret)
    if throw.sides == 10:
        terms = (*throw.terms, *[("The GM's ruling", how.modifier)] * bool(how.modifier))
        hushed = how.secret_difficulty and how.difficulty is not None
        throw = replace(throw, terms=terms, difficulty=how.difficulty, secret_difficulty=hushed)
        throw = judged(throw, act.rules)
    throws[rank] = throw
    act.put(entry_id, _with_throws(act, replace(entry, secret=all(one.secret for one in throws)), throws))
    if rank == 0 and not (throw.secret and entry.opposes):
        _share_first_throw(act, entry_id)
    act.label = f"Amended {throw.who}'s {throw.label}"


@players_too
def end_force_point(act: Action, member_id: str) -> None:
    act.must_run(member_id)
    act.label = f"{act.member(member_id).name}'s Force Point ends"
    act.delete(ForcePoint, member_id)


def _skill_name(skill: str) -> str:
    return skills.usual_statistic(skill) or skills.canonical(skill)


def _roll_skill(act: Action, member_id: str, skill: str, how: RollOptions) -> str:
    member, rules = act.member(member_id), act.rules
    if how.force_point:
        member_status.spend_force_point(act, member_id)
    terms, name = terms_of(act, member_id, skill), check(act.character(member_id), skill).name
    defence = _skill_name(name).partition(":")[0] in _DEFENCES
    limit = rules.spend_limit_defence if defence else rules.spend_limit
    if act.get(ForcePoint, member_id) and not rules.spend_with_force_point:
        limit = 0
    throw = replace(
        _throw(act, member.name, name.capitalize(), terms, how), member=member_id, spend_limit=limit
    )
    return _logged(act, replace(throw, secret=throw.secret or member_status.is_hiding(act, member_id)), how)


def _throw(act: Action, who: str, label: str, terms: list[tuple[str, int]], how: RollOptions) -> LoggedRoll:
    stress = act.stress if how.stress is None else how.stress
    difficulty = None if how.against else how.difficulty
    throw = make_throw(
        act, who, label, terms + how.terms(), stress=stress, faces=how.faces, difficulty=difficulty
    )
    return replace(
        throw, secret=how.secret, secret_difficulty=how.secret_difficulty and difficulty is not None
    )


def _logged(act: Action, throw: LoggedRoll, how: RollOptions, gm_text: str = "") -> str:
    if not how.against:
        return act.log("", throw, gm_text=gm_text)
    entry = _entry(act, how.against)
    seen = [first for first in entry.throws if _sees(act, first)]
    if len(seen) != 1 or seen[0].sides != 10:
        raise SwodesError("That roll cannot be opposed: choose a single roll of a skill or level.")
    first = replace(seen[0], secret=entry.secret or seen[0].secret)
    if throw.secret and not first.secret:
        # The open roll stays just as it is, so nothing tells the players that it was opposed.
        first = replace(first, secret=True, member="")
    else:
        # The contest is where points are spent from now on, so that they are spent once.
        entry = replace(entry, throws=tuple(replace(old, member="") for old in entry.throws))
    opposes = how.against if len(entry.throws) == 1 and not entry.in_fight else ""
    contest = act.record(_with_throws(act, Entry(gm_text=gm_text, opposes=opposes), [first, throw]))
    act.put(how.against, replace(entry, contests=(*entry.contests, contest)) if opposes else entry)
    return contest


def _share_first_throw(act: Action, entry_id: str) -> None:
    """An opposed roll stands in the log more than once, and each verdict follows its new total."""
    changed = _entry(act, entry_id)
    source_id, new = changed.opposes or entry_id, changed.throws[0]
    source = act.get(Entry, source_id)
    for other_id in (source_id, *source.contests) if source else ():
        if other_id != entry_id and (other := act.get(Entry, other_id)):
            first = judged(replace(other.throws[0], terms=new.terms, spends=new.spends), act.rules)
            act.put(other_id, _with_throws(act, other, [first, *other.throws[1:]]))


def _with_throws(act: Action, entry: Entry, throws: Sequence[LoggedRoll]) -> Entry:
    won = verdict(throws[0].total, throws[1].total, act.rules.ties) if len(throws) == 2 else None
    return replace(entry, throws=tuple(throws), verdict=won)


def _entry(act: Action, entry_id: str) -> Entry:
    entry = act.get(Entry, entry_id)
    if not entry or not _sees(act, entry):
        raise SwodesError("That roll is no longer in the log.")
    return entry


def _sees(act: Action, shown: Entry | LoggedRoll) -> bool:
    return act.seat.gm or not shown.secret
