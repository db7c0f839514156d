"""Drawing up the plan of a record, from a declared schema, the gold's own values, or both."""

import json
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from muc_score.core import limits
from muc_score.core.data import OPTIONAL, as_list, is_blank, is_object, unwrapped_list
from muc_score.core.errors import at
from muc_score.core.types import Arrangement
from muc_score.nested.planning.decisions import Conclusion, InferenceLog
from muc_score.nested.planning.declaration import Declaration
from muc_score.nested.planning.overrides import Overrides, Setting, SettingsResolver
from muc_score.nested.planning.plan import BARE, ROOT, Branch, Field, Leaf, Shape
from muc_score.nested.planning.samples import by_position, json_types_of, values_by_field
from muc_score.nested.planning.scored import AS_DECLARED, Scored
from muc_score.nested.planning.shapes import (
    FieldFacts,
    Shaped,
    are_groups,
    decide_shape,
    declares_fields,
    is_single,
)
from muc_score.nested.planning.spellings import Spellings, every_spelling, respelt
from muc_score.nested.planning.wrappers import without_wrappers
from muc_score.values.kinds import Auto, Exact

# The tables and `check` have rows of these names.
_RESERVED_ROWS = (ROOT, "total", "overall")
# References can make a small schema unfold into millions of fields that no record has.
_MOST_UNUSED_FIELDS = 5000
_IGNORED = Scored(ignore=True)
# The settings that mean the same as what was inferred about a list's order.
_IMPLIED = {
    Conclusion.ORDERED: Scored(ordered=True),
    Conclusion.BY_POSITION: Scored(by_position=True),
}

_Settings = tuple[Setting, ...]


