import signal

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from swodes.cli import swodes

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and the commands that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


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
