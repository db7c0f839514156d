"""The task for a user's own schema, which joins the gold, the reader and the rules of scoring."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from attrs import evolve
from msgspec.structs import replace

from muc_score.core.data import is_blank
from muc_score.core.errors import InputError, Note, at, listed, unknown
from muc_score.core.nodes import NO_CHILDREN, Message, Node
from muc_score.core.types import ObjectType, Schema
from muc_score.engine.alignment import Aligner
from muc_score.engine.fills import FillMatch
from muc_score.engine.matches import Match
from muc_score.engine.message import Aligners, MessageResult
from muc_score.engine.tables import Table
from muc_score.engine.tally import Tally
from muc_score.formats.answers import Answer, Options, ParsedFile
from muc_score.formats.sources import Input, load
from muc_score.nested import notes
from muc_score.nested.gold import Gold, prepare_gold
from muc_score.nested.hints import hints_for, map_keys
from muc_score.nested.planning.common_slots import often_agreeing
from muc_score.nested.planning.decisions import described
from muc_score.nested.planning.overrides import Overrides
from muc_score.nested.planning.plan import Branch, fields_of, leaves_of
from muc_score.nested.planning.planner import Planner
from muc_score.nested.planning.settings import DeclaredSchema, chosen_overrides, declared_schema
from muc_score.nested.reading.pairing import check_order
from muc_score.nested.reading.reader import BY_POSITION, GoldAnswers, PredictionReader, read_gold
from muc_score.nested.review.chance import chance_level
from muc_score.nested.review.history import NestedHistory, chosen_history
from muc_score.nested.review.reordering import ordered_fields, reordered
from muc_score.nested.scoring.building import Builder
from muc_score.nested.scoring.digests import RULES_REVISION, message_digest, settings_digest
from muc_score.nested.scoring.error_classes import ERROR_CLASSES, Classifier
from muc_score.nested.scoring.gate import NESTED_CONDITIONS, IdGate, NestedCondition
from muc_score.nested.scoring.misplaced import Misplaced, misplaced
from muc_score.nested.scoring.referee import KindReferee, SlotLeniency
from muc_score.nested.scoring.resolution import Resolver
from muc_score.nested.scoring.trees import trees_of
from muc_score.scoring.hints import Chance, Hint
from muc_score.scoring.judges import LiteralJudge, Verdicts
from muc_score.scoring.settings import Settings
from muc_score.scoring.signature import digest
from muc_score.scoring.task import Task

if TYPE_CHECKING:
    from muc_score.scoring.review import NearMiss

_GAIN_WORTH_ADVICE = 0.05


class NestedSettings(NamedTuple):
    """The settings of a run, once they have been checked and any files that they name read."""

    declared: DeclaredSchema
    overrides: Overrides
    history: NestedHistory
    condition: NestedCondition
    verdicts: Verdicts
    response_options: Options


def nested_settings(settings: Settings) -> NestedSettings:
    """Check a run's settings for a user's own schema."""
    overrides, history = chosen_overrides(settings), chosen_history(settings)
    overrides = evolve(overrides, ruled_groups=history.credited_groups)
    declared, condition = declared_schema(settings), _condition(settings)
    verdicts = Verdicts(settings, {"literal": LiteralJudge()})
    if getattr(verdicts.judge, "is_for_muc4", False):
        raise InputError("the guidelines judge is for MUC-4, and this key has its own schema")
    options = settings.response_options
    return NestedSettings(declared, overrides, history, condition, verdicts, options)


def _condition(settings: Settings) -> NestedCondition:
    name = str(getattr(settings.condition, "name", settings.condition or "id"))
    if name not in NESTED_CONDITIONS:
        with settings.blame("condition"), at(about="for a schema other than MUC-4"):
            raise InputError(unknown("condition", name, NESTED_CONDITIONS))
    return NESTED_CONDITIONS[name]


def nested_task(source: Input, settings: Settings) -> "NestedTask":
    """Read and prepare a gold of ordinary records, and return the task that scores against it."""
    chosen = nested_settings(settings)
    answers, reader = read_gold(source, settings.key_options, chosen.declared.declaration)
    return NestedTask(checked_gold(answers, chosen), reader, chosen)


def checked_gold(answers: GoldAnswers, settings: NestedSettings) -> Gold:
    """Prepare a whole gold, refuse it if it or its settings make no sense, and add its notes."""
    gold = prepare_gold(answers, settings.declared, settings.overrides)
    key = gold.key
    key.notes += notes.unused_settings(gold)
    slots = gold.schema_with().slots
    if not slots:
        raise InputError("there is nothing to score in it: its records have no fields", key.name, 1)
    notes.refuse_numbered_tags(gold)
    key.notes += notes.gold_notes(gold)
    key.notes += settings.history.notes([*(field.path for field in fields_of(gold.root)), *slots])
    key.notes += notes.reference_notes(gold.references, key, is_key=True)
    return gold


def declared_plan(settings: Settings) -> Branch:
    """Return the plan of a declared schema, without any gold."""
    declared = declared_schema(settings)
    if declared.declaration is None:
        raise InputError("a schema is inferred from a key; give one with -k")
    with at(declared.name):
        return Planner(chosen_overrides(settings)).root(declared.declaration, [])


class NestedTask(Task):
    """Scores predictions against one gold.

    Each prediction is scored by a variant of the task. The variant's schema also has the fields
    that only that prediction has, and knows in which slots unequal values might earn credit.
    """

    error_classes = ERROR_CLASSES
    counted = (*Task.counted, "whole")
    condition: NestedCondition

    def __init__(
        self, gold: Gold, reader: PredictionReader | None, settings: NestedSettings
    ) -> None:
        """Make the task for some gold.

        Without a ``reader`` it scores only trees, as in ``Metric``.
        """
        self.gold = gold
        self.history = settings.history
        self._reader = reader
        self._about_the_run: Sequence[str] = ()
        self._options = settings.response_options
        self._gold_schema = self._graded(gold.schema_with(), {})
        self._variants: dict[frozenset[str], Self] = {}
        super().__init__(self._gold_schema, gold.key, settings.condition, settings.verdicts)

    @property
    def root(self) -> Branch:
        """The plan."""
        return self.gold.root

    def with_schema(self, schema: Schema) -> Self:
        """Return the same task under another schema."""
        variant = self.variant()
        variant.schema = schema
        return variant

    def with_history(self, history: NestedHistory) -> Self:
        """Return the same task under other rulings on pairs."""
        variant = self.variant()
        variant.history = history
        return variant

    def read(self, source: Any) -> tuple[Self, ParsedFile[Message]]:
        """Return a prediction's trees, and the variant of the task whose schema has its extra
        fields.
        """
        assert self._reader is not None
        source, gold = load(source), self.gold
        read, answers, paired_by = self._reader.read(source, self._options, gold.shape, self.key)
        for name in answers.keys() - self.key.ids.keys():
            answers[name].content = None
        example = _first_with_content(answers.values())
        builder = gold.builder_of_predictions(read.converter.spellings, read.columns)
        parsed = trees_of(read, answers, builder, self.key.contents)
        if example and builder.extra and (paired_by or not builder.shape.fits(example.content)):
            notes.refuse_unrelated(self.schema.slots, parsed, example, builder.extra)
        if paired_by:
            parsed.notes.insert(0, self._summary(paired_by))
            parsed.is_the_key = self._reader.is_the_key(source, read, builder.shape.own_fields)
        if paired_by == BY_POSITION and self._options.id_field != "":
            check_order(self.key, parsed)
        parsed.notes += notes.extra_field_notes(gold, self.schema.types, builder.extra, read.name)
        parsed.notes += notes.reference_notes(gold.references, parsed, is_key=False)
        variant = self._variant_for(builder)
        if builder.extra.about_the_run:
            variant = variant.variant()
            variant._about_the_run = sorted(builder.extra.about_the_run)
        return variant, parsed

    def _summary(self, paired_by: str) -> Note:
        source = "declared" if self.root.declaration else "inferred"
        cause = (
            f"{len(self.key.ids)} message(s), paired {paired_by}; "
            f"the {source} schema has the objects {listed(self.schema.types)}"
        )
        return Note(cause, self.key.name)

    def _variant_for(self, builder: Builder) -> Self:
        """Return the variant that fits the prediction which a builder has just built."""
        if extra := builder.extra.fields:
            schema = self.gold.schema_with(extra)
            return self.with_schema(self._graded(schema, builder.fills.initials))
        graded = self.schema.graded_slots | self._graded_slots(self.schema, builder.fills.initials)
        if graded not in self._variants:
            self._variants[graded] = self.with_schema(evolve(self.schema, graded_slots=graded))
        return self._variants[graded]

    def _graded(self, schema: Schema, predicted: Mapping[str, set[str]]) -> Schema:
        initials = {**self.gold.initials, **predicted}
        return evolve(schema, graded_slots=self._graded_slots(schema, initials))

    def _graded_slots(self, schema: Schema, initials: Mapping[str, set[str]]) -> frozenset[str]:
        """Return the slots where unequal forms might earn credit, going by their first characters.

        In all other slots, looking a form up is enough, which is much quicker.
        """
        return frozenset(
            slot
            for slot, characters in initials.items()
            if slot in schema.kinds
            and schema.kinds[slot].is_graded(characters | self.gold.initials.get(slot, set()))
        )

    def aligned(self, name: str, response: ParsedFile[Message]) -> MessageResult:
        given = response.contents.get(name)
        if given is None:
            given = Message(name, Node(self.root.name, "", {}, NO_CHILDREN))
        key = self.key.contents[name]
        return MessageResult(key, given, self.aligners, place=response.place(name))

    def _make_aligners(self) -> Aligners:
        """Return the aligners for the nested tables and for the flat one."""
        schema, references = self.schema, self.gold.references
        referee = KindReferee(schema, self.verdicts, self._leniencies())
        # The flat schema is a root that has every slot, with the same rows as the nested one.
        root = ObjectType(schema.root.name, slots=tuple(schema.slots))
        rows = {name: object_type.slots for name, object_type in schema.types.items()}
        flat = Schema({root.name: root}, schema.slots, kinds=schema.kinds, rows=rows)
        return Aligners(
            Aligner(schema, IdGate(schema, referee, needs_ids=self.condition.needs_ids), referee),
            Aligner(flat, IdGate(flat, referee, needs_ids=False), referee),
            self.scored_alignment,
            Resolver(references) if references else None,
        )

    def _leniencies(self) -> dict[str, SlotLeniency]:
        """Return what the user has decided about near misses, for each slot where that matters."""
        leaves = [leaf for leaf in leaves_of(self.root) if not (leaf.refers_to or leaf.is_label)]
        if not self.history.rulings and not any(leaf.accepted for leaf in leaves):
            return {}
        from muc_score.nested.review.leniency import Leniency

        return {leaf.id: found for leaf in leaves if (found := Leniency(leaf, self.history))}

    def losses(self, message: MessageResult) -> Iterable[tuple[FillMatch, str]]:
        return Classifier(message, self.schema, self._frequent, self._misplaced(message)).losses()

    @cached_property
    def _frequent(self) -> set[str]:
        """The common slots. ``--exact`` infers none, so then these are the most frequent ones."""
        common = set(self.schema.common_slots)
        if self.gold.overrides.exact:
            undecided = [leaf.id for leaf in leaves_of(self.root) if leaf.scored.common is None]
            trees = (message.tree for message in self.key.contents.values())
            common.update(often_agreeing(undecided, trees))
        return common

    def _misplaced(self, message: MessageResult) -> Iterator[Misplaced]:
        return misplaced(message.scored_roots, self.schema, self._gold_schema.slots)

    def whereabouts(self, message: MessageResult) -> dict[Match, str]:
        found: dict[Match, str] = {}
        for part in self._misplaced(message):
            wanted, given = part.places
            found |= dict.fromkeys(part.wanted, f"The response has it at {given}.")
            found[part.given] = f"It belongs at {wanted}."
        return found

    def caveats(self, by_slot: Table) -> Iterator[str]:
        if self._about_the_run:
            names = listed(self._about_the_run, 10)
            yield f"These fields describe the run, and are not scored: {names}."
        yield from notes.absent_fields(self.root, by_slot)

    def inferences(self) -> list[Note]:
        return [Note(line, self.key.name) for line in described(self.gold.decisions)]

    def near_misses(self, messages: Sequence[MessageResult], overall: Tally) -> list["NearMiss"]:
        from muc_score.nested.review.mismatches import MismatchFinder, by_group, near_miss

        finder = MismatchFinder(leaves_of(self.root), self.history)
        found = (pair for message in messages for pair in finder.of(message, near_only=True))
        at_stake = overall.pos + overall.act
        return [near_miss(group, pairs, at_stake) for group, pairs in by_group(found).items()]

    def advice(self, messages: Sequence[MessageResult], overall: Tally) -> Iterator[str]:
        yield from self._advice_on_misplaced_parts(messages)
        losing = [message for message in messages if message.ratios.lost]
        for hint in map_keys(self, losing, overall):
            if hint.gain >= _GAIN_WORTH_ADVICE:
                f1 = 100 * ((overall.f1 or 0) + hint.gain)
                remedy = f"With {hint.option}, F would be about {f1:.0f}."
                yield f"Credit is lost on {hint.cause}. {remedy}"

    def _advice_on_misplaced_parts(self, messages: Sequence[MessageResult]) -> Iterator[str]:
        moves: Counter[tuple[str, str]] = Counter()
        for message in messages:
            moves.update({part.places for part in self._misplaced(message)})
        for (wanted, given), count in moves.most_common(3):
            if 10 * count >= moves.total():
                yield f"In {count} message(s), the response has '{wanted}' at '{given}'."

    def hints(self, sample: Sequence[MessageResult]) -> list[Hint]:
        # A judge may already credit what a hint would offer, and asking it more may be costly.
        return hints_for(self, sample) if self.verdicts.is_literal else []

    def chance(self, sample: Sequence[MessageResult]) -> Chance | None:
        return chance_level(sample, self._without_judge().aligners)

    def _without_judge(self) -> Self:
        """Return the task without a user's judge, who may be paid for each question."""
        if self.verdicts.is_literal:
            return self
        variant = self.variant()
        variant.verdicts = copy(self.verdicts)
        variant.verdicts.is_literal = True
        return variant

    def only_out_of_order(self, message: MessageResult) -> list[str]:
        lists = reordered(message, ordered_fields(self.root))
        return list(dict.fromkeys(found.field.path for found in lists if found.is_only_the_order))

    def described(self) -> dict[str, str]:
        overrides = self.gold.overrides
        judge = "exact" if overrides.exact and self.verdicts.is_literal else self.verdicts.name
        chosen = {
            "accept": ",".join(overrides.accept),
            "blank": digest(sorted(overrides.blanks)) if overrides.blanks else "",
            "locale": overrides.locale,
        }
        given = {name: value for name, value in chosen.items() if value}
        return {"condition": self.condition.name, "judge": judge, **given}

    def settled_schema(self) -> tuple[dict[str, Any] | None, str]:
        from muc_score.nested.planning.export import editable_schema

        overrides = self.gold.overrides
        fields = {path: scored.settings() for path, scored in overrides.fields.items()}
        given = [self.gold.declared.document, fields, sorted(overrides.ignore)]
        return editable_schema(self.root), digest(json.dumps(given, sort_keys=True, default=str))

    def _gold_digest(self, name: str) -> str:
        return message_digest(self.key.contents[name].tree, self._gold_schema)

    def _digested(self) -> dict[str, str]:
        return {
            "rules": RULES_REVISION,
            "schema": settings_digest(self._gold_schema, self.root, self.gold.overrides.ignore),
            "key": digest(list(self.gold_digests.items())),
        } | ({"history": self.history.digest} if self.history.rulings else {})


def _first_with_content(answers: Iterable[Answer]) -> Answer | None:
    """Return a copy of the first answer that isn't blank. Building a tree empties the answer."""
    return next((replace(answer) for answer in answers if not is_blank(answer.content)), None)
