"""The play page, and what is done from it: rolls, calls, the scene and awards."""

import re

from starlette.responses import Response

from swodes.rules.amounts import Amount
from swodes.rules.dice import DiceCode, add_codes
from swodes.rules.difficulty import parse_difficulty
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.limits import checked
from swodes.table import members, rolling
from swodes.table.records import Book, Entry, Seat
from swodes.table.seeing import log_of
from swodes.web.rendering import Buttons, log_html
from swodes.web.routing import Routes, Who
from swodes.web.visit import Visit

routes = Routes()

_LOG_PAGE = 100
_NUMBER = r"[-+]?[0-9]{1,9}"
# A sign after a space starts a new modifier; one straight after the D is its pips.
_MODIFIER = re.compile(rf"(?P<code>[-+]?[0-9]{{1,9}}[dD]6?(?:[-+][0-9](?![0-9dD]))?)|{_NUMBER}")


def how_of(visit: Visit) -> rolling.How:
    """What the tray says of the next roll."""
    difficulty = visit.text("difficulty")
    return rolling.How(
        stress={"stressed": True, "calm": False}.get(visit.text("die")),
        modifier=modifier_of(visit.text("modifier")),
        difficulty=parse_difficulty(difficulty, visit.view.rules.difficulties) if difficulty else None,
        faces=visit.faces(),
        force_point=visit.flag("force_point"),
        against=visit.text("against"),
        secret=visit.flag("secret"),
        secret_difficulty=visit.flag("secret_difficulty"),
    )


def modifier_of(text: str) -> int:
    """Numbers and signed dice codes. The codes are added first, so that rounding happens once."""
    text = re.sub(r"([-+])\s+", r"\1", re.sub("[−–]", "-", text))
    if _MODIFIER.sub("", text).strip(" ,"):
        raise SwodesError(f"{quoted(text)} is not a modifier. Write one like +4, -2 or -1D.")
    parts = list(_MODIFIER.finditer(text))
    dice = add_codes(DiceCode.parse(part[0]) for part in parts if part["code"])
    return checked(dice.bonus + sum(int(part[0]) for part in parts if not part["code"]), "modifier")


def level_of(text: str) -> int:
    text = text.replace("−", "-")
    if re.fullmatch(_NUMBER, text):
        return checked(int(text), "level")
    if not re.match(r"[0-9]+ ?[dD]", text):
        raise SwodesError("Give a level such as 9, or a dice code such as 4D+2.")
    return DiceCode.parse(text).level


@routes.get("/", Who.SEATED)
def play(visit: Visit) -> Response:
    if not visit.seat.gm:
        return visit.page("seat.html")
    return visit.page("play.html", books=visit.state.all(Book), seats=visit.state.all(Seat))


@routes.get("/log", Who.SEATED)
def log(visit: Visit) -> Response:
    entries = log_of(visit.table.campaign, visit.seat, before=visit.text("before"), most=_LOG_PAGE)
    older = min(entries) if len(entries) == _LOG_PAGE else ""
    return visit.page("log.html", entries=log_html(entries, Buttons(visit.seat.gm)), older=older)


@routes.post("/roll", Who.SEATED)
def roll(visit: Visit) -> None:
    if visit.text("member"):
        visit.do(rolling.roll_skill, visit.text("member"), visit.text("skill"), how_of(visit))
    else:
        visit.do(rolling.roll_level, level_of(visit.text("level")), how_of(visit), visit.text("note")[:200])


@routes.post("/roll/amount")
def roll_amount(visit: Visit) -> None:
    amount = Amount.parse(visit.text("amount"))
    visit.do(rolling.roll_random_amount, amount, how_of(visit), visit.text("note")[:200])


@routes.post("/log/{entry}/spend", Who.SEATED)
def spend(visit: Visit) -> None:
    visit.do(rolling.spend_on_roll, visit.text("entry"), visit.text("member"))


@routes.get("/log/{entry}")
def amend_page(visit: Visit) -> Response:
    entry = visit.state.get(Entry, visit.text("entry"))
    if not entry:
        raise SwodesError("That roll is no longer in the log.")
    return visit.page("amend.html", id=visit.text("entry"), entry=entry)


@routes.post("/log/{entry}/amend")
def amend(visit: Visit) -> str:
    visit.do(rolling.amend_throw, visit.text("entry"), visit.number("rank") or 0, how_of(visit))
    return "The roll is amended."


@routes.post("/force/{member}/end", Who.SEATED)
def end_force_point(visit: Visit) -> None:
    visit.do(rolling.end_force_point, visit.text("member"))


@routes.post("/scene")
def scene(visit: Visit) -> None:
    visit.do(rolling.set_scene, visit.flag("stress"))


@routes.post("/calls")
def call(visit: Visit) -> None:
    visit.do(rolling.call_for_roll, visit.text("skill"), visit.texts("member"), how_of(visit))


@routes.post("/calls/{call}/answer", Who.SEATED)
def answer(visit: Visit) -> None:
    visit.do(rolling.answer_call, visit.text("call"), visit.text("member"), how_of(visit))


@routes.post("/calls/{call}/withdraw")
def withdraw(visit: Visit) -> None:
    visit.do(rolling.withdraw_call, visit.text("call"))


@routes.post("/award")
def award(visit: Visit) -> str:
    amount, reason = visit.number("amount") or 0, visit.text("reason")[:200]
    return visit.do(members.award_points, visit.texts("member"), amount, visit.text("currency"), reason)
