"""The turns of phrase that say what a code is for, and the classes of words that they are written in.

A cue is a regular expression whose characters are a sentence's symbols, so `.` is any one symbol and spaces
mean nothing. `@` is the code, `#` another number, and `\\^` and `\\$` are the sentence's ends. A word of a
class is its class's name, a label is its role in capitals, a small word such as "of" is itself, and any other
word is `w`, or `ws` if it ends in s. In brackets, `CLASS` is every symbol in capitals.
Every cue that fits votes with its weight. At 8 or more a cue is almost never wrong; at 3 it is a hint.
"""
# ruff: noqa: E501  (one class or cue to a line)

from typing import Literal, NamedTuple

from swodes.reading.findings import Kind
from swodes.reading.words import word_set

# A gain or a loss is a bonus whose direction the words give. A topic is whatever the sentence last named.
Meaning = Kind | Literal["gain", "loss", "topic"]


class Cue(NamedTuple):
    name: str
    meaning: Meaning
    weight: float
    pattern: str
    dice: range = range(1000)
    names_skill: bool = False  # it gives the code to a skill or statistic


# fmt: off
# A verb's regular forms and a noun's plural belong to its class too.
WORD_CLASSES = {
    "RAISE": "increase raise improve boost rise rose risen enhance augment upgrade advance bump grow strengthen amplify heighten modify adjust exceed augmente erhoht aumenta",
    "LOWER": "reduce decrease lower drop fall fell fallen penalize penalise cut weaken degrade diminish lessen decline impair hamper reduit diminue",
    "ADD": "add plus gain regain restore recover contribute absorb soak ajoute rajoute gagne suma",
    "LOSE": "lose lost subtract deduct minus remove negate sacrifice forfeit ignore cancel offset eliminate drain perd verliert pierde resta",
    "GIVE": "give gave given grant provide receive get got confer offer yield impose incur lend afford apply applies applied donne confere",
    "HARM": "do does did done deal dealt inflict cause deliver inflige verursacht causa",
    "TAKE": "take took taken suffer sustain subit",
    "ROLL": "roll reroll lance lancer wurfle tira",
    "CHECK": "check test attempt action total task throw",
    "HAVE": "have has had possess reach retain",
    "BE": "is are was were be been become became remain stay equal est ist",
    "START": "start begin began starting beginning initial creation",
    "SHARE": "allocate distribute divide split spread assign spend spent place share allot invest devote put repartir",
    "EXTRA": "extra additional further another cumulative supplementaire",
    "BONUS": "bonus bonuses modifier advantage edge difference benefit improvement",
    "PENALTY": "penalty penalties reduction malus disadvantage handicap loss",
    "HIGHER": "higher better greater harder easier stronger tougher faster above over beyond",
    "LESS": "less fewer worse weaker below under",
    "LIMIT": "maximum max minimum limit cap least most",
    "UNIT": """seconds sec minute min hour hr hrs rds day week month year round rd turn night meter metre kilometer kilometre centimeter km m feet foot ft mile kilo kilogram kg ton liter litre degree parsec
        credit cr units spaces squares percent % times dose hundred thousand dozen tour heure jour runde runden stunde stunden minuten tage asalto minuto hora dia""",
    "#": "two three four five six seven eight nine ten twenty",
    "use": "uses using used",
    "RANGE": "range ammo",
    "LAST": "last",
    "SIZE": "character speeder walker starfighter capital",
    "PLAIN": "standard local combat game metric light long imperial rebel",
    "FOLK": """people men women children crewmen tribesmen guardsmen henchmen workmen beings individuals creatures animals troopers stormtroopers guards thugs pirates soldiers droids ships fighters passengers
        patrons others items crates rooms targets victims survivors workers characters natives hunters raiders reinforcements officers agents locals civilians bystanders mercenaries scouts eggs charges shots""",
    "MEET": "encounter meet contain hold summon send attract join accompany accompanied escort consist number carry carries",
    "GROUP": "group pack squad herd swarm flock gang band patrol",
    "TABLE": "table chart list diagram result following tableau tabelle tabla",
    "FIND": "determine see find decide select choose pick generate consult refer look compare read note indicate",
    "RANDOM": "random randomly chance",
    "NUMBER": "quantity duration time cost price distance amount delay length direction location many long far",
    "DIFFICULTY": "difficulty difficulties",
    "EASY": "easy moderate difficult heroic",
    "RESIST": "resist withstand avoid hit shoot fire strike spot notice detect break escape oppose",
    "BLOW": "blast bolt shot jolt shock burst beam crash impact current toxin wound",
    "DICE": "dice die",
    "CODE": "code rating rated rate score level value",
    "EACH": "each every per",
    "VS": "against versus vs",
    "TIMES": "x multiply multiplied multiplies",
    "POSS": "'s his her its their your my our whose",
    "HE": "he she it they you him them who i we",
    "CAN": "can may must might will would could should cannot",
    "the": "the this that these those",
    "a": "a an",
    "of": "of de",
    "IF": "if when whenever while unless because since",
}
SMALL_WORDS = word_set(
    """to from by in on at for with without and or but as than no not instead rather lieu between among
    into off out up down more there all any both one only what which how left worth use uses using
    points twice"""
)
# These say nothing of a code's kind.
SKIPPED = word_set(
    """just also then now still even automatically permanently temporarily normally usually typically about
    approximately roughly around full mere simply immediately effectively actually however already very"""
)

