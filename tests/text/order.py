"""What holds for the structure of every book."""


def check_order(structure):
    """Blocks and spans lie inside the text, in order, with no overlaps."""
    blocks = [(block.start, block.end) for block in structure.blocks]
    for spans in (blocks, structure.bold, structure.italic, structure.markup):
        edges = [0, *(edge for span in spans for edge in span), len(structure.text)]
        assert edges == sorted(edges)


def outline(structure):
    """Each block's kind, its depth if it has one, and its words."""
    kinds = (f"{block.kind}{block.depth or ''}{'#' * block.numbered}" for block in structure.blocks)
    words = (structure.shown(block.start, block.end) for block in structure.blocks)
    return [" ".join(pair).strip() for pair in zip(kinds, words, strict=True)]


def styled(structure, spans):
    return [structure.shown(*span) for span in spans]
