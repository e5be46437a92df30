"""Reads special abilities, the skills, natural weapons and armour among them, and Force powers."""

import re
from dataclasses import replace

from swodes.entries.builder import BlockBuilder
from swodes.entries.equipment import (
    ARMOUR,
    ENERGY,
    MODIFIER,
    NOTHING,
    PHYSICAL,
    Belongings,
    read_armour,
    split_item,
)
from swodes.entries.excerpt import BONUS, CODE, LEVEL, Excerpt, join
from swodes.entries.labels import Field
from swodes.entries.names import SCALES, is_title
from swodes.entries.skills import SkillList, is_skill
from swodes.entries.weapons import DEALS, STRENGTH_PLUS, is_weapon_name, read_weapon
from swodes.rules.character import Ability, Power

_NAME = r"(?!Time )([A-Z][\w'’/-]{1,25}(?: [\w'’/&()-]{1,25}){0,3}) ?:(?: |\Z)"
# A sentence ends at a stop outside brackets, or where the next name follows a code.
_SENTENCE = re.compile(
    rf"(?<=[.•·])(?<!vs\.) (?=[A-Z\"])(?![^()]{{0,200}}\))|(?:(?<=[#±])|(?<=[#±][,;])|(?<=damage)|(?<=[a-z)];)) (?={_NAME})"
)
_STRENGTH_DEALS = re.compile(
    rf"(?i)\b(?:str|strength) ?(?:\+? ?{CODE}|[-+−–] ?[0-9]+)? (?:[a-z]+ )?damage|damage:? (?:of |is )?str"
    rf"|(?<=does )str|\bstr ?{BONUS}(?=\Z|[.,;)]| \(|/round| each)|{LEVEL} stun"
)
_HARMS = "stun|fire|acid|energy|cold|electri|poison|venom|constriction|sting|on contact|per round|each round"
_ONLY_A_LEVEL = re.compile(rf"{LEVEL}(?:(?: [a-z]+)? (?i:{_HARMS})|/round| \(|[,;.]|\Z)")
_PROTECTS = re.compile(r"(?i)\b(?:physical|energy)\b|resist\w* (?:all )?damage")
_AGAINST = re.compile(
    r"(?i)(?: pips?| to| str| strength| vs\.?| against| resist\w*)* (?=phys|energy)\w+(?: damage| attacks)?(?:[,;./]| and|\Z)"
)
_OWN_SCALE = re.compile(rf"(?i)(creature|{SCALES})[ -]scale\.?")
_POWER_GROUP = re.compile(
    r"(?i)(?:\A|(?<=[.;,] ))(?:(?:control|sense|alter)(?:,? and |, | ?[/&+] ?| powers)?)+ ?: ?"
)


