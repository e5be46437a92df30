"""Nothing secret reaches a player, and no GM route answers anyone else."""

import re

import pytest

from swodes.library.records import Book
from swodes.rules.character import Species
from swodes.table.core.member import Member
from swodes.table.core.seat import Seat
from swodes.table.countdowns.commands import tick_round
from swodes.table.countdowns.records import Countdown
from swodes.table.journal.records import Handout, Note
from swodes.table.rolls import commands as rolling
from swodes.table.rolls.records import Call
from swodes.web.app import ROUTES, make_app
from swodes.web.routing import GuardedRoute, Who
from tests.table.party import character
from tests.web.live import LiveTable
from tests.web.test_portraits import picture

ADVENTURE = (
    "# Zqplot\n\nThe zqtwist does 3D damage.\n\nZqvillain. All stats are 2D except: blaster 4D. Move: 10.\n"
)
# Every planted word starts with zq. The numbers are a secret difficulty, level and total.
SECRET = re.compile(
    r"(?i)zq(?:plot|twist|villain|file|spy|notes|folk|campaign|aside|diary|letter|mark|bomb)|\b(?:7351|8462|8465)\b"
)


class Planted:
    def __init__(self, live):
        self.live, self.gm = live, live.client(live.gm_secret)
        self.own, self.other = live.add(character()), live.add(character("Bo", notes="zqnotes"))
        self.secret = live.seat("Pat", self.own)
        live.seat("Lu", self.other)
        self.neighbour = max(live.campaign.state.all(Seat))
        self.player = live.client(self.secret)

    def post(self, path, **fields):
        self.gm.post(path, data=fields).raise_for_status()

    def plant_quietly(self):
        self.gm.post("/books?name=zqfile.md", content=ADVENTURE)
        self.live.settle()
        self.spy = self.live.add(character("Zqspy"), party_member=False)
        self.gm.post(f"/cast/{self.spy}/portrait", content=picture()).raise_for_status()
        self.live.add(Species("Zqfolk", {}), party_member=False)
        self.post("/roll", member=self.spy, skill="dodge", force_point=1)
        self.post("/roll", level=8462, faces=3, secret=1)
        (book,) = self.live.campaign.state.all(Book)
        self.post("/notes", member=self.own, text="zqaside")
        self.post("/notes", book=book, span="10-20", text="zqmark")
        self.post("/notes", text="zqdiary")
        self.post("/place", book=book, span="0-8")
        self.post("/secrecy", secret_difficulty=1)
        self.post("/secrecy")
        self.post("/handouts", title="zqletter", text="zqletter", seat="everyone", later=1)
        self.post("/handouts", text="zqletter", seat=self.neighbour)
        self.post("/countdowns", countdown="zqbomb", runs_for="1D", cubes=2, counts="rounds", gm_only=1)
        self.live.do(tick_round)
        self.post("/countdowns/change", id=min(self.live.campaign.state.all(Countdown)), by=-1)
        self.post(f"/cast/{self.spy}/copy", count=2)
        self.post("/undo")

    def plant_in_the_open(self):
        self.post("/notes", text="So far, so good", shared=1)
        self.post("/handouts", text="Come alone", seat="everyone")
        self.post("/roll", level=6, note="the zqtwist", difficulty=7351, secret_difficulty=1)
        self.post("/calls", skill="search", member=self.own, difficulty=7351, secret_difficulty=1)
        self.player.post("/roll", data={"member": self.own, "skill": "search"}).raise_for_status()
        self.post("/calls", skill="dodge", member=self.own, difficulty=7351, secret_difficulty=1)

    def requests(self, route):
        """The route with every id that the campaign holds, in its path and its fields."""
        state = self.live.campaign.state
        ids = {
            "member": [*state.all(Member)],
            "book": [*state.all(Book)],
            "handout": [*state.all(Handout)],
            "note": [*state.all(Note)],
            "id": [state.member(self.spy).portrait],
            "call": [*state.all(Call)],
            "seat": [*state.all(Seat)],
            "entry": [*self.live.call(self.live.campaign.entries, secret_too=True)],
        }
        named = re.search(r"\{(\w+)\}", route.path)
        for value in ids.get(named[1], ["1"]) if named else ids["member"]:
            fields = {"member": self.own if named else value, "skill": "dodge", "of": "dodge", "number": 1}
            fields |= {
                "species": value,
                "name": "Pat",
                "path": "move",
                "value": "9",
                "stress": 1,
                "amount": 1,
            }
            fields.pop(named[1] if named else "", None)
            yield re.sub(r"\{\w+\}", value, route.path), fields


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    live = LiveTable(tmp_path_factory.mktemp("secrets") / "zqcampaign.swodes")
    planted = Planted(live)
    with live.listening(planted.secret) as stream:
        planted.plant_quietly()
        live.do(rolling.set_scene, True)
        planted.quiet_events = stream.until("The scene is stressed")
        planted.plant_in_the_open()
        live.do(rolling.set_scene, False)
        planted.events = stream.greeting + planted.quiet_events + stream.until("The scene is calm")
    yield planted
    live.stop()


