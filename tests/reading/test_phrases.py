import tomllib
from pathlib import Path
from unittest.mock import patch

import pytest

from benchmarks import train
from swodes import convert_text
from swodes.reading import evidence
from swodes.reading.cues import CUES

HERE = Path(__file__).parent
CASES = tomllib.loads((HERE / "cases.toml").read_text(encoding="utf-8"))["case"]


def phrases():
    for line in (HERE / "phrases.txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("# "):
            given, want = line.removeprefix("? ").replace(r"\n", "\n").replace(r"\t", "\t").split(" => ")
            yield {
                "name": line[:50],
                "given": given,
                "want": given if want == "same" else want,
                "doubt": line.startswith("? "),
            }


every_case = pytest.mark.parametrize("case", [*CASES, *phrases()], ids=lambda case: case["name"])


@every_case
def test_reading(case):
    result = convert_text(case["given"], bare_numbers=True)
    doubted = any(finding.doubt for finding in result.findings)
    if "want" in case and not (doubted and case.get("or_doubt")):
        assert result.text == case["want"]
    if not (case.get("may_doubt") or case.get("or_doubt")):
        assert doubted == case.get("doubt", False)


@every_case
def test_windows_line_ends_read_alike(case):
    def read(text):
        return [(finding.kind, finding.value, finding.doubt) for finding in convert_text(text).findings]

    assert read(case["given"].replace("\n", "\r\n")) == read(case["given"])


@every_case
@pytest.mark.parametrize("show_original", [False, True])
def test_converting_twice_changes_nothing(case, show_original):
    once = convert_text(case["given"], show_original=show_original).text
    assert convert_text(once).text == once
    assert convert_text(once, show_original=True).text == once


def test_every_cue_has_a_phrase_that_it_fits():
    with patch.object(evidence, "_cue_vote", wraps=evidence._cue_vote) as votes:
        for case in (*CASES, *phrases()):
            convert_text(case["given"])
    assert set(CUES) - {call.args[0] for call in votes.call_args_list} == set()


def test_the_shipped_weights_are_those_that_the_sentences_give():
    def rows(table):
        return {
            (line.split("\t")[0], at): int(weight)
            for line in table.splitlines()[1:]
            for at, weight in enumerate(line.split("\t")[1].split())
        }

    shipped, fitted = rows(evidence.WEIGHTS.read_text(encoding="utf-8")), rows(train.table())
    assert max(abs(shipped.get(key, 0) - fitted.get(key, 0)) for key in shipped | fitted) <= 5
