"""Weighing all that a sentence says about a code that no sign, label or header plainly governs.

The cues, the code's label and its neighbour each vote. A word model, fitted by `benchmarks/train.py` to
sentences written for it, gives a second opinion. The code is doubtful unless one kind wins clearly.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from string import ascii_letters
from typing import NamedTuple

from swodes.reading.context import NO_COLUMNS, SIGN, CodeContext, Decision
from swodes.reading.cues import CHANGES, CUES, LABEL_SYMBOLS, SKIPPED, SMALL_WORDS, WORD_CLASSES, Cue
from swodes.reading.findings import Kind
from swodes.reading.words import CODE_ROLES, last_part, pattern, term_before, tokens, word_set
from swodes.text.vocabulary import TERMS, Term

WEIGHTS = Path(__file__).with_name("word_weights.tsv")
MODEL_KINDS: tuple[Kind, ...] = ("level", "bonus", "amount", "budget")

CLEAR_LEAD = 7.0  # by which the winner must beat every other kind
LEAST_VOTE = 3.5  # that the winner needs, however sure the model is
FURTHER_VOTES = 0.25  # the share that counts of a kind's votes after its strongest, since cues overlap
MODEL_SHARE = 1.1
MODEL_MOST = 6.0  # the most that the model can hold against a kind

_ROLE_SYMBOLS = {"statistic": "STAT", "other statistic": "STAT", "budget": "POOL"}
_KEY_SYMBOLS = {"physical": "TYPE", "energy": "TYPE", "skills": "GENERALS", "skill dice": "POOL"} | {
    key: key.upper() for key in ("strength", "shields", "scale", "cover", "hazard")
}
_CLASS_OF = {word: name for name, words in WORD_CLASSES.items() for word in words.split()}
_VERBS = word_set("""RAISE LOWER ADD LOSE GIVE HARM TAKE ROLL HAVE BE START SHARE MEET RESIST FIND""")
_DEVICES = frozenset(("DEVICE", "SHIELDS", "ARMOUR", "COVER", "BONUS", "PENALTY"))
_TOPICS = _DEVICES | {"STAT", "STRENGTH", "SKILL", "EITHER", "GENERAL", "GENERALS", "DAMAGE", "BODY", "ALL"}
_MAY_HAVE_A_CAPITAL = _TOPICS | word_set(
    "UNIT COUNT POOL TYPE WEAPON WEAPONS SIZE FOLK PLAIN TABLE ROLL w ws"
)
_DIRECTIONS = CHANGES | {"GIVE": 1, "more": 1, "LESS": -1, "TAKE": -1, "off": -1, "down": -1}
# A line that opens a sentence, though the line above has no full stop. It captures the rest of the text.
_NEW_SENTENCE = r"\n(?=[\s*'#>-]*((?:The[sy]?e?|An?y?|I[ftn]|He|She|This|When|Each|Roll|For|On|At)\b(?s:.*)))"
# A suffix, where to cut the word, and what to add, to get its stem.
_ENDINGS = (
    *(("s", -1, ""), ("es", -2, ""), ("ed", -1, ""), ("ed", -2, ""), ("ed", -3, "")),
    *(("ing", -3, ""), ("ing", -3, "e"), ("ing", -4, "")),
)
# Cues are matched with one character for each symbol, which is several times quicker.
_CAPITALS = sorted(name for name in (*WORD_CLASSES, *LABEL_SYMBOLS) if name.isupper())
_LOWER = sorted({"w", "ws", *SMALL_WORDS, *filter(str.islower, WORD_CLASSES)})
_LETTERS = {name: chr(0xA1 + at) for at, name in enumerate(_CAPITALS)} | dict(
    zip(_LOWER, ascii_letters, strict=False)
)
_JOINERS = ("and", "or", "to")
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


class Sentence(NamedTuple):
    """The symbols of a code's sentence, as `cues` describes them."""

    before: list[str]
    after: list[str]  # which goes a little past the sentence's end
    wider: list[str]  # all that is near, in other sentences too
    earlier_topic: str  # the last statistic, skill or device named before it, in any sentence

    def nearest(self, wanted: frozenset[str]) -> str:
        return next((symbol for symbol in reversed(last_part(self.before, ";")) if symbol in wanted), "")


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
    if kind in best and best[kind].weight >= LEAST_VOTE and lead >= CLEAR_LEAD:
        return decision
    reason = (
        "The words around it disagree" if kind in best and rival in best else "Little says what it is for"
    )
    return decision._replace(doubt=f"{reason}: it may be {_SAYS[kind]}, or {_SAYS[rival]}.", inferred=True)


