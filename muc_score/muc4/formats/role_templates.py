"""One document's role-filler templates, in any of the shapes that systems write."""

from collections.abc import Iterable, Mapping
from typing import Any

from muc_score import limits
from muc_score.errors import InputError, excerpt, plain, unknown
from muc_score.formats.json_file import field_key
from muc_score.muc4 import sizes
from muc_score.muc4.objects.roles import MUC_ROLES, Entity, RoleTemplate
from muc_score.muc4.templates.slots import SLOTS, TYPE

_TYPE_FIELDS = ("incidenttype", "type", "eventtype", "templatetype", field_key(TYPE))
_TYPE, _IGNORED = "\0type", "\0ignored"
_MOST_FILLS, _LONGEST = sizes.FILLS.most, limits.FILL_LENGTH.most
_SLOT_NAMED = {
    field_key(name.replace(":", "")): slot.id
    for slot in SLOTS.values()
    for name in (slot.id, slot.label)
}
_ROLE_IN_SLOT = {slot: field_key(role) for role, slot in MUC_ROLES.items()}


def role_key(name: str) -> str:
    """What the spellings ``Victim``, ``victim`` and ``hum_tgt_name`` share."""
    key = field_key(name.replace(":", ""))
    return _ROLE_IN_SLOT.get(_SLOT_NAMED.get(key, ""), key)


def is_standard_field(name: str) -> bool:
    return role_key(name) in (*_ROLE_IN_SLOT.values(), *_TYPE_FIELDS)


class TemplateReader:
    """Reads templates with the gold's roles and the five standard ones.

    Given no roles it is reading gold, and learns them from the templates.
    """

    def __init__(self, roles: Iterable[str] | None = None) -> None:
        self.roles = list(roles or ())
        self.ignored: list[str] = []
        self._is_learning = roles is None
        self._meanings: dict[str, str] = {}

    @property
    def has_seen_a_role(self) -> bool:
        return any(meaning not in (_TYPE, _IGNORED) for meaning in self._meanings.values())

    def misspelling(self) -> tuple[str, str] | None:
        """An ignored field that is nearly a role which no template had, and the cause to give."""
        from difflib import get_close_matches

        seen = {
            _TYPE_FIELDS[0] if one is _TYPE else role_key(one) for one in self._meanings.values()
        }
        unseen = {*self._known(), _TYPE_FIELDS[0]} - seen
        for name in self.ignored:
            key = role_key(name)
            if key not in _SLOT_NAMED and get_close_matches(key, unseen, cutoff=0.8):
                return name, unknown("role", name, [*self._known().values(), "incident_type"])
        return None

    def templates(self, data: Any) -> list[RoleTemplate]:
        if type(data) is not list:
            data = [] if data is None else data if isinstance(data, tuple) else [data]
        if len(data) > sizes.TEMPLATES.most:
            sizes.TEMPLATES.check(len(data))
        return [self._template(template) for template in data]

    def _template(self, data: Any) -> RoleTemplate:
        if type(data) is not dict and not isinstance(data, Mapping):
            raise InputError(f"a template must be an object, not {excerpt(str(data))}")
        label = ""
        roles: dict[str, list[Entity]] = {}
        meanings = self._meanings
        for name, value in data.items():
            role = meanings.get(name) or self._learn(name, value)
            if not value or role is _IGNORED:
                continue
            if role is _TYPE:
                if not label or field_key(name) == _TYPE_FIELDS[0]:
                    label = _label(value)
            elif role in roles:
                raise InputError(f"the role {role} is given twice")
            elif entities := _entities(value):
                roles[role] = entities
        return RoleTemplate(label, roles)

    def _known(self) -> dict[str, str]:
        return {role_key(role): role for role in (*MUC_ROLES, *self.roles)}

    def _learn(self, name: str, value: Any) -> str:
        key = role_key(str(name))
        is_new = self._is_learning and key not in map(role_key, self.roles)
        if key in _TYPE_FIELDS:
            meaning = _TYPE
        elif is_new and key not in _SLOT_NAMED and isinstance(value, list | tuple | str | None):
            meaning = plain(str(name))
            self.roles.append(meaning)
        else:
            meaning = self._known().get(key, _IGNORED)
            if meaning is _IGNORED:
                self.ignored.append(str(name))
        self._meanings[name] = meaning
        return meaning


def _label(value: Any) -> str:
    text = " / ".join(map(str, value)) if type(value) is list else str(value)
    return " ".join(text.replace("_", " ").lower().split())


def _entities(value: Any) -> list[Entity]:
    """A role is a list of entities, or one string. An entity is a list of mentions, or one."""
    if type(value) is not list and type(value) is not tuple:
        value = [value]
    if len(value) > _MOST_FILLS:
        sizes.FILLS.check(len(value))
    entities = []
    for entity in value:
        if type(entity) is not list and type(entity) is not tuple:
            entity = [entity] if entity else []
        elif len(entity) == 2 and type(entity[1]) is int:
            entity = [entity]
        mentions = []
        for mention in entity:
            if type(mention) is list and len(mention) == 2 and type(mention[1]) is int:
                mention = mention[0]
            if mention is None:
                continue
            if type(mention) is not str:
                mention = _odd_mention(mention)
            if len(mention) > _LONGEST:
                limits.FILL_LENGTH.check(len(mention))
            if mention not in mentions:
                mentions.append(mention)
                if len(mentions) > _MOST_FILLS:
                    limits.ALTERNATIVES.check(len(mentions))
        if mentions:
            entities.append(tuple(mentions))
    return entities


def _odd_mention(mention: Any) -> str:
    match mention:
        case int() | float():
            return str(mention)
        case [str(text)] | [str(text), int(), *_]:
            return text
    raise InputError(f"a mention must be a string or [string, offset], not {excerpt(str(mention))}")
