"""What a user has decided about near misses: the groups that are accepted, and ruled pairs."""

from collections.abc import Iterable, Iterator, Sequence

from muc_score.core.forms import NUMBER
from muc_score.core.nodes import Fill
from muc_score.core.verdicts import Grade, Verdict
from muc_score.engine.protocols import Link, by_token
from muc_score.nested.planning.plan import Leaf
from muc_score.nested.review.history import NestedHistory, subject_of
from muc_score.values import near_misses
from muc_score.values.groups import GROUPS, PLACEHOLDERS, RISKY, Groups
from muc_score.values.kinds import Auto
from muc_score.values.near_misses import digits_of


class Leniency:
    """The accepted groups and ruled pairs of one slot.

    Placeholders are no concern of it, since they never become fills.
    """

    def __init__(self, leaf: Leaf, history: NestedHistory) -> None:
        self._grades = leaf.accepted
        accepted = leaf.accepted.keys() - {PLACEHOLDERS}
        self._groups = tuple(allowed for allowed in allowed_groups(leaf) if allowed in accepted)
        self._pairs = {
            subject: Verdict(ruling.grade, "ruling", judged=True)
            for subject, ruling in history.on(leaf.id).items()
            if not isinstance(subject, str)
        }
        self._has_default_forms = type(leaf.kind) is Auto
        self._ruled_responses = {start + pair for _, pair in self._pairs for start in ("", NUMBER)}

    def passes_over(self, key: Fill, response: Fill) -> bool:
        """Whether it is certain, by a quick test, that no ruling and no group is about this
        pair.
        """
        if not self._has_default_forms or len(key.forms) > 1 or len(response.forms) > 1:
            return False
        if response.forms[0] in self._ruled_responses:
            return False
        return not self._groups or digits_of(key.forms[0]) != digits_of(response.forms[0])

    def __bool__(self) -> bool:
        return bool(self._groups or self._pairs)

    def ruled(self, key: str, response: str) -> Verdict | None:
        return self._pairs.get(subject_of(key, response)) if self._pairs else None

    def accepted(self, key: str, response: str) -> Verdict | None:
        if not self._groups:
            return None
        group = near_misses.first_group(key, response, self._groups)
        if group is None and near_misses.is_the_same(key, response):
            # Under a stricter kind, a group brings the default rules with it.
            group = self._groups[0]
        return Verdict(self._grades[group], group) if group else None

    def links(self, keys: Sequence[Fill], responses: Sequence[Fill]) -> Iterator[Link]:
        rows, columns = (by_token(side, _values) for side in (keys, responses))
        wanted, given = ([value for _, value in side] for side in (rows, columns))
        in_key, in_response = list(rows.values()), list(columns.values())
        for key_forms, others in filter(all, self._candidates(wanted, given)):
            yield _joined(in_key, key_forms), _joined(in_response, others), Grade.CORRECT

    def _candidates(
        self, keys: list[str], responses: list[str]
    ) -> Iterator[near_misses.Candidates]:
        """Yield the positions of the values that a group or a ruling might credit."""
        if self._groups:
            yield from near_misses.candidates(keys, responses, self._groups)
        if not self._pairs:
            return
        rows: dict[str, list[int]] = {}
        columns: dict[str, list[int]] = {}
        for side, values in ((rows, keys), (columns, responses)):
            for position, value in enumerate(values):
                side.setdefault(subject_of(value, value)[0], []).append(position)
        for (key, response), verdict in self._pairs.items():
            if verdict.grade and key in rows and response in columns:
                yield rows[key], columns[response]


def allowed_groups(leaf: Leaf) -> Groups:
    """Return the groups that a slot may accept, which for a common slot are only the safe ones.

    One wrong letter or word in a common value would match a great many others.
    """
    return tuple(group for group in GROUPS if not (leaf.is_common and group in RISKY))


def _values(fill: Fill) -> Iterable[tuple[type, str]]:
    """Return a fill's values with their types, so that a number differs from the text of its
    digits.
    """
    return ((type(value), value) for value in fill.values)


def _joined(lists: Sequence[list[int]], chosen: Sequence[int]) -> list[int]:
    return [position for group in chosen for position in lists[group]]
