"""The fields of a structure as a tree of records."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from swodes.text.structure import Block, Structure


@dataclass(slots=True, eq=False)
class Record:
    """A mapping, a list or one value. `key` is its key, or its position in a list."""

    key: str | int
    start: int  # of its first value
    end: int  # of its last
    value: Block | None = None
    children: list["Record"] = field(default_factory=list)

    def walk(self) -> Iterator["Record"]:
        """This record and all those inside it, in the file's order."""
        stack = [self]
        while stack:
            record = stack.pop()
            yield record
            stack += reversed(record.children)


def record_tree(structure: Structure) -> Record:
    """A root whose children are the file's documents: one for JSON, one a line for JSON Lines."""
    root = Record("", 0, len(structure.text))
    branch = [root]
    for block in structure.blocks:
        if block.kind != "field":
            continue
        shared = 0
        while shared < min(len(branch), len(block.path)) - 1 and branch[shared + 1].key == block.path[shared]:
            shared += 1
        del branch[shared + 1 :]
        for key in block.path[shared:]:
            branch[-1].children.append(Record(key, block.start, block.end))
            branch.append(branch[-1].children[-1])
        branch[-1].value = block
        for record in branch:
            record.end = max(record.end, block.end)
    return root
