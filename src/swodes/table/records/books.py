"""The record of a book in the campaign."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar


@dataclass(frozen=True)
class Book:
    """An uploaded book. `file` names its bytes in the campaign; `fixes` are the GM's corrections."""

    KIND: ClassVar[str] = "book"
    name: str
    file: str
    fixes: Mapping[str, str] = field(default_factory=dict)
    password: str | None = None
    encoding: str | None = None
