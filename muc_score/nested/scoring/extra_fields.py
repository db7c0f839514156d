"""Planning the fields that an answer turns out to have, and the plan lacks."""

from collections.abc import Container
from functools import cached_property
from typing import Any

from attrs import evolve

from muc_score.core.data import is_blank
from muc_score.formats.words import is_about_the_run
from muc_score.nested.planning.overrides import Overrides
from muc_score.nested.planning.plan import BARE, Branch, Field, Shape
from muc_score.nested.planning.planner import Planner
from muc_score.nested.scoring.items import is_confidence
from muc_score.values.groups import is_placeholder

# The field under which a prediction's rows are counted, beyond the one that the gold has.
EXTRA_ROWS = "extra_rows"


class ExtraFields:
    """The fields of one prediction that are new, or that hold a shape which the gold's never does.

    They are kept apart from the plan, so that no prediction changes the score of another.

    Attributes:
        left_out: The paths of those that a declared schema doesn't score.
        confidences: The paths of those that are the confidence of their object's values.
        about_the_run: The names of those that describe the run, such as ``model`` or ``cost_usd``.
    """

    def __init__(self, overrides: Overrides) -> None:
        self._overrides = overrides
        self._planned: dict[tuple[Branch, str], Field] = {}
        self.left_out: dict[str, None] = {}
        self.confidences: dict[str, None] = {}
        self.about_the_run: dict[str, None] = {}

    def __bool__(self) -> bool:
        return bool(self._planned or self.left_out or self.confidences or self.about_the_run)

    @cached_property
    def planner(self) -> Planner:
        return Planner(self._overrides)

    @property
    def fields(self) -> list[Field]:
        return list(self._planned.values())

    def undeclared_paths(self, owners: Container[str]) -> list[str]:
        """Return the paths of the undeclared fields that have values, in some types of object."""
        return sorted(
            field.path
            for (owner, _), field in self._planned.items()
            if (field.leaf or field.branch) and not field.declaration and owner.name in owners
        )

    def field(self, owner: Branch, name: str, value: Any) -> Field | None:
        """Return the plan for any name in an object, or None if the field is left out."""
        if known := owner.fields.get(name):
            return self._planned.get((owner, name)) or known
        if self._is_no_answer(owner, name, value):
            return None
        return self._planned.get((owner, name)) or self._new_field(owner, name, value)

    def _is_no_answer(self, owner: Branch, name: str, value: Any) -> bool:
        """Whether a field that the gold lacks is a confidence or about the run.

        If so, it is noted.
        """
        if owner.declaration and name != BARE and owner.declaration.field(name):
            return False
        if is_confidence(name, value):
            self.confidences[f"{owner.path}.{name}".removeprefix(".")] = None
        elif owner.parent is None and is_about_the_run(name):
            self.about_the_run[name] = None
        else:
            return False
        return True

    def _new_field(self, owner: Branch, name: str, value: Any) -> Field | None:
        """Plan a field that the gold lacks, or return None if it is to be left out."""
        declaration = owner.declaration.field(name) if owner.declaration and name != BARE else None
        field = self.planner.field(owner, name, declaration, [] if declaration else [None])
        if (
            declaration is None
            and not owner.is_open
            and name not in (BARE, EXTRA_ROWS)
            and not field.is_ignored
        ):
            if not is_blank(value):
                self.left_out[field.path] = None
            return None
        # Its leaf and branch are planned once a value needs them, so that no empty row appears.
        self._planned[owner, name] = evolve(field, leaf=None, branch=None)
        return self._planned[owner, name]

    def widened(self, owner: Branch, name: str, field: Field, value: Any) -> Field:
        """Return a field with the leaf or branch that it needs for a value of a new shape."""
        planned = self.planner.field(owner, name, field.declaration, [value])
        if field.branch is None and planned.branch is not None:
            # The object's own fields are planned in the same way, as they are met.
            planned.branch.fields.clear()
            shape = field.shape
            if shape is not Shape.TUPLE:
                shape = Shape.of(is_list=shape.is_list, is_map=planned.shape.is_map)
            field = evolve(field, branch=planned.branch, shape=shape)
        self._planned[owner, name] = evolve(field, leaf=field.leaf or planned.leaf)
        return self._planned[owner, name]

    def is_accepted_blank(self, owner: Branch, name: str, field: Field, value: Any) -> bool:
        """Whether a value is a placeholder that counts as blank, in a field that has no leaf."""
        if type(value) is not str or not is_placeholder(value):
            return False
        leaf = self.planner.field(owner, name, field.declaration, [value]).leaf
        return leaf is not None and leaf.is_blank(value)
