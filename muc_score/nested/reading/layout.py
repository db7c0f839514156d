"""Where the records of a user's schema keep their ids, answers and texts. Only this guesses.

A name may raise a question. Only evidence, or the user, answers it.
"""

from collections.abc import Collection, Mapping
from decimal import Decimal
from itertools import chain
from typing import Any

from attrs import Factory, frozen

from muc_score.core.data import is_blank
from muc_score.core.errors import InputError, excerpt, listed, question
from muc_score.formats.answers import (
    ABSENT,
    ANY_DATA,
    WHOLE,
    Answer,
    AnyData,
    Options,
    at_path,
    id_in,
    part_of,
    reply_in,
)
from muc_score.formats.completions import Shape, UnreadableError, holds_json
from muc_score.formats.json_file import Record, field_key
from muc_score.formats.replies import envelope_of, role_of
from muc_score.formats.words import (
    BESIDE_CHATS,
    IDS,
    LIKELY_SIDES,
    ORDINARY,
    TEXTS,
    UNIQUE_IDS,
    among,
    is_wrapper,
    side_of,
    stem_of,
)
from muc_score.nested.reading.evidence import as_text, is_mapping_of_ids, is_text, quotes_any

NO_ID, NO_TEXT = '--id-field ""', '--text-field ""'


@frozen(kw_only=True)
class Expected:
    """What the schema, or the key and its layout, say about a source that is yet to be read.

    ``fields`` are a record's own. If a list may be one message, ``item_fields`` are those of its
    objects, and it ``has_rows`` if it holds lists.
    """

    fields: Collection[str] = ()
    is_declared: bool = False
    item_fields: Collection[str] | None = None
    has_rows: bool = False
    is_one_object: bool = False
    shape: Shape = ANY_DATA
    key: "NestedLayout | None" = None
    key_ids: Collection[str] = Factory(tuple)


