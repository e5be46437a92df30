"""What the core must know of spent Force Points."""

from swodes.table.aftermath.records import SpentForcePoint
from swodes.table.core.feature import Feature, Reference
from swodes.table.core.member import Member

AFTERMATH = Feature(
    records=(SpentForcePoint,),
    references=(
        Reference(
            kind=SpentForcePoint,
            names=lambda _, point: [point.member],
            among=lambda state: state.all(Member),
            words="a Force Point spent by someone who has gone",
        ),
    ),
)
