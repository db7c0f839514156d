"""What a JSON decoder would let pass, or only meet after building far too much."""

import re

from attrs import Factory, define

from muc_score import limits
from muc_score.errors import InputError, excerpt
from muc_score.formats.files import Text
from muc_score.muc4 import sizes

_STRING_OR_BRACKET = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"(\s*+:)?|[][{}]')
_TEMPLATE_FIELDS = ("incidents", "templates", "pred_templates")


@define
class _Container:
    """An open list or object, and the limit on its length if it is or is inside templates."""

    limit: limits.Limit | None
    length: int = 0
    names: set[str] = Factory(set)


def check_structure(text: Text) -> None:
    """Refuse deep nesting, endless lists, and a field given twice, of which one would be lost."""
    enclosing = [_Container(None)]
    name = ""
    for found in _STRING_OR_BRACKET.finditer(text.content):
        token, container = found[0], enclosing[-1]
        try:
            if found[1]:
                name = token[1 : token.rindex('"')]
                if name in container.names:
                    raise InputError(f"{excerpt(name)} is given twice")
                container.names.add(name)
            elif token in "]}":
                del enclosing[max(1, len(enclosing) - 1) :]
            else:
                container.length += 1
                if container.limit and container.length > sizes.SURELY_TOO_MANY:
                    container.limit.check(container.length)
                if token in "[{":
                    limits.NESTING.check(len(enclosing))
                    enclosing.append(_Container(_limit_inside(container, name)))
        except InputError as error:
            raise InputError(error.cause, text.name, text.line_at(found.start())) from None


def _limit_inside(container: _Container, name: str) -> limits.Limit | None:
    if container.limit:
        return sizes.FILLS
    return sizes.TEMPLATES if name.lower() in _TEMPLATE_FIELDS else None
