"""Keeps two commands from changing a character's file at once. A lock ends with its process."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from swodes.rules.errors import SwodesError

_MOST_WAIT = 30  # seconds


@contextmanager
def lock_characters(path: Path) -> Iterator[None]:
    """Holds the user's one lock. The file itself cannot be locked, as a change replaces it."""
    import filelock
    import platformdirs

    with ExitStack() as held:
        with suppress(OSError):  # with nowhere to lock, the change is still written whole
            folder = platformdirs.user_cache_path("swodes", appauthor=False, ensure_exists=True)
            try:
                held.enter_context(filelock.FileLock(folder / "characters.lock", timeout=_MOST_WAIT))
            except filelock.Timeout as error:
                raise SwodesError(
                    f"{path}: another swodes command is changing a character. Try again."
                ) from error
        yield
