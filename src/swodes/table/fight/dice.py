"""A fight's rolls. The server rolls them, or they wait for real dice, face by face."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from swodes.rules.combat.terms import total
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.house import HouseRules
from swodes.rules.limits import check_range
from swodes.rules.rolls import NeedsAnotherDie, die_value, outcome_of, real_faces
from swodes.table.core.log import LoggedRoll
from swodes.table.core.seat import GM
from swodes.table.core.settings import RealDice
from swodes.table.core.state import Action, State
from swodes.table.fight import roster
from swodes.table.fight.roster import FighterState
from swodes.table.rolls.logged_rolls import SPENT

_DEATH_DICE = 2


def dice_owner(state: State, fighter: FighterState) -> str:
    """The id under which the fighter's choice of real dice is stored."""
    roller = roster.pilot_of(state, fighter) if fighter.is_vehicle else fighter
    return roller.key if roller.party else GM.id


def uses_real_dice(state: State, fighter: FighterState) -> bool:
    return state.get(RealDice, dice_owner(state, fighter)) is not None


def begin(
    act: Action,
    fighter: FighterState,
    label: str,
    terms: Iterable[tuple[str, int]],
    *,
    stress: bool,
    sides: int = 10,
    real: bool = False,
) -> LoggedRoll:
    """Start a roll. It is rolled at once unless it is to be `real` or the fighter uses real dice."""
    terms = tuple(terms)
    check_range(total(terms), "level with its modifiers")
    faces = () if real or uses_real_dice(act, fighter) else _roll_rest(act, (), sides, stress)
    die = _value(faces, sides) if faces else 0
    return LoggedRoll(
        fighter.name, label, faces, die, terms, die + total(terms) if faces else 0, stress, sides=sides
    )


def waiting(roll: LoggedRoll) -> bool:
    """Whether the roll needs another die."""
    return _needs_more(roll.faces, roll.sides, roll.stress)


def rolled(act: Action, roll: LoggedRoll) -> LoggedRoll:
    """Roll the dice that are still needed. Real dice that have fallen stand."""
    return _with_faces(roll, _roll_rest(act, roll.faces, roll.sides, roll.stress), real=roll.real)


def with_faces(roll: LoggedRoll, faces: Sequence[int]) -> LoggedRoll:
    for face in faces:
        if not waiting(roll):
            raise SwodesError("Too many dice: that roll is over.")
        if roll.sides == 10:
            real_faces([face], stress=False)
        elif not 1 <= face <= 6:
            raise SwodesError(
                f"{quoted(face)} is not a face: a death roll takes six-sided dice, read 1 to 6."
            )
        roll = _with_faces(roll, (*roll.faces, face), real=True)
    return roll


def with_terms(roll: LoggedRoll, terms: Iterable[tuple[str, int]]) -> LoggedRoll:
    listed = tuple(terms)
    return replace(roll, terms=listed, total=roll.die + total(listed))


def with_dice_of(source: LoggedRoll, terms: Iterable[tuple[str, int]]) -> LoggedRoll:
    """A roll with these terms, and with the dice and the spent points of `source`."""
    spent = (term for term in source.terms if term[0] == SPENT)
    return with_terms(source, (*(term for term in terms if term[0] != SPENT), *spent))


def against(roll: LoggedRoll, difficulty: int, rules: HouseRules) -> LoggedRoll:
    outcome = None if waiting(roll) else outcome_of(roll.total, difficulty, rules.fumbles)
    return replace(roll, difficulty=difficulty, outcome=outcome)


def _needs_more(faces: tuple[int, ...], sides: int, stress: bool) -> bool:
    if sides == 6 or not faces:
        return len(faces) < _DEATH_DICE
    try:
        real_faces(faces, stress)
    except NeedsAnotherDie:
        return True
    return False


def _roll_rest(act: Action, faces: tuple[int, ...], sides: int, stress: bool) -> tuple[int, ...]:
    while _needs_more(faces, sides, stress):
        faces += (act.rng.randint(1, 6) if sides == 6 else act.rng.randrange(10),)
    return faces


def _value(faces: tuple[int, ...], sides: int) -> int:
    return sum(faces) if sides == 6 else die_value(faces)


def _with_faces(roll: LoggedRoll, faces: tuple[int, ...], *, real: bool) -> LoggedRoll:
    die = _value(faces, roll.sides)
    return replace(roll, faces=faces, die=die, total=die + total(roll.terms), real=real)
