"""A campaign as it stands, and an action that is changing it."""

import random
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple, Protocol, TypeVar

from swodes.files.house import rules_from_dict
from swodes.rules.character import CastMember, Character, Vehicle
from swodes.rules.errors import SwodesError
from swodes.rules.house import HouseRules
from swodes.table.plain import from_plain, to_plain
from swodes.table.records import Entry, Member, Record, Rules, Scene, Seat, Throw

T = TypeVar("T")
R = TypeVar("R", bound=Record)
Command = TypeVar("Command", bound=Callable[..., object])

ONLY = "only"  # the id of a kind that has one record


class Forbidden(SwodesError):
    """The seat may not do or see this."""


class Change(NamedTuple):
    """A record's JSON before and after. None is no record."""

    kind: str
    id: str
    before: Any
    after: Any


class Log(Protocol):
    def entry(self, entry_id: str) -> Any: ...


class State:
    """Every record but the log's, which may be long and so stays on disk."""

    def __init__(self, plain: dict[str, dict[str, Any]], log: Log) -> None:
        self.plain = plain
        self._log = log
        self._built: dict[tuple[str, str], Any] = {}
        self._derived: dict[object, Any] = {}
        self._rules: tuple[Rules | None, HouseRules] = (None, HouseRules())

    def get(self, kind: type[R], record_id: str = ONLY) -> R | None:
        key = (kind.KIND, record_id)
        built: R | None = self._built.get(key)
        if built is None and (plain := self.stored(*key)) is not None:
            built = from_plain(kind, plain)
            if kind.KIND != Entry.KIND:
                self._built[key] = built
        return built

    def all(self, kind: type[R]) -> dict[str, R]:
        """By id, which for ids from `Action.new_id` is oldest first."""
        found = ((record_id, self.get(kind, record_id)) for record_id in sorted(self._ids(kind.KIND)))
        return {record_id: record for record_id, record in found if record is not None}

    def derived(self, work: Callable[["State"], T]) -> T:
        """`work(self)`, done once for all who ask until the next change."""
        if work not in self._derived:
            self._derived[work] = work(self)
        result: T = self._derived[work]
        return result

    def stored(self, kind: str, record_id: str) -> Any:
        return self._log.entry(record_id) if kind == Entry.KIND else self.plain.get(kind, {}).get(record_id)

    def apply(self, changes: Iterable[Change]) -> None:
        for kind, record_id, _, after in changes:
            if kind != Entry.KIND:
                self._derived.clear()
                self._built.pop((kind, record_id), None)
                records = self.plain.setdefault(kind, {})
                if after is not None:
                    records[record_id] = after
                elif records.pop(record_id, None) is not None and not records:
                    del self.plain[kind]

    def _ids(self, kind: str) -> set[str]:
        return set(self.plain.get(kind, ()))

    @property
    def rules(self) -> HouseRules:
        record = self.get(Rules)
        if record is not self._rules[0]:
            self._rules = (record, rules_from_dict(record.settings if record else {}))
        return self._rules[1]

    @property
    def stress(self) -> bool:
        return (self.get(Scene) or Scene()).stress

    @property
    def party(self) -> dict[str, Member]:
        return {member_id: member for member_id, member in self.all(Member).items() if member.party}

    @property
    def cast(self) -> dict[str, Member]:
        return {member_id: member for member_id, member in self.all(Member).items() if not member.party}

    def member(self, member_id: str) -> Member:
        if member := self.get(Member, member_id):
            return member
        raise SwodesError("That character is no longer in the campaign.")

    def character(self, member_id: str) -> Character:
        member = self.member(member_id)
        if not member.character:
            raise SwodesError(f"{member.name} is a {member.kind}, not a character.")
        return member.character

    def vehicle(self, member_id: str) -> Vehicle:
        member = self.member(member_id)
        if not member.vehicle:
            raise SwodesError(f"{member.name} is a {member.kind}, not a vehicle.")
        return member.vehicle


class Action(State):
    """What a command is given. It reads its own changes, and none is kept unless the command returns."""

    def __init__(self, state: State, seat: Seat, rng: random.Random, new_id: Callable[[], str]) -> None:
        self.seat, self.rng, self.new_id = seat, rng, new_id
        self.label = ""  # how the GM's history names it; unless set, its first log entry
        self.undoable = True
        self._state = state
        self._rules = (state.get(Rules), state.rules)
        self._changed: dict[tuple[str, str], Any] = {}

    def get(self, kind: type[R], record_id: str = ONLY) -> R | None:
        key = (kind.KIND, record_id)
        record: R | None = self._changed[key] if key in self._changed else self._state.get(kind, record_id)
        return record

    def _ids(self, kind: str) -> set[str]:
        return self._state._ids(kind) | {key[1] for key in self._changed if key[0] == kind}

    def derived(self, work: Callable[[State], T]) -> T:
        return work(self)

    def put(self, record_id: str, record: Record) -> None:
        self._changed[record.KIND, record_id] = record

    def add(self, record: Record) -> str:
        record_id = self.new_id()
        self.put(record_id, record)
        return record_id

    def delete(self, kind: type[Record], record_id: str = ONLY) -> None:
        self._changed[kind.KIND, record_id] = None

    def put_sheet(self, member_id: str, sheet: CastMember) -> None:
        member = self.member(member_id)
        held: dict[str, Any] = {member.kind: sheet}
        self.put(member_id, replace(member, **held))

    def log(self, text: str = "", *throws: Throw, secret: bool = False, gm_text: str = "") -> str:
        return self.record(Entry(text, throws, secret, gm_text))

    def record(self, entry: Entry) -> str:
        rolled = "; ".join(f"{throw.who}: {throw.label} {throw.total}" for throw in entry.throws[:2])
        self.label = self.label or entry.text or rolled or entry.gm_text
        # Even an empty line in the log would tell the players that something happened.
        nothing_open = not entry.text and all(throw.secret for throw in entry.throws)
        return self.add(replace(entry, secret=entry.secret or nothing_open))

    def must_run(self, member_id: str) -> None:
        """Ask this first, so that no other error can tell a player whether an id exists."""
        if not self.seat.runs(member_id):
            raise Forbidden("That is not your character. Ask the GM to give it to you.")

    def changes(self) -> list[Change]:
        changes = (
            Change(*key, self._state.stored(*key), to_plain(record)) for key, record in self._changed.items()
        )
        return [change for change in changes if change.before != change.after]


def players_too(command: Command) -> Command:
    """Without this mark a command is the GM's alone. With it, the command must call `must_run`."""
    command.__dict__["players_too"] = True
    return command
