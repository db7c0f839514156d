"""Turning single values into fills, each with the form in which it is compared."""

from collections import defaultdict
from typing import Any

from attrs import evolve

from muc_score.core import limits
from muc_score.core.data import ALTERNATIVES, OPTIONAL
from muc_score.core.errors import InputError, excerpt
from muc_score.core.kind import Value
from muc_score.core.nodes import Fill, Fills
from muc_score.formats.columns import Columns, column_key
from muc_score.nested.planning.overrides import Overrides, blank_key
from muc_score.nested.planning.plan import Leaf
from muc_score.values.kinds import Doubtful, Unquoted, written

# In a field of flags, these words can mean nothing else.
_FLAG_OF_WORD = {"yes": "true", "no": "false"}


class FillMaker:
    """Makes the fills of one gold or prediction. A blank value gives none.

    The gold's fills are stored in their leaf, and a prediction with the same value gets the very
    same object. The engine then sees at once that the two are equal.

    Attributes:
        doubts: A sentence on each date that has two readings. The caller reports and removes them.
        initials: For each slot, the characters that its forms start with.
        has_optional: Whether anything in the gold so far may be left out.
    """

    def __init__(self, overrides: Overrides, columns: Columns, *, is_key: bool) -> None:
        self._blanks = overrides.blanks
        self._locale = overrides.convention
        self._columns = columns
        self._has_conventions = bool(columns or self._locale) and not overrides.exact
        self._is_key = is_key
        self._doubted_slots: set[str] = set()
        self.doubts: list[str] = []
        self.initials: dict[str, set[str]] = defaultdict(set)
        self.has_optional = False

    def of(self, leaf: Leaf, value: Any) -> Fills:
        """Return the fill of a string, a number, a flag or an object of alternatives."""
        if type(value) is str:
            return leaf.known.get(value) or self.of_new_string(leaf, value)
        if type(value) is dict:
            return self._of_alternatives(leaf, value)
        return self.of_unquoted(leaf, value)

    def of_new_string(self, leaf: Leaf, value: str) -> Fills:
        """Return the fill of a string that is not among those which the leaf knows."""
        if not value or (self._blanks and self.is_blank(value)):
            return ()
        form = leaf.kind.form(self._read(leaf, value) if self._has_conventions else value)
        if not form or (leaf.accepted and leaf.is_blank(value)):
            return ()
        if form in _FLAG_OF_WORD and leaf.types == {"boolean"}:
            form = _FLAG_OF_WORD[form]
        values = (value,)
        fills = (Fill(values, values if form == value else (form,)),)
        self.initials[leaf.id].add(form[0])
        if type(form) is Doubtful:
            self._note_doubt(leaf, value)
        elif self._is_key:
            leaf.known[value] = fills
        return fills

    def is_blank(self, value: Value) -> bool:
        """Whether the user has said that a value means "no answer"."""
        return bool(self._blanks) and blank_key(value) in self._blanks

    def _read(self, leaf: Leaf, text: str) -> Value:
        """Return a text as the locale says to read it or, without one, as its column does."""
        if leaf.kind.name not in ("auto", "number", "date"):
            return text
        column = self._columns.get(column_key(leaf.id))
        if self._locale is None:
            return column.read(text) if column else text
        holds_numbers = column is not None and column.holds_numbers
        return evolve(self._locale, holds_numbers=holds_numbers).read(text)

    def of_unquoted(self, leaf: Leaf, value: Value) -> Fills:
        """Return the fill of a number or a flag."""
        if self._blanks and self.is_blank(value):
            return ()
        text = written(value)
        if not (fills := leaf.unquoted.get(text)):
            form = leaf.kind.form(value)
            self.initials[leaf.id].add(form[0])
            fills = (Fill((Unquoted(text),), (form,)),)
            if self._is_key:
                leaf.unquoted[text] = fills
        return fills

    def _note_doubt(self, leaf: Leaf, value: str) -> None:
        """Note a date with two readings: each one in a field of dates, or else the gold's first.

        Where no date is declared, both sides may well spell them alike, so one note will do.
        """
        is_date = leaf.kind.name == "date" or bool(leaf.types & {"date", "date-time"})
        if is_date or (self._is_key and leaf.id not in self._doubted_slots):
            self._doubted_slots.add(leaf.id)
            self.doubts.append(f"{leaf.id}: the date {excerpt(value)} has two readings")

    def _of_alternatives(self, leaf: Leaf, value: dict[str, Any]) -> Fills:
        """Return the one fill of some alternatives. A blank among them makes it optional."""
        options = value[ALTERNATIVES]
        options = options if type(options) is list else [options]
        limits.ALTERNATIVES.check(len(options), about=leaf.id)
        fills_by_option = [self._of_option(leaf, option) for option in options]
        by_form = {fills[0].forms[0]: fills[0].values[0] for fills in fills_by_option if fills}
        optional = self._is_key and (value.get(OPTIONAL) is True or not all(fills_by_option))
        self.has_optional |= optional
        if not by_form:
            return ()
        return (Fill(tuple(by_form.values()), tuple(by_form), optional=optional),)

    def _of_option(self, leaf: Leaf, option: Any) -> Fills:
        if type(option) in (dict, list):
            if self._is_key:
                raise InputError(f"{leaf.id}: each of the {ALTERNATIVES} must be a single value")
            option = str(option)
        return () if option is None else self.of(leaf, option)
