"""Weighing all that a sentence says about a code that no sign, label or header plainly governs.

The cues, the code's label and its neighbour each vote. A word model, fitted by `benchmarks/train.py` to
sentences written for it, gives a second opinion. The code is doubtful unless one kind wins clearly.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from string import ascii_letters
from typing import NamedTuple

from swodes.reading.context import NO_COLUMNS, SIGN, CodeContext, Decision
from swodes.reading.cues import (
    CHANGES,
    CUES,
    LABEL_SYMBOLS,
    SMALL_WORDS,
    UNIT_CUES,
    WORD_CLASSES,
    Cue,
)
from swodes.reading.findings import Kind
from swodes.reading.sentences import DEVICES, TOPICS, Sentence, sentence_of, symbols_after
from swodes.reading.words import pattern, word_set

WEIGHTS = Path(__file__).with_name("word_weights.tsv")
MODEL_KINDS: tuple[Kind, ...] = ("level", "bonus", "amount", "budget")

CLEAR_LEAD = 7.0  # by which the winner must beat every other kind
FIRM_VOTE = 8.0  # a winner with no vote so strong rests on hints, and needs a longer lead
HINTED_LEAD = 10.0
LEAST_VOTE = 3.5  # that the winner needs, however sure the model is
FURTHER_VOTES = 0.25  # the share that counts of a kind's votes after its strongest, since cues overlap
MODEL_SHARE = 1.1
MODEL_MOST = 6.0  # the most that the model can hold against a kind

_VERBS = word_set("RAISE LOWER ADD LOSE GIVE HARM TAKE ROLL HAVE BE START SHARE MEET RESIST FIND")
_TELLING_NEARBY = word_set("POOL START SHARE RANDOM TABLE")
_DIRECTIONS = CHANGES | {"GIVE": 1, "more": 1, "LESS": -1, "TAKE": -1, "off": -1, "down": -1}
# Cues are matched with one character for each symbol, which is several times quicker.
_CAPITALS = sorted(name for name in (*WORD_CLASSES, *LABEL_SYMBOLS) if name.isupper())
_LOWER = sorted({"w", "ws", *SMALL_WORDS, *filter(str.islower, WORD_CLASSES)})
_LETTERS = {name: chr(0xA1 + at) for at, name in enumerate(_CAPITALS)} | dict(
    zip(_LOWER, ascii_letters, strict=False)
)
_LIST_GAP = r"(?:\( [^()]*\) )?(?:[,;/(…] |, and |, or |and |or |instead of |rather than )+"
_PARALLEL_GAP = r"(?:[^.:\s]+ ){0,9}(?:[,;]|and|or|but) (?:only |(?:an?|the) (?:[a-z']+ ){1,3})?"
_SAYS: dict[Kind, str] = {
    "level": "a level",
    "bonus": "a change to another roll",
    "amount": "a random number",
    "budget": "dice to share out",
}


class Vote(NamedTuple):
    decision: Decision
    weight: float


def weigh(context: CodeContext, votes: list[Vote]) -> Decision:
    """The likeliest decision, given the votes of the code's label and headers."""
    sentence = sentence_of(context)
    votes = sorted(
        [*votes, *_cue_votes(context, sentence), *_neighbour_votes(context)], key=lambda v: -v.weight
    )
    model = _model_scores(features(context, sentence))
    scores = {kind: MODEL_SHARE * max(score, -MODEL_MOST) for kind, score in model.items()}
    best: dict[Kind, Vote] = {}
    for vote in votes:
        kind = vote.decision.kind
        scores[kind] += vote.weight * (FURTHER_VOTES if kind in best else 1)
        best.setdefault(kind, vote)
    kind, rival = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
    if kind in best:
        # A label that governs says more than a turn of phrase that agrees with it.
        governing = (vote for vote in votes if vote.decision.kind == kind and not vote.decision.inferred)
        decision = next(governing, best[kind]).decision
        if kind == "bonus" and best[kind].decision.direction:
            decision = decision._replace(direction=best[kind].decision.direction)
    else:
        decision = Decision(
            kind, "wording", direction=_direction(sentence) if kind == "bonus" else 0, inferred=True
        )
    lead = scores[kind] - scores[rival]
    strongest = best[kind].weight if kind in best else 0
    if strongest >= LEAST_VOTE and lead >= (CLEAR_LEAD if strongest >= FIRM_VOTE else HINTED_LEAD):
        return decision
    reason = (
        "The words around it disagree" if kind in best and rival in best else "Little says what it is for"
    )
    return decision._replace(doubt=f"{reason}: it may be {_SAYS[kind]}, or {_SAYS[rival]}.", inferred=True)


