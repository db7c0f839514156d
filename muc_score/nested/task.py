"""The task for a user's schema, which comes from the declaration and the key alone."""

import shlex
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, Self

from attrs import evolve
from msgspec.structs import replace

from muc_score.engine.alignment import Aligner
from muc_score.engine.fills import FillMatch
from muc_score.engine.message import Aligners, MessageResult
from muc_score.engine.tables import Table
from muc_score.engine.tally import Tally
from muc_score.errors import InputError, Note, at, excerpt, listed, unknown
from muc_score.formats.answers import Answer, Answers, Options, Sheet
from muc_score.formats.sources import Input, load
from muc_score.formats.words import is_wrapper, side_of
from muc_score.nested.building import Builder
from muc_score.nested.classes import ERROR_CLASSES, Classifier
from muc_score.nested.declaration import Declaration
from muc_score.nested.digests import RULES_REVISION, message_digest, settings_digest
from muc_score.nested.inference import common_slots
from muc_score.nested.leniency import Leniency
from muc_score.nested.pairing import check_order
from muc_score.nested.plan import BARE, Branch, Field, leaves_of, schema_of
from muc_score.nested.planner import Planner, spellings_by_name
from muc_score.nested.reading import BY_POSITION, Reader
from muc_score.nested.referee import NESTED_CONDITIONS, IdGate, KindReferee, NestedCondition
from muc_score.nested.references import References, infer_references
from muc_score.nested.settings import chosen_overrides, declared_schema
from muc_score.nested.shape import RootShape
from muc_score.schema.data import is_blank
from muc_score.schema.node import NO_CHILDREN, Message, Node
from muc_score.schema.types import ObjectType, Schema
from muc_score.scoring.judges import LiteralJudge, Verdicts
from muc_score.scoring.settings import Settings
from muc_score.scoring.signature import digest
from muc_score.scoring.task import Task


