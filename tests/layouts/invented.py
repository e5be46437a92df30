"""Invents characters, ships, species, items and powers, each with the facts that a reader must get from it.

The numbers are worked out here from the rules, and not by the code under test.
"""

from dataclasses import dataclass
from typing import NamedTuple

SKILLS = {
    "dexterity": ["blaster", "dodge", "melee combat", "brawling parry", "grenade", "vehicle blasters"],
    "knowledge": ["streetwise", "intimidation", "planetary systems", "survival", "value", "languages"],
    "mechanical": ["astrogation", "sensors", "starship shields", "repulsorlift operation", "beast riding"],
    "perception": ["search", "sneak", "con", "bargain", "command", "persuasion", "hide"],
    "strength": ["brawling", "stamina", "lifting", "climbing/jumping", "swimming"],
    "technical": ["security", "first aid", "demolitions", "droid repair", "computer programming/repair"],
}
OPENINGS = [
    "Brel",
    "Dov",
    "Farn",
    "Gorv",
    "Hesk",
    "Jal",
    "Korr",
    "Lum",
    "Nerv",
    "Oss",
    "Quil",
    "Tarv",
    "Vush",
]
ENDINGS = ["adi", "ekko", "imar", "olen", "unda", "ith", "orra", "uvek", "anto", "essa", "ubo", "irro"]


class Code(NamedTuple):
    """A number as a D6 book prints it, and its value in SWODES."""

    printed: str
    value: int

    def __str__(self):
        return self.printed


class Field(NamedTuple):
    """One line of an entry. `codes` are the numbers in `value` that converting must change."""

    label: str
    value: str = ""
    codes: tuple = ()
    colon: str = ":"


@dataclass
class Entry:
    """`groups` are runs of fields that stay together. `words` are invented, and no other entry has them."""

    name: str
    groups: list
    facts: dict
    words: list

    @property
    def fields(self):
        return [field for group in self.groups for field in group]


