"""The labels that the reader knows. To teach it one, add a word or phrase to a list."""

import re
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from swodes.rules.skills import ADVANCED_SKILLS, ALIASES, STATISTIC_OF

Role = Literal["statistic", "skill", "damage", "body", "weapon", "general", "device", "armour", "either"]


class Label(NamedTuple):
    name: str
    role: Role

    @property
    def is_device(self) -> bool:
        """Whether a sentence that names it is probably about a bonus."""
        return self.role in ("device", "armour") or self.name == "shields"


# `either` is a level on a character and a bonus on a ship. `general` is a level unless more is known.
LEVEL_ROLES = ("statistic", "skill", "damage", "body", "weapon", "general")

STATISTIC_NAMES = {
    "dexterity": "dex, dxt, geschicklichkeit, agility, agi",
    "knowledge": "kno, know, knw, kn, wissen",
    "mechanical": "mec, mech, mechanik",
    "perception": "per, perc, percep, wahrnehmung",
    "strength": "str, stärke",
    "technical": "tec, tech, technik",
}

_LABELS: dict[Role, str] = {
    "statistic": """might, wit, charm, reflexes, coordination, physique, presence, acumen, intellect,
        charisma, all stats, all attributes, all statistics, all other stats, all other attributes""",
    "skill": """control, sense, alter, piloting, pilot, gunnery, repair, operation, operations, ops,
        programming, prog, rep, encryption, autopilot,
        engineering, parry, combat, melee, brawl, tracking, riding, lore, stealth,
        climbing, jumping, athletics, acrobatics, driving, throwing, flight, flying, slicing, hacking,
        diplomacy, seduction, disguise, navigation, science, history, magic, courage, craft, computer,
        computers, languages, language, bluff, deception, interrogation, leadership, singing, dancing,
        starship shields, capital ship shields, ship shields, starfighter shields, ss shields,
        all skills, all other skills, crew skill, crew skills, force skill, force skills, initiative,
        ausweichen, raufen, nahkampf, schleichen, suchen, feilschen""",
    "damage": """damage, dmg, dam, stun, stun damage, ionization, ionisation, ion damage, stun setting,
        schaden, falling, fall, poison, venom, acid, electricity, radiation, explosion, collision,
        tractor strength, beam strength""",
    "body": """hull, body, body strength, hull strength, body str, toughness, orneriness, rumpf, hülle,
        structure, hull/body, body/hull""",
    "weapon": """pistol, rifle, carbine, cannon, gun, blasters, laser, turbolaser, turret, battery,
        launcher, missile, torpedo, torpedoes, rocket, bomb, mine, detonator, grenades, charge,
        explosive, detonite, crossbow, bow, slugthrower, speargun, shotgun, sword, blade, vibroblade,
        vibroknife, vibroaxe, knife, dagger, axe, ax, spear, pike, staff, baton, club, mace, whip,
        lightsabre, flamethrower, flame projector, welder, saw, cutter, torch, drill, prod, shocker,
        dart, disruptor, warhead, repeater, hold-out, holdout, claw, bite, teeth, fang, tail, horn,
        tusk, talon, sting, stinger, beak, tentacle, pincer, punch, kick, trample, tractor beam, weapon,
        sidearm, e-web, catapult, scalpel, attack, stunner""",
    "general": """skill, skills, attribute, attributes, stat, stats, statistic, statistics,
        specialization, specialisation, specialty, speciality, die code, dice code, skill level,
        ability, resistance""",
    "device": """fire control, fire ctrl, fire con, firecontrol, fire-control, fc, feuerkontrolle,
        maneuverability, manoeuvrability, maneuver, manoeuvre, mnv, handling, manövrierfähigkeit, scale,
        cover, passive, scan, focus, backup, back-up, backup shields, back-up shields, reserve shields,
        deflector shields, deflectors, deflector, particle shields, ray shields, shield generator,
        shielding, shield, schilde, bonus, modifier, mod, penalty, targeting computer, concealment,
        sensor package, speed, sublight, sublight speed""",
    "armour": """armor, armour, armor value, protection, physical, energy, phys, vest, helmet, plating,
        plate, suit, jacket, breastplate, carapace, panzerung, rüstung""",
    "either": "sensors, sensor, shields, search, sensoren",
}

