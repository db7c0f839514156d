"""The hints: which more generous readings would raise a run's score, and by how much."""

import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol

from attrs import evolve

from muc_score.core.errors import InputError
from muc_score.core.nodes import Fill
from muc_score.core.types import Arrangement, Schema
from muc_score.engine.matches import Match
from muc_score.engine.message import Aligners, MessageResult
from muc_score.engine.tally import Ratios, Tally
from muc_score.nested.gold import Gold
from muc_score.nested.planning.decisions import Conclusion
from muc_score.nested.planning.plan import Branch, fields_of
from muc_score.nested.review.reordering import Reordered, ordered_fields, reordered
from muc_score.scoring.hints import Hint
from muc_score.scoring.review import NearMiss
from muc_score.values.groups import GROUPS, RISKY

_LEAST_GAIN = 0.01
_MOST_HINTS = 3


class _Task(Protocol):
    """What the hints need of a ``NestedTask``."""

    schema: Schema
    gold: Gold

    @property
    def root(self) -> Branch: ...

    @property
    def aligners(self) -> Aligners: ...

    @property
    def condition(self) -> Any: ...

    def with_schema(self, schema: Schema) -> "_Task": ...

    def under(self, condition: Any) -> "_Task": ...

    def near_misses(self, messages: Sequence[MessageResult], overall: Tally) -> list[NearMiss]: ...


def hints_for(task: _Task, sample: Sequence[MessageResult]) -> list[Hint]:
    """Return up to three readings that would each add a point or more, costliest first."""
    overall = Tally.total(message.overall for message in sample)
    losing = [message for message in sample if message.ratios.lost]
    hints = [
        hint
        for rule in (_near_misses, map_keys, _list_orders, _common_values)
        for hint in rule(task, losing, overall)
        if hint.gain >= _LEAST_GAIN
    ]
    return sorted(hints, key=lambda hint: -hint.gain)[:_MOST_HINTS]


def _near_misses(task: _Task, messages: Sequence[MessageResult], overall: Tally) -> Iterator[Hint]:
    """Yield a hint for each group of near misses that can't credit a wrong value."""
    found = {miss.group: miss for miss in task.near_misses(messages, overall)} if messages else {}
    for group, miss in found.items():
        if group not in RISKY:
            # Some of its pairs may need an earlier group too, whose own pairs then count as well.
            gain = sum(found[name].f1_cost for name in miss.accept if name in found)
            cause = f"near misses ({GROUPS[group]})"
            yield Hint(cause, miss.examples[0], f"--accept {','.join(miss.accept)}", gain)


def map_keys(task: _Task, messages: Sequence[MessageResult], overall: Tally) -> Iterator[Hint]:
    """Yield a hint for each map that would score more if its entries were matched by content."""
    for field in fields_of(task.root):
        if not (field.branch and field.branch.arrangement is Arrangement.MAP):
            continue
        name, types = field.branch.name, task.schema.types
        as_list = {**types, name: evolve(types[name], arrangement=Arrangement.LIST)}
        aligners = task.with_schema(evolve(task.schema, types=as_list)).aligners
        gain, matches = _rescored(messages, aligners, overall)
        keys = (
            (match.key.entry.text, match.response.entry.text)
            for match in matches
            if match.type == name
            and match.key
            and match.key.entry
            and match.response
            and match.response.entry
        )
        if example := next((pair for pair in keys if pair[0].lower() != pair[1].lower()), None):
            cause = f"entries of '{field.path or 'the answer'}' whose keys differ"
            yield Hint(cause, example, _set(field.path, "ignore_keys=true"), gain)


def _list_orders(task: _Task, messages: Sequence[MessageResult], overall: Tally) -> Iterator[Hint]:
    """Yield a hint for each list whose order was inferred to count, and costs credit."""
    inferred = {
        found.path for found in task.gold.decisions if found.conclusion is not Conclusion.SINGLE
    }
    fields = [field for field in ordered_fields(task.root) if field.path in inferred]
    by_path: dict[str, list[Reordered]] = defaultdict(list)
    for message in messages:
        for found in reordered(message, fields):
            by_path[found.field.path].append(found)
    for path, lists in by_path.items():
        first = lists[0]
        gain = 2 * sum(found.misplaced for found in lists) / (overall.pos + overall.act)
        setting = "by_position=false" if first.field.scored.by_position else "ordered=false"
        example = _listed(first.wanted), _listed(first.given)
        # Lists that read alike differ in where their blanks are, which is no matter of order.
        if example[0] != example[1]:
            yield Hint(f"the order of '{path or 'the answer'}'", example, _set(path, setting), gain)


def _common_values(
    task: _Task, messages: Sequence[MessageResult], overall: Tally
) -> Iterator[Hint]:
    """Yield a hint if objects that share only common values would add to the score."""
    if task.condition.name != "id" or not task.schema.common_slots:
        return
    with_unmatched = [message for message in messages if _has_unmatched_pair(message)]
    gain, matches = _rescored(with_unmatched, task.under("any").aligners, overall)
    refusal = task.aligners.nested.gate.refusal
    captions = (
        (match.key.caption(task.schema), match.response.caption(task.schema))
        for match in matches
        if match.key and match.response and match.key.label and refusal(match.key, match.response)
    )
    if example := next(captions, None):
        yield Hint("objects that share only common values", example, "--condition any", gain)


def _has_unmatched_pair(message: MessageResult) -> bool:
    """Whether a document has both a missing and an extra object of one type."""
    alone = [match for match in message.scored if not match.is_aligned]
    missing = {match.type for match in alone if match.key}
    return any(match.type in missing for match in alone if match.response)


def _rescored(
    messages: Sequence[MessageResult], aligners: Aligners, overall: Tally
) -> tuple[float, Iterable[Match]]:
    """Return what other aligners would add to F1 on some documents, and their matches."""
    rescored = [message.under(aligners) for message in messages]
    try:
        after = sum((message.ratios for message in rescored), Ratios())
    except InputError:
        return 0, ()
    saved = sum(message.ratios.lost for message in messages) - after.lost
    gain = saved / (overall.pos + overall.act) if saved else 0
    return gain, (match for message in rescored for match in message.scored)


def _set(path: str, setting: str) -> str:
    # A star is quoted, so that the option can be pasted into a shell.
    return "--set " + shlex.quote(f"{path}:{setting}")


def _listed(fills: list[Fill]) -> str:
    return ", ".join(fill.text for fill in fills)
