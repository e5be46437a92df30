"""How long an action takes in a fight of 50, on loopback, against a campaign on disk.

Run it alone with `python -m benchmarks.fight`.
"""

import contextlib
import re
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import httpx

from benchmarks.table import seated_campaign, served
from swodes.table.core.seat import GM
from swodes.table.features import open_campaign
from swodes.table.fight import encounters, roster, rounds


@dataclass(frozen=True)
class Timing:
    """Milliseconds from sending an action until it is saved and the GM has the redrawn page."""

    median: float
    p95: float
    worst: float
    actions: int


def fight_latency(fighters=50, turns=60, squad=6):
    """By kind of action, and under "any" for all of them. The demo party fights copies of the demo's NPCs."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "bench.swodes"
        secret, _ = seated_campaign(path, 0)
        heroes, foes = _start_fight(path, fighters, squad)
        with served(path) as table:
            options = {"headers": {"Origin": table.url}, "cookies": {table.cookie: secret}}
            with httpx.Client(base_url=table.url, trust_env=False, verify=False, **options) as gm:
                times = _play(gm, heroes, foes, turns, squad)
    times["any"] = [taken for kind in times.values() for taken in kind]
    return {
        kind: Timing(*(sorted(taken)[int(share * (len(taken) - 1))] for share in (0.5, 0.95, 1)), len(taken))
        for kind, taken in times.items()
    }


def _start_fight(path, fighters, squad):
    """Gives the ids of the party, and those of the foes with the one squad's first."""
    with contextlib.closing(open_campaign(path)) as campaign:
        state = campaign.state
        encounter = campaign.do(GM, None, encounters.new_encounter)
        heroes = [fighter.id for fighter in roster.in_encounter(state, encounter)]
        copied, *others = (member_id for member_id, member in state.cast.items() if member.character)
        foes = campaign.do(GM, None, rounds.add_fighters, encounter, copied, squad)
        while len(heroes + foes) < fighters:
            foes += campaign.do(GM, None, rounds.add_fighters, encounter, others[len(foes) % len(others)])
        campaign.do(GM, None, rounds.start_fight, encounter)
        return heroes, foes


def _play(gm, heroes, foes, turns, squad):
    times, page = defaultdict(list), gm.get("/fight").text

    def act(kind, path, **fields):
        nonlocal page
        start = time.perf_counter()
        gm.post(path, data=fields).raise_for_status()
        # One of the party is the dearest to draw: the page gives the odds against every foe.
        page = gm.get("/fight", params={"as": heroes[0]}).raise_for_status().text
        times[kind].append(1000 * (time.perf_counter() - start))

    def accept():
        # Each result is changed to no damage, so that the fight stays at its full size.
        for action in re.findall(r'id="action-(\w+)" class="card action open', page):
            act("accept", "/fight/accept", deed=action, result="none")

    for turn in range(turns):
        hero, foe = heroes[turn % len(heroes)], foes[squad + turn % (len(foes) - squad)]
        act("attack", "/fight/attack", fighter=hero, target=foe)
        accept()
        act("dodge", "/fight/defend", fighter=foe, how="dodge")
        act("undo", "/undo")
        if turn % len(heroes) == len(heroes) - 1:
            act(f"group of {squad}", "/fight/group-attack", fighter=foes[0], target=" ".join(heroes))
            accept()
            act("next round", "/fight/next-round", round=1 + turn // len(heroes))
    return times


if __name__ == "__main__":
    timings = fight_latency()
    timings["group of 45"] = fight_latency(turns=24, squad=45)["group of 45"]
    for kind, timing in timings.items():
        print(f"{kind:12} median {timing.median:5.1f} ms, 95th percentile {timing.p95:5.1f} ms")
