"""Each file of cases.toml gives the cast that is written under it."""

import json
import tomllib
from pathlib import Path

import pytest

CASES = tomllib.loads(Path(__file__).with_name("cases.toml").read_text(encoding="utf-8"))["case"]


def part_of(found, wanted):
    """What was found, cut down to the keys that are wanted."""
    if isinstance(wanted, dict) and isinstance(found, dict):
        return {key: part_of(found[key], wanted[key]) for key in wanted if key in found}
    if isinstance(wanted, list) and isinstance(found, list) and len(found) == len(wanted):
        return list(map(part_of, found, wanted))
    return found


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case, run, tmp_path):
    (tmp_path / case["file"]).write_text(case["given"], encoding="utf-8")
    wanted = json.loads(case["want"])
    assert part_of(json.loads(run("cast", case["file"], "--json").stdout)["cast"], wanted) == wanted