LABEL_SYMBOLS = ["STAT", "STRENGTH", "ALL", "SKILL", "EITHER", "GENERAL", "GENERALS", "DAMAGE", "HAZARD", "BODY", "WEAPON", "WEAPONS", "DEVICE", "SHIELDS", "SCALE", "COVER", "ARMOUR", "TYPE", "POOL", "COUNT"]
# The classes of words that make a code a change to something.
CHANGES = {"RAISE": 1, "ADD": 1, "BONUS": 1, "EXTRA": 1, "LOWER": -1, "LOSE": -1, "PENALTY": -1}

_FEW, _MANY = range(4), range(4, 18)
_CLAUSE = r"[^@.;:]"
_SOME = r"(a|the|EXTRA|only|up to|at LIMIT|no? more than|as w as|LIMIT of|CHECK of)*"
_OWNER = r"(the|POSS|all|any|EACH|a|both|one)"
_NAME = r"((?!BE|HAVE|IF|HIGHER|LESS|LIMIT) [w ws / CLASS])"
_ABILITY = r"(STAT|STRENGTH|SKILL|EITHER|GENERAL|GENERALS)"
_HARM = r"((points|DICE|worth)? (of|in))? \(? (w|ws|SCALE|SIZE|TYPE|HAZARD|WEAPON|SKILL|BLOW|PLAIN|/){0,3} DAMAGE"
_THINGS = r"(w|PLAIN|WEAPON|SKILL|HAZARD|DAMAGE|more|EXTRA){0,2} (ws|FOLK|WEAPONS) (?!:|HE|a|the)"
_ROLLED = r"ROLL (a|of|\()? @ \)?"

