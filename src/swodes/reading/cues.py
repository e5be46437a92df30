"""The turns of phrase that say what a code is for. To teach the reader one, add a line to a table.

A cue's patterns see cleaned text (see `context`): `before` must end where the code starts, and `after`
must start where it ends. In each table the first cue that fits decides.
"""

import re
from functools import cache
from typing import Literal, NamedTuple

from swodes.reading.context import Context
from swodes.reading.findings import Kind

# A `gain` or `loss` is a bonus whose direction the words give. A `subject` is whatever the sentence last named.
Meaning = Kind | Literal["gain", "loss", "subject", "name"]


class Cue(NamedTuple):
    name: str
    meaning: Meaning
    before: str = ""
    after: str = ""
    doubt: str | None = None


_ADJECTIVE = r"(?:[a-z'-]+ )"
_MORE = r"(?:(?:an?|the|another|extra|additional|further|only|up to|at least|cumulative|full|about) )*"
_TIME = r"(?:sec(?:ond)?|min(?:ute)?|hour|hr|day|week|month|year|round|rd|turn|night|runde|stunde|tage)[sn]?"
_MEASURE = r"(?:kilo|centi)?met(?:er|re)s?|km|m|feet|foot|ft|miles?|kilo(?:gram)?s?|kg|tons?|lit(?:er|re)s?"
_COUNTED = (
    r"credits?|cr|units?|spaces?|squares?|percent|%|times|doses?|charges|shots|uses|hundred|thousand|dozen|"
    r"people|men|women|children|beings|individuals|creatures|animals|(?:storm|scout|snow|sand)?troopers|guards|"
    r"thugs|pirates|soldiers|droids|ships|fighters|passengers|patrons|others|more(?= [a-z]+s\b)|items|crates|"
    r"rooms|targets|victims|survivors|workers|characters|aliens|natives|hunters|raiders|reinforcements|"
    r"officers|agents|locals|civilians|bystanders|mercenaries|scouts|eggs|of them|of these"
)
_UNIT_WORDS = r"(?:(?:standard|local|more|additional|extra|full|combat|game|metric|imperial|long|other) )*"
_HARM = r"(?:damage|dmg|stun|schaden|ioni[sz]ation)\b"
_HARM_WORD = r"(?:(?!(?:to|the|for|from|off|and its|against|vs|versus|when|resist|resisting|less|more|extra|additional|bonus|in|on|if|by|with|is|no)\b)[a-z'/-]+ )"
_SHARED = r"(?:allocat|distribut|divid|split|spread|assign|spen[dt]|plac|shar)\w*"
_PLACE = (
    r"bay|dock|deck|room|sector|cell|hangar|platform|apartment|suite|model|series|figure|fig\.|map|appendix|"
    r"section|cellblock|unit|gate|pad|berth|corridor|squad|episode|chapter|area|zone|tower|warehouse|"
    r"cabin|locker|vault|lab|tunnel|shaft|outpost|station|table|page|grid|handout|scene|number|no\.|mark|mk\.?"
)
_PICTURE = (
    r"holo\w*|images?|imag\w+|maps?|models?|print\w*|displays?|chess|projections?|graphics?|views?|renders?|"
    r"rendering|pictures?|screens?|videos?|vids?|films?|movies?|glasses|art|artwork|representations?|diagrams?|"
    r"schematics?|layouts?|photo\w*|recordings?|simulations?|terrain|miniatures?|grid|plane|puzzles?|maze|"
    r"environments?|animations?|shapes?|objects?|portraits?|blueprints?|drawings?|space(?! transp)|versions?"
)

SHARE = "Dice to share out have no single number in SWODES. A die is about 3.5 levels."

NAMES = (
    Cue("place or model", "name", before=rf"\b(?:{_PLACE})"),
    Cue(
        "make of droid",
        "name",
        r"(?:^|\b(?:the|an?|roche|old)|[.:])",
        r"(?:\w+ )?(?:droid|unit|series)\b(?! (?:rep|prog|eng))",
    ),
)
PICTURES = (Cue("picture", "name", after=rf"(?:(?:tactical|star|colou?r|full|flat) )?(?:{_PICTURE})\b"),)

