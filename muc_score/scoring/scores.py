"""The counts of one response under one task. Analysis and the reports start from these."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import chain

from muc_score.core.errors import InputError, unknown
from muc_score.core.jobs import Progress, collector_paused, quietly
from muc_score.core.types import AnyCondition
from muc_score.engine.fills import FillMatch
from muc_score.engine.message import Counted, MessageResult
from muc_score.engine.tables import (
    TOTAL,
    Cell,
    Table,
    meta_table,
    row_table,
    slot_table,
    whole_table,
)
from muc_score.engine.tally import Tally
from muc_score.scoring.coverage import Coverage
from muc_score.scoring.hints import Chance, Hint, sample_of
from muc_score.scoring.signature import signature, subset_field
from muc_score.scoring.task import Task

UNREADABLE = "unreadable"
MISSING_MESSAGE = "missing-message"
# Why a message has no answer to score. The first is a class of error in every schema.
ABSENCES = {
    UNREADABLE: "the answer could not be read, so it is scored as empty",
    MISSING_MESSAGE: "the response has no answer for the message at all",
}

# A run up to this size keeps its matches, so that no table aligns a message again.
_MOST_MESSAGES_KEPT = 1000


class Scores:
    """The counts of one prediction. ``Result``, which users see, says what the attributes are."""

    def __init__(
        self, name: str, task: Task, messages: list[MessageResult], coverage: Coverage
    ) -> None:
        self.name = name
        self.task = task
        self.messages = messages
        self.coverage = coverage
        self.notes = tuple(coverage.notes)
        self.missing_messages = len(coverage.lacking)
        self.unreadable_messages = tuple(coverage.unreadable)
        self.unreadable = len(coverage.unreadable)
        self.texts = task.key.texts
        self._cells: dict[Counted, Counter[Cell]] = {}
        self._losses: dict[MessageResult, list[tuple[FillMatch, str]]] = {}

    def message(self, message_id: str) -> MessageResult:
        """Return the alignments of one message."""
        found = self._by_key.get(self.task.schema.message_key(str(message_id)))
        if found is None:
            known = [message.id for message in self.messages[:2000]]
            raise InputError(unknown("message", str(message_id), known))
        return found

    @cached_property
    def _by_key(self) -> dict[str, MessageResult]:
        return dict(zip(self.coverage.names, self.messages, strict=True))

    def absence(self, message: MessageResult) -> str | None:
        """Return why a message has no answer to score, if it has none."""
        if message.id in self._unreadable:
            return UNREADABLE
        is_missing = self.task.schema.message_key(message.id) in self.coverage.lacking
        return MISSING_MESSAGE if is_missing else None

    def losses(self, message: MessageResult) -> list[tuple[FillMatch, str]]:
        """Return each fill of a message that lost credit, and its class of error."""
        if message not in self._losses:
            matches = message.scored
            try:
                lost = [fill for match in matches for fill in match.fills if fill.is_loss]
            except InputError as error:
                raise error.placed(*message.place, message.id) from None
            if not lost or self.absence(message) == UNREADABLE:
                self._losses[message] = [(fill, UNREADABLE) for fill in lost]
            else:
                self._losses[message] = list(self.task.losses(message))
        return self._losses[message]

    @cached_property
    def _unreadable(self) -> frozenset[str]:
        return frozenset(self.unreadable_messages)

    @property
    def condition(self) -> AnyCondition:
        return self.task.condition

    @property
    def is_against_itself(self) -> bool:
        """Whether the prediction is the gold itself.

        Data in memory may have changed since it was the key, and then it loses something.
        """
        return self.coverage.is_the_key and not self.overall.ratios.lost

    def count(self, wanted: Sequence[Counted] = (), progress: Progress = quietly) -> None:
        """Count for some tables, or all, in one pass. Otherwise each is counted when it is read."""
        wanted = [counted for counted in wanted or self.task.counted if counted not in self._cells]
        if not wanted:
            return
        if not set(wanted) <= set(self.task.counted):
            raise InputError("whole objects are counted for other schemas, and not for MUC-4")
        with collector_paused():
            if len(self.messages) > _MOST_MESSAGES_KEPT:
                for message in progress(self.messages, "Scoring"):
                    message.count(wanted)
            for counted in wanted:
                cells = [message.cells(counted) for message in progress(self.messages, "Scoring")]
                self._cells[counted] = Counter(chain.from_iterable(cells))

    def _counted(self, counted: Counted) -> Counter[Cell]:
        self.count([counted])
        return self._cells[counted]

    @property
    def overall(self) -> Tally:
        """The headline: OBJECT-TOT's total or, if objects float free, FF-OBJECT TOT's."""
        return (self.ff_object_tot if self.condition.free_floating else self.object_tot)[TOTAL]

    def table(self, name: str) -> Table:
        """Return any of the tables below, by the name of its attribute."""
        table: Table = getattr(self, name)
        return table

    @cached_property
    def meta_slot(self) -> Table:
        """META SLOT: the objects that were aligned (COR), missing and spurious."""
        return meta_table(self._counted(self.task.aligners.scored), self.task.schema)

    @cached_property
    def object_tot(self) -> Table:
        """OBJECT-TOT: fills by type of object, with objects aligned inside their parents."""
        return row_table(self.object_slots, self.task.schema)

    @cached_property
    def ff_object_tot(self) -> Table:
        """FF-OBJECT TOT: the same, with objects aligned anywhere in their message."""
        return row_table(self.ff_object_slots, self.task.schema)

    @cached_property
    def pseudo_tot(self) -> Table:
        """PSEUDO TOT: the flat score, which knows no objects."""
        return row_table(self.pseudo_slots, self.task.aligners.flat.schema)

    @cached_property
    def object_slots(self) -> Table:
        """OBJECT-TOT by slot."""
        return slot_table(self._counted("nested"), self.task.schema, self.task.slots)

    @cached_property
    def ff_object_slots(self) -> Table:
        """FF-OBJECT TOT by slot."""
        return slot_table(self._counted("floating"), self.task.schema, self.task.slots)

    @cached_property
    def pseudo_slots(self) -> Table:
        """PSEUDO TOT by slot."""
        return slot_table(self._counted("flat"), self.task.aligners.flat.schema, self.task.slots)

    @cached_property
    def whole(self) -> Table:
        """By type, the objects that are right in every fill at any depth. Not for MUC-4."""
        return whole_table(self._counted("whole"), self.task.schema)

    @cached_property
    def perfect(self) -> int:
        """How many messages have an answer that loses nothing."""
        self.count([self.task.aligners.scored])
        return sum(
            not message.ratios.lost and not self.absence(message) for message in self.messages
        )

    @property
    def overall_slots(self) -> Table:
        """The overall score by slot."""
        return self.ff_object_slots if self.condition.free_floating else self.object_slots

    @cached_property
    def official(self) -> Table:
        """The summary rows of the 1992 reports, from the flat alignment. For MUC-4 only."""
        return self.task.official([match for message in self.messages for match in message.flat])

    @cached_property
    def hints(self) -> list[Hint]:
        """Up to three more generous readings that would each add a point or more. Not for MUC-4."""
        with collector_paused():
            return self.task.hints(self._sample)

    @property
    def chance(self) -> float | None:
        """The F1 if each document got another's gold. It needs ten documents. Not for MUC-4."""
        return self.chance_in_detail.f1 if self.chance_in_detail else None

    @cached_property
    def chance_in_detail(self) -> Chance | None:
        """The chance level, with the fields and any one value that earn most of it."""
        with collector_paused():
            return self.task.chance(self._sample)

    @cached_property
    def _sample(self) -> list[MessageResult]:
        return sample_of(self.messages)

    @cached_property
    def depends_on(self) -> dict[str, str]:
        """The fields of the signature. Two scores are comparable when these are equal."""
        subset = subset_field(self.coverage.names, len(self.task.key.ids))
        return self.task.described() | self.task.digests | subset

    @property
    def signature(self) -> str:
        """One line to cite with the score."""
        return signature(self.depends_on)
