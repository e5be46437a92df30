"""The notes and handouts that a seat may see."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from swodes.table.core.campaign import Campaign
from swodes.table.core.seat import Seat
from swodes.table.core.state import Forbidden, State
from swodes.table.journal.live_notes import LiveNote as LiveNote
from swodes.table.journal.live_notes import live_note
from swodes.table.journal.records import Handout, HandoutsRead, Note


@dataclass(frozen=True)
class JournalView:
    """What a seat sees, oldest first. A player is not told who else has her handouts."""

    notes: Mapping[str, Note] = field(default_factory=dict)
    handouts: Mapping[str, Handout] = field(default_factory=dict)
    unread: tuple[str, ...] = ()
    players: Mapping[str, str] = field(default_factory=dict)  # whom the GM can show a handout, by seat
    # Finds the numbers and checks in a note. A player has none, so her notes stay plain.
    live: Callable[[Note], LiveNote] | None = field(default=None, compare=False, repr=False)

    @property
    def entries(self) -> dict[str, Note]:
        return {note_id: note for note_id, note in self.notes.items() if note.in_journal}

    @property
    def on_screen(self) -> str:
        """Returns the id of the handout that the shared screen has, or nothing."""
        return next((handout_id for handout_id, handout in self.handouts.items() if handout.on_screen), "")

    def on_member(self, member_id: str) -> dict[str, Note]:
        return {note_id: note for note_id, note in self.notes.items() if note.member == member_id}

    def on_passage(self, book_id: str, start: int, end: int) -> dict[str, Note]:
        """Returns the notes and bookmarks that begin between the offsets."""
        return {
            note_id: note
            for note_id, note in self.notes.items()
            if note.passage and note.passage.book == book_id and start <= note.passage.start < end
        }

    def handout(self, handout_id: str) -> Handout:
        if handout_id not in self.handouts:
            raise Forbidden("That handout is not being shown.")
        return self.handouts[handout_id]


def journal_view(state: State, seat: Seat) -> JournalView:
    if seat.gm:
        players = {seat_id: other.name for seat_id, other in state.all(Seat).items() if other.admitted}
        return JournalView(
            state.all(Note), state.all(Handout), players=players, live=partial(live_note, state)
        )
    if not seat.admitted:
        return JournalView()
    handouts = {
        handout_id: replace(handout, everyone=False, seats=())
        for handout_id, handout in state.all(Handout).items()
        if handout.is_shown_to(seat)
    }
    read = (state.get(HandoutsRead, seat.id) or HandoutsRead()).ids
    shared = {note_id: note for note_id, note in state.all(Note).items() if note.shared}
    return JournalView(
        shared, handouts, tuple(handout_id for handout_id in handouts if handout_id not in read)
    )


def read_handout_picture(campaign: Campaign, seat: Seat, handout_id: str) -> bytes:
    picture = journal_view(campaign.state, seat).handout(handout_id).picture
    if not picture:
        raise Forbidden("That handout has no picture.")
    return campaign.store.files.read(picture)
