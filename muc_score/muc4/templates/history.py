"""A history: people's rulings on mismatches, kept so that each is judged once."""

from collections.abc import Iterable
from typing import NamedTuple

from attrs import field, frozen

from muc_score.core.forms import Forms
from muc_score.core.nodes import Fill
from muc_score.core.verdicts import Grade
from muc_score.muc4.templates.template import message_key

# A fill, in the notation of the file that it came from.
Expression = str | tuple["Expression", ...]


@frozen
class Ruling:
    """A person's verdict on a response fill, for one slot of one key template.

    ``keys`` are the key fills that it credits: none for an incorrect fill, and several when one
    response fill covers them all. ``written`` keeps the spelling of a ruling read from a file.
    """

    message_id: str
    template_id: str
    slot: str
    response: Fill
    grade: Grade
    keys: tuple[Fill, ...] = ()
    written: Expression | None = field(default=None, eq=False, repr=False)
    file: str = field(default="", eq=False, repr=False)
    line: int = field(default=0, eq=False, repr=False)

    @property
    def question(self) -> tuple[str, str, str, Forms, Forms]:
        """What was ruled on, apart from spelling."""
        place = message_key(self.message_id), self.template_id.upper(), self.slot
        return *place, self.response.forms, self.response.tag_forms

    @property
    def answer(self) -> tuple[int, tuple[tuple[Forms, Forms], ...]]:
        """What was ruled, apart from spelling."""
        return int(self.grade), tuple(sorted((key.forms, key.tag_forms) for key in self.keys))


@frozen
class Pin:
    """A pair of templates fixed by hand. None leaves the other template unpaired."""

    message_id: str
    key_id: str | None
    response_id: str | None
    line: int = field(default=0, eq=False, repr=False)


@frozen(repr=False)
class History:
    """Rulings and pinned pairs, in the order of their file, and that file's comments.

    Example:
        >>> muc_score.read_history("examples/history.txt").rulings[0].slot
        'hum-tgt-name'
    """

    rulings: tuple[Ruling, ...] = ()
    pins: tuple[Pin, ...] = ()
    comments: tuple[str, ...] = ()
    name: str = field(default="", eq=False)

    def __repr__(self) -> str:
        return f"<History of {len(self.rulings)} ruling(s) and {len(self.pins)} pinned pair(s)>"


class Merged(NamedTuple):
    """The rulings that histories agree on, and each group of rulings that they don't.

    Example:
        >>> muc_score.merge_histories([muc_score.read_history("examples/history.txt")]).conflicts
        []
    """

    history: History
    conflicts: list[tuple[Ruling, ...]]


def merge_histories(histories: Iterable[History]) -> Merged:
    """Join histories. Pins belong to one response, so they are left out.

    Two histories conflict when they grade the same pair of fills differently. Crediting one
    response fill against different key fills is no conflict, and neither is what a single
    history says, where the better ruling wins.

    Example:
        >>> history = muc_score.read_history("examples/history.txt")
        >>> muc_score.merge_histories([history, history]).history
        <History of 2 ruling(s) and 0 pinned pair(s)>
    """
    by_question: dict[object, list[list[Ruling]]] = {}
    comments: dict[str, None] = {}
    for history in histories:
        comments |= dict.fromkeys(history.comments)
        in_history: dict[object, list[Ruling]] = {}
        for ruling in history.rulings:
            in_history.setdefault(ruling.question, []).append(ruling)
        for question, rulings in in_history.items():
            by_question.setdefault(question, []).append(rulings)

    agreed: list[Ruling] = []
    conflicts = []
    for opinions in by_question.values():
        rulings = list(opinions[0])
        for opinion in opinions[1:]:
            known = {ruling.answer for ruling in rulings}
            rulings += [ruling for ruling in opinion if ruling.answer not in known]
        if _disagree(opinions):
            conflicts.append(tuple(rulings))
        else:
            agreed += rulings
    return Merged(History(tuple(agreed), comments=tuple(comments)), conflicts)


def _disagree(opinions: list[list[Ruling]]) -> bool:
    """Whether several histories' rulings on one fill conflict."""
    if len({any(ruling.grade for ruling in opinion) for opinion in opinions}) > 1:
        return True
    agreed: dict[tuple[Forms, Forms], Grade] = {}
    for opinion in opinions:
        best = {
            (key.forms, key.tag_forms): ruling.grade
            for ruling in sorted(opinion, key=lambda ruling: ruling.grade)
            for key in ruling.keys
        }
        if any(agreed.setdefault(key, grade) != grade for key, grade in best.items()):
            return True
    return False
