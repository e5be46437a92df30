"""Characters, vehicles and species as plain data: the shape of their files and of their JSON."""

from collections.abc import Iterable, Mapping
from dataclasses import MISSING, Field, asdict, fields, is_dataclass, replace
from functools import cache
from types import UnionType
from typing import Any, Literal, cast, get_args, get_origin, get_type_hints

from swodes.rules import skills
from swodes.rules.character import (
    MOST_CREDITS,
    MOST_POINTS,
    STATISTICS,
    Armour,
    CastMember,
    Character,
    PowerRoll,
    Skill,
    Species,
    Vehicle,
)
from swodes.rules.checks import usual
from swodes.rules.dice import DiceCode
from swodes.rules.difficulty import DIFFICULTIES
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.limits import MOST_NUMBER

VERSION = 3
KINDS: Mapping[str, type[CastMember]] = {"character": Character, "vehicle": Vehicle, "species": Species}

# Written even when empty, so that a player sees where they go.
_ALWAYS = ("skills", "skill_points", "force_points", "dark_side_points", "force_sensitive", "move", "notes")
_SPELLINGS = {"armor": "armour", "manoeuvrability": "maneuverability", "specialization": "specialisation"}
_BY_STATISTIC = ("statistics", "base", "maximums", "ranges")
_LARGEST = {"skill_points": MOST_POINTS, "points": MOST_POINTS, "credits": MOST_CREDITS, "cost": MOST_CREDITS}
_COUNTS = ("force_points", "dark_side_points", "cost", "starting_skill_levels", "skill_levels")
_LEAST = dict.fromkeys(_COUNTS, 0) | {"quantity": 1}
_SKILLS = tuple[Skill, ...]


@cache
def _hints(model: type) -> dict[str, Any]:
    """Returns the type of each field that a file holds. A row's `id` belongs to the table alone."""
    return {name: hint for name, hint in get_type_hints(model).items() if name != "id"}


def kind_of(member: CastMember) -> str:
    return next(kind for kind, model in KINDS.items() if isinstance(member, model))


def to_dict(member: CastMember) -> dict[str, Any]:
    """Returns the member as the tables of a file or of JSON. Defaults are left out."""
    return {"version": VERSION, "kind": kind_of(member)} | _write_record(member)


def from_dict(data: Mapping[str, Any]) -> CastMember:
    version = data.get("version", 1)
    if type(version) is not int or version < 1:
        raise SwodesError(
            f"version must be a whole number with no quotes, such as {VERSION}, not {quoted(version)}."
        )
    if version > VERSION:
        raise SwodesError(f"This is a version {version} file, from a newer swodes. Upgrade swodes to use it.")
    model = KINDS[_choice(data.get("kind", "character"), tuple(KINDS), "kind")]
    member: CastMember = _read_record(
        model, {k: v for k, v in data.items() if k not in ("version", "kind")}, ""
    )
    return member


def as_character(member: CastMember) -> Character:
    if not isinstance(member, Character):
        raise SwodesError(f"{quoted(member.name)} is a {kind_of(member)}, not a character.")
    return member


def to_report(member: CastMember) -> dict[str, Any]:
    """Returns what `--json` prints: every field, with skills as name to level."""
    report = {"name": member.name, "kind": kind_of(member)} | report_fields(member)
    for key in ("skills", "crew_skills"):
        if key in report:
            report[key] = {name: skill.level for name, skill in _by_name(getattr(member, key)).items()}
    return report


def report_fields(record: Any) -> dict[str, Any]:
    """Returns every field of a sheet, an item or a power, as `--json` prints it."""
    return asdict(record, dict_factory=lambda pairs: {name: value for name, value in pairs if name != "id"})


def field_name(key: str) -> str:
    """Returns the model's name for a key that a player has spelt, such as `Skill Points` or `armor`."""
    name = key.strip().lower().replace(" ", "_").replace("-", "_")
    return _SPELLINGS.get(name, name)


def _default(field: Field[Any]) -> object:
    return field.default if field.default_factory is MISSING else field.default_factory()


