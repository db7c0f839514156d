"""Telling a further fill from prose, when a line of a flat file has no label."""

import re

from muc_score.muc4.templates.notation import parse_fill
from muc_score.muc4.templates.slots import SLOTS

_LAST_SLOT = list(SLOTS)[-1]
_QUOTED = re.compile(r"""\??\ ?["']""")
# A remark, a heading, or several words that end as a sentence does and not as in "S.A." or "JR."
_SENTENCE = re.compile(r"(?:\#|//|\*\*|NOTE:).*|.*(?:[!?:]|\ .*\w{4}\.)", re.IGNORECASE)
_MOST_WORDS_IN_A_FILL_BY_SIGHT = 2


class Spacing:
    """Follows the indents and gaps of the template being read."""

    def __init__(self) -> None:
        self._slot_line = ""
        self._last_line = 0
        self._has_gaps = False
        self._in_prose = False

    def start_slot(self, raw: str, line: int, is_first: bool) -> None:
        self._has_gaps = not is_first and line > self._last_line + 1
        self._slot_line, self._last_line, self._in_prose = raw, line, False

    def is_prose(self, slot: str, text: str, raw: str, line: int) -> bool:
        """Whether a line without a label is prose.

        Once prose has begun, it runs to the next label.
        """
        follows_gap = line > self._last_line + 1 and not self._has_gaps
        self._last_line = line
        if not self._in_prose and (follows_gap or _indent(raw) <= _indent(self._slot_line)):
            self._in_prose = self._reads_as_prose(slot, text, follows_gap and not _indent(raw))
        return self._in_prose

    def _reads_as_prose(self, slot: str, text: str, stands_apart: bool) -> bool:
        """Whether some text is more like a sentence than like a fill of this slot."""
        kind = SLOTS[slot].kind
        if kind == "string":
            if _QUOTED.match(text):
                return False
            is_wordy = len(text.split()) > _MOST_WORDS_IN_A_FILL_BY_SIGHT
            stands_apart |= is_wordy and '"' in self._slot_line and not text.isupper()
        elif kind == "location" or SLOTS[slot].field == "nation":
            if ":" in text and text.endswith((")", '"')):
                return False
        elif not parse_fill(slot, text)[1]:
            return False
        return stands_apart or slot == _LAST_SLOT or bool(_SENTENCE.fullmatch(text))


def _indent(raw: str) -> int:
    return len(raw[: len(raw) - len(raw.lstrip())].expandtabs())
