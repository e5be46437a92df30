"""Reads special abilities, the skills, natural weapons and armour among them, and lists of Force powers."""

import re
from dataclasses import replace

from swodes.entries.entry import Field, unlabelled
from swodes.entries.excerpt import BONUS, CODE, LEVEL, Excerpt, join
from swodes.entries.read.account import Account
from swodes.entries.read.armour import ARMOUR, MODIFIER, read_armour
from swodes.entries.read.belongings import Belongings, split_item
from swodes.entries.read.power import summarised_power
from swodes.entries.read.skills import SkillList, is_skill
from swodes.entries.read.weapon import DEALS, STRENGTH_PLUS, read_weapon
from swodes.entries.terms import SCALES, is_nothing, is_weapon_name
from swodes.entries.titles import is_name
from swodes.rules.character import Ability, Power, Weapon

POWER_GROUP = re.compile(
    r"(?i)(?:\A|(?<=[.;,] ))(?:(?:control|sense|alter)(?:,? and |, | ?[/&+] ?| powers)?)+ ?: ?"
)

_NAME = re.compile(r"(?!Time )([A-Z][\w'’/-]{1,25}(?: [\w'’/&()-]{1,25}){0,3}) ?:(?: |\Z)")
# A sentence ends at a stop outside brackets, or where the next name follows a rating.
_SENTENCE_END = re.compile(
    r"(?<=[.•·])(?<!vs\.) (?=[A-Z\"])(?![^()]{0,200}\))"
    rf"|(?:(?<=[#±])|(?<=[#±][,;])|(?<=damage)|(?<=[a-z)];)) (?={_NAME.pattern})"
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
_NOT_A_POWER = re.compile(r"(?i)[\W\d]|(?:any|all|you|he|she|these)\b|(?:\S+ ){6}|\Z")
_OWN_SCALE = re.compile(rf"(?i)(creature|{SCALES})[ -]scale\.?")
_WEAKNESSES = ("vulnerab", "weakness", "achilles", "sensitiv", "allerg")
_LONGEST_FIGURES = 1000  # no damage or protection is looked for further into an ability's text


class Abilities:
    """Gathers special abilities. Given a character's `skills`, it adds any that are listed among them."""

    def __init__(self, account: Account, skills: SkillList | None = None) -> None:
        self.account, self.skills = account, skills
        self.scale = ""
        self._found: list[tuple[Excerpt, list[Excerpt]]] = []  # each one's name and sentences
        self._is_open = False  # the next sentence may go on with the last ability

    def read(self, field: Field) -> None:
        """Takes the field that opens a list of abilities, or a line of the list."""
        self._is_open = self._is_open and not (field.key or field.mark)
        sentences = field.value.split(_SENTENCE_END)
        if field.key == "other":
            first = sentences.pop(0)
            if not self._take_skills(f"{field.label}: " + first):
                self._begin(Excerpt(field.label), first)
        for sentence in sentences:
            self._read_sentence(sentence)

    def abilities(self) -> tuple[Ability, ...]:
        keep = self.account.keep
        return tuple(Ability(keep(name) or "Special", keep(join(" ", text))) for name, text in self._found)

    def add_to(self, belongings: Belongings) -> None:
        """Adds claws to the weapons and a thick hide to the armour. They stay abilities as well."""
        listed = {one.name for one in belongings.weapons} | {one.name for one in belongings.armour}
        for named, sentences in self._found:
            name, text = named.converted(), join(" ", sentences).strip()[:_LONGEST_FIGURES]
            if name in listed:
                continue
            start = _attack_start(name, text.shape) if name else None
            if start is not None:
                belongings.weapons.append(self._weapon(name, text[start:], belongings.is_creature))
            elif _protects(name, text.shape):
                armour = read_armour(self.account, name, [unlabelled(text)])
                belongings.armour += [replace(armour, notes="")] if armour else []

    def _weapon(self, name: str, text: Excerpt, is_creature: bool) -> Weapon:
        sentence = text[: (text.shape + ". ").index(". ")]
        is_natural = not is_weapon_name(name, carried=is_creature)
        return replace(read_weapon(self.account, name, [unlabelled(sentence)], natural=is_natural), notes="")

    def _read_sentence(self, sentence: Excerpt) -> None:
        bare = sentence.strip(" .•·")
        if is_nothing(bare.shape) or self._take_skills(bare):
            self._is_open = self._is_open and not bare
        elif named := _NAME.match(sentence.shape):
            self._begin(sentence.group(named), sentence[named.end() :])
        elif self.skills and (scale := _OWN_SCALE.fullmatch(bare.shape)):
            self.scale = scale[1].lower()
        else:
            self._read_unnamed(sentence, bare)

    def _read_unnamed(self, sentence: Excerpt, bare: Excerpt) -> None:
        items = bare.items() or [bare]
        if self._is_open and (len(bare) > 30 or not is_name(bare.shape)):
            self._found[-1][1].append(sentence)
        elif len(split_item(items[0])[0].text.split()) < 5:
            self._add_list(items)
        else:
            self._begin(Excerpt(), sentence)

    def _add_list(self, items: list[Excerpt]) -> None:
        """Takes a list. Where names have capitals, an item with no capital or figures continues the last."""
        for at, item in enumerate(items):
            is_new = re.match(r"[A-Z]|[^()]{3,30}\(.*[#±+]", item.shape)
            if at and items[0].shape[0].isupper() and not is_new:
                self._found[-1][1].append(item)
            else:
                self._begin(*split_item(item))
        self._is_open = False

    def _begin(self, name: Excerpt, text: Excerpt) -> None:
        self._found.append((name, [text]))
        self._is_open = True

    def _take_skills(self, sentence: Excerpt) -> bool:
        """Takes a sentence that is mostly skills, and returns whether it was."""
        if not self.skills or "#" not in sentence.shape:
            return False
        found = [is_skill(item) for item in sentence.items()]
        if not found[0] or 3 * sum(found) < 2 * len(found):
            return False
        self._add_list(self.skills.read(sentence))
        return True


def read_powers(account: Account, field: Field) -> list[Power]:
    """Returns the powers in a list, which may be grouped by Force skill. A sentence goes to the notes."""
    if field.key == "other" and not POWER_GROUP.match(f"{field.label}: "):
        return [Power(field.label, description=account.keep(field.value))]
    powers = []
    for item in (item for group in field.value.split(POWER_GROUP) for item in group.items()):
        name, description = split_item(item.without_prefix("and "))
        words = name.words().strip(" *")
        if _NOT_A_POWER.match(words):
            account.note("Force powers: " + item)
        elif not is_nothing(words):
            powers.append(summarised_power(words[0].upper() + words[1:], account.keep(description)))
    return powers


def _attack_start(name: str, shape: str) -> int | None:
    """Returns where an ability's damage starts in its text, or None if it is no attack."""
    attacks = [_STRENGTH_DEALS.search(shape), DEALS.search(shape)]
    starts = [found.start() for found in attacks if found and (found.re is not DEALS or "#" in found[0])]
    if ARMOUR.search(name) and (not starts or _PROTECTS.search(shape) or "resist" in shape):
        return None
    if _opens_with_damage(name, shape):
        return 0
    return None if any(word in name.lower() for word in _WEAKNESSES) else min(starts, default=None)


def _opens_with_damage(name: str, shape: str) -> bool:
    is_weapons_level = (
        shape[:1] == "#" and not shape.lstrip("#").startswith(" attacks") and is_weapon_name(name)
    )
    return bool(is_weapons_level or STRENGTH_PLUS.match(shape) or _ONLY_A_LEVEL.match(shape))


def _protects(name: str, shape: str) -> bool:
    is_described = _PROTECTS.search(shape) and ARMOUR.search(shape)
    return bool(ARMOUR.search(name) or _AGAINST.match(shape) or is_described)
