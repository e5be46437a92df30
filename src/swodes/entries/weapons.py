"""Reads a weapon from its name and fields. Where no label says what a code is, the words near it do."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from swodes.entries.builder import BlockBuilder, dice_of
from swodes.entries.excerpt import BONUS, CODE, LEVEL, Excerpt, join
from swodes.entries.labels import Field
from swodes.entries.names import SCALE, SCALES
from swodes.rules.character import Weapon
from swodes.rules.weapons import weapon_skill_and_type
from swodes.text.vocabulary import key_of, spellings_of, term_of


def any_spelling(*keys: str) -> str:
    """A pattern for the vocabulary's words for these keys, in every language."""
    return rf"(?:{'|'.join(spelling.replace(' ', '[ -]') for spelling in spellings_of(*keys))})"


STRENGTH, _HARM, _STUNS = any_spelling("strength"), any_spelling("damage"), any_spelling("stun damage")
STRENGTH_PLUS = re.compile(
    rf"(?i)\b{STRENGTH}(?![a-z])(?: ?(?:\+|plus)? ?({CODE})| ?([-+−–] ?[0-9]{{1,2}})\b"
    r"|(?= (?:damage|stun|\+ [a-z])|\Z|[,;./)]))"
)
DEALS = re.compile(rf"(?i)\b{_HARM}(?: of| is)?[ :]*({CODE})|({CODE}) (?:[a-z]+ ){{0,2}}{_HARM}\b")
_FIRE_CONTROL = re.compile(rf"(?i)\b{any_spelling('fire control')}[ :]*({CODE})|({CODE}) fire control")
_MAXIMUM = re.compile(rf"(?i)\b(?:max(?:imum|imo)?|at most)\b(?: damage| of)*[ .:]*({CODE})|({CODE}) max")
_STUN_NEXT = re.compile(rf"(?i)(?: damage)? [(\[]?(?:on )?{_STUNS}\b(?![ :]*#| (?:setting|mode|option))")
_STUN = re.compile(rf"(?i)\b{_STUNS}[ :]*({LEVEL})|({LEVEL}){_STUN_NEXT.pattern[4:]}")
_BANDS = re.compile(rf"(?:(?: out to [0-9]+ ?m)? ?/ ?{LEVEL})+")
_ANY_LEVEL, _FIRST_CODE = re.compile(f"({LEVEL})"), re.compile(rf"\A[^;#±]{{0,25}}?({CODE})")
_TO_HIT = re.compile(rf"(?i)({BONUS}) (?:bonus )?to (?:hit|attack)\Z")
_NUMBER = r"[0-9][0-9.,]{0,8} ?(?:k?m\b)?"
_RANGES = re.compile(
    rf"(?i)(?=[sar0-9])(?:(?:space |atmospher(?:e|ic) )?ranges?[ :]*)?"
    rf"((?:{_NUMBER}[-–] ?)?{_NUMBER}/ ?{_NUMBER}/ ?{_NUMBER}(?:meters)?)"
)
_SKILL = re.compile(r"(?i)\bskill: ([^;,]+)|\b([a-z]+(?: [a-z]+){0,2}) skill(?=[,;.)]|\Z)")
_SCALE = re.compile(rf"(?i)scale:? ({SCALES})\b|\b({SCALES})[ -]scale|(?<=[#±] )\(?({SCALES})\b\)?")
_TYPE = re.compile(r"(?i)\b(physical|energy)\b(?! cell)")
_LEFT_OVER = re.compile(rf"(?i)(?:[^\w#±¤]|_|{_HARM}|does|do|scale|range|stun|only)*")
_STUNS_BY_NAME = re.compile(r"(?i)\bstun(?:ner)?\b(?!.*(?:baton|stick|pike|staff|glove|gauntlet|whip))")


@lru_cache(maxsize=1024)
def is_weapon_name(name: str) -> bool:
    terms = map(term_of, name.split()[:8])
    foreign = any(term and term.role == "weapon" and term.language != "en" for term in terms)
    return foreign or bool(weapon_skill_and_type(name)[0])


