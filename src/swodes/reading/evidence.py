"""Weighing all that a sentence says about a code that no sign, label or header plainly governs.

The cues, the code's label and its neighbour each vote. A word model, fitted by `benchmarks/train.py` to
sentences written for it, gives a second opinion. The code is doubtful unless one kind wins clearly.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from operator import attrgetter
from pathlib import Path
from string import ascii_letters
from typing import NamedTuple

from swodes.reading.context import NO_COLUMNS, Basis, CodeContext, Decision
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

_SIZES = (0, 1, 2, 3, 4, 5, 8, 12, 16)  # the word model knows a code by the last of these that it reaches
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
    """Returns the likeliest decision, given the votes of the code's label and headers."""
    sentence = sentence_of(context)
    votes = [*votes, *_cue_votes(context, sentence), *_topic_votes(context, sentence)]
    votes = sorted([*votes, *_neighbour_votes(context)], key=attrgetter("weight"), reverse=True)
    model = _model_scores(features(context, sentence))
    scores = {kind: MODEL_SHARE * max(score, -MODEL_MOST) for kind, score in model.items()}
    strongest: dict[Kind, float] = {}
    for vote in votes:
        kind = vote.decision.kind
        scores[kind] += vote.weight * (FURTHER_VOTES if kind in strongest else 1)
        strongest.setdefault(kind, vote.weight)
    kind, rival = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
    decision = _winning_decision(kind, votes, sentence)
    if _wins_clearly(strongest.get(kind, 0), scores[kind] - scores[rival]):
        return decision
    is_disputed = kind in strongest and rival in strongest
    reason = "The words around it disagree" if is_disputed else "Little says what it is for"
    return decision._replace(doubt=f"{reason}: it may be {_SAYS[kind]}, or {_SAYS[rival]}.", inferred=True)


def _winning_decision(kind: Kind, votes: list[Vote], sentence: Sentence) -> Decision:
    agreeing = [vote.decision for vote in votes if vote.decision.kind == kind]
    if not agreeing:
        return Decision(kind, "wording", direction=_direction(sentence) * (kind == "bonus"), inferred=True)
    # A label that governs says more than a turn of phrase that agrees with it.
    decision = next((decision for decision in agreeing if not decision.inferred), agreeing[0])
    direction = agreeing[0].direction
    return decision._replace(direction=direction) if kind == "bonus" and direction else decision


def _wins_clearly(strongest_vote: float, lead: float) -> bool:
    return strongest_vote >= LEAST_VOTE and lead >= (
        CLEAR_LEAD if strongest_vote >= FIRM_VOTE else HINTED_LEAD
    )


def counts_units(context: CodeContext) -> Decision | None:
    """Returns the decision for a code that a unit follows, even a signed one: "+1D rounds"."""
    line = _letters(("@", *symbols_after(context)[:8], "$"))
    cue = next((cue for cue, search in _searches()[: len(UNIT_CUES)] if search(line)), None)
    return Decision("amount", cue.name) if cue else None


def _cue_votes(context: CodeContext, sentence: Sentence) -> Iterator[Vote]:
    line = _letters(("^", *sentence.before, "@", *sentence.after, "$"))
    dice = context.dice
    for cue in [cue for cue, search in _searches() if dice in cue.dice and search(line)]:
        vote = _cue_vote(cue, sentence)
        # So many dice are seldom one skill's, however plainly they are stated.
        yield vote._replace(weight=vote.weight / 3) if cue.meaning == "topic" and dice >= 12 else vote