def test_the_gm_does_see_what_was_planted(planted):
    (book,) = planted.live.campaign.state.all(Book)
    pages = "".join(
        planted.gm.get(path).text
        for path in ("/", "/books", "/cast", "/journal", f"/books/{book}", f"/cast/{planted.other}")
    )
    assert len({found.lower() for found in SECRET.findall(pages)}) == 16


def test_a_secret_action_sends_a_player_no_event_at_all(planted):
    assert [name for name, _ in planted.quiet_events] == ["log"]


def test_no_event_holds_a_secret(planted):
    assert "secret difficulty" in str(planted.events)
    assert not SECRET.search(str(planted.events))


def test_every_gm_route_refuses_a_player_a_knocker_and_a_stranger(planted):
    live = planted.live
    knocker = live.client()
    knocker.get("/join")
    knocker.post("/join", data={"name": "Kit"}).raise_for_status()
    before = live.call(live.campaign.snapshot), live.gm_secret
    for route in ROUTES:
        outsiders = [knocker, live.client()] if route.who is not Who.ANYONE else []
        for client in [*outsiders, *([planted.player] if route.who is Who.GM else [])]:
            path, fields = next(planted.requests(route))
            answer = client.request(route.method, path, params=fields)
            sent_to_join = client is not planted.player and answer.headers.get("location") == "/join"
            assert answer.status_code == 403 or sent_to_join, path
            assert not SECRET.search(answer.text), path
    assert (live.call(live.campaign.snapshot), live.gm_secret) == before
    with live.listening(knocker.cookies[live.table.cookie]) as stream:
        assert stream.greeting == [("seat", "waiting"), ("change", "now")]


def test_nothing_but_static_files_and_help_is_served_outside_the_guarded_routes(planted):
    routes = make_app(planted.live.table).app.routes
    unguarded = [route.path for route in routes if not isinstance(route, GuardedRoute)]
    assert unguarded == ["/socket", "/static", "/fonts", "/help", "/help/{page}", "/help/images"]


def test_only_the_ways_in_are_open_to_anyone():
    ways_in = {route.path for route in ROUTES if route.who is Who.ANYONE}
    assert ways_in == {"/gm/{secret}", "/join", "/events", "/screen/{secret}"}


def test_no_page_file_or_error_sent_to_a_player_holds_a_secret(planted):
    state = planted.live.campaign.state
    others = {key: member for key, member in state.all(Member).items() if key != planted.own}
    portrait = state.member(planted.spy).portrait
    printing = ("/cast/blank", "/reference")  # slow, and made of the house rules alone
    for route in sorted(ROUTES, key=lambda route: route.method):
        if route.who is Who.GM or route.path in ("/events", *printing):
            continue
        for path, fields in planted.requests(route):
            answer = planted.player.request(
                route.method, path, params=fields, headers={"Accept": "text/html"}
            )
            assert answer.status_code < 500, path
            assert not SECRET.search(f"{answer.text} {answer.headers}"), path
            assert planted.live.gm_secret not in answer.text
            assert portrait in path or portrait not in answer.text, path
            assert answer.headers.get("content-type") != "image/jpeg", path
            if any(key in path for key in others):
                assert answer.status_code == 403, path
    assert {key: state.member(key) for key in others} == others
