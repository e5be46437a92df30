"""The house-rules file: TOML text or a plain dict, to and from `HouseRules`."""

import difflib
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal

from swodes.documents.decoding import decode
from swodes.files.safe import read_whole
from swodes.rules.difficulty import DIFFICULTIES
from swodes.rules.errors import SwodesError, prefix_errors, quoted
from swodes.rules.house import DAMAGE_MARGINS, HouseRules
from swodes.rules.limits import MB, MOST_NUMBER

VERSION = 2  # it added shields_roll

Plain = bool | int | float | str


@dataclass(frozen=True)
class Setting:
    """One value. A row of a table of thresholds has a dotted key, such as `difficulties.easy`."""

    group: str
    key: str
    kind: Literal["switch", "choice", "number", "factor"]
    label: str
    choices: tuple[str, ...] = ()
    least: int = 0

    def value(self, rules: HouseRules) -> Plain:
        """Returns the value as the file and a web form spell it."""
        table, _, row = self.key.partition(".")
        held = getattr(rules, table)
        if row:
            held = held[_ROWS[table][row]]
        if isinstance(held, Fraction):
            if held.denominator == 1:
                return int(held)
            return float(held) if 1000 % held.denominator == 0 else str(held)
        plain: Plain = held
        return plain


# For each table of thresholds: a row's key in the file, and its name in the rules.
_ROWS = {
    "difficulties": {name.lower().replace(" ", "_"): name for name in DIFFICULTIES},
    "damage_margins": {name: name for name in DAMAGE_MARGINS},
}

SETTINGS = (
    Setting("Rolls", "fumbles", "switch", "A failure with a total of 0 or less is a fumble"),
    Setting("Rolls", "ties", "choice", "Who wins a tied opposed roll", ("initiator", "defender", "tie")),
    Setting("Rolls", "stressed_damage", "switch", "Damage and resistance use the stressed die"),
    Setting("Rolls", "shields_roll", "switch", "Raising a ship's shields takes an Easy shields roll"),
    Setting("Spending on a roll", "spend_cost", "number", "Skill points that one spend costs", least=1),
    Setting("Spending on a roll", "spend_bonus", "number", "What one spend adds to the roll"),
    Setting("Spending on a roll", "spend_limit", "number", "Most spends on one roll"),
    Setting("Spending on a roll", "spend_limit_defence", "number", "Most spends to dodge, parry or resist"),
    Setting("Spending on a roll", "spend_with_force_point", "switch", "Spends may join a Force Point"),
    Setting("New characters", "starting_skill_levels", "number", "Free skill levels"),
    Setting("New characters", "starting_skill_cap", "number", "Most free levels in one skill"),
    Setting("New characters", "starting_skill_points", "number", "Skill points to start with"),
    Setting("Advancement", "cheapest_raise", "number", "Least cost of a raise"),
    Setting("Advancement", "statistic_cost", "number", "Cost of a statistic, times its new level"),
    Setting("Advancement", "specialisation_cost", "factor", "A specialisation costs this times a skill"),
    Setting("Advancement", "advanced_cost", "factor", "An advanced skill costs this times a skill"),
    Setting("Advancement", "learn_advanced_cost", "number", "Cost of learning an advanced skill"),
    Setting("Advancement", "learn_force_cost", "number", "Cost of learning a Force skill"),
    *(
        Setting(group, f"{table}.{row}", "number", name.replace("_", " ").title(), least=-MOST_NUMBER)
        for table, group in (("difficulties", "Difficulties"), ("damage_margins", "Damage over resistance"))
        for row, name in _ROWS[table].items()
    ),
)
_BY_KEY = {setting.key: setting for setting in SETTINGS}


def read_rules(path: Path) -> HouseRules:
    data = read_whole(path, MB)
    with prefix_errors(path):
        return rules_from_toml(decode(data).text)


