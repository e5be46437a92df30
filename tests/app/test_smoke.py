"""The built app's smoke test, tried on the script that the app is built from."""

import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

APP = Path(__file__).parents[2] / "app"


@pytest.mark.skipif(sys.platform == "darwin", reason="Only the built app can start itself again.")
def test_a_start_with_no_arguments_opens_the_home_page_and_all_works_from_there(tmp_path):
    quiet = {"env": dict(os.environ), "stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
    runpy.run_path(APP / "smoke.py")["use_app"]([sys.executable, APP / "launch.py"], tmp_path, quiet)
    assert {path.stem for path in tmp_path.glob("campaigns/*.swodes")} == {"Converted books", "Demo"}
