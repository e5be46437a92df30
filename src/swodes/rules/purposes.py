"""What a roll is for, and the situation in which it is made. `terms` turns these into numbers."""

from dataclasses import dataclass
from typing import NamedTuple

from swodes.rules import skills
from swodes.rules.character import Sensor, Weapon
from swodes.rules.combat.condition import Combatant
from swodes.rules.house import HouseRules

_DEFENCES = ("dodge", "melee parry", "brawling parry")


class Term(NamedTuple):
    label: str
    value: int


Terms = tuple[Term, ...]


@dataclass(frozen=True)
class SkillRoll:
    """A roll of a skill or a statistic. Dodging, parrying, piloting and Force skills are all of this kind."""

    name: str
    as_action: bool = False  # it is an action even if it is a bare statistic


@dataclass(frozen=True)
class AttackRoll:
    weapon: Weapon
    mounted: bool = False  # it is the vehicle's weapon
    added: str = ""  # a skill that joins the roll


@dataclass(frozen=True)
class DamageRoll:
    weapon: Weapon
    mounted: bool = False
    stun: bool = False
    zone: int = 0  # of a blast, from the innermost
    control: int | None = None  # the most that lightsaber combat is to add
    level: int | None = None  # set by the GM, in place of the weapon's

    @property
    def stuns(self) -> bool:
        """Says whether it stuns. A vehicle's weapon has no stun setting."""
        return (self.stun and not self.mounted) or self.weapon.stun_only


@dataclass(frozen=True)
class ResistanceRoll:
    damage_type: str = "energy"
    scale: int = 0  # the bonus for being larger than the weapon


@dataclass(frozen=True)
class InitiativeRoll:
    pass


Purpose = SkillRoll | AttackRoll | DamageRoll | ResistanceRoll | InitiativeRoll


@dataclass(frozen=True)
class Situation:
    """All that bears on a roll, apart from the roller's own sheet and condition."""

    actions: int = 1  # declared for this round
    all_used: bool = False  # so that one more action raises their number
    vehicle: Combatant | None = None  # the one that the roller is aboard
    piloting: bool = False
    guns: tuple[Weapon, ...] = ()  # the vehicle's working weapons, the likeliest first
    sensor: Sensor | None = None  # the vehicle's, if the roller works them
    target_scale: str = ""
    modifiers: Terms = ()
    on_oneself: bool = False  # the roller is her own patient

    @property
    def next_action(self) -> int:
        """Returns the round's number of actions once another is taken."""
        return self.actions + self.all_used


def spend_limit(purpose: Purpose, rules: HouseRules) -> int:
    """Returns how many times skill points may be spent on such a roll."""
    if isinstance(purpose, DamageRoll) and purpose.mounted:
        return 0
    defends = isinstance(purpose, SkillRoll) and skills.canonical(purpose.name).partition(":")[0] in _DEFENCES
    return rules.spend_limit_defence if defends or isinstance(purpose, ResistanceRoll) else rules.spend_limit