_LINKS = """of is are at was be becomes remains equals only just now still currently typically usually
    normally about around approximately roughly effectively effective an a rated rating ratings code
    codes die dice score value level total roll rolls check skill skills attribute attributes each all
    his her its their"""

# Long labels that books often misspell. One slip of the keys in any of them is forgiven.
_OFTEN_MISSPELT = """dexterity knowledge mechanical perception strength technical maneuverability
    shields sensors damage orneriness streetwise astrogation bureaucracy intimidation persuasion
    willpower survival demolitions investigation communications piloting gunnery languages brawling
    security passive control programming lightsaber operation"""

STATISTIC_OF_LABEL = {
    label: name for name, labels in STATISTIC_NAMES.items() for label in (name, *labels.split(", "))
}
ROLES: dict[str, Role] = dict.fromkeys((*STATISTIC_OF, *ALIASES, *ADVANCED_SKILLS), "skill")
for _role, _labels in _LABELS.items():
    for _label in _labels.split(","):
        _phrase = " ".join(_label.split())
        if _role not in ("weapon", "general") or _phrase not in ROLES:
            ROLES[_phrase] = _role
ROLES.update(dict.fromkeys(STATISTIC_OF_LABEL, "statistic"))

# Labels that are also everyday words: "the Rebels might", "1D per round".
WEAK_LABELS = frozenset({"per", "know", "might", "mod", "fall", "craft", "charge", "mine", "focus", "speed"})

# Labels that leave a doubt, and why.
UNSURE_LABELS = dict.fromkeys(
    ("speed", "sublight", "sublight speed"),
    "A first-edition speed code is read as a bonus to piloting, but a creature rolls its own.",
)

# Words that may stand between a label and its code: "a dodge skill of only 4D".
LINKS = frozenset(_LINKS.split())

WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")


def label_of(words: list[str]) -> Label | None:
    """The longest label that these words end with."""
    for count in range(min(3, len(words)), 0, -1):
        phrase = " ".join(words[-count:])
        if phrase in ROLES:
            return Label(phrase, ROLES[phrase])
    mended = _mended(words[-1]) if words else None
    return label_of([*words[-3:-1], mended]) if mended else None


def labels_in(cleaned: str) -> list[Label]:
    """Every label in some cleaned text, from left to right."""
    words, found = WORD.findall(cleaned), []
    while words:
        label = label_of(words)
        if label:
            found.append(label)
        del words[-(label.name.count(" ") + 1 if label else 1) :]
    return found[::-1]


def statistic_under(skill: str) -> str | None:
    return STATISTIC_OF.get(ALIASES.get(skill, skill))


@lru_cache(maxsize=8192)
def _mended(word: str) -> str | None:
    if word.endswith("s") and ROLES.get(word[:-1]) in ("weapon", "skill", "armour", "device"):
        return word[:-1]
    if "-" in word:
        last = word.rpartition("-")[2]
        return last if last in ROLES else _mended(word.replace("-", ""))
    if word.startswith("man") and word.endswith("ty") and "v" in word:
        return "maneuverability"
    if 6 <= len(word) <= 16 and not word.endswith(("ed", "er")):
        return next((_slips()[slip] for slip in _one_short(word) if slip in _slips()), None)
    return None


def _one_short(word: str) -> list[str]:
    return [word, *(word[:at] + word[at + 1 :] for at in range(len(word)))]


@cache
def _slips() -> dict[str, str]:
    return {slip: word for word in _OFTEN_MISSPELT.split() if word in ROLES for slip in _one_short(word)}