def _write_record(record: Any) -> dict[str, Any]:
    always, model = _ALWAYS if isinstance(record, Character) else (), cast(type, type(record))
    plain = {}
    for field in fields(record):
        value = getattr(record, field.name)
        if field.name != "id" and (value != _default(field) or field.name in always):
            is_skills = _hints(model)[field.name] == _SKILLS
            plain[field.name] = _write_skills(value) if is_skills else _write_value(value)
    return plain


def _write_value(value: Any) -> Any:
    if isinstance(value, int | str):
        return value
    if is_dataclass(value):
        return _write_record(value)
    if isinstance(value, Mapping):
        return {key: _write_value(item) for key, item in value.items()}
    return [_write_value(item) for item in value]


def _by_name(listed: Iterable[Skill]) -> dict[str, Skill]:
    named: dict[str, Skill] = {}
    for skill in listed:
        name, copy = skills.tidy(skill.name), 1
        while name in named:  # a book may print one skill twice, and neither is dropped
            copy += 1
            name = f"{skills.tidy(skill.name)} ({copy})"
        named[name] = skill
    return named


def _implied(name: str, level: int) -> Skill:
    parent, colon, _ = name.partition(": ")
    custom = Skill(name, level, None, "specialisation", parent) if colon else Skill(name, level)
    return usual(name, level) or custom


def _write_skills(listed: Iterable[Skill]) -> dict[str, Any]:
    plain = {}
    for name, skill in _by_name(listed).items():
        implied = vars(_implied(name, skill.level))
        extra = {
            key: _write_value(value or "") for key, value in vars(skill).items() if value != implied[key]
        }
        extra.pop("name", None)
        plain[name] = {"level": skill.level, **extra} if extra or usual(name) is None else skill.level
    return plain


def _read_skills(data: object, place: str) -> tuple[Skill, ...]:
    found: dict[str, Skill] = {}
    for key, value in _table(data, place).items():
        name, here = skills.tidy(key), _within(place, key)
        if name in found:
            raise SwodesError(f"{here} is there twice. Keep one.")
        if isinstance(value, Mapping):
            found[name] = _read_skill(name, value, here)
            continue
        if field_name(key) in _hints(Character):
            raise SwodesError(f"{here} is not a skill. {_key_hint(field_name(key), ())}")
        level = _number(value, here)
        parent = found.get(name.partition(": ")[0])
        if skill := usual(name, level) or (
            parent and replace(_implied(name, level), statistic=parent.statistic)
        ):
            found[name] = skill
        else:
            raise SwodesError(
                f"{here} is not a usual skill.{skills.suggestion(name.partition(':')[0])} "
                f'For a custom skill, write {{ level = {level}, statistic = "knowledge" }}.'
            )
    return tuple(found.values())


def _read_skill(name: str, data: Mapping[str, Any], place: str) -> Skill:
    given = {field_name(key): value for key, value in data.items()}
    implied = {
        key: _write_value(value) for key, value in vars(_implied(name, 0)).items() if value and key != "level"
    }
    skill: Skill = _read_record(Skill, implied | given | {"name": name}, place)
    statistic = _statistic(skill.statistic, f"{place}.statistic") if skill.statistic else None
    return replace(skill, statistic=statistic, parent=skill.parent or None)


def _read_record(model: type, data: object, place: str) -> Any:
    hints, values = _hints(model), {}
    for key, value in _table(data, place).items():
        name, here = field_name(key), _within(place, key)
        if name not in hints:
            raise SwodesError(f"{here} is not a known key. {_key_hint(name, hints)}")
        if name in values:
            raise SwodesError(f"{here} is there twice. Keep one.")
        values[name] = _read_value(hints[name], value, here, name)
    for field in fields(model):
        if field.name not in values and _default(field) is MISSING:
            raise SwodesError(f"{_within(place, field.name)} is missing. Add it.")
    if model is Armour and values.get("dexterity", 0) > 0:
        raise SwodesError(f"{place}.dexterity is a penalty. Write it as -{values['dexterity']}.")
    return model(**values)


