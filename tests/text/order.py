"""What holds for the structure of every book."""

from swodes.text.cleaning import shown_stretch


def check_order(structure):
    """Blocks and spans lie inside the text, in order, with no overlaps."""
    blocks = [(block.start, block.end) for block in structure.blocks]
    for spans in (blocks, structure.bold, structure.italic, structure.markup):
        edges = [0, *(edge for span in spans for edge in span), len(structure.text)]
        assert edges == sorted(edges)


def outline(structure):
    """Each block's kind, its depth if it has one, and its words."""
    kinds = (f"{block.kind}{block.depth or ''}{'#' * block.numbered}" for block in structure.blocks)
    words = (shown_stretch(structure, block.start, block.end) for block in structure.blocks)
    return [" ".join(pair).strip() for pair in zip(kinds, words, strict=True)]


def styled(structure, spans):
    return [shown_stretch(structure, *span) for span in spans]


def table_rows(structure):
    """Returns the filled cells of each row of each table."""
    tables = {}
    for block in structure.blocks:
        if block.kind == "cell":
            tables.setdefault(block.table, {}).setdefault(block.row, []).append(block)
    return [list(rows.values()) for rows in tables.values()]
