"""Working out the plan of a record, from a declared schema, the key's own values, or both."""

import json
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from muc_score.core import limits
from muc_score.core.data import ALTERNATIVES, OPTIONAL, as_list, is_blank
from muc_score.core.errors import at
from muc_score.core.types import Arrangement
from muc_score.nested.planning.declaration import Declaration
from muc_score.nested.planning.inference import (
    Sample,
    are_number_tuples,
    are_tuples,
    by_position,
    columns,
    is_map,
    json_types_of,
    sample_of,
)
from muc_score.nested.planning.overrides import Overrides, Setting, SettingsResolver
from muc_score.nested.planning.plan import BARE, ROOT, Branch, Field, Leaf
from muc_score.nested.planning.scored import AS_DECLARED, Scored
from muc_score.values.kinds import Auto, Exact

# The tables and `check` have rows of these names.
_RESERVED_ROWS = (ROOT, "total", "overall")
# References can make a small schema unfold into millions of fields that no record has.
_MOST_UNUSED_FIELDS = 5000
_IGNORED = Scored(ignore=True)

# For each name of a model's field that has several, all of them.
Spellings = Mapping[str, list[str]]


class Planner:
    """Real keys break their schemas, so whatever is not declared is inferred.

    Afterwards ``undeclared`` has the paths of those fields, ``metadata`` those that are left out,
    and ``tuples`` the lists that were inferred to be those.
    """

    def __init__(self, overrides: Overrides, spellings: Spellings | None = None) -> None:
        self.overrides = overrides
        self._spellings = spellings or {}
        self._unused_fields = 0
        self.undeclared: list[str] = []
        self.metadata: list[str] = []
        self.tuples: list[str] = []
        self.resolver = SettingsResolver()
        self.is_complete = False

    def root(
        self, declaration: Declaration | None, contents: list[Any], aside: Collection[str] = ()
    ) -> Branch:
        """The fields that were set ``aside`` as the id or a text get no slot, even if declared."""
        is_open = declaration is None or declaration.is_open
        self.is_complete = declaration is not None and declaration.is_complete
        root = Branch(ROOT, "", None, Arrangement.SINGLE, declaration, is_open)
        if declaration is None:
            is_bare = any(not is_object(one) and not is_blank(one) for one in contents)
        else:
            is_bare = declaration.is_list or declaration.is_tuple or not declaration.names
        if declaration is not None and not is_bare:
            root.settings = _declared_settings("", declaration)
            self.resolver.for_field(root.settings)
        if is_bare:
            if declaration is not None and declaration.is_list:
                known = [
                    one
                    for name in declaration.element().names
                    for one in self._spellings.get(name, [name])
                ]
                contents = [unwrapped_list(content, known) for content in contents]
            root.fields[BARE] = self.field(root, BARE, declaration, contents)
            return root
        found = self._columns(
            root, (one for each in contents for one in as_list(each) if type(one) is dict)
        )
        if declaration is not None and not is_open:
            self._set_metadata_aside(root, declaration, found)
        self._add_fields(root, found, without=[name for name in aside if name not in found])
        return root

    def _columns(self, branch: Branch, objects: Iterable[dict[str, Any]]) -> dict[str, list[Any]]:
        """The values of each field, whichever of its names they go by."""
        found = columns(objects)
        names = list(branch.declaration.names if branch.declaration else ())
        for name in list(found) if self._spellings else ():
            known = respelt(name, names, self._spellings)
            names.append(known)
            if known != name:
                found[known] += found.pop(name)
        return found

    def _set_metadata_aside(
        self, root: Branch, declaration: Declaration, found: Mapping[str, list[Any]]
    ) -> None:
        for name, values in found.items():
            is_declared = name in declaration.names or declaration.entries
            if not is_declared and not {list, dict} & set(map(type, values)):
                root.fields[name] = Field(name, _IGNORED)
                self.metadata.append(name)

    def _add_fields(
        self, branch: Branch, found: Mapping[str, list[Any]], without: Collection[str] = ()
    ) -> None:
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
        """The plan for one field, given the values that it has."""
        path = _path_of(owner, name)
        with at(about=f"at {path or 'the root'}"):
            limits.NESTING.check(owner.depth + 1)
            element = declaration and declaration.element()
            own = [
                *_declared_settings(path, element, declaration),
                *self.overrides.settings_for(path),
            ]
        scored = self.resolver.for_field(own)
        field = Field(
            path, scored, declaration, is_tuple=bool(declaration and declaration.is_tuple)
        )
        self.resolver.use(own, "ignore", "single")
        if field.is_ignored:
            self.resolver.use(own, *(name for one in own for name in one.scored.settings()))
            return field
        may_infer = not (self.is_complete or field.is_tuple or (declaration and declaration.is_set))
        if may_infer and scored.ordered is None and name != BARE and are_number_tuples(found):
            field.is_tuple, element = True, declaration
            self.tuples.append(path)
        sample = sample_of(found, field.is_tuple)
        is_declared_list = bool(declaration and declaration.is_list and not field.is_tuple)
        field.is_list = sample.has_lists or is_declared_list
        declared_types = element.value_types if element else set()
        is_declared = bool(declared_types or (element and element.is_object))
        is_inferred = not (is_declared or field.is_list or self.overrides.exact)
        is_single = (is_declared and not is_declared_list) or is_inferred
        field.is_single = is_single if scored.single is None else scored.single
        if field.is_list:
            self.resolver.use(own, "ordered")
        if not found:
            self._unused_fields += 1
        may_unfold = (
            element and not element.is_recursive and self._unused_fields < _MOST_UNUSED_FIELDS
        )
        settings = (*owner.settings, *own)
        if sample.objects or sample.rows or (element and element.is_object and may_unfold):
            self._add_branch(field, owner, name, element, sample, settings)
        if field.is_map:
            self.resolver.use(own, "ignore_keys")
        if sample.values or declared_types or not (field.branch or (element and element.is_object)):
            types = declared_types or json_types_of(sample.values)
            scored = self.resolver.for_slot(
                path, settings, types, sample.values, owner.list_item is not None
            )
            kind = (
                Exact()
                if self.overrides.exact
                else scored.make_kind(element.kind if element else Auto.name)
            )
            name = "value" if name == BARE else name
            field.leaf = Leaf(path or name, owner, name, kind, types, scored, element)
            field.leaf.accepted = self.overrides.accepted(field.leaf.id, scored)
        elif field.branch and not (field.is_map or field.is_tuple or name == BARE):
            field.holds_objects = not (field.branch.is_group or field.branch.is_positional)
        return field

    def _add_branch(
        self,
        field: Field,
        owner: Branch,
        name: str,
        element: Declaration | None,
        sample: Sample,
        settings: tuple[Setting, ...],
    ) -> None:
        declares_fields = bool(element and (element.names or element.is_list))
        entries = element.entries if element and not declares_fields else None
        may_be_map = field.scored.ignore_keys or (not self.is_complete and is_map(sample.objects))
        field.is_map = not declares_fields and not sample.rows and bool(entries or may_be_map)
        if field.is_map:
            path = f"{field.path}.*".removeprefix(".")
            arrangement = Arrangement.LIST if field.scored.ignore_keys else Arrangement.MAP
            is_open = not (entries and entries.names) or _is_open(owner)
            field.branch = Branch(path, path, owner, arrangement, entries, is_open, settings)
            values = [
                value for one in sample.objects for key, value in one.items() if key != OPTIONAL
            ]
            self._add_entries(field.branch, values)
            return
        is_own_path = name != BARE or owner.is_group
        path = field.path if is_own_path else f"{field.path}.item".removeprefix(".")
        arrangement = Arrangement.SINGLE
        if field.is_list:
            arrangement = Arrangement.ORDERED if field.scored.ordered else Arrangement.LIST
        has_rows = bool(sample.rows or (element and (element.is_tuple or element.is_list)))
        row = f"{ROOT}.{path}" if path in _RESERVED_ROWS else path
        is_open = _is_open(owner) or has_rows or not declares_fields
        field.branch = branch = Branch(row, path, owner, arrangement, element, is_open, settings)
        branch.is_group = has_rows and not sample.objects and self._is_group(field, element, sample)
        branch.is_positional = has_rows and not branch.is_group
        if branch.is_group:
            branch.fields[BARE] = self.field(branch, BARE, element, sample.rows)
        else:
            objects = [*sample.objects, *map(by_position, sample.rows)]
            self._add_fields(branch, self._columns(branch, objects))

    def _is_group(self, field: Field, element: Declaration | None, sample: Sample) -> bool:
        """Whether the lists inside a list hold their items in any order, unlike tuples."""
        if field.is_tuple or (element and element.is_tuple):
            return False
        # The entries of a list's maps are pooled, so a map has no position.
        is_unordered = element and (
            element.is_set or (element.is_list and element.element().entries)
        )
        if self.is_complete or field.scored.ordered is False or is_unordered:
            return True
        if is_tuple := are_tuples(sample.rows):
            self.tuples.append(field.path)
        return not is_tuple

    def _add_entries(self, branch: Branch, values: list[Any]) -> None:
        declaration = branch.declaration
        if declaration is None or (declaration.names and not declaration.is_tuple):
            self._add_fields(branch, self._columns(branch, filter(is_object, values)))
            values = [value for value in values if value is not None and not is_object(value)]
        if values or not branch.fields:
            branch.fields[BARE] = self.field(branch, BARE, declaration, values)