# These outrank a sign and a label: "+1D rounds", "can hide 1D hours".
AMOUNTS = (
    Cue(
        "unit",
        "amount",
        after=rf"(?:# )?\)? ?{_UNIT_WORDS}(?:{_TIME}|{_MEASURE}|{_COUNTED})(?![\w'/-]| ?:| #(?! to))",
    ),
    Cue("points won", "amount", after=r"(?:character|skill|force|dark side) points?\b(?! ?[:#])"),
)

# These outrank a label before the code.
OVERRIDES = (
    Cue(
        "in lieu of skill",
        "level",
        after=r"\(?(?:used )?(?:in lieu|in place|instead) of (?:[\w']+ ){0,3}(?:skill|gunnery|piloting)",
    ),
    Cue(
        "penalty",
        "loss",
        after=rf"(?!(?:and|with|but|no|or|without|the|an?)\b){_ADJECTIVE}?(?:penalty|reduction|malus)\b(?!:)",
    ),
    Cue(
        "bonus",
        "gain",
        after=rf"(?!(?:and|with|but|no|or|without|the|an?)\b){_ADJECTIVE}?(?:bonus|modifier|advantage|increase|boost)\b(?!:| skill dice| dice)",
    ),
    Cue(
        "difference",
        "gain",
        after=r"(?:or more )?(?:higher|better|greater|above|over(?= (?:the|his|her|its|their)\b)|more than)\b",
    ),
    Cue(
        "difference",
        "loss",
        after=r"(?:or more )?(?:lower|worse|less than|fewer|below (?:the|his|her|its|their|normal))\b",
    ),
    Cue("added to Strength", "gain", after=r"(?:\+|plus) ?(?:(?:his|her|its|their|the) )?(?:str|strength)\b"),
)

