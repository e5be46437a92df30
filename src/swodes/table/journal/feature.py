"""What the core must know of notes and handouts."""

from swodes.table.core.feature import Feature
from swodes.table.journal.records import Handout, HandoutsRead, Note

JOURNAL = Feature(records=(Note, Handout, HandoutsRead), merged=(Note,))
