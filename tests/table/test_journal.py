"""Notes, handouts and evenings, as each seat sees them."""

import io
import time

import pytest
from PIL import Image

from swodes.library import handout_picture
from swodes.library.handout_picture import reencode_picture
from swodes.rules.errors import SwodesError
from swodes.table.core.seat import GM
from swodes.table.core.state import Forbidden
from swodes.table.journal import commands as journal
from swodes.table.journal import evenings
from swodes.table.journal.records import Handout, Note
from swodes.table.journal.view import journal_view
from swodes.table.rolls import commands as rolling
from swodes.table.rolls.options import RollOptions
from swodes.table.view import view_of
from tests.table.party import add, character, new_campaign, seat_player


class Game:
    def __init__(self, path=None):
        self.campaign = new_campaign(path)
        self.ash = add(self.campaign, character())
        self.pat, self.kit = (seat_player(self.campaign, name, self.ash)[0] for name in ("Pat", "Kit"))

    def do(self, *command, seat=GM):
        return self.campaign.do(seat, None, *command)

    def seen(self, seat):
        return journal_view(self.campaign.state, seat)


@pytest.fixture
def game():
    return Game()


def test_a_handout_reaches_only_those_chosen_and_can_be_taken_back(game):
    before = view_of(game.campaign.state, game.kit)
    letter = game.do(journal.add_handout, Handout("Letter", "Come alone."), [game.pat.id])
    assert game.seen(game.pat).handouts == {letter: Handout("Letter", "Come alone.", shown=True)}
    assert view_of(game.campaign.state, game.kit) == before
    game.do(journal.take_back_handout, letter)
    with pytest.raises(Forbidden):
        game.seen(game.pat).handout(letter)
    game.campaign.undo(GM, None)
    assert game.seen(game.pat).unread == (letter,)


def test_looking_at_a_handout_does_not_stand_in_the_way_of_undo(game):
    letter = game.do(journal.add_handout, Handout(text="Come alone."), [journal.EVERYONE])
    game.do(journal.mark_handouts_read, seat=game.pat)
    assert (game.seen(game.pat).unread, game.seen(game.kit).unread) == ((), (letter,))
    game.campaign.undo(GM, None, game.campaign.last_action().number, alone=True)
    assert game.seen(game.pat).handouts == {}


def test_players_see_only_the_shared_journal(game):
    game.do(journal.add_note, Note("A traitor", member=game.ash))
    game.do(journal.add_note, Note("Plans"))
    shared = game.do(journal.add_note, Note("So far", shared=True))
    assert list(game.seen(game.pat).notes) == [shared]
    with pytest.raises(SwodesError, match="private"):
        game.do(journal.add_note, Note("A traitor", member=game.ash, shared=True))
    with pytest.raises(Forbidden):
        game.do(journal.remove_note, shared, seat=game.pat)


def test_two_windows_editing_one_note_both_keep_their_lines(game):
    note = game.do(journal.add_note, Note("Plans"))
    game.do(journal.edit_note, note, "Plans\n- ambush", "Plans", False)
    game.do(journal.edit_note, note, "Plans\n- bribe", "Plans", False)
    assert sorted(game.seen(GM).notes[note].text.splitlines()) == ["- ambush", "- bribe", "Plans"]


def encode(picture, kind, **options):
    picture.save(data := io.BytesIO(), kind, **options)
    return data.getvalue()


def test_a_picture_is_turned_upright_and_loses_its_metadata():
    exif = Image.Exif()
    exif[0x0112], exif[0x010E] = 6, "zqsecret"
    data = encode(Image.new("RGB", (40, 20)), "JPEG", exif=exif, comment="zqsecret", xmp=b"zqsecret")
    result = reencode_picture(data + b"zqsecret")
    assert b"zqsecret" not in result
    assert Image.open(io.BytesIO(result)).size == (20, 40)


def test_what_is_transparent_in_a_picture_does_not_show_through():
    erased = encode(Image.new("RGBA", (4000, 8), (200, 0, 0, 0)), "PNG")
    result = Image.open(io.BytesIO(reencode_picture(erased)))
    assert (result.width, result.getpixel((0, 0))) == (handout_picture.LONGEST_SIDE, (255, 255, 255))


def test_deep_grey_keeps_its_shade():
    result = reencode_picture(encode(Image.new("I;16", (8, 8), 128 * 257), "PNG"))
    assert Image.open(io.BytesIO(result)).getpixel((0, 0)) == (128, 128, 128)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a PNG"),
        (encode(Image.linear_gradient("L"), "PNG")[:200], "damaged"),
        (encode(Image.new("1", (9000, 9000)), "PNG"), "64 million pixels"),
    ],
    ids=["svg", "cut short", "huge"],
)
def test_a_bad_picture_is_refused(data, cause):
    with pytest.raises(SwodesError, match=cause):
        reencode_picture(data)


def reach_milestone(act, text, secret=False):
    act.log(text, secret=secret, milestone=True)


def test_the_recap_is_of_the_last_evening_and_gives_way_when_play_begins(tmp_path, monkeypatch):
    game = Game(tmp_path / "friday")
    game.do(reach_milestone, "They reach the comet.")
    a_week_on = time.time_ns() + 7 * 86_400 * 10**9
    monkeypatch.setattr(time, "time_ns", lambda: a_week_on)
    game.do(reach_milestone, "The miners are free.")
    game.do(reach_milestone, "The zqspy escapes.", True)
    game.do(rolling.roll_skill, game.ash, "blaster", RollOptions(faces=(8,)))
    game.do(rolling.roll_level, 99, RollOptions(secret=True))
    assert evenings.recap_before_play(game.campaign, GM) is None
    game.campaign.close()
    campaign = new_campaign(tmp_path / "friday")
    recap = evenings.recap_before_play(campaign, game.pat)
    assert recap.lines == ("The miners are free.", "Ash Verrow made the best roll: 17 for blaster.")
    text = evenings.log_as_markdown(evenings.read_log_page(campaign, GM, "", False).items(), "Friday")
    campaign.close()
    assert text.count("\n## ") == 2
    assert text.index("comet") < text.index("zqspy")


def test_the_exported_log_keeps_text_as_text_and_the_players_version_keeps_secrets(game):
    game.do(reach_milestone, "<b>*Loud*</b> [x](y)\n# no heading")
    game.do(rolling.roll_level, 9, RollOptions(faces=(4,), difficulty=7351, secret_difficulty=True), "zqnote")
    gms, players = (
        evenings.log_as_markdown(evenings.read_log_page(game.campaign, GM, "", as_players).items(), "Log")
        for as_players in (False, True)
    )
    assert r"\<b\>\*Loud\*\</b\> \[x\](y) \# no heading" in players
    assert "**GM**, Roll: **13**." in players
    assert "(die 4, Level +9) against 7351: failure. *GM: zqnote*" in gms
    assert "zqnote" not in players
