"""Who is at the table: joining, admitting, and who runs which character.

Access is no part of the game's history, so none of these commands can be undone.
"""

import base64
import hashlib
import hmac
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from swodes.rules.errors import SwodesError, quoted
from swodes.table.core.campaign import Campaign
from swodes.table.core.feature import clean_up
from swodes.table.core.seat import GM, SCREEN, Seat
from swodes.table.core.state import Action
from swodes.table.core.storage.schema import new_secret
from swodes.table.seats.records import FormerSeat, Reason

MOST_WAITING = 30
LONGEST_NAME = 40
_MOST_FORMER = 50
_SCREEN_LETTERS = 12  # 60 bits


def seat_of(campaign: Campaign, secret: str) -> Seat | None:
    """Returns the seat that a secret opens. It is the GM's, the one a player joined with, or her link's."""
    if _same(secret, campaign.store.settings["secret"]):
        return GM
    return next((seat for seat in campaign.state.all(Seat).values() if _opens(campaign, secret, seat)), None)


def why_shut(campaign: Campaign, secret: str) -> Reason | None:
    """Returns why a secret no longer opens its seat, or None if it never opened one."""
    former = reversed(list(campaign.state.all(FormerSeat).values()))
    return next((one.reason for one in former if _opens(campaign, secret, one.seat)), None)


def _opens(campaign: Campaign, secret: str, seat: Seat) -> bool:
    is_its_link = secret.startswith(f"{seat.id}.") and _same(secret, player_link_secret(campaign, seat))
    return is_its_link or seat.key == _key(secret)


def player_link_secret(campaign: Campaign, seat: Seat) -> str:
    """Returns the secret in a player's own link. It is worked out from the seat's key, and never stored."""
    return f"{seat.id}.{_signature(campaign, f'{seat.id} {seat.key}')[:16].hex()}"


def screen_secret(campaign: Campaign) -> str:
    """Returns the secret in the shared screen's link, which is short enough to type on a television.

    It changes whenever the invitation does.
    """
    signature = _signature(campaign, f"{SCREEN.id} {campaign.store.settings['invitation']}")
    return base64.b32encode(signature).decode().lower()[:_SCREEN_LETTERS]


def opens_screen(campaign: Campaign, secret: str) -> bool:
    return _same(secret.lower(), screen_secret(campaign))


def _signature(campaign: Campaign, text: str) -> bytes:
    return hmac.digest(campaign.store.settings["link_key"].encode(), text.encode(), "sha256")


def is_invitation(campaign: Campaign, secret: str) -> bool:
    return _same(secret, campaign.store.settings["invitation"])


def request_seat(act: Action, name: str, secret: str) -> str:
    """Asks for a seat on a stranger's behalf. A second request with the same secret is the same seat."""
    name, seats = " ".join(name.split()), act.all(Seat).values()
    if known := next((seat for seat in seats if seat.key == _key(secret)), None):
        return known.id
    if not name or len(name) > LONGEST_NAME or not name.isprintable():
        raise SwodesError(f"Give a name of 1 to {LONGEST_NAME} letters.")
    if _folded(name) == _folded(GM.name):
        raise SwodesError(f"{quoted(name)} is taken. Give another name.")
    if any(_folded(seat.name) == _folded(name) for seat in seats):
        raise SwodesError(
            f"{quoted(name)} is at this table already. If that is you, ask the GM for your own link; "
            "if not, give another name."
        )
    if sum(not seat.admitted for seat in seats) >= MOST_WAITING:
        raise SwodesError("Too many people are waiting. Ask the GM to admit or remove some.")
    seat = Seat(act.new_id(), name, key=_key(secret))
    act.put(seat.id, seat)
    act.label, act.undoable = f"{name} asks to join", False
    return seat.id


def admit(act: Action, seat_id: str, member_ids: Sequence[str] = ()) -> None:
    """Lets a player in, or changes what they run."""
    act.undoable = False
    seat = _seat(act, seat_id)
    for member_id in member_ids:
        if not act.member(member_id).party:
            raise SwodesError(f"{act.member(member_id).name} is not in the party. Move them there first.")
    act.put(seat_id, replace(seat, admitted=True, members=tuple(dict.fromkeys(member_ids))))
    names = " and ".join(act.member(member_id).name for member_id in member_ids)
    if seat.admitted:
        act.label = f"{seat.name} plays {names or 'nobody'}"
    else:
        act.log(f"{seat.name} joins the table" + (f" as {names}." if names else "."))


def remove_player(act: Action, seat_id: str) -> None:
    seat = _seat(act, seat_id)
    act.label, act.undoable = f"Removed the player {seat.name}", False
    _keep_former(act, seat, "removed" if seat.admitted else "refused")
    act.delete(Seat, seat_id)


def replace_link(act: Action, seat_id: str) -> None:
    """Signs the player out everywhere. Only her new link opens the seat."""
    seat = _seat(act, seat_id)
    _keep_former(act, seat, "new link")
    act.put(seat_id, replace(seat, key=_key(new_secret())))
    act.label, act.undoable = f"Replaced the link of {seat.name}", False


def replace_every_link(act: Action) -> None:
    for seat_id in list(act.all(Seat)):
        replace_link(act, seat_id)
    act.label = "Replaced every player's link"


def take_seats(act: Action, later: Sequence[Seat]) -> None:
    """Gives a restored campaign the players and links that it had later, with the characters that it has."""
    act.label, act.undoable = "Kept the players of the later campaign", False
    for seat_id in act.all(Seat).keys() - {seat.id for seat in later}:
        act.delete(Seat, seat_id)
    for seat in later:
        act.put(seat.id, replace(seat, members=tuple(one for one in seat.members if one in act.party)))
    clean_up(act)


def _keep_former(act: Action, seat: Seat, reason: Reason) -> None:
    act.add(FormerSeat(replace(seat, members=()), reason))
    for former_id in sorted(act.all(FormerSeat))[:-_MOST_FORMER]:
        act.delete(FormerSeat, former_id)


def _seat(act: Action, seat_id: str) -> Seat:
    if seat := act.get(Seat, seat_id):
        return seat
    raise SwodesError("That player has left the table.")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _same(secret: str, other: str) -> bool:
    return hmac.compare_digest(_key(secret), _key(other))


def _key(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
