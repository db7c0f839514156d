"""What a person or a language model would naturally write, in the notation of MUC-4."""

import calendar
import re

from muc_score.muc4.templates.dates import MONTH, MONTHS

# No real key has any of these as a fill.
BLANK_WORDS = frozenset({"N/A", "UNKNOWN", "NONE", "NULL"})

_COUNTING = """ONE TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN ELEVEN TWELVE THIRTEEN FOURTEEN
    FIFTEEN SIXTEEN SEVENTEEN EIGHTEEN NINETEEN""".split()
_TENS = "TWENTY THIRTY FORTY FIFTY SIXTY SEVENTY EIGHTY NINETY".split()
NUMBER_WORDS = {word: str(n) for n, word in enumerate(_COUNTING, start=1)} | {
    word: str(10 * n) for n, word in enumerate(_TENS, start=2)
}
_SPELT_NUMBER = re.compile(
    rf"\b(?:({'|'.join(_TENS)})[ -]({'|'.join(_COUNTING[:9])})|({'|'.join(NUMBER_WORDS)}))\b"
)
_NUMBER_SHAPES = {
    r"(?:AT LEAST|>=|\u2265) ?(#)|(#) ?(?:\+|OR MORE)": "{}-",
    r"(?:AT MOST|UP TO) (#)": "-{}",
    r"(?:ABOUT|AROUND|APPROXIMATELY|APPROX\.?|ROUGHLY|SOME|NEARLY|ALMOST) (#)": "~{}",
    r"BETWEEN (#) AND (#)|(#) TO (#)": "{}-{}",
    r"SEVERAL|MANY|MULTIPLE|NUMEROUS|SOME|(?:A )?FEW|DOZENS|HUNDREDS": "PLURAL",
}

# The synonyms of the task's own list of nations, and the usual short names of those on it.
_NATIONS = {
    spelling.replace(" ", ""): nation
    for nation, spellings in {
        "UNITED STATES": "USA, US, AMERICA, UNITED STATES OF AMERICA",
        "USSR": "SOVIET UNION, USSR",
        "UNITED KINGDOM": "UK, BRITAIN, GREAT BRITAIN",
        "WEST GERMANY": "FRG",
        "EAST GERMANY": "GDR",
        "PEOPLES REP OF CHINA": "PRC, CHINA, PEOPLE'S REPUBLIC OF CHINA",
        "REPUBLIC OF CHINA": "ROC, TAIWAN",
        "REPUBLIC OF KOREA": "KOREA, SOUTH KOREA",
        "DEMOCRATIC PEOPLES REP OF KOREA": "NORTH KOREA",
        "REPUBLIC OF SOUTH AFRICA": "SOUTH AFRICA",
    }.items()
    for spelling in spellings.split(", ")
}
_COUNTRIES_OF_THE_TASK = frozenset(
    "ARGENTINA, BOLIVIA, CHILE, COLOMBIA, ECUADOR, EL SALVADOR, GUATEMALA, HONDURAS, PERU".split(
        ", "
    )
)

_WHOLE_MONTH = re.compile(
    rf"(?:IN )?(?:(?P<name>{MONTH})\.?,? (?P<year>\d{{4}})"
    r"|(?P<iso>\d{4})-(?P<number>0[1-9]|1[0-2]))"
)
_DAYS_OF_A_MONTH = re.compile(rf"(\d\d?) ?(?:-|TO) ?(\d\d?) ((?:{MONTH})\.?,? \d{{2,4}})")
_MONTH_THEN_DAYS = re.compile(rf"((?:{MONTH})\.?) (\d\d?) ?(?:-|TO) ?(\d\d?),? (\d{{4}})")
_DATE_SHAPES = {
    r"(?:ON OR BEFORE|BEFORE|BY|UNTIL|NO LATER THAN) (.+)": r"- \1",
    r"(?:ON OR AFTER|AFTER|SINCE) (.+)": r"\1 -",
    r"BETWEEN (.+?) AND (.+)": r"\1 - \2",
    r"(?:ON|FROM) (.+)": r"\1",
}


def natural_number(text: str) -> str:
    """Return a number in MUC-4's notation, such as ``4-`` for ``AT LEAST FOUR``."""
    text = _SPELT_NUMBER.sub(
        lambda found: str(sum(int(NUMBER_WORDS[w]) for w in found.groups() if w)), text
    )
    for pattern, shape in _NUMBER_SHAPES.items():
        if found := re.fullmatch(pattern.replace("#", r"\d[\d,]*"), text):
            return shape.format(*filter(None, found.groups()))
    return text


def natural_date(text: str) -> str:
    """Return a date in MUC-4's notation: a range for ``NOVEMBER 1988`` or ``BEFORE 2 NOV 89``."""
    if found := _WHOLE_MONTH.fullmatch(text):
        year = int(found["year"] or found["iso"])
        month = int(found["number"] or MONTHS.index(found["name"][:3]) + 1)
        last = calendar.monthrange(year or 1, month)[1]
        return f"{year:04}-{month}-1 - {year:04}-{month}-{last}"
    if found := _DAYS_OF_A_MONTH.fullmatch(text):
        return found.expand(r"\1 \3 - \2 \3")
    if found := _MONTH_THEN_DAYS.fullmatch(text):
        return found.expand(r"\2 \1 \4 - \3 \1 \4")
    for pattern, shape in _DATE_SHAPES.items():
        if found := re.fullmatch(pattern, text):
            return found.expand(shape)
    return text


def natural_nation(text: str) -> str:
    return _NATIONS.get(text.removeprefix("THE ").replace(".", "").replace(" ", ""), text)


def natural_location(text: str) -> str:
    """Return a location in MUC-4's notation, such as ``PERU: LIMA`` for ``LIMA, PERU``."""
    country, colon, rest = text.partition(":")
    if colon or "," not in re.sub(r"\([^()]*\)", "", text) or "/" in text:
        return natural_nation(country.strip()) + colon + rest
    places = [place.strip() for place in text.split(",")]
    if places[0] not in _COUNTRIES_OF_THE_TASK or places[-1] in _COUNTRIES_OF_THE_TASK:
        places.reverse()
    return ": ".join([natural_nation(places[0]), *places[1:]])
