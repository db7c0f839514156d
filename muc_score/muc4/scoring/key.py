"""A key that is prepared once, and the pairing of its messages with a response's."""

from functools import cached_property

from muc_score.collector import collector_paused
from muc_score.engine.alignment import Aligner
from muc_score.engine.message import MessagePair
from muc_score.engine.signature import digest
from muc_score.errors import InputError, located
from muc_score.muc4.objects.convert import by_message
from muc_score.muc4.objects.document import Document
from muc_score.muc4.objects.model import Story
from muc_score.muc4.scoring.gates import TemplateGate
from muc_score.muc4.scoring.nodes import Message, Side
from muc_score.muc4.scoring.referee import Referee
from muc_score.muc4.scoring.rulings import RulingIndex
from muc_score.muc4.templates.history import History
from muc_score.muc4.templates.slots import TYPE
from muc_score.muc4.templates.template import Template, message_key

Content = Story | list[Template]


def contents(document: Document) -> dict[str, Content]:
    """The messages of a document, by ``message_key``."""
    flat = by_message(item for item in document if isinstance(item, Template))
    messages: dict[str, Content] = dict(flat)
    for story in document:
        if isinstance(story, Story):
            name = message_key(story.message_id)
            if name in messages:
                cause = f"repeated message id {story.message_id}"
                raise InputError(cause, document.name, story.line)
            messages[name] = story
    return messages


class PreparedKey:
    """A key and a history, ready for any number of responses that fill the same slots."""

    def __init__(
        self, key: Document, history: History, referee: Referee, slots: frozenset[str] | None
    ) -> None:
        self.referee = referee
        self.type_is_scored = slots is None or TYPE in slots
        self.history = history
        self._index = RulingIndex(history)
        self._flat_aligner = Aligner(TemplateGate(referee, self.type_is_scored))
        self._response_side = Side(False, referee.premodifiers, slots)
        side = Side(True, referee.premodifiers, slots)
        self.messages = {
            name: Message(content, side, self._index.by_message.get(name))
            for name, content in contents(key).items()
        }

    def response(self, content: Content) -> Message:
        return Message(content, self._response_side)

    def pair(self, name: str, response: Message | None) -> MessagePair:
        """A message that the response lacks has no incident."""
        key = self.messages[name]
        pins = self._index.pins.get(name, ())
        pair = MessagePair(key, response or self.response(Story(key.id)), pins, self._flat_aligner)
        if pins:
            pair.check_pins(self.history.name)
        return pair

    def history_notes(self) -> list[str]:
        strays = self._index.by_message.keys() - self.messages.keys()
        cause = f"its rulings on {len(strays)} message(s) that the key lacks are not used"
        return [located(cause, self.history.name)] if strays else []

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
