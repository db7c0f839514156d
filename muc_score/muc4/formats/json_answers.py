"""Where MUC-4's and the role-filler formats keep each message's answer in JSON."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple, Self

from msgspec import Raw

from muc_score.core.errors import Note, at, excerpt, unknown
from muc_score.core.limits import Limit
from muc_score.core.nodes import Fill
from muc_score.formats.answers import WHOLE, Answer, Answers, Options, at_path, id_in, part_of
from muc_score.formats.files import TextFile
from muc_score.formats.json_file import Record, check_structure, field_key, opens_with
from muc_score.formats.sources import Input
from muc_score.formats.stored import check_version
from muc_score.formats.words import IDS, TEXTS, Side, is_wrapper, usual_id_field
from muc_score.muc4.formats.field_names import is_known_field, is_standard_field
from muc_score.muc4.formats.object_data import FORMAT_VERSION
from muc_score.muc4.formats.recognising import CONTENT_NAME
from muc_score.muc4.objects.model import Incident, Part
from muc_score.muc4.templates.template import FILLS, TEMPLATES

_SUGGESTED = ("incidents", "pred_templates", "pred_extracts", "templates", "extracts")
_ASIDE = frozenset(map(field_key, (*IDS, *TEXTS, "format_version", "$schema")))
# One message, large enough to be worth a look before it is decoded.
_SUSPICIOUS_BYTES = 2**20
_MOST_FIELDS = 50


class _Names(NamedTuple):
    """A record's fields that are named as answers, and the others that might hold one."""

    named: list[str]
    others: list[str]


def read_json_answers(source: Input, options: Options, roles: Iterable[str] = ()) -> Answers:
    """Return the answers in a source of JSON.

    ``roles`` are the gold's, by which an answer is known as it is by the standard fields.
    """
    layout = Muc4Layout(options, roles)
    read = Answers(source, options, layout)
    answers = read.answers
    # A record without its predictions must not be scored on the gold beside them.
    own_field = next(
        (answer.field for answer in answers if side_of(answer.field) == layout.side), None
    )
    for answer in answers:
        if answer.unreadable:
            continue
        if answer.id is None:
            raise answer.record.error("a record has no 'message_id' or 'docid'; see --id-field")
        if own_field and side_of(answer.field) != layout.side:
            raise answer.record.error(f"{answer.id}: it has no '{own_field}', as other records do")
    if layout.skipped:
        names = ", ".join(map(excerpt, list(layout.skipped)[:10]))
        read.notes.append(Note(f"left out the fields beside the incidents: {names}", source.name))
    return read


def items_of(answer: Answer) -> list[Any]:
    """Return an answer's incidents or templates. An object that only wraps them is the same."""
    content = answer.content
    if type(content) is dict and (name := _wrapper_in(content)):
        answer.field, content = name, content[name]
    if type(content) is not list:
        return (
            []
            if content is None or (content == {} and "extracts" not in answer.field)
            else [content]
        )
    return [item for item in content if item is not None]


def _wrapper_in(content: dict[str, Any]) -> str | None:
    """Return the field of an object that holds its incidents, or None if it is an incident
    itself.
    """
    if named := _names(tuple(content)).named:
        return fields_for("response", named)[0]
    lists = [name for name, value in content.items() if type(value) is list]
    if len(lists) != 1 or any(map(is_known_field, content)):
        return None
    return (
        lists[0]
        if content[lists[0]] and all(type(item) is dict for item in content[lists[0]])
        else None
    )


