"""Each file of cases.toml gives the items that are written under it."""

import json
import tomllib
from pathlib import Path

import pytest

from tests.cast.test_cases import part_of

CASES = tomllib.loads(Path(__file__).with_name("cases.toml").read_text(encoding="utf-8"))["case"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case, run, tmp_path):
    (tmp_path / case["file"]).write_text(case["given"], encoding="utf-8")
    wanted = json.loads(case["want"])
    assert part_of(json.loads(run("catalogue", case["file"], "--json").stdout)["items"], wanted) == wanted
