"""What the core must know of chases."""

from swodes.table.core.feature import Feature

CHASES = Feature(records=())