class Planner:
    """Plans a record, or one field of it. Whatever a schema doesn't declare is inferred.

    Attributes:
        log: What was inferred, and why.
        resolver: Knows which of the user's settings have fitted a field.
        undeclared: The paths that the gold has and the declared schema lacks. They are scored.
        metadata: Those among such fields that are single values at the top. They are left out.
    """

    def __init__(
        self,
        overrides: Overrides,
        spellings: Spellings | None = None,
        beside_tokens: Collection[str] = (),
    ) -> None:
        self._beside_tokens = beside_tokens
        self.overrides = overrides
        self.log = InferenceLog()
        self.resolver = SettingsResolver()
        self.undeclared: list[str] = []
        self.metadata: list[str] = []
        self._spellings = spellings or {}
        self._unused_fields = 0
        self._may_infer = True

    def root(
        self, declaration: Declaration | None, contents: list[Any], aside: Collection[str] = ()
    ) -> Branch:
        """Return the plan for the gold's answers, whose ``contents`` are plain data.

        The fields that were set ``aside`` as the id or a text get no slot, even if declared.
        """
        self._may_infer = declaration is None or not declaration.is_complete
        is_open = declaration is None or declaration.is_open
        root = Branch(ROOT, "", None, Arrangement.SINGLE, declaration, is_open)
        if _are_bare(declaration, contents):
            contents = self._unwrapped_lists(declaration, contents)
            root.fields[BARE] = self.field(root, BARE, declaration, contents)
            return root
        root.settings = _declared_settings("", declaration)
        self.resolver.for_field(root.settings)
        records = (item for content in contents for item in as_list(content) if type(item) is dict)
        found = self._values_by_field(root, records)
        if declaration is not None and not is_open:
            self._set_metadata_aside(root, declaration, found)
        self._add_fields(root, found, without=[name for name in aside if name not in found])
        return root

    def _unwrapped_lists(self, declaration: Declaration | None, contents: list[Any]) -> list[Any]:
        """Return the answers without any object round them, where each is declared as a list."""
        if declaration is None or not declaration.is_list:
            return contents
        item_fields = every_spelling(declaration.element().names, self._spellings)
        return [unwrapped_list(content, item_fields) for content in contents]

    def _values_by_field(
        self, branch: Branch, objects: Iterable[dict[str, Any]]
    ) -> dict[str, list[Any]]:
        """Return the values of each field, whichever of its names they go by."""
        found = values_by_field(objects)
        if not self._spellings:
            return found
        names = list(branch.declaration.names if branch.declaration else ())
        for name in list(found):
            known = respelt(name, names, self._spellings)
            names.append(known)
            if known != name:
                found[known] += found.pop(name)
        return found

    def _set_metadata_aside(
        self, root: Branch, declaration: Declaration, found: Mapping[str, list[Any]]
    ) -> None:
        """Ignore each single value at the top of the gold's records that the schema lacks."""
        for name, values in found.items():
            is_declared = name in declaration.names or declaration.entries
            if not is_declared and not {list, dict} & set(map(type, values)):
                root.fields[name] = Field(name, _IGNORED)
                self.metadata.append(name)

    def _add_fields(
        self, branch: Branch, found: Mapping[str, list[Any]], without: Collection[str] = ()
    ) -> None:
        """Plan each field of a branch that is declared or that the gold has."""
        declared = branch.declaration.names if branch.declaration else []
        for name in (*declared, *found):
            if name in branch.fields or name in without:
                continue
            with at(about=f"at {_path_of(branch, name)}"):
                declaration = branch.declaration and branch.declaration.field(name)
            if declaration is None and not branch.is_open:
                self.undeclared.append(_path_of(branch, name))
            branch.fields[name] = self.field(branch, name, declaration, found.get(name, []))

    def field(
        self, owner: Branch, name: str, declaration: Declaration | None, found: list[Any]
    ) -> Field:
        """Return the plan for one field, given what the gold has there in each object."""
        path = _path_of(owner, name)
        with at(about=f"at {path or 'the root'}"):
            limits.NESTING.check(owner.depth + 1)
            element = declaration and declaration.element()
            declared = _declared_settings(path, element, declaration)
        settings = (*declared, *self.overrides.settings_for(path))
        scored = self.resolver.for_field(settings)
        if scored.ignore:
            self.resolver.mark_all_used(settings)
            return Field(path, scored, declaration)
        if not declares_fields(element) and not {dict, list}.isdisjoint(map(type, found)):
            found = list(map(without_wrappers, found))
        if not found:
            self._unused_fields += 1
        may_unfold = self._unused_fields < _MOST_UNUSED_FIELDS
        facts = FieldFacts(
            owner,
            name,
            path,
            declaration,
            element,
            scored,
            found,
            self._may_infer,
            may_unfold,
            path in self._beside_tokens,
        )
        return self._scored_field(facts, settings)

    def _scored_field(self, facts: FieldFacts, settings: _Settings) -> Field:
        """Decide a field's shape, then plan a branch for its objects and a leaf for its values."""
        shaped = decide_shape(facts, self.log)
        scored = (
            facts.scored.overridden_by(_IMPLIED[shaped.order]) if shaped.order else facts.scored
        )
        field = Field(facts.path, scored, facts.declaration, shaped.shape)
        field.is_single = is_single(facts, shaped, self.overrides.exact, self.log)
        self.resolver.mark_used(settings, _settings_of(shaped.shape))
        settings = (*facts.owner.settings, *settings)
        if shaped.shape.is_map:
            field.branch = self._map_branch(facts, shaped, settings)
        elif shaped.has_objects:
            field.branch = self._object_branch(facts, shaped, settings)
        if _has_single_values(shaped):
            field.leaf = self._leaf(facts, shaped, settings)
        elif field.branch and shaped.shape in (Shape.ONE, Shape.LIST) and facts.name != BARE:
            field.has_plain_objects = not field.branch.is_inner_list
        return field

    def _leaf(self, facts: FieldFacts, shaped: Shaped, settings: _Settings) -> Leaf:
        """Return the plan for a field's single values, with the settings that reach it."""
        element, values = shaped.element, shaped.sample.values
        types = (element and element.value_types) or json_types_of(values)
        may_be_id = facts.owner.list_item is not None
        scored = self.resolver.for_slot(facts.path, settings, types, values, may_be_id)
        declared_kind = element.kind if element else Auto.name
        kind = Exact() if self.overrides.exact else scored.make_kind(declared_kind)
        name = "value" if facts.name == BARE else facts.name
        slot = facts.path or name
        accepted = self.overrides.accepted(slot, scored)
        return Leaf(slot, facts.owner, name, kind, types, scored, element, accepted)

    def _map_branch(self, facts: FieldFacts, shaped: Shaped, settings: _Settings) -> Branch:
        """Plan the entries of a map. Their path has a ``*`` in place of the key."""
        entries = shaped.element.entries if shaped.element else None
        path = f"{facts.path}.*".removeprefix(".")
        arrangement = Arrangement.LIST if facts.scored.ignore_keys else Arrangement.MAP
        is_open = not (entries and entries.names) or facts.owner.root.is_open
        branch = Branch(path, path, facts.owner, arrangement, entries, is_open, settings)
        pairs = (pair for mapping in shaped.sample.objects for pair in mapping.items())
        self._add_entries(branch, [value for key, value in pairs if key != OPTIONAL])
        return branch

    def _add_entries(self, branch: Branch, values: list[Any]) -> None:
        """Plan the fields of a map's entries, and ``BARE`` for any entry that is no object."""
        declaration = branch.declaration
        if declaration is None or (declaration.names and not declaration.is_tuple):
            self._add_fields(branch, self._values_by_field(branch, filter(is_object, values)))
            values = [value for value in values if value is not None and not is_object(value)]
        if values or not branch.fields:
            branch.fields[BARE] = self.field(branch, BARE, declaration, values)

    def _object_branch(self, facts: FieldFacts, shaped: Shaped, settings: _Settings) -> Branch:
        """Plan a field's objects, or the lists inside its list, which count as objects."""
        owner, element, sample = facts.owner, shaped.element, shaped.sample
        # An object takes its field's path, such as "items", or "rows.item" inside a group. The
        # items of a root list or of a map's entry have no field, so they are "item"
        # or "prices.*.item".
        has_own_name = facts.name != BARE or owner.is_group
        path = facts.path if has_own_name else f"{facts.path}.item".removeprefix(".")
        name = f"{ROOT}.{path}" if path in _RESERVED_ROWS else path
        has_rows = bool(sample.rows or (element and (element.is_tuple or element.is_list)))
        # A row that is too long has extra values, which must cost even under a declared schema.
        is_open = owner.root.is_open or has_rows or not declares_fields(element)
        arrangement = _arrangement(shaped.shape, facts.scored)
        branch = Branch(name, path, owner, arrangement, element, is_open, settings)
        if has_rows and not sample.objects and are_groups(facts, shaped, self.log):
            branch.is_group = True
            branch.fields[BARE] = self.field(branch, BARE, element, sample.rows)
        else:
            branch.is_positional = has_rows
            objects = [*sample.objects, *map(by_position, sample.rows)]
            self._add_fields(branch, self._values_by_field(branch, objects))
        return branch


