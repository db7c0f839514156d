"""Preparing the gold: from its answers as plain data to a plan, a schema and a tree for each."""

from collections.abc import Iterable, Mapping

from attrs import frozen

from muc_score.core.errors import InputError, at
from muc_score.core.nodes import Message
from muc_score.core.types import Schema
from muc_score.formats.answers import ParsedFile
from muc_score.formats.columns import Columns, for_a_prediction
from muc_score.nested.planning.decisions import Decision
from muc_score.nested.planning.list_order import fields_beside_tokens
from muc_score.nested.planning.overrides import Overrides
from muc_score.nested.planning.plan import BARE, Branch, Field, fields_of, leaves_of, schema_of
from muc_score.nested.planning.planner import Planner
from muc_score.nested.planning.root_shape import RootShape
from muc_score.nested.planning.settings import DeclaredSchema
from muc_score.nested.planning.slot_inference import SlotInference
from muc_score.nested.planning.spellings import spellings_by_name
from muc_score.nested.reading.reader import GoldAnswers
from muc_score.nested.scoring.building import Builder
from muc_score.nested.scoring.gate import NESTED_CONDITIONS
from muc_score.nested.scoring.references import References, mark_referents
from muc_score.nested.scoring.trees import refuse_too_deep, trees_of


@frozen
class Gold:
    """The gold, with everything that follows from it. No prediction changes any of this.

    Attributes:
        key: A tree for each document.
        shape: What a whole answer looks like. Its ``root`` is the plan.
        planner: The planner that drew up the plan, with its log and what it found unused.
        inference: The questions about slots that the schema and settings left open.
        slot_decisions: The answers that this gold gave to them.
        spellings: The groups of names that stand for one field.
        extra_fields: Those that were planned only while the trees were built.
        initials: For each slot, the characters that the gold's forms start with.
        columns: If the gold is a table, how its columns write numbers and dates.
    """

    key: ParsedFile[Message]
    declared: DeclaredSchema
    shape: RootShape
    planner: Planner
    inference: SlotInference
    slot_decisions: list[Decision]
    references: References
    spellings: list[list[str]]
    extra_fields: list[Field]
    initials: Mapping[str, set[str]]
    columns: Columns
    has_a_row_for_each_id: bool

    @property
    def root(self) -> Branch:
        return self.shape.root

    @property
    def overrides(self) -> Overrides:
        return self.planner.overrides

    @property
    def decisions(self) -> list[Decision]:
        """Everything that was inferred from the gold's values."""
        return [*self.planner.log.decisions, *self.slot_decisions]

    def schema_with(self, extra: Iterable[Field] = ()) -> Schema:
        """Return the gold's schema, with some fields added that only a prediction has."""
        return schema_of(self.root, [*self.extra_fields, *extra], conditions=NESTED_CONDITIONS)

    def builder_of_predictions(
        self, spellings: list[list[str]], columns: Columns | None = None
    ) -> Builder:
        """Return a builder for one prediction, whose classes may add ``spellings`` of names."""
        shape = self.shape
        if not self.knows(spellings):
            by_name = spellings_by_name([*self.spellings, *spellings])
            shape = RootShape(self.root, shape.wrapper, by_name)
        merged = for_a_prediction(self.columns, columns or {})
        gold_is_rows = self.has_a_row_for_each_id and BARE not in self.root.fields
        return Builder(shape, self.overrides, merged, is_key=False, gold_is_rows=gold_is_rows)

    def knows(self, spellings: list[list[str]]) -> bool:
        """Whether the plan already has each of some groups of names."""
        return not spellings or all(names in self.spellings for names in spellings)


def prepare_gold(
    answers: GoldAnswers,
    declared: DeclaredSchema,
    overrides: Overrides,
    *,
    is_partial: bool = False,
) -> Gold:
    """Plan the gold, build its trees, and infer what the schema leaves unsaid about its slots.

    A gold that ``is_partial`` is one answer of many, so it may lack a field that a setting names.
    """
    read = answers.read
    spellings = [*declared.spellings, *read.converter.spellings]
    by_name = spellings_by_name(spellings)
    beside_tokens = fields_beside_tokens(
        (answer.record.value, answer.content) for answer in read.answers
    )
    planner = Planner(overrides, by_name, beside_tokens)
    try:
        contents = [answer.content for answer in read.answers]
        root = planner.root(declared.declaration, contents, answers.aside)
    except InputError as error:
        refuse_too_deep(read)
        raise error.placed(declared.name or read.name) from None
    del contents
    _set_declared_references(root, is_partial)
    with at(declared.name):
        mark_referents(root)

    shape = RootShape(root, answers.wrapper, by_name)
    builder = Builder(shape, overrides, read.columns, is_key=True)
    key = trees_of(read, answers.by_id, builder, {})
    key.texts, key.id_advice = answers.texts or {}, answers.id_advice

    inference = SlotInference(root, is_exact=overrides.exact)
    decisions = inference.decisions([message.tree for message in key.contents.values()])
    inference.apply(decisions)
    return Gold(
        key=key,
        declared=declared,
        shape=shape,
        planner=planner,
        inference=inference,
        slot_decisions=decisions,
        references=References(root, is_exact=overrides.exact),
        spellings=spellings,
        extra_fields=builder.extra.fields,
        initials=builder.fills.initials,
        columns=read.columns,
        has_a_row_for_each_id=read.has_a_row_for_each_id,
    )


def _set_declared_references(root: Branch, is_partial: bool) -> None:
    """Copy each setting ``refers_to`` into the plan, but no path that a partial gold lacks."""
    paths = {field.path for field in fields_of(root)}
    for leaf in leaves_of(root):
        leaf.refers_to = tuple(
            target
            for target in leaf.scored.targets
            if not is_partial or not paths.isdisjoint([target, f"item.{target}"])
        )
