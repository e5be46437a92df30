"""A fight's throws. The server rolls them, or they wait for real dice, face by face."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from swodes.rules.combat.terms import Terms, total
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.house import HouseRules
from swodes.rules.limits import check_range
from swodes.rules.rolls import NeedsAnotherDie, die_value, outcome_of, real_faces
from swodes.table.fight import roster
from swodes.table.fight.records import RealDice
from swodes.table.fight.roster import FighterState
from swodes.table.records.rolls import LoggedRoll
from swodes.table.records.seats import GM
from swodes.table.state import Action, State

_DEATH_DICE = 2


def dice_owner(state: State, figure: FighterState) -> str:
    roller = roster.pilot_of(state, figure) if figure.vehicle else figure
    return roller.key if roller.party else GM.id


def uses_real_dice(state: State, figure: FighterState) -> bool:
    return state.get(RealDice, dice_owner(state, figure)) is not None


def begin(
    act: Action, figure: FighterState, label: str, terms: Terms, *, stress: bool, sides: int = 10
) -> LoggedRoll:
    check_range(total(terms), "level with its modifiers")
    throw = LoggedRoll(figure.name, label, (), 0, terms, 0, stress, sides=sides)
    return throw if uses_real_dice(act, figure) else rolled(act, throw)


def waiting(throw: LoggedRoll) -> bool:
    if throw.sides == 6 or not throw.faces:
        return len(throw.faces) < _DEATH_DICE
    try:
        real_faces(throw.faces, throw.stress)
    except NeedsAnotherDie:
        return True
    return False


def rolled(act: Action, throw: LoggedRoll) -> LoggedRoll:
    """The server rolls what is left to roll. Real dice that have fallen stand."""
    while waiting(throw):
        face = act.rng.randint(1, 6) if throw.sides == 6 else act.rng.randrange(10)
        throw = _with_face(throw, face, real=throw.real)
    return throw


def with_faces(throw: LoggedRoll, faces: Sequence[int]) -> LoggedRoll:
    for face in faces:
        if not waiting(throw):
            raise SwodesError("Too many dice: that roll is over.")
        if throw.sides == 10:
            real_faces([face], stress=False)
        elif not 1 <= face <= 6:
            raise SwodesError(
                f"{quoted(face)} is not a face: a death roll takes six-sided dice, read 1 to 6."
            )
        throw = _with_face(throw, face, real=True)
    return throw


def with_terms(throw: LoggedRoll, terms: Iterable[tuple[str, int]]) -> LoggedRoll:
    listed = tuple(terms)
    return replace(throw, terms=listed, total=throw.die + total(listed))


def against(throw: LoggedRoll, difficulty: int, rules: HouseRules) -> LoggedRoll:
    outcome = None if waiting(throw) else outcome_of(throw.total, difficulty, rules.fumbles)
    return replace(throw, difficulty=difficulty, outcome=outcome)


def _with_face(throw: LoggedRoll, face: int, *, real: bool) -> LoggedRoll:
    faces = (*throw.faces, face)
    die = sum(faces) if throw.sides == 6 else die_value(faces)
    return replace(throw, faces=faces, die=die, total=die + total(throw.terms), real=real)
