"""Who is at the table: joining, admitting, and who runs which character.

Access is no part of the game's history, so none of these commands can be undone.
"""

import hashlib
import hmac
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from swodes.rules.errors import SwodesError, quoted
from swodes.table.core.campaign import Campaign
from swodes.table.core.feature import clean_up
from swodes.table.core.seat import GM, Seat
from swodes.table.core.state import Action
from swodes.table.core.storage.schema import new_secret

MOST_WAITING = 30
LONGEST_NAME = 40


def seat_of(campaign: Campaign, secret: str) -> Seat | None:
    """Returns the seat that a secret opens. It is the GM's, the one a player joined with, or her link's."""
    if _same(secret, campaign.store.settings["secret"]):
        return GM
    seats, key = campaign.state.all(Seat), _key(secret)
    linked = seats.get(secret.partition(".")[0])
    if linked and _same(secret, player_link_secret(campaign, linked)):
        return linked
    return next((seat for seat in seats.values() if seat.key == key), None)


def player_link_secret(campaign: Campaign, seat: Seat) -> str:
    """Returns the secret in a player's own link. It is worked out from the seat's key, and never stored."""
    signed = f"{seat.id} {seat.key}".encode()
    signature = hmac.digest(campaign.store.settings["link_key"].encode(), signed, "sha256")
    return f"{seat.id}.{signature[:16].hex()}"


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
    act.label, act.undoable = f"Removed the player {_seat(act, seat_id).name}", False
    act.delete(Seat, seat_id)


def replace_link(act: Action, seat_id: str) -> None:
    """Signs the player out everywhere. Only her new link opens the seat."""
    seat = _seat(act, seat_id)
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