def read_weapon(builder: BlockBuilder, name: str, parts: Sequence[Field], *, mounted: bool = False) -> Weapon:
    """A part with no label is a description. No later part replaces what an earlier one gave."""
    reader = _WeaponReader(builder, name.strip(" :.,–—-") or "Unnamed weapon")
    labelled_first = sorted(enumerate(parts), key=lambda part: not part[1].label)
    left = sorted((at, reader.read(part)) for at, part in labelled_first)
    weapon = Weapon(reader.name, **reader.values, notes="; ".join(rest for _, rest in left if rest))
    skill, energy = weapon_skill_and_type(weapon.name, weapon.adds_strength)
    if "damage_type" not in reader.values:
        weapon = replace(weapon, damage_type="energy" if energy else "physical")
    if weapon.stun is None and not weapon.adds_strength and _STUNS_BY_NAME.search(name):
        weapon = replace(weapon, damage=None, stun=weapon.damage)
    return weapon if weapon.skill or mounted else replace(weapon, skill=skill)


class _WeaponReader:
    """Takes each piece of a part as it is understood, so that the rest can be kept as the notes."""

    def __init__(self, builder: BlockBuilder, name: str) -> None:
        self.builder, self.name = builder, name
        self.values: dict[str, Any] = {}  # by the names of a weapon's fields
        self.text, self.taken = Excerpt(), list[tuple[int, int]]()

    def read(self, part: Field) -> str:
        """Give back what is left of the part, converted."""
        key, self.text, self.taken = key_of(part.label), part.text.strip(" .,;"), []
        if not part.label:
            self._description()
        elif key == "fire control":
            self._fire_control(_FIRST_CODE)
        elif key in ("damage", "ion damage"):
            self._damage(_FIRST_CODE)
            if self.text.shape[:1] == "¤":
                self.builder.doubt(f"{self.name} damage", "Its code was not read as a level.")
        elif key == "stun damage":
            self._strength(stuns=True)
            self._number("stun", _FIRST_CODE)
        elif key == "maximum":
            self._number("maximum", _FIRST_CODE)
        elif key in ("range", "space", "atmosphere"):
            self._words("ranges", _RANGES)
        elif key in ("skill", "scale") or (key == "type" and _TYPE.fullmatch(self.text.shape)):
            self._words(
                key.replace("type", "damage_type"), {"scale": SCALE}.get(key, re.compile(r"\A([^#±¤]+)\Z"))
            )
        rest = self._rest() if self.taken or not part.label else self.text
        return self.builder.keep(f"{part.label}: " + rest if part.label and rest else rest)

    def _description(self) -> None:
        self._fire_control(_FIRE_CONTROL)
        self._damage(None)
        if found := self._take("bonus", _TO_HIT):
            self.values["bonus"] = (
                self.builder.number(self.text.group(found), f"{self.name} bonus", "bonus") or 0
            )
        if not re.search(r"(?i)radius[ :]*[0-9]", self.text.shape) or "ange" in self.text.shape:
            self._words("ranges", _RANGES)
        if "kill" in self.text.shape:
            self._words("skill", _SKILL)

    def _take(self, field: str, pattern: re.Pattern[str]) -> re.Match[str] | None:
        for found in pattern.finditer(self.text.shape) if field not in self.values else ():
            start, end = found.span(found.lastindex or 0)
            if not any(start < high and low < end for low, high in self.taken):
                self.taken.append(found.span(1 if pattern is _FIRST_CODE else 0))
                return found
        return None

    def _words(self, field: str, pattern: re.Pattern[str]) -> None:
        if found := self._take(field, pattern):
            words = self.text.group(found).text.strip(" ,.")
            self.values[field] = words if field == "ranges" else words.lower().replace("_", " ")

    def _number(self, field: str, pattern: re.Pattern[str]) -> None:
        if found := self._take(field, pattern):
            code = self.text.group(found)
            self.values[field] = self.builder.number(code, f"{self.name} {field}", "level")
            self.values |= (
                {"source": dice_of(code)} if field == "stun" and "source" not in self.values else {}
            )

    def _fire_control(self, pattern: re.Pattern[str]) -> None:
        if found := self._take("fire_control", pattern):
            code, label = self.text.group(found), f"{self.name} fire control"
            if code.shape[0] == "#" and "lieu" in self.text.shape[found.end() : found.end() + 20]:
                self.values["fire_control_level"] = self.builder.number(code, label, "level")
            else:
                self.values["fire_control"] = self.builder.number(code, label, "bonus")

    def _strength(self, *, stuns: bool = False) -> bool:
        found = self._take("stun" if stuns else "damage", STRENGTH_PLUS)
        if found:
            added = self.text.group(found) if found.lastindex else Excerpt()
            self._add_strength(added, stuns=stuns or bool(_STUN_NEXT.match(self.text.shape, found.end())))
        return bool(found)

    def _add_strength(self, added: Excerpt, *, stuns: bool) -> None:
        """`added` is a code, bare pips or nothing."""
        dice = dice_of(added) if added.codes else re.sub("[−–]", "-", added.text).replace(" ", "")
        bonus = self.builder.number(added, f"{self.name} damage", "bonus") if added.codes else int(dice or 0)
        if self.values.get("damage") is None:
            self.values |= {"adds_strength": True, "source": f"STR{dice if dice[:1] in '+-' else f'+{dice}'}"}
        self.values |= (
            {"stun": bonus, "stun_adds_strength": bonus is not None} if stuns else {"damage": bonus}
        )

    def _damage(self, labelled: re.Pattern[str] | None) -> None:
        """Under a Damage label, only a level close to it is the damage; one deep in prose is not."""
        shape, lower = self.text.shape, self.text.shape.lower()
        if "max" in lower or "at most" in lower:
            self._number("maximum", _MAXIMUM)
        strength = self._strength()
        bands = re.search(rf"{LEVEL}{_BANDS.pattern}", shape) if "/" in shape else None
        all_stun = bands and (
            _STUN_NEXT.match(shape, bands.end()) or re.search(rf"(?i){_STUNS}[ :]*\Z", shape[: bands.start()])
        )
        if bands and all_stun and "stun" not in self.values:
            self._level("stun", bands.start(), bands.start() + len(bands[0]) - len(bands[0].lstrip("#")))
        else:
            self._number("stun", _STUN)
        if not strength:
            found = self._take("damage", labelled or (_ANY_LEVEL if bands else DEALS))
            found = found or self._take("damage", DEALS if labelled else _ANY_LEVEL)
            if found and labelled and re.fullmatch(BONUS, shape) and self.text.text[0] == "+":
                self._add_strength(self.text, stuns=False)
                self.builder.doubt(f"{self.name} damage", "It is only a bonus, and was added to Strength.")
            elif found and found[found.lastindex or 0][0] == "±":  # a jammer's "-2D from fire control"
                self.taken.pop()
            elif found:
                self._level("damage", *found.span(found.lastindex or 0))
        if "scale" in lower or SCALE.search(shape):
            self._words("scale", _SCALE)
        if stated := _TYPE.search(shape):
            self.values.setdefault("damage_type", stated[1].lower())

    def _level(self, field: str, start: int, end: int) -> None:
        """A level of damage, and the bands of a blast after it."""
        label, bands = f"{self.name} damage", _BANDS.match(self.text.shape, end)
        codes = [
            self.text.group(one)
            for one in _ANY_LEVEL.finditer(self.text.shape, start, bands.end() if bands else end)
        ]
        levels = [self.builder.number(code, label, "level") for code in codes]
        self.values |= {field: levels[0], "source": dice_of(codes[0])}
        self.taken.append((start, end))
        if bands and None not in levels:
            self.values["blast"] = tuple(levels)
        if bands and None not in levels and "out to" not in bands[0]:
            self.taken.append(bands.span())

    def _rest(self) -> Excerpt:
        """The items that hold anything that was not taken, whole, so that they still make sense."""
        blanked, items = self.text.shape, list(self.text.items())
        for start, end in self.taken:
            blanked = blanked[:start] + " " * (end - start) + blanked[end:]
        spans = ((item.offset - self.text.offset, len(item)) for item in items)
        kept = [
            self.text[at : at + size + 1]
            for at, size in spans
            if not _LEFT_OVER.fullmatch(blanked, at, at + size)
        ]
        return self.text if len(kept) == len(items) and kept else join(" ", kept).strip(",; ")
