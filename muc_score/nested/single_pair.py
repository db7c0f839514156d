"""Scoring one whole answer against another, with a plan that is reused wherever that is safe."""

from collections.abc import Hashable, Iterator, Mapping
from typing import Any

from muc_score.core.errors import InputError, Note
from muc_score.core.nodes import Message, Node
from muc_score.core.types import Schema
from muc_score.engine.message import MessageResult
from muc_score.formats.answers import Answers, AnyData, Options
from muc_score.formats.completions import holds_json
from muc_score.formats.python_data import Converter
from muc_score.formats.sources import Input
from muc_score.nested.planning.declaration import Declaration
from muc_score.nested.planning.plan import leaves_of
from muc_score.nested.planning.planner import Planner
from muc_score.nested.planning.root_shape import RootShape
from muc_score.nested.planning.spellings import spellings_by_name
from muc_score.nested.reading.layout import Expected, NestedLayout
from muc_score.nested.reading.reader import Reader
from muc_score.nested.scoring.building import Builder
from muc_score.nested.task import NestedTask
from muc_score.scoring.settings import Settings
from muc_score.scoring.task import ONLY_MESSAGE, Paired

_MOST_PLANS = 500
_CALLS_TO_REMEMBER = 2000


class Pairs:
    """A declared schema is planned once. An answer that it doesn't settle gets its own plan."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._declared = None if settings.schema in (None, "infer") else _Plan({}, settings, True)
        self._by_skeleton: dict[Hashable, _Plan] = {}
        # This also shows a bad setting before any pair does.
        self.fields = (self._declared or _Plan({}, settings, False)).shape.own_fields

    def paired(self, expected: Any, output: Any) -> Paired:
        converter = Converter(NestedLayout.keep)
        content = converter.data(expected)
        if type(content) is str and holds_json(content):
            content = _decoded(content, self._settings)
        plan = self._declared
        key = plan.key_of(content) if plan and plan.knows(converter.spellings) else None
        if key is None:
            skeleton = type(expected).__qualname__, _skeleton(content)
            plan = self._by_skeleton.get(skeleton)
            key = plan.key_of(content) if plan else None
            if key is None:
                # A model's class may know other names for its fields.
                plan = _Plan(expected if converter.spellings else content, self._settings, False)
                key = plan.key.contents[ONLY_MESSAGE].tree
                self._keep(skeleton, plan, key)
        assert plan is not None
        return plan.paired(key, output)

    def _keep(self, skeleton: Hashable, plan: "_Plan", key: Node) -> None:
        """Which slots a setting fits can depend on their values."""
        if len(self._by_skeleton) >= _MOST_PLANS:
            self._by_skeleton.clear()
        if plan.settles(key) and not self._settings.fields:
            self._by_skeleton[skeleton] = plan


class _Plan(NestedTask):
    """A task whose key is one answer. It can build others of that shape too."""

    def __init__(self, content: Any, settings: Settings, is_checked: bool) -> None:
        self._is_checked, self._calls = is_checked, 0
        if type(content) is list:
            content = [one for one in content if one is not None]
        content = {} if content is None or content in ("", []) else content
        super().__init__(Input("", data=content, message_id=ONLY_MESSAGE), settings)
        self._layout = NestedLayout(self._options, Expected(shape=self.shape))

    def _key_reader(
        self, source: Input, options: Options, declaration: Declaration | None
    ) -> Reader:
        reader = super()._key_reader(source, options, declaration)
        reader.layout.shape = AnyData(is_plain=declaration is None)
        return reader

    def _refuse_idle_settings(self, planner: Planner, schema_name: str) -> Iterator[Note]:
        """A setting may be for a field that this one answer lacks."""
        return super()._refuse_idle_settings(planner, schema_name) if self._is_checked else iter(())

    def _targets(self, paths: tuple[str, ...]) -> tuple[str, ...]:
        known = {one.path for each in self.root.walk() for one in each.fields.values()}
        return tuple(one for one in paths if self._is_checked or {one, f"item.{one}"} & known)

    def _refuse_empty_key(self) -> None:
        pass

    def _graded(self, schema: Schema, initials: Mapping[str, set[str]]) -> frozenset[str]:
        """Nothing is known of the values to come."""
        return frozenset(schema.kinds)

    def knows(self, spellings: list[list[str]]) -> bool:
        return not spellings or all(names in self._spellings for names in spellings)

    def settles(self, key: Node) -> bool:
        """Whether this answer's values would add nothing to the plan."""
        return (
            not self._log.depends_on_values and self._inference.decisions([key]) == self._inferred
        )

    def key_of(self, content: Any) -> Node | None:
        """None if the answer needs a plan of its own."""
        self._calls += 1
        if self._calls % _CALLS_TO_REMEMBER == 0:
            for leaf in leaves_of(self.root):
                leaf.known, leaf.unquoted = {}, {}
        builder = Builder(self.shape, self._overrides, is_key=True)
        tree = builder.tree(content)
        return tree if not builder.extra and not builder.left_out and self.settles(tree) else None

    def paired(self, key: Node, output: Any) -> Paired:
        task, fault = self, ""
        try:
            source = Input("", data=output, message_id=ONLY_MESSAGE)
            read, shape = Answers(source, self._options, self._layout), self.shape
            if not self.knows(read.converter.spellings):
                spellings = spellings_by_name([*self._spellings, *read.converter.spellings])
                shape = RootShape(self.root, "", spellings)
            builder = Builder(shape, self._overrides, is_key=False)
            response = Message(ONLY_MESSAGE, builder.tree(read.answers[0].content, key))
            task = self._fitted(builder) if builder.extra else self
            message = MessageResult(Message(ONLY_MESSAGE, key), response, task.aligners)
            message.cells(task.aligners.scored)
        except (ValueError, RecursionError) as error:
            # An InputError is a ValueError, and so is the refusal to spell out a huge integer.
            task, fault = self, getattr(error, "cause", "it can't be read as data")
            empty = Builder(self.shape, self._overrides, is_key=False).tree(None)
            message = MessageResult(
                Message(ONLY_MESSAGE, key), Message(ONLY_MESSAGE, empty), self.aligners
            )
        return Paired(task, message, fault)


def _decoded(text: str, settings: Settings) -> Any:
    layout = NestedLayout(settings.key_options, Expected())
    try:
        source = Input("", data=text, message_id=ONLY_MESSAGE)
        return Answers(source, settings.key_options, layout).answers[0].content
    except InputError as error:
        raise InputError(error.cause.replace(f"{ONLY_MESSAGE}: the answer", "expected")) from None


def _skeleton(value: Any) -> Hashable:
    """All but the values themselves."""
    if type(value) is dict:
        return *value, *map(_skeleton, value.values())
    return (
        (None, *map(_skeleton, value))
        if type(value) is list
        else (type(value).__name__, value == "")
    )
