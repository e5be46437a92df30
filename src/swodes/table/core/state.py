"""A campaign as it stands, and an action that is changing it."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from swodes.files.house import rules_from_dict
from swodes.rules.character import CastMember, Character, Vehicle
from swodes.rules.errors import SwodesError
from swodes.rules.house import HouseRules
from swodes.table.core.log import Entry, LoggedRoll
from swodes.table.core.member import Member
from swodes.table.core.record import Record
from swodes.table.core.seat import Seat
from swodes.table.core.settings import Rules, Scene, Secrecy
from swodes.table.core.storage.serialisation import from_plain, to_plain

if TYPE_CHECKING:
    from swodes.table.core.feature import Feature

T = TypeVar("T")
R = TypeVar("R", bound=Record)
Command = TypeVar("Command", bound=Callable[..., object])
Records = dict[tuple[str, str], Any]  # by kind and id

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

    def __init__(self, plain: dict[str, dict[str, Any]], log: Log, features: Sequence["Feature"]) -> None:
        self.plain = plain
        self.features = features
        self._log = log
        self._built: Records = {}
        self._kinds: dict[str, Mapping[str, Any]] = {}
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

    def all(self, kind: type[R]) -> Mapping[str, R]:
        """By id, which for ids from `Action.new_id` is oldest first. Later changes leave it as it is."""
        if kind.KIND not in self._kinds:
            ids = sorted(self.plain.get(kind.KIND, ()))
            self._kinds[kind.KIND] = {record_id: self.get(kind, record_id) for record_id in ids}
        return self._kinds[kind.KIND]

    def derived(self, work: Callable[..., T], *keys: str) -> T:
        """`work(self, *keys)`, done once for all who ask until the next change."""
        if (work, keys) not in self._derived:
            self._derived[work, keys] = work(self, *keys)
        result: T = self._derived[work, keys]
        return result

    def stored(self, kind: str, record_id: str) -> Any:
        return self._log.entry(record_id) if kind == Entry.KIND else self.plain.get(kind, {}).get(record_id)

    def with_changes(self, changes: Iterable[Change]) -> "State":
        """A trial, which leaves this state as it is."""
        trial = State({kind: dict(records) for kind, records in self.plain.items()}, self._log, self.features)
        trial._built = dict(self._built)
        trial.apply(changes)
        return trial

    def apply(self, changes: Iterable[Change], built: Records | None = None) -> None:
        """`built` holds the new records themselves, which saves reading them back from their JSON."""
        for kind, record_id, _, after in changes:
            if kind != Entry.KIND:
                self._derived.clear()
                self._kinds.pop(kind, None)
                self._built[kind, record_id] = built.get((kind, record_id)) if built else None
                if after is None:
                    del self._built[kind, record_id]
                records = self.plain.setdefault(kind, {})
                if after is not None:
                    records[record_id] = after
                elif records.pop(record_id, None) is not None and not records:
                    del self.plain[kind]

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
    def secrecy(self) -> Secrecy:
        return self.get(Secrecy) or Secrecy()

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
        self.before = state  # the campaign without this action's changes
        self.features = state.features
        self._rules = (state.get(Rules), state.rules)
        self.written: Records = {}  # None for what it has deleted
        self._written_by_kind: dict[str, dict[str, Any]] = {}

    def get(self, kind: type[R], record_id: str = ONLY) -> R | None:
        key = (kind.KIND, record_id)
        record: R | None = self.written[key] if key in self.written else self.before.get(kind, record_id)
        return record

    def all(self, kind: type[R]) -> Mapping[str, R]:
        stood, own = self.before.all(kind), self._written_by_kind.get(kind.KIND)
        if not own:
            return stood
        return {key: record for key, record in sorted({**stood, **own}.items()) if record is not None}

    def derived(self, work: Callable[..., T], *keys: str) -> T:
        return work(self, *keys)

    def put(self, record_id: str, record: Record) -> None:
        self._write(record.KIND, record_id, record)

    def add(self, record: Record) -> str:
        record_id = self.new_id()
        self.put(record_id, record)
        return record_id

    def delete(self, kind: type[Record], record_id: str = ONLY) -> None:
        self._write(kind.KIND, record_id, None)

    def _write(self, kind: str, record_id: str, record: Record | None) -> None:
        self.written[kind, record_id] = self._written_by_kind.setdefault(kind, {})[record_id] = record

    def put_sheet(self, member_id: str, sheet: CastMember) -> None:
        member = self.member(member_id)
        held: dict[str, Any] = {member.kind: sheet}
        self.put(member_id, replace(member, **held))

    def log(
        self,
        text: str = "",
        *throws: LoggedRoll,
        secret: bool = False,
        gm_text: str = "",
        milestone: bool = False,
    ) -> str:
        return self.record(Entry(text, throws, secret, gm_text, milestone=milestone))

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
            Change(*key, self.before.stored(*key), to_plain(record)) for key, record in self.written.items()
        )
        return [change for change in changes if change.before != change.after]


def players_too(command: Command) -> Command:
    """Without this mark a command is the GM's alone. With it, the command must call `must_run`."""
    command.__dict__["players_too"] = True
    return command
