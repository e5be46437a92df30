"""A fight's throws. The server rolls them, or they wait for real dice, face by face."""

from collections.abc import Sequence
from dataclasses import replace

from swodes.rules.combat.terms import Terms, total
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.limits import checked
from swodes.rules.rolls import NeedsAnotherDie, die_value, real_faces
from swodes.rules.rolls import throw as throw_die
from swodes.table.fight import roster
from swodes.table.fight.records import RealDice
from swodes.table.fight.roster import Figure
from swodes.table.records import GM, Throw
from swodes.table.state import Action, State
from swodes.table.throws import judged

_DEATH_DICE = 2


def dice_owner(state: State, figure: Figure) -> str:
    roller = roster.pilot_of(state, figure) if figure.vehicle else figure
    return roller.key if roller.party else GM.id


def uses_real_dice(state: State, figure: Figure) -> bool:
    return state.get(RealDice, dice_owner(state, figure)) is not None


def begin(act: Action, figure: Figure, label: str, terms: Terms, *, stress: bool, sides: int = 10) -> Throw:
    checked(total(terms), "level with its modifiers")
    throw = Throw(figure.name, label, (), 0, terms, 0, stress, sides=sides)
    return throw if uses_real_dice(act, figure) else rolled(act, throw)


def waiting(throw: Throw) -> bool:
    if throw.sides == 6:
        return len(throw.faces) < _DEATH_DICE
    try:
        real_faces(throw.faces, throw.stress)
    except NeedsAnotherDie:
        return True
    return False


def rolled(act: Action, throw: Throw) -> Throw:
    """The server rolls what is left to roll. Real dice that have fallen stand."""
    if not throw.faces and throw.sides == 10:
        return _finished(act, replace(throw, faces=throw_die(throw.stress, act.rng)))
    while waiting(throw):
        face = act.rng.randint(1, 6) if throw.sides == 6 else act.rng.randrange(10)
        throw = replace(throw, faces=(*throw.faces, face))
    return _finished(act, throw)


def with_faces(act: Action, throw: Throw, faces: Sequence[int]) -> Throw:
    for face in faces:
        if not waiting(throw):
            raise SwodesError("Too many dice: that roll is over.")
        if throw.sides == 6 and not 1 <= face <= 6:
            raise SwodesError(
                f"{quoted(face)} is not a face: a death roll takes six-sided dice, read 1 to 6."
            )
        throw = replace(throw, faces=(*throw.faces, face), real=True)
    return throw if waiting(throw) else _finished(act, throw)


def _finished(act: Action, throw: Throw) -> Throw:
    if throw.sides == 6:
        return replace(throw, die=sum(throw.faces), total=sum(throw.faces))
    return rejudged(act, replace(throw, die=die_value(throw.faces)))


def rejudged(act: Action, throw: Throw) -> Throw:
    # Damage, a dodge and the like are not measured against the named difficulties.
    return throw if waiting(throw) else replace(judged(throw, act.rules), beats=None)
