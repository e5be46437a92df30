"""A person's wounds and stuns: how they add up, what they cost and how they heal."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from swodes.rules.dice import dice_in_level
from swodes.rules.difficulty import DIFFICULTIES

STATES = ("healthy", "wounded", "wounded_twice", "incapacitated", "mortally_wounded", "killed")
FIRST_AID_RESULTS = ("no_help", "stabilised", "healed")

# (state, new wound) -> state. For any other pair the worse of the two holds.
_ADDS_UP = {
    ("wounded", "wounded"): "wounded_twice",
    ("wounded_twice", "wounded"): "incapacitated",
    ("incapacitated", "wounded"): "mortally_wounded",
    ("incapacitated", "incapacitated"): "mortally_wounded",
    ("mortally_wounded", "incapacitated"): "killed",
    ("mortally_wounded", "mortally_wounded"): "killed",
}
_PENALTY_DICE = {"wounded": 1, "wounded_twice": 2}
_FIRST_AID = {
    "healthy": "Very Easy",  # only stunned
    "wounded": "Easy",
    "wounded_twice": "Easy",
    "incapacitated": "Moderate",
    "mortally_wounded": "Difficult",
}
_STABILISES = "Moderate"
_WORST_HARMLESS_MISS = -10  # as a margin


@dataclass(frozen=True, slots=True)
class Wounds:
    state: str = "healthy"
    stuns: int = 0
    knocked_out: bool = False
    stable: bool = False  # mortally wounded, but no longer dying
    rounds_dying: int = 0

    @property
    def penalty_dice(self) -> int:
        return _PENALTY_DICE.get(self.state, 0)

    @property
    def dying(self) -> bool:
        return self.state == "mortally_wounded" and not self.stable

    @property
    def out(self) -> str | None:
        """The state that keeps this person from acting, or None."""
        if STATES.index(self.state) >= STATES.index("incapacitated"):
            return self.state
        return "knocked_out" if self.knocked_out else None

    def worse_than(self, other: "Wounds") -> bool:
        return (
            STATES.index(self.state) > STATES.index(other.state)
            or self.stuns > other.stuns
            or self.knocked_out > other.knocked_out
        )


def stun_limit(strength: int) -> int:
    """How many stuns knock out a person of this Strength."""
    return max(1, dice_in_level(strength))


def after_hit(wounds: Wounds, result: str, strength: int) -> Wounds:
    if result == "none":
        return wounds
    if result == "knocked_out":
        return replace(wounds, knocked_out=True)
    if result == "stunned":
        stuns = wounds.stuns + 1
        return replace(wounds, stuns=stuns, knocked_out=wounds.knocked_out or stuns >= stun_limit(strength))
    state = _ADDS_UP.get((wounds.state, result)) or max(wounds.state, result, key=STATES.index)
    return in_state(wounds, state)


def in_state(wounds: Wounds, state: str) -> Wounds:
    """Set the state. A change restarts the count towards death."""
    return wounds if state == wounds.state else replace(wounds, state=state, stable=False, rounds_dying=0)


def dies(amount: int, rounds_elapsed: int) -> bool:
    """Whether the death roll, a 2D amount, kills."""
    return amount < rounds_elapsed


def first_aid_difficulty(wounds: Wounds, earlier: int = 0) -> str | None:
    """Returns the difficulty's name after `earlier` medpacs that day, or None if nothing can be mended."""
    if wounds.state == "healthy" and not (wounds.stuns or wounds.knocked_out):
        return None
    return _harder(_FIRST_AID[wounds.state], earlier) if wounds.state in _FIRST_AID else None


def first_aid_result(
    wounds: Wounds, total: int, difficulties: Mapping[str, int] = DIFFICULTIES, earlier: int = 0
) -> str:
    """The result of a first aid roll. One too low to heal the dying may still stabilise them."""
    name = first_aid_difficulty(wounds, earlier)
    if name and total >= difficulties[name]:
        return "healed"
    stabilises = wounds.dying and total >= difficulties[_harder(_STABILISES, earlier)]
    return "stabilised" if stabilises else "no_help"


def ends_medpacs(margin: int) -> bool:
    """Says whether a first aid roll missed so badly that no more medpacs can help that day."""
    return margin < _WORST_HARMLESS_MISS


def _harder(name: str, bands: int) -> str:
    names = list(DIFFICULTIES)
    return names[min(names.index(name) + bands, len(names) - 1)]


def after_first_aid(wounds: Wounds, result: str) -> Wounds:
    """Healing mends one step and clears the stuns."""
    if result == "healed" and wounds.state != "killed":
        return Wounds(STATES[max(0, STATES.index(wounds.state) - 1)])
    return replace(wounds, stable=True) if result == "stabilised" and wounds.dying else wounds
