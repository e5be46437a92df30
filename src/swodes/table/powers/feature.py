"""What the core must know of the uses of Force powers."""

from swodes.table.core.feature import Feature, OfARound, Reference
from swodes.table.core.member import Member
from swodes.table.fight.roster import condition_keys
from swodes.table.powers.records import DarkSideOffer, PowerUse
from swodes.table.powers.settling import close_uses, find_roll

POWERS = Feature(
    records=(PowerUse, DarkSideOffer),
    references=(
        Reference(
            PowerUse, lambda _, use: [use.user], condition_keys, "a power used by someone who has gone"
        ),
        Reference(
            kind=DarkSideOffer,
            names=lambda _, offer: [offer.member],
            among=lambda state: state.all(Member),
            words="a Dark Side Point for someone who has gone",
        ),
    ),
    of_a_round=(OfARound(PowerUse, ends=lambda use: not use.open),),
    rolls={PowerUse: find_roll},
    after_harm=close_uses,
)
