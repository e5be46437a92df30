"""Fit the reader's word model to `train_sentences.txt`: `python -m benchmarks.train`.

It is a softmax regression. The run is seeded, so the same sentences and features give the same weights.
"""

import math
import random
import re
from collections import Counter, defaultdict
from pathlib import Path

from swodes.reading.classify import Classifier
from swodes.reading.evidence import MODEL_KINDS, WEIGHTS, features
from swodes.reading.sentences import sentence_of
from swodes.text.shown import ShownText
from swodes.text.structure import Structure

SENTENCES = Path(__file__).with_name("train_sentences.txt")
MARKS = dict(zip("lbap", MODEL_KINDS, strict=True))
MOST_VARIANTS = 6
ROUNDS, RATE, DECAY, DROPOUT = 20, 0.06, 0.01, 0.3


def sentences():
    """Each sentence with its section's kind. A line with choices, as in {a|b}, gives several."""
    kind = None
    for line in SENTENCES.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            kind = line.strip("[]")
        elif line and not line.startswith("#"):
            yield from ((variant, kind) for variant in variants(line))


def variants(line):
    rng = random.Random(line)  # so that a new line leaves the choices of the others alone
    for _ in range(min(1 + 2 * line.count("{"), MOST_VARIANTS)):
        chosen = re.sub(r"\{(.*?)\}", lambda choices: rng.choice(choices[1].split("|")), line)
        yield chosen.replace(r"\n", "\n")


def examples():
    """The features and the kind of each unsigned code."""
    for line, kind in sentences():
        marks = {m.start() - 2 * n: MARKS[m[1]] for n, m in enumerate(re.finditer(r"\^([lbap])", line))}
        text = re.sub(r"\^[lbap]", "", line)
        shown = ShownText(Structure(text))
        classifier = Classifier(shown)
        for group in classifier.groups():
            context = classifier.context(group)
            if not group.signed:
                yield (
                    sorted(features(context, sentence_of(context))),
                    marks.get(shown.origin(group.end - 1) + 1, kind),
                )


def fit(data):
    rng = random.Random(6)
    seen = Counter(name for names, _ in data for name in names)
    weights = defaultdict(lambda: [0.0] * len(MODEL_KINDS))
    for done in range(ROUNDS):
        rate = RATE * (1 - done / ROUNDS)
        for names, kind in rng.sample(data, len(data)):
            rows = [weights[name] for name in names if seen[name] > 1 and rng.random() > DROPOUT]
            odds = [math.exp(sum(column)) for column in zip(*rows, strict=True)]
            for at, each in enumerate(MODEL_KINDS):
                error = (each == kind) - odds[at] / sum(odds)
                for row in rows:
                    row[at] += rate * (error - DECAY * row[at])
    return weights


def table():
    """The text of the weights file."""
    lines = [
        f"# Made by benchmarks/train.py. A feature, then its weights in hundredths: {', '.join(MODEL_KINDS)}."
    ]
    for name, row in sorted(fit(list(examples())).items()):
        if max(map(abs, row)) >= 0.05:
            lines.append(f"{name}\t{' '.join(str(round(100 * weight)) for weight in row)}")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    WEIGHTS.write_text(table(), encoding="utf-8")
