"""What a request sent: its fields and its body, within limits."""

import json
import re
from collections.abc import AsyncIterator

from starlette.datastructures import QueryParams
from starlette.requests import Request

from swodes.rules.errors import SwodesError, quoted
from swodes.rules.limits import MB, check_range
from swodes.rules.rolls import parse_faces

MOST_FORM = MB


class TooLarge(SwodesError):
    pass


class Form:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.fields = QueryParams([*request.query_params.multi_items(), *request.path_params.items()])

    async def body(self, most: int) -> AsyncIterator[bytes]:
        size, declared = 0, self.request.headers.get("content-length", "")
        refusal = TooLarge(f"That is past the limit of {most / MB:,g} MB. Send something smaller.")
        if declared.isdecimal() and int(declared) > most:
            raise refusal
        async for chunk in self.request.stream():
            size += len(chunk)
            if size > most:
                raise refusal
            yield chunk

    async def read_form(self, most: int = MOST_FORM) -> None:
        if self.request.headers.get("content-type", "").startswith("application/x-www-form-urlencoded"):
            body = b"".join([chunk async for chunk in self.body(most)])
            form = QueryParams(body.decode(errors="replace"))
            self.fields = QueryParams([*form.multi_items(), *self.fields.multi_items()])

    async def json_texts(self, most: int, *names: str) -> list[str]:
        """Returns these fields of a JSON body exactly as they were sent, or none if it has no fields."""
        try:
            sent = json.loads(b"".join([chunk async for chunk in self.body(most)]) or b"{}")
        except (ValueError, RecursionError):
            sent = None
        if not isinstance(sent, dict) or (
            sent and not all(isinstance(sent.get(name), str) for name in names)
        ):
            raise SwodesError(f"The request must be JSON, with {', '.join(names)} as text.")
        return [sent[name] for name in names] if sent else []

    def text(self, name: str) -> str:
        """From the path, the query or the form."""
        return self.fields.get(name, "").replace("\r\n", "\n").strip()

    def texts(self, name: str) -> list[str]:
        return [text for text in self.fields.getlist(name) if text]

    def flag(self, name: str) -> bool:
        return self.text(name) not in ("", "0", "false", "off")

    def number(self, name: str) -> int | None:
        """None when it is left empty."""
        text, what = self.text(name).replace("−", "-"), name.replace("_", " ")
        if text and not re.fullmatch(r"[-+]?[0-9]{1,20}", text):
            raise SwodesError(f"The {what} must be a whole number, not {quoted(text)}.")
        return check_range(int(text), what) if text else None

    def faces(self, name: str = "faces") -> tuple[int, ...] | None:
        return parse_faces(self.text(name)) or None
