"""A MUC-4 key that is prepared once, and the pairing of its messages with a response's."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from attrs import evolve

from muc_score.analysis.run import Pairing
from muc_score.engine.coverage import Given, coverage
from muc_score.engine.message import MessagePair, MessageResult
from muc_score.engine.signature import digest
from muc_score.errors import InputError, Note
from muc_score.formats.answers import Layout
from muc_score.formats.json_file import Record
from muc_score.jobs import collector_paused
from muc_score.muc4 import sizes
from muc_score.muc4.formats.reading import Source, as_document, as_story
from muc_score.muc4.objects.document import Content, Document
from muc_score.muc4.objects.model import Incident, Story
from muc_score.muc4.schema import MUC4
from muc_score.muc4.scoring.method import Muc4Method
from muc_score.muc4.scoring.nodes import Muc4Message, NodeMaker
from muc_score.muc4.scoring.referee import Muc4Referee
from muc_score.muc4.scoring.rulings import RulingIndex
from muc_score.muc4.scoring.settings import Settings
from muc_score.muc4.templates.history import History, Pin, Ruling
from muc_score.muc4.templates.slots import TYPE
from muc_score.muc4.templates.template import Template, message_key


class Muc4Key:
    """A key, a history and settings, ready for any number of responses."""

    def __init__(
        self, document: Document, settings: Settings, history: History, layout: Layout
    ) -> None:
        if not document.items:
            raise InputError("the key has no messages", document.name)
        self.document = document
        self._layout = layout
        self.settings = settings
        self.history = history
        self.referee = Muc4Referee(settings.judge, settings.premodifiers)
        self.referee.take_note_of(history.rulings)
        self._views: dict[frozenset[str] | None, KeyView] = {}

    @property
    def name(self) -> str:
        return self.document.name

    def __contains__(self, message_id: str) -> bool:
        return message_key(message_id) in self.document.messages

    def check_fits_several(self) -> None:
        if self.history.pins:
            cause = ":MAP pins the templates of one response, so it can't be used with several"
            raise InputError(cause, self.history.name, self.history.pins[0].line)

    def read_response(self, response: Source) -> Document:
        return as_document(response, self._layout)

    def pair(self, response: Source, shared_only: bool) -> Pairing:
        document = self.read_response(response)
        view, contents = self.view_for(document), document.messages
        given = Given(
            document.name,
            {name: content.message_id for name, content in contents.items()},
            lambda name: (document.file_of(name), contents[name].line),
            document.unreadable,
        )
        ids = {name: message.id for name, message in view.messages.items()}
        covered = coverage(ids, given, MUC4, shared_only)
        pairs = [
            view.pair(name, contents.get(name), document.file_of(name)) for name in covered.names
        ]
        notes = [*self.document.notes, *view.history_notes(), *document.notes, *covered.notes]
        method = view.method
        needs_types = method.type_is_scored and self.settings.condition.same_type
        notes += suspicions(self.document, document, needs_types)
        if method.settings.slots != self.settings.slots:
            cause = "only the slots that a role-filler format has are scored"
            notes.append(Note(f"{cause}: {', '.join(method.slots)}", document.name))
        return Pairing(
            document.name, pairs, view, method, notes, covered.lacking, covered.unreadable
        )

    def pair_message(self, message_id: str, answer: Any, forgives_slips: bool = False) -> Pairing:
        response = as_story(message_id, answer, self._layout, forgives_slips)
        view, name = self.view_for(response), message_key(message_id)
        pair = view.pair(name, response.messages[name])
        return Pairing(message_id, [pair], view, view.method, response.notes)

    def view_for(self, response: Document) -> "KeyView":
        """Only the slots that both formats can fill are scored."""
        chosen = [self.settings.slots, self.document.slots, response.slots]
        limited = [slots for slots in chosen if slots is not None]
        slots = frozenset.intersection(*limited) if limited else None
        if slots is not None and not slots:
            raise InputError("its format has none of the slots to score", response.name)
        if slots not in self._views:
            method = Muc4Method(evolve(self.settings, slots=slots), self.referee)
            self._views[slots] = KeyView(self.document, self.history, method)
        return self._views[slots]


class KeyView:
    """A key's nodes, for responses that fill the same slots."""

    def __init__(self, key: Document, history: History, method: Muc4Method) -> None:
        self.method = method
        self.history = history
        self._records = key.records
        self._index = RulingIndex(history)
        premodifiers, slots = method.settings.premodifiers, method.settings.slots
        self._response_maker = NodeMaker(False, premodifiers, slots)
        maker = NodeMaker(True, premodifiers, slots)
        self.messages = {
            name: Muc4Message(content, maker, self._index.by_message.get(name))
            for name, content in key.messages.items()
        }

    def pair(self, name: str, content: Content | None, file: str = "") -> MessagePair:
        """A message that the response lacks has no incident."""
        key = self.messages[name]
        if content:
            sizes.check_work(key.content.filled_slots(), content.filled_slots(), file, content.line)
        response = Muc4Message(content or Content(key.id, 0, Story(key.id)), self._response_maker)
        pins = self._index.pins.get(name, ())
        if pins:
            self._check_pins(pins, key, response)
        pinned = [(pin.key_id, pin.response_id) for pin in pins]
        return MessagePair(key, response, self.method.flat_aligner, pinned)

    def with_rulings(self, pair: MessagePair, rulings: Sequence[Ruling]) -> MessageResult:
        """A message, aligned afresh under other rulings."""
        name = message_key(pair.key.id)
        self.method.referee.take_note_of(rulings)
        known, index = self.messages[name], RulingIndex(History(tuple(rulings)))
        key = Muc4Message(known.content, known.maker, index.by_message.get(name))
        afresh = MessagePair(key, pair.response, pair.flat_aligner, pair.pins)
        return MessageResult(afresh, self.method.aligner, self.method.condition.free_floating)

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
                    raise InputError(cause, self.history.name, pin.line)

    def record_of(self, message_id: str) -> Record | None:
        return self._records.get(message_key(message_id))

    def history_notes(self) -> list[Note]:
        strays = self._index.by_message.keys() - self.messages.keys()
        cause = f"its rulings on {len(strays)} message(s) that the key lacks are not used"
        return [Note(cause, self.history.name)] if strays else []

    @cached_property
    @collector_paused()
    def digests(self) -> dict[str, str]:
        """Of content, so that spelling, layout and order don't change them."""
        key = sorted(
            (name, digest(message.scored_content())) for name, message in self.messages.items()
        )
        digests = {"key": digest(key)}
        if self.history.rulings or self.history.pins:
            rulings = sorted({(rule.question, rule.answer) for rule in self.history.rulings})
            pins = sorted(
                (message_key(pin.message_id), pin.key_id or "", pin.response_id or "")
                for pin in self.history.pins
            )
            digests["history"] = digest((rulings, pins))
        return digests


def suspicions(key: Document, response: Document, needs_types: bool) -> Iterator[Note]:
    if not _has_optional_marks(key) and _has_optional_marks(response):
        cause = "it has optional fills and the key has none; are key and response swapped?"
        yield Note(cause, response.name)
    untyped = [content for content, one in _incidents(response) if TYPE not in one.slots]
    if untyped and needs_types and any(TYPE in one.slots for _, one in _incidents(key)):
        first = untyped[0]
        cause = f"{len(untyped)} incident(s) have no type, so can't align with one that has"
        file = response.file_of(first.message_id)
        yield Note(f"{cause}; the first is in the message at line {first.line}", file)


def _incidents(document: Document) -> Iterator[tuple[Content, Template | Incident]]:
    for content in document.messages.values():
        for incident in content.incidents():
            yield content, incident


def _has_optional_marks(document: Document) -> bool:
    for _, incident in _incidents(document):
        for holder in [incident] if isinstance(incident, Template) else [incident, *incident.parts]:
            if holder.optional or any(f.optional for each in holder.slots.values() for f in each):
                return True
    return False