def _topic_votes(context: CodeContext, sentence: Sentence) -> Iterator[Vote]:
    """Yields the hints of what was last spoken of, for a code that has no label."""
    if context.label:
        return
    topic = sentence.nearest(TOPICS) or sentence.earlier_topic
    if topic in DEVICES and context.dice < 5 and not TOPICS.intersection(sentence.after[:3]):
        yield Vote(Decision("bonus", "near a device", direction=_direction(sentence), inferred=True), 3)
    if "POOL" in sentence.wider:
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
        basis: Basis = "skill phrase" if cue.names_skill else ""
        return Vote(Decision(cue.meaning, cue.name, inferred=True, basis=basis), cue.weight)
    topic = sentence.nearest(TOPICS)
    if topic in DEVICES:
        return Vote(
            Decision("bonus", cue.name, direction=-(topic == "PENALTY"), inferred=True), cue.weight - 2
        )
    return Vote(Decision("level", cue.name, inferred=True), cue.weight if topic else cue.weight - 2)


def _neighbour_votes(context: CodeContext) -> Iterator[Vote]:
    """Yields the vote of the code before, where the two are in a list or in clauses of one shape."""
    gap = context.gap(120)
    if not context.last or gap is None or context.last.decision.key == "total":
        return
    last = context.last.decision
    same = Decision(last.kind, "as the one before", None, last.direction, inferred=True)
    if weight := _list_weight(context, last, " ".join([*gap, ""])):
        yield Vote(same, weight)
    elif all(token in "#/-|" for token in gap):
        yield Vote(same._replace(doubt=NO_COLUMNS), 6)
    elif last.kind == "budget" and "." not in gap:
        yield Vote(same, 4)


def _list_weight(context: CodeContext, last: Decision, between: str) -> float:
    if last.basis == "sign" or (context.label and context.label.tie != "loose"):
        return 0
    if pattern(_LIST_GAP).fullmatch(between):
        return 2 if last.doubt else 5
    if pattern(_PARALLEL_GAP).fullmatch(between):
        return 4 if last.kind == "budget" else 1.5 if last.doubt else 3
    return 0


def _direction(sentence: Sentence) -> int:
    """Returns the direction of a bonus that no cue gives. A device's own rating has none."""
    near = (*sentence.before[:-7:-1], *sentence.after[:4], *reversed(sentence.before))
    said = next((_DIRECTIONS[symbol] for symbol in near if symbol in _DIRECTIONS), 0)
    return said or (0 if sentence.nearest(TOPICS) in DEVICES or not sentence.before else 1)


def features(context: CodeContext, sentence: Sentence) -> set[str]:
    """Returns what the word model knows of a code."""
    b3, b2, b1 = ("^", "^", "^", *sentence.before)[-3:]
    after = sentence.after[: sentence.after.index(".") + 1] if "." in sentence.after else sentence.after
    a1, a2, a3 = (*after, "$", "$", "$")[:3]
    size, scale = max(filter(context.dice.__ge__, _SIZES)), _scale_of(context)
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
    return names | _nearby_features(sentence, after)


def _scale_of(context: CodeContext) -> str:
    code = context.first.code
    if "/" in context.text[context.first.end : context.group.end]:
        return "slashed"
    if code and code.pips and code.dice > 1:
        return "pips"
    return "few" if context.dice < 3 else "many"


def _nearby_features(sentence: Sentence, after: list[str]) -> set[str]:
    names = {f"before {symbol}" for symbol in sentence.before[-10:] if symbol.isupper()}
    names |= {f"after {symbol}" for symbol in after[:8] if symbol.isupper()}
    return names | {f"near {symbol}" for symbol in _TELLING_NEARBY.intersection(sentence.wider)}


def _model_scores(names: set[str]) -> dict[Kind, float]:
    """Returns each kind's log odds against the model's favourite."""
    totals = [sum(column) / 100 for column in zip(*filter(None, map(_weights_of, names)), strict=True)]
    top = max(totals)
    return {kind: total - top for kind, total in zip(MODEL_KINDS, totals, strict=True)}


@lru_cache(maxsize=16384)
def _weights_of(feature: str) -> tuple[int, ...]:
    return tuple(map(int, _weights().get(feature, "").split()))


@cache
def _weights() -> dict[str, str]:
    return dict(line.split("\t") for line in WEIGHTS.read_text(encoding="utf-8").splitlines()[1:])