def rules_from_toml(text: str) -> HouseRules:
    try:
        settings = tomllib.loads(re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")))
    except tomllib.TOMLDecodeError as error:
        raise SwodesError(f"Not valid TOML: {error}. Write a setting like: fumbles = false") from error
    except (ValueError, RecursionError) as error:
        raise SwodesError("A value is too long or nested too deep to be a setting.") from error
    return rules_from_dict(settings)


def rules_to_toml(rules: HouseRules) -> str:
    lines, group = ["# SWODES house rules", f"version = {VERSION}"], ""
    for setting in SETTINGS:
        table, _, row = setting.key.partition(".")
        if setting.group != group:
            group = setting.group
            lines += ["", f"# {group}", *([f"[{table}]"] if row else [])]
        value = setting.value(rules)
        spelt = f'"{value}"' if isinstance(value, str) else str(value).lower()
        lines.append(f"{row} = {spelt}" if row else f"{table} = {spelt}  # {setting.label}")
    return "\n".join(lines) + "\n"


def rules_to_dict(rules: HouseRules) -> dict[str, Plain]:
    """Returns every setting by its key, fit for JSON."""
    return {"version": VERSION} | {setting.key: setting.value(rules) for setting in SETTINGS}


def rules_from_dict(settings: Mapping[str, object]) -> HouseRules:
    """Reads the rules. Tables may be nested or dotted. What is left out keeps its default."""
    _check_version(settings.get("version", 1))
    return _make_rules(_flatten(settings), lambda setting: setting.key)


def rules_from_form(form: Mapping[str, str]) -> HouseRules:
    """Reads the rules from a form. An error names a setting as the form labels it."""
    settings: dict[str, object] = {}
    for setting in SETTINGS:
        text = form.get(setting.key, "").strip()
        if setting.kind == "switch":  # a browser leaves out a switch that is off
            settings[setting.key] = text.lower() not in ("", "false", "off", "0")
        elif text:
            settings[setting.key] = int(text) if re.fullmatch(r"[-+]?[0-9]{1,20}", text) else text
    return _make_rules(settings, lambda setting: f"“{setting.label}”")


def _make_rules(settings: Mapping[str, object], name_of: Callable[[Setting], str]) -> HouseRules:
    fields: dict[str, Any] = {"difficulties": dict(DIFFICULTIES), "damage_margins": dict(DAMAGE_MARGINS)}
    for key, value in settings.items():
        table, _, row = key.partition(".")
        setting = _find_setting(key)
        checked = _check_value(setting, value, name_of(setting))
        if row:
            fields[table][_ROWS[table][row]] = checked
        else:
            fields[key] = checked
    for table, rows in _ROWS.items():
        names = (name_of(_BY_KEY[f"{table}.{row}"]) for row in rows)
        for (lower, low), (higher, high) in pairwise(zip(names, fields[table].values(), strict=True)):
            if high <= low:
                raise SwodesError(f"{higher} ({high}) must be above {lower} ({low}).")
    return HouseRules(**fields)


def _check_version(version: object) -> None:
    if type(version) is not int or version < 1:
        raise SwodesError(f"The setting version must be a whole number such as 1, not {quoted(version)}.")
    if version > VERSION:
        raise SwodesError(f"These house rules are of version {version}, from a newer swodes. Upgrade swodes.")


def _flatten(settings: Mapping[str, object]) -> dict[str, object]:
    flat = {}
    for key, value in settings.items():
        if key in _ROWS:
            if not isinstance(value, Mapping):
                raise SwodesError(f"The setting {key} must be a table: put its rows under a line [{key}].")
            for row, number in value.items():
                flat[f"{key}.{re.sub('[ -]', '_', str(row).lower())}"] = number
        elif key != "version":
            flat[key] = value
    return flat


def _find_setting(key: str) -> Setting:
    if key in _BY_KEY:
        return _BY_KEY[key]
    table, _, row = key.partition(".")
    if row in _BY_KEY or row == "version":
        mend = f"Move {row} above the line [{table}]."
    elif near := difflib.get_close_matches(key[:80].lower(), [*_BY_KEY, *_ROWS], 1):
        mend = f"Did you mean {near[0]}?"
    else:
        mend = f"The settings are: {', '.join(_ROWS.get(table) or vars(HouseRules()))}."
    raise SwodesError(f"{quoted(key)} is not a setting. {mend}")


def _check_value(setting: Setting, value: object, name: str) -> object:
    if setting.kind == "switch":
        if isinstance(value, bool):
            return value
        wanted = "true or false, with no quotes"
    elif setting.kind == "choice":
        if value in setting.choices:
            return value
        wanted = "one of " + ", ".join(f'"{choice}"' for choice in setting.choices)
    elif setting.kind == "number":
        if type(value) is int and setting.least <= value <= MOST_NUMBER:
            return value
        wanted = f"a whole number from {setting.least:,} to {MOST_NUMBER:,}"
    else:
        spelt = re.fullmatch(r"[0-9]{0,5}\.?[0-9]{1,20}|[0-9]{1,5}/[1-9][0-9]{0,4}", str(value))
        if spelt and 0 < Fraction(spelt[0]) <= MOST_NUMBER:
            return Fraction(spelt[0]).limit_denominator(MOST_NUMBER)
        wanted = 'a number above 0, such as 2, 0.5 or "1/3"'
    raise SwodesError(f"The setting {name} must be {wanted}, not {quoted(value)}.")
