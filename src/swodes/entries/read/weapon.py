"""Reads a weapon from its name and fields. Where no label says what a rating is, the words near it do."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from swodes.entries.entry import Field, unlabelled
from swodes.entries.excerpt import ANY_LEVEL, BONUS, CODE, LEVEL, Excerpt, join
from swodes.entries.read.account import Account
from swodes.entries.read.armour import read_modifier
from swodes.entries.terms import SCALE, SCALES, any_spelling, is_weapon_name, skill_named
from swodes.rules.character import Weapon
from swodes.rules.skills import SKILLS
from swodes.rules.weapons import weapon_skill_and_type

STRENGTH, _HARM, _STUNS = any_spelling("strength"), any_spelling("damage"), any_spelling("stun damage")
STRENGTH_PLUS = re.compile(
    rf"(?i)\b{STRENGTH}(?![a-z])(?: ?(?:\+|plus)? ?({CODE})| ?([-+−–] ?[0-9]{{1,2}})\b"
    r"|(?= (?:damage|stun|\+ [a-z])|\Z|[,;./)]))"
)
DEALS = re.compile(rf"(?i)\b{_HARM}(?: of| is)?[ :]*({CODE})|({CODE}) (?:[a-z]+ ){{0,2}}{_HARM}\b")
WEAPON_SKILLS = {*SKILLS["dexterity"], "brawling", "starship gunnery"} - {"dodge", "running", "pick pocket"}

_FIRE_CONTROL = re.compile(rf"(?i)\b{any_spelling('fire control')}[ :]*({CODE})|({CODE}) fire control")
_MAXIMUM = re.compile(rf"(?i)\b(?:max(?:imum|imo)?|at most)\b(?: damage| of)*[ .:]*({CODE})|({CODE}) max")
_THEN_STUN = rf"(?: damage)? [(\[]?(?:on )?{_STUNS}\b(?![ :]*#| (?:setting|mode|option))"
_STUN_NEXT = re.compile(_THEN_STUN, re.IGNORECASE)
_STUN = re.compile(rf"(?i)\b{_STUNS}[ :]*({LEVEL})|({LEVEL}){_THEN_STUN}")
_KILLS = "(?:normal|lethal|regular|kill|standard)"
_STUNS_OR_KILLS = re.compile(
    rf"(?i)\bstun(?: or |/){_KILLS}\b(?![ :]*#)|\b{_KILLS}(?: or |/)stun\b(?![ :]*#)"
)
_STUN_ONLY = re.compile(
    r"(?i)\bstun(?:s| damage| setting| mode)?[ -]only\b(?! (?:at|if|when|against|on|works))"
    r"(?!: (?:false|no))|\bonly (?:(?:does|deals|causes|fires?|has|an?|be|set|fired|used|to|on|for|in) )*stun"
    r"|\bnon-?lethal only|\bno (?:lethal|kill) (?:setting|mode)"
    # These must open a sentence, as "On low power, all damage is stun" describes one setting.
    r"|(?:(?:notes|type): |[.;] |#, )(?:non-?lethal(?:[.;]|\Z)|(?:all|its) damage (?:is|counts as) stun"
    r"|(?:it is )?(?:always|permanently) set (?:on|to) stun)"
    r"|\btype: stun(?: (?:blaster|gun|pistol|rifle|carbine|grenade))?(?:;|\Z)"
)
_CONDITION = re.compile(
    r"(?i)\b(?:against|versus|vs|if|when|while|unless|beyond|underwater|(?:at|on|in) (?:\w+ ){1,2}?"
    r"(?:range|power|setting|mode))\b(?:[^.;]|(?<=vs)\.){0,80}\Z"
)
_NEVER_STUNS = re.compile(r"(?i)\b(?:no|cannot|not) stun\b")
_MAY_MEAN_STUN = re.compile(r"[#±] ?\(S\)")
_STUNS_BY_NAME = re.compile(r"(?i)\bstun(?:ner)?\b(?!.*(?:baton|stick|pike|staff|glove|gauntlet|whip))")
_BLAST = re.compile(rf"{LEVEL}(?:(?: out to [0-9]+ ?m)? ?/ ?{LEVEL})+")
_FIRST_CODE = re.compile(rf"\A[^;#±]{{0,25}}?({CODE})")
_PIPS_ALONE = re.compile(r"\A\+[0-9]\Z")
_TO_HIT = re.compile(rf"(?i)({BONUS}) (?:bonus )?to (?:hit|attack)\Z")
_DISTANCE = r"[0-9][0-9.,]{0,8} ?(?:k?m\b)?"
_RANGES = re.compile(
    rf"(?i)(?=[sar0-9])(?:(?:space |atmospher(?:e|ic) )?ranges?[ :]*)?"
    rf"((?:{_DISTANCE}[-–] ?)?{_DISTANCE}/ ?{_DISTANCE}/ ?{_DISTANCE}(?:meters)?)"
)
_SKILL = re.compile(
    r"(?i)\bskill: ([^;,]+)|\b(?:(?:uses?|using|with|the) )*([a-z]+(?: [a-z]+){0,2}) skill(?=[,;.)]|\Z)"
)
_OWN_SCALE = re.compile(rf"(?i)scale:? ({SCALES})\b|\b({SCALES})[ -]scale|(?<=[#±] )\(?({SCALES})\b\)?")
_DAMAGE_TYPE = re.compile(r"(?i)\b(physical|energy)\b(?! cell)")
_ALL_WORDS = re.compile(r"\A([^#±¤]+)\Z")
_SKILL_AND_LEVEL = re.compile(rf"\A([^#±¤]+?):?(?= \(?{LEVEL}\)?\Z)")  # as in "Firearms (4D)"
_ENERGY_NAME = re.compile(
    r"(?i)blaster|laser|disruptor|\bion\b|flame|plasma|energy|pulse|sonic|electro|shock|taser"
)
_LEFT_OVER = re.compile(rf"(?i)(?:[^\w#±¤]|_|{_HARM}|does|do|scale|range|stun|only)*")
_OR = re.compile(rf"(?i),? or (?={LEVEL}|{STRENGTH}\b)")
_PHYSICAL_SKILLS = ("brawling", "firearms", "bows", "thrown weapons", "missile weapons")
_NO_MODE = frozenset(("damage", "or", "as", "a", "an", "the", "with", "in", "when", "if", "used"))

# The weapon's field that a labelled value of words fills, and the pattern that takes the words.
_WORDED = {
    "range": ("ranges", _RANGES),
    "space": ("ranges", _RANGES),
    "atmosphere": ("ranges", _RANGES),
    "scale": ("scale", SCALE),
}


def read_weapon(
    account: Account, name: str, parts: Sequence[Field], *, mounted: bool = False, natural: bool = False
) -> Weapon:
    """Returns the weapon. A part with no label is a description, and the first part to give a value wins.

    A `mounted` weapon's skill is left to its vehicle. A `natural` one is part of a creature's body.
    """
    reader = _WeaponReader(account, name.strip(" :.,–—-") or "Unnamed weapon", natural)
    labelled_first = sorted(enumerate(parts), key=lambda part: not part[1].label)
    left = sorted((at, reader.read(part)) for at, part in labelled_first)
    weapon = Weapon(reader.name, **reader.values, notes="; ".join(rest for _, rest in left if rest))
    skill, is_energy = _guess_skill_and_type(weapon, natural)
    if "damage_type" not in reader.values:
        weapon = replace(weapon, damage_type="energy" if is_energy else "physical")
    said = "; ".join(f"{part.label}: {part.value.shape}" for part in parts)
    weapon = _with_stun_setting(weapon, said)
    if weapon.stun is None and _MAY_MEAN_STUN.search(said):
        account.doubt(f"{reader.name} damage", "(S) may mean that it only stuns.")
    return weapon if weapon.skill or mounted else replace(weapon, skill=skill)


def split_attacks(text: Excerpt) -> list[Excerpt]:
    """Returns the attacks in one description. `5D shot, STR+1D bayonet` has two, and most have one."""
    if "#" not in text.shape or not STRENGTH_PLUS.search(text.shape):
        return [text]
    items = [attack for item in text.items() for attack in item.split(_OR)]
    attacks = [(at, kind) for at, item in enumerate(items) if (kind := _attack_kind(item.shape))]
    second = next((at for at, kind in attacks if kind != attacks[0][1]), None)
    if second is None:
        return [text]
    cut = items[second].offset - text.offset
    return [text[: items[second - 1].offset - text.offset + len(items[second - 1])], text[cut:]]


def read_second_attack(account: Account, name: str, attack: Excerpt) -> Weapon:
    """Returns a weapon's second attack as a weapon of its own, such as "rifle (bayonet)"."""
    words = re.findall(r"[^\W\d_]+", STRENGTH_PLUS.sub("", attack.items()[0].shape))
    mode = " ".join(word for word in words if word.lower() not in _NO_MODE)
    weapon = read_weapon(account, mode if is_weapon_name(mode) else name, [unlabelled(attack)])
    return replace(weapon, name=f"{name} ({mode or ('melee' if weapon.adds_strength else 'ranged')})")


