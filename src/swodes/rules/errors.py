"""The one error family."""


class SwodesError(Exception):
    """Something that the user can mend. The message is one line: the place, the cause and the mend."""


def quoted(text: object, most: int = 40) -> str:
    """A user's text as an error shows it: on one line, and cut short if it is long."""
    shown = str(text)
    return repr(shown if len(shown) <= most else shown[:most] + "...")
