"""One document's role-filler templates, in any of the shapes that systems write."""

from collections.abc import Iterable
from typing import Any

from muc_score.core import limits
from muc_score.core.errors import InputError, excerpt, plain, unknown
from muc_score.formats.json_file import field_key
from muc_score.formats.python_data import as_data
from muc_score.muc4.formats.field_names import SLOT_NAMED, TYPE_FIELDS, misspelt, role_key
from muc_score.muc4.objects.roles import MUC_ROLES, Entity, RoleTemplate
from muc_score.muc4.templates.template import FILLS, TEMPLATES
from muc_score.muc4.templates.values import ODD_VALUE

_TYPE, _IGNORED = "\0type", "\0ignored"
_MOST_FILLS, _LONGEST = FILLS.most, limits.FILL_LENGTH.most


class TemplateReader:
    """Reads templates with the gold's roles and the five standard ones.

    Given no roles it is reading gold, and learns them from the templates. ``oddities`` has a
    fault for each value that was kept as a wrong mention.
    """

    def __init__(self, roles: Iterable[str] | None = None) -> None:
        self.roles = list(roles or ())
        self.ignored: list[str] = []
        self.oddities: list[str] = []
        self._is_learning = roles is None
        self._meanings: dict[str, str] = {}

    @property
    def has_seen_a_role(self) -> bool:
        return any(meaning not in (_TYPE, _IGNORED) for meaning in self._meanings.values())

    def misspelling(self) -> tuple[str, str] | None:
        """Return an ignored field that is nearly a role which no template had, and the cause to
        give.
        """
        seen = {
            TYPE_FIELDS[0] if meaning is _TYPE else role_key(meaning)
            for meaning in self._meanings.values()
        }
        unseen = {*self._known(), TYPE_FIELDS[0]} - seen
        for name in self.ignored:
            key = role_key(name)
            if key not in SLOT_NAMED and misspelt(key, unseen):
                return name, unknown("role", name, [*self._known().values(), "incident_type"])
        return None

    def templates(self, items: list[Any]) -> list[RoleTemplate]:
        if len(items) > TEMPLATES.most:
            TEMPLATES.check(len(items))
        return [self._template(template) for template in items]

    def _template(self, data: Any) -> RoleTemplate:
        """Return one template from plain data."""
        if type(data) is not dict:
            self.oddities.append(f"a template must be an object, not {excerpt(str(data))}")
            return RoleTemplate(ODD_VALUE, {})
        label = ""
        roles: dict[str, list[Entity]] = {}
        meanings = self._meanings
        for name, value in data.items():
            role = meanings.get(name) or self._learn(name, value)
            if not value or role is _IGNORED:
                continue
            if role is _TYPE:
                if not label or field_key(name) == TYPE_FIELDS[0]:
                    label = _label(value)
            elif role in roles:
                raise InputError(f"the role {role} is given twice")
            elif entities := _entities(value, self.oddities):
                roles[role] = entities
        return RoleTemplate(label, roles)

    def _known(self) -> dict[str, str]:
        return {role_key(role): role for role in (*MUC_ROLES, *self.roles)}

    def _learn(self, name: str, value: Any) -> str:
        """Return, and remember, whether a field is the type, a role, or to be ignored."""
        key = role_key(str(name))
        is_new = self._is_learning and key not in map(role_key, self.roles)
        if key in TYPE_FIELDS:
            meaning = _TYPE
        elif is_new and key not in SLOT_NAMED and isinstance(value, list | str | None):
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


def _entities(value: Any, oddities: list[str]) -> list[Entity]:
    """Return the entities of a role, which is written as a list of them or as one string."""
    if type(value) is not list:
        value = [value]
    if len(value) > _MOST_FILLS:
        FILLS.check(len(value))
    entities = []
    for entity in value:
        if type(entity) is not list:
            entity = [entity] if entity else []
        elif len(entity) == 2 and type(entity[1]) is int:
            entity = [entity]
        if mentions := _mentions(entity, oddities):
            entities.append(mentions)
    return entities


def _mentions(entity: list[Any], oddities: list[str]) -> Entity:
    """Return the distinct mentions of an entity. Each is a string, or a string and its offset."""
    mentions = []
    for mention in entity:
        if type(mention) is list and len(mention) == 2 and type(mention[1]) is int:
            mention = mention[0]
        if mention is None:
            continue
        if type(mention) is not str:
            mention = _odd_mention(mention, oddities)
        if len(mention) > _LONGEST:
            limits.FILL_LENGTH.check(len(mention))
        if mention not in mentions:
            mentions.append(mention)
            if len(mentions) > _MOST_FILLS:
                limits.ALTERNATIVES.check(len(mentions))
    return tuple(mentions)


def _odd_mention(mention: Any, oddities: list[str]) -> str:
    match mention:
        case int() | float():
            return str(mention)
        case [str(text)] | [str(text), int(), *_]:
            return text
    as_data(mention)  # Refuses what is nested past the limit.
    oddities.append(f"a mention must be a string or [string, offset], not {excerpt(str(mention))}")
    return ODD_VALUE