def _are_bare(declaration: Declaration | None, contents: list[Any]) -> bool:
    """Whether an answer is a list, a map or one plain value, and not an object with fields."""
    if declaration is None:
        return any(not is_object(content) and not is_blank(content) for content in contents)
    return declaration.is_list or declaration.is_tuple or not declaration.names


def _has_single_values(shaped: Shaped) -> bool:
    """Whether a field needs a leaf. One of which nothing is known gets one too."""
    element = shaped.element
    if shaped.sample.values or (element and element.value_types):
        return True
    return not shaped.has_objects and not (element and element.is_object)


def _settings_of(shape: Shape) -> list[str]:
    """Return the names of the settings that mean something for a whole field of this shape."""
    names = ["ignore", "single"]
    if shape.is_list:
        names += ["ordered", "by_position"]
    if shape.is_map:
        names.append("ignore_keys")
    return names


def _arrangement(shape: Shape, scored: Scored) -> Arrangement:
    if not shape.is_list:
        return Arrangement.SINGLE
    return Arrangement.ORDERED if scored.ordered else Arrangement.LIST


def _declared_settings(path: str, *declarations: Declaration | None) -> _Settings:
    """Return the settings that a schema gives at a path. A later declaration's win."""
    scored = AS_DECLARED
    for declaration in filter(None, declarations):
        scored = scored.overridden_by(declaration.scored)
    return () if scored == AS_DECLARED else (Setting(path, scored, is_declared=True),)


def _path_of(owner: Branch, name: str) -> str:
    """Return the dotted path of a field, such as ``items.name``."""
    if name == BARE:
        return f"{owner.path}.item" if owner.is_group else owner.path
    # Quotes keep the field "a.b" apart from the field b of the object a.
    needs_quotes = "." in name or name in ("", "*") or name[0] == '"'
    step = json.dumps(name, ensure_ascii=False) if needs_quotes else name
    return f"{owner.path}.{step}" if owner.path else step
