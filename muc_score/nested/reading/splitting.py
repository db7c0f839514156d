"""Cutting a file of a user's schema into records, one for each document."""

from collections.abc import Callable, Collection
from decimal import Decimal
from itertools import chain
from typing import Any

from attrs import frozen

from muc_score.formats.answers import Options, reply_in
from muc_score.formats.completions import AnswerShape, holds_json
from muc_score.formats.json_file import Record
from muc_score.formats.replies import envelope_of, role_of
from muc_score.formats.words import IDS, TEXTS, UNIQUE_IDS, among, is_wrapper
from muc_score.nested.reading.evidence import is_mapping_of_ids
from muc_score.nested.reading.layout import Expected, Layout
from muc_score.nested.reading.survey import Survey

# A decimal in memory keeps its trailing zeros, which a float would lose.
KEPT_TYPES = (Decimal,)


@frozen
class NestedFormat:
    """What the one reader in ``formats/answers.py`` needs to know about a user's own records.

    ``layout_of`` is ``gold_layout`` or ``prediction_layout``.
    """

    options: Options
    expected: Expected
    layout_of: Callable[[Survey], Layout]
    keep = KEPT_TYPES

    @property
    def shape(self) -> AnswerShape:
        return self.expected.shape

    def survey(self, records: list[Record], index: str | None) -> Layout:
        """Look at all the records of a file, and return their layout."""
        return self.layout_of(Survey(records, index, self.options, self.expected))

    def split(self, values: list[Record]) -> list[Record]:
        """Return the records among the values at the top of a file.

        They are the file's lines, the items of its list, or the entries of its mapping of ids.
        """
        first = values[0]
        if len(values) > 1 or first.fault:
            records, is_list = values, True
        elif first.name is None and (first.is_list or self._maps_ids_to_records(first)):
            records, is_list = first.members(), first.is_list
        else:
            records, is_list = values, False
        for record in records:
            record.open()
        items = [record.value for record in records]
        if is_list and not any(record.fault for record in records) and self._are_one_answer(items):
            return [Record(items, first.file, first.line)]
        return records

    def _are_one_answer(self, items: list[Any]) -> bool:
        """Whether a list at the top of a file is one document's chat or answer, and not many."""
        if self.options.side != "key" and envelope_of(items, self.shape.own_paths):
            return any(role_of(turn) != "assistant" for turn in items)
        item_fields = self.expected.item_fields
        if item_fields is None:
            return False
        if self.expected.has_rows:
            return all(type(row) is list and list not in map(type, row) for row in items)
        if not item_fields:
            return not any(type(item) in (dict, list) or holds_json(item) for item in items)
        return self._are_items(items, item_fields)

    def _are_items(self, items: list[Any], item_fields: Collection[str]) -> bool:
        """Whether some objects are the items of one answer. Records would have ids or wrappers."""
        if not all(type(item) is dict and not envelope_of(item, item_fields) for item in items):
            return False
        names = set(chain.from_iterable(items))
        others = names.difference(item_fields)
        if among(others, IDS) or self.options.id_field in others or any(map(is_wrapper, others)):
            return False
        return others != names or not names or self.options.side != "key"

    def _maps_ids_to_records(self, lone: Record) -> bool:
        """Whether an object that is a whole file maps ids to records, and is not itself one."""
        expected = self.expected
        if not lone.is_object or reply_in(lone, self.options, self.shape.own_paths):
            return False
        names = list(lone.fields())
        if any(name in expected.gold_ids and name not in expected.fields for name in names):
            return True
        if expected.is_one_object or self._are_fields_of_a_record(names):
            return False
        return self.options.side != "key" or is_mapping_of_ids(lone.decoded(lone.value))

    def _are_fields_of_a_record(self, names: list[str]) -> bool:
        chosen = (self.options.id_field, self.options.field)
        return bool(
            among(names, [*IDS, *UNIQUE_IDS, *TEXTS])
            or any(path and path.partition(".")[0] in names for path in chosen)
            or any(name in self.expected.fields or is_wrapper(name) for name in names)
        )