class Muc4Layout:
    """Finds each record's id and answer, by the names that these formats give their fields."""

    keep = (Incident, Part, Fill)
    own_paths = ()
    is_plain = False
    is_list = True

    def __init__(self, options: Options, roles: Iterable[str]) -> None:
        self._options = options
        self.side: Side = options.side or "response"
        self.shape = self
        self.has_other_side = self._has_field_anywhere = False
        self.skipped: dict[str, None] = {}
        self._roles = frozenset(map(field_key, roles))

    def split(self, values: list[Record]) -> list[Record]:
        """Return a record for each message, by opening arrays, object files and mappings of ids."""
        records = []
        for value in values:
            if value.is_list:
                members = value.members()
                records += members if value.name is None or self._are_records(members) else [value]
            elif not value.is_object or self._is_record(fields := value.fields()):
                records.append(value)
            elif stories := next((name for name in fields if field_key(name) == "stories"), None):
                self._check_version(value, fields)
                entries = {entry.name: entry for entry in value.members(fields)}
                records += entries[stories].members() if entries[stories].is_list else []
            elif value.name is not None and any(map(is_known_field, fields)):
                records.append(value)
            else:
                records += value.members(fields)
        return records

    def survey(self, records: list[Record], index: str | None) -> Self:
        """Find out whether any record has the chosen field. If so, it is blank in the others."""
        field = self._options.field
        self._has_field_anywhere = bool(field) and any(
            record.is_object and str(field).partition(".")[0] in record.fields()
            for record in records
        )
        return self

    def locate(self, answer: Answer) -> None:
        """Set an answer's id, field and content from its record."""
        record, options = answer.record, self._options
        if not record.is_object:
            answer.content = self._decoded(record, record.value)
            return
        fields = record.fields()
        given = options.id_field or ""
        is_given = given in fields or given.partition(".")[0] in fields
        id_field = given if is_given else usual_id_field(tuple(fields))
        if id_field is not None:
            found = id_in(record, at_path(record, fields, id_field), id_field)
            # In a named record, a plain "id" may be anything's, such as the incident's.
            if record.name is None or id_field != "id" or found == record.name:
                answer.id = found
            else:
                id_field = None
        answer.field = options.field or self._content_field(record, fields, id_field)
        if answer.field == WHOLE:
            answer.content = {
                n: record.decoded(value) for n, value in fields.items() if n != id_field
            }
        elif self._is_blank_here(answer.field, fields):
            answer.content = None
        else:
            answer.content = self._decoded(record, part_of(record, fields, answer.field))

    def _is_blank_here(self, field: str, fields: Mapping[str, Any]) -> bool:
        """Whether a record of the key lacks the chosen field, which other records have."""
        is_absent = field not in fields and field.partition(".")[0] not in fields
        return is_absent and self._has_field_anywhere and self.side == "key"

    def joined(self, parts: list[Any]) -> Any:
        return [item for part in parts for item in items_of(Answer(None, part, Record(None)))]

    def _are_records(self, members: list[Record]) -> bool:
        return (
            bool(members)
            and members[0].is_object
            and usual_id_field(tuple(members[0].fields())) not in (None, "id")
        )

    def _is_record(self, fields: Mapping[str, Any]) -> bool:
        if len(fields) >= _MOST_FIELDS:
            return False
        names = tuple(fields)
        given = (self._options.id_field or "").partition(".")[0]
        return bool(given in fields or usual_id_field(names) or _names(names).named)

    def _content_field(
        self, record: Record, fields: Mapping[str, Any], id_field: str | None
    ) -> str:
        """Return the field of a record that holds its answer, or raise an error if that is
        unclear.
        """
        named, others = _names(tuple(fields))
        if not named and any(map(is_known_field, others)) and not any(map(side_of, others)):
            return WHOLE
        self._check_version(record, fields)
        candidates = named + [
            other for other in others if _holds_answer(other, record, fields, named)
        ]
        chosen = _chosen(self.side, tuple(candidates))
        if len(chosen) == 1:
            self.has_other_side |= self.side == "response" and len(candidates) > 1
            if others and field_key(chosen[0]) == "incidents":
                self._skip(record, fields, others)
            return chosen[0]
        others = [name for name in others if name != id_field]
        if chosen:
            cause = f"both '{chosen[0]}' and '{chosen[1]}' could be the {self.side}"
        elif id_field is None and record.name is not None:
            return WHOLE
        elif others:
            cause = unknown("field", others[-1], _SUGGESTED)
        else:
            cause = "the record has no incidents or templates (write [] for none)"
        raise record.error(f"{cause}. To choose a field, give {self._options.option}")

    def _decoded(self, record: Record, content: Any) -> Any:
        if type(content) is Raw and len(content) > _SUSPICIOUS_BYTES:
            text = TextFile(record.file, bytes(content).decode())
            check_structure(text, _limit_inside, record.line)
        return record.decoded(content)

    def fits(self, value: Any) -> bool:
        """Whether a value could be one message's whole answer."""
        if type(value) is list:
            return all(type(item) is dict for item in value) and (
                not value or any(map(self._has_known_field, value))
            )
        if type(value) is not dict:
            return False
        name = _wrapper_in(value)
        if name is None:
            return not value or self._has_known_field(value)
        return value[name] is None or self.fits(value[name])

    def _has_known_field(self, item: dict[str, Any]) -> bool:
        is_anything = self.side == "key"
        return is_anything or any(
            is_known_field(name) or field_key(name) in self._roles for name in item
        )

    def _skip(self, record: Record, fields: Mapping[str, Any], names: list[str]) -> None:
        """Leave out some fields beside a record's answer, or refuse them.

        A key may have single values there, such as a language, to break the score down by.
        """
        for name in names:
            is_metadata = self._options.side == "key" and opens_with(fields[name]) not in b"[{"
            if not (self._options.is_lenient or is_metadata):
                raise record.error(unknown("story field", name, ("message_id", "incidents")))
        self.skipped |= dict.fromkeys(names)

    def _check_version(self, record: Record, fields: Mapping[str, Any]) -> None:
        if "format_version" in fields:
            version = record.decoded(fields["format_version"])
            if version != FORMAT_VERSION:
                with at(record.file, record.line):
                    check_version(version, FORMAT_VERSION, "an object file")