def counts_units(context: CodeContext) -> Decision | None:
    """The decision for a code that a unit follows, which even a sign does not overrule: "+1D rounds"."""
    line = _letters(("@", *symbols_after(context)[:8], "$"))
    cue = next((cue for cue, search in _searches()[: len(UNIT_CUES)] if search(line)), None)
    return Decision("amount", cue.name) if cue else None


def _cue_votes(context: CodeContext, sentence: Sentence) -> Iterator[Vote]:
    line = _letters(("^", *sentence.before, "@", *sentence.after, "$"))
    dice = context.dice
    for cue in [cue for cue, search in _searches() if search(line) and dice in cue.dice]:
        vote = _cue_vote(cue, sentence)
        # So many dice are seldom one skill's, however plainly they are stated.
        yield vote._replace(weight=vote.weight / 3) if cue.meaning == "topic" and dice >= 12 else vote
    topic = sentence.nearest(TOPICS) or sentence.earlier_topic
    if topic in DEVICES and dice < 5 and not context.label and not TOPICS.intersection(sentence.after[:3]):
        yield Vote(Decision("bonus", "near a device", direction=_direction(sentence), inferred=True), 3)
    if "POOL" in sentence.wider and not context.label:
        yield Vote(Decision("budget", "near skill dice", inferred=True), 3)


@cache
def _searches() -> list[tuple[Cue, Callable[[str], re.Match[str] | None]]]:
    parts = _LETTERS | {" ": "", "(": "(?:", "CLASS": f"{_LETTERS[_CAPITALS[0]]}-{_LETTERS[_CAPITALS[-1]]}"}
    piece = re.compile(r"[A-Za-z]+| |(?<![\\\[])\((?![?|\]])")
    return [(cue, re.compile(piece.sub(lambda name: parts[name[0]], cue.pattern)).search) for cue in CUES]


def _letters(symbols: tuple[str, ...]) -> str:
    return "".join(map(_LETTERS.get, symbols, symbols))


def _cue_vote(cue: Cue, sentence: Sentence) -> Vote:
    if cue.meaning == "gain" or cue.meaning == "loss":
        # What is suffered is a loss, unless it is more damage or difficulty.
        suffered = "TAKE" in sentence.before[-3:] and {"DAMAGE", "DIFFICULTY"}.isdisjoint(sentence.after[:5])
        direction = 1 if cue.meaning == "gain" and not suffered else -1
        return Vote(Decision("bonus", cue.name, direction=direction, inferred=True), cue.weight)
    if cue.meaning != "topic":
        return Vote(Decision(cue.meaning, cue.name, inferred=True), cue.weight)
    topic = sentence.nearest(TOPICS)
    if topic in DEVICES:
        return Vote(
            Decision("bonus", cue.name, direction=-(topic == "PENALTY"), inferred=True), cue.weight - 2
        )
    return Vote(Decision("level", cue.name, inferred=True), cue.weight if topic else cue.weight - 2)


