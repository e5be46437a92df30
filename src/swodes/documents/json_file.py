"""JSON, also with comments, in a Markdown fence or with one record on each line. Its layout stays."""

import json
import re
from typing import NoReturn

from swodes.documents.decoding import Decoded
from swodes.documents.key_value_text import ITEM_PIECES, KEY_PIECES, Branch, KeyValueText, Scalar
from swodes.documents.source_map import SourceMap, check_nesting, check_pieces
from swodes.rules.errors import SwodesError
from swodes.text.structure import Span

_NUMBER = r"-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?(?:[eE][-+]?[0-9]++)?"
_ESCAPE = r'\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})'
# The standard library's parser gives no offsets.
_TOKEN = re.compile(
    rf"""(?:\s++|(?://|```)[^\n]*+|/\*.*?\*/)*+
    (?: "(?P<string>(?:[^"\\\n]++|{_ESCAPE})*+)"
      | (?P<bare>{_NUMBER}|true|false|null|NaN|-?Infinity)
      | (?P<mark>[][{{}}:,]|\Z)
      | (?P<wrong>.) )""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPES = re.compile(rf"(\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\r\\n|{_ESCAPE})")
_CLOSING = {"{": "}", "[": "]"}


class NotJson(SwodesError):
    pass


class JsonFile(KeyValueText):
    def __init__(self, source: Decoded) -> None:
        count = source.text.count
        check_pieces(max(count(","), KEY_PIECES * count('":'), ITEM_PIECES * count('",')))
        text_map: SourceMap[Span] = SourceMap()
        super().__init__(source, text_map, _Parser(source.text, text_map).records())

    def escaped(self, text: str, scalar: Scalar) -> str:
        return json.dumps(text)[1:-1]

    def bare(self, source: str, scalar: Scalar) -> str:
        return source if re.fullmatch(_NUMBER, source) else f'"{source}"'


class _Parser:
    def __init__(self, text: str, text_map: SourceMap[Span]) -> None:
        self.text, self.map = text, text_map
        self.tokens = _TOKEN.finditer(text)
        self.token = next(self.tokens)

    def records(self) -> Branch:
        root = Branch()
        while self.token["mark"] != "":
            if self.token["mark"] not in _CLOSING:
                self._fail()
            root.entries.append((None, self._value(1)))
        return root

    def _value(self, depth: int) -> Scalar | Branch:
        self.map.spend(1)
        closing = _CLOSING.get(self.token["mark"])
        if not closing:
            return self._scalar()
        check_nesting(depth)
        self._take(self.token["mark"])
        branch = Branch()
        while self.token["mark"] != closing:
            key = None
            if closing == "}":
                key = self._scalar() if self.token.lastgroup == "string" else self._fail()
                self._take(":")
            branch.entries.append((key, self._value(depth + 1)))
            if self.token["mark"] != closing:
                self._take(",")
        self._take(closing)
        return branch

    def _scalar(self) -> Scalar:
        kind = self.token.lastgroup
        if kind not in ("string", "bare"):
            self._fail()
        start, end = self.token.span(kind)
        runs: list[tuple[str, Span | None]] = []
        at = start
        for piece in filter(None, _ESCAPES.split(self.token[kind])):
            runs.append((_unescaped(piece) if piece[0] == "\\" else piece, (at, at + len(piece))))
            at += len(piece)
        self.token = next(self.tokens)
        return Scalar(start, end, '"' if kind == "string" else "", runs)

    def _take(self, mark: str) -> None:
        if self.token["mark"] != mark:
            self._fail()
        self.token = next(self.tokens)

    def _fail(self) -> NoReturn:
        line = self.text.count("\n", 0, self.token.end()) + 1
        cause = "it ends too soon" if self.token["mark"] == "" else "check its commas, brackets and quotes"
        raise NotJson(
            f"line {line}: is not valid JSON: {cause}. Mend it, or name it .txt to convert it as text."
        )


def _unescaped(escape: str) -> str:
    character: str = json.loads(f'"{escape}"')[-1]
    return "\ufffd" if "\ud800" <= character <= "\udfff" else character
