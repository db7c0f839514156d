"""The rules that decide a field's shape: a list, a tuple, a map, or one value or object.

What a schema declares comes first. Where it is silent, a rule looks at the gold's values, and
writes its decision and evidence to the ``InferenceLog``.
"""

from collections import Counter
from typing import Any, NamedTuple

from attrs import frozen

from muc_score.core.data import have_one_shape
from muc_score.nested.planning.decisions import Conclusion, InferenceLog
from muc_score.nested.planning.declaration import Declaration
from muc_score.nested.planning.list_order import TOKENS, is_named_for_tags, order_of
from muc_score.nested.planning.plan import Branch, Shape
from muc_score.nested.planning.samples import Sample, sample_of
from muc_score.nested.planning.scored import Scored

_SHARE_OF_ONE_LENGTH = 0.8
_SHARE_OF_RARE_KEYS = 0.25


@frozen
class FieldFacts:
    """All that is known about a field before it is planned.

    Attributes:
        declaration: What the schema says about the field, such as "a list of numbers".
        element: What it says about one value of the field, such as "a number".
        scored: The user's settings for the field as a whole.
        found: What the gold has in the field, once for each object that has it.
        may_infer: False if the schema is complete, so that it leaves nothing to infer.
        may_unfold: Whether an object that is declared, but that the gold never has, is planned.
        is_beside_tokens: Whether its lists are always as long as their record's tokens.
    """

    owner: Branch
    name: str
    path: str
    declaration: Declaration | None
    element: Declaration | None
    scored: Scored
    found: list[Any]
    may_infer: bool
    may_unfold: bool
    is_beside_tokens: bool


class Shaped(NamedTuple):
    """A field's shape, the gold's values as sorted under it, and what one of those is declared as.

    The field ``has_objects`` if it needs a branch. A tuple and an inner list count as objects.
    ``order`` is what was inferred about the order of a list of plain values.
    """

    shape: Shape
    sample: Sample
    element: Declaration | None
    has_objects: bool
    order: Conclusion | None = None


def decide_shape(facts: FieldFacts, log: InferenceLog) -> Shaped:
    """Return the shape of a field, and record why if it was inferred."""
    declaration, element = facts.declaration, facts.element
    is_tuple = bool(declaration and declaration.is_tuple)
    order = None if is_tuple else _inferred_order(facts, log)
    if order is Conclusion.TUPLE:
        # The whole list is now the one value of the field.
        is_tuple, element = True, declaration
    sample = sample_of(facts.found, lists_are_tuples=is_tuple)
    declares_objects = bool(element and element.is_object and not element.is_recursive)
    has_objects = bool(sample.objects or sample.rows) or (declares_objects and facts.may_unfold)
    if is_tuple:
        return Shaped(Shape.TUPLE, sample, element, has_objects)
    is_list = sample.has_lists or bool(declaration and declaration.is_list)
    is_map = has_objects and _is_map(facts, sample, log)
    return Shaped(Shape.of(is_list=is_list, is_map=is_map), sample, element, has_objects, order)


def _inferred_order(facts: FieldFacts, log: InferenceLog) -> Conclusion | None:
    """Return what the rules in ``list_order.py`` say about a field whose order is left open."""
    is_set = facts.declaration and facts.declaration.is_set
    is_chosen = facts.scored.ordered is not None or facts.scored.by_position is not None
    if not facts.may_infer or is_set or is_chosen or facts.owner.is_group:
        return None
    declared = _declared_item_types(facts)
    is_about_tags = is_named_for_tags(facts.name) or (bool(declared) and facts.name in TOKENS)
    log.depends_on_values |= is_about_tags or bool(declared - {"string"})
    if list not in set(map(type, facts.found)):
        return None
    lists = [value for value in facts.found if value is not None and value != []]
    if not lists or any(type(value) is not list for value in lists):
        return None
    decision = order_of(
        facts.path,
        lists,
        is_beside_tokens=facts.is_beside_tokens,
        may_be_dates=declared != {"string"},
    )
    if decision:
        log.decisions.append(decision)
    return decision.conclusion if decision else None


def _declared_item_types(facts: FieldFacts) -> set[str]:
    """Return the types of a list's plain values, if the schema declares such a list."""
    is_list = facts.declaration and facts.declaration.is_list
    return facts.element.value_types if is_list and facts.element else set()


def declares_fields(element: Declaration | None) -> bool:
    """Whether a schema names the fields of an object, or says that it is itself a list."""
    return bool(element and (element.names or element.is_list))


def _is_map(facts: FieldFacts, sample: Sample, log: InferenceLog) -> bool:
    """Whether the names in a field's objects are data, as in ``{"ethanol": {...}}``."""
    if declares_fields(facts.element) or sample.rows:
        return False
    if facts.scored.ignore_keys or (facts.element and facts.element.entries):
        return True
    if not facts.may_infer or not _have_varying_keys(sample.objects):
        return False
    log.record(facts.path, Conclusion.MAP, "its keys vary, and their values are all alike")
    return True


def _have_varying_keys(objects: list[dict[str, Any]]) -> bool:
    """Whether some objects' keys vary, while their values are objects of one shape.

    A few keys that keep coming back, as in ``{"mass": ...}`` or ``{"volume": ...}``, are fields.
    """
    for entries in objects:
        if any(type(value) is not dict and value is not None for value in entries.values()):
            return False
    keys = Counter(name for entries in objects for name in entries)
    rare = sum(count == 1 for count in keys.values())
    if len(keys) <= max(map(len, objects), default=0) or rare < _SHARE_OF_RARE_KEYS * len(keys):
        return False
    return have_one_shape([value for entries in objects for value in entries.values() if value])


def are_groups(facts: FieldFacts, shaped: Shaped, log: InferenceLog) -> bool:
    """Whether the lists inside a field's list hold their items in any order, unlike tuples."""
    element = shaped.element
    if shaped.shape is Shape.TUPLE or (element and element.is_tuple):
        return False
    if not facts.may_infer or facts.scored.ordered is False or _has_no_order(element):
        return True
    log.depends_on_values = True
    rows = shaped.sample.rows
    length, count = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
    are_lists_of_lists = all(type(item) is list for row in rows for item in row)
    are_pairs = length == 2 and count >= _SHARE_OF_ONE_LENGTH * len(rows)
    are_longer_rows = length > 2 and 2 * count > len(rows)
    if (are_pairs or are_longer_rows) and not are_lists_of_lists:
        evidence = f"{count} of the gold's {len(rows)} inner lists have {length} items"
        log.record(facts.path, Conclusion.TUPLE, evidence)
        return False
    log.record(facts.path, Conclusion.GROUP, "the gold's are not rows of one length")
    return True


def _has_no_order(element: Declaration | None) -> bool:
    """Whether an inner list is declared to be a set, or to hold maps, which have no position."""
    return bool(element and (element.is_set or (element.is_list and element.element().entries)))


def is_single(facts: FieldFacts, shaped: Shaped, is_exact: bool, log: InferenceLog) -> bool:
    """Whether one value or object is due, so that a prediction with several is hedging."""
    if facts.scored.single is not None:
        return facts.scored.single
    element = shaped.element
    if element and (element.value_types or element.is_object):
        is_declared_list = facts.declaration is not None and facts.declaration.is_list
        return shaped.shape is Shape.TUPLE or not is_declared_list
    if shaped.shape.is_list or is_exact:
        return False
    log.record(facts.path, Conclusion.SINGLE, "the gold never has a list of them")
    return True
