"""Reads a weapon from its name and description. The words around each code say what it is for."""

import re
from dataclasses import replace

from swodes.entries.lists import split_list
from swodes.entries.marked import BONUS, CODE, INDEX, LEVEL, TOKEN
from swodes.entries.tally import Tally
from swodes.entries.vocabulary import SCALE
from swodes.rules.character import Weapon
from swodes.rules.weapons import weapon_skill_and_type

STRENGTH_PLUS = re.compile(
    rf"(?i)\b(?:str|strength)\b(?: ?(?:\+|plus)? ?({CODE})| ?([-+−–] ?[0-9]{{1,2}})\b"
    r"|(?= damage| ?\)?\Z| ?[,;]))"
)
_FIRE_CONTROL = re.compile(rf"(?i)(?:fire control|\bfc)[ :]*({CODE})|({CODE}) fire control")
_MAXIMUM = re.compile(rf"(?i)\bmax(?:imum)?\b(?: damage| of)*[ .:]*({CODE})|({CODE}) max")
_STUN = re.compile(
    rf"(?i)\bstun(?: damage| setting)?[ :]*({LEVEL}{INDEX})|({LEVEL}{INDEX}) [(\[]?(?:on )?stun"
)
_DAMAGE = re.compile(rf"(?i)\b(?:damage|dmg)[ :]*({CODE})|({CODE}) (?:[a-z]+ )?damage")
_BANDS = re.compile(rf"(?:(?: out to [0-9]+ ?m)? ?/ ?{LEVEL}{INDEX})+")
_ANY_LEVEL = re.compile(f"({LEVEL}{INDEX})")
_TO_HIT = re.compile(rf"(?i)({BONUS}{INDEX}) (?:bonus )?to (?:hit|attack)\Z")
_NUMBER = r"[0-9][0-9.,]{0,8} ?(?:k?m\b)?"
_RANGES = re.compile(
    rf"(?i)(?=[sar0-9])(?:((?:space |atmospher(?:e|ic) )?ranges?)[ :]*)?"
    rf"((?:{_NUMBER}[-–] ?)?{_NUMBER}/ ?{_NUMBER}/ ?{_NUMBER}(?:meters)?)"
)
_SKILL = re.compile(r"(?i)\bskill: ([^;]+)|\b([a-z]+(?: [a-z]+){0,2}) skill(?=[,;.)]|\Z)")
_SCALE = re.compile(
    rf"(?i)scale:? {SCALE.pattern[4:]}|{SCALE.pattern[4:]}[ -]scale|{CODE} \(?{SCALE.pattern[4:]}"
)
_TYPE = re.compile(r"(?i)\b(physical|energy)\b(?! cell)")
_LEFT_OVER = re.compile(r"(?i)\A(?:[\W_]|damage|dmg|does|do|scale|range)*\Z")


def is_weapon_name(name: str) -> bool:
    return bool(weapon_skill_and_type(name)[0])


class _Description:
    """Gives up each part as it is understood, so that what remains can be kept as the notes."""

    def __init__(self, text: str) -> None:
        self.text, self.lower, self.taken = text, text.lower(), list[tuple[int, int]]()

    def take(self, pattern: re.Pattern[str], hint: str = "") -> re.Match[str] | None:
        """`hint` is in every match, and is much quicker to look for."""
        for found in pattern.finditer(self.text) if hint in self.lower else ():
            start, end = found.span(found.lastindex or 0)
            if not any(start < high and low < end for low, high in self.taken):
                self.taken.append(found.span())
                return found
        return None

    def rest(self) -> str:
        """The items that hold anything that was not taken, whole, so that they still make sense."""
        blanked = self.text
        for start, end in self.taken:
            blanked = blanked[:start] + " " * (end - start) + blanked[end:]
        kept, at = [], 0
        for item, mark in split_list(self.text):
            start = self.text.index(item, at)
            at = start + len(item)
            if TOKEN.search(blanked, start, at) or not _LEFT_OVER.match(blanked[start:at]):
                kept.append(item + mark)
        return " ".join(kept).strip(",; ")