def fields_beside(names: tuple[str, ...], answer_field: str) -> list[str]:
    """Return the fields of a record that are not its answer, ids, texts or predictions."""
    others = _names(names).others
    return [name for name in others if name != answer_field and side_of(name) != "response"]


def _limit_inside(outer: Limit | None, name: str) -> Limit:
    return FILLS if outer else TEMPLATES


@lru_cache(256)
def _chosen(side: Side, candidates: tuple[str, ...]) -> list[str]:
    return fields_for(side, candidates)


def _holds_answer(name: str, record: Record, fields: Mapping[str, Any], named: list[str]) -> bool:
    """Whether a field without a standard name looks as if it held an answer too."""
    if side_of(name) and side_of(name) not in map(side_of, named):
        return True
    if not named:
        return is_wrapper(name)
    if opens_with(fields[name]) not in b"[{":
        return False
    inner_fields = _fields_in(record.decoded(fields[name]))
    return any(map(is_standard_field, inner_fields - {"type"})) or not inner_fields.isdisjoint(
        _fields_in(record.decoded(fields[named[0]]))
    )


def _fields_in(value: Any) -> set[str]:
    templates = value if isinstance(value, list) else [value]
    return {name for template in templates if isinstance(template, dict) for name in template}


@lru_cache(256)
def _names(names: tuple[str, ...]) -> _Names:
    named = [name for name in names if CONTENT_NAME.fullmatch(field_key(name))]
    return _Names(named, [n for n in names if n not in named and field_key(n) not in _ASIDE])


def side_of(field: str) -> Side | None:
    """Return the side that a field is named for, by its start of ``gold`` or ``pred``."""
    start = field[:4].lower()
    return "key" if start == "gold" else "response" if start == "pred" else None


def fields_for(side: Side, candidates: Iterable[str]) -> list[str]:
    """Return the fields that are named for a side, or else for neither, or else all of them."""
    candidates = list(candidates)
    of_side, neutral = (
        [candidate for candidate in candidates if side_of(candidate) == wanted_side]
        for wanted_side in (side, None)
    )
    return of_side or neutral or candidates