def is_object(value: Any) -> bool:
    return type(value) is dict and ALTERNATIVES not in value


def spellings_by_name(groups: Iterable[list[str]]) -> Spellings:
    spellings: dict[str, list[str]] = {}
    for names in groups:
        for name in names:
            spellings[name] = [*spellings.get(name, ()), *names]
    return spellings


def respelt(name: str, known: Collection[str], spellings: Spellings) -> str:
    if name in known:
        return name
    return next((other for other in spellings.get(name, ()) if other in known), name)


def unwrapped_list(content: Any, known: Collection[str]) -> Any:
    """A root list and an object that only wraps it are the same."""
    if type(content) is not dict or any(name in known for name in content):
        return content
    lists = [value for value in content.values() if type(value) is list]
    return lists[0] if len(lists) == 1 else content


def _declared_settings(path: str, *declarations: Declaration | None) -> tuple[Setting, ...]:
    scored = AS_DECLARED
    for one in filter(None, declarations):
        scored = scored.overridden_by(one.scored)
    return () if scored == AS_DECLARED else (Setting(path, scored, is_declared=True),)


def _is_open(branch: Branch) -> bool:
    return branch.is_open if branch.parent is None else _is_open(branch.parent)


def _path_of(owner: Branch, name: str) -> str:
    if name == BARE:
        return f"{owner.path}.item" if owner.is_group else owner.path
    # Quotes keep the field "a.b" apart from the field b of the object a.
    step = (
        json.dumps(name, ensure_ascii=False)
        if "." in name or name in ("", "*") or name[0] == '"'
        else name
    )
    return f"{owner.path}.{step}" if owner.path else step
