"""A campaign holds its own house rules."""

from swodes.files.house import rules_to_dict
from swodes.rules.house import HouseRules
from swodes.table.core.settings import Rules
from swodes.table.core.state import ONLY, Action


def change_rules(act: Action, rules: HouseRules) -> None:
    if rules != act.rules:
        act.put(ONLY, Rules(rules_to_dict(rules)))
        act.log("The GM has changed the house rules.")
