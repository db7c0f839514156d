"""History files, in the format of the 1992 scoring program."""

import os
from collections.abc import Iterable, Iterator

from muc_score.core.errors import InputError, at, plain, unknown
from muc_score.core.jobs import collector_paused
from muc_score.core.verdicts import Grade
from muc_score.formats.files import PathLike, TextFile, has_content, read_text, write_file
from muc_score.muc4.formats.archive import locate
from muc_score.muc4.formats.history_fills import NIL, fill_expression, read_fill
from muc_score.muc4.formats.lisp import Parenthesized, Symbol, read_lisp, unexpected, write_lisp
from muc_score.muc4.templates.history import Expression, History, Pin, Ruling
from muc_score.muc4.templates.slots import SLOTS

_MAP = ":MAP"
_GRADE_NAMES = {Grade.INCORRECT: "fail", Grade.PARTIAL: "partial", Grade.CORRECT: "match"}
_GRADES = {
    **{name: grade for grade, name in _GRADE_NAMES.items()},
    "auto-partial": Grade.PARTIAL,
    "auto-match": Grade.CORRECT,
}


HistorySource = PathLike | Iterable[PathLike]


@collector_paused()
def read_history(path: HistorySource) -> History:
    """Read a history file, or the official history of a fetched test set such as ``tst3``.

    Several are joined, and of two rulings on one fill the better wins.

    Example:
        >>> muc_score.read_history("examples/history.txt")
        <History of 2 ruling(s) and 0 pinned pair(s)>
    """
    paths = [path] if isinstance(path, str | os.PathLike) else path
    parts = [history_in(read_text(found)) for path in paths for found in locate(path, "history")]
    return History(
        tuple(ruling for part in parts for ruling in part.rulings),
        tuple(pin for part in parts for pin in part.pins),
        tuple(comment for part in parts for comment in part.comments),
        " + ".join(part.name for part in parts),
    )


def stored_history(path: PathLike) -> History:
    """Return what a file that is to be added to holds so far. It may be new."""
    return history_in(read_text(path)) if has_content(path) else History()


def history_in(text: TextFile) -> History:
    """Return the history in the text of a file."""
    if text.content.lstrip().startswith("{"):
        raise InputError(
            "a history in JSON Lines is not for MUC-4, but other schemas", text.name, 1
        )
    expressions, comments = read_lisp(text)
    lists = [expression for expression in expressions if isinstance(expression, Parenthesized)]
    if not lists and expressions != [NIL]:
        raise InputError("not a history: there is no list of messages in it", text.name, 1)
    rulings: list[Ruling] = []
    pins: list[Pin] = []
    with at(text.name):
        for messages in lists:
            for message_id, message in _headed(messages, messages, "a message"):
                for template_id, template in _headed(message[1:], message, "a template"):
                    if template_id.upper() == _MAP:
                        pins += [_pin(message_id, pair) for pair in _lists(template[1:], template)]
                    else:
                        rulings += _rulings(message_id, template_id, template, text.name)
    return History(tuple(rulings), tuple(pins), tuple(comments), text.name)


def _lists(items: tuple[Expression, ...], parent: Parenthesized) -> Iterator[Parenthesized]:
    for item in items:
        if not isinstance(item, Parenthesized):
            raise InputError(unexpected(item, "a list").cause, line=parent.line)
        yield item


def _headed(
    items: tuple[Expression, ...], parent: Parenthesized, what: str
) -> Iterator[tuple[str, Parenthesized]]:
    for node in _lists(items, parent):
        if not node or not isinstance(node[0], str):
            raise unexpected(node, f"a list that starts with the id of {what}")
        yield plain(node[0]), node


def _pin(message_id: str, pair: Parenthesized) -> Pin:
    match [None if item == NIL else item for item in pair]:
        case [str(key_id)]:
            return Pin(message_id, key_id, None, pair.line)
        case [str() | None as key_id, Symbol("."), str() | None as response_id]:
            return Pin(message_id, key_id, response_id, pair.line)
    raise unexpected(pair, 'a pair of template ids such as ("1" . "2")')


def _rulings(
    message_id: str, template_id: str, template: Parenthesized, file: str
) -> Iterator[Ruling]:
    """Yield the rulings on one template."""
    for slot, rulings in _headed(template[1:], template, "a slot"):
        if slot not in SLOTS:
            raise InputError(unknown("slot", slot, SLOTS), line=rulings.line)
        for node in _lists(rulings[1:], rulings):
            with at(line=node.line):
                grade, keys = _verdict(node)
                response = read_fill(slot, node[0])
                fills = tuple([read_fill(slot, key) for key in keys])
            yield Ruling(
                message_id, template_id, slot, response, grade, fills, node, file, node.line
            )


def _verdict(node: Parenthesized) -> tuple[Grade, tuple[Expression, ...]]:
    """Return a ruling's grade, and the key fills that it credits."""
    if len(node) < 2 or not isinstance(node[1], str):
        raise unexpected(node, "a response fill and then fail, partial or match")
    grade = _GRADES.get(node[1])
    if grade is None:
        raise InputError(unknown("ruling", node[1], _GRADES))
    if not grade:
        return grade, ()
    if len(node) != 3:
        raise unexpected(node, f"one key fill after '{node[1]}'")
    key = node[2]
    return grade, key[1:] if isinstance(key, tuple) and key[:1] == ("all-of",) else (key,)


def write_history(history: History, path: PathLike) -> None:
    """Write a history atomically. Rulings read from a file keep their spelling.

    Example:
        >>> muc_score.write_history(muc_score.read_history("examples/history.txt"), "copy.txt")
    """
    messages: dict[str, dict[str, dict[str, list[Expression]]]] = {}
    for ruling in history.rulings:
        slots = messages.setdefault(ruling.message_id, {}).setdefault(ruling.template_id, {})
        slots.setdefault(ruling.slot, []).append(ruling.written or _ruling_expression(ruling))
    pins: dict[str, list[Expression]] = {}
    for pin in history.pins:
        messages.setdefault(pin.message_id, {})
        tail = () if pin.response_id is None else (Symbol("."), pin.response_id)
        pins.setdefault(pin.message_id, []).append((pin.key_id or NIL, *tail))

    blocks = []
    for message_id, templates in messages.items():
        entries = [_template_block(*template) for template in templates.items()]
        if message_id in pins:
            entries.append(write_lisp((_MAP, *pins[message_id])))
        blocks.append(_block(message_id, entries, depth=2))
    body = "(" + "\n ".join(blocks) + ")"
    write_file(path, "\n".join([*history.comments, body]) + "\n", is_update=True)


def _template_block(template_id: str, slots: dict[str, list[Expression]]) -> str:
    entries = [
        _block(Symbol(slot), list(map(write_lisp, rulings)), depth=4)
        for slot, rulings in slots.items()
    ]
    return _block(template_id, entries, depth=3)


def _block(head: str, entries: list[str], depth: int) -> str:
    return "(" + f"\n{' ' * depth}".join([write_lisp(head), *entries]) + ")"


def _ruling_expression(ruling: Ruling) -> Expression:
    keys = [fill_expression(ruling.slot, key) for key in ruling.keys]
    credited = [(Symbol("all-of"), *keys)] if len(keys) > 1 else keys
    verdict = Symbol(_GRADE_NAMES[ruling.grade])
    return (fill_expression(ruling.slot, ruling.response), verdict, *credited)