def _attack_kind(item: str) -> str:
    """Returns "muscle" or "fixed" if the item of a description gives lethal damage, and otherwise nothing."""
    if "stun" in item.lower() or _FIRE_CONTROL.search(item):
        return ""
    if STRENGTH_PLUS.search(item):
        return "muscle"
    return "fixed" if not _MAXIMUM.search(item) and (item[0] == "#" or DEALS.search(item)) else ""


def _guess_skill_and_type(weapon: Weapon, natural: bool) -> tuple[str, bool]:
    skill, is_energy = weapon_skill_and_type(weapon.name, weapon.adds_strength)
    if natural and skill in ("", "melee combat"):
        return "brawling", is_energy and bool(skill)
    if skill in ("", "blaster") and weapon.skill.startswith(_PHYSICAL_SKILLS):
        return skill, is_energy and bool(_ENERGY_NAME.search(weapon.name))  # not every pistol is a blaster
    return skill, is_energy


def _with_stun_setting(weapon: Weapon, said: str) -> Weapon:
    """Returns the weapon with its one damage made stun damage, or both kinds, where its words say so."""
    if (weapon.damage is None) == (weapon.stun is None):
        return weapon
    figure, adds = weapon.stun if weapon.damage is None else weapon.damage, weapon.adds_strength
    if _STUNS_OR_KILLS.search(said):
        return replace(weapon, damage=figure, stun=figure, stun_adds_strength=adds)
    is_named_so = not adds and _STUNS_BY_NAME.search(weapon.name) and not _NEVER_STUNS.search(said)
    if is_named_so or _always_stuns(said):
        return replace(weapon, damage=None, stun=figure, stun_adds_strength=adds)
    return weapon


