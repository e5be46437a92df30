"""YAML. Layout and comments stay as they were. Aliases are never expanded, so they cannot fill the memory."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import yaml

from swodes.documents.decoding import Decoded
from swodes.documents.key_value_text import ITEM_PIECES, KEY_PIECES, Branch, KeyValueText, Scalar
from swodes.documents.source_map import LOOKS_LIKE_DICE, SourceMap, check_nesting, check_pieces
from swodes.reading.findings import Edit, Finding
from swodes.rules.errors import SwodesError
from swodes.rules.limits import MOST_NESTING
from swodes.text.structure import Span

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_RESOLVER = yaml.resolver.Resolver()
_PROPERTIES = re.compile(r"(?:[&!]\S*+(?:\s++|#[^\n]*+)*+)*+")  # an anchor or a tag before the value
_NUMBER_TAG = re.compile(r"!!(?:int|float)\b")
_BLOCK_HEAD = re.compile(r"[^\n]*+\n? *+")
_FOLD = r"(?<![ \t])[ \t]*+\r?\n\s*+"
_SPECIAL = {
    '"': re.compile(rf"(\\\r?\n\s*+|\\(?:x..|u....|U.{{8}}|.)|{_FOLD})"),
    "'": re.compile(rf"(''|{_FOLD})"),
    "": re.compile(f"({_FOLD})"),
    ">": re.compile(f"({_FOLD})"),
    "|": re.compile(r"(\r?\n)"),
}


class NotYaml(SwodesError):
    pass


@dataclass(slots=True)
class _Open:
    branch: Branch
    is_mapping: bool
    in_brackets: bool
    key: Scalar | None = None
    wants_key: bool = True


class YamlFile(KeyValueText):
    def __init__(self, source: Decoded) -> None:
        count = source.text.count
        check_pieces(max(count("\n") + count(","), KEY_PIECES * count(": "), ITEM_PIECES * count("- ")))
        text_map: SourceMap[Span] = SourceMap()
        # A value that an alias uses under another key, and where that alias is.
        self._shared: list[tuple[Scalar, int]] = []
        self._number_tags: dict[Scalar, Span] = {}  # which 15 [5] would make untrue
        try:
            root = self._parse(source.text, text_map)
        except (yaml.YAMLError, ValueError) as error:
            mark = getattr(error, "problem_mark", None)
            cause = getattr(error, "problem", None) or "it holds a character that YAML forbids"
            check_nesting(
                MOST_NESTING + ("nesting" in cause)
            )  # libyaml looks ahead, and has a limit of its own
            raise NotYaml(
                f"{f'line {mark.line + 1}: ' if mark else ''}is not valid YAML: {cause}. "
                "Mend it, or name it .txt to convert it as text."
            ) from error
        self.is_prose = all(isinstance(value, Scalar) for _, value in root.entries)
        super().__init__(source, text_map, root)

    def _parse(self, text: str, text_map: SourceMap[Span]) -> Branch:
        stack = [_Open(Branch(), is_mapping=False, in_brackets=False)]
        anchors: dict[str | None, tuple[Scalar, str]] = {}
        # The two parsers count a second byte-order mark differently.
        for event in yaml.parse(text.replace("\ufeff", " "), _LOADER):
            if isinstance(event, yaml.CollectionEndEvent):
                stack.pop()
            if not isinstance(event, yaml.NodeEvent):
                continue
            assert event.start_mark and event.end_mark
            text_map.spend(1)
            parent, start = stack[-1], event.start_mark.index
            label = parent.key.text if parent.key else ""
            node: Scalar | Branch
            if isinstance(event, yaml.ScalarEvent):
                node = _scalar(text, start, event.end_mark.index, event.style or "", parent.in_brackets)
                if event.tag and (tag := _NUMBER_TAG.search(text, start, node.start)):
                    self._number_tags[node] = tag.span()
                if event.anchor:
                    anchors[event.anchor] = (node, label)
            elif isinstance(event, yaml.CollectionStartEvent):
                node = Branch()
                check_nesting(len(stack))
                in_brackets = parent.in_brackets or bool(event.flow_style)
                stack.append(_Open(node, isinstance(event, yaml.MappingStartEvent), in_brackets))
            else:
                node = Scalar(start, start, "", [])
                if event.anchor in anchors and anchors[event.anchor][1] != label:
                    self._shared.append((anchors[event.anchor][0], start))
            if parent.is_mapping and parent.wants_key and isinstance(node, Scalar):
                parent.key = node
            else:
                parent.branch.entries.append((parent.key, node))
                parent.key = None
            parent.wants_key = not parent.wants_key
        return stack[0].branch

    def escaped(self, text: str, scalar: Scalar) -> str:
        if scalar.style == '"':
            return text.encode("unicode_escape").decode().replace('"', '\\"')
        return text.replace("'", "''") if scalar.style == "'" else text

    def bare(self, source: str, scalar: Scalar) -> str:
        """The scalar, quoted where +7 would load as 7 or a bracket would break the list around it."""
        if re.fullmatch(r"0|-?[1-9][0-9]*", source):
            return source
        tag = _RESOLVER.resolve(yaml.ScalarNode, source, (True, False))  # type: ignore[no-untyped-call]
        unsafe = re.match(r"[-?:]\s|[\[{]", source) or (scalar.in_brackets and re.search(r"[][{},]", source))
        return source if tag.endswith(":str") and not unsafe else "'" + source.replace("'", "''") + "'"

    def write(self, findings: Sequence[Finding]) -> bytes:
        changed = self.changed(findings)
        edits = [Edit(scalar.start, scalar.end, new) for scalar, new in changed.items()]
        for scalar, tag in self._number_tags.items():
            if not changed.get(scalar, "0").isdigit():
                edits.append(Edit(*tag, "!!str"))
        for scalar, alias in self._shared:
            if scalar in changed or LOOKS_LIKE_DICE.search(scalar.text):
                here, there = self.place_in_source(alias).line, self.place_in_source(scalar.start).line
                self.warn(
                    f"The alias on line {here} takes its value as it was read on line {there}. Check it."
                )
        return self.spliced(sorted(edits))


def _scalar(text: str, start: int, end: int, style: str, in_brackets: bool) -> Scalar:
    """A scalar read from the file itself, since the parser's value has lost its offsets."""
    for opening in (_PROPERTIES, _BLOCK_HEAD) if style in ("|", ">") else (_PROPERTIES,):
        if found := opening.match(text, start, end):
            start = found.end()
    if style in ("'", '"'):
        start, end = start + 1, end - 1
    runs: list[tuple[str, Span | None]] = []
    at = start
    for index, piece in enumerate(_SPECIAL[style].split(text[start:end])):
        span, at = (at, at + len(piece)), at + len(piece)
        if index % 2 == 0:
            runs += [(piece, span)] if piece else []
        elif piece.isspace():
            breaks = style == "|" or piece.count("\n") > 1 or at == end
            runs.append(("\n", None) if breaks else (" ", span))
        else:
            runs.append((_unescaped(piece), span))
    return Scalar(start, end, style, runs, in_brackets)


def _unescaped(escape: str) -> str:
    if escape == "''":
        return "'"
    if escape[1] in "xuU":
        code = int(escape[2:], 16)
        return "\ufffd" if 0xD800 <= code <= 0xDFFF else chr(code)
    return yaml.scanner.Scanner.ESCAPE_REPLACEMENTS.get(escape[1], "")
