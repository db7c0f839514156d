"""The task for a user's schema, which comes from the declaration and the key alone."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from attrs import evolve
from msgspec.structs import replace

from muc_score.core.data import is_blank
from muc_score.core.errors import InputError, Note, at, listed, unknown
from muc_score.core.nodes import NO_CHILDREN, Message, Node
from muc_score.core.types import Arrangement, ObjectType, Schema
from muc_score.engine.alignment import Aligner
from muc_score.engine.fills import FillMatch
from muc_score.engine.matches import Match
from muc_score.engine.message import Aligners, MessageResult
from muc_score.engine.tables import Table
from muc_score.engine.tally import Ratios, Tally
from muc_score.formats.answers import Options, ParsedFile
from muc_score.formats.sources import Input, load
from muc_score.nested import notes
from muc_score.nested.planning.common_slots import often_agreeing
from muc_score.nested.planning.decisions import Conclusion
from muc_score.nested.planning.declaration import Declaration
from muc_score.nested.planning.plan import Branch, Field, leaves_of, schema_of
from muc_score.nested.planning.planner import Planner
from muc_score.nested.planning.root_shape import RootShape
from muc_score.nested.planning.settings import chosen_overrides, declared_schema, given_schema
from muc_score.nested.planning.slot_inference import SlotInference
from muc_score.nested.planning.spellings import spellings_by_name
from muc_score.nested.reading.pairing import check_order
from muc_score.nested.reading.reader import BY_POSITION, Reader
from muc_score.nested.review.history import NestedHistory, chosen_history
from muc_score.nested.scoring.building import Builder
from muc_score.nested.scoring.digests import RULES_REVISION, message_digest, settings_digest
from muc_score.nested.scoring.error_classes import ERROR_CLASSES, Classifier
from muc_score.nested.scoring.misplaced import Misplaced, misplaced
from muc_score.nested.scoring.referee import NESTED_CONDITIONS, IdGate, KindReferee, NestedCondition
from muc_score.nested.scoring.references import References
from muc_score.nested.scoring.trees import refuse_too_deep, trees_of
from muc_score.scoring.judges import LiteralJudge, Verdicts
from muc_score.scoring.settings import Settings
from muc_score.scoring.signature import digest
from muc_score.scoring.task import Task

if TYPE_CHECKING:
    from muc_score.nested.review.leniency import Leniency
    from muc_score.scoring.review import NearMiss

_GAIN_WORTH_ADVICE = 0.05


class NestedTask(Task):
    """A response with fields that the key lacks gets a variant, whose schema has those too."""

    error_classes = ERROR_CLASSES
    counted = (*Task.counted, "whole")
    condition: NestedCondition

    def __init__(self, source: Input, settings: Settings) -> None:
        overrides, self.history = chosen_overrides(settings), chosen_history(settings)
        self._overrides = overrides = evolve(overrides, ruled_groups=self.history.credited_groups)
        self._options = settings.response_options
        declaration, schema_name = declared_schema(settings)
        self._given_schema = declaration and given_schema(settings).document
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
        try:
            contents = [one.content for one in read.answers]
            self.root = planner.root(declaration, contents, reader.aside)
        except InputError as error:
            refuse_too_deep(read)
            raise error.placed(schema_name or read.name) from None
        self._chosen = planner.resolver.paths
        for leaf in leaves_of(self.root):
            leaf.refers_to = leaf.scored.targets and self._targets(leaf.scored.targets)
        with at(schema_name):
            self._references = References(self.root, is_exact=overrides.exact)
        self.shape = RootShape(self.root, reader.wrapper, spellings)
        builder = Builder(self.shape, overrides, is_key=True)
        key = trees_of(read, answers, builder, {})
        key.texts, key.id_advice = reader.texts, reader.id_advice
        self._key_extra = list(builder.extra.values())
        self._initials = builder.initials
        key.notes += self._refuse_idle_settings(planner, schema_name)
        key.notes += self._infer(planner, key)
        super().__init__(self._schema_with([], {}), key, condition, verdicts)
        self._key_schema = self.schema
        self._variants: dict[frozenset[str], Self] = {}
        self._refuse_empty_key()
        key.notes += notes.undeclared_fields(planner, key.name)
        key.notes += self.history.notes(
            [one.path for each in self.root.walk() for one in each.fields.values()]
            + list(self.schema.slots)
        )
        key.notes += notes.reference_notes(
            self._references, key, "so it is compared as text", "so it is compared as text"
        )

    def _targets(self, paths: tuple[str, ...]) -> tuple[str, ...]:
        return paths

    def _refuse_idle_settings(self, planner: Planner, schema_name: str) -> Iterator[Note]:
        return notes.unused_settings(self.root, planner, schema_name)

    def _refuse_empty_key(self) -> None:
        if not self.schema.slots:
            cause = "there is nothing to score in it: its records have no fields"
            raise InputError(cause, self.key.name, 1)

    def _infer(self, planner: Planner, key: ParsedFile[Message]) -> Iterator[Note]:
        """What the schema leaves unsaid of references and common slots, with one note on it all."""
        trees, is_exact = [one.tree for one in key.contents.values()], self._overrides.exact
        self._log, self._inference = planner.log, SlotInference(self.root, is_exact=is_exact)
        self._inferred = self._inference.decisions(trees)
        self._inference.apply(self._inferred)
        self._references = References(self.root, is_exact=is_exact)
        by = {
            c: [d for d in planner.log.decisions + self._inferred if d.conclusion is c]
            for c in Conclusion
        }
        inferred = {
            "the references": [
                f"{d.path} to {' or '.join(d.targets)}" for d in by[Conclusion.REFERENCE]
            ],
            "the tuples": [d.path or "item" for d in by[Conclusion.TUPLE]],
            "the common slots": [d.path for d in by[Conclusion.COMMON]],
        }
        if said := [f"{what} {listed(paths, 5)}" for what, paths in inferred.items() if paths]:
            yield Note(f"inferred {'; '.join(said)}. The command schema prints all", key.name)

    def _key_reader(
        self, source: Input, options: Options, declaration: Declaration | None
    ) -> Reader:
        return Reader(source, options, declaration)

    def read(self, source: Any) -> tuple[Self, ParsedFile[Message]]:
        source, shape = load(source), self.shape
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
        parsed = trees_of(read, answers, builder, self.key.contents)
        if example and (builder.extra or builder.left_out):
            is_lone = source.message_id is not None
            if not (is_lone and shape.fits(example.content)):
                notes.refuse_strangers(self.schema.slots, parsed, example, builder)
        if paired_by:
            parsed.notes.insert(0, self._summary(paired_by))
            parsed.is_the_key = self._reader.is_the_key(source, read, shape.own_fields)
        if paired_by == BY_POSITION and self._options.id_field != "":
            check_order(self.key, parsed)
        parsed.notes += notes.extra_fields(self.schema, self._chosen, builder, read.name)
        parsed.notes += notes.reference_notes(
            self._references, parsed, "so it is wrong", "and is as good as the worst"
        )
        return self._fitted(builder), parsed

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

    def with_history(self, history: NestedHistory) -> Self:
        """Return the same task under other rulings on pairs."""
        return self.varied(history=history)

    def aligned(self, name: str, response: ParsedFile[Message]) -> MessageResult:
        given = response.contents.get(name) or Message(
            name, Node(self.root.name, "", {}, NO_CHILDREN)
        )
        return MessageResult(
            self.key.contents[name], given, self.aligners, place=response.place(name)
        )

    @cached_property
    def aligners(self) -> Aligners:
        aligners = super().aligners
        return (
            aligners._replace(resolve=self._references.resolved) if self._references else aligners
        )

    def _nested_and_flat_aligners(self) -> tuple[Aligner, Aligner]:
        """The flat schema is a root that has every slot, with the same rows as the nested one."""
        schema, referee = self.schema, KindReferee(self.schema, self.verdicts, self._leniencies())
        root = ObjectType(schema.root.name, slots=tuple(schema.slots))
        rows = {name: one.slots for name, one in schema.types.items()}
        flat = Schema({root.name: root}, schema.slots, kinds=schema.kinds, rows=rows)
        return (
            Aligner(schema, IdGate(schema, referee, needs_ids=self.condition.needs_ids), referee),
            Aligner(flat, IdGate(flat, referee, needs_ids=False), referee),
        )

    def _leniencies(self) -> dict[str, "Leniency"]:
        slots = [one for one in leaves_of(self.root) if not (one.refers_to or one.is_label)]
        if not self.history.rulings and not any(one.accepted for one in slots):
            return {}
        from muc_score.nested.review.leniency import Leniency

        return {one.id: found for one in slots if (found := Leniency(one, self.history))}

    def losses(self, message: MessageResult) -> Iterable[tuple[FillMatch, str]]:
        return Classifier(message, self.schema, self._frequent, self._misplaced(message)).losses()

    @cached_property
    def _frequent(self) -> set[str]:
        """The common slots, and those that would be if the settings let them be inferred."""
        trees = [one.tree for one in self.key.contents.values()]
        undecided = {one.id: one for one in leaves_of(self.root) if one.scored.common is None}
        is_inferred = not self._overrides.exact or not undecided
        return {
            *self.schema.common_slots,
            *(() if is_inferred else often_agreeing(undecided, trees)),
        }

    def _misplaced(self, message: MessageResult) -> Iterator[Misplaced]:
        return misplaced(message.scored_roots, self.schema, self._key_schema.slots)

    def whereabouts(self, message: MessageResult) -> dict[Match, str]:
        found: dict[Match, str] = {}
        for part in self._misplaced(message):
            wanted, given = part.places
            found |= dict.fromkeys(part.wanted, f"The response has it at {given}.")
            found[part.given] = f"It belongs at {wanted}."
        return found

    def caveats(self, by_slot: Table) -> Iterator[str]:
        return notes.absent_fields(self.root, by_slot)

    def near_misses(self, messages: Sequence[MessageResult], overall: Tally) -> list["NearMiss"]:
        from muc_score.nested.review.mismatches import Mismatches, by_group, near_miss

        finder = Mismatches(leaves_of(self.root), self.history)
        found = by_group(one for message in messages for one in finder.of(message, near_only=True))
        return [near_miss(group, own, overall.pos + overall.act) for group, own in found.items()]

    def advice(self, messages: Sequence[MessageResult], overall: Tally) -> Iterator[str]:
        moves = Counter(
            place for one in messages for place in {part.places for part in self._misplaced(one)}
        )
        for (wanted, given), count in moves.most_common(3):
            if 10 * count >= moves.total():
                yield f"In {count} message(s), the response has '{wanted}' at '{given}'."
        for name, one in self.schema.types.items():
            if one.arrangement is not Arrangement.MAP or not overall.ratios.lost:
                continue
            types = {**self.schema.types, name: evolve(one, arrangement=Arrangement.LIST)}
            aligners = self.varied(schema=evolve(self.schema, types=types)).aligners
            f1 = sum((each.under(aligners).ratios for each in messages), Ratios()).f1 or 0
            if f1 - (overall.f1 or 0) >= _GAIN_WORTH_ADVICE:
                yield (
                    f"If the names of the entries in '{name.removesuffix('.*')}' don't matter, "
                    f"give it the setting ignore_keys. F would be about {100 * f1:.0f}."
                )

    def described(self) -> dict[str, str]:
        is_bare = self._overrides.exact and self.verdicts.is_literal
        judge = "exact" if is_bare else self.verdicts.name
        accept = {"accept": ",".join(self._overrides.accept)} if self._overrides.accept else {}
        return {"condition": self.condition.name, "judge": judge, **accept}

    def settled_schema(self) -> tuple[dict[str, Any] | None, str]:
        from muc_score.nested.planning.export import editable_schema

        fields = {path: one.settings() for path, one in self._overrides.fields.items()}
        given = [self._given_schema, fields, sorted(self._overrides.ignore)]
        return editable_schema(self.root), digest(json.dumps(given, sort_keys=True, default=str))

    def _gold_digest(self, name: str) -> str:
        return message_digest(self.key.contents[name].tree, self._key_schema)

    def _digested(self) -> dict[str, str]:
        return {
            "rules": RULES_REVISION,
            "schema": settings_digest(self._key_schema, self.root, self._overrides.ignore),
            "key": digest(list(self.gold_digests.items())),
        } | ({"history": self.history.digest} if self.history.rulings else {})

    def _schema_with(self, extra: list[Field], initials: Mapping[str, set[str]]) -> Schema:
        schema = schema_of(self.root, [*self._key_extra, *extra], conditions=NESTED_CONDITIONS)
        return evolve(schema, graded_slots=self._graded(schema, {**self._initials, **initials}))

    def _summary(self, paired_by: str) -> Note:
        source = "declared" if self.root.declaration else "inferred"
        cause = (
            f"{len(self.key.ids)} message(s), paired {paired_by}; "
            f"the {source} schema has the objects {listed(self.schema.types)}"
        )
        return Note(cause, self.key.name)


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
