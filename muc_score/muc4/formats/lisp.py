"""The part of Lisp's notation that history files use.

General readers can't tell the line of a list, which every error about a history must give.
"""

import re
from collections.abc import Iterator

from muc_score.core import limits
from muc_score.core.errors import InputError, excerpt
from muc_score.formats.files import TextFile
from muc_score.muc4.templates.history import Expression
from muc_score.muc4.templates.notation import quote

_TOKEN = re.compile(r'[()\n]|"[^"\\]*+(?:\\.[^"\\]*+)*+"|;.*|[^\s()";]+|"')
_ESCAPE = re.compile(r"\\(.)")


class Symbol(str):
    """A bare word, as opposed to a string."""

    __slots__ = ()


class Parenthesized(tuple[Expression, ...]):
    """A list, and the line on which it opens."""

    line = 0


def read_lisp(text: TextFile) -> tuple[list[Expression], list[str]]:
    """Return the top-level expressions of a file, and its comments."""
    comments = []
    items: list[Expression] = []
    enclosing: list[tuple[list[Expression], int]] = []
    line = 1
    for token in _tokens(text.content):
        first = token[0]
        if first == "(":
            enclosing.append((items, line))
            items = []
            limits.NESTING.check(len(enclosing), text.name, line)
        elif first == ")":
            if not enclosing:
                raise InputError("')' closes nothing", text.name, line)
            node = Parenthesized(items)
            items, node.line = enclosing.pop()
            items.append(node)
        elif first == "\n":
            line += 1
        elif token == '"':
            raise InputError("a string is never closed", text.name, line)
        elif first == '"':
            items.append(_unescaped(token[1:-1]))
            line += token.count("\n")
        elif first == ";":
            comments.append(token.rstrip())
        else:
            items.append(Symbol(token.lower()))
    if enclosing:
        raise InputError("'(' is never closed; is the file truncated?", text.name, enclosing[-1][1])
    return items, comments


def _tokens(content: str) -> Iterator[str]:
    return map(re.Match.group, _TOKEN.finditer(content))


def _unescaped(string: str) -> str:
    if "\\\\" in string:
        return _ESCAPE.sub(lambda escape: escape[1], string)
    return string.replace("\\", "")


def write_lisp(expression: Expression) -> str:
    if isinstance(expression, tuple):
        return f"({' '.join(map(write_lisp, expression))})"
    return expression if isinstance(expression, Symbol) else quote(expression)


def unexpected(expression: Expression, wanted: str) -> InputError:
    line = expression.line if isinstance(expression, Parenthesized) else 0
    return InputError(f"expected {wanted}, not {excerpt(write_lisp(expression))}", line=line)
