"""The record that inference leaves of each thing that it decides from the gold's values.

Every message about inference is printed from these records: the note on the gold, the lines of
``--verbose``, and those of ``muc-score schema``.
"""

from collections.abc import Iterable
from enum import Enum

from attrs import Factory, define, field, frozen

from muc_score.core.errors import listed


class Conclusion(Enum):
    """What inference can decide about a field.

    Each has its ``meaning`` in words, and the ``override`` by which a user can say otherwise.
    """

    SINGLE = ("one answer is due, so several different ones earn nothing", "single = false")
    TUPLE = ("its lists are compared position by position", "ordered = false")
    ORDERED = ("its lists must keep their order", "ordered = false")
    BY_POSITION = ("its lists are compared item by item", "by_position = false")
    GROUP = ("the items of its inner lists may be in any order", "a tuple in the schema")
    MAP = ("it is a map, whose entries are matched by their keys", "ignore_keys = true")
    REFERENCE = ("its values refer to other objects", "refers_to = []")
    LABEL = ("its values are made-up labels, and earn nothing", "label = false")
    COMMON = ("its values are too common to identify an object", "common = false")

    def __init__(self, meaning: str, override: str) -> None:
        self.meaning = meaning
        self.override = override


@frozen
class Decision:
    """One conclusion about the field at ``path``, and the ``evidence`` for it in the gold.

    ``targets`` are the paths that a reference points to. Two decisions are equal if they have the
    same effect, whatever their evidence.
    """

    path: str
    conclusion: Conclusion
    evidence: str = field(eq=False)
    targets: tuple[str, ...] = ()


@define
class InferenceLog:
    """The decisions that were made while a plan was drawn up.

    ``Metric`` uses a plan again for other gold with the same names, types and lengths of lists, and
    uses a declared schema's plan for any gold. A rule that could decide otherwise on such gold must
    set ``depends_on_values``, whether or not it fired.
    """

    decisions: list[Decision] = Factory(list)
    depends_on_values: bool = False

    def record(self, path: str, conclusion: Conclusion, evidence: str) -> None:
        self.decisions.append(Decision(path, conclusion, evidence))


def described(decisions: Iterable[Decision]) -> list[str]:
    """Return a line for each decision. Fields with the same conclusion and evidence share one."""
    paths: dict[tuple[Conclusion, str], list[str]] = {}
    for decision in decisions:
        key = decision.conclusion, decision.evidence
        paths.setdefault(key, []).append(decision.path or "item")
    return [
        f"{listed(fields, 50)}: {conclusion.meaning}, because {evidence}. "
        f"To change that, give it {conclusion.override}"
        for (conclusion, evidence), fields in paths.items()
    ]