def counts_units(context: CodeContext) -> Decision | None:
    """The decision for a code that a unit follows, which even a sign does not overrule: "+1D rounds"."""
    line = _letters(("@", *_symbols_after(context)[:8], "$"))
    cue = next((cue for cue, search in _searches()[:3] if search(line)), None)
    return Decision("amount", cue.name) if cue else None


def sentence_of(context: CodeContext) -> Sentence:
    words = context.words
    before, after = _symbols(words.before), _symbols_after(context)
    wider = [*before, *after]
    topic = next((symbol for symbol in reversed(before) if symbol in _TOPICS), "")
    if words.opens_line and not context.has_colon and _opens_sentence(context):
        before = []
    elif ":" in words.line[1:5]:  # a field of its own
        before = _symbols(words.line)
    elif "\n" in words.before and (breaks := pattern(_NEW_SENTENCE).findall(context.text, *words.window)):
        before = _symbols(tokens(breaks[-1]))
    if _opens_next_cell(context, after):
        after = []
    for at in range(1, len(after) - 1):
        if after[at : at + 2] == [":", "#"] and after[at - 1].isupper():  # the next field of a stat block
            after = after[: at - 1]
            break
    # In "3D, 4D or 5D damage", the words after the last code speak for all.
    end = 0
    while after[end + 1 : end + 2] == ["#"] and (after[end] == "," or after[end] in _JOINERS):
        end += 2
    if end and after[end - 2] in ("and", "or") and after[end : end + 1] != ["."]:
        after = after[end:]
    return Sentence(last_part(before, ".•")[-24:], after[:14], wider, topic)


def _symbols_after(context: CodeContext) -> list[str]:
    """The symbols after the code and any number that is added to it, as in "2D + 10 minutes"."""
    adds = context.words.following == "#" and pattern(r" ?[-+−–] ?[0-9]").match(
        context.text, context.group.end
    )
    return _symbols(context.words.after[bool(adds) :])


def change_in(words: list[str]) -> int:
    """1 or -1 if the words speak of a gain or a loss, else 0."""
    return next((CHANGES[symbol] for symbol in _symbols(words) if symbol in CHANGES), 0)


def _opens_sentence(context: CodeContext) -> bool:
    """Whether the line above is a heading or a table's row, and so no part of its sentence."""
    line = context.words.line
    return len(line) < 5 and not SMALL_WORDS.intersection(line) and not _CLASS_OF.keys() & line[-1:]


def _opens_next_cell(context: CodeContext, after: list[str]) -> bool:
    """Whether a capital follows that belongs to no label or unit, as in a table that has lost its lines."""
    is_capital = pattern(r"\s+[A-Z][a-z]").match(context.text, context.group.end)
    return bool(is_capital and after and after[0] not in _MAY_HAVE_A_CAPITAL)


def _symbols(words: list[str]) -> list[str]:
    words = [word for word in words if word != "\n"]
    symbols, endings = list(map(_symbol, words)), _phrase_endings()
    for end in [at + 2 for at, pair in enumerate(pairwise(words)) if pair in endings]:
        found = term_before(words, end)
        if found and end - found[1] > 1:
            symbols[found[1] : end] = [*[""] * (end - found[1] - 1), _term_symbol(found[0], words[end - 1])]
        elif words[end - 1] in ("points", "point"):
            symbols[end - 2 : end] = ["", "COUNT"]
    return list(filter(None, symbols))


