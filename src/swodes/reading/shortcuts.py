"""Quick verdicts for the commonest forms. Each must be the verdict that the full reading would reach."""

import re
from functools import lru_cache

from swodes.reading.context import clean
from swodes.reading.labels import SENSOR_MODES, SENSOR_RANGE, by_role
from swodes.reading.runs import Run
from swodes.reading.verdict import ATTRIBUTE_DICE, SIGN, Reading, Verdict
from swodes.reading.vocabulary import ROLES, Label

_ITEM_END = re.compile(r" *(?:,|\r?\n\s*(?:[A-Z•*'-]|\Z)|<br|\Z)")
_FIELD_END = re.compile(r" *\r?\n\s*[0-9]")
_BONUS_NEXT = re.compile(r"\s+(?:bonus|penalty|to|damage|physical|energy|against|when|protection)\b")
_RATE_NEXT = re.compile(r"\b(?:per|each|e?very)\b|/|\xad")
_SIGNED = Verdict("bonus", SIGN)
_SHIELDS = Verdict("bonus", "device: shields", role="device", label="shields")


def shortcut(text: str, run: Run, last: Reading | None) -> Verdict | None:
    first, end = run.codes[0], run.end
    if first.sides or first.needs_label or run.in_sum or run.doubt:
        return None
    if first.sign:
        plain = _BONUS_NEXT.match(text, end) and not _RATE_NEXT.search(text, end, end + 70)
        after_number = text[max(0, first.sign_at - 2) : first.sign_at].rstrip()[-1:].isdigit()
        return _SIGNED if plain and not after_number else None
    lead = text[max(0, run.start - 40) : run.start]
    edge = max(lead.rfind("\n"), lead.rfind(","))
    if edge < 0 or not (_ITEM_END.match(text, end) or (":" in lead[-3:] and _FIELD_END.match(text, end))):
        return None
    verdict = _whole_item(lead[edge + 1 :], lead[edge] == ",")
    return None if verdict is _SHIELDS and not (last and last.verdict.role == "body") else verdict


@lru_cache(maxsize=4096)
def _whole_item(raw: str, after_comma: bool) -> Verdict | None:
    """For a list item or a line that is one label and its code."""
    item = clean(raw).strip()
    name = item.rstrip(" :#/")
    if name in SENSOR_MODES and item.endswith(("#/", "# /")):
        return SENSOR_RANGE
    # A lower-case word at the start of a line may be the end of a longer label, and so may "Control".
    whole = after_comma or raw.lstrip(" *'")[:1].isupper()
    if not whole or item not in (name, f"{name}:") or name in ("control", "backup"):
        return None
    if name == "attribute dice":
        return Verdict("budget", ATTRIBUTE_DICE)
    if item == "shields:" and not after_comma:
        return _SHIELDS
    role = ROLES.get(name)
    return by_role(Label(name, role)) if role in ("statistic", "skill", "damage", "body", "device") else None
