"""Ways to loosen a text, so that two near misses become one. The word lists are model-labelled."""

import re
import unicodedata
from decimal import MAX_PREC, Context

from muc_score.values.spelling import CURRENCY, amount_in, spelt_number, without_spare_marks

_ALL_DIGITS = Context(prec=MAX_PREC)
_FIGURE = re.compile(r"(?<![\d.,])\d+(?:[.,']\d+| \d{3}(?!\d))*|(?<![\w.,])\.\d+")
_THOUSANDS_WITH_A_STOP = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_CURRENCY_NAMES = (
    "rp rs rm kr zl fr us usd eur gbp jpy cny rmb inr idr chf cad aud nzd hkd sgd sek nok dkk pln "
    "czk rub try brl mxn krw zar aed thb myr php vnd"
).split()
_MARKED = re.compile(
    rf"""(?P<marker> [@#*=:x\u00d7] )? (?P<sign> [-+]? )
    (?P<currency> (?:{"|".join(_CURRENCY_NAMES)}) [.:$]? | [acr]?[{CURRENCY}] )?
    (?P<number> [-+]? \.? \d+ (?:[.,' ]\d+)* )
    (?P<unit> [{CURRENCY}%@*\u00d7] | \u00b0[cfk]? | [^\W\d_]{{1,12}} (?:/[^\W\d_]{{1,6}})? )?""",
    re.VERBOSE,
)
MULTIPLIERS = frozenset(
    f"{word}{ending}"
    for word in "hundred thousand million billion trillion lakh crore dozen".split()
    for ending in ("", "s")
)
# After a number, these make it another number or a time.
SCALES = MULTIPLIERS | frozenset(
    "k m mn mio mil mln b bn t tn rb ribu jt juta \u5343 \u4e07 \u5104 \u4ebf am pm bc bce max min "
    "plus".split()
)
_NO_UNITS = SCALES | frozenset(
    "jan january feb february mar march apr april may jun june jul july aug august sep sept "
    "september oct october nov november dec december".split()
)
# What is kept: numbers with their signs, brackets and inner marks, and a hyphen that ends a word.
_TOKEN = re.compile(
    rf"""\( [^\w()]{{0,2}} \d[\d.,]* \)
    | (?: (?<![\w)]) (?<!\w\ ) -\ ? | (?<![\w)]) - )? (?: [{CURRENCY}]\ ? )? (?: (?<!\w) \. )? \d+
      (?: \W{{1,3}} \d+ )* ['"]?
    | [^\W\d_]+ (?: -(?=[ ,;)]) )? | \S""",
    re.VERBOSE,
)
_ACCENT = re.compile(r"(?<=[a-z\u03b1-\u03c9])[\u0300-\u036f]+")
_STROKES = str.maketrans("\u00f8\u0142\u0111\u0127\u0131", "oldhi")
_ARTICLE = re.compile(r"\A(?:the (?=[^\W_])|an? (?=[^\W\d_]{2}))")
_LONG_WORD = re.compile(r"(?<![^\W_])(?=[a-z]*[aeiou])[a-z]{3,}(?![^\W_])")
_PLURAL = re.compile(r"(?:(?<=[sxzo])|(?<=[cs]h))es?\Z|(?<=[a-z]{2}[^siu])s\Z")
_IRREGULAR = {"men": "man", "women": "woman", "children": "child", "mice": "mouse", "feet": "foot"}


def with_plain_numbers(text: str) -> set[str]:
    """Return one text for each way to read a lone stop before three digits."""

    def plain(figure: str, is_thousands: bool) -> str:
        if is_thousands and _THOUSANDS_WITH_A_STOP.fullmatch(figure):
            return figure.replace(".", "")
        amount = amount_in(without_spare_marks(figure))
        return f"{amount.value.normalize(_ALL_DIGITS):f}" if amount else figure

    texts = {_FIGURE.sub(lambda found: plain(found[0], False), text)}
    if "." in text:
        texts.add(_FIGURE.sub(lambda found: plain(found[0], True), text))
    return texts


def without_units(text: str) -> set[str]:
    """Return a lone number without some of its marker, currency and unit."""
    found = _MARKED.fullmatch(tight := without_spare_marks(text))
    if not found or (found["unit"] in _NO_UNITS and not _is_metric(text)):
        return set()
    marker, sign, currency, number, unit = (part or "" for part in found.groups())
    bare = {
        f"{a}{sign}{b}{number}{c}" for a in {marker, ""} for b in {currency, ""} for c in {unit, ""}
    }
    if unit == "%" and (amount := amount_in(sign + number)):
        # A spreadsheet stores 15% as 0.15.
        bare.add(spelt_number(amount.value / 100))
    return bare - {tight}


def _is_metric(text: str) -> bool:
    return re.fullmatch(r"[-+\d.,]+ (?:m|t|min)", text) is not None


def value_of(text: str) -> str:
    amount = amount_in(text)
    return spelt_number(amount.value) if amount else ""


def tokens_of(text: str) -> list[str]:
    """Return a text's words, its numbers, and the symbols that change a meaning."""
    if text.replace(" ", "").isalpha():
        return text.split()
    return [
        without_spare_marks(found[0])
        for found in _TOKEN.finditer(text)
        if len(found[0]) > 1 or not _is_idle(found, text)
    ]


def _is_idle(mark: re.Match[str], text: str) -> bool:
    is_final_dash = mark[0] == "-" and mark.end() == len(text)
    return not is_final_dash and mark[0] not in "#%" and unicodedata.category(mark[0])[0] == "P"


def without_punctuation(text: str) -> set[str]:
    return {" ".join(tokens_of(text)) or text}


def without_accents(text: str) -> set[str]:
    if text.isascii():
        return {text}
    bare = _ACCENT.sub("", unicodedata.normalize("NFD", text).translate(_STROKES))
    return {unicodedata.normalize("NFC", bare)}


def without_inflection(text: str) -> set[str]:
    return {_LONG_WORD.sub(_stem, _ARTICLE.sub("", text))}


def _stem(found: re.Match[str]) -> str:
    word = _IRREGULAR.get(found[0], found[0])
    if len(word) > 4 and word.endswith(("ies", "ie")):
        return word.removesuffix("s")[:-2] + "y"
    return _PLURAL.sub("", word) if len(word) > 3 else word