@lru_cache(maxsize=16384)
def _symbol(word: str) -> str:
    if word in SKIPPED:
        return ""
    if word in SMALL_WORDS or word in _CLASS_OF or not word.isalpha():
        return _CLASS_OF.get(word, word)
    term = TERMS.get(word) or (TERMS.get(word[:-1]) if word[-1] == "s" else None)
    if term and term.role in CODE_ROLES and (not term.everyday or term.key == "hull"):
        return _term_symbol(term, word)
    for suffix, cut, ending in _ENDINGS if word.endswith(("s", "ed", "ing")) else ():
        if word.endswith(suffix) and len(stem := word[:cut] + ending) > 2 and stem in _CLASS_OF:
            return _CLASS_OF[stem]
    return "ws" if word.endswith("s") and not word.endswith(("ss", "us", "is")) else "w"


@cache
def _phrase_endings() -> frozenset[tuple[str, ...]]:
    """The last two words of each label that has several."""
    return frozenset(tuple(spelling.split()[-2:]) for spelling in TERMS if " " in spelling)


def _term_symbol(term: Term, word: str) -> str:
    symbol = _KEY_SYMBOLS.get(term.key) or _ROLE_SYMBOLS.get(term.role) or term.role.upper()
    return f"{symbol}S" if symbol in ("WEAPON", "GENERAL") and word.endswith("s") else symbol


def _cue_votes(context: CodeContext, sentence: Sentence) -> Iterator[Vote]:
    line = _letters(("^", *sentence.before, "@", *sentence.after, "$"))
    dice = context.dice
    for cue in [cue for cue, search in _searches() if search(line) and dice in cue.dice]:
        vote = _cue_vote(cue, sentence)
        # So many dice are seldom one skill's, however plainly they are stated.
        yield vote._replace(weight=vote.weight / 3) if cue.meaning == "topic" and dice >= 12 else vote
    topic = sentence.nearest(_TOPICS) or sentence.earlier_topic
    if topic in _DEVICES and dice < 5 and not context.label and not _TOPICS.intersection(sentence.after[:3]):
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
        direction = 1 if cue.meaning == "gain" else -1
        return Vote(Decision("bonus", cue.name, direction=direction, inferred=True), cue.weight)
    if cue.meaning != "topic":
        return Vote(Decision(cue.meaning, cue.name, inferred=True), cue.weight)
    topic = sentence.nearest(_TOPICS)
    if topic in _DEVICES:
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
    return said or (0 if sentence.nearest(_TOPICS) in _DEVICES or not sentence.before else 1)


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
    verb, topic = sentence.nearest(_VERBS), sentence.nearest(_TOPICS)
    head = next((symbol for symbol in after[:6] if symbol.isupper() and symbol != "POSS"), "")
    return {
        *(
            "any",
            f"size {size}",
            f"scale {scale}",
            f"verb {verb}",
            f"topic {topic}",
            f"head {head}",
            f"label {label}",
        ),
        *(f"{b1} @", f"{b2} {b1} @", f"{b3} {b2} {b1} @", f"{b2} _ @", f"{b1} @ {a1}"),
        *(f"@ {a1}", f"@ {a1} {a2}", f"@ {a1} {a2} {a3}", f"@ _ {a2}", f"@ {a1} … {head}"),
        *(
            f"{verb} … {b1} @",
            f"{verb} … @ {a1}",
            f"{topic} … {b1} @",
            f"{verb} … {scale}",
            f"{b1} {scale}",
            f"{scale} {a1}",
        ),
        *(f"word {context.words.previous} @", f"word @ {context.words.following}"),
        *(f"before {symbol}" for symbol in sentence.before[-10:] if symbol.isupper()),
        *(f"after {symbol}" for symbol in after[:8] if symbol.isupper()),
        *(
            f"near {symbol}"
            for symbol in sentence.wider
            if symbol in ("POOL", "START", "SHARE", "RANDOM", "TABLE")
        ),
    }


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
