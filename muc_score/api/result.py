"""The result of scoring, as users see it."""

from collections.abc import Callable
from functools import cached_property
from operator import attrgetter
from typing import Any

from attrs import evolve

from muc_score.analysis.classes import MISSING_MESSAGE, UNREADABLE
from muc_score.analysis.method import Method
from muc_score.analysis.run import Pairing
from muc_score.engine.matches import Match
from muc_score.engine.message import MessageResult
from muc_score.engine.signature import signature, subset_field
from muc_score.engine.tables import TOTAL, Table, meta_table, row_table, slot_table
from muc_score.engine.tally import Tally
from muc_score.errors import InputError, unknown
from muc_score.formats.json_file import Record
from muc_score.jobs import collector_paused
from muc_score.schema.types import AnyCondition, Schema


class Result:
    """One response scored under one condition.

    ``overall`` is the headline ``Tally``. ``meta_slot``, ``object_tot``, ``ff_object_tot`` and
    ``pseudo_tot`` map row names to tallies, and each is computed when it is first read.
    ``messages`` holds the alignments, and ``notes`` what was odd about the input. Printing gives
    the four tables, as HTML in a notebook.
    """

    def __init__(self, pairing: Pairing, method: Method | None = None) -> None:
        self._pairing = pairing
        self.name = pairing.name
        self.method = method = method or pairing.method
        self.notes = tuple(pairing.notes)
        self.missing_messages = len(pairing.missing)
        self.unreadable_messages = tuple(pairing.unreadable)
        self.texts = pairing.texts
        aligner, floats = method.aligner, method.condition.free_floating
        self.messages = [MessageResult(pair, aligner, floats) for pair in pairing.pairs]

    def under(self, condition: Any) -> "Result":
        """The same run under another condition, or its name, without reading anything again."""
        return Result(self._pairing, self.method.under(condition))

    def message(self, message_id: str) -> MessageResult:
        """The alignments of one message."""
        found = self._by_key.get(self.method.schema.message_key(str(message_id)))
        if found is None:
            known = [message.id for message in self.messages[:2000]]
            raise InputError(unknown("message", str(message_id), known))
        return found

    def only(self, message_id: str) -> "Result":
        """The same run, cut down to one message."""
        message, pairing = self.message(message_id), self._pairing
        alone = evolve(
            pairing,
            pairs=[message.pair],
            missing=pairing.missing & {self.method.schema.message_key(message.id)},
            unreadable=[name for name in pairing.unreadable if name == message.id],
        )
        return Result(alone, self.method)

    @cached_property
    def _by_key(self) -> dict[str, MessageResult]:
        return {self.method.schema.message_key(message.id): message for message in self.messages}

    @property
    def unreadable(self) -> int:
        """How many answers could not be read, and are scored as empty."""
        return len(self.unreadable_messages)

    def absence(self, message: MessageResult) -> str | None:
        """Why a message has no answer to score, if it has none."""
        if message.id in self._unreadable:
            return UNREADABLE
        is_missing = self.method.schema.message_key(message.id) in self._pairing.missing
        return MISSING_MESSAGE if is_missing else None

    @cached_property
    def _unreadable(self) -> frozenset[str]:
        return frozenset(self.unreadable_messages)

    def record_of(self, message_id: str) -> Record | None:
        """A message of the key as its file has it, if that is JSON."""
        return self._pairing.key.record_of(message_id)

    def fills(self) -> list[dict[str, Any]]:
        """Every verdict of the overall score as a plain record, ready for a DataFrame."""
        from muc_score.analysis.explanation import fill_records

        return fill_records(self)

    @property
    def condition(self) -> AnyCondition:
        return self.method.condition

    @property
    def overall(self) -> Tally:
        """The headline: OBJECT-TOT's total or, if objects float free, FF-OBJECT TOT's."""
        return (self.ff_object_tot if self.condition.free_floating else self.object_tot)[TOTAL]

    def table(self, name: str) -> Table:
        """Any of the tables below, by the name of its attribute."""
        table: Table = getattr(self, name)
        return table

    @cached_property
    def meta_slot(self) -> Table:
        """META SLOT: the objects that were aligned (COR), missing and spurious."""
        return meta_table(self._matches(attrgetter("scored")), self.method.schema)

    @cached_property
    def object_tot(self) -> Table:
        """OBJECT-TOT: fills by type of object, with objects aligned inside their parents."""
        return row_table(self.object_slots, self.method.schema)

    @cached_property
    def ff_object_tot(self) -> Table:
        """FF-OBJECT TOT: the same, with objects aligned anywhere in their message."""
        return row_table(self.ff_object_slots, self.method.schema)

    @cached_property
    def pseudo_tot(self) -> Table:
        """PSEUDO TOT: the flat score, which knows no objects."""
        return row_table(self.pseudo_slots, self.method.flat_aligner.schema)

    @cached_property
    def object_slots(self) -> Table:
        """OBJECT-TOT by slot."""
        return self._by_slot(attrgetter("nested"), self.method.schema)

    @cached_property
    def ff_object_slots(self) -> Table:
        """FF-OBJECT TOT by slot."""
        return self._by_slot(attrgetter("floating"), self.method.schema)

    @cached_property
    def pseudo_slots(self) -> Table:
        """PSEUDO TOT by slot."""
        return self._by_slot(attrgetter("flat"), self.method.flat_aligner.schema)

    @cached_property
    def official(self) -> Table:
        """The summary rows of the 1992 reports, from the flat alignment. For MUC-4 only."""
        return self.method.official(self._matches(attrgetter("flat")))

    @cached_property
    def depends_on(self) -> dict[str, str]:
        """The fields of the signature. Two scores are comparable when these are equal."""
        key = self._pairing.key
        return self.method.described() | key.digests | subset_field(self._by_key, len(key.messages))

    @property
    def signature(self) -> str:
        """One line to cite with the score."""
        return signature(self.depends_on)

    def _by_slot(self, alignment: Callable[[MessageResult], list[Match]], schema: Schema) -> Table:
        return slot_table(self._matches(alignment), schema, self.method.slots)

    @collector_paused()
    def _matches(self, alignment: Callable[[MessageResult], list[Match]]) -> list[Match]:
        return [match for message in self.messages for match in alignment(message)]

    def __str__(self) -> str:
        from muc_score.reports.render import render
        from muc_score.reports.score import score_report

        return render(score_report([self]), "text")

    def __repr__(self) -> str:
        return f"<Result of {self.name or 'a response'} under {self.condition.name}>"

    def _repr_html_(self) -> str:
        from muc_score.reports.html.tables import tables_fragment

        return tables_fragment(self)
