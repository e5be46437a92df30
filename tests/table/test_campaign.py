"""Events, requests and undo."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from swodes.rules.errors import SwodesError
from swodes.rules.house import HouseRules
from swodes.table.core.log import Entry
from swodes.table.core.seat import GM, Seat
from swodes.table.core.state import Forbidden
from swodes.table.members import commands as members
from swodes.table.members import editing
from swodes.table.rolls import commands as rolling
from swodes.table.rolls.commands import change_rules
from swodes.table.seats import commands as seats
from tests.table.party import add, character, new_campaign, seat_player


@pytest.fixture
def campaign():
    return new_campaign()


def points(campaign, member):
    return campaign.state.character(member).skill_points


def test_a_retried_request_acts_once_even_after_a_restart(tmp_path):
    campaign = new_campaign(tmp_path / "c")
    ash = add(campaign, character())
    first = campaign.do(GM, "one", members.award_points, [ash], 2, "skill")
    campaign.close()
    campaign = new_campaign(tmp_path / "c")
    assert campaign.do(GM, "one", members.award_points, [ash], 2, "skill") == first
    assert points(campaign, ash) == 17
    campaign.close()


def test_one_seats_request_id_does_not_answer_for_another(campaign):
    ash = add(campaign, character())
    player, _ = seat_player(campaign, "Pat", ash)
    assert campaign.do(GM, "1", rolling.roll_level, 3) != campaign.do(player, "1", rolling.roll_level, 3)


def test_a_refused_command_changes_nothing(campaign):
    ash = add(campaign, character())
    before = campaign.snapshot()
    with pytest.raises(SwodesError, match="Too many dice"):  # after the Force Point is paid
        campaign.do(
            GM,
            None,
            rolling.roll_skill,
            ash,
            "dodge",
            rolling.RollOptions(True, faces=(4, 4), force_point=True),
        )
    assert campaign.snapshot() == before


def test_commands_are_the_gms_unless_marked(campaign):
    ash = add(campaign, character())
    player, _ = seat_player(campaign, "Pat", ash)
    with pytest.raises(Forbidden):
        campaign.do(player, None, members.award_points, [ash], 9, "skill")
    with pytest.raises(Forbidden):
        campaign.undo(player, None)
    with pytest.raises(Forbidden):
        campaign.do(Seat("x", "Waiting"), None, rolling.roll_level, 3)


def test_a_new_house_rule_does_not_rewrite_a_past_roll(campaign):
    entry = campaign.do(GM, None, rolling.roll_level, -1, rolling.RollOptions(difficulty=5, faces=(1,)))
    campaign.do(GM, None, change_rules, HouseRules(fumbles=False))
    later = campaign.do(GM, None, rolling.roll_level, -1, rolling.RollOptions(difficulty=5, faces=(1,)))
    outcomes = [campaign.state.get(Entry, one).throws[0].outcome for one in (entry, later)]
    assert outcomes == ["fumble", "failure"]


def test_undo_goes_back_several_steps_and_redo_returns(campaign):
    ash = add(campaign, character())
    for amount in (1, 2, 4):
        campaign.do(GM, None, members.award_points, [ash], amount, "skill")
    third, second, *_ = (event.number for event in campaign.history())
    assert campaign.undo(GM, "u", second).endswith("and 1 since")
    campaign.undo(GM, "u", second)  # a retry
    assert points(campaign, ash) == 16
    with pytest.raises(SwodesError, match="already undone"):
        campaign.undo(GM, None, second)
    with pytest.raises(SwodesError, match="before it first"):
        campaign.redo(GM, None, third)
    campaign.redo(GM, None, second)
    campaign.redo(GM, None, third)
    assert points(campaign, ash) == 22


def test_an_earlier_action_is_undone_alone_unless_a_later_one_builds_on_it(campaign):
    ash, bo = add(campaign, character()), add(campaign, character("Bo"))
    for member in (ash, bo, bo):
        campaign.do(GM, None, members.award_points, [member], 5, "skill")
    _, to_bo, to_ash, *_ = (event.number for event in campaign.history())
    with pytest.raises(SwodesError, match="builds on it"):
        campaign.undo(GM, None, to_bo, alone=True)
    campaign.undo(GM, None, to_ash, alone=True)
    assert (points(campaign, ash), points(campaign, bo)) == (15, 25)


def test_undo_passes_over_a_knock(campaign):
    add(campaign, character())
    seat = campaign.do(GM, None, seats.request_seat, "Pat", seats.new_secret())
    campaign.undo(GM, None)
    assert not campaign.state.party
    assert campaign.state.get(Seat, seat).name == "Pat"


STEPS = [
    lambda who, n: (rolling.roll_skill, who, "search", rolling.RollOptions(force_point=n == 0)),
    lambda who, n: (rolling.call_for_roll, "search", [who], rolling.RollOptions(difficulty=n)),
    lambda who, n: (rolling.set_scene, n % 2 == 0),
    lambda who, n: (members.award_points, [who], n, "character"),
    lambda who, n: (members.raise_skill, who, "dodge", 8, 8),
    lambda who, n: (members.copy_member, who, n),
    lambda who, n: (members.place_member, who, ("party", "known", "hidden")[n % 3]),
    lambda who, n: (members.remove_member, who),
    lambda who, n: (editing.edit_field, who, editing.FieldPath("statistics.strength"), str(n)),
    lambda who, n: (editing.add_row, who, "gear", f"Rope {n}"),
    lambda who, n: (change_rules, HouseRules(spend_bonus=n)),
]


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from(STEPS), st.integers(0, 1), st.integers(0, 4)), max_size=12))
def test_any_actions_replay_to_the_same_campaign_and_undo_to_where_they_began(steps):
    campaign = new_campaign()
    party = [add(campaign, character()), add(campaign, character("Bo"))]
    seat_player(campaign, "Pat", *party)
    trail = [campaign.snapshot()]
    for step, who, number in steps:
        try:
            campaign.do(GM, None, *step(party[who], number))
        except SwodesError:
            assert campaign.snapshot() == trail[-1]
        if campaign.snapshot() != trail[-1]:
            trail.append(campaign.snapshot())
    assert campaign.replayed() == trail.pop()
    while trail:
        campaign.undo(GM, None)
        assert campaign.snapshot() == campaign.replayed() == trail.pop()
