"""What the user is told about a spreadsheet's formulas."""

from collections.abc import Iterable, Iterator

from swodes.documents.source_map import LOOKS_LIKE_DICE, listed

_WITH_DICE = "Formulas are left as they are, and these hold or show a dice code: {}. Check them."
_UNREAD = "These formulas have no stored result: {}. If one gives Character Points, triple it yourself."
_REPLACED = "These formulas gave Character Points, and are replaced by their converted results: {}."


class Formulas:
    """The cells of a spreadsheet that hold formulas, by name. Their stored results are read as text."""

    def __init__(self) -> None:
        self._with_dice: dict[str, None] = {}
        self._unread: list[str] = []

    def add(self, name: str, formula: str, result: str | None) -> None:
        if LOOKS_LIKE_DICE.search(f"{formula} {result}"):
            self._with_dice[name] = None
        elif result is None:
            self._unread.append(name)

    def is_kept(self, name: str) -> bool:
        """Returns whether a cell's formula works with dice codes, and so must stay as it is."""
        return name in self._with_dice

    def warnings(self) -> Iterator[str]:
        if self._with_dice:
            yield _WITH_DICE.format(listed(list(self._with_dice)))
        if self._unread:
            yield _UNREAD.format(listed(self._unread))


def replaced_warning(names: Iterable[str]) -> str:
    return _REPLACED.format(listed(list(names)))
