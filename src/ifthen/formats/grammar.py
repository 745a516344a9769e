"""The syntax of the text form. Line breaks and indents carry no meaning."""

import functools
import json
import re
from collections.abc import Collection
from datetime import datetime

from lark import Lark, Token, Tree, UnexpectedInput

from ifthen.formats.phrases import WORD
from ifthen.messages import IfthenError, listing, nearest_name
from ifthen.rules.model import Label
from ifthen.rules.schema import BOOLEANS

_EXAMPLE = 'a rule reads like: if 30 < age <= 40 and home in {rent, "with family"} then refuse'
_KEYWORDS = (
    "predict link column combine base if and then else weight confidence others or of decimal "
    "missing"
)
# What word processors make of quotes and minus signs. Plain strings and comments match first, so
# that they stay as they are. An unclosed quote takes its line, which is then searched only once.
_TYPOGRAPHY = re.compile(
    r'"(?:[^"\\\n]|\\.)*"|#[^\n]*'
    r'|[\u201c-\u201e](?P<double>[^\u201c\u201d"\n]*)[\u201c\u201d"]'
    r"|['\u2018\u2019](?P<single>.*?)['\u2019](?!\w)"
    r"|(?P<minus>[\u2212\u2013])"
    r"""|["'\u2018\u2019\u201c-\u201e].*"""
)
MOST_CHARACTERS = 100_000_000
MOST_DIGITS = 1000

# Keywords are only looked for where one can stand, so a column may be called `weight`.
_GRAMMAR = rf"""
    start: [header] settings [unnamed] block*
    header: _PREDICT TASK [name] [":" outputs]
    outputs: value ("," value)*
    settings: (link | cutoff | column)*
    link: _LINK LINKING
    cutoff: _CUTOFF value ":" NUMBER
    column: _COLUMN name ":" KIND ("," spelling)*
    spelling: _DECIMAL STRING -> decimal
            | _MISSING value -> missing
            | DATE_ORDER -> date_order
            | _EXACT_CASE -> exact_case

    block: [sets] _COMBINE COMBINATION [base] rule* [default]
    sets: _CHOOSE_AMONG set ("," set)*
    unnamed: base rule* | rule+ [default] | default
    base: _BASE _result
    default: _ELSE _result
    rule: _IF conditions _THEN _result
    _result: outcome [_WEIGHT NUMBER] [_CONFIDENCE outcome]
    outcome: answer ["(" PERCENT ")"] -> shares
           | answer "(" PERCENT ";" answer PERCENT ("," answer PERCENT)* ")" -> shares
           | answer ":" NUMBER ("," answer ":" NUMBER)* -> points
           | value PERCENT ("," value PERCENT)* -> points
           | "(" ")" -> points
    ?answer: value | set
    set: "{{" (member ("," member)*)? [";" _OTHERS PERCENT] "}}"
    member: value [PERCENT]

    conditions: condition (_AND condition)*
    ?condition: test | _AT_LEAST NUMBER _OF "(" test ("," test)* ")" -> at_least
    ?test: plain | "(" plain _OR _MISSING ")" -> or_missing
    plain: name SIGN value -> comparison
         | (NUMBER | DATE) SIGN name SIGN (NUMBER | DATE) -> between
         | name MEMBERSHIP "{{" value ("," value)* "}}" -> membership
         | name PRESENCE -> presence
    ?name: WORD | STRING
    ?value: WORD | STRING | NUMBER | DATE

    TASK: /(class|labels|number|action|anomaly)\b/i
    LINKING: /(none|softmax|logistic|calibrated)\b/i
    KIND: /(number|category|boolean|date)\b/i
    COMBINATION: /(first|vote|add)\b/i
    DATE_ORDER: /(day|month)\s+first\b/i
    MEMBERSHIP: /(not\s+)?in\b/i
    PRESENCE: /is\s+(missing|known|not\s+missing)\b/i
    _CUTOFF: /cut-off\b/i
    _CHOOSE_AMONG: /choose\s+among\b/i
    _EXACT_CASE: /exact\s+case\b/i
    _AT_LEAST.2: /at\s+least\b/i
    SIGN: /<=|>=|!=|<>|==|[<>=≤≥≠]/
    DATE.3: /\d{{4}}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?)?/
    PERCENT.2: /\d+(\.\d+)?%/
    NUMBER: /[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?/
    STRING: /"([^"\\\n]|\\.)*"/
    WORD.-1: /{WORD}/
    %ignore /\s+|#[^\n]*/
""" + "".join(f"\n_{word.upper()}: /{word}(?![\\w.-])/i" for word in _KEYWORDS.split())


@functools.cache
def _parser() -> Lark:
    checks = dict.fromkeys(("NUMBER", "PERCENT"), _short) | {"STRING": _readable}
    return Lark(_GRAMMAR, parser="lalr", propagate_positions=True, lexer_callbacks=checks)


def _short(number: Token) -> Token:
    if len(number) > MOST_DIGITS:
        raise IfthenError(f"Line {number.line}: a number may have up to {MOST_DIGITS:,} digits.")
    return number


def _readable(string: Token) -> Token:
    try:
        # Half of a surrogate pair passes as JSON, but can be neither printed nor saved.
        name_of(string).encode()
    except ValueError:
        raise IfthenError(
            f"Line {string.line}: {listing([string[1:-1]])} has an escape that stands for no "
            "character; write a backslash as two."
        ) from None
    return string


def syntax_tree(text: str) -> Tree[Token]:
    if len(text) > MOST_CHARACTERS:
        raise IfthenError(f"Rule text may have up to {MOST_CHARACTERS:,} characters.")
    text = _TYPOGRAPHY.sub(_plain, re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")))
    try:
        return _parser().parse(text)
    except UnexpectedInput as error:
        if getattr(getattr(error, "token", None), "type", "") == "$END":
            raise IfthenError(f"Line {error.line}: the rules end too early.") from error
        found = text[error.pos_in_stream :].partition("\n")[0][:30]
        hint = _hint(found, getattr(error, "expected", None) or getattr(error, "allowed", ()))
        raise IfthenError(f"Line {error.line}: cannot make sense of {found!r}; {hint}") from error


def _plain(found: re.Match[str]) -> str:
    if found.lastgroup in ("double", "single"):
        return json.dumps(found[found.lastgroup], ensure_ascii=False)
    return "-" if found["minus"] else found[0]


def _hint(found: str, expected: Collection[str]) -> str:
    first = "".join(found.split()[:1])
    if first.lower() in ("base", "if", "else") and "$END" in expected:
        return "a block has its 'base' before its rules, and one 'else' after them."
    keywords = [word for word in _KEYWORDS.split() if f"_{word.upper()}" in expected]
    nearest = nearest_name(first, keywords)
    return f"did you mean {nearest!r}?" if nearest and nearest != first.lower() else _EXAMPLE


def name_of(token: Token) -> str:
    return str(json.loads(token, strict=False) if token.type == "STRING" else token)


def value_of(token: Token) -> Label | datetime:
    if token.type == "DATE":
        return datetime.fromisoformat(token)
    if token.type == "NUMBER":
        return int(token) if token.lstrip("+-").isdigit() else float(token)
    if token.type == "WORD" and token.lower() in BOOLEANS:
        return token.lower() == "true"
    return name_of(token)
