"""The latest unexpected errors, kept for a page: a table may have no terminal."""

import logging
from collections import deque


class _Recent(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        RECENT.appendleft(self.format(record))
        if logging.lastResort:  # the terminal, if there is one
            logging.lastResort.handle(record)


RECENT: deque[str] = deque(maxlen=20)
FORMAT = logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S")
_HANDLER = _Recent(logging.ERROR)
_HANDLER.setFormatter(FORMAT)


def keep_errors() -> None:
    logging.getLogger().addHandler(_HANDLER)
