"""Finding fills in the text of a message, whatever their case, spacing and punctuation."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property

from muc_score.core.errors import plain
from muc_score.core.forms import DAY, TIME
from muc_score.core.nodes import Fill
from muc_score.values.groups import default_form
from muc_score.values.kinds import amount_of
from muc_score.values.spelling import amount_in, without_spare_marks

# Chinese, Japanese and Thai have no spaces, so there each character counts as a word.
_UNSPACED = "\u0e00-\u0e7f\u3041-\u9fff"
_WORD = re.compile(rf"\d+|[^\W\d_{_UNSPACED}]+|[{_UNSPACED}]")
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_CONTEXT = 160


class Passages:
    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def _words(self) -> str:
        return _spaced(self.text)

    @cached_property
    def _figures(self) -> set[Decimal]:
        amounts = (amount_in(without_spare_marks(one)) for one in set(_FIGURE.findall(self.text)))
        return {one.value for one in amounts if one}

    def has(self, fill: Fill) -> bool | None:
        """None for a date or a flag that is not there, as a text may put those in other words."""
        answers = set(map(self._has, fill.values))
        return True if True in answers else None if None in answers else False

    def _has(self, value: str) -> bool | None:
        if _spaced(value) in self._words and not value[-1:].isdigit():
            return True
        form = default_form(value)
        if form and (amount := amount_of(form)):
            return abs(amount.value) in self._figures
        if _spaced(value) in self._words:
            return True
        return None if form[:1] in (DAY, TIME) or form in ("true", "false") else False

    def around(self, phrases: Iterable[str]) -> str:
        """The passage around the first of some phrases that is there, or else the opening."""
        for words in filter(None, map(_WORD.findall, phrases)):
            pattern = r"[\W_]*".join(map(re.escape, words))
            if found := re.search(rf"(?<![^\W_]){pattern}(?![^\W_])", self.text, re.IGNORECASE):
                start, end = found.span()
                before = self.text[max(0, start - _CONTEXT) : start]
                return plain(f"... {before}>>{found[0]}<<{self.text[end : end + _CONTEXT]} ...")
        return plain(self.text[: 2 * _CONTEXT]) + " ..."


def _spaced(text: str) -> str:
    return f" {' '.join(_WORD.findall(unicodedata.normalize('NFKC', text).casefold()))} "
