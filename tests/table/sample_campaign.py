"""The kept sample of each version of the campaign format, and the list of the fields that it added.

`python -m tests.table.sample_campaign` writes both for today's version. A released version's never change.
"""

import contextlib
import dataclasses
import hashlib
import sqlite3
import tempfile
import typing
from pathlib import Path

from swodes.entries.results import Cast, PrintedTable, TableRow
from swodes.library.records import Book, PlacedFix
from swodes.library.store import Correction
from swodes.rules.gear import belongings
from swodes.table.aftermath.commands import treat
from swodes.table.books import commands as books
from swodes.table.books import sharing
from swodes.table.books.arrivals import Arrival, store_arrival
from swodes.table.books.drafts import ask_for_backup
from swodes.table.books.records import BookSummary, Leftovers
from swodes.table.books.view import rollable_tables
from swodes.table.chases import commands as chases
from swodes.table.core.storage import schema
from swodes.table.core.storage.serialisation import to_plain
from swodes.table.countdowns.commands import start_countdown
from swodes.table.features import FEATURES
from swodes.table.fight import results, rounds
from swodes.table.fight.force_points import force_point
from swodes.table.fight.records import FightAction
from swodes.table.gear.commands import drop_item
from swodes.table.journal import commands as journal
from swodes.table.journal.records import Handout, Note, Passage
from swodes.table.powers.commands import use_power
from swodes.table.rolls.commands import roll_skill
from swodes.table.rolls.options import RollOptions
from swodes.table.seats.commands import remove_player, request_seat
from swodes.table.ships import commands as ships
from swodes.table.ships.damage import lose_parts
from tests.table import party
from tests.table.fight.arena import FREIGHTER, GRIP_ID, JEDI, brawl

KINDS = {shape.KIND: shape for feature in FEATURES for shape in feature.records}


def restore_sample(version, path):
    """Writes that version's sample as a campaign file, and returns its path."""
    return restore_dump(_kept(f"campaign-v{version}.sql"), path)


def restore_dump(dump, path):
    """Writes the campaign file that a file of SQL describes, and returns its path."""
    with contextlib.closing(sqlite3.connect(path)) as db:
        db.executescript(f"PRAGMA synchronous = OFF; {dump.read_text(encoding='utf-8')}")
    return path


def fields_added_in(version):
    return set(_kept(f"campaign-v{version}-fields.txt").read_text(encoding="utf-8").splitlines())


def fields_of_today():
    """Returns a line for each field that a record can hold, however deep, with its default."""
    return {line for shape in KINDS.values() for line in _stored_fields(shape)}


def _stored_fields(shape):
    if not dataclasses.is_dataclass(shape):
        return {line for part in typing.get_args(shape) for line in _stored_fields(part)}
    hints, lines = typing.get_type_hints(shape), set()
    for field in dataclasses.fields(shape):
        usual = "" if field.default is dataclasses.MISSING else f" = {to_plain(field.default)!r}"
        lines |= {f"{shape.__name__}.{field.name}{usual}", *_stored_fields(hints[field.name])}
    return lines


def _kept(name):
    return Path(__file__).with_name(name)


def _play(path):
    """Plays an evening that leaves a record of every kind that today's version added or changed."""
    arena = brawl(path, **JEDI)
    arena.do(journal.add_note, Note("We set out.", shared=True))
    arena.do(journal.add_handout, Handout("A letter", "Come alone."), [arena.player.id])
    arena.do(journal.add_handout, Handout("A map", "Go north."), [journal.EVERYONE])
    arena.do(remove_player, arena.do(request_seat, "Kit", "a secret"))
    arena.do(drop_item, arena.ash, list(belongings(arena.state.character(arena.ash)))[-1], seat=arena.player)
    arena.suffer("Bo", "wounded")
    _play_a_chase(arena)
    arena.attack("Ash", "Thug 2")
    arena.do(roll_skill, arena.ash, "sense", RollOptions(faces=(9,)), seat=arena.player)
    _add_books(arena)
    _play_the_aftermath(arena)
    arena.campaign.close()


def _play_a_chase(arena):
    arena.do(start_countdown, "Reactor", "3", by_round=True, secret=True)
    arena.do(chases.set_quarry, arena.encounter, "party")
    arena.do(chases.roll_chase)
    arena.do(force_point, arena["Bo"])


def _play_the_aftermath(arena):
    """Ends the fight, damages a ship by a table of a book, and begins on repairs and rest."""
    for action_id, action in arena.state.all(FightAction).items():
        if action.open:
            arena.do(results.accept, action_id, "none", overrule=True)
    arena.do(rounds.end_fight)
    ship = party.add(arena.campaign, FREIGHTER)
    arena.do(ships.take_station, arena.ash, ship, "pilot")
    (table_id,) = rollable_tables(arena.state)
    arena.do(books.pin_table, table_id, True)
    arena.do(ships.roll_loss, ship, table_id)
    arena.do(lose_parts, ship, ["shields"])
    arena.do(ships.repair, arena.ash, ship, "shields", RollOptions(faces=(1,), difficulty=30))
    arena.do(use_power, arena.ash, GRIP_ID)
    arena.do(treat, arena.bo, "rest")


def _add_books(arena):
    """Adds a book with a note on it, and one that is removed."""
    for name in ("Kept", "Removed"):
        data = f"{name} stairs: a fall does 3D damage.".encode()
        arena.campaign.store.files.write(file := hashlib.sha256(data).hexdigest(), [data])
        book = Book(f"{name}.txt", file, {"1:26": "4D"})
        rows = (TableRow(1, 6, "Sparks fly.", gm_text="It was Zyx."),)
        summary = BookSummary("", (file,), tables=((name, PrintedTable("Harm", "1D", rows)),))
        book_id = arena.do(books.add_book, book, Cast(), [summary])
        arena.do(_put, book_id, Leftovers(fixes=(PlacedFix(3, "3D", "4D"),)))
        arena.do(journal.add_note, Note(passage=Passage(book_id, 0, 4, text=f"{file[:32]}-0")))
    arena.do(books.remove_book, book_id)
    arena.do(ask_for_backup)
    store_arrival(arena.campaign.store, arena.campaign.new_id(), Arrival(book, ocr=True))
    sharing.remember(arena.campaign, book_id, sharing.Shared({"1:26": Correction("4D", 1)}, book.fixes))


def _put(act, record_id, record):
    act.put(record_id, record)


def _write_sample():
    with tempfile.TemporaryDirectory() as folder:
        _play(Path(folder, "sample"))
        with contextlib.closing(sqlite3.connect(Path(folder, "sample"))) as db:
            dump = list(db.iterdump())
    head = [
        f"-- A campaign of version {schema.VERSION}. Once that version is released, it is never regenerated.",
        f"PRAGMA application_id = {schema.APPLICATION_ID};",
        f"PRAGMA user_version = {schema.VERSION};",
    ]
    added = fields_of_today().difference(*map(fields_added_in, range(1, schema.VERSION)))
    for ending, lines in ((".sql", head + dump), ("-fields.txt", sorted(added))):
        text = "".join(f"{line}\n" for line in lines)
        _kept(f"campaign-v{schema.VERSION}{ending}").write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    _write_sample()