class NestedTask(Task):
    """A response with fields that the key lacks gets a variant, whose schema has those too."""

    error_classes = ERROR_CLASSES
    counted = (*Task.counted, "whole")
    condition: NestedCondition

    def __init__(self, source: Input, settings: Settings) -> None:
        self._overrides = overrides = chosen_overrides(settings)
        self._options = settings.response_options
        self.history = overrides.history
        declaration, schema_name = declared_schema(settings)
        condition, verdicts = _condition(settings), Verdicts(settings, {"literal": LiteralJudge()})
        if getattr(verdicts.judge, "is_for_muc4", False):
            raise InputError("the guidelines judge is for MUC-4, and this key has its own schema")
        self._reader = reader = self._key_reader(source, settings.key_options, declaration)
        read, answers = reader.key()
        self._spellings = [
            *(declaration.spellings if declaration else ()),
            *read.converter.spellings,
        ]
        spellings = spellings_by_name(self._spellings)
        planner = Planner(overrides, spellings)
        with at(schema_name or read.name):
            self.root = planner.root(
                declaration, [one.content for one in read.answers], reader.aside
            )
        self._chosen = {setting.path for setting in planner.chooser.met.values()}
        for leaf in leaves_of(self.root):
            leaf.refers_to = leaf.scored.targets
        with at(schema_name):
            self._references = References(self.root, is_exact=overrides.exact)
        self._shape = RootShape(self.root, reader.wrapper, spellings)
        builder = Builder(self._shape, overrides, is_key=True)
        key = _sheet(read, answers, builder, {})
        key.texts, key.id_advice = reader.texts, reader.id_advice
        self._key_extra = list(builder.extra.values())
        self._initials = builder.initials
        key.notes += self._unused_settings(planner, schema_name)
        key.notes += self._infer(planner, key)
        super().__init__(self._schema_with([], {}), key, condition, verdicts)
        self._key_schema = self.schema
        self._variants: dict[frozenset[str], Self] = {}
        if not self.schema.slots:
            cause = "there is nothing to score in it: its records have no fields"
            raise InputError(cause, key.name, 1)
        key.notes += _plan_notes(planner, key.name)
        key.notes += self.history.notes(
            [one.path for each in self.root.walk() for one in each.fields.values()]
            + list(self.schema.slots)
        )
        key.notes += self._reference_notes(
            key, "so it is compared as text", "so it is compared as text"
        )

    def _unused_settings(self, planner: Planner, schema_name: str) -> Iterator[Note]:
        """A model's flags may be meant for another place where it is used, so they get a note."""
        paths = [field.path for one in self.root.walk() for field in one.fields.values()]
        for path, scored in self._overrides.fields.items():
            if path not in self._chosen and not scored.ignore:
                raise InputError(unknown("field", path, paths))
        for setting, name in planner.chooser.unused():
            cause = f"'{name}' would do nothing at {setting.path or 'the root'}: it fits no slot"
            if not (setting.is_declared and getattr(setting.scored, name) is True):
                raise InputError(cause, schema_name * setting.is_declared)
            yield Note(cause, schema_name)

    def _infer(self, planner: Planner, key: Sheet[Message]) -> Iterator[Note]:
        """What the schema leaves unsaid of references and common slots, with one note on it all."""
        trees, is_exact = [one.tree for one in key.contents.values()], self._overrides.exact
        references = [] if planner.is_complete else infer_references(self.root, trees)
        if references:
            self._references = References(self.root, is_exact=is_exact)
        undecided = {}
        for leaf in leaves_of(self.root):
            is_choice = leaf.kind.name in ("choice", "boolean") or bool(
                leaf.declaration and leaf.declaration.is_closed and not is_exact
            )
            is_slot = not (leaf.refers_to or leaf.is_label)
            leaf.is_common = is_slot and (
                is_choice if leaf.scored.common is None else leaf.scored.common
            )
            if is_slot and leaf.scored.common is None and not is_choice and leaf.owner.is_in_list:
                undecided[leaf.id] = leaf
        common = []
        if undecided and not (planner.is_complete or is_exact):
            flags = [slot for slot, leaf in undecided.items() if leaf.types == {"boolean"}]
            common = list(dict.fromkeys(flags + common_slots(trees, undecided)))
        for slot in common:
            undecided[slot].is_common = True
        inferred = {
            "the references": [f"{one.id} to {' or '.join(one.refers_to)}" for one in references],
            "the tuples": [path or "item" for path in planner.tuples],
            "the common slots": common,
        }
        if said := [f"{what} {listed(paths, 5)}" for what, paths in inferred.items() if paths]:
            yield Note(f"inferred {'; '.join(said)}. The command schema prints all", key.name)

    def _reference_notes(
        self, sheet: Sheet[Message], if_none: str, if_several: str
    ) -> Iterator[Note]:
        for name, message in sheet.contents.items() if self._references else ():
            for reference, count in dict(self._references.faults(message.tree)).items():
                outcome = (
                    f"names {count} objects, {if_several}" if count else f"names nothing, {if_none}"
                )
                error = sheet.records[name].error(
                    f"{name}: the reference {excerpt(reference)} {outcome}"
                )
                yield Note(error.cause, error.file, error.line)

    def _key_reader(
        self, source: Input, options: Options, declaration: Declaration | None
    ) -> Reader:
        return Reader(source, options, declaration)

    def read(self, source: Any) -> tuple[Self, Sheet[Message]]:
        source, shape = load(source), self._shape
        read, answers, paired_by = self._reader.response(source, self._options, shape, self.key)
        if read.converter.spellings:
            spellings = spellings_by_name([*self._spellings, *read.converter.spellings])
            shape = RootShape(self.root, self._reader.wrapper, spellings)
        for name in answers:
            if name not in self.key.ids:
                answers[name].content = None
        example = next((one for one in answers.values() if not is_blank(one.content)), None)
        example = example and replace(example)
        builder = Builder(shape, self._overrides, is_key=False)
        sheet = _sheet(read, answers, builder, self.key.contents)
        if example and (builder.extra or builder.left_out):
            is_lone = source.message_id is not None
            if not (is_lone and shape.fits(example.content)):
                self._refuse_strangers(sheet, example, builder)
        if paired_by:
            sheet.notes.insert(0, self._summary(paired_by))
            sheet.is_the_key = self._reader.is_the_key(source, read, shape.own_fields)
        if paired_by == BY_POSITION and self._options.id_field != "":
            check_order(self.key, sheet)
        sheet.notes += self._extra_notes(builder, read.name)
        sheet.notes += self._reference_notes(sheet, "so it is wrong", "and is as good as the worst")
        return self._fitted(builder), sheet

    def _fitted(self, builder: Builder) -> Self:
        """A response may have more slots than the key, or values that need a closer look."""
        if extra := list(builder.extra.values()):
            return self.varied(schema=self._schema_with(extra, builder.initials))
        graded = self.schema.graded_slots | self._graded(self.schema, builder.initials)
        if graded not in self._variants:
            self._variants[graded] = self.varied(schema=evolve(self.schema, graded_slots=graded))
        return self._variants[graded]

    def _graded(self, schema: Schema, initials: Mapping[str, set[str]]) -> frozenset[str]:
        return frozenset(
            slot
            for slot, own in initials.items()
            if slot in schema.kinds
            and schema.kinds[slot].is_graded(own | self._initials.get(slot, set()))
        )

    def aligned(self, name: str, response: Sheet[Message]) -> MessageResult:
        given = response.contents.get(name) or Message(
            name, Node(self.root.name, "", {}, NO_CHILDREN)
        )
        return MessageResult(self.key.contents[name], given, self.aligners)

    @cached_property
    def aligners(self) -> Aligners:
        aligners = super().aligners
        return (
            aligners._replace(resolve=self._references.resolved) if self._references else aligners
        )

    def _nested_and_flat_aligners(self) -> tuple[Aligner, Aligner]:
        """The flat schema is a root that has every slot, with the same rows as the nested one."""
        slots = (one for one in leaves_of(self.root) if not (one.refers_to or one.is_label))
        lenient = {one.id: found for one in slots if (found := Leniency(one, self.history))}
        schema, referee = self.schema, KindReferee(self.schema, self.verdicts, lenient)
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
        judge = "exact" if is_bare else self.verdicts.name
        accept = {"accept": ",".join(self._overrides.accept)} if self._overrides.accept else {}
        return {"condition": self.condition.name, "judge": judge, **accept}

    def _digested(self) -> dict[str, str]:
        schema, contents = self._key_schema, self.key.contents
        messages = [
            (name, message_digest(contents[name].tree, schema)) for name in sorted(contents)
        ]
        return {
            "rules": RULES_REVISION,
            "schema": settings_digest(schema, self.root, self._overrides.ignore),
            "key": digest(messages),
        } | ({"history": self.history.digest} if self.history.rulings else {})

    def _schema_with(self, extra: list[Field], initials: Mapping[str, set[str]]) -> Schema:
        schema = schema_of(self.root, [*self._key_extra, *extra], conditions=NESTED_CONDITIONS)
        return evolve(schema, graded_slots=self._graded(schema, {**self._initials, **initials}))

    def _refuse_strangers(
        self, response: Sheet[Message], example: Answer, builder: Builder
    ) -> None:
        slots = self.schema.slots
        nodes = (node for one in response.contents.values() for node in one.tree.walk())
        theirs: dict[str, object] = {}
        for node in nodes:
            if not slots.keys().isdisjoint(node.slots):
                return
            theirs |= node.slots
        if not theirs and not builder.left_out:
            return
        content = example.content
        wrappers = (
            [name for name in content if is_wrapper(name) and side_of(name) != "key"]
            if type(content) is dict
            else []
        )
        given = listed(theirs | builder.left_out)
        raise example.record.error(
            f"the response shares no field with the key: it has {given}, and the key has "
            f"{listed(slots)}. To choose a part of each record, give "
            f"--response-field {wrappers[0] if wrappers else 'or --key-field'}"
        )

    def caveats(self, by_slot: Table) -> Iterator[str]:
        """A field that no answer has is more often metadata than a failure of the model."""
        total = Tally.total(by_slot.values())
        for name, field in self.root.fields.items() if total.act else ():
            own = Tally.total(
                tally for slot, tally in by_slot.items() if f"{slot}.".startswith(f"{field.path}.")
            )
            if name != BARE and own.pos and not own.act:
                cost = 2 * total.credit / (total.pos - own.pos + total.act) - (total.f1 or 0)
                yield (
                    f"No answer has '{field.path}', which costs {100 * cost:.2f} points of F. "
                    f"To leave it out, give --ignore {shlex.quote(field.path)}"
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
        unused = (
            set(self._overrides.ignore)
            - self._chosen
            - {one.path for one in builder.planner.chooser.met.values()}
        )
        if unused and file:
            yield Note(f"neither side has what --ignore names: {listed(sorted(unused))}", file)


def declared_plan(settings: Settings) -> Branch:
    """The plan of a schema without any key."""
    declaration, name = declared_schema(settings)
    if declaration is None:
        raise InputError("a schema is inferred from a key; give one with -k")
    with at(name):
        return Planner(chosen_overrides(settings)).root(declaration, [])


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


def _sheet(
    read: Answers, answers: dict[str, Answer], builder: Builder, key: Mapping[str, Message]
) -> Sheet[Message]:
    """Each answer is let go once it has its tree."""
    sheet: Sheet[Message] = Sheet(read.name, notes=read.notes, unreadable=read.unreadable)
    is_key = read.options.side == "key"
    for name, answer in answers.items():
        sheet.contents[name] = Message(name, _tree(builder, answer, read, key.get(name)))
        sheet.ids[name] = name
        sheet.records[name] = answer.record = answer.record.place(with_value=is_key)
        answer.content = None
    return sheet


def _tree(builder: Builder, answer: Answer, read: Answers, key: Message | None) -> Node:
    try:
        tree = builder.tree(answer.content, key.tree if key else None)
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
