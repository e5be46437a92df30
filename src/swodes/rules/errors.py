"""The errors that a user can mend. Where the mend depends on the front end, the error's type says which."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager


class SwodesError(Exception):
    """Something that the user can mend. The message is one line: the place, the cause and the mend."""


class PasswordNeeded(SwodesError):
    """The file is locked, and no password or the wrong one was given."""


class OcrNeeded(SwodesError):
    """The file holds pictures of text, and no text."""


class EncodingNeeded(SwodesError):
    """The file's text cannot be read without being told its encoding."""


class BookLost(SwodesError):
    """The stored copy of a book is missing or damaged, and adding the book again mends that."""


class WorkStopped(SwodesError):
    """The process that was doing the work has ended. Trying again may succeed."""


class FileExists(SwodesError):
    """The file would be overwritten."""


class UnknownFinding(SwodesError):
    """A correction names a finding that the book does not have."""


class OutOfDate(SwodesError):
    """The request names something that has changed or gone since the user last saw it."""


def add_advice(error: SwodesError, advice: Mapping[type[SwodesError], str]) -> str:
    """The error's message, followed by a front end's advice for its type."""
    return " ".join([str(error), *(words for kind, words in advice.items() if isinstance(error, kind))])


@contextmanager
def prefix_errors(place: object) -> Iterator[None]:
    """Put a file's name before the message of any error raised inside."""
    try:
        yield
    except SwodesError as error:
        error.args = (f"{place}: {error}",)
        raise


def quoted(text: object, most: int = 40) -> str:
    """A user's text as an error shows it: on one line, and cut short if it is long."""
    shown = str(text)
    return repr(shown if len(shown) <= most else shown[:most] + "...")


class TooLate(SwodesError):
    """The moment for which the action was meant has passed."""
