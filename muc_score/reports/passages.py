"""Finding fills in the text of a message."""

import re
from collections.abc import Iterable, Iterator

from muc_score.errors import plain

_WORD = re.compile(r"[^\W_]+")
_CONTEXT = 160


class Passages:
    """A text whose phrases are found whatever their case, spacing and punctuation."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._spans = [found.span() for found in _WORD.finditer(text)]
        self._words = [text[start:end].upper() for start, end in self._spans]
        self._positions: dict[str, list[int]] = {}
        for position, word in enumerate(self._words):
            self._positions.setdefault(word, []).append(position)

    def find(self, phrase: str) -> Iterator[tuple[int, int]]:
        words = _WORD.findall(phrase.upper())
        for first in self._positions.get(words[0], ()) if words else ():
            if self._words[first : first + len(words)] == words:
                yield self._spans[first][0], self._spans[first + len(words) - 1][1]

    def around(self, phrases: Iterable[str]) -> str:
        """The passage around the first of some phrases that is there, or else the opening."""
        start, end = next((span for phrase in phrases for span in self.find(phrase)), (0, 0))
        if not end:
            return plain(self.text[: 2 * _CONTEXT]) + " ..."
        before, after = self.text[max(0, start - _CONTEXT) : start], self.text[end : end + _CONTEXT]
        return plain(f"... {before}>>{self.text[start:end]}<<{after} ...")
