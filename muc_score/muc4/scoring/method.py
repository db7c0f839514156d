"""The method of Krupka and Rau, with MUC-4's own conditions, verdicts and classes of error."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, cast

from attrs import evolve

from muc_score.analysis.method import Method
from muc_score.engine.alignment import Aligner
from muc_score.engine.matches import FillMatch, Match
from muc_score.engine.message import MessageResult
from muc_score.engine.tables import Table, slot_table
from muc_score.engine.tally import Tally
from muc_score.muc4.schema import FLAT_MUC4, MUC4
from muc_score.muc4.scoring.classes import INCIDENT_CLASSES, IncidentClassifier
from muc_score.muc4.scoring.condition import Condition
from muc_score.muc4.scoring.flat_referee import FlatReferee
from muc_score.muc4.scoring.gates import ObjectGate, TemplateGate
from muc_score.muc4.scoring.nodes import Muc4Node
from muc_score.muc4.scoring.referee import Muc4Referee
from muc_score.muc4.scoring.settings import Settings
from muc_score.muc4.templates.slots import SLOTS, TYPE


class Muc4Method(Method):
    error_classes = INCIDENT_CLASSES

    def __init__(self, settings: Settings, referee: Muc4Referee) -> None:
        super().__init__(MUC4, settings.condition, settings.judge)
        self.settings = settings
        self.referee = referee
        self.type_is_scored = settings.slots is None or TYPE in settings.slots
        self._gate = ObjectGate(settings.condition, referee, self.type_is_scored)

    def under(self, condition: Any) -> "Muc4Method":
        if not isinstance(condition, Condition):
            condition = self.condition_named(condition)
        return Muc4Method(evolve(self.settings, condition=condition), self.referee)

    @cached_property
    def aligner(self) -> Aligner:
        return Aligner(MUC4, self._gate, self.referee, is_presorted=True)

    @cached_property
    def flat_aligner(self) -> Aligner:
        referee = FlatReferee(self.referee)
        return Aligner(
            FLAT_MUC4, TemplateGate(referee, self.type_is_scored), referee, is_presorted=True
        )

    @property
    def slots(self) -> list[str]:
        chosen = self.settings.slots
        return [slot for slot in SLOTS if chosen is None or slot in chosen]

    def described(self) -> dict[str, str]:
        return self.settings.described()

    def losses(self, message: MessageResult) -> Iterable[tuple[FillMatch, str]]:
        return IncidentClassifier(message, self._gate, self.settings.premodifiers).losses()

    def by_type(self, message: MessageResult, is_flat: bool) -> list[tuple[str, Match]]:
        """An incident has the key's type or, if it is spurious, the response's."""
        types = {}
        for incident in (message.flat[0] if is_flat else message.root).children:
            fills = cast(Muc4Node, incident.node).all_slots.get(TYPE, ())
            label = " / ".join(form for fill in fills for form in fill.forms).lower() or "untyped"
            for is_key, node in ((True, incident.key), (False, incident.response)):
                if node:
                    types[is_key, node.label] = label
        matches = (message.flat if is_flat else message.scored)[1:]
        return [(types[match.key is not None, match.node.label], match) for match in matches]

    def official(self, flat: Sequence[Match]) -> Table:
        def rows(chosen: Iterable[Match]) -> Table:
            return slot_table(chosen, FLAT_MUC4, self.slots)

        keyed = rows(match for match in flat if match.key)
        groups: dict[str, Iterable[Tally]] = {
            "matched/missing": keyed.values(),
            "matched/spurious": rows(match for match in flat if match.response).values(),
            "matched only": rows(match for match in flat if match.is_aligned).values(),
            "all templates": rows(flat).values(),
            "set fills only": [keyed[slot] for slot in keyed if SLOTS[slot].kind == "set"],
            "string fills only": [keyed[slot] for slot in keyed if SLOTS[slot].kind == "string"],
        }
        return {name: Tally.total(tallies) for name, tallies in groups.items()}
