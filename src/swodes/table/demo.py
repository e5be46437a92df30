"""The bundled adventure and its ready party."""

from importlib.resources import files

from swodes.books.cast import cast_book
from swodes.books.convert import read_book
from swodes.entries.lifted import Cast
from swodes.files.character import from_toml
from swodes.table.campaign import Campaign
from swodes.table.commands.books import add_book
from swodes.table.commands.members import add_member
from swodes.table.fight.encounters import board, new_encounter
from swodes.table.fight.roster import in_encounter
from swodes.table.fight.rounds import add_fighters
from swodes.table.records.books import Book
from swodes.table.records.members import Member
from swodes.table.records.seats import GM
from swodes.table.state import Action

_TITLE = "The Last Light of Karrow Deep.md"
_FOLDER = files("swodes") / "demo"


def stock_demo(campaign: Campaign) -> None:
    """Once: a demo that has been played is left as it is."""
    if campaign.store.events("request = 'gm:demo'"):
        return
    data, file = (_FOLDER / "adventure.md").read_bytes(), campaign.new_id()
    cast = cast_book(read_book(data, _TITLE))
    campaign.store.add_part(file, 0, data)
    campaign.do(GM, "demo", _add_demo, Book(_TITLE, file), cast)


def _add_demo(act: Action, book: Book, cast: Cast) -> None:
    for path in sorted(_FOLDER.iterdir(), key=lambda path: path.name):
        if path.name.endswith(".toml"):
            text = path.read_text(encoding="utf-8")
            add_member(act, from_toml(text), toml=text)
    add_book(act, book, cast)
    named = {member.name: member_id for member_id, member in act.all(Member).items()}
    dock = new_encounter(act, "The loading dock")
    add_fighters(act, dock, named["Dock Raider"], 4)
    add_fighters(act, dock, named["Nim Sarrow"], hidden=True)
    add_fighters(act, new_encounter(act, "The generator"), named["Rime Crawler"])
    add_fighters(act, new_encounter(act, "The ramp"), named["Overseer Vess Taldry"])
    chase = new_encounter(act, "The comet's tail")
    crew = in_encounter(act, chase)
    (ship,) = add_fighters(act, chase, named["The Second Shift"])
    for fighter in crew:
        board(act, fighter.id, ship, pilot=fighter.name == "Sefa Dray")
    add_fighters(act, chase, named["Gannet Interceptor"])
    act.undoable = False  # one Undo too many should not empty the table
