"""A key under a user's schema: prepared once, and paired with any number of responses."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any

from muc_score.analysis.method import Method
from muc_score.analysis.run import Pairing
from muc_score.api.nested_settings import NestedSettings
from muc_score.engine.coverage import Given, coverage
from muc_score.engine.message import MessagePair
from muc_score.engine.rules import NESTED_CONDITIONS
from muc_score.engine.signature import digest
from muc_score.errors import InputError, Note, at
from muc_score.formats.answers import Answer, AnswerReader, Layout, lone_answer
from muc_score.formats.identities import by_id, have_ids, paired_with
from muc_score.formats.json_file import Record
from muc_score.formats.nested import Expected, NestedAnswers, NestedDialect, read_nested_answers
from muc_score.formats.python_data import as_data
from muc_score.jobs import collector_paused
from muc_score.nested.building import Builder
from muc_score.nested.declaration import Declaration
from muc_score.nested.plan import BARE, Field, schema_of
from muc_score.nested.planner import Planner
from muc_score.nested.root_shape import is_answer, known_fields
from muc_score.schema.node import Message, Node

_MOST_LISTED = 8


class NestedKey:
    """The schema comes from the declaration and the key alone, so all responses get the same."""

    def __init__(self, source: Any, settings: NestedSettings) -> None:
        self._settings = settings
        declaration = settings.declaration
        read_key = self._read(source, settings.key_layout, _declared(declaration))
        self.name = read_key.name
        self._is_whole = read_key.is_whole
        self.has_ids = have_ids(read_key)
        self.answers = by_id(read_key)
        self._texts = {
            name: read_key.texts[at] for at, name in enumerate(self.answers) if at in read_key.texts
        }

        planner = Planner(settings.choices)
        with at(settings.schema_name or self.name):
            contents = [answer.content for answer in read_key.answers]
            self.root = planner.root(declaration, contents, read_key.reader.id_field)
        self._chosen = planner.chosen
        builder = Builder(self.root, settings.choices, is_key=True)
        self.messages = {
            name: Message(name, _tree(builder, answer, read_key.reader))
            for name, answer in self.answers.items()
        }
        self._key_extra = list(builder.extra.values())
        self.method = self._method([])
        settings.check_paths(planner.chosen, self.root)
        if not self.method.schema.slots:
            raise InputError(
                "there is nothing to score in it: its records have no fields", self.name, 1
            )
        self.notes = [*read_key.reader.notes, *self._plan_notes(planner)]

    def __contains__(self, message_id: str) -> bool:
        return message_id in self.messages

    def record_of(self, message_id: str) -> Record:
        return self.answers[message_id].record

    def check_fits_several(self) -> None:
        """Nothing here belongs to one response."""

    def pair(self, response: Any, shared_only: bool) -> Pairing:
        read = self._read(response, self._settings.response_layout, self._expected())
        self._refuse_strangers(read)
        answers, paired_by = paired_with(self.messages, self.has_ids, read)
        builder = Builder(self.root, self._settings.choices, is_key=False)
        trees = {
            name: _tree(builder, one, read.reader)
            for name, one in answers.items()
            if name in self.messages
        }
        given = Given(
            read.name,
            dict(zip(answers, answers, strict=True)),
            lambda name: (answers[name].record.file, answers[name].record.line),
            read.reader.unreadable,
        )
        method = self._method(list(builder.extra.values()))
        ids = dict(zip(self.messages, self.messages, strict=True))
        covered = coverage(ids, given, method.schema, shared_only)
        empty, flat = builder.tree(None), method.flat_aligner
        pairs = [
            MessagePair(self.messages[name], Message(name, trees.get(name, empty)), flat)
            for name in covered.names
        ]
        notes = [
            self._summary(paired_by),
            *self.notes,
            *read.reader.notes,
            *self._extra_notes(builder, read.name),
            *covered.notes,
        ]
        return Pairing(
            read.name, pairs, self, method, notes, covered.lacking, covered.unreadable, self._texts
        )

    def pair_message(self, message_id: str, content: Any, forgives_slips: bool = False) -> Pairing:
        layout, expected = self._settings.response_layout, self._expected()
        reader = AnswerReader(layout, NestedDialect(layout, expected))
        answer = lone_answer(reader, message_id, self._plain(message_id, content))
        if not expected.is_answer(answer.content):
            raise InputError(f"{message_id}: the answer shares no field with the key")
        builder = Builder(self.root, self._settings.choices, is_key=False)
        response = Message(message_id, builder.tree(answer.content))
        method = self._method(list(builder.extra.values()))
        pair = MessagePair(self.messages[message_id], response, method.flat_aligner)
        return Pairing(
            message_id,
            [pair],
            self,
            method,
            [*reader.notes, *self._extra_notes(builder, "")],
            texts=self._texts,
        )

    def _plain(self, message_id: str, content: Any) -> Any:
        """One message's answer as plain data."""
        return as_data(content)

    def _read(self, source: Any, layout: Layout, expected: Expected) -> NestedAnswers:
        return read_nested_answers(source, layout, expected)

    @cached_property
    @collector_paused()
    def digests(self) -> dict[str, str]:
        """Of content, so that spelling, layout and order don't change them."""
        schema = self.method.schema
        rules = [
            sorted(
                (one.name, sorted(one.id_slots), one.arrangement.name)
                for one in schema.types.values()
            ),
            sorted((slot, repr(kind)) for slot, kind in schema.kinds.items()),
            sorted(schema.ordered_slots),
            sorted(self._settings.choices.ignore),
            self.root.is_open,
        ]
        contents = sorted((name, one.tree.content(schema)) for name, one in self.messages.items())
        return {"schema": digest(rules), "key": digest(contents)}

    def _method(self, extra: list[Field]) -> Method:
        if not extra and "method" in vars(self):
            return self.method
        schema = schema_of(self.root, [*self._key_extra, *extra], conditions=NESTED_CONDITIONS)
        return Method(
            schema, self._settings.condition, self._settings.judge, self._settings.choices.exact
        )

    def _expected(self) -> Expected:
        is_list = BARE in self.root.fields
        return Expected(
            known_fields(self.root) if is_list and self._is_whole else self.root.fields,
            partial(is_answer, self.root),
            is_one_list=self._is_whole,
            is_one_message=self._is_whole and not self.has_ids,
            ids=self.messages if self.has_ids else (),
        )

    def _refuse_strangers(self, read: NestedAnswers) -> None:
        filled = [answer for answer in read.answers if answer.content not in (None, [], {})]
        if filled and not any(is_answer(self.root, answer.content) for answer in filled):
            content = filled[0].content
            first = content[0] if type(content) is list else content
            theirs = _listed(list(first)) if type(first) is dict else "no fields"
            raise filled[0].record.error(
                f"the response shares no field with the key: it has {theirs}, and the key has "
                f"{_listed(list(known_fields(self.root)))}. To choose a part of each record, give "
                "--response-field or --key-field"
            )

    def _summary(self, paired_by: str) -> Note:
        objects = list(self.method.schema.types)
        source = "declared" if self._settings.declaration else "inferred"
        cause = (
            f"{len(self.messages)} message(s), paired {paired_by}; "
            f"the {source} schema has the objects {_listed(objects)}"
        )
        return Note(cause, self.name)

    def _plan_notes(self, planner: Planner) -> Iterator[Note]:
        if planner.metadata:
            yield Note(
                f"not in the schema, and left out as metadata: {_listed(planner.metadata)}",
                self.name,
            )
        if planner.undeclared:
            cause = f"not in the schema, but scored: {_listed(planner.undeclared)}"
            yield Note(f"{cause}. To leave one out, give --ignore PATH", self.name)

    def _extra_notes(self, builder: Builder, file: str) -> Iterator[Note]:
        outermost = [
            field.path
            for (owner, name), field in builder.extra.items()
            if (field.leaf or field.branch)
            and not field.declaration
            and owner.name in self.method.schema.types
        ]
        if outermost:
            cause = f"not in the key in this shape, and so spurious: {_listed(sorted(outermost))}"
            yield Note(f"{cause}. To leave one out, give --ignore PATH", file)
        if builder.left_out:
            cause = f"not in the schema, and left out: {_listed(sorted(builder.left_out))}"
            yield Note(f"{cause}. --ignore PATH does so without this note", file)
        unused = set(self._settings.choices.ignore) - self._chosen - builder.planner.chosen
        if unused and file:
            yield Note(f"neither side has what --ignore names: {_listed(sorted(unused))}", file)


def _declared(declaration: Declaration | None) -> Expected:
    if declaration is None:
        return Expected()
    if not declaration.is_list:
        return Expected(declaration.names, is_one_message=not declaration.names)
    element = declaration.element()

    def is_answer(value: Any) -> bool:
        items = value if type(value) is list else [value]
        if element.is_tuple:
            return all(type(one) is list and not any(type(x) is list for x in one) for one in items)
        return not any(
            type(item) is list or (type(item) is str and element.names) for item in items
        )

    return Expected(element.names, is_answer, is_one_list=True)


def _tree(builder: Builder, answer: Answer, reader: AnswerReader) -> Node:
    try:
        tree = builder.tree(answer.content)
    except InputError as error:
        reader.refuse(answer, error)
        return builder.tree(None)
    while builder.doubts:
        doubt = answer.record.error(f"{answer.id}: {builder.doubts.pop()}")
        if reader.layout.strict:
            raise doubt
        reader.notes.append(
            Note(f"{doubt.cause}, so only the same text matches it", doubt.file, doubt.line)
        )
    return tree


def _listed(names: list[str]) -> str:
    rest = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f" and {rest} more" if rest > 0 else "")
