"""The sizes past which input is refused."""

from swodes.rules.errors import SwodesError, quoted

MB = 1_000_000
MOST_TEXT = 50 * MB
MOST_PDF = 500 * MB
MOST_PAGES = 2_000
MOST_UNPACKED = 500 * MB
MOST_NESTING = 200
MOST_DICE = 999
MOST_NUMBER = 10_000


def check_range(number: int, what: str) -> int:
    """The number, if it is whole and within the limit on levels and difficulties."""
    if not isinstance(number, int) or isinstance(number, bool):
        raise SwodesError(f"The {what} must be a whole number, not {quoted(number)}.")
    if not -MOST_NUMBER <= number <= MOST_NUMBER:
        raise SwodesError(f"The {what} is past the limit: it must be within {MOST_NUMBER:,} of zero.")
    return number