# For a code with no label of its own.
PHRASES = (
    Cue("multiplied", "amount", after=r"(?:#\))?\)? ?(?:x|times|multiplied by) ?#"),
    Cue("multiplied", "amount", before=r"# ?x"),
    Cue(
        "skill dice",
        "budget",
        after=r"(?:of |in |worth of )?(?:bonus |extra |beginning |starting )?(?:skill|attribute|build) dice|attribute (?:range|total)|(?:for|on|among|between|amongst) (?:(?:the|his|her|their|its|your|beginning|starting|four|six|other) )*(?:skills?|attributes|speciali[sz]ations)\b|to (?:be )?(?:spend|spent|allocate|distribute|divide|split|place|assign|share)d?\b|(?:in|of) (?:attributes|dice)\b|total\b(?! damage)",
        doubt=SHARE,
    ),
    Cue(
        "shared out",
        "budget",
        before=rf"\b{_SHARED} (?:(?:up to|up|an?|the|his|her|their|these|those|additional|extra|only|remaining|minimum of|total of) )*",
        doubt=SHARE,
    ),
    Cue(
        "shared out",
        "budget",
        after=rf"(?:\(no more\) )?(?:(?:may|can|must) be |they |he |she |you )?{_SHARED}\b",
        doubt=SHARE,
    ),
    Cue(
        "lowered by",
        "loss",
        before=rf"\b(?:reduc|decreas|lower|drop|fall|penali[sz]|cut|weaken|degrad|diminish|down)[^.;:]{{0,90}}\bby {_MORE}(?:minimum of)?",
    ),
    Cue(
        "by",
        "gain",
        before=rf"\b(?:increas|rais|improv|boost|rise|enhanc|augment|modif|up|exceed|adjust)[^.;:]{{0,90}}\bby {_MORE}(?:minimum of)?",
    ),
    Cue(
        "penalty of",
        "loss",
        before=rf"\b(?:penalty|penalties|reduction|loss)(?: (?:to|on|for) {_ADJECTIVE}{{1,4}}| )(?:of|is|are|becomes) {_MORE}",
    ),
    Cue(
        "bonus of",
        "gain",
        before=rf"\b(?:bonus|bonuses|modifier|increase|difference)(?: (?:to|on|for) {_ADJECTIVE}{{1,4}}| )(?:of|is|are|becomes) {_MORE}",
    ),
    Cue(
        "loses",
        "loss",
        before=rf"\b(?:los(?:e|es|ing|t)|subtract\w*|deduct\w*|minus|remov\w+|negat\w+|sacrific\w+|less|forfeits?|takes? away) {_MORE}",
    ),
    Cue(
        "random number", "amount", r"\badds? ", r"to (?:the )?(?:number|time|cost|price|duration|distance)\b"
    ),
    Cue("adds", "gain", before=rf"\b(?:add(?:s|ed|ing)?|plus|gain(?:s|ed|ing)?) {_MORE}"),
    Cue(
        "extra",
        "gain",
        before=r"\b(?:extra|additional|further)",
        after=rf"(?!(?:of )?{_HARM_WORD}{{0,2}}{_HARM})",
    ),
    Cue(
        "more damage",
        "gain",
        r"\b(?:extra|additional|further)",
        doubt="It may be added to other damage, or rolled by itself.",
    ),
    Cue("more", "gain", after=r"(?:of )?(?:more|extra|additional)\b"),
    Cue("less", "loss", after=r"(?:less|off|from (?:all|the|his|her|its|their|any|each))\b"),
    Cue(
        "damage", "level", after=rf"\(?(?:(?:points? |dice |worth )?(?:of|in) )?{_HARM_WORD}{{0,3}}\(?{_HARM}"
    ),
    Cue(
        "cover",
        "gain",
        after=r"(?:worth )?(?:of |in )?(?:[a-z-]+ )?(?:cover|protection|armou?r(?! rep)|concealment|resistance)\b|(?:to |vs\.? |versus |against )?(?:physical|energy|phys)\b(?! (?:blast|bolt|attack|weapon|beam)\b)",
    ),
    Cue(
        "table roll",
        "amount",
        after=r"(?:and |, ?)?(?:then )?(?:on|consult\w*|check\w*|refer\w*|see|us\w+|compar\w+|look\w*|find|read) (?:[\w'-]+,? ){0,5}(?:table|chart|list|diagram|results?|below|following)\b",
    ),
    Cue(
        "table roll",
        "amount",
        r"\broll(?:s|ed|ing)?(?: an?)? ?\(?",
        r"(?:# )?\)?,? ?(?:to (?:randomly|determine|see|find|decide|select|choose|pick|get|generate|check)|for (?:the )?(?:number|direction|location|duration|time|each|every|random|an? )|(?:and|then) (?:add #|subtract #|multiply|divide)|or (?:pick|choose|select)|(?:every|each|once|twice)\b|ignoring|[.:;,] ?(?:on an? |on #|if (?:the (?:roll|result|die)|it|you|an? #)|#|that|this is (?:the|how)|the (?:result|total|number))|:|on an? #)",
    ),
    Cue(
        "table roll",
        "amount",
        before=r"\b(?:roll ?\(|(?:die|dice) roll ?[:(]?|(?:first|second) die \(|(?:random\w*|determine)\b[^.;]{0,70}\broll(?:s|ing)?)",
    ),
    Cue(
        "random difficulty",
        "amount",
        before=r"\b(?:difficulty|difficulty number|duration|time|time taken|delay|number appearing|quantity|cost|price|credits|distance)(?: of| is| ?:| =| ?\()",
    ),
    Cue("joins a difficulty", "gain", after=r"to (?:the|all|any|its|their) (?:[a-z'-]+ ){0,2}difficult"),
    Cue(
        "rolled",
        "level",
        r"\b(?:roll(?:s|ed|ing)?|fires?|uses?|has|have)(?: only| just| with| at)?",
        r"(?:to (?:hit|resist|attack|dodge|parry|avoid|soak|spot|notice|shoot|lift|break|escape|detect)|(?:against|vs|versus)|when|for (?:his|her|its|their|all|damage|initiative))\b",
    ),
    Cue(
        "in a skill",
        "subject",
        after=r"(?:or (?:more|better|higher|greater) )?in (?:(?:the|this|that|these|each|every|all|any|his|her|their|its|an?|both|most|one) )+(?:[a-z'/-]+ ){0,3}(?:skills?|attributes?|abilit\w+|stats?|others?|speciali\w+)\b",
    ),
    Cue(
        "joins a roll",
        "gain",
        rf"\b(?:giv\w+|grant\w*|provid\w+|receiv\w+|gets?|confers?|offers?|worth|with|suffers?|takes?)(?: [a-z']+){{0,2}} {_MORE}",
        r"(?:to|on) (?!#)",
    ),
    Cue(
        "joins a roll",
        "gain",
        after=r"(?:to|on) (?:(?:all|any|his|her|their|its|the) )(?:[a-z'/-]+,? ){0,4}(?:rolls?|checks?|actions?|attempts?|skills?|attacks?)\b",
    ),
    Cue(
        "harm done",
        "level",
        before=rf"\b(?:do|does|doing|did|deal\w*|inflict\w*|caus\w+|(?:hits?|attacks?|strikes?|bites?|explodes?|damage) (?:for|at|with)) {_MORE}",
    ),
    Cue(
        "limit",
        "subject",
        before=r"\b(?:max(?:imum)?|min(?:imum)?|limit(?:ed)?|cap(?:ped)?)\.?(?: damage)?(?: of| is| to| at| ?:)?|\b(?:at least|at most|(?:more|less|higher|lower|greater|better) than|up to|above|below|exceeds?|exceeding|beyond|under|over)",
    ),
    Cue(
        "limit",
        "subject",
        after=r"(?:or (?:more|less|better|higher|greater|lower|above|below)|max(?:imum)?|min(?:imum)?|limit)\b",
    ),
    Cue(
        "set to",
        "subject",
        before=r"\b(?:reduc|decreas|lower|drop|f[ae]ll|increas|rais|improv|boost|rise|rose|back|down|up|restor|bring|go|goes|set|equal|chang|upgrad|advanc|doubl|halv)[^.;:]{0,80}\b(?:to|from)(?: only| just| an?)?",
    ),
    Cue(
        "weapon's scale",
        "level",
        after=r"[,(]? ?\(?(?:character|speeder|walker|starfighter|capital)[ -]scale",
    ),
)