def bonus_of(pips):
    dice, rest = divmod(pips, 3)
    return Code(f"{dice}D+{rest}" if rest else f"{dice}D", (7 * dice + 1) // 2 + rest)


def level_of(pips):
    bonus = bonus_of(pips)
    return Code(bonus.printed, bonus.value - 5)


def rating(label, code, colon=":"):
    return Field(label, code.printed, (code,), colon)


def listed(label, parts):
    """Joins fields that have no labels into one list."""
    value = ", ".join(part.value for part in parts)
    return Field(label, value, tuple(code for part in parts for code in part.codes))


def weapon_facts(damage, skill, *, adds_strength=False):
    return {"damage": damage.value, "skill": skill, "adds_strength": adds_strength}


class Inventor:
    """Makes the entries of one book, so that no two share an invented word."""

    def __init__(self, rng):
        self.rng = rng
        self.unused = [opening + ending for opening in OPENINGS for ending in ENDINGS]
        rng.shuffle(self.unused)

    def words(self, count):
        return [self.unused.pop() for _ in range(count)]

    def level(self, lowest=6, highest=18):
        return level_of(self.rng.randint(lowest, highest))

    def bonus(self):
        return bonus_of(self.rng.randint(3, 10))

    def statistics(self, names, *, rate_skills=True):
        """Returns a group of fields for each statistic, and the facts in them."""
        groups, facts = [], {"statistics": {}, "skills": {}, "suggested_skills": set()}
        for name in names:
            pips = self.rng.randint(6, 12)
            facts["statistics"][name] = level_of(pips).value
            group = [rating(name.upper(), level_of(pips), colon="")]
            skills = self.rng.sample(SKILLS[name], self.rng.randint(0 if rate_skills else 1, 3))
            if rate_skills:
                levels = {skill: self.level(pips + 1, pips + 9) for skill in skills}
                facts["skills"] |= {skill: code.value for skill, code in levels.items()}
                line = listed("", [Field("", f"{skill} {code}", (code,)) for skill, code in levels.items()])
            else:
                facts["suggested_skills"] |= set(skills)
                line = Field("", ", ".join(skills))
            if skills:
                group.append(line._replace(value=line.value.capitalize()[0] + line.value[1:]))
            groups.append(group)
        return groups, facts

    def equipment(self):
        """Returns an Equipment field, and the facts in it."""
        gun, blade, physical, energy = self.level(9), self.bonus(), self.bonus(), self.bonus()
        gun_name = self.rng.choice(["blaster pistol", "heavy blaster pistol", "blaster carbine"])
        gear = self.rng.sample(["comlink", "datapad", "macrobinoculars", "breath mask", "glow rod"], 2)
        credits = self.rng.choice([25, 250, 1500])
        parts = [
            Field("", f"{gun_name} ({gun})", (gun,)),
            Field("", f"vibroblade (STR+{blade})", (blade,)),
            Field("", f"blast vest (+{physical} physical, +{energy} energy)", (physical, energy)),
            Field("", f"{credits:,} credits"),
            *(Field("", name) for name in gear),
        ]
        self.rng.shuffle(parts)
        facts = {
            "weapons": {
                gun_name: weapon_facts(gun, "blaster"),
                "vibroblade": weapon_facts(blade, "melee combat", adds_strength=True),
            },
            "armour": {"blast vest": {"physical": physical.value, "energy": energy.value}},
            "gear": {name: {} for name in gear},
            "credits": credits,
        }
        return listed("Equipment", parts), facts

    def points(self):
        """Returns the groups for a character's points and Move, and the facts in them."""
        points, force, move = self.rng.randint(1, 20), self.rng.randint(1, 3), self.rng.randint(8, 12)
        groups = [
            [Field("Force Points", str(force))],
            [rating("Character Points", Code(str(points), 3 * points))],
            [Field("Move", str(move))],
        ]
        return groups, {"skill_points": 3 * points, "force_points": force, "move": str(move)}

    def character(self):
        first, last, secret = words = self.words(3)
        statistics, facts = self.statistics(SKILLS)
        points, point_facts = self.points()
        equipment, carried = self.equipment()
        role = self.rng.choice(["Customs inspector", "Retired smuggler", "Harbour pilot"])
        capsule = Field("Capsule", f"She secretly reports every arriving passenger to {secret}.")
        return Entry(
            name=f"{first} {last}",
            groups=[[Field("Type", role)], *statistics, *points, [equipment], [capsule]],
            facts={"kind": "character", "template": False, "type": role} | facts | point_facts | carried,
            words=words,
        )

    def extra(self):
        """Returns a minor character in the short form."""
        (name,) = words = self.words(1)
        usual = self.level(6, 9)
        skills = self.rng.sample(["blaster", "dodge", "search", "con"], 2)
        levels = {skill: self.level(10) for skill in skills}
        raised = ", ".join(f"{skill} {code}" for skill, code in levels.items())
        statistics = Field("", f"All stats are {usual} except: {raised}", (usual, *levels.values()))
        equipment, carried = self.equipment()
        return Entry(
            name=f"{name} Informer",
            groups=[[statistics], [Field("Move", "10")], [equipment]],
            facts=carried
            | {
                "kind": "character",
                "statistics": dict.fromkeys(SKILLS, usual.value),
                "skills": {skill: code.value for skill, code in levels.items()},
            },
            words=words,
        )

    def template(self):
        name, secret = words = self.words(2)
        statistics, facts = self.statistics(SKILLS, rate_skills=False)
        points, point_facts = self.points()
        equipment, carried = self.equipment()
        story = [
            [Field("Background", f"You carried parcels between the moons of {secret} until the blockade.")],
            [Field("Personality", "Cheerful, forgetful and always hungry.")],
        ]
        return Entry(
            name=f"{name} Courier",
            groups=[*statistics, *points, [equipment], *story],
            facts={"kind": "character", "template": True, "story": Holding(secret)}
            | facts
            | point_facts
            | carried,
            words=words,
        )

    def creature(self):
        name, secret = words = self.words(2)
        statistics, facts = self.statistics(["dexterity", "perception", "strength"])
        claws, hide, move = self.bonus(), self.bonus(), self.rng.randint(8, 16)
        abilities = [
            Field("Claws", f"Do STR+{claws} damage.", (claws,)),
            Field("Thick Hide", f"Gives +{hide} against physical attacks.", (hide,)),
        ]
        self.rng.shuffle(abilities)
        return Entry(
            name=f"{name} Stalker",
            groups=[
                [Field("Type", "Ambush predator")],
                *statistics,
                [Field("Special Abilities"), *abilities],
                [Field("Move", str(move))],
                [Field("Size", "2 meters long")],
                [Field("Capsule", f"It nests underneath the abandoned refinery at {secret}.")],
            ],
            facts=facts
            | {
                "kind": "character",
                "move": str(move),
                "weapons": {"claws": weapon_facts(claws, "brawling", adds_strength=True)},
                "armour": {"thick hide": {"physical": hide.value, "energy": 0}},
                "gear": {},
            },
            words=words,
        )

    def ship_weapons(self):
        """Returns the group of fields for a ship's weapons, and the facts in it."""
        group, facts = [Field("Weapons")], {}
        for name in self.rng.sample(
            ["Laser Cannon", "Ion Cannon", "Missile Launcher"], self.rng.randint(1, 2)
        ):
            control, damage = self.bonus(), self.level(9, 24)
            fields = [
                Field("Fire Arc", self.rng.choice(["Front", "Turret"])),
                Field("Skill", "Starship gunnery"),
                rating("Fire Control", control),
                Field("Space Range", "1-3/12/25"),
                rating("Damage", damage),
            ]
            self.rng.shuffle(fields)
            group += [Field(name, colon=""), *fields]
            facts[name.lower()] = weapon_facts(damage, "starship gunnery") | {"fire_control": control.value}
        return group, facts

    def ship(self):
        name, maker, secret = words = self.words(3)
        hull, shields, turning, passive, search = self.level(), *(self.bonus() for _ in range(4))
        scale = self.rng.choice(["Starfighter", "Capital"])
        weapons, armed = self.ship_weapons()
        sensors = [Field("Passive", f"10/{passive}", (passive,)), Field("Search", f"40/{search}", (search,))]
        fields = [
            Field("Craft", f"{maker} Yards Hauler"),
            Field("Type", "Light freighter"),
            Field("Scale", scale),
            Field("Length", "26 meters"),
            Field("Skill", "Space transports"),
            Field("Crew", "2"),
            Field("Cargo Capacity", "80 metric tons"),
            Field("Cost", "45,000"),
            Field("Hyperdrive Multiplier", "x2"),
            rating("Maneuverability", turning),
            Field("Space", "4"),
            rating("Hull", hull),
            rating("Shields", shields),
        ]
        return Entry(
            name=f"{name} Venture",
            groups=[
                *([field] for field in fields),
                [Field("Sensors"), *sensors],
                weapons,
                [Field("Capsule", f"Its owner borrowed heavily from {secret} to keep it flying.")],
            ],
            facts={
                "kind": "vehicle",
                "scale": scale.lower(),
                "skill": "space transports",
                "hull": hull.value,
                "shields": shields.value,
                "maneuverability": turning.value,
                "sensors": {"passive": {"bonus": passive.value}, "search": {"bonus": search.value}},
                "weapons": armed,
            },
            words=words,
        )

    def species(self):
        name, secret = words = self.words(2)
        ranges = {statistic: (self.level(3, 6), self.level(9, 15)) for statistic in SKILLS}
        bonus = self.bonus()
        gills = Field("Gills", f"They gain +{bonus} to swimming in the lagoons of {secret}.", (bonus,))
        return Entry(
            name=name,
            groups=[
                [rating("Attribute Dice", Code("12D", 12))],
                *(
                    [Field(key.upper(), f"{low}/{high}", (low, high), "")]
                    for key, (low, high) in ranges.items()
                ),
                [Field("Special Abilities"), gills],
                [Field("Move", "10/12")],
                [Field("Size", "1.5-1.9 meters tall")],
            ],
            facts={
                "kind": "species",
                "statistic_total": 12,
                "ranges": {key: [low.value, high.value] for key, (low, high) in ranges.items()},
                "abilities": {"gills": {}},
                "move": "10/12",
            },
            words=words,
        )

    def item(self, noun, fields, facts):
        name, maker = words = self.words(2)
        cost = self.rng.choice([75, 500, 1250])
        fields = [
            Field("Model", f"{maker} Standard"),
            Field("Cost", f"{cost:,}"),
            Field("Availability", "2, R"),
            *fields,
        ]
        if self.rng.random() < 0.3:  # a GM's own list gives only what matters in play
            fields = [field for field in fields if field.label not in ("Model", "Type", "Availability")]
            words = [name]
        return Entry(
            name=f"{name} {noun}",
            groups=[[field] for field in fields],
            facts=facts | {"cost": cost},
            words=words,
        )

    def weapon(self):
        damage, skill = self.level(9), self.rng.choice(["blaster", "firearms"])
        fields = [
            Field("Type", "Sporting sidearm"),
            Field("Scale", "Character"),
            Field("Skill", skill.capitalize()),
            Field("Ammo", "50"),
            Field("Range", "3-10/30/120"),
            rating("Damage", damage),
        ]
        return self.item(
            "Pistol", fields, {"kind": "weapon", "ranges": "3-10/30/120"} | weapon_facts(damage, skill)
        )

    def armour(self):
        physical, energy, penalty = self.bonus(), self.bonus(), Code("1D", -4)
        notes = f"+{physical} physical, +{energy} energy, -{penalty} Dexterity."
        fields = [Field("Type", "Personal armor"), Field("Game Notes", notes, (physical, energy, penalty))]
        facts = {"kind": "armour", "physical": physical.value, "energy": energy.value, "dexterity": -4}
        return self.item("Vest", fields, facts)

    def gear(self):
        bonus, skill = self.bonus(), self.rng.choice(["security", "first aid", "demolitions"])
        fields = [
            Field("Type", "Technician's toolkit"),
            Field("Game Notes", f"+{bonus} to {skill}.", (bonus,)),
        ]
        return self.item("Kit", fields, {"kind": "gear", "bonus": bonus.value, "skills": [skill]})

    def power(self):
        name, required, secret = words = self.words(3)
        skills = self.rng.choice(
            [["control"], ["sense"], ["control", "alter"], ["control", "sense", "alter"]]
        )
        rolls = {skill: self.rng.choice(["Very Easy", "Moderate", "Very Difficult"]) for skill in skills}
        return Entry(
            name=f"{name} Trance",
            groups=[
                *([Field(f"{skill.capitalize()} Difficulty", level)] for skill, level in rolls.items()),
                [Field("Required Powers", f"{required} breathing")],
                [Field("Effect", f"The user remembers everything that was whispered at {secret}.")],
            ],
            facts={
                "kind": "power",
                "rolls": {skill: {"difficulty": level.lower()} for skill, level in rolls.items()},
                "requires": [f"{required} breathing"],
                "description": Holding(secret),
            },
            words=words,
        )


class Holding(str):
    """A fact about a text: that it holds these words."""


KINDS = ["character", "template", "creature", "ship", "species", "weapon", "armour", "gear", "power"]


def invent(rng, kinds):
    inventor = Inventor(rng)
    return [getattr(inventor, kind)() for kind in kinds]
