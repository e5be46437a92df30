"""Rolls, odds and text conversion, each beside a peer. Every figure is the least of several turns."""

import itertools
import random
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

import d20

import swodes

SWODES = str(Path(sys.executable).with_name("swodes"))

ONE_REGEX = r"""
import re, sys
text = open(sys.argv[1], encoding="utf-8").read()
level = lambda code: str((7 * int(code[1]) + 1) // 2 + int(code[2] or 0) - 5)
sys.stdout.write(re.sub(r"(\d+)D(?:\+(\d))?", level, text))
"""

# Each runs in a new process, so that nothing is cached, and prints the time of its work without the import.
_TIMED = "import time\n{imports}\nstart = time.perf_counter()\n{work}\nprint(time.perf_counter() - start)"
_ICEPOOL_DIE = """
ten = icepool.Die(range(10))
more = ten.explode([9], depth=8)
die = ten.map({9: 9 + more, 0: -more})
"""
_PAIRS = "for level in range(50) for need in range(50)"
_PEAK = """
import re, sys, time, swodes
text = open(sys.argv[1], encoding="utf-8").read()
swodes.convert_text(text[:20000])
start = time.process_time()
swodes.convert_text(text)
seconds = time.process_time() - start
# getrusage would give the peak of the parent process, if that is higher.
print(seconds, int(re.search("VmHWM:(.*)kB", open("/proc/self/status").read())[1]) / 1000)
"""


def make_text(size, seed=1):
    """The bundled adventure's paragraphs, shuffled, among enough plain prose for 2,400 codes a megabyte."""
    rng = random.Random(seed)
    adventure = (Path(swodes.__file__).parent / "demo" / "adventure.md").read_text(encoding="utf-8")
    paragraphs = adventure.split("\n\n")
    words = [word for word in adventure.split() if word.isalpha() and word.islower()]
    parts, length = [], 0
    while length < size:
        prose = [" ".join(rng.choices(words, k=11)) for _ in range(11)]
        parts += [rng.choice(paragraphs), "\n".join(prose).capitalize() + "."]
        length += len(parts[-1]) + len(parts[-2]) + 4
    return "\n\n".join(parts)[:size]


def _python(code, *arguments):
    return [sys.executable, "-c", code, *map(str, arguments)]


def _printed(command):
    return [float(word) for word in subprocess.run(command, check=True, capture_output=True).stdout.split()]


def _wall(command):
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def _by_turns(measure, *commands, turns=9):
    """Taking turns spreads the machine's moods evenly over the rivals."""
    rounds = [[measure(command) for command in commands] for _ in range(turns)]
    return [min(column) for column in zip(*rounds, strict=True)]


def _first_call(ours, theirs):
    programs = (
        _TIMED.format(imports="from swodes import chance, contest", work=ours),
        _TIMED.format(imports="import icepool", work=theirs),
    )
    return _by_turns(lambda program: _printed(_python(program))[0], *programs, turns=5)


def one_roll():
    calls = (lambda: swodes.roll(5, stress=True, difficulty=10), lambda: d20.roll("1d10+5"))
    return _by_turns(lambda call: timeit.timeit(call, number=5000) / 5000, *calls)


def roll_process():
    return _by_turns(_wall, [SWODES, "roll", "5"], _python("import d20; print(d20.roll('1d10+5'))"), turns=15)


def odds_grid():
    return _first_call(
        f"[chance(level, need, stress=True) {_PAIRS}]",
        f"{_ICEPOOL_DIE}[die.probability('>=', need - level) {_PAIRS}]",
    )


def opposed_odds():
    return _first_call(
        "contest(13, 9, stress=True)",
        f"{_ICEPOOL_DIE}lead = (die + 13) - (die + 9)\n[lead.probability(c, 0) for c in ('>', '==', '<')]",
    )


def text_process(text):
    """Returns the whole times of `convert`, the one-regex script, `cast` and `catalogue`."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "book.txt")
        path.write_text(text, encoding="utf-8")
        convert, cast, catalogue = ([SWODES, command, path] for command in ("convert", "cast", "catalogue"))
        return _by_turns(_wall, convert, _python(ONE_REGEX, path), cast, catalogue)


def text_growth(text):
    """The seconds and peak megabytes for the text, and for ten times the text."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{times}.txt") for times in (1, 10)]
        for path, times in zip(paths, (1, 10), strict=True):
            path.write_text("".join(itertools.repeat(text, times)), encoding="utf-8")
        return _by_turns(lambda path: _printed(_python(_PEAK, path)), *paths, turns=3)


def sheet_process():
    with tempfile.TemporaryDirectory() as folder:
        character = Path(folder, "issa.toml")
        _wall([SWODES, "character", "new", character, "--name", "Issa", "--add", "dex=7"])
        sheet = [SWODES, "character", "sheet", character, "-o", Path(folder, "sheet.pdf"), "--force"]
        return _by_turns(_wall, sheet, turns=5)[0]