# Guesses, each with its reason, for a code that nothing else explains.
GUESSES = (
    Cue(
        "roll",
        "amount",
        r"\broll(?:s|ed|ing)?(?: an?)?",
        r"(?:# )?(?:[.)]|$|getting|and gets)",
        "It may be a random number, or a skill or damage roll.",
    ),
    Cue(
        "another",
        "gain",
        before=r"\banother|\bby",
        doubt="It looks like a change to another roll, but nothing says so.",
    ),
    Cue(
        "gives",
        "gain",
        rf"\b(?:giv\w+|grant\w*|provid\w+|receiv\w+|gets?|confers?)(?: [a-z']+)? {_MORE}",
        doubt="It may be added to a roll, or rolled by itself.",
    ),
    Cue(
        "rolled",
        "level",
        before=r"\broll(?:s|ed|ing)?(?: only| an?)?",
        doubt="It may be a skill or damage roll, or a random number.",
    ),
    Cue(
        "counted",
        "amount",
        after=r"(?:[a-z-]+ )?(?!(?:is|as|has|was|his|its|this|plus|less|does|thus|unless|versus|vs|across|gives|means|makes|dice|pips)\b)[a-z-]{3,}s\b(?! ?[:#])",
        doubt="It looks like a random number of things, so it stays as printed.",
    ),
    Cue(
        "joins something",
        "gain",
        after=r"(?:to|on) [a-z]",
        doubt="It looks like a bonus, but it has no sign.",
    ),
)

RATE_BEFORE = Cue(
    "rate", "gain", before=r"\b(?:for (?:every|each|very)|per|every|each)(?: (?:full|additional|extra))?"
)
RATE_AFTER = Cue(
    "rate",
    "gain",
    after=r"(?:[a-z'-]+ ){0,4}(?:for (?:every|each|very)|per)\b|(?:damage ?)?/ ?(?:#? ?met|level)",
)
REPEATED = Cue(
    "repeated",
    "level",
    after=rf"(?:[a-z'-]+ ){{0,4}}(?:for (?:every|each)|per) (?:(?:#|[a-z]+) )?(?:{_TIME}|hit|shot|attack|bite)\b",
)


def fits(cue: Cue, context: Context) -> bool:
    if cue.after and not _pattern(cue.after).match(context.after):
        return False
    # The space lets a pattern end with a word, or with a list of words that each bring their own.
    return not cue.before or bool(_pattern(f"(?:{cue.before}) ?\\Z").search(f"{context.before[-110:]} "))


def first_cue(cues: tuple[Cue, ...], context: Context) -> Cue | None:
    return next((cue for cue in cues if fits(cue, context)), None)


@cache
def _pattern(source: str) -> re.Pattern[str]:
    """Compiled on first use: a short text meets few cues."""
    return re.compile(source)
