"""Characters and campaigns for tests."""

import random

from swodes.rules.character import STATISTICS, Armour, Character, Skill, Weapon
from swodes.table.core.log import Entry
from swodes.table.core.pending import RollAddress
from swodes.table.core.seat import GM, Seat
from swodes.table.features import open_campaign
from swodes.table.fight.records import FightAction
from swodes.table.members import commands as members
from swodes.table.powers.records import PowerUse
from swodes.table.seats import commands as seats


def character(name="Ash Verrow", **changes):
    """Every statistic 5; blaster 9, dodge 7, search 8; 15 skill points and a Force Point."""
    usual = {
        "statistics": dict.fromkeys(STATISTICS, 5),
        "skills": (
            Skill("blaster", 9, "dexterity"),
            Skill("dodge", 7, "dexterity"),
            Skill("search", 8, "perception"),
        ),
        "weapons": (Weapon("Blaster pistol", 9, skill="blaster"),),
        "armour": (Armour("Flak vest", 4, 1),),
        "skill_points": 15,
        "force_points": 1,
    }
    return Character(name, **usual | changes)


def new_campaign(path=None):
    return open_campaign(path, rng=random.Random(1))


def add(campaign, sheet, *, party=True):
    """Its id. One that is not in the party is hidden."""
    return campaign.do(GM, None, members.add_member, sheet, party=party)


def seat_player(campaign, name, *member_ids):
    """An admitted player's seat, and the secret for their cookie."""
    secret = seats.new_secret()
    seat_id = campaign.do(GM, None, seats.request_seat, name, secret)
    campaign.do(GM, None, seats.admit, seat_id, member_ids)
    return campaign.state.get(Seat, seat_id), secret


def action_roll(action_id, slot):
    return RollAddress(FightAction.KIND, action_id, slot)


def power_roll(use_id, step):
    return RollAddress(PowerUse.KIND, use_id, str(step))


def logged_roll(entry_id, place=0):
    return RollAddress(Entry.KIND, entry_id, str(place))
