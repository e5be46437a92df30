"""What the core must know of spent Force Points, and of rolls to heal."""

from swodes.table.aftermath.records import SpentForcePoint, Treatment
from swodes.table.aftermath.treatments import find_roll
from swodes.table.core.feature import Feature, Reference
from swodes.table.core.member import Member

AFTERMATH = Feature(
    records=(SpentForcePoint, Treatment),
    references=(
        Reference(
            kind=SpentForcePoint,
            names=lambda _, point: [point.member],
            among=lambda state: state.all(Member),
            words="a Force Point spent by someone who has gone",
        ),
        Reference(
            kind=Treatment,
            names=lambda patient_id, treatment: filter(None, [patient_id, treatment.roller]),
            among=lambda state: state.party,
            words="a roll to heal by, or for, someone who is not in the party",
        ),
    ),
    rolls={Treatment: find_roll},
    after_harm=lambda act, key: act.delete(Treatment, key),
)