def read_weapon(tally: Tally, name: str, description: str, *, mounted: bool = False) -> Weapon:
    name = tally.shown(name).strip(" :.,–—-") or "Unnamed weapon"
    parts = _Description(description)
    control = parts.take(_FIRE_CONTROL)
    token, label = _group(control) if control else "", f"{name} fire control"
    in_lieu = control and token[0] == LEVEL and "lieu" in description[control.end() : control.end() + 20]
    maximum = parts.take(_MAXIMUM, "max")
    weapon = Weapon(
        name,
        maximum=tally.number(_group(maximum), f"{name} maximum", "level") if maximum else None,
        fire_control=tally.number(token, label, "bonus") if control and not in_lieu else None,
        fire_control_level=tally.number(token, label, "level") if in_lieu else None,
    )
    weapon = _with_damage(tally, weapon, parts)
    if to_hit := parts.take(_TO_HIT, " to "):
        weapon = replace(weapon, bonus=tally.number(to_hit[1], f"{name} bonus", "bonus") or 0)
    ranges, given, scale = parts.take(_RANGES, "/"), parts.take(_SKILL, "skill"), _SCALE.search(description)
    if ranges and re.search(r"(?i)radius[ :]*\Z", description[max(0, ranges.start() - 12) : ranges.start()]):
        parts.taken.remove(ranges.span())
        ranges = None
    if scale and not TOKEN.match(scale[0]):
        parts.taken.append(scale.span())
    skill, energy = weapon_skill_and_type(name, weapon.adds_strength)
    if stated := _TYPE.search(description):
        energy = stated[1].lower() == "energy"
    return replace(
        weapon,
        damage_type="energy" if energy else "physical",
        skill=tally.shown(_group(given)).lower().replace("_", " ") if given else "" if mounted else skill,
        scale=_group(scale).lower() if scale else "",
        ranges=ranges[2].strip(" ,.") if ranges else "",
        notes=tally.shown(parts.rest()),
    )


def _with_damage(tally: Tally, weapon: Weapon, parts: _Description) -> Weapon:
    label = f"{weapon.name} damage"
    strength = parts.take(STRENGTH_PLUS, "str")
    stun = parts.take(_STUN, "stun")
    if stun:
        weapon = replace(weapon, stun=tally.number(_group(stun), f"{weapon.name} stun", "level"))
    if strength:
        if strength[1]:
            damage, code = tally.number(strength[1], label, "bonus"), tally.source(strength[1])
        else:
            code = re.sub("[−–]", "-", strength[2] or "").replace(" ", "")
            damage = int(code or 0)
        source = f"STR{code if code[:1] in '+-' else f'+{code}'}"
        return replace(weapon, damage=damage, adds_strength=True, source=source)
    if stun and "/" in parts.text[max(0, stun.start() - 2) : stun.start()]:  # bands, all of them stun
        parts.taken.remove(stun.span())
    found = parts.take(_DAMAGE)
    if found and _group(found)[0] == BONUS:  # a jammer's "-2D from fire control" is no damage
        parts.taken.pop()
        return weapon
    if found and "/" in parts.text[max(0, found.start() - 2) : found.start()]:  # the last band
        parts.taken.pop()
        found = None
    labelled = "damage:" in parts.text.lower()
    if not (found := found or (None if labelled and not _after_label(parts) else parts.take(_ANY_LEVEL))):
        return replace(weapon, damage=weapon.stun, source=tally.source(_group(stun))) if stun else weapon
    token = _group(found)
    weapon = replace(weapon, damage=tally.number(token, label, "level"), source=tally.source(token))
    if bands := _BANDS.match(parts.text, found.end(found.lastindex or 0)):
        levels = [weapon.damage, *(tally.number(band, label, "level") for band in TOKEN.findall(bands[0]))]
        if None not in levels:
            weapon = replace(weapon, blast=tuple(level for level in levels if level is not None))
            parts.taken += [] if "out to" in bands[0] else [bands.span()]
        if stun and bands.start() <= stun.start() < bands.end():
            weapon = replace(weapon, stun=weapon.damage)
    return weapon


def _after_label(parts: _Description) -> bool:
    """Under a Damage label, only a level close to it is the damage; one deep in prose is not."""
    return bool(re.search(rf"(?i)damage: [^;{LEVEL}]{{0,25}}{LEVEL}", parts.text))


def _group(found: re.Match[str]) -> str:
    return next(group for group in found.groups() if group)
