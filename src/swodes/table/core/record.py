"""What a campaign holds. Each record is a frozen dataclass, stored as JSON under its kind and an id."""

from typing import ClassVar, Protocol


class Record(Protocol):
    KIND: ClassVar[str]
