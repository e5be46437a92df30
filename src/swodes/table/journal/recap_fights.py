"""Retells one fight or chase from its lines in the players' log."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from swodes.table.journal.recap_words import listed

_BEGINS = re.compile(r"A fight begins(?: against (.+))?\.")
_ENDS = re.compile(r"The fight is over\.(?: Out of it: (.+)\.)?")
_ROUND = re.compile(r"Round [0-9]+\.")
_ARRIVES = re.compile(r"(.+) joins? the fight\.|(?:([0-9]+) of )?(.+) appears?\.")
_CHASE = re.compile(r"A chase begins\. The quarry: (.+)\.")
_PURSUIT = re.compile(
    r"(.+?) (catches|loses|holds at|closes to|falls back to) (?:the quarry|\w[\w -]* range)\b.*"
)
_RULING = re.compile(r"The GM rules that (.+) is now:? (.+)\.")
_HIT = re.compile(
    r"(?:(?P<who>.+?) attacks )?(?P<whom>.+?)(?:(?: by surprise)? \(.*\)| is hit| takes \w+ damage)\. "
    r"(?:.*\. )?(?:[^.]*: now )?"
    r"(?P<state>(?i:wounded|wounded twice|knocked out|incapacitated|mortally wounded|killed|destroyed))\."
)
_WOUNDS = ("wounded", "wounded twice")  # which leave a fighter standing
_SURPRISES = {
    "The party has the surprise.": "ambushed",
    "The party is taken by surprise.": "was ambushed by",
}


@dataclass
class FightStory:
    """What the players have seen of a fight so far."""

    party: Collection[str]  # its characters' names
    foes: list[str] = field(default_factory=list)
    surprise: str = ""  # the verb for an ambush
    newcomers: list[str] = field(default_factory=list)
    quarry: list[str] = field(default_factory=list)
    pursuers: dict[str, str] = field(default_factory=dict)  # what each did last
    casualties: dict[str, str] = field(default_factory=dict)  # the party's, with their states
    fallen: list[str] = field(default_factory=list)  # of both sides, when it ended
    felled_by: dict[str, str] = field(default_factory=dict)  # for each foe, the one of the party who did it
    is_begun: bool = False  # False for one that was left over from an earlier evening
    is_over: bool = False

    @staticmethod
    def carries_on(text: str) -> bool:
        """Says whether a line shows that a fight was under way."""
        return bool(_ROUND.fullmatch(text) or _ENDS.fullmatch(text))

    def read(self, text: str) -> bool:
        """Takes in a line, and says whether it was of the fight."""
        if found := _BEGINS.fullmatch(text):
            self.foes, self.is_begun = _names(found[1]), True
        elif found := _ENDS.fullmatch(text):
            self.fallen, self.is_over = _names(found[1]), True
        elif found := _CHASE.fullmatch(text):
            self.quarry, self.pursuers = _names(found[1]), {}
        elif found := _PURSUIT.fullmatch(text):
            self.pursuers[found[1]] = found[2]
        elif found := _ARRIVES.fullmatch(text):
            self.newcomers += [f"{found[2]} × {found[3]}"] if found[2] else _names(found[1] or found[3])
        elif found := _RULING.fullmatch(text):
            if self.casualties.get(found[1], "") not in found[2]:
                del self.casualties[found[1]]
        elif found := _HIT.fullmatch(text):
            self._read_hit(found["who"], found["whom"], found["state"].lower())
        elif text in _SURPRISES:
            self.surprise = _SURPRISES[text]
        return bool(found)

    def _read_hit(self, who: str | None, whom: str, state: str) -> None:
        if whom in self.party and state in (*_WOUNDS, "knocked out"):
            self.casualties[whom] = state
        elif who and who in self.party and state not in _WOUNDS:
            self.felled_by.setdefault(whom, who)

    @property
    def text(self) -> str:
        sentences = [self._opening(), *self._chase()]
        sentences += [f"{listed(self.newcomers)} joined in."] if self.newcomers else []
        return " ".join([*sentences, *self._losses(), *self._ending()])

    def _losses(self) -> list[str]:
        by_state: dict[str, list[str]] = {}
        for name, state in self.casualties.items():
            by_state.setdefault(state, []).append(name)
        return [f"{listed(who)} {'were' if who[1:] else 'was'} {state}." for state, who in by_state.items()]

    def _opening(self) -> str:
        if not self.is_begun:
            return "The party went on with its fight."
        if not (self.foes or self.surprise):
            return "A fight broke out."
        verb = self.surprise or ("ran into" if self.quarry else "fought")
        return f"The party {verb} {listed(self.foes) or 'unseen foes'}."

    def _chase(self) -> list[str]:
        if not self.quarry:
            return []
        caught, lost = (
            listed(name for name, did in self.pursuers.items() if did == end) for end in ("catches", "loses")
        )
        results = filter(None, (lost and f"shook off {lost}", caught and f"got caught by {caught}"))
        return [" and ".join((f"In the chase, {listed(self.quarry)} fled", *results)) + "."]

    def _ending(self) -> list[str]:
        if not self.is_over:
            return ["It is not over yet."]
        # One of the party may have been down since an earlier fight.
        beaten = [name for name in self.fallen if name not in (*self.casualties, *self.party)]
        if len(beaten) == 1 and (hero := self.felled_by.get(beaten[0])):
            return [f"{hero} brought down {beaten[0]}."]
        if beaten == self.foes and (beaten[1:] or " × " in "".join(beaten)) and not self.newcomers:
            return ["All the foes went down."]
        squads = {name.partition(" × ")[2] for name in self.foes}
        told = listed(f"one {name}" if name in squads else name for name in beaten)
        return [f"{told[:1].upper()}{told[1:]} went down."] if beaten else []


def _names(text: str | None) -> list[str]:
    return text.split(", ") if text else []
