"""Scoring one whole answer against another, as ``Metric`` does.

Each pair is scored as if its gold were a file of one document. Planning costs far more than scoring
a small answer, so a plan is used again whenever inference says that it would come out the same.
"""

from collections.abc import Hashable
from typing import Any

from attrs import evolve

from muc_score.core.errors import InputError
from muc_score.core.nodes import Message, Node
from muc_score.core.types import Schema
from muc_score.engine.message import MessageResult
from muc_score.formats.answers import Answers, AnyData, Options
from muc_score.formats.completions import AnswerShape, holds_json
from muc_score.formats.python_data import Converter
from muc_score.formats.sources import Input
from muc_score.nested.gold import prepare_gold
from muc_score.nested.notes import unused_settings
from muc_score.nested.planning.list_order import is_date
from muc_score.nested.planning.plan import leaves_of
from muc_score.nested.reading.gold_layout import gold_layout
from muc_score.nested.reading.layout import Expected
from muc_score.nested.reading.reader import GoldAnswers
from muc_score.nested.reading.splitting import KEPT_TYPES, NestedFormat
from muc_score.nested.scoring.building import Builder
from muc_score.nested.task import NestedSettings, NestedTask, nested_settings
from muc_score.scoring.settings import Settings
from muc_score.scoring.task import ONLY_MESSAGE, Paired

_MOST_PLANS = 500
_CALLS_TO_REMEMBER = 2000


class PairScorer:
    """Scores pairs under one set of settings. ``fields`` are those that a schema declares.

    A declared schema is planned once. A gold that needs more than that gets a plan of its own,
    which is kept for other gold with the same fields, types and lengths.
    """

    def __init__(self, settings: Settings) -> None:
        self._settings = nested_settings(settings)
        self._key_options = settings.key_options
        self._by_skeleton: dict[Hashable, _PairPlan] = {}
        is_declared = self._settings.declared.declaration is not None
        # Planning an empty answer also shows a bad setting before any pair does.
        empty = self._plan({}, is_partial=not is_declared)
        if is_declared:
            unused_settings(empty.gold)
        self._declared = empty if is_declared else None
        self.fields = empty.gold.shape.own_fields

    def paired(self, expected: Any, output: Any) -> Paired:
        """Score an output against the expected answer."""
        converter = Converter(KEPT_TYPES)
        content = converter.data(expected)
        if type(content) is str and holds_json(content):
            content = _decoded(content, self._key_options)
        plan = self._declared
        if plan and plan.gold.knows(converter.spellings) and (key := plan.tree_of(content)):
            return plan.paired(key, output)
        skeleton = type(expected).__qualname__, _skeleton(content)
        plan = self._by_skeleton.get(skeleton)
        if plan and (key := plan.tree_of(content)):
            return plan.paired(key, output)
        # A model's class may know other names for its fields, which its data alone doesn't show.
        plan = self._plan(expected if converter.spellings else content, is_partial=True)
        self._keep(skeleton, plan)
        return plan.paired(plan.gold.key.contents[ONLY_MESSAGE].tree, output)

    def _plan(self, content: Any, *, is_partial: bool) -> "_PairPlan":
        if type(content) is list:
            content = [item for item in content if item is not None]
        content = {} if content is None or content in ("", []) else content
        shape = AnyData(is_plain=self._settings.declared.declaration is None)
        read = _lone_answer(content, _lone_format(self._key_options, shape))
        answers = GoldAnswers(read, {ONLY_MESSAGE: read.answers[0]})
        return _PairPlan(answers, self._settings, is_partial)

    def _keep(self, skeleton: Hashable, plan: "_PairPlan") -> None:
        if len(self._by_skeleton) >= _MOST_PLANS:
            self._by_skeleton.clear()
        # Which slots a setting fits can depend on their values, so such a plan fits no other gold.
        if not self._settings.overrides.fields:
            self._by_skeleton[skeleton] = plan


class _PairPlan:
    """The plan and task that were made for one gold answer, and that may fit others."""

    def __init__(self, answers: GoldAnswers, settings: NestedSettings, is_partial: bool) -> None:
        self.gold = prepare_gold(
            answers, settings.declared, settings.overrides, is_partial=is_partial
        )
        task = NestedTask(self.gold, None, settings)
        self._task = task.with_schema(_fully_graded(task.schema))
        self._format = _lone_format(settings.response_options, self.gold.shape)
        self._calls = 0

    def tree_of(self, content: Any) -> Node | None:
        """Return the tree of another gold answer, or None if that needs a plan of its own."""
        gold = self.gold
        if gold.planner.log.depends_on_values:
            return None
        self._forget_values_now_and_then()
        builder = Builder(gold.shape, gold.overrides, gold.columns, is_key=True)
        tree = builder.tree(content)
        fits = not builder.extra and gold.inference.decisions([tree]) == gold.slot_decisions
        return tree if fits else None

    def _forget_values_now_and_then(self) -> None:
        """Empty the plan's store of the gold's values, which would grow for ever in training."""
        self._calls += 1
        if self._calls % _CALLS_TO_REMEMBER == 0:
            for leaf in leaves_of(self.gold.root):
                leaf.known, leaf.unquoted = {}, {}

    def paired(self, key: Node, output: Any) -> Paired:
        """Score an output against a gold tree. One that can't be read is scored as empty."""
        try:
            read = _lone_answer(output, self._format)
            builder = self.gold.builder_of_predictions(read.converter.spellings)
            response = builder.tree(read.answers[0].content, key)
            task = self._task
            if extra := builder.extra.fields:
                task = task.with_schema(_fully_graded(self.gold.schema_with(extra)))
            message = _aligned(key, response, task)
            message.cells(task.aligners.scored)
        except (ValueError, RecursionError) as error:
            # An InputError is a ValueError, and so is the refusal to spell out a huge integer.
            empty = self.gold.builder_of_predictions([]).tree(None)
            fault = getattr(error, "cause", "it can't be read as data")
            return Paired(self._task, _aligned(key, empty, self._task), fault)
        return Paired(task, message, "")


def _aligned(key: Node, response: Node, task: NestedTask) -> MessageResult:
    return MessageResult(Message(ONLY_MESSAGE, key), Message(ONLY_MESSAGE, response), task.aligners)


def _fully_graded(schema: Schema) -> Schema:
    """Return a schema in which any slot may need grading, since its values are not yet known."""
    return evolve(schema, graded_slots=frozenset(schema.kinds))


def _lone_format(options: Options, shape: AnswerShape) -> NestedFormat:
    """Return the format of an answer that is given on its own. It has no layout to work out."""
    return NestedFormat(options, Expected(shape=shape), gold_layout)


def _lone_answer(content: Any, file_format: NestedFormat) -> Answers:
    source = Input("", data=content, message_id=ONLY_MESSAGE)
    return Answers(source, file_format.options, file_format)


def _decoded(text: str, options: Options) -> Any:
    """Return the data in an expected answer that is a string of JSON."""
    try:
        return _lone_answer(text, _lone_format(options, AnyData())).answers[0].content
    except InputError as error:
        raise InputError(error.cause.replace(f"{ONLY_MESSAGE}: the answer", "expected")) from None


def _skeleton(value: Any) -> Hashable:
    """Return all of some data but its values: its names and types, and its lists' lengths.

    A list of dates has a type of its own.
    """
    if type(value) is dict:
        return *value, *map(_skeleton, value.values())
    if type(value) is list:
        are_dates = all(is_date(item) for item in value if type(item) is str)
        return None, are_dates, *map(_skeleton, value)
    return type(value).__name__, value == ""
