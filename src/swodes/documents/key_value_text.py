"""What JSON and YAML share: keys and values laid out as indented `key: value` lines."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

from swodes.documents.decoding import Decoded
from swodes.documents.source_map import SourceMap, SplicedDocument, edits_by_span
from swodes.reading.findings import Edit, Finding, apply_edits
from swodes.rules.errors import SwodesError, quoted
from swodes.text.structure import Block, Span

# In {"name": "Shields", "value": "2D"}, the neighbour says what the value is.
_NAMING_KEYS = {"name", "label", "skill", "stat", "attribute"}
_VAGUE_KEYS = {"value", "dice", "code", "die_code", "dice_code", "score", "rating", "total"}
_MOST_HEADERS = 8
_MOST_INDENT = 20
# What each adds to the text at least, so that a file with too many is refused before it is parsed.
KEY_PIECES, ITEM_PIECES = 6, 4


@dataclass(slots=True, eq=False)
class Scalar:
    """A key or a value. `start` and `end` enclose it in the file, without its quotation marks."""

    start: int
    end: int
    style: str  # its quotation mark or YAML's block sign; empty where it is bare
    runs: list[tuple[str, Span | None]]  # None marks a gap
    in_brackets: bool = False

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.runs)


@dataclass(slots=True, eq=False)
class Branch:
    """A mapping, or a list, whose entries have no key."""

    entries: list[tuple[Scalar | None, "Scalar | Branch"]] = field(default_factory=list)


class KeyValueText(SplicedDocument):
    def __init__(self, source: Decoded, text_map: SourceMap[Span], root: Branch) -> None:
        self.map = text_map
        self._scalars: list[Scalar] = []
        self._mappings: dict[Scalar, Branch] = {}  # that of each key
        self._lay_out(root, (), ())  # it only holds the file's documents or records
        super().__init__(source, text_map)

    @abstractmethod
    def escaped(self, text: str, scalar: Scalar) -> str:
        """New text as it must be spelt inside this scalar."""

    @abstractmethod
    def bare(self, source: str, scalar: Scalar) -> str:
        """A changed scalar that had no quotation marks, given them if it now needs them."""

    def write(self, findings: Sequence[Finding]) -> bytes:
        return self.spliced(Edit(one.start, one.end, new) for one, new in self.changed(findings).items())

    def changed(self, findings: Sequence[Finding]) -> dict[Scalar, str]:
        """What each changed scalar becomes in the file, in order."""
        starts = [scalar.start for scalar in self._scalars]
        changed = {}
        for index, edits in edits_by_span(starts, self.source_edits(findings, lambda new, _at: new)).items():
            scalar = self._scalars[index]
            escaped = (edit._replace(text=self.escaped(edit.text, scalar)) for edit in edits)
            changed[scalar] = apply_edits(self.source.exact[scalar.start : scalar.end], escaped)
        self._refuse_equal_keys(changed)
        return {scalar: new if scalar.style else self.bare(new, scalar) for scalar, new in changed.items()}

    def _refuse_equal_keys(self, changed: dict[Scalar, str]) -> None:
        """Refuse edits that make two keys of a mapping equal, since a program would keep only one."""
        for mapping in dict.fromkeys(self._mappings[key] for key in changed if key in self._mappings):
            seen: dict[str, Scalar] = {}
            for key in (key for key, _ in mapping.entries if key):
                other = seen.setdefault(name := changed.get(key, key.text), key)
                if other.text != key.text:
                    raise SwodesError(
                        f"line {self.place_in_source(key.start).line}: {quoted(other.text)} and "
                        f"{quoted(key.text)} would both be {quoted(name)}. Rename or remove one of them."
                    )

    def _lay_out(self, branch: Branch, headers: tuple[str, ...], path: tuple[str | int, ...]) -> None:
        text_map, depth = self.map, len(path) - 1
        names = (
            value.text
            for key, value in branch.entries
            if key and isinstance(value, Scalar) and key.text.lower() in _NAMING_KEYS
        )
        name = next(names, "")
        for position, (key, value) in enumerate(branch.entries):
            own, own_path = headers, (*path, key.text if key else position)
            text_map.gap("  " * min(depth, _MOST_INDENT))
            if key:
                label = key.text
                own = (name, label) if name and label.lower() in _VAGUE_KEYS else (label,)
                own = (*own, *headers)[:_MOST_HEADERS]
                self._mappings[key] = branch
                self._add(key)
                text_map.gap(": " if isinstance(value, Scalar) else ":\n")
            elif depth >= 0:
                text_map.gap("- " if isinstance(value, Scalar) else "-\n")
            if isinstance(value, Branch):
                self._lay_out(value, own, own_path)
                continue
            start = text_map.length
            self._add(value)
            text_map.layout.blocks.append(Block("field", start, text_map.length, own, own_path))
            text_map.end_line()

    def _add(self, scalar: Scalar) -> None:
        if scalar.runs:
            self._scalars.append(scalar)
        for text, origin in scalar.runs:
            if origin:
                self.map.run(text, origin)
            else:
                self.map.gap(text)
