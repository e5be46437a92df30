"""Retells the players' log of an evening as a few sentences to read aloud.

It goes by the words of the log's lines, which are all that an older campaign has stored.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from swodes.table.core.log import Entry
from swodes.table.journal.recap_fights import FightStory
from swodes.table.journal.recap_words import listed

_MOST_LINES = 7  # lesser events give way beyond this; important ones never do
_FEWEST_LINES = 3  # a shorter story also tells of the best roll


@dataclass(frozen=True)
class _Beat:
    """One sentence. Neighbours that differ only in their `names` become one, which lists them all."""

    opening: str
    names: tuple[str, ...] = ()
    ending: str = ""
    important: bool = True
    topic: str = ""  # a later beat on the same topic takes its place

    @property
    def text(self) -> str:
        return f"{self.opening}{listed(self.names)}{self.ending}"


_JUMP = (
    r"(?P<who>.+?) plots a jump for (?P<what>.+?)(?:, on its backup hyperdrive)?\.(?: Difficulty [^.]*\.)?"
)
_SHOWN = "The party was shown "
_REPAIRED = _Beat("Repairs were made to ", ("{what}",), ".", important=False)
_TREATED = _Beat("", important=False, topic="health of {who}")
_TREATMENTS = {
    "rests for (?P<time>.+)": "rested for {time}",
    "spends (?P<time>.+) in bacta": "spent {time} in bacta",
    "gets no help from the bacta": "got no help from the bacta",
    "is worked on": "was worked on",
}

# What any line of the log may say, and how it is told.
_EVENTS: Mapping[str, _Beat] = {
    rf"{_JUMP} The jump is made\.": _Beat("{who} took {what} into hyperspace."),
    rf"{_JUMP} A mishap\.": _Beat("{who} plotted a jump for {what}, and it went wrong."),
    rf"{_JUMP} No jump\.": _Beat("{what} failed to make a jump.", important=False),
    _JUMP: _Beat("{who} plotted a jump for {what}."),
    r".+? works on (?P<what>.+?): .+ (?:It is repaired|The damage is one step less)\.": _REPAIRED,
}
# What a milestone may say. The first that fits is taken, and one that fits none is told as it stands.
_MILESTONES: Mapping[str, _Beat] = {
    r"(?P<what>.+): time is up\.": _Beat("Time ran out for “{what}”."),
    r"(?P<what>.+): .+ The goal is reached\.": _Beat("“{what}” reached its goal."),
    r"(?P<who>.+?) gains a Dark Side Point.* turns to the dark side\.": _Beat(
        "{who} turned to the dark side."
    ),
    r"(?P<who>.+?) gains a Dark Side Point(?P<why>.*), and now has .+": _Beat(
        "{who} gained a Dark Side Point{why}."
    ),
    r"(?P<who>.+)'s Force Point was (?P<deed>[^,]+), .+": _Beat(
        "{who} called on the Force, and it was {deed}.", important=False
    ),
    r"The GM rules that (?P<who>.+) is now (?P<state>.+)\.": _Beat(
        "{who} ended up {state}.", topic="health of {who}"
    ),
    **{
        rf"(?P<who>.+?) {said}, and is (?:still|now) (?P<state>.+)\.": replace(
            _TREATED, opening=f"{{who}} {told}, and came out of it {{state}}."
        )
        for said, told in _TREATMENTS.items()
    },
    r"(?P<what>.+?) is mended(?:: .+)?\.": _REPAIRED,
    r"The party gets (?P<what>.+)\.": _Beat("The party got ", ("{what}",), "."),
    r"(?P<who>.+?) brings (?P<what>.+) to the party\.": _Beat("{who} brought {what} to the party."),
    r"(?P<who>.+?) takes (?P<what>.+)\.": _Beat("The party picked up ", ("{what}",), ".", important=False),
}
_CASUALTY = re.compile(r"(?P<who>.+) is (?P<state>incapacitated|mortally wounded|killed|destroyed)\.")
_AWARD = re.compile(
    r"[0-9,]+ (?:skill point|credit)s?(?: \(.+?\))?(?: each)? to (?P<who>.+?)(?:: (?P<why>.+)|\.)"
)
_REWARDED = "earned a reward"
_ERRANDS = {
    "trained": re.compile(r"(.+?) (?:raised .+ from -?[0-9]+ to -?[0-9]|learned .+ at -?[0-9]|learns ).+"),
    "went shopping": re.compile(
        r"(?!The party )(.+?) (?:buys .+ for [0-9,]+ credits?|gets (?!no help ).+)\."
    ),
    "paid for repairs": re.compile(r"(.+?) pays [0-9,]+ credits? for repairs.*\."),
}


@dataclass
class _Story:
    """An evening so far."""

    party: Collection[str]  # its characters' names
    beats: list[_Beat | FightStory] = field(default_factory=list)
    fight: FightStory | None = None
    errands: dict[str, list[str]] = field(default_factory=dict)  # who did each
    reasons: list[str] = field(default_factory=list)  # of awards

    def read(self, entry: Entry) -> None:
        text = " ".join(entry.text.split())
        if not text or self._read_fight(text) or (entry.milestone and self._read_errand(text)):
            return
        if beat := _beat_of(text, _EVENTS) or (entry.milestone and _milestone_of(text)):
            self.add(beat)

    def add(self, beat: _Beat) -> None:
        if beat.topic:
            self.beats = [
                one for one in self.beats if not (isinstance(one, _Beat) and one.topic == beat.topic)
            ]
        last = self.beats[-1] if self.beats else None
        if isinstance(last, _Beat) and (last.opening, last.ending) == (beat.opening, beat.ending):
            self.beats[-1] = replace(last, names=last.names + beat.names)
        else:
            self.beats.append(beat)

    def _read_fight(self, text: str) -> bool:
        if text.startswith("A fight begins") or (not self.fight and FightStory.carries_on(text)):
            self.fight = FightStory(self.party)
            self.beats.append(self.fight)
        if not self.fight:
            return False
        casualty = _CASUALTY.fullmatch(text)
        if casualty:
            self.fight.casualties[casualty["who"]] = casualty["state"]
        is_read = bool(casualty) or self.fight.read(text)
        self.fight = None if self.fight.is_over else self.fight
        return is_read

    def _read_errand(self, text: str) -> bool:
        if award := _AWARD.fullmatch(text):
            self.errands.setdefault(_REWARDED, []).extend(award["who"].split(", "))
            self.reasons += [award["why"].rstrip(".")] if award["why"] else []
            return True
        for errand, pattern in _ERRANDS.items():
            if found := pattern.fullmatch(text):
                self.errands.setdefault(errand, []).append(found[1])
                return True
        return False

    def _who(self, names: Sequence[str]) -> str:
        return "everyone" if len(self.party) > 1 and set(names) == set(self.party) else listed(names)

    def errands_line(self) -> list[str]:
        """Returns all the bookkeeping as one sentence, if there was any."""
        why = {_REWARDED: f" ({listed(self.reasons)})"} if self.reasons else {}
        done = [f"{self._who(names)} {errand}{why.get(errand, '')}" for errand, names in self.errands.items()]
        return [f"Along the way, {'; '.join(done)}."] if done else []


def retell(entries: Sequence[Entry], party: Collection[str], handouts: Mapping[str, str]) -> tuple[str, ...]:
    """Returns an evening's story from its entries, oldest first, or nothing if nobody played.

    `party` are names. `handouts` are the titles of those that every player may still see, by id.
    """
    story = _Story(party)
    for entry in entries:
        if entry.handout in handouts:
            story.add(_Beat(_SHOWN, (f"“{handouts[entry.handout]}”",), "."))
        story.read(entry)
    lines, best = _within_limit(story.beats), _best_roll(entries)
    if not best and all(line.startswith(_SHOWN) for line in lines):
        return ()
    return (*lines, *(best if len(lines) < _FEWEST_LINES else ()), *story.errands_line())


def _beat_of(text: str, beats: Mapping[str, _Beat]) -> _Beat | None:
    for pattern, beat in beats.items():
        if found := re.fullmatch(pattern, text):
            opening, topic, *names = (
                one.format_map(found) for one in (beat.opening, beat.topic, *beat.names)
            )
            each = tuple(part for name in names for part in name.split(", "))
            return replace(beat, opening=opening, topic=topic, names=each)
    return None


def _milestone_of(text: str) -> _Beat:
    if casualty := _CASUALTY.fullmatch(text):
        return _Beat(f"{casualty['who']} was {casualty['state']}.")
    return _beat_of(text, _MILESTONES) or _Beat(text)


def _within_limit(beats: Sequence[_Beat | FightStory]) -> list[str]:
    """Returns the beats' texts, less the earliest of the lesser ones if there are too many."""
    lesser = [place for place, beat in enumerate(beats) if isinstance(beat, _Beat) and not beat.important]
    left_out = set(lesser[: max(0, len(beats) - _MOST_LINES)])
    return [beat.text for place, beat in enumerate(beats) if place not in left_out]


def _best_roll(entries: Iterable[Entry]) -> list[str]:
    rolls = [roll for entry in entries for roll in entry.throws if roll.sides == 10 and not roll.npc]
    rolls = [roll for roll in rolls if roll.label != "Initiative"]
    best = max(rolls, key=lambda roll: roll.total, default=None)
    return [f"{best.who} made the best roll: {best.total} for {best.label.lower()}."] if best else []