class Abilities:
    def __init__(self, builder: BlockBuilder, skills: SkillList | None = None) -> None:
        self.builder, self.skills = builder, skills
        self.scale = ""
        self._read: list[tuple[Excerpt, list[Excerpt]]] = []
        self._open = False  # the next sentence goes on with the last ability

    def read(self, field: Field) -> None:
        """The field that opens a list of abilities, or a line of the list."""
        self._open = self._open and not (field.key or field.mark)
        sentences = field.text.split(_SENTENCE)
        if field.key == "other" and not self._take_skills(f"{field.label}: " + sentences[0]):
            self._begin(Excerpt(field.label), sentences[0])
        for sentence in sentences[field.key == "other" :]:
            bare = sentence.strip(" .•·")
            if NOTHING.fullmatch(bare.shape) or self._take_skills(bare):
                self._open = self._open and not bare
            elif named := re.match(_NAME, sentence.shape):
                self._begin(sentence.group(named), sentence[named.end() :])
            elif self.skills and (scale := _OWN_SCALE.fullmatch(bare.shape)):
                self.scale = scale[1].lower()
            elif self._open and not (
                is_title(bare.shape, strict=True) and len(bare) < 30 and self._read[-1][1][0]
            ):
                self._read[-1][1].append(sentence)
            elif len(split_item(next(bare.items(), bare))[0].text.split()) < 5:
                self._add_list(list(bare.items()))
            else:
                self._begin(Excerpt(), sentence)

    def abilities(self) -> tuple[Ability, ...]:
        keep = self.builder.keep
        return tuple(Ability(keep(name) or "Special", keep(join(" ", text))) for name, text in self._read)

    def arm(self, belongings: Belongings) -> None:
        """Claws are a weapon and a thick hide is armour, as well as being abilities."""
        for named, lines in self._read:
            name, text = named.converted(), join(" ", lines).strip()[:1000]
            deals = DEALS.search(text.shape)
            attack = _STRENGTH_DEALS.search(text.shape) or (deals if deals and "#" in deals[0] else None)
            if (
                attack
                and re.search(r"(?i)\b(?:takes?|suffers?) \Z", text.shape[: attack.start()])
                and not re.search(r"(?i)victim|target|opponent|anyone|prey", text.shape)
            ):
                continue  # its own weakness
            bare = (
                STRENGTH_PLUS.match(text.shape)
                or _ONLY_A_LEVEL.match(text.shape)
                or (is_weapon_name(name) and text.shape[:1] == "#")
            )
            if (
                (attack or bare)
                and name
                and (
                    not ARMOUR.search(name)
                    or (attack and not _PROTECTS.search(text.shape) and "resist" not in text.shape)
                )
            ):
                start = attack.start() if attack and not bare else 0
                words = text[start:].split(re.compile(r"\. "), 1)[0]
                weapon = read_weapon(self.builder, name, [Field("", "", words)])
                natural = weapon.skill in ("", "melee combat") and not is_weapon_name(name)
                skill = "brawling" if natural else weapon.skill
                kind = "physical" if natural and "energy" not in words.shape else weapon.damage_type
                belongings.weapons.append(replace(weapon, skill=skill, damage_type=kind, notes=""))
            elif _protects(name, text.shape) and (
                armour := read_armour(self.builder, name, [Field("", "", text)])
            ):
                belongings.armour.append(replace(armour, notes=""))

    def _add_list(self, items: list[Excerpt]) -> None:
        """Where names have capitals, an item that has none goes on with the last."""
        for item in items:
            if (
                item.shape[0].isupper()
                or not items[0].shape[0].isupper()
                or re.match(r"[a-z][^()]{2,30}\(.*[#±+]", item.shape)
            ):
                self._begin(*split_item(item))
            else:
                self._read[-1][1].append(item)
        self._open = False

    def _begin(self, name: Excerpt, text: Excerpt) -> None:
        self._read.append((name, [text]))
        self._open = True

    def _take_skills(self, sentence: Excerpt) -> bool:
        items = list(sentence.items()) if self.skills and "#" in sentence.shape else []
        if not (
            self.skills and items and is_skill(items[0]) and 3 * sum(map(is_skill, items)) >= 2 * len(items)
        ):
            return False
        self._add_list(self.skills.read(sentence, None))
        return True


def read_powers(builder: BlockBuilder, field: Field) -> list[Power]:
    """The powers in a list, which may be grouped by their Force skills. A sentence goes to the notes."""
    powers = []
    if field.key == "other" and not _POWER_GROUP.match(f"{field.label}: "):
        return [Power(field.label, description=builder.keep(field.text))]
    for item in (item for group in field.text.split(_POWER_GROUP) for item in group.items()):
        name, description = split_item(item[4:] if item.shape.startswith("and ") else item)
        words = name.text.strip(" *")
        if (
            len(words.split()) > 6
            or not words[:1].isalpha()
            or re.match(r"(?i)(?:any|all|you|he|she|these)\b", words)
        ):
            builder.note("Force powers: " + item)
        elif not NOTHING.fullmatch(words):
            powers.append(Power(words[0].upper() + words[1:], description=builder.keep(description)))
    return powers


def _protects(name: str, shape: str) -> bool:
    first = MODIFIER.match(shape)
    stated = first and _AGAINST.match(shape, first.end()) and (PHYSICAL.search(shape) or ENERGY.search(shape))
    return bool(stated or ARMOUR.search(name) or (_PROTECTS.search(shape) and ARMOUR.search(shape)))
