"""The rules that decide whether the order of a list of plain values counts.

A blood pressure of ``[70, 120]`` is not ``[120, 70]``, but two keywords may come in any order.
"""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from muc_score.core.forms import DAY, TIME
from muc_score.formats.words import among, words_of
from muc_score.nested.planning.decisions import Conclusion, Decision
from muc_score.values.kinds import Auto

TOKENS = ("tokens", "words")

_FEWEST_TUPLES = 5
_SHARE_OF_ONE_LENGTH = 0.8
_LONGEST_SHORT_LIST = 4


def is_date(text: str) -> bool:
    return len(text) < 80 and any(map(str.isdigit, text)) and Auto().form(text)[:1] in (DAY, TIME)


def is_named_for_tags(name: str) -> bool:
    return words_of(name)[-1:] == ("tags",)


def fields_beside_tokens(pairs: Iterable[tuple[Any, Any]]) -> set[str]:
    """Return the fields whose lists are always as long as their record's list of tokens.

    Each pair is a record and its answer. The tokens may be in either.
    """
    verdicts: dict[str, bool] = {}
    for record, answer in pairs:
        if type(answer) is not dict:
            continue
        fields = record | answer if type(record) is dict else answer
        tokens = next((fields[name] for name in TOKENS if type(fields.get(name)) is list), None)
        if not tokens:
            continue
        for name, value in answer.items():
            if type(value) is list and not among([name], TOKENS):
                verdicts[name] = verdicts.get(name, True) and len(value) == len(tokens)
    return {name for name, is_as_long in verdicts.items() if is_as_long}


def order_of(
    path: str, lists: list[list[Any]], *, is_beside_tokens: bool, may_be_dates: bool
) -> Decision | None:
    """Return how the gold's lists in a field are compared, or None if that is in any order."""
    if any(type(item) in (dict, list) for items in lists for item in items):
        return None
    if is_beside_tokens:
        return Decision(path, Conclusion.BY_POSITION, "they are as long as their lists of tokens")
    repeating = (len(set(items)) < len(items) for items in lists)
    if is_named_for_tags(path) and 2 * sum(repeating) > len(lists):
        return Decision(path, Conclusion.BY_POSITION, "they are tags, and most lists repeat one")
    if not all(_is_a_measure(item, may_be_dates) for items in lists for item in items):
        return None
    length, count = Counter(map(len, lists)).most_common(1)[0]
    evidence = f"{count} of the gold's {len(lists)} lists have {length} numbers, dates or flags"
    if len(lists) >= _FEWEST_TUPLES:
        is_tuple = length > 1 and count >= _SHARE_OF_ONE_LENGTH * len(lists)
        return Decision(path, Conclusion.TUPLE, evidence) if is_tuple else None
    is_short = count == len(lists) and 1 < length <= _LONGEST_SHORT_LIST
    return Decision(path, Conclusion.ORDERED, evidence) if is_short else None


def _is_a_measure(item: Any, may_be_dates: bool) -> bool:
    """Whether an item is a number, a flag, a date, or a blank among those."""
    return (may_be_dates and is_date(item)) if type(item) is str else True
