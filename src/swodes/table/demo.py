"""The bundled adventure, with a ready party, a shop, a handout and notes."""

import hashlib
from importlib.resources import files
from itertools import cycle

from swodes.books.cast import cast_book
from swodes.books.convert import read_book
from swodes.entries.results import Cast
from swodes.files.character import from_toml
from swodes.library.records import Book
from swodes.rules.credits import add_credits
from swodes.table.books.commands import add_book
from swodes.table.chases.commands import set_quarry, set_terrain
from swodes.table.core.campaign import Campaign
from swodes.table.core.member import Member
from swodes.table.core.seat import GM
from swodes.table.core.state import Action
from swodes.table.fight import roster
from swodes.table.fight.encounters import board, new_encounter, set_range
from swodes.table.fight.rounds import add_fighters
from swodes.table.gear.commands import open_sections
from swodes.table.journal.commands import EVERYONE, add_handout, add_note
from swodes.table.journal.evenings import keep_place
from swodes.table.journal.records import Handout, Note, Passage
from swodes.table.members.commands import add_member, place_members
from swodes.table.ships.stations import keep_station

_FOLDER = files("swodes") / "demo"
_BOOKS = {"handbook.md": "The Comet Miner's Handbook.md", "adventure.md": "The Last Light of Karrow Deep.md"}
_OPENING = "**The story so far.** You share a table, a bar bill and no prospects."
_TALDRY = "She never raises her voice. If she escapes, she is *next week's* villain."
_PURSE = 250
_SHIP, _PILOT = "The Second Shift", "Sefa Dray"


def stock_demo(campaign: Campaign) -> None:
    """Fill a campaign with the demo. One that has it already is left as it is."""
    if campaign.store.events("request = 'gm:demo'"):
        return

    def store(name: str) -> tuple[str, bytes]:
        data = (_FOLDER / name).read_bytes()
        campaign.store.files.write(file := hashlib.sha256(data).hexdigest(), [data])
        return file, data

    books = []
    for name, title in _BOOKS.items():
        file, data = store(name)
        books.append((Book(title, file), cast_book(read_book(data, title))))
    adventure = campaign.do(GM, "demo", _add_demo, books, store("map.jpg")[0])
    keep_place(campaign, Passage(adventure, 0, 0))


def _add_demo(act: Action, books: list[tuple[Book, Cast]], map_file: str) -> str:
    """Adds all of the demo, and returns the id of its adventure."""
    for path in sorted(_FOLDER.iterdir(), key=lambda path: path.name):
        if path.name.endswith(".toml"):
            text = path.read_text(encoding="utf-8")
            member_id = add_member(act, from_toml(text), toml=text)
            act.put_sheet(member_id, add_credits(act.character(member_id), _PURSE, "Savings"))
    handbook, adventure = (add_book(act, book, cast) for book, cast in books)
    open_sections(act, {handbook: ("weapon", "armour", "gear", "power")})
    place_members(act, [key for key, member in act.cast.items() if member.book == handbook], "known")
    named = {member.name: member_id for member_id, member in act.all(Member).items()}
    add_handout(act, Handout("Pello's map", picture=map_file), [EVERYONE], later=True)
    add_note(act, Note(_OPENING, shared=True))
    add_note(act, Note(_TALDRY, member=named["Overseer Vess Taldry"]))
    _lend_ship(act, named[_SHIP])
    _add_encounters(act, named)
    act.undoable = False  # one Undo too many should not empty the table
    return adventure


def _lend_ship(act: Action, ship_id: str) -> None:
    place_members(act, [ship_id], "party")
    free = cycle(("gunner", "navigator", "sensors"))
    for member_id, member in act.party.items():
        if member.character:
            keep_station(act, ship_id, member_id, "pilot" if member.name == _PILOT else next(free))


def _add_encounters(act: Action, named: dict[str, str]) -> None:
    dock = new_encounter(act, "The loading dock")
    add_fighters(act, dock, named["Dock Raider"], 4)
    add_fighters(act, dock, named["Nim Sarrow"], hidden=True)
    add_fighters(act, new_encounter(act, "The generator"), named["Rime Crawler"])
    _add_haul_road(act, named)
    add_fighters(act, new_encounter(act, "The ramp"), named["Overseer Vess Taldry"])
    tail = _new_chase(act, "The comet's tail")
    add_fighters(act, tail, named[_SHIP])
    add_fighters(act, tail, named["Gannet Interceptor"])


def _add_haul_road(act: Action, named: dict[str, str]) -> None:
    road = _new_chase(act, "The haul road")
    party = roster.in_encounter(act, road)
    (skiff,) = add_fighters(act, road, named["Ore Skiff"])
    for fighter in party:
        board(act, fighter.id, skiff, "pilot" if fighter.name == _PILOT else "passenger")
    add_fighters(act, road, named["Sled Rider"], 6, mount=named["Ice Sled"])


def _new_chase(act: Action, name: str) -> str:
    """Prepares a chase in which the party flees over Easy terrain, from medium range."""
    encounter_id = new_encounter(act, name)
    set_quarry(act, encounter_id, "party")
    set_terrain(act, encounter_id, act.rules.difficulties["Easy"])
    set_range(act, encounter_id, "medium")
    return encounter_id