def _read_value(hint: Any, value: object, place: str, name: str) -> Any:
    shape, parts = get_origin(hint), get_args(hint)
    if hint is int:
        most = _LARGEST.get(name, MOST_NUMBER)
        return _number(value, place, _LEAST.get(name, -most), most)
    if hint is str:
        if type(value) not in (str, int):
            raise SwodesError(f"{place} must be text in quotes, not {quoted(value)}.")
        return value if isinstance(value, str) else str(_number(value, place, -MOST_POINTS, MOST_POINTS))
    if hint is bool:
        if not isinstance(value, bool):
            raise SwodesError(f"{place} must be true or false, with no quotes.")
        return value
    if hint == _SKILLS:
        return _read_skills(value, place)
    if hint == _hints(PowerRoll)["difficulty"] and isinstance(value, str):
        return _difficulty_name(value, place)
    if shape is UnionType:
        return None if value is None else _read_value(parts[0], value, place, name)
    if shape is Literal:
        return _choice(value, parts, place)
    if shape is tuple:
        return _read_list(parts, value, place, name)
    if shape is Mapping:
        return _read_mapping(parts[1], value, place, name)
    return _read_record(hint, value, place)


def _read_list(parts: tuple[Any, ...], value: object, place: str, name: str) -> tuple[Any, ...]:
    items = [value] if isinstance(value, str) and parts[0] is str else value
    if parts[1] is not ...:
        if not isinstance(items, list) or len(items) != len(parts):
            raise SwodesError(f"{place} must be its least and its most, as in [2, 9].")
    elif not isinstance(items, list):
        mend = f"Begin each with a line [[{name}]]" if is_dataclass(parts[0]) else "Put it in square brackets"
        raise SwodesError(f"{place} must be a list. {mend}.")
    return tuple(_read_value(parts[0], item, f"{place}[{rank}]", name) for rank, item in enumerate(items, 1))


def _read_mapping(hint: Any, value: object, place: str, name: str) -> dict[str, Any]:
    found = {}
    for key, item in _table(value, place).items():
        here = _within(place, key)
        known = _statistic(key, here) if name in _BY_STATISTIC else key
        if known in found:
            raise SwodesError(f"{here} is there twice. Keep one.")
        found[known] = _read_value(hint, item, here, name)
    return found


def _within(place: str, key: str) -> str:
    shown = key if key.isidentifier() and len(key) < 40 else quoted(key)
    return f"{place}.{shown}" if place else shown


def _table(value: object, place: str) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise SwodesError(f"{place} must be a table of keys and values, not {quoted(value)}.")
    return value


def _number(value: object, place: str, least: int = -MOST_NUMBER, most: int = MOST_NUMBER) -> int:
    if type(value) is int:
        if not least <= value <= most:
            raise SwodesError(f"{place} is past the limit: it must be from {least:,} to {most:,}.")
        return value
    try:
        code = DiceCode.parse(str(value))
    except SwodesError:
        raise SwodesError(f"{place} must be a whole number with no quotes, not {quoted(value)}.") from None
    level = "" if code.negative else f"{code.level} as a level and "
    raise SwodesError(
        f"{place} must be a whole number, not a dice code. {code} is {level}{code.bonus} as a bonus."
    )


def _choice(value: object, choices: tuple[str, ...], place: str) -> str:
    if (name := field_name(str(value))) not in choices:
        raise SwodesError(f"{place} must be one of {', '.join(choices)}, not {quoted(value)}.")
    return name


def _difficulty_name(text: str, place: str) -> str:
    names = [name.lower() for name in DIFFICULTIES]
    if (name := field_name(text).replace("_", " ")) not in names:
        raise SwodesError(f"{place} must be a number or one of {', '.join(names)}, not {quoted(text)}.")
    return name


def _statistic(name: str, place: str) -> str:
    if statistic := skills.usual_statistic(name):
        return statistic
    raise SwodesError(f"{place}: {quoted(name)} is not a statistic. {_key_hint(name.lower(), STATISTICS)}")


def _key_hint(name: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    if name in _hints(Character) and name not in known and "statistics" not in known:
        return f"Move {name} above the first line in [brackets]."
    if near := get_close_matches(name[:80], list(known), n=1):
        return f"Did you mean {near[0]}?"
    return f"Use one of: {', '.join(known)}."
