"""A method: everything about a scoring run that depends on the task."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from muc_score.analysis.classes import ERROR_CLASSES, Classifier
from muc_score.engine.alignment import Aligner
from muc_score.engine.judge import Judge, LiteralJudge
from muc_score.engine.judges import signed_name
from muc_score.engine.matches import FillMatch, Match
from muc_score.engine.message import MessageResult
from muc_score.engine.rules import NESTED_CONDITIONS, IdGate, KindReferee
from muc_score.engine.tables import Table
from muc_score.errors import InputError, unknown
from muc_score.schema.types import AnyCondition, ObjectType, Schema

JUDGES: Mapping[str, Judge] = {LiteralJudge.name: LiteralJudge()}


class Method:
    """How a schema is scored: under which condition, by whose verdicts, with which errors.

    As it stands it serves any schema. A task with rules of its own overrides the parts that differ.
    """

    error_classes: Mapping[str, str] = ERROR_CLASSES

    def __init__(
        self, schema: Schema, condition: AnyCondition, judge: Judge, is_exact: bool = False
    ) -> None:
        self._is_exact = is_exact
        self.schema = schema
        self.condition = condition
        self.judge = judge

    def under(self, condition: Any) -> "Method":
        return Method(self.schema, self.condition_named(condition), self.judge, self._is_exact)

    def condition_named(self, condition: Any) -> AnyCondition:
        name = getattr(condition, "name", condition)
        if name not in self.schema.conditions:
            raise InputError(unknown("condition", str(name), self.schema.conditions))
        return self.schema.conditions[name]

    @cached_property
    def aligner(self) -> Aligner:
        referee = KindReferee(self.schema, self.judge)
        gate = IdGate(self.schema, referee, NESTED_CONDITIONS[self.condition.name].needs_ids)
        return Aligner(self.schema, gate, referee)

    @cached_property
    def flat_aligner(self) -> Aligner:
        """Its schema is a root that has every slot, with the same rows as the nested one."""
        schema, referee = self.schema, KindReferee(self.schema, self.judge)
        root = ObjectType(schema.root.name, slots=tuple(schema.slots))
        rows = {kind: one.slots for kind, one in schema.types.items()}
        flat = Schema({root.name: root}, schema.slots, kinds=schema.kinds, rows=rows)
        return Aligner(flat, IdGate(flat, referee, needs_ids=False), referee)

    @property
    def slots(self) -> list[str]:
        """The ids of the slots that are scored."""
        return list(self.schema.slots)

    def described(self) -> dict[str, str]:
        """The settings as the signature gives them."""
        is_bare = self._is_exact and type(self.judge) is LiteralJudge
        judge = "exact" if is_bare else signed_name(self.judge, JUDGES)
        return {"condition": self.condition.name, "judge": judge}

    def losses(self, message: MessageResult) -> Iterable[tuple[FillMatch, str]]:
        """Each fill that lost credit, and its class of error."""
        return Classifier(message, self.schema).losses()

    def by_type(self, message: MessageResult, is_flat: bool) -> Iterable[tuple[str, Match]] | None:
        """Each match under the type of its top-level object, if the task has such types."""
        return None

    def official(self, flat: Sequence[Match]) -> Table:
        """The summary rows of the task's official reports."""
        raise InputError("--official is for MUC-4 only, and this key has a schema of its own")