class NestedLayout:
    """After ``survey``, ``field`` holds the answers, and ``id_field`` and ``texts`` are set aside.

    ``replaced`` maps a prediction such as ``pred_ner`` to the field that it stands for, and a
    copy of the gold to "". ``beside`` has the other fields that are no part of the answer.
    """

    keep = (Decimal,)

    def __init__(self, options: Options, expected: Expected) -> None:
        self.options, self._expected, self.shape = options, expected, expected.shape
        self._is_key = options.side == "key"
        self.is_one_message = self.is_split = self.is_wrapped = self.has_names = False
        self.id_field: str | None = None
        self.field = WHOLE
        self.texts: list[str] = []
        self.beside: list[str] = []
        self.replaced: dict[str, str] = {}

    def split(self, values: list[Record]) -> list[Record]:
        first = values[0]
        if len(values) > 1 or first.fault:
            records, is_list = values, True
        else:
            is_list = first.is_list
            if first.name is not None or not (is_list or self._holds_records(first)):
                first.open()
                self.is_one_message = first.name is None
                return values
            records = first.members()
        for record in records:
            record.open()
        items = [record.value for record in records]
        if is_list and not any(one.fault for one in records) and self._is_one_answer(items):
            self.is_one_message = True
            return [Record(items, first.file, first.line)]
        return records

    def _is_one_answer(self, items: list[Any]) -> bool:
        """A list at the top is many messages, unless it is a chat or the root is such a list."""
        own, expected = self._expected.item_fields, self._expected
        if not self._is_key and envelope_of(items, self.shape.own_paths):
            return any(role_of(turn) != "assistant" for turn in items)
        if own is None:
            return False
        if expected.has_rows:
            return all(type(row) is list and not any(type(x) is list for x in row) for row in items)
        if not own:
            return not any(type(one) in (dict, list) or holds_json(one) for one in items)
        if not all(type(one) is dict and not envelope_of(one, own) for one in items):
            return False
        names = set(chain.from_iterable(items))
        others = names.difference(own)
        is_record = (
            among(others, IDS) or self.options.id_field in others or any(map(is_wrapper, others))
        )
        return not is_record and (others != names or not names or not self._is_key)

    def _holds_records(self, lone: Record) -> bool:
        """Whether a lone object maps ids to records. The response follows the key."""
        expected = self._expected
        if not lone.is_object or reply_in(lone, self.options, self.shape.own_paths):
            return False
        names = list(lone.fields())
        if any(name in expected.key_ids and name not in expected.fields for name in names):
            return True
        paths = (self.options.id_field, self.options.field)
        is_record = (
            among(names, [*IDS, *UNIQUE_IDS, *TEXTS])
            or any(path and path.partition(".")[0] in names for path in paths)
            or any(name in expected.fields or is_wrapper(name) for name in names)
        )
        if expected.is_one_object or is_record:
            return False
        return not self._is_key or is_mapping_of_ids(lone.decoded(lone.value))

    def survey(self, records: list[Record], index: str | None) -> None:
        own = self.shape.own_paths
        self._records = [r for r in records if r.is_object and not reply_in(r, self.options, own)]
        self._names = list(dict.fromkeys(chain.from_iterable(one.value for one in self._records)))
        self._unclaimed = [name for name in self._names if name not in self._expected.fields]
        key = self._expected.key
        if key and key.field != WHOLE:
            self._release_namesakes(key)
        self.has_names = bool(records) and all(record.name is not None for record in records)
        self.id_field = self._which_id(index)
        if self._records:
            self._settle_part_and_texts()
        in_wrapper = self.field != WHOLE
        contents = self._values(self.field) if in_wrapper else [one.value for one in records]
        self._has_field_anywhere = any(content is not None for content in contents)
        strings = [one for one in contents if type(one) is str and one]
        has_replies = len(self._records) < sum(record.is_object for record in records)
        self._holds_completions = not self._is_key and (bool(strings) or has_replies)
        if self._is_key and not self._expected.is_declared and not any(map(holds_json, strings)):
            self.shape = AnyData(is_plain=True)
        del self._records

    def _release_namesakes(self, key: "NestedLayout") -> None:
        """The key's wrapper, and what stands beside it, may have a namesake inside it."""
        if any(
            type(one) is dict and one and self.shape.fits(one) for one in self._values(key.field)
        ):
            self._unclaimed.append(key.field)
        beside = [key.id_field, *key.texts] if any(map(is_wrapper, self._unclaimed)) else []
        self._unclaimed = [name for name in self._names if name in (*self._unclaimed, *beside)]

    def _values(self, path: str) -> list[Any]:
        found = []
        for record in self._records:
            try:
                found.append(at_path(record, record.value, path))
            except UnreadableError:
                found.append(ABSENT)
        return [None if value is ABSENT else value for value in found]

    def _which_id(self, index: str | None) -> str | None:
        given, key = self.options.id_field, self._expected.key
        if given == "":
            return None
        if given and (given in self._names or given.partition(".")[0] in self._names):
            return given
        names = self._names if self._is_key else self._unclaimed
        usual = among(names, IDS)
        if self.has_names:
            # Inside a named record, a plain "id" may be anything's, such as the invoice's.
            inner = [name for name in usual if field_key(name) != "id" and not index]
            agreeing = (
                name
                for name in (index or "", *usual)
                if name in names and self._repeats_names(name)
            )
            return next(chain(inner, agreeing), None)
        if key and key.id_field and key.id_field in names:
            usual.insert(0, key.id_field)
        usual += [name for name in among(names, UNIQUE_IDS) if self._is_unique(name)]
        shared = (
            one
            for one in usual
            if any(str(id) in self._expected.key_ids for id in self._values(one))
        )
        return next(chain(shared if key and len(usual) > 1 else (), usual), None)

    def _repeats_names(self, name: str) -> bool:
        return all(str(one.value.get(name, one.name)) == one.name for one in self._records)

    def _is_unique(self, name: str) -> bool:
        values = self._values(name)
        return {*map(type, values)} <= {str, int} and len({*values} - {""}) == len(values)

    def _settle_part_and_texts(self) -> None:
        given, key = self.options.text_fields, self._expected.key
        texts = [name for name in among(self._unclaimed, TEXTS) if self._may_be_text(name)]
        texts = texts if given is None else [name for name in given if name in self._names]
        texts += [name for name in key.texts if name in self._unclaimed] if key else []
        texts = [name for name in dict.fromkeys(texts) if name != self.options.field]
        ids = among(
            self._unclaimed, [*IDS, *UNIQUE_IDS] if self.options.id_field != "" else ["custom_id"]
        )
        apart = {
            self.id_field,
            *texts,
            *ids,
            *({"error"} - {*self._expected.fields} if key else ()),
        }
        names = [name for name in self._names if name not in apart]
        if not names and not self._is_key and among(texts, ["text"]):
            names = among(texts, ["text"])
            self.field, texts = names[0], [name for name in texts if name not in names]
        else:
            self.field = self.options.field or self._which_part(names)
        is_lone_wrapper = len(names) == 1 and is_wrapper(names[0]) and not self.options.field
        self.is_wrapped = self.field != WHOLE or is_lone_wrapper
        if self.field != WHOLE:
            self.beside = [name for name in names if name != self.field.partition(".")[0]]
        if given is None and not self.is_wrapped:
            # A response's copy of the key's text is part of its answer until it has been compared.
            texts = [name for name in texts if not (key and name in key.texts)]
            others = [name for name in self._names if name != self.id_field and name not in texts]
            texts = [name for name in texts if others and self._is_document(name, others)]
        self.texts = texts

    def _may_be_text(self, name: str) -> bool:
        values = [value for value in self._values(name) if value is not None]
        return bool(values) and all(map(is_text, values))

    def _is_document(self, name: str, others: list[str]) -> bool:
        if self._expected.is_declared:
            return True
        records = [] if self.options.for_training else [one.value for one in self._records]
        signs = [quotes_any(one.get(name), list(map(one.get, others))) for one in records]
        if signs.count(True) > signs.count(False):
            return True
        readings = {"set it aside as the text": f"--text-field {name}", "score it": NO_TEXT}
        raise self._ask(f"'{name}' may be the message's text, or a value to extract", readings)

    def _which_part(self, names: list[str]) -> str:
        key, option = self._expected.key, self.options.option
        self._replace_by_predictions(names)
        unclaimed = [
            name for name in names if name in self._unclaimed and name not in self.replaced
        ]
        chats = list(filter(self._is_chat, unclaimed)) if self._is_key else []
        if chats and len(chats) + len(among(names, BESIDE_CHATS)) == len(names):
            readings = {"score what the assistant said": f"{option} {chats[0]}.-1.content"}
            raise self._ask("it holds only chats", readings | {"score them whole": f"{option} ."})
        keys_field = key.field if key and key.field != WHOLE else None
        if side := self._own_side(names, unclaimed):
            return side
        if keys_field and key and keys_field in names:
            others = [name for name in names if name != keys_field]
            if set(others) <= {*key.beside} and not any(
                map(self._holds_answer, filter(is_wrapper, others))
            ):
                return keys_field
        wrappers = [name for name in unclaimed if is_wrapper(name) or name == keys_field]
        if len(names) == 1 and wrappers:
            # A key's plain values keep the name of their field.
            return WHOLE if self._is_key and not self._holds_answer(names[0]) else names[0]
        holders = [
            one
            for one in wrappers
            if self._holds_answer(one) and (one == keys_field or not among([one], ORDINARY))
        ]
        if not holders:
            return WHOLE
        if not self._is_key and len(holders) > 1:
            holders = [
                one for one in holders if one != keys_field and side_of(one) != "key"
            ] or holders
        offered = [one for one in holders[:2] if self._is_key or side_of(one) != "key"]
        readings = {f"score only '{one}'": f"{option} {one}" for one in offered}
        beside = ", ".join(excerpt(name) for name in names[:6] if name != holders[0])
        cause = f"'{holders[0]}' may hold the whole {self.options.side}, but stands beside {beside}"
        raise self._ask(cause, readings | {"score the whole record": f"{option} ."})

    def _replace_by_predictions(self, names: list[str]) -> None:
        own = {field_key(name): name for name in self._expected.fields if not self._is_key}
        for name in names:
            if (
                name not in self._expected.fields
                and side_of(name) == "response"
                and stem_of(name) in own
            ):
                self.replaced[name] = own[stem_of(name)]
        stems = set(map(stem_of, self.replaced))
        copies = [name for name in names if side_of(name) == "key" and stem_of(name) in stems]
        self.replaced |= {name: "" for name in copies if name not in self._expected.fields}

    def _own_side(self, names: list[str], unclaimed: list[str]) -> str | None:
        """The field for this side, if the records hold both."""
        key = self._expected.key
        gold, predicted = (
            [one for one in unclaimed if side_of(one) == side] for side in LIKELY_SIDES
        )
        is_sure = all(map(is_wrapper, gold + predicted))
        if is_sure and predicted and not gold:
            # A key's lone field, such as a label, is its gold.
            likely = names if self.shape.is_plain else unclaimed
            gold = among(likely, [*LIKELY_SIDES["key"], *([key.field] if key else [])])
            is_sure = False
        elif is_sure and gold and not predicted:
            predicted, is_sure = among(unclaimed, LIKELY_SIDES["response"]), False
        if not gold or not predicted:
            return None
        own = gold if self._is_key else predicted
        if len(gold) == 1 == len(predicted) and (is_sure or len(names) == 2):
            self.is_split = True
            return own[0]
        option = self.options.option
        first = f"{option} {own[0]}" + (f" --response-field {predicted[0]}" * self._is_key)
        readings = {
            f"score '{predicted[0]}' against '{gold[0]}'": first,
            "score the whole record": f"{option} .",
        }
        raise self._ask(f"its records may hold both sides, in {listed(gold + predicted)}", readings)

    def _holds_answer(self, name: str) -> bool:
        return any(type(one) in (dict, list) or holds_json(one) for one in self._values(name))

    def _is_chat(self, name: str) -> bool:
        return all(
            type(one) is list and envelope_of(one) and role_of(one[-1]) == "assistant"
            for one in self._values(name)
        )

    def _ask(self, cause: str, readings: Mapping[str, str]) -> InputError:
        return self._records[0].error(question(cause, readings))

    def locate(self, answer: Answer) -> None:
        record = answer.record
        fields = answer.content = record.value
        if fields is None and self._holds_completions:
            raise UnreadableError("it is None")
        if type(fields) is not dict:
            return
        if self.id_field:
            found = id_in(record, at_path(record, fields, self.id_field), self.id_field)
            answer.id = found or answer.id
        answer.field = self.field
        if self.field == WHOLE:
            answer.content = content = dict(fields)
            for name in (self.id_field, *self.texts):
                content.pop(name, None)
            for name, stem in self.replaced.items():
                value = content.pop(name, None)
                if stem:
                    content[stem] = value
        elif self.options.field and self._has_field_anywhere:
            found = at_path(record, fields, self.field)
            answer.content = None if found is ABSENT else found
        elif self.options.field:
            answer.content = part_of(record, fields, self.field)
        else:
            answer.content = fields.get(self.field)
        if not self._is_key:
            self._refuse_failure(answer, fields.get("error"))

    def _refuse_failure(self, answer: Answer, error: Any) -> None:
        content = answer.content
        if error and "error" not in self._expected.fields:
            rest = {**content, "error": None} if self.field == WHOLE else content
            if is_blank(rest):
                raise UnreadableError(f"the request failed with {excerpt(str(error))}")
        if content is None and self._holds_completions and not self.shape.is_plain:
            raise UnreadableError(f"it has no '{self.field}'")

    def text_of(self, record: Record) -> str | None:
        texts = (record.value.get(name) for name in self.texts) if record.is_object else ()
        return next((one if type(one) is str else as_text(one) for one in texts if one), None)