def _neighbour_votes(context: CodeContext) -> Iterator[Vote]:
    """The code before speaks for this one where they are in a list, or in clauses of one shape."""
    last, gap = context.last and context.last.decision, context.gap(120)
    if not last or gap is None or last.key == "total":
        return
    between = "".join(f"{token} " for token in gap)
    same = Decision(last.kind, "as the one before", None, last.direction, inferred=True)
    is_listed = last.cue != SIGN and not (context.label and context.label.tie != "loose")
    if is_listed and pattern(_LIST_GAP).fullmatch(between):
        yield Vote(same, 2 if last.doubt else 5)
    elif is_listed and pattern(_PARALLEL_GAP).fullmatch(between):
        yield Vote(same, 4 if last.kind == "budget" else 1.5 if last.doubt else 3)
    elif all(token in "#/-|" for token in gap):
        yield Vote(same._replace(doubt=NO_COLUMNS), 6)
    elif last.kind == "budget" and "." not in gap:
        yield Vote(same, 4)


def _direction(sentence: Sentence) -> int:
    """The direction of a bonus that no cue gives. A device's own rating has none."""
    near = (*sentence.before[:-7:-1], *sentence.after[:4], *reversed(sentence.before))
    said = next((_DIRECTIONS[symbol] for symbol in near if symbol in _DIRECTIONS), 0)
    return said or (0 if sentence.nearest(TOPICS) in DEVICES or not sentence.before else 1)


def features(context: CodeContext, sentence: Sentence) -> set[str]:
    """What the word model knows of a code."""
    b3, b2, b1 = ("^", "^", "^", *sentence.before)[-3:]
    after = sentence.after[: sentence.after.index(".") + 1] if "." in sentence.after else sentence.after
    a1, a2, a3 = (*after, "$", "$", "$")[:3]
    dice, code = context.dice, context.first.code
    size = str(dice) if dice < 5 else "5" if dice < 8 else "8" if dice < 12 else "12" if dice < 16 else "16"
    scale = "pips" if code and code.pips and dice > 1 else "few" if dice < 3 else "many"
    scale = "slashed" if "/" in context.text[context.first.end : context.group.end] else scale
    label = f"{context.label.term.role} {context.label.tie}" if context.label else ""
    verb, topic = sentence.nearest(_VERBS), sentence.nearest(TOPICS)
    head = next((symbol for symbol in after[:6] if symbol.isupper() and symbol != "POSS"), "")
    names = {"any", f"size {size}", f"scale {scale}", f"verb {verb}", f"topic {topic}", f"head {head}"}
    names |= {f"label {label}", f"word {context.words.previous} @", f"word @ {context.words.following}"}
    names |= {f"{b1} @", f"{b2} {b1} @", f"{b3} {b2} {b1} @", f"{b2} _ @", f"{b1} @ {a1}", f"{b1} {scale}"}
    names |= {
        f"@ {a1}",
        f"@ {a1} {a2}",
        f"@ {a1} {a2} {a3}",
        f"@ _ {a2}",
        f"@ {a1} … {head}",
        f"{scale} {a1}",
    }
    names |= {f"{verb} … {b1} @", f"{verb} … @ {a1}", f"{topic} … {b1} @", f"{verb} … {scale}"}
    names |= {f"before {symbol}" for symbol in sentence.before[-10:] if symbol.isupper()}
    names |= {f"after {symbol}" for symbol in after[:8] if symbol.isupper()}
    return names | {f"near {symbol}" for symbol in _TELLING_NEARBY.intersection(sentence.wider)}


def _model_scores(names: set[str]) -> dict[Kind, float]:
    """Each kind's log odds against the model's favourite."""
    totals = [sum(column) / 100 for column in zip(*filter(None, map(_weights_of, names)), strict=True)]
    top = max(totals)
    return {kind: total - top for kind, total in zip(MODEL_KINDS, totals, strict=True)}


@lru_cache(maxsize=16384)
def _weights_of(feature: str) -> tuple[int, ...]:
    return tuple(map(int, _weights().get(feature, "").split()))


@cache
def _weights() -> dict[str, str]:
    return dict(line.split("\t") for line in WEIGHTS.read_text(encoding="utf-8").splitlines()[1:])
