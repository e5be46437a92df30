"""The track of a chase as one seat sees it. A player's is made as if the hidden were not there."""

from collections.abc import Sequence
from dataclasses import dataclass

from swodes.rules.chases import CAUGHT, GAPS, LOST, risks_collision, speed_edge
from swodes.rules.checks import titled
from swodes.table.chases import contest, groups
from swodes.table.chases.groups import Group, Runner
from swodes.table.chases.records import ChaseRoll
from swodes.table.core.pending import RollAddress, RollView, roll_view
from swodes.table.core.seat import Seat
from swodes.table.core.state import State
from swodes.table.fight import roster


@dataclass(frozen=True)
class GroupView:
    id: str  # that of its first fighter
    name: str
    gap: str
    hidden: bool
    news: str = ""  # what this round's roll did


@dataclass(frozen=True)
class ChaseRollView:
    shown: RollView
    terrain: str  # its difficulty in words, if the seat may know it
    collision: str  # for the GM, the name of whoever she may now deal one to


@dataclass(frozen=True)
class ChaseView:
    quarry: str
    pursuers: tuple[GroupView, ...]
    rolls: tuple[ChaseRollView, ...]  # a player has only her own
    # The rest is for the GM.
    everyone: tuple[GroupView, ...] = ()
    may_roll: bool = False
    unknown_speeds: tuple[str, ...] = ()  # the pursuers whose speed cannot be compared with the quarry's
    unseen: bool = False

    @property
    def gaps(self) -> tuple[str, ...]:
        return GAPS

    @property
    def ending(self) -> str:
        """Returns how the chase has ended, or nothing while it goes on."""
        gaps = {group.gap for group in self.pursuers}
        return "Caught" if CAUGHT in gaps else "Got away" if gaps <= {LOST} else ""

    @property
    def needs_dice(self) -> bool:
        return any(one.shown.waiting for one in self.rolls)


def chase_view(state: State, seat: Seat) -> ChaseView | None:
    """Returns the running chase, or None if there is none that the seat may know of."""
    if not groups.running_chase(state):
        return None
    known = [group for group in state.derived(groups.groups_of) if seat.gm or not group.hidden]
    if not (seat.gm or groups.is_in_sight(known)):
        return None
    quarry = groups.quarry_in(known)
    name = groups.quarry_name(quarry) or "Nobody"
    pursuers = tuple(_group_view(state, seat, group) for group in groups.pursuers_in(known))
    if not seat.gm:
        return ChaseView(name, pursuers, _roll_views(state, seat))
    running = contest.still_running(state, known)
    return ChaseView(
        quarry=name,
        pursuers=pursuers,
        rolls=_roll_views(state, seat),
        everyone=tuple(GroupView(one.ids[0], one.name, one.gap, one.hidden) for one in known if one.leaders),
        may_roll=bool(quarry and running) and not state.all(ChaseRoll),
        unknown_speeds=_unknown_speeds(groups.fleeing_runner(state, quarry), running),
        unseen=not groups.is_in_sight(known),
    )


def _group_view(state: State, seat: Seat, group: Group) -> GroupView:
    news = (
        titled(contest.result_words(made, contest.quarry_roll(state), gm=seat.gm))
        for made in state.all(ChaseRoll).values()
        if made.runner in group.ids and made.gap_after == group.gap and (seat.gm or not made.unseen)
    )
    return GroupView(group.ids[0], group.name, group.gap, group.hidden, next(news, ""))


def _roll_views(state: State, seat: Seat) -> tuple[ChaseRollView, ...]:
    views = []
    for roll_id, made in state.all(ChaseRoll).items():
        if pending := contest.find_roll(state, seat, roll_id):
            address, may_spend = RollAddress(ChaseRoll.KIND, roll_id), not pending.why_not_spend(state.rules)
            shown = roll_view(seat, address, made.roll, open=True, mine=True, may_spend=may_spend)
            terrain = "" if shown.roll.difficulty is None else f"Terrain {shown.roll.difficulty}"
            views.append(ChaseRollView(shown, terrain, _victim(state, made) if seat.gm else ""))
    return tuple(views)


def _victim(state: State, made: ChaseRoll) -> str:
    """Returns the name of whoever the roll puts at risk of a collision, or nothing."""
    if made.collided or not (made.missed and risks_collision(made.roll.margin)):
        return ""
    victim = roster.travelling_with(state, roster.get(state, made.runner))[0]
    return "" if victim.combatant.gone else victim.name


def _unknown_speeds(fleeing: Runner | None, running: Sequence[tuple[Group, Runner]]) -> tuple[str, ...]:
    return tuple(
        group.name for group, runner in running if fleeing and speed_edge(runner.speed, fleeing.speed) is None
    )
