"""The one search for a value in a document's text, whatever its case, spacing and punctuation."""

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
from muc_score.values.spelling import UNSPACED_SCRIPTS, amount_in, without_spare_marks

# In a script that has no spaces, each character counts as a word.
_WORD = re.compile(rf"\d+|[^\W\d_{UNSPACED_SCRIPTS}]+|(?=\w)[{UNSPACED_SCRIPTS}]")
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_CHARACTERS_OF_CONTEXT = 160


class Passages:
    """A document's text, in which values are looked for as whole words or as numbers."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def _words(self) -> str:
        return _spaced_words(self.text)

    @cached_property
    def _numbers(self) -> set[Decimal]:
        figures = set(_FIGURE.findall(self.text))
        amounts = (amount_in(without_spare_marks(figure)) for figure in figures)
        return {amount.value for amount in amounts if amount}

    def has(self, fill: Fill) -> bool | None:
        """Whether the text has any of a fill's alternatives. None means that it can't be told."""
        answers = set(map(self.has_value, fill.values))
        if True in answers:
            return True
        return None if None in answers else False

    def has_value(self, value: str) -> bool | None:
        """Whether the text has a value. A number is found by its size, so 12.5 is in "$12.50".

        The result is None for a date or flag that isn't found, as a text may use other words.
        """
        has_words = _spaced_words(value) in self._words
        if has_words and not value[-1:].isdigit():
            return True
        form = default_form(value)
        if form and (amount := amount_of(form)):
            return abs(amount.value) in self._numbers
        if has_words:
            return True
        return None if form[:1] in (DAY, TIME) or form in ("true", "false") else False

    def around(self, phrases: Iterable[str]) -> str:
        """Return the passage round the first of some phrases that is there, or else the opening."""
        for words in filter(None, map(_WORD.findall, phrases)):
            pattern = r"[\W_]*".join(map(re.escape, words))
            if found := re.search(rf"(?<![^\W_]){pattern}(?![^\W_])", self.text, re.IGNORECASE):
                start, end = found.span()
                before = self.text[max(0, start - _CHARACTERS_OF_CONTEXT) : start]
                after = self.text[end : end + _CHARACTERS_OF_CONTEXT]
                return plain(f"... {before}>>{found[0]}<<{after} ...")
        return plain(self.text[: 2 * _CHARACTERS_OF_CONTEXT]) + " ..."


def _spaced_words(text: str) -> str:
    """Return a text's words in lower case, with one space before and after each."""
    return f" {' '.join(_WORD.findall(unicodedata.normalize('NFKC', text).casefold()))} "
