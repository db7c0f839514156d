"""What was wrong with one answer, in a few plain lines for a person or a prompt optimiser."""

from collections.abc import Iterator, Sequence

from muc_score.core.errors import first_few, plain
from muc_score.core.nodes import Fill
from muc_score.core.types import Arrangement, Schema
from muc_score.engine.fills import FillMatch
from muc_score.engine.matches import Match, cells_of, walk
from muc_score.engine.tables import ratios_of
from muc_score.scoring.task import ONLY_MESSAGE, Paired
from muc_score.values.kinds import Unquoted

_MOST_LINES, _MOST_VALUES, _LONGEST_VALUE = 8, 6, 100


def feedback(paired: Paired) -> str:
    """Return a line for each of the costliest faults in one answer."""
    if paired.fault:
        cause = paired.fault.removeprefix(f"{ONLY_MESSAGE}: ").removeprefix(
            "the answer is unreadable: "
        )
        return plain(f"The output could not be read: {cause}.")
    faults = _faults(paired.message.scored_roots, paired.task.schema)
    lines = [plain(line) for _, line in sorted(faults, key=lambda entry: -entry[0])]
    for path in paired.task.only_out_of_order(paired.message):
        lines.insert(0, plain(f"{path or 'The list'}: the values are right, but not their order"))
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [f"And {len(lines) - _MOST_LINES} more, which cost no more."]
    return "\n".join(lines) or "Everything is correct."


def _faults(matches: Sequence[Match], schema: Schema) -> Iterator[tuple[float, str]]:
    """Yield the cost and wording of each fault.

    An object without a partner is one fault, with all that is inside it.
    """
    for match in matches:
        if match.is_aligned:
            lost = (fill for fill in match.fills if fill.is_loss)
            yield from (_about_fill(fill, match, schema) for fill in lost)
            yield from _faults(match.children, schema)
        elif cost := ratios_of(cells_of(walk([match]), schema.root.name)).lost:
            pooled = match.node.pooled().items()
            values = [
                f"{schema.slots[slot].field} {_spelt(fill)}"
                for slot, fills in pooled
                for fill in fills
            ]
            shown = first_few(values, _MOST_VALUES)
            yield (
                cost,
                f"{'Missing from' if match.key else 'Not expected in'} {match.type}: {shown}",
            )


def _about_fill(fill: FillMatch, match: Match, schema: Schema) -> tuple[float, str]:
    """Return the cost and wording of one fill that lost credit."""
    is_single = schema.types[match.type].arrangement is Arrangement.SINGLE
    caption = "" if is_single or match.type == schema.root.name else match.node.caption(schema)
    is_named = caption and not (fill.key and caption in fill.key.values)
    place = f'{fill.slot} of "{caption[:_LONGEST_VALUE]}"' if is_named else fill.slot
    if fill.key and fill.response and fill.verdict:
        got = _spelt(fill.response)
        if fill.verdict.rule == "hedged":
            got += " among other answers"
        return 2 - fill.verdict.grade, f"{place}: expected {_spelt(fill.key)}, got {got}"
    if fill.key:
        return 1, f"{place}: expected {_spelt(fill.key)}, which is missing"
    assert fill.response
    return 1, f"{place}: got {_spelt(fill.response)}, which is not expected"


def _spelt(fill: Fill) -> str:
    def quoted(value: str) -> str:
        cut = value if len(value) <= _LONGEST_VALUE else f"{value[:_LONGEST_VALUE]}..."
        return cut if type(value) is Unquoted else f'"{cut}"'

    return " or ".join(map(quoted, fill.values[:_MOST_VALUES]))
