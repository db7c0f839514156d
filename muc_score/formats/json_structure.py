"""What a JSON decoder would let pass, or only meet after building far too much."""

import re
from collections.abc import Callable

from attrs import Factory, define

from muc_score import limits
from muc_score.errors import InputError, excerpt
from muc_score.formats.files import Text

_STRING_OR_BRACKET = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"(\s*+:)?|[][{}]')

# Given the limit on a container and the name of a list in it, the limit on that list.
LimitInside = Callable[[limits.Limit | None, str], limits.Limit | None]


@define
class _Container:
    """An open list or object, and the limit on its length if it has one."""

    limit: limits.Limit | None
    length: int = 0
    names: set[str] = Factory(set)


def check_structure(
    text: Text, limit_inside: LimitInside = lambda outer, name: None, first_line: int = 1
) -> None:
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
                if container.limit and container.length > container.limit.far_beyond:
                    container.limit.check(container.length)
                if token in "[{":
                    limits.NESTING.check(len(enclosing))
                    enclosing.append(_Container(limit_inside(container.limit, name)))
        except InputError as error:
            raise InputError(
                error.cause, text.name, first_line - 1 + text.line_at(found.start())
            ) from None
