"""The task for a user's schema, which comes from the declaration and the key alone."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, Self

from muc_score.engine.alignment import Aligner
from muc_score.engine.fills import FillMatch
from muc_score.engine.message import MessageResult
from muc_score.errors import InputError, Note, at, listed, unknown
from muc_score.formats.answers import Answer, Answers, Options, Sheet
from muc_score.formats.sources import Input, load
from muc_score.nested.building import Builder, is_answer, known_fields
from muc_score.nested.classes import ERROR_CLASSES, Classifier
from muc_score.nested.declaration import Declaration
from muc_score.nested.digests import RULES_REVISION, message_digest, settings_digest
from muc_score.nested.layout import Expected, by_id, have_ids, paired_with, read_nested
from muc_score.nested.plan import BARE, Branch, Field, schema_of
from muc_score.nested.planner import Planner
from muc_score.nested.referee import NESTED_CONDITIONS, IdGate, KindReferee, NestedCondition
from muc_score.nested.settings import chosen_overrides, declared_schema
from muc_score.schema.node import NO_CHILDREN, Message, Node
from muc_score.schema.types import ObjectType, Schema
from muc_score.scoring.judges import LiteralJudge, Verdicts
from muc_score.scoring.settings import Settings
from muc_score.scoring.signature import digest
from muc_score.scoring.task import Task


class NestedTask(Task):
    """A response with fields that the key lacks gets a variant, whose schema has those too."""

    error_classes = ERROR_CLASSES
    condition: NestedCondition

    def __init__(self, source: Input, settings: Settings) -> None:
        self._overrides = overrides = chosen_overrides(settings)
        self._options = settings.response_options
        declaration, schema_name = declared_schema(settings)
        condition, verdicts = _condition(settings), Verdicts(settings, {"literal": LiteralJudge()})
        if getattr(verdicts.judge, "is_for_muc4", False):
            raise InputError("the guidelines judge is for MUC-4, and this key has its own schema")
        read, self._is_whole = self._answers(source, settings.key_options, _declared(declaration))
        self._has_ids, answers = have_ids(read), by_id(read)

        planner = Planner(overrides)
        with at(schema_name or read.name):
            self.root = planner.root(
                declaration, [one.content for one in read.answers], read.id_field
            )
        self._chosen = planner.chosen
        builder = Builder(self.root, overrides, is_key=True)
        key = _sheet(read, answers, builder)
        self._key_extra = list(builder.extra.values())
        super().__init__(self._schema_with([]), key, condition, verdicts)
        self._key_schema = self.schema
        paths = [field.path for one in self.root.walk() for field in one.fields.values()]
        for path, scored in overrides.fields.items():
            if path not in planner.chosen and not scored.ignore:
                raise InputError(unknown("field", path, paths))
        if not self.schema.slots:
            raise InputError(
                "there is nothing to score in it: its records have no fields", key.name, 1
            )
        key.notes += _plan_notes(planner, key.name)

    def _answers(self, source: Input, options: Options, expected: Expected) -> tuple[Answers, bool]:
        return read_nested(source, options, expected)

    def read(self, source: Any) -> tuple[Self, Sheet[Message]]:
        source = load(source)
        read, _ = self._answers(source, self._options, self._expected())
        self._refuse_strangers(read)
        if source.message_id is None:
            answers, paired_by = paired_with(self.key.ids, self._has_ids, read)
            read.notes.insert(0, self._summary(paired_by))
        else:
            answers = {source.message_id: read.answers[0]}
        for name in answers:
            if name not in self.key.ids:
                answers[name].content = None
        builder = Builder(self.root, self._overrides, is_key=False)
        sheet = _sheet(read, answers, builder)
        sheet.notes += self._extra_notes(builder, read.name)
        extra = list(builder.extra.values())
        return self.varied(schema=self._schema_with(extra)) if extra else self, sheet

    def aligned(self, name: str, response: Sheet[Message]) -> MessageResult:
        given = response.contents.get(name) or Message(
            name, Node(self.root.name, "", {}, NO_CHILDREN)
        )
        return MessageResult(self.key.contents[name], given, self.aligners)

    def _nested_and_flat_aligners(self) -> tuple[Aligner, Aligner]:
        """The flat schema is a root that has every slot, with the same rows as the nested one."""
        schema, referee = self.schema, KindReferee(self.schema, self.verdicts)
        root = ObjectType(schema.root.name, slots=tuple(schema.slots))
        rows = {name: one.slots for name, one in schema.types.items()}
        flat = Schema({root.name: root}, schema.slots, kinds=schema.kinds, rows=rows)
        return (
            Aligner(schema, IdGate(schema, referee, needs_ids=self.condition.needs_ids), referee),
            Aligner(flat, IdGate(flat, referee, needs_ids=False), referee),
        )

    def losses(self, message: MessageResult) -> Iterable[tuple[FillMatch, str]]:
        return Classifier(message, self.schema).losses()

    def described(self) -> dict[str, str]:
        is_bare = self._overrides.exact and self.verdicts.is_literal
        return {
            "condition": self.condition.name,
            "judge": "exact" if is_bare else self.verdicts.name,
        }

    def _digested(self) -> dict[str, str]:
        schema, contents = self._key_schema, self.key.contents
        messages = [
            (name, message_digest(contents[name].tree, schema)) for name in sorted(contents)
        ]
        return {
            "rules": RULES_REVISION,
            "schema": settings_digest(schema, self._overrides.ignore, self.root.is_open),
            "key": digest(messages),
        }

    def _schema_with(self, extra: list[Field]) -> Schema:
        return schema_of(self.root, [*self._key_extra, *extra], conditions=NESTED_CONDITIONS)

    def _expected(self) -> Expected:
        is_list = BARE in self.root.fields
        return Expected(
            known_fields(self.root) if is_list and self._is_whole else self.root.fields,
            partial(is_answer, self.root),
            is_one_list=self._is_whole,
            is_one_message=self._is_whole and not self._has_ids,
            ids=self.key.ids if self._has_ids else (),
        )

    def _refuse_strangers(self, read: Answers) -> None:
        filled = [answer for answer in read.answers if answer.content not in (None, [], {})]
        if filled and not any(is_answer(self.root, answer.content) for answer in filled):
            content = filled[0].content
            first = content[0] if type(content) is list else content
            theirs = listed(first) if type(first) is dict else "no fields"
            raise filled[0].record.error(
                f"the response shares no field with the key: it has {theirs}, and the key has "
                f"{listed(known_fields(self.root))}. To choose a part of each record, give "
                "--response-field or --key-field"
            )

    def _summary(self, paired_by: str) -> Note:
        source = "declared" if self.root.declaration else "inferred"
        cause = (
            f"{len(self.key.ids)} message(s), paired {paired_by}; "
            f"the {source} schema has the objects {listed(self.schema.types)}"
        )
        return Note(cause, self.key.name)

    def _extra_notes(self, builder: Builder, file: str) -> Iterator[Note]:
        outermost = [
            field.path
            for (owner, name), field in builder.extra.items()
            if (field.leaf or field.branch)
            and not field.declaration
            and owner.name in self.schema.types
        ]
        if outermost:
            cause = f"not in the key in this shape, and so spurious: {listed(sorted(outermost))}"
            yield Note(f"{cause}. To leave one out, give --ignore PATH", file)
        if builder.left_out:
            cause = f"not in the schema, and left out: {listed(sorted(builder.left_out))}"
            yield Note(f"{cause}. --ignore PATH does so without this note", file)
        unused = set(self._overrides.ignore) - self._chosen - builder.planner.chosen
        if unused and file:
            yield Note(f"neither side has what --ignore names: {listed(sorted(unused))}", file)


def declared_plan(settings: Settings) -> Branch:
    """The plan of a schema without any key."""
    declaration, name = declared_schema(settings)
    if declaration is None:
        raise InputError("a schema is inferred from a key; give one with -k")
    with at(name):
        return Planner(chosen_overrides(settings)).root(declaration, [], None)


def _condition(settings: Settings) -> NestedCondition:
    name = str(getattr(settings.condition, "name", settings.condition or "id"))
    if name not in NESTED_CONDITIONS:
        with settings.blame("condition"), at(about="for a schema other than MUC-4"):
            raise InputError(unknown("condition", name, NESTED_CONDITIONS))
    return NESTED_CONDITIONS[name]


def _plan_notes(planner: Planner, file: str) -> Iterator[Note]:
    if planner.metadata:
        yield Note(f"not in the schema, and left out as metadata: {listed(planner.metadata)}", file)
    if planner.undeclared:
        cause = f"not in the schema, but scored: {listed(planner.undeclared)}"
        yield Note(f"{cause}. To leave one out, give --ignore PATH", file)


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


def _sheet(read: Answers, answers: dict[str, Answer], builder: Builder) -> Sheet[Message]:
    """Each answer is let go once it has its tree."""
    sheet: Sheet[Message] = Sheet(read.name, notes=read.notes, unreadable=read.unreadable)
    is_key = read.options.side == "key"
    for name, answer in answers.items():
        sheet.contents[name] = Message(name, _tree(builder, answer, read))
        sheet.ids[name] = name
        sheet.records[name] = answer.record = answer.record.place(with_value=is_key)
        answer.content = None
        if answer.text is not None:
            sheet.texts[name] = answer.text
    return sheet


def _tree(builder: Builder, answer: Answer, read: Answers) -> Node:
    try:
        tree = builder.tree(answer.content)
    except InputError as error:
        read.refuse(answer, error)
        return builder.tree(None)
    while builder.doubts:
        doubt = answer.record.error(f"{answer.id}: {builder.doubts.pop()}")
        if read.options.strict:
            raise doubt
        cause = f"{doubt.cause}, so only the same text matches it"
        read.notes.append(Note(cause, doubt.file, doubt.line))
    return tree
