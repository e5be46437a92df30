import itertools
import signal

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from swodes.cli import swodes

_TESTS = itertools.count()

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and the commands that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def cache_folder(tmp_path_factory):
    """Keeps the readings of books out of the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SWODES_CACHE", str(folder := tmp_path_factory.mktemp("cache")))
        yield folder


@pytest.fixture(autouse=True)
def readings_folder(cache_folder, monkeypatch):
    """Gives each test readings of its own, so that none depends on what another has read."""
    monkeypatch.setenv("SWODES_CACHE", str(folder := cache_folder / str(next(_TESTS))))
    return folder


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a command in an empty folder. An unexpected exception fails the test."""
    monkeypatch.chdir(tmp_path)

    def invoke(*words, input=None):
        return CliRunner().invoke(swodes, [str(word) for word in words], input=input, catch_exceptions=False)

    return invoke


def pytest_addoption(parser):
    parser.addoption(
        "--lag", type=int, default=0, help="Delay each browser request by this many ms, to find races."
    )
