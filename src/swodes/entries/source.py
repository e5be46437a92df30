"""A book as the lifter reads it."""

from collections.abc import Sequence

from swodes.reading.findings import Finding
from swodes.text.structure import Structure


class Source:
    """A book's structure and findings. Make one for each book."""

    def __init__(self, structure: Structure, findings: Sequence[Finding]) -> None:
        self.structure, self.findings = structure, findings
