"""The one error family."""

from collections.abc import Iterator
from contextlib import contextmanager


class SwodesError(Exception):
    """Something that the user can mend. The message is one line: the place, the cause and the mend."""


@contextmanager
def prefix_errors(place: object) -> Iterator[None]:
    """Put a file's name before any error."""
    try:
        yield
    except SwodesError as error:
        error.args = (f"{place}: {error}",)
        raise


def quoted(text: object, most: int = 40) -> str:
    """A user's text as an error shows it: on one line, and cut short if it is long."""
    shown = str(text)
    return repr(shown if len(shown) <= most else shown[:most] + "...")
