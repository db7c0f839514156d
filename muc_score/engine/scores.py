"""The tables of a run, read off its alignments."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Self

from attrs import evolve

from muc_score.collector import collector_paused
from muc_score.engine.alignment import Aligner
from muc_score.engine.matches import Match, tally_objects, tally_slots
from muc_score.engine.message import MessagePair, MessageResult
from muc_score.engine.signature import signature, subset_field
from muc_score.engine.tally import Tally
from muc_score.errors import InputError, unknown
from muc_score.muc4.scoring.condition import Condition
from muc_score.muc4.scoring.gates import ObjectGate
from muc_score.muc4.scoring.key import PreparedKey
from muc_score.muc4.scoring.settings import Settings
from muc_score.muc4.templates.slots import OBJECT_KINDS, SLOTS
from muc_score.muc4.templates.template import message_key

Table = dict[str, Tally]

TOTAL = "total"
# The groups of PSEUDO TOT go by the slots' ids, as in the official reports.
_PSEUDO_OBJECTS = ("inc", "perp", "phys-tgt", "hum-tgt")


class Scores:
    """One response scored under one condition. Each table is computed when it is first read."""

    def __init__(
        self,
        name: str,
        pairs: Sequence[MessagePair],
        key: PreparedKey,
        settings: Settings,
        notes: Sequence[str] = (),
        missing_messages: int = 0,
    ) -> None:
        self.name = name
        self.settings = settings
        self.notes = tuple(notes)
        self.missing_messages = missing_messages
        self._key = key
        aligner = Aligner(ObjectGate(settings.condition, key.referee, key.type_is_scored))
        self.messages = [MessageResult(pair, aligner) for pair in pairs]
        self.slots = [slot for slot in SLOTS if settings.slots is None or slot in settings.slots]

    def under(self, condition: Condition) -> Self:
        """The same run under another condition, without reading or converting anything again."""
        pairs = [message.pair for message in self.messages]
        settings = evolve(self.settings, condition=condition)
        return type(self)(self.name, pairs, self._key, settings, self.notes, self.missing_messages)

    def message(self, message_id: str) -> MessageResult:
        """The alignments of one message."""
        for message in self.messages:
            if message_key(message.id) == message_key(message_id):
                return message
        raise InputError(unknown("message", message_id, [each.id for each in self.messages[:2000]]))

    @property
    def condition(self) -> Condition:
        return self.settings.condition

    @property
    def overall(self) -> Tally:
        """The headline: OBJECT-TOT's total or, if objects float free, FF-OBJECT TOT's."""
        return self.overall_table[TOTAL]

    @property
    def overall_table(self) -> Table:
        return self.ff_object_tot if self.condition.free_floating else self.object_tot

    @cached_property
    def meta_slot(self) -> Table:
        """META SLOT: the stories and objects that were aligned (COR), missing and spurious."""
        objects = tally_objects(self._matches("scored"))
        story = Tally.total(message.story for message in self.messages)
        return {"story": story} | {kind: objects.get(kind, Tally()) for kind in OBJECT_KINDS}

    @cached_property
    def object_tot(self) -> Table:
        """OBJECT-TOT: fills by kind of object, with objects aligned inside aligned incidents."""
        return _by_object(self.object_slots)

    @cached_property
    def ff_object_tot(self) -> Table:
        """FF-OBJECT TOT: the same, with objects aligned anywhere in their message."""
        return _by_object(self.ff_object_slots)

    @cached_property
    def pseudo_tot(self) -> Table:
        """PSEUDO TOT: the flat score of 1992, by group of slots."""
        rows = self.pseudo_slots
        return _with_total(
            (f"{group}-total", [rows[slot] for slot in rows if slot.startswith(group)])
            for group in _PSEUDO_OBJECTS
        )

    @cached_property
    def object_slots(self) -> Table:
        """OBJECT-TOT by slot."""
        return tally_slots(self._matches("nested"), self.slots)

    @cached_property
    def ff_object_slots(self) -> Table:
        """FF-OBJECT TOT by slot."""
        return tally_slots(self._matches("floating"), self.slots)

    @cached_property
    def pseudo_slots(self) -> Table:
        """PSEUDO TOT by slot."""
        return tally_slots(self._matches("templates"), self.slots)

    @cached_property
    def official(self) -> Table:
        """The summary rows of the 1992 reports, from the flat alignment."""
        matches = self._matches("templates")

        def rows(chosen: Iterable[Match]) -> Table:
            return tally_slots(chosen, self.slots)

        keyed = rows(match for match in matches if match.key)
        groups: dict[str, Iterable[Tally]] = {
            "matched/missing": keyed.values(),
            "matched/spurious": rows(match for match in matches if match.response).values(),
            "matched only": rows(match for match in matches if match.is_aligned).values(),
            "all templates": self.pseudo_slots.values(),
            "set fills only": [keyed[slot] for slot in keyed if SLOTS[slot].kind == "set"],
            "string fills only": [keyed[slot] for slot in keyed if SLOTS[slot].kind == "string"],
        }
        return {name: Tally.total(tallies) for name, tallies in groups.items()}

    @cached_property
    def depends_on(self) -> dict[str, str]:
        """The fields of the signature. Two scores are comparable when these are equal."""
        names = [message_key(message.id) for message in self.messages]
        subset = subset_field(names, len(self._key.messages))
        return self.settings.described() | self._key.digests | subset

    @property
    def signature(self) -> str:
        """One line to cite with the score."""
        return signature(self.depends_on)

    @collector_paused()
    def _matches(self, alignment: str) -> list[Match]:
        return [match for message in self.messages for match in getattr(message, alignment)]


def _by_object(rows: Table) -> Table:
    return _with_total(
        (kind, [rows[slot] for slot in rows if SLOTS[slot].owner == kind]) for kind in OBJECT_KINDS
    )


def _with_total(groups: Iterable[tuple[str, list[Tally]]]) -> Table:
    table = {name: Tally.total(tallies) for name, tallies in groups}
    return table | {TOTAL: Tally.total(table.values())}
