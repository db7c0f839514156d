"""One document's role-filler templates, in any of the shapes that systems write."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any

from muc_score import limits
from muc_score.errors import InputError, excerpt, plain, unknown
from muc_score.formats.json_file import field_key
from muc_score.objects.roles import Entity, RoleTemplate

_TYPE_FIELDS = ("incidenttype", "type", "eventtype", "templatetype")
_TYPE, _IGNORED = "\0type", "\0ignored"
_MOST_FILLS, _LONGEST = limits.FILLS.most, limits.FILL_LENGTH.most


class TemplateReader:
    """Reads templates that have some known roles or, given none, learns the roles from them."""

    def __init__(self, roles: Iterable[str] | None = None) -> None:
        self.roles = list(roles or ())
        self.ignored: list[str] = []
        self._is_learning = roles is None
        self._meanings: dict[str, str] = {}

    @property
    def has_seen_a_role(self) -> bool:
        return any(meaning in self.roles for meaning in self._meanings.values())

    def templates(self, data: Any) -> list[RoleTemplate]:
        if type(data) is not list:
            data = [] if data is None else data if isinstance(data, tuple) else [data]
        if len(data) > limits.TEMPLATES.most:
            limits.TEMPLATES.check(len(data))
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

    def _learn(self, name: str, value: Any) -> str:
        key = field_key(name)
        known = {field_key(role): role for role in self.roles}
        if key in known:
            meaning = known[key]
        elif key in _TYPE_FIELDS:
            meaning = _TYPE
        elif self._is_learning and isinstance(value, list | tuple | str | None):
            meaning = plain(name)
            self.roles.append(meaning)
        elif get_close_matches(key, [*known, _TYPE_FIELDS[0]], cutoff=0.8):
            raise InputError(unknown("role", name, [*self.roles, "incident_type"]))
        else:
            meaning = _IGNORED
            self.ignored.append(name)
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
        limits.FILLS.check(len(value))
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
