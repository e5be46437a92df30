"""Reads special abilities, the skills, natural weapons and armour among them, and Force powers."""

import re
from dataclasses import replace

from swodes.entries.builder import BlockBuilder
from swodes.entries.equipment import ARMOUR, MODIFIER, NOTHING, Belongings, read_armour, split_item
from swodes.entries.excerpt import BONUS, CODE, LEVEL, Excerpt, join
from swodes.entries.labels import Field
from swodes.entries.names import SCALES, is_title
from swodes.entries.skills import SkillList, is_skill
from swodes.entries.weapons import DEALS, STRENGTH_PLUS, is_weapon_name, read_weapon
from swodes.rules.character import Ability, Power

_NAME = r"(?!Time )([A-Z][\w'’/-]{1,25}(?: [\w'’/&()-]{1,25}){0,3}) ?:(?: |\Z)"
# A sentence ends at a stop outside brackets, or where the next name follows a code.
_SENTENCE = re.compile(
    r"(?<=[.•·])(?<!vs\.) (?=[A-Z\"])(?![^()]{0,200}\))"
    rf"|(?:(?<=[#±])|(?<=[#±][,;])|(?<=damage)|(?<=[a-z)];)) (?={_NAME})"
)
_STRENGTH_DEALS = re.compile(
    rf"(?i)\b(?:str|strength) ?(?:\+? ?{CODE}|[-+−–] ?[0-9]+)? (?:[a-z]+ )?damage|damage:? (?:of |is )?str"
    rf"|(?<=does )str|\bstr ?{BONUS}(?=\Z|[.,;)]| \(|/round| each)|{LEVEL} stun"
)
_HARMS = "stun|fire|acid|energy|cold|electri|poison|venom|constriction|sting|on contact|per round|each round"
_ONLY_A_LEVEL = re.compile(rf"{LEVEL}(?:(?: [a-z]+)? (?i:{_HARMS})|/round| \(|[,;.]|\Z)")
_PROTECTS = re.compile(r"(?i)\b(?:physical|energy)\b|resist\w* (?:all )?damage")
_AGAINST = re.compile(
    rf"(?i)(?:{MODIFIER.pattern})(?: pips?| to| str| strength| vs\.?| against| resist\w*)*"
    r" (?:phys\w*|energy)(?: damage| attacks)?(?:[,;./]| and|\Z)"
)
_WEAKNESS = re.compile(r"(?i)vulnerab|weakness|achilles|sensitiv|allerg")
_NOT_A_POWER = re.compile(r"(?i)[\W\d]|(?:any|all|you|he|she|these)\b|(?:\S+ ){6}|\Z")
_OWN_SCALE = re.compile(rf"(?i)(creature|{SCALES})[ -]scale\.?")
POWER_GROUP = re.compile(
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
            elif self._open and (len(bare) > 30 or not is_title(bare.shape, strict=True)):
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
            if name and (start := _attack_start(name, text.shape)) is not None:
                words = text[start:].split(re.compile(r"\. "), 1)[0]
                weapon = read_weapon(self.builder, name, [Field("", "", words)])
                if weapon.skill in ("", "melee combat") and not is_weapon_name(name):
                    kind = weapon.damage_type if "energy" in words.shape else "physical"
                    weapon = replace(weapon, skill="brawling", damage_type=kind)
                belongings.weapons.append(replace(weapon, notes=""))
            elif _protects(name, text.shape) and (
                found := read_armour(self.builder, name, [Field("", "", text)])
            ):
                belongings.armour.append(replace(found, notes=""))

    def _add_list(self, items: list[Excerpt]) -> None:
        """Where names have capitals, an item that has neither one nor figures goes on with the last."""
        for item in items:
            if (
                items[0].shape[0].isupper()
                and not re.match(r"[A-Z]|[^()]{3,30}\(.*[#±+]", item.shape)
                and item is not items[0]
            ):
                self._read[-1][1].append(item)
            else:
                self._begin(*split_item(item))
        self._open = False

    def _begin(self, name: Excerpt, text: Excerpt) -> None:
        self._read.append((name, [text]))
        self._open = True

    def _take_skills(self, sentence: Excerpt) -> bool:
        found = [is_skill(item) for item in sentence.items()] if "#" in sentence.shape else []
        if not (self.skills and found and found[0] and 3 * sum(found) >= 2 * len(found)):
            return False
        self._add_list(self.skills.read(sentence, None))
        return True


def read_powers(builder: BlockBuilder, field: Field) -> list[Power]:
    """The powers in a list, which may be grouped by their Force skills. A sentence goes to the notes."""
    powers = []
    if field.key == "other" and not POWER_GROUP.match(f"{field.label}: "):
        return [Power(field.label, description=builder.keep(field.text))]
    for item in (item for group in field.text.split(POWER_GROUP) for item in group.items()):
        name, description = split_item(item[4:] if item.shape.startswith("and ") else item)
        words = name.text.strip(" *")
        if _NOT_A_POWER.match(words):
            builder.note("Force powers: " + item)
        elif not NOTHING.fullmatch(words):
            powers.append(Power(words[0].upper() + words[1:], description=builder.keep(description)))
    return powers


def _attack_start(name: str, shape: str) -> int | None:
    """Where an ability's damage starts in its text, if it is an attack."""
    deals = DEALS.search(shape)
    found = filter(None, (_STRENGTH_DEALS.search(shape), deals if deals and "#" in deals[0] else None))
    attack = min(found, key=re.Match.start, default=None)
    if ARMOUR.search(name) and (not attack or _PROTECTS.search(shape) or "resist" in shape):
        return None
    if (
        STRENGTH_PLUS.match(shape)
        or _ONLY_A_LEVEL.match(shape)
        or (is_weapon_name(name) and re.match(rf"{LEVEL}(?! attacks)", shape))
    ):
        return 0
    return attack.start() if attack and not _WEAKNESS.search(name) else None


def _protects(name: str, shape: str) -> bool:
    return bool(
        ARMOUR.search(name) or _AGAINST.match(shape) or (_PROTECTS.search(shape) and ARMOUR.search(shape))
    )
