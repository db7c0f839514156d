"""Reading a key alone, and then each response in the light of it."""

from collections.abc import Collection, Iterator
from typing import Any

from muc_score.core.data import is_blank
from muc_score.core.errors import InputError, Note, listed, question
from muc_score.core.nodes import Message
from muc_score.formats.answers import WHOLE, Answer, Answers, Options, ParsedFile, value_at
from muc_score.formats.json_file import field_key
from muc_score.formats.sources import Input, json_files_of
from muc_score.formats.words import LIKELY_SIDES, among, side_of, stem_of
from muc_score.nested.planning.declaration import Declaration
from muc_score.nested.planning.plan import BARE
from muc_score.nested.planning.root_shape import RootShape
from muc_score.nested.planning.spellings import spellings_by_name
from muc_score.nested.reading.evidence import as_text
from muc_score.nested.reading.layout import NO_ID, NO_TEXT, Expected, NestedLayout
from muc_score.nested.reading.pairing import by_id, by_number, check_lengths, have_ids, named

BY_POSITION = "by position"


class Reader:
    """Once the ``key`` is read, ``aside`` has the fields that are its id and texts."""

    def __init__(self, source: Input, options: Options, declaration: Declaration | None) -> None:
        self._source: Input | None = source
        self._identity = source.identity
        self._is_declared = declaration is not None
        self.layout = NestedLayout(options, _declared(declaration))
        self.aside: list[str] = []
        self.texts: dict[str, str] = {}
        self.wrapper = self.id_advice = ""

    def key(self) -> tuple[Answers, dict[str, Answer]]:
        """Answers without ids are numbered from 1."""
        assert self._source is not None
        layout, given = self.layout, self.layout.options.id_field
        read, self._source = self._answers(self._source, layout), None
        self._has_ids = have_ids(read, layout.id_field)
        self._lacks_id_field = given not in (None, "", layout.id_field) and not layout.has_names
        if self._lacks_id_field and not self._has_ids:
            raise read.answers[0].record.error(f"it has no field '{given}', which --id-field names")
        if layout.id_field and not given and not layout.is_wrapped:
            self.id_advice = f". If '{layout.id_field}' is a value to extract, give {NO_ID}"
        numbers = [str(number) for number in range(1, len(read.answers) + 1)]
        answers = by_id(read, self.id_advice) if self._has_ids else named(read.answers, numbers)
        self.aside = [name for name in (layout.id_field, *layout.texts) if name]
        self.wrapper = layout.field
        for name, answer in answers.items() if layout.texts else ():
            if text := layout.text_of(answer.record):
                self.texts[name] = text
        return read, answers

    def _answers(self, source: Input, layout: NestedLayout) -> Answers:
        read = Answers(json_files_of(source), layout.options, layout)
        if not read.answers:
            raise InputError("there are no records in it", source.name, 1)
        if source.message_id is None:
            read.notes += (Note(cause, source.name) for cause in _layout_notes(layout))
        return read

    def response(
        self, source: Input, options: Options, shape: RootShape, key: ParsedFile[Message]
    ) -> tuple[Answers, dict[str, Answer], str]:
        """A response, its answers by the ids of the key's messages, and how they were paired."""
        bare, is_one = shape.root.fields.get(BARE), self.layout.is_one_message
        is_one_list = is_one and bare is not None and bare.shape.is_list
        expected = Expected(
            fields=() if bare else shape.own_fields,
            is_declared=self._is_declared,
            item_fields=shape.own_fields if is_one_list else None,
            has_rows=bool(bare and bare.branch and bare.branch.is_positional),
            is_one_object=is_one and not self._has_ids,
            shape=shape,
            key=self.layout,
            key_ids=key.ids if self._has_ids else (),
        )
        layout = NestedLayout(options, expected)
        read = self._answers(source, layout)
        if source.message_id is None:
            answers, paired_by = self._paired(read, layout, key, source.is_folder)
        else:
            answers, paired_by = {source.message_id: read.answers[0]}, ""
        for name, answer in answers.items():
            if name in key.ids:
                self._take_out_aside(answer, shape, key, options)
                if layout.is_split and source.identity != self._identity:
                    self._check_gold(answer, key)
        return read, answers, paired_by

    def _paired(
        self, read: Answers, layout: NestedLayout, key: ParsedFile[Message], is_folder: bool
    ) -> tuple[dict[str, Answer], str]:
        given, id_field = read.options.id_field, layout.id_field or read.vendors_id_field
        if self._lacks_id_field and id_field != given:
            raise InputError(
                f"neither side has the field '{given}', which --id-field names", read.name
            )
        has_ids = have_ids(read, id_field)
        if has_ids and self._has_ids:
            return by_id(read, self.id_advice), f"by {id_field or 'name'}"
        check_lengths(read, len(key.ids))
        if has_ids and (numbered := by_number(read)):
            return named(numbered, key.ids), "by number"
        is_unordered = is_folder or id_field == "custom_id" or read.vendors_id_field
        if is_unordered and len(read.answers) > 1 and given != "":
            cause = "its answers may be in any order, and the key has no ids to pair them by"
            advice = "Give the key ids, or number the answers from 0 or 1"
            raise InputError(question(f"{cause}. {advice}", {"keep their order": NO_ID}), read.name)
        return named(read.answers, key.ids), BY_POSITION

    def _take_out_aside(
        self, answer: Answer, shape: RootShape, key: ParsedFile[Message], options: Options
    ) -> None:
        """An answer may repeat its id or text. If it contradicts one, that was no id or text."""
        content, layout = answer.content, self.layout
        if type(content) is not dict:
            return
        for name in self.aside:
            if name not in content or name in shape.own_fields:
                continue
            is_id, given = name == layout.id_field, content[name]
            is_chosen = options.id_field if is_id else options.text_fields or self._is_declared
            wanted = answer.id if is_id else value_at(key.records[answer.id or ""], name)
            if is_chosen or is_blank(given) or _letters(given) == _letters(wanted):
                answer.content = content = {n: one for n, one in content.items() if n != name}
            elif not (layout.is_wrapped or options.for_training):
                what, option = (
                    ("id", f"--id-field {name}") if is_id else ("text", f"--text-field {name}")
                )
                cause = (
                    f"{answer.id}: '{name}' was taken for the {what}, but the response has another"
                )
                readings = {"score it": NO_ID if is_id else NO_TEXT, "set it aside": option}
                raise answer.record.error(question(cause, readings))

    def _check_gold(self, answer: Answer, key: ParsedFile[Message]) -> None:
        """Another file's copy of the gold shows that this is what it is."""
        gold = self.layout.field
        copy = value_at(answer.record, gold) if self.layout.is_split else None
        if copy is not None and copy != value_at(key.records[answer.id or ""], gold):
            cause = f"{answer.id}: '{gold}' was taken for the gold, but the response has another"
            option = f"--key-field {gold} --response-field {answer.field}"
            readings = {
                f"score only '{answer.field}'": option,
                "score whole records": "--key-field .",
            }
            raise answer.record.error(question(cause, readings))

    def is_the_key(self, source: Input, read: Answers, fields: Collection[str]) -> bool:
        """Whether a response is the very part of the very source that the key is."""
        if source.identity != self._identity or read.answers[0].field != self.layout.field:
            return False
        stems = set(map(field_key, fields))
        copies = [name for name in fields if side_of(name) == "response" and stem_of(name) in stems]
        gold, predicted = (among(fields, words)[:1] for words in LIKELY_SIDES.values())
        if (
            self.layout.field == WHOLE
            and not self.layout.options.field
            and (copies or (gold and predicted and gold != predicted))
        ):
            if copies:
                gold, predicted = among(fields, [stem_of(copies[0])]), copies
            option = f"--key-field {gold[0]} --response-field {predicted[0]}"
            readings = {
                f"score '{predicted[0]}' against '{gold[0]}'": option,
                "score it against itself": "--key-field .",
            }
            raise InputError(question("it is given as both key and response", readings), read.name)
        return True


def _declared(declaration: Declaration | None) -> Expected:
    if declaration is None:
        return Expected()
    spellings = spellings_by_name(declaration.spellings)
    element = declaration.element()
    names = [spelt for name in element.names for spelt in spellings.get(name, [name])]
    if not declaration.is_list:
        return Expected(fields=names, is_declared=True, is_one_object=not names)
    has_rows = element.is_tuple or element.is_list
    return Expected(is_declared=True, item_fields=names, has_rows=has_rows)


def _layout_notes(layout: NestedLayout) -> Iterator[str]:
    side = layout.options.side
    for name in layout.texts if side == "key" or not layout.is_wrapped else ():
        yield f"'{name}' is the message's text, which is shown and not scored"
    if layout.is_split:
        beside = f", and no part of it: {listed(layout.beside)}" if layout.beside else ""
        yield f"the {side} is in '{layout.field}'{beside}"
    for name, stem in layout.replaced.items():
        yield (
            f"'{name}' is scored as '{stem}'"
            if stem
            else f"'{name}' is left out, as a copy of the gold"
        )


def _letters(value: Any) -> str:
    """A copy of a text may have other spaces, or be cut into tokens."""
    return "".join(as_text(value).casefold().split())