def _always_stuns(said: str) -> bool:
    """Returns whether the words say that it only stuns, and not just against droids or at long range."""
    return any(not _CONDITION.search(said, 0, found.start()) for found in _STUN_ONLY.finditer(said))


class _WeaponReader:
    """Takes each piece of a part as it is understood, so that the rest can be kept as the notes."""

    def __init__(self, account: Account, name: str, is_natural: bool) -> None:
        self.account, self.name, self.is_natural = account, name, is_natural
        self.values: dict[str, Any] = {}  # by the names of a weapon's fields
        self.text = Excerpt()  # the value of the part in hand
        self.taken: list[tuple[int, int]] = []  # the pieces of it that have been understood

    def read(self, part: Field) -> str:
        """Takes what a part says, and returns the rest of it, converted."""
        self.text, self.taken = part.value.strip(" .,;"), []
        if not part.label:
            self._read_description()
            return self.account.keep(self._rest())
        is_stun = part.term == "damage" and "stun" in part.label.lower()
        self._read_labelled("stun damage" if is_stun else part.term)
        rest = self._rest() if self.taken else self.text
        return self.account.keep(f"{part.label}: " + rest if rest else rest)

    def _read_labelled(self, term: str) -> None:
        if term in _WORDED:
            self._take_words(*_WORDED[term])
        elif term == "skill":
            self._take_words("skill", _ALL_WORDS)
            self._take_words("skill", _SKILL_AND_LEVEL)
            self._tidy_speciality()
        elif term == "fire control":
            self._take_fire_control(_FIRST_CODE)
            if pips := self._take("fire_control", _PIPS_ALONE):
                self.values["fire_control"] = int(pips[0])
        elif term in ("damage", "ion damage"):
            self._read_damage(_FIRST_CODE)
        elif term == "stun damage":
            self._take_strength(stuns=True)
            self._take_level("stun", _FIRST_CODE)
        elif term == "maximum":
            self._take_level("maximum", _FIRST_CODE)
        elif term in ("type", "damage type") and _DAMAGE_TYPE.fullmatch(self.text.shape):
            self._take_words("damage_type", _ALL_WORDS)

    def _read_description(self) -> None:
        shape = self.text.shape
        self._take_fire_control(_FIRE_CONTROL)
        self._take_listed_skill()
        self._read_damage(None)
        if found := self._take("bonus", _TO_HIT):
            self.values["bonus"] = read_modifier(self.account, self.text.group(found), f"{self.name} bonus")
        if "ange" in shape or not re.search(r"(?i)radius[ :]*[0-9]", shape):
            self._take_words("ranges", _RANGES)
        if "kill" in shape:
            self._take_words("skill", _SKILL)

    def _read_damage(self, under_label: re.Pattern[str] | None) -> None:
        """Takes the damage. `under_label` finds it at once, where a Damage label says what the value is."""
        shape = self.text.shape
        if under_label and shape[:1] == "¤":
            self.account.doubt(f"{self.name} damage", "Its code was not read as a level.")
        self._take_level("maximum", _MAXIMUM)
        adds_strength = self._take_strength()
        blast = _BLAST.search(shape)
        self._take_stun(blast)
        if not adds_strength:
            first = under_label or (ANY_LEVEL if blast else DEALS)
            found = self._take("damage", first) or self._take("damage", DEALS if under_label else ANY_LEVEL)
            self._set_damage(found, is_labelled=bool(under_label))
        self._take_words("scale", _OWN_SCALE)
        if stated := _DAMAGE_TYPE.search(shape):
            self.values.setdefault("damage_type", stated[1].lower())
            self.taken.append(stated.span())

    def _take(self, field: str, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Returns the pattern's first match whose value is still free, unless the field is filled."""
        if field in self.values:
            return None
        # Nothing in the second of two attacks is the first one's damage.
        end = len(split_attacks(self.text)[0] if field == "damage" else self.text)
        for found in pattern.finditer(self.text.shape, 0, end):
            first, last = found.span(found.lastindex or 0)
            if not any(first < high and low < last for low, high in self.taken):
                self.taken.append(found.span(1 if pattern is _FIRST_CODE else 0))
                return found
        return None

    def _take_words(self, field: str, pattern: re.Pattern[str]) -> None:
        if found := self._take(field, pattern):
            words = self.text.group(found).words().strip(" ,.")
            self.values[field] = words if field == "ranges" else words.lower().replace("_", " ")

    def _tidy_speciality(self) -> None:
        """Writes a skill that is printed as `blaster (hold-out)` in the usual way, with a colon."""
        skill, bracket, speciality = self.values.get("skill", "").partition(" (")
        if bracket and skill_named(skill) and re.fullmatch(r"[a-z -]{3,30}\)", speciality):
            self.values["skill"] = f"{skill}: {speciality[:-1]}"

    def _take_listed_skill(self) -> None:
        """Takes a skill that stands alone among the figures, as in `(brawling, STR+1D)`."""
        for item in self.text.items():
            name = item.words().lower().removeprefix("uses ")
            is_skill = not item.is_rated and skill_named(name.partition(":")[0]) in WEAPON_SKILLS
            is_reach = self.is_natural and name == "melee"  # of claws, it says only that they are not thrown
            if is_skill and not is_reach and "skill" not in self.values:
                self.values["skill"] = name if ":" in name else skill_named(name)
                start = item.offset - self.text.offset
                self.taken.append((start, start + len(item)))

    def _take_level(self, field: str, pattern: re.Pattern[str]) -> None:
        if found := self._take(field, pattern):
            rating = self.text.group(found)
            self.values[field] = self.account.number(rating, f"{self.name} {field}", "level")
            if field == "stun":
                self.values.setdefault("source", rating.dice)

    def _take_fire_control(self, pattern: re.Pattern[str]) -> None:
        if found := self._take("fire_control", pattern):
            rating, label = self.text.group(found), f"{self.name} fire control"
            if rating.shape[0] == "#" and "lieu" in self.text.shape[found.end() : found.end() + 20]:
                self.values["fire_control_level"] = self.account.number(rating, label, "level")
            else:
                self.values["fire_control"] = self.account.number(rating, label, "bonus")

    def _take_stun(self, blast: re.Match[str] | None) -> None:
        shape = self.text.shape
        if blast and "stun" not in self.values:
            before = shape[: blast.start()].rstrip(" :").lower()
            if _STUN_NEXT.match(shape, blast.end()) or before.endswith(("stun", "stun damage")):
                self._set_level("stun", blast.start())
        self._take_level("stun", _STUN)

    def _take_strength(self, *, stuns: bool = False) -> bool:
        found = self._take("stun" if stuns else "damage", STRENGTH_PLUS)
        if found:
            added = self.text.group(found) if found.lastindex else Excerpt()
            self._add_strength(added, stuns=stuns or bool(_STUN_NEXT.match(self.text.shape, found.end())))
        return bool(found)

    def _add_strength(self, added: Excerpt, *, stuns: bool) -> None:
        """Makes the damage Strength and what is `added`, which is a rating, bare pips or nothing."""
        bonus: int | None
        if added.ratings:
            bonus, dice = self.account.number(added, f"{self.name} damage", "bonus"), added.dice
        else:
            bonus = read_modifier(self.account, added, self.name) if added else 0
            dice = f"{bonus:+}" if added else ""
        if self.values.get("damage") is None:
            source = f"STR{dice if dice[:1] in '+-' else f'+{dice}'}" if dice or not added else ""
            self.values |= {"adds_strength": True, "source": source}
        if stuns:
            self.values |= {"stun": bonus, "stun_adds_strength": bonus is not None}
        else:
            self.values["damage"] = bonus

    def _set_damage(self, found: re.Match[str] | None, *, is_labelled: bool) -> None:
        if not found:
            return
        rating = self.text.group(found)
        if rating.shape[0] == "#":
            self._set_level("damage", rating.offset - self.text.offset)
        elif is_labelled and len(rating) == len(self.text) and rating.text[0] == "+":
            self._add_strength(rating, stuns=False)
            self.account.doubt(f"{self.name} damage", "It is only a bonus, and was added to Strength.")
        else:  # such as a jammer's "-2D from fire control"
            self.taken.pop()

    def _set_level(self, field: str, start: int) -> None:
        """Takes the level of damage at an offset, with the bands of a blast if they follow it."""
        shape = self.text.shape
        blast = _BLAST.match(shape, start)
        found = list(ANY_LEVEL.finditer(shape, start, blast.end() if blast else len(shape)))
        ratings = [self.text.group(one) for one in (found if blast else found[:1])]
        levels = [self.account.number(rating, f"{self.name} damage", "level") for rating in ratings]
        self.values |= {field: levels[0], "source": ratings[0].dice}
        self.taken.append(found[0].span())
        if blast and None not in levels:
            self.values["blast"] = tuple(levels)
            if "out to" not in blast[0]:
                self.taken.append(blast.span())

    def _rest(self) -> Excerpt:
        """Returns the items that hold anything that was not taken, whole, so that they still make sense."""
        blanked, items = self.text.shape, self.text.items()
        for start, end in self.taken:
            blanked = blanked[:start] + " " * (end - start) + blanked[end:]
        spans = ((item.offset - self.text.offset, len(item)) for item in items)
        kept = [
            self.text[at : at + size + 1]
            for at, size in spans
            if not _LEFT_OVER.fullmatch(blanked, at, at + size)
        ]
        return self.text if kept and len(kept) == len(items) else join(" ", kept).strip(",; ")
