"""A fight saved in the first version of the campaign format plays on."""

import json
from pathlib import Path

from swodes.table.fight import settling
from swodes.table.state import State
from tests.table.fight.arena import Arena


def test_a_version_1_fight_plays_on():
    arena = Arena()
    records = json.loads(Path(__file__).with_name("fight-records-v1.json").read_text(encoding="utf-8"))
    arena.campaign.state = State(records, arena.campaign.store)
    assert arena.badges("Thug 2") == ("Wounded -1D", "Stunned -1D, 2 rounds", "1 stun", "Fallen")
    assert arena.badges("Mule") == ("Light damage", "Shields -1D", "Maneuverability -1D", "Turret out")
    assert arena.badges("Ash") == ("Dodge 9", "2 actions", "Quarter cover")
    hit, shot = (card for card in arena.view().cards if card.open)
    assert (hit.hidden, hit.result, hit.awaits_player) == (True, "wounded", True)
    arena.do(settling.give_faces, shot.id, "roll", [5])
    assert arena.deed(shot.id).rolls["roll"].outcome == "success"
