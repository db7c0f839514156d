"""The messages of the HTML report as data, from which its script draws only what is looked at."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

import msgspec

from muc_score.analysis.diagnosis import Findings
from muc_score.analysis.explanation import ExplainedFill, ExplainedMessage, ExplainedObject
from muc_score.core.errors import plain, printable
from muc_score.core.nodes import Fill
from muc_score.reports.explain import (
    emptiness,
    grouped,
    is_inner,
    object_title,
    unreadable_parts,
    why,
)
from muc_score.scoring.scores import ABSENCES, Scores
from muc_score.values.kinds import Unquoted

_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_MOST_CONFUSIONS = 12


def content_json(
    result: Scores, findings: Findings, explanations: Iterable[ExplainedMessage]
) -> Iterator[str]:
    """Yield the page's data as pieces of JSON. ``model.js`` says what each position means."""
    schema, content = result.task.schema, _Content(result, findings)
    slots = {
        plain(slot.id): {
            "field": plain(slot.field),
            "isQuoted": slot.holds_phrases or schema.labels_are_paths,
        }
        for slot in schema.slots.values()
    }
    run = {
        "pointsPerCost": 100 * findings.f1_per_cost,
        "empty": emptiness(schema),
        "absences": ABSENCES,
        "isAgainst": findings.against is not None,
        "slots": slots,
        "confusions": content.confusions,
    }
    yield _json(run).removesuffix("}") + ',"messages":['
    for position, explanation in enumerate(explanations):
        yield ("," if position else "") + _json(content.message(explanation))
    yield "]}"


def _json(content: object) -> str:
    return msgspec.json.encode(content).decode()


class _Content:
    """Ties what was found over the whole run to the fills of each message."""

    def __init__(self, result: Scores, findings: Findings) -> None:
        self._schema, self._texts = result.task.schema, result.texts
        self._plain = cache(plain)
        against = findings.against
        self._before = (
            {message.name: message.before for message in against.messages} if against else {}
        )
        self._changes: dict[str, list[object]] = defaultdict(list)
        changes = against.changes if against else []
        for change in changes:
            sides = (printable(text or "") for text in (change.key, change.before, change.after))
            verdicts = change.verdict_before, change.verdict_after
            self._changes[change.message_id].append(
                [plain(change.slot), *sides, *verdicts, change.is_fixed]
            )
        self._groups: dict[str, dict[tuple[str, bool, str], str]] = defaultdict(dict)
        for found in findings.near_misses:
            for message_id, slot, key, response in found.cases:
                values = [(slot, True, key), (slot, False, response)]
                self._groups[message_id] |= dict.fromkeys(values, found.group)
        commonest = findings.confusions[:_MOST_CONFUSIONS]
        self._confused = {pair.subject: number for number, pair in enumerate(commonest, 1)}
        self.confusions = [
            [plain(pair.slot), *map(_values, pair.fills), pair.count] for pair in commonest
        ]

    def message(self, explanation: ExplainedMessage) -> dict[str, object]:
        """Return one message as data for the page's script."""
        name = explanation.message_id
        near = self._groups.get(name, {})
        groups = [
            {
                "title": plain(title),
                "objects": [self._object(explained, objects[0], near) for explained in objects],
            }
            for title, objects in grouped(explanation, self._schema)
        ]
        text = self._texts.get(name)
        message: dict[str, object] = {
            "id": plain(name),
            "f": explanation.tally.f1,
            "absence": explanation.absence,
            "text": text and "\n".join(map(plain, _PARAGRAPH_BREAK.split(text))),
            "groups": groups,
            "changes": self._changes.get(name, ()),
        }
        if name in self._before:
            message["before"] = self._before[name]
        if answer := explanation.unreadable:
            message["unreadable"] = [*map(printable, unreadable_parts(answer)), answer.broke_at]
        return message

    def _object(
        self,
        explained: ExplainedObject,
        top: ExplainedObject,
        near: dict[tuple[str, bool, str], str],
    ) -> list[object]:
        """Return one object as a list: its title, reason, depth, type and fills."""
        return [
            plain(object_title(explained, top, self._schema))
            if is_inner(explained, self._schema)
            else "",
            plain(explained.reason or ""),
            explained.depth,
            explained.kind,
            [self._fill(fill, near) for fill in explained.fills],
        ]

    def _fill(self, fill: ExplainedFill, near: dict[tuple[str, bool, str], str]) -> list[object]:
        """Return one fill as a list. Only a lost one has its class, group and confusion."""
        key, response = fill.key, fill.response
        shown: list[object] = [
            self._plain(fill.slot),
            _values(key),
            _values(response),
            fill.verdict,
        ]
        if not fill.error_class:
            return [*shown, self._plain(fill.reason)]
        sides = ((True, key), (False, response)) if near else ()
        values = (
            (fill.slot, is_key, value) for is_key, side in sides if side for value in side.values
        )
        group = next(filter(None, map(near.get, values)), "")
        confusion = (
            self._confused.get((fill.slot, key.forms, response.forms), 0) if key and response else 0
        )
        return [*shown, self._plain(why(fill)), fill.error_class, group, confusion]


def _values(fill: Fill | None) -> list[object]:
    """Return a fill's values.

    A number or a flag stands in a list of its own, so that it can be told from a text.
    """
    if fill is None:
        return []
    return [[str(value)] if type(value) is Unquoted else printable(value) for value in fill.values]
