"""The pairs of values on which a decision could change the score, and their near misses."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from rapidfuzz.fuzz import ratio
from rapidfuzz.process import extract

from muc_score.core.forms import HEDGED
from muc_score.core.nodes import Fill, Node
from muc_score.core.types import Arrangement
from muc_score.core.verdicts import DIFFERENT, Verdict
from muc_score.engine.fills import FillMatch, Outcome
from muc_score.engine.matches import Match
from muc_score.engine.message import MessageResult
from muc_score.engine.weights import parts_of
from muc_score.nested.planning.plan import Leaf
from muc_score.nested.review.history import NestedHistory, subject_of
from muc_score.nested.review.leniency import allowed_groups
from muc_score.scoring.review import NearMiss
from muc_score.values.groups import GROUPS, PLACEHOLDERS, Groups, is_placeholder
from muc_score.values.near_misses import candidates, digits_of, needed_for

# Past this many pairs in one list, finding the nearest would take longer than scoring did.
_MOST_PAIRS = 4_000_000
_EXAMPLES = 3


class Mismatch(NamedTuple):
    """Two values of a slot that lost credit, and the groups that are ``needed`` to credit them.

    A placeholder may have a blank on the other side.
    """

    slot: str
    key: str
    response: str
    cost: float
    needed: Groups
    verdict: Verdict = DIFFERENT
    message_id: str = ""

    @property
    def subject(self) -> tuple[str, str]:
        return subject_of(self.key, self.response)


class MismatchFinder:
    """Finds the lost pairs of aligned objects, and what keeps an object from its nearest."""

    def __init__(self, leaves: Iterable[Leaf], history: NestedHistory) -> None:
        self._history = history
        self._leaves = {leaf.id: leaf for leaf in leaves}
        self._allowed = {
            leaf.id: allowed_groups(leaf) for leaf in self._leaves.values() if not leaf.refers_to
        }

    def of(self, message: MessageResult, *, near_only: bool = False) -> list[Mismatch]:
        """Return a message's mismatches that have no ruling.

        With ``near_only``, those that no group could take may be left out.
        """
        if not message.ratios.lost:
            return []
        found = list(self._across(message.scored_roots, message))
        for match in message.scored:
            lost: dict[str, list[FillMatch]] = defaultdict(list)
            for fill in match.fills:
                if fill.is_loss:
                    lost[fill.slot].append(fill)
            for slot, fills in lost.items():
                if not near_only or len(fills) > 1 or _shares_digits(fills[0]):
                    found += self._in_slot(slot, fills)
            if match.is_aligned and match.children:
                found += self._across(match.children, message)
        unruled = (
            mismatch
            for mismatch in found
            if mismatch.subject not in self._history.on(mismatch.slot)
        )
        return [mismatch._replace(message_id=message.id) for mismatch in unruled]

    def _in_slot(self, slot: str, fills: list[FillMatch]) -> Iterator[Mismatch]:
        """Yield the mismatches among the lost fills of one slot of one object."""
        yield from self._placeholders(slot, fills)
        if slot not in self._allowed:
            return
        for key, response, verdict in self._lost_pairs(slot, fills):
            if not (is_placeholder(key) and is_placeholder(response)):
                needed = needed_for(key, response, self._allowed[slot])
                yield Mismatch(slot, key, response, 2 - verdict.grade, needed, verdict)

    def _placeholders(self, slot: str, fills: list[FillMatch]) -> Iterator[Mismatch]:
        """Yield the losses that would vanish if placeholders such as "N/A" counted as blank."""
        for fill in fills:
            key, response = (side.values[0] if side else "" for side in (fill.key, fill.response))
            values = [value for value in (key, response) if value]
            if all(map(is_placeholder, values)) and self._may_be_blank(slot, values):
                yield Mismatch(slot, key, response, len(values), (PLACEHOLDERS,))

    def _lost_pairs(self, slot: str, fills: list[FillMatch]) -> list[tuple[str, str, Verdict]]:
        """Return the pairs of values to ask about, each with its verdict so far.

        Which wrong values of a list stand opposite each other is chance, so they are paired anew.
        """
        wrong = [fill for fill in fills if fill.outcome is not Outcome.PARTIAL]
        keys = [fill.key for fill in wrong if fill.key]
        responses = [fill.response for fill in wrong if fill.response]
        pairs = [(*pair, DIFFERENT) for pair in self._paired(slot, keys, responses)]
        for fill in fills:
            if fill.outcome is Outcome.PARTIAL and fill.key and fill.response and fill.verdict:
                found = self._paired(slot, [fill.key], [fill.response])
                pairs += [(*pair, fill.verdict) for pair in found]
        return pairs

    def _may_be_blank(self, slot: str, values: list[str]) -> bool:
        leaf = self._leaves.get(slot)
        return leaf is None or not any(map(leaf.is_a_choice, values))

    def _paired(
        self, slot: str, keys: Sequence[Fill], responses: Sequence[Fill]
    ) -> list[tuple[str, str]]:
        """Pair a slot's lost values one to one: near misses first, and then the most similar."""
        given = [response.values[0] for response in responses if response.forms[0][0] != HEDGED]
        wanted = [(row, value) for row, key in enumerate(keys) for value in key.values]
        if len(wanted) * len(given) < 2:
            return [(value, other) for _, value in wanted for other in given]
        pairs: dict[int, tuple[str, str]] = {}
        free = dict(enumerate(given))
        for rows, columns in candidates([value for _, value in wanted], given, self._allowed[slot]):
            waiting = (column for column in columns if column in free)
            for row, value in (wanted[position] for position in rows):
                if row not in pairs and (column := next(waiting, None)) is not None:
                    pairs[row] = value, free.pop(column)
        for row, key in enumerate(keys[: _MOST_PAIRS // len(given)]):
            if row not in pairs and free:
                found = [
                    (extract(key_value, free, scorer=ratio, limit=1)[0], key_value)
                    for key_value in key.values
                ]
                (_, _, column), value = max(found, key=lambda entry: entry[0][1])
                pairs[row] = value, free.pop(column)
        return list(pairs.values())

    def _across(self, siblings: Sequence[Match], message: MessageResult) -> Iterator[Mismatch]:
        """Yield the mismatches that keep each missing object from the extra one that is nearest to
        it.
        """
        missing: dict[str, list[Node]] = defaultdict(list)
        spurious: dict[str, dict[Node, str]] = defaultdict(dict)
        for match in siblings:
            if match.key is None:
                spurious[match.type][match.node] = _text_of(match.node)
            elif match.response is None and match.counts:
                missing[match.type].append(match.key)
        for name in sorted(missing.keys() & spurious.keys()):
            if message.aligners.nested.schema.types[name].arrangement is Arrangement.MAP:
                continue
            for key in missing[name][: _MOST_PAIRS // len(spurious[name])]:
                _, _, nearest = extract(_text_of(key), spurious[name], scorer=ratio, limit=1)[0]
                yield from self._identifying(key, nearest, message)

    def _identifying(self, key: Node, response: Node, message: MessageResult) -> Iterator[Mismatch]:
        """Yield, for each thing that the condition asks of the two, the pair that comes closest."""
        aligner, wanted, given = message.aligners.nested, key.pooled(), response.pooled()
        shared = [slot for slot in wanted if slot in given and slot in self._allowed]
        for slots in aligner.gate.needs(key) or [frozenset(shared)]:
            shared_slots = [slot for slot in shared if slot in slots]
            if any(
                any(aligner.referee.links(slot, wanted[slot], given[slot])) for slot in shared_slots
            ):
                continue
            found = [
                Mismatch(slot, *pair, 0, needed_for(*pair, self._allowed[slot]))
                for slot in shared_slots
                for pair in self._paired(slot, wanted[slot], given[slot])
            ]
            if found:
                best = max(found, key=_promise)
                yield best._replace(cost=2 + parts_of(aligner.likeness(key, response))[0])


def _shares_digits(fill: FillMatch) -> bool:
    """Whether a lost fill has the same digits on both sides.

    A blank has none, like a placeholder.
    """
    given = digits_of(fill.response.values[0]) if fill.response else b""
    return given in map(digits_of, fill.key.values) if fill.key else not given


def _text_of(node: Node) -> str:
    pooled = sorted(node.pooled().items())
    return " ".join([fill.forms[0] for _, fills in pooled for fill in fills])[:500]


def _promise(mismatch: Mismatch) -> tuple[bool, bool, float]:
    """Return how likely a mismatch is to be the same value, for sorting.

    Numbers rank below words, since two numbers that look alike are still two numbers.
    """
    return (
        bool(mismatch.needed),
        any(map(str.isalpha, mismatch.key)),
        ratio(mismatch.key, mismatch.response),
    )


def by_group(mismatches: Iterable[Mismatch]) -> Mapping[str, list[Mismatch]]:
    """Return the mismatches that a group would credit, by group, in the order of the groups."""
    found: dict[str, list[Mismatch]] = {group: [] for group in GROUPS}
    for mismatch in mismatches:
        if mismatch.needed:
            found[mismatch.needed[-1]].append(mismatch)
    return {group: mismatches for group, mismatches in found.items() if mismatches}


def near_miss(group: str, mismatches: Sequence[Mismatch], at_stake: float) -> NearMiss:
    """Return the summary of one group's mismatches. ``at_stake`` is the run's POS plus ACT."""
    needed = {name for mismatch in mismatches for name in mismatch.needed}
    pairs = Counter(sorted((str(mismatch.key), str(mismatch.response)) for mismatch in mismatches))
    return NearMiss(
        group,
        GROUPS[group],
        tuple(name for name in GROUPS if name in needed),
        dict(Counter(sorted(mismatch.slot for mismatch in mismatches)).most_common()),
        len(mismatches),
        sum(mismatch.cost for mismatch in mismatches) / at_stake,
        tuple(pair for pair, _ in pairs.most_common(_EXAMPLES)),
        tuple(
            (mismatch.message_id, mismatch.slot, str(mismatch.key), str(mismatch.response))
            for mismatch in mismatches
        ),
    )