# These outrank a sign too.
UNIT_CUES = (
    Cue("unit", "amount", 14, r"@ (twice|/ #)?\)? (PLAIN|EXTRA|more|NUMBER)* UNIT (?![:#])"),
    Cue("points won", "amount", 10, r"@ (COUNT|GENERAL points) (?![:#])"),
    Cue("head count", "amount", 8, r"(?<!the) (?<!POSS) (?<!use) (?<!a) (?<!with) (?<!#) @ (w|PLAIN|EXTRA|more){0,2} FOLK (?![:#])", range(7)),
)
CUES = (
    *UNIT_CUES,
    Cue("head count", "amount", 8, r"(?<!LOSE) @ of (HE|(the|POSS) w? (ws|FOLK))"),
    Cue("head count", "amount", 5, rf"(there CAN? BE|MEET|GROUP of|MEET (by|of)) EXTRA? @ {_THINGS}|@ ws (w|BE|MEET) (out|in|into|from|up)"),
    Cue("counted", "amount", 3, rf"(?<!POSS) (?<!the) (?<!with) (?<!HAVE) @ {_THINGS}", range(5)),
    Cue("multiplied", "amount", 14, r"@ \)? (TIMES by?|UNIT) #"),
    Cue("multiplied", "amount", 9, rf"(# TIMES|TIMES {_CLAUSE}{{0,4}} by) @"),
    Cue("table roll", "amount", 8, rf"@ \)?,? and? (on|FIND|CHECK|use) {_CLAUSE}{{0,5}} TABLE"),
    Cue("random result", "amount", 7, rf"{_ROLLED},? (to RANDOM? FIND (?!(the|what|POSS)* (DAMAGE|{_ABILITY}))|for (the|a)? (MEET|NUMBER|RANDOM|DIFFICULTY|EASY)|and (ADD #|LOSE #|TIMES|SHARE by|FIND)|or FIND)", range(7)),
    Cue("random result", "amount", 6, rf"{_ROLLED} (for? (EACH|twice) (?!BLOW|WEAPON|CHECK|NUMBER)|[.:;,-] ((on|with|IF) a? (ROLL of)? #|IF (the (ROLL|TABLE|DICE)|HE)|#|(the|a) (TABLE|ROLL|CHECK|MEET)|a #|the BE)|: \$|on a #)", _FEW),
    Cue("table roll", "amount", 8, r"(\^ ROLL @ (\$|TABLE|w #)|\( ROLL @ \)|ROLL \( @|DICE ROLL :? @|# on a? (ROLL of)? @)", _FEW),
    Cue("random result", "amount", 5, rf"(RANDOM|FIND) {_CLAUSE}{{0,12}} ROLL (a|of)? @|@ RANDOM"),
    Cue("random number", "amount", 5, r"(DIFFICULTY( MEET)?|(?<!a) NUMBER( TAKE)?|MEET( MEET)?) ([:=(]|of|BE) @ (?!to|of POSS|(of|in)? (GENERAL|GENERALS|POOL))|[,(] DIFFICULTY @|LAST for? @|MEET of . BE to @"),
    Cue("random number", "amount", 18, r"(the|POSS) w? (MEET|NUMBER) (of .)? by @|ADD @ to the? (MEET|NUMBER)"),
    Cue("random difficulty", "amount", 5, r"a @ DIFFICULTY (?!BONUS|PENALTY|RAISE)"),
    Cue("random difficulty", "amount", 5, r"EASY [#:(|]* @|ROLL @ (for|as|to .) (the|a) .? DIFFICULTY"),

    Cue("skill dice", "budget", 10, r"@ (of|in|for|worth|POSS|the|BONUS|EXTRA|START|w|left){0,5} POOL|POOL ([(:]|of|BE) only? @|@ GENERAL (RANGE|CHECK)"),
    Cue("skill dice", "budget", 6, r"@ left? HIGHER? (for|on|among|between|of|in) (the|POSS|START|w|#)* GENERALS (?!. . DAMAGE)"),
    Cue("shared out", "budget", 6, rf"SHARE (POSS|the|w|START)* {_SOME} @ (?!in (both|the)? (STAT|STRENGTH|GENERAL \.)|(in|into|to|of) the? SHIELDS)|@ (\( no more \))? (CAN BE|to BE|to|for) SHARE"),
    Cue("shared out", "budget", 5, r"(ADD|SHARE) no? (more than|up to) @ (to|in|into|on) (any|a|one)|SHARE @ into (?!SHIELDS)|@ left (?!in SHIELDS)|START @|@ for EACH # SHARE|for EACH @ (HE )?SHARE"),
    Cue("at creation", "budget", 6, rf"(EXTRA|ADD|GIVE|LOSE) the? @ {_CLAUSE}{{0,12}} (POOL|SIZE START|(CAN|to) BE SHARE|among)|START {_CLAUSE}{{0,12}} GIVE a? EXTRA? @"),
    Cue("a whole character", "budget", 11, "@", range(16, 1000)),

    Cue("penalty", "loss", 10, rf"@ ((?!GENERALS) {_NAME}){{0,2}} PENALTY (?!:)"),
    Cue("bonus", "gain", 10, rf"@ ((?!GENERALS) {_NAME}){{0,2}} (BONUS (?!:|DICE|POOL)|RAISE (in|to))"),
    Cue("penalty of", "loss", 15, rf"PENALTY ((to|on|for) {_NAME}{{1,5}})? (of|BE) {_SOME} @"),
    Cue("bonus of", "gain", 15, rf"(BONUS|RAISE) ((to|on|for) (the|all)? {_NAME}{{1,5}})? (of|BE) {_SOME} @"),
    Cue("lowered by", "loss", 9, rf"(LOWER|down) ((?!RAISE) {_CLAUSE})* by {_SOME} @"),
    Cue("raised by", "gain", 9, rf"(RAISE|up) ((?!LOWER) {_CLAUSE})* by {_SOME} @"),
    Cue("dice taken", "loss", 10, r"LOSE (DICE|the TABLE) [^@.]* @"),
    Cue("loses", "loss", 8, rf"(LOSE|GIVE up|w off) {_SOME} @"),
    Cue("adds", "gain", 8, rf"ADD {_SOME} @ (?!in the? {_ABILITY}|(to|in) any (one|w) GENERAL)", range(5)),
    Cue("adds", "gain", 6, rf"ADD {_SOME} @ (?!in)", range(5, 18)),
    Cue("named change", "gain", 8, rf"(BONUS|EXTRA|RAISE|ADD) (to|in|on|of)? the? {_NAME}{{0,3}}: @"),
    Cue("named change", "loss", 8, rf"(PENALTY|LOWER|LOSE) (to|in|on|of)? the? {_NAME}{{0,3}}: @"),
    Cue("rolled and added", "gain", 7, rf"ROLL (the|a)? @ {_CLAUSE}{{0,6}} ADD (HE|the .?) (to|\.)|COUNT {_CLAUSE}{{0,5}} ROLL @|ROLL @ for (the|EACH|POSS) (COUNT|DEVICE|SHIELDS|COVER|ARMOUR|BONUS)"),
    Cue("extra", "gain", 5, r"EXTRA @ (?!ws|FOLK)"),
    Cue("more", "gain", 9, r"@ of? (more|EXTRA|(BE|CAN BE)? ADD (to|on)|(or more)? HIGHER (?!a|w \$|GENERAL w))"),
    Cue("less", "loss", 8, rf"@ (or more)? (LESS|LOWER (?!POSS|the)|off|down (?!to)|(BE|CAN BE) LOSE|from (POSS|all|{_ABILITY}|the {_NAME}{{0,2}} ({_ABILITY}|ROLL|DAMAGE|DIFFICULTY|CODE|DEVICE|CHECK)))"),
    Cue("added to Strength", "gain", 18, r"@ (\+|ADD) (POSS|the)? STRENGTH (?!of|#|:|\( #)"),
    Cue("changed", "gain", 6, rf"RAISE (the|a|all)? {_NAME}{{0,4}} {_SOME} @", _FEW),
    Cue("changed", "loss", 6, rf"LOWER (the|a|all)? {_NAME}{{0,4}} {_SOME} @", _FEW),
    Cue("joins a difficulty", "gain", 8, rf"@ to (?!GIVE|FIND|w a) {_CLAUSE}{{0,4}} DIFFICULTY"),
    Cue("joins a roll", "gain", 5, rf"@ (to|on) (?!any one) {_OWNER} {_CLAUSE}{{0,5}} (ROLL|CHECK|GENERAL|GENERALS|WEAPON|WEAPONS)", range(5)),
    Cue("given", "gain", 4, rf"(GIVE|worth) .{{0,2}} {_SOME} @ (to|on|VS|IF) (?!#)", _FEW),
    Cue("protection", "gain", 6, r"@ worth? of? (w|TYPE)? (ARMOUR (?!SKILL)|COVER)|@ (to|VS) TYPE"),
    Cue("protection", "bonus", 8, r"ARMOUR [^@.]{0,5} @ TYPE (?!DAMAGE)"),
    Cue("device", "bonus", 11, r"@ (DEVICE|SHIELDS) (?![:#]|DAMAGE)"),
    Cue("device", "gain", 6, r"@ (worth|left)? (of|in|into) (POSS|the)? w? (DEVICE|SHIELDS) (?![:#]|GENERAL)"),

    Cue("in lieu of skill", "level", 16, rf"@ \(? w? (in lieu|in SHARE|instead) of {_CLAUSE}{{0,3}} (GENERAL|SKILL)"),
    Cue("damage", "level", 9, rf"(?<!EXTRA) @ {_HARM} (?!: #|BONUS|PENALTY|GENERAL|WEAPON|WEAPONS|ws (?!BE))"),
    Cue("harm done", "level", 6, r"(HARM|(RESIST|WEAPON|WEAPONS|DAMAGE|w) HE? (for|at|with) (?= @ [.,;$])) (only|a|up to)? @"),
    Cue("harm taken", "level", 4, r"TAKE (only|a)? @ ([.,;$]|EACH|from (the|a|EACH) (BLOW|HAZARD|w|LOWER))"),
    Cue("harm done", "level", 4, r"(a|the) @ w? (BLOW|HAZARD|WEAPON|WEAPONS)|(BLOW|HAZARD) (at|of|BE|for|\() @|POSS @ (WEAPON|WEAPONS)"),
    Cue("rolled", "level", 6, r"(ROLL|RESIST|use|HAVE) (only|with|at)? @ (to (RESIST|SKILL|WEAPON|ADD|FIND the? DAMAGE)|VS|IF|for (DAMAGE|SKILL|EACH (BLOW|WEAPON|CHECK)|\( a \)|POSS)|EACH NUMBER|instead)"),
    Cue("rolled", "level", 5, r"ROLL (only|a)? @", _MANY),
    Cue("rolled", "level", 5, rf"ROLL only? @ (?!to FIND (which|what|the w)) {_CLAUSE}* (DAMAGE (?!TABLE)|STAT|STRENGTH|BODY|SKILL)|ROLL @ \. IF {_CLAUSE}* (STAT|STRENGTH|BODY|SKILL)", range(2, 18)),
    Cue("a total", "level", 5, rf"(STAT|STRENGTH|BODY|SKILL|GENERAL) (ADD|and|\+) {_NAME}{{1,4}} (BE|GIVE|CHECK BE) @", range(4, 18)),
    Cue("a total", "level", 4, r"(for a|the|POSS) w? CHECK (of|BE|to) @|instead of @|(RESIST|WEAPON|SKILL) .? (at|with) @", range(3, 12)),
    Cue("rolled", "level", 4, r"(only (GIVE to)? ROLL|ROLL only|GIVE to ROLL|ROLL (POSS|the . POSS)) @"),
    Cue("a skill", "level", 6, rf"@ ((or (more|HIGHER))? (in|for(?= (all|EACH|any))) ( ({_OWNER}|of|LIMIT|w))*)? (STAT|STRENGTH|SKILL|EITHER|GENERAL|ALL|BODY) (?![:#]|BONUS|PENALTY|DICE)", names_skill=True),
    Cue("a skill", "level", 4, rf"@ (in|for) ({_OWNER})+{_NAME}{{0,3}} GENERALS|use @ (for|as)", names_skill=True),
    Cue("limit", "topic", 5, r"(LIMIT DAMAGE? (of|BE|to|at|:)?|(more|LESS|HIGHER|LOWER) than|HIGHER|LESS|RAISE (?=@ [.,;$])) @ (?!HIGHER|LESS|LOWER|more)"),
    Cue("limit", "topic", 6, r"@ (or (more|LESS|HIGHER|LOWER)|LIMIT) (?!. than|HIGHER|LESS)"),
    Cue("set to", "topic", 7, rf"(LOWER|RAISE|up|down|BE|from) {_CLAUSE}* ((?<!up) to|from) (only|a)? @|(?<!LOSE) from @|between (# and)? @"),
    Cue("stated", "topic", 4, r"(BE|START|HAVE|RESIST|ROLL) only? at only? @|(HAVE|(?<!there) BE) only? @ (?!to|of|down|up|ws|HIGHER|LESS|LOWER|more)|CODE (of|BE|at)? @|POSS @"),
    Cue("weapon's details", "level", 6, r"# / # / # UNIT?[,;] @|@ .?[,;] (RANGE|BLOW|# #?/ #)|@ [,(]? SIZE SCALE (?!SHIELDS|BONUS)"),
)
# fmt: on
