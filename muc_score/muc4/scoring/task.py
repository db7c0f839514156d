"""The MUC-4 task: the method of Krupka and Rau, with its own conditions, verdicts and errors."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, Self, cast

from muc_score.core.errors import InputError, Note
from muc_score.core.types import AnyCondition
from muc_score.engine.alignment import Aligner
from muc_score.engine.fills import FillMatch
from muc_score.engine.matches import Match, cells_of
from muc_score.engine.message import Aligners, MessageResult
from muc_score.engine.tables import Table, slot_table
from muc_score.engine.tally import Tally
from muc_score.formats.answers import ParsedFile
from muc_score.muc4.condition import CONDITIONS, Condition
from muc_score.muc4.formats.history import read_history
from muc_score.muc4.formats.reading import Source, as_document
from muc_score.muc4.objects.document import Content, Document
from muc_score.muc4.objects.model import Story
from muc_score.muc4.schema import FLAT_MUC4, MUC4, STORY
from muc_score.muc4.scoring.classes import INCIDENT_CLASSES, IncidentClassifier
from muc_score.muc4.scoring.flat_referee import FlatReferee
from muc_score.muc4.scoring.gates import ObjectGate, TemplateGate
from muc_score.muc4.scoring.guidelines import GuidelinesJudge
from muc_score.muc4.scoring.nodes import Muc4Message, Muc4Node, NodeMaker
from muc_score.muc4.scoring.referee import Muc4Referee
from muc_score.muc4.scoring.rulings import RulingIndex
from muc_score.muc4.scoring.settings import (
    chosen_condition,
    chosen_premodifiers,
    chosen_slots,
    suspicions,
)
from muc_score.muc4.templates.history import History, Pin, Ruling
from muc_score.muc4.templates.slots import SLOTS, TYPE
from muc_score.muc4.templates.template import check_work, message_key
from muc_score.muc4.templates.vocabularies import PREMODIFIERS
from muc_score.scoring.judges import Judge, LiteralJudge, Verdicts
from muc_score.scoring.settings import Settings
from muc_score.scoring.signature import digest
from muc_score.scoring.task import Task


class Muc4Task(Task):
    """Scores responses against one MUC-4 key.

    Only the slots that both sides' formats can fill are scored, so each set has a variant.
    """

    error_classes = INCIDENT_CLASSES
    condition: Condition

    def __init__(self, key: Document, settings: Settings) -> None:
        for name in sorted(
            settings.arguments & {"exact", "ignore", "fields", "accept", "blank", "locale"}
        ):
            if getattr(settings, name):
                cause = "is not for MUC-4, which has --judge literal and --slots"
                raise InputError(f"--{name} {cause}")
        if not key.items:
            raise InputError("the key has no messages", key.name)
        self._document, self._options = key, settings.response_options
        self._premodifiers = words = chosen_premodifiers(settings)
        self._chosen_slots = chosen_slots(settings)
        judges: dict[str, Judge] = {"guidelines": GuidelinesJudge(words), "literal": LiteralJudge()}
        super().__init__(
            MUC4, key.parsed_file(), chosen_condition(settings), Verdicts(settings, judges)
        )
        history = settings.located("history") or History()
        self._history = history if isinstance(history, History) else read_history(history)
        self._index = RulingIndex(self._history)
        self.referee = Muc4Referee(self.verdicts, words)
        self.referee.take_note_of(self._history.rulings)
        if strays := self._index.by_message.keys() - self.key.ids.keys():
            cause = f"its rulings on {len(strays)} message(s) that the key lacks are not used"
            self.key.notes.append(Note(cause, self._history.name))
        self._variants: dict[frozenset[str] | None, Self] = {}
        self._use_slots(self._chosen_slots)

    def for_key(self, key: Document) -> Self:
        """Return a task with the same settings and judge, for another key."""
        task = self.variant()
        task._document, task.key, task._variants = key, key.parsed_file(), {}
        task._use_slots(self._chosen_slots)
        return task

    def _use_slots(self, slots: frozenset[str] | None) -> None:
        self._slots = slots
        self._key_maker = NodeMaker(is_key=True, premodifiers=self._premodifiers, scored=slots)
        self._response_maker = self._key_maker._replace(is_key=False)
        self._messages: dict[str, Muc4Message] = {}
        self._flat_aligner: Aligner | None = None

    def read(self, source: Source) -> tuple[Self, ParsedFile[Content]]:
        """Return a response, and the variant of the task for the slots that its format can fill."""
        document = as_document(source, self._options)
        parsed = document.parsed_file()
        chosen = [self._chosen_slots, self._document.slots, document.slots]
        limited = [slots for slots in chosen if slots is not None]
        slots = frozenset.intersection(*limited) if limited else None
        if slots is not None and not slots:
            raise InputError("its format has none of the slots to score", document.name)
        if slots not in self._variants:
            self._variants[slots] = self.variant()
            self._variants[slots]._use_slots(slots)
        task = self._variants[slots]
        if getattr(source, "message_id", None) is None:
            needs_types = TYPE in task.slots and self.condition.same_type
            parsed.notes += suspicions(self._document, document, needs_types)
            if slots != self._chosen_slots:
                cause = "only the slots that a role-filler format has are scored"
                parsed.notes.append(Note(f"{cause}: {', '.join(task.slots)}", document.name))
        return task, parsed

    def aligned(self, name: str, response: ParsedFile[Content]) -> MessageResult:
        """Return one message of the key beside the response's, ready to be aligned."""
        key, content = self._key_message(name), response.contents.get(name)
        if content:
            place = response.records[name].file, content.line
            check_work(key.content.filled_slots(), content.filled_slots(), *place)
        given = Muc4Message(content or Content(key.id, 0, Story(key.id)), self._response_maker)
        pins = self._index.pins.get(name, ())
        if pins:
            self._check_pins(pins, key, given)
        pinned = tuple([(pin.key_id, pin.response_id) for pin in pins])
        return MessageResult(key, given, self.aligners, pinned, response.place(name))

    def _key_message(self, name: str) -> Muc4Message:
        if name not in self._messages:
            rulings = self._index.by_message.get(name)
            self._messages[name] = Muc4Message(self.key.contents[name], self._key_maker, rulings)
        return self._messages[name]

    def with_rulings(self, message: MessageResult, rulings: Sequence[Ruling]) -> MessageResult:
        """Return a message, aligned afresh under other rulings."""
        name = message_key(message.id)
        self.referee.take_note_of(rulings)
        known, index = self._key_message(name), RulingIndex(History(tuple(rulings)))
        key = Muc4Message(known.content, known.maker, index.by_message.get(name))
        return MessageResult(key, message.response, self.aligners, message.pins, message.place)

    def _check_pins(self, pins: Sequence[Pin], key: Muc4Message, response: Muc4Message) -> None:
        """Refuse pins that were made for another key or response."""
        for side, message in (("key", key), ("response", response)):
            unpinned = [node.label for node in message.templates]
            for pin in pins:
                name = pin.key_id if side == "key" else pin.response_id
                if name in unpinned:
                    unpinned.remove(name)
                elif name not in (None, "*"):
                    cause = f":MAP pins {side} template {name} of {message.id}"
                    cause += ", which is absent or pinned already"
                    raise InputError(cause, self._history.name, pin.line)

    def check_fits_several(self) -> None:
        if self._history.pins:
            cause = ":MAP pins the templates of one response, so it can't be used with several"
            raise InputError(cause, self._history.name, self._history.pins[0].line)

    def _condition_called(self, condition: Any) -> AnyCondition:
        return (
            condition if isinstance(condition, Condition) else super()._condition_called(condition)
        )

    def _make_aligners(self) -> Aligners:
        # No condition changes the flat aligner, so the variants for other conditions share it.
        if self._flat_aligner is None:
            referee = FlatReferee(self.referee)
            gate = TemplateGate(referee, type_is_scored=TYPE in self.slots)
            self._flat_aligner = Aligner(FLAT_MUC4, gate, referee, is_presorted=True)
        objects = ObjectGate(self.condition, self.referee, type_is_scored=TYPE in self.slots)
        nested = Aligner(MUC4, objects, self.referee, is_presorted=True)
        return Aligners(nested, self._flat_aligner, self.scored_alignment)

    @property
    def slots(self) -> list[str]:
        return [slot for slot in SLOTS if self._slots is None or slot in self._slots]

    def described(self) -> dict[str, str]:
        """Return the settings as the signature gives them."""
        condition = self.condition.name
        if condition not in CONDITIONS or CONDITIONS[condition].rules != self.condition.rules:
            condition += f"@{digest(self.condition.rules)}"
        described = {"condition": condition, "judge": self.verdicts.name}
        if self._premodifiers != PREMODIFIERS:
            described["premodifiers"] = digest(sorted(self._premodifiers))
        if self._slots is not None:
            described["slots"] = ",".join(str(SLOTS[slot].number) for slot in self.slots)
        return described

    def _gold_digest(self, name: str) -> str:
        return digest(self._key_message(name).scored_content())

    def _digested(self) -> dict[str, str]:
        """Return the digests of the key and of any history."""
        digests = {"key": digest(list(self.gold_digests.items()))}
        if self._history.rulings or self._history.pins:
            rulings = sorted({(ruling.question, ruling.answer) for ruling in self._history.rulings})
            pins = sorted(
                (message_key(pin.message_id), pin.key_id or "", pin.response_id or "")
                for pin in self._history.pins
            )
            digests["history"] = digest((rulings, pins))
        return digests

    def losses(self, message: MessageResult) -> Iterable[tuple[FillMatch, str]]:
        gate = cast(ObjectGate, self.aligners.nested.gate)
        return IncidentClassifier(message, gate, self._premodifiers).losses()

    def by_type(self, matches: Sequence[Match]) -> list[tuple[str, Match]]:
        """Return each match with the type of its incident.

        An incident has the key's type or, if it is spurious, the response's.
        """
        types = {}
        for incident in matches[0].children:
            fills = cast(Muc4Node, incident.node).all_slots.get(TYPE, ())
            label = " / ".join(form for fill in fills for form in fill.forms).lower() or "untyped"
            for is_key, node in ((True, incident.key), (False, incident.response)):
                if node:
                    types[is_key, node.label] = label
        return [(types[match.key is not None, match.node.label], match) for match in matches[1:]]

    def official(self, flat: Sequence[Match]) -> Table:
        """Return the summary rows of the 1992 reports."""

        def rows(chosen: Iterable[Match]) -> Table:
            return slot_table(Counter(cells_of(chosen, STORY)), FLAT_MUC4, self.slots)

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
