"""The alignments of one message."""

from collections.abc import Sequence
from functools import cached_property

from attrs import evolve

from muc_score.engine.alignment import Aligner, missing, spurious
from muc_score.engine.matches import Match, tally_fills, with_parts
from muc_score.engine.tally import Tally
from muc_score.errors import InputError
from muc_score.muc4.scoring.nodes import Message, Unit
from muc_score.muc4.scoring.rulings import RulingIndex
from muc_score.muc4.templates.history import History, Pin, Ruling
from muc_score.muc4.templates.slots import PART_KINDS
from muc_score.muc4.templates.template import message_key


class MessagePair:
    """Both sides of a message, and their flat alignment, which no condition changes."""

    def __init__(
        self, key: Message, response: Message, pins: Sequence[Pin], flat_aligner: Aligner
    ) -> None:
        self.key = key
        self.response = response
        self.pins = pins
        self.flat_aligner = flat_aligner

    @cached_property
    def templates(self) -> list[Match]:
        return _align(self.flat_aligner, self.key.templates, self.response.templates, self.pins)

    def check_pins(self, history_name: str) -> None:
        """Refuse pins that were made for another key or response."""
        for side, message in (("key", self.key), ("response", self.response)):
            unpinned = [unit.template_id for unit in message.templates]
            for pin in self.pins:
                name = pin.key_id if side == "key" else pin.response_id
                if name in unpinned:
                    unpinned.remove(name)
                elif name not in (None, "*"):
                    cause = f":MAP pins {side} template {name} of {message.id}"
                    raise InputError(
                        f"{cause}, which is absent or pinned already", history_name, pin.line
                    )


class MessageResult:
    """One message under one condition. Each alignment is made when it is first read."""

    def __init__(self, pair: MessagePair, aligner: Aligner) -> None:
        self.id = pair.key.id
        self.pair = pair
        self.aligner = aligner

    def align(self, *alignments: str) -> None:
        """Make some alignments now, such as ``"scored"``, so that a caller can show progress."""
        for alignment in alignments:
            getattr(self, alignment)

    def with_rulings(self, rulings: Sequence[Ruling]) -> "MessageResult":
        """The same message, aligned afresh under other rulings."""
        pair = self.pair
        index = RulingIndex(History(tuple(rulings)))
        key = Message(pair.key.content, pair.key.side, index.by_message.get(message_key(self.id)))
        return MessageResult(
            MessagePair(key, pair.response, pair.pins, pair.flat_aligner), self.aligner
        )

    @property
    def templates(self) -> list[Match]:
        """The flat alignment."""
        return self.pair.templates

    @cached_property
    def incidents(self) -> list[Match]:
        """The incidents, each with its objects aligned inside it."""
        pair = self.pair
        return _align(self.aligner, pair.key.incidents, pair.response.incidents, pair.pins)

    @cached_property
    def nested(self) -> list[Match]:
        """Every incident and object of the nested alignment."""
        return list(with_parts(self.incidents))

    @cached_property
    def floating(self) -> list[Match]:
        """The same incidents, and the objects aligned anywhere in the message."""
        incidents = self.incidents
        keys = [match for match in incidents if match.key]
        if not keys or not self.pair.response.incidents or len(incidents) == 1:
            # No object has anywhere else to go.
            return self.nested
        matches = [match._replace(parts=()) for match in incidents]
        made = {(match.key, match.response): match for match in self.nested}
        for kind in PART_KINDS:
            wanted = [
                part if match.counts else evolve(part, optional=True)
                for match in keys
                if match.key
                for part in match.key.parts.get(kind, ())
            ]
            given = [
                part for unit in self.pair.response.incidents for part in unit.parts.get(kind, ())
            ]
            matches += self.aligner.objects(wanted, given, made)
        return matches

    @property
    def scored(self) -> list[Match]:
        """The incidents and objects that the overall score counts."""
        return self.floating if self.aligner.gate.condition.free_floating else self.nested

    @property
    def overall(self) -> Tally:
        """The message's share of the overall COR, PAR, INC, SPU and MIS."""
        return tally_fills(fill for match in self.scored for fill in match.fills)

    @property
    def story(self) -> Tally:
        """Whether the response is right that the message has an incident at all."""
        return tally_story(self.pair.key.incidents, bool(self.pair.response.incidents))


_RIGHT, _SPURIOUS, _MISSED, _NEITHER = Tally(cor=1), Tally(spu=1), Tally(mis=1), Tally(non=1)


def tally_story(key_incidents: Sequence[Unit], reported: bool) -> Tally:
    """A message with only optional incidents is right either way."""
    if reported:
        return _RIGHT if key_incidents else _SPURIOUS
    return _NEITHER if all(incident.optional for incident in key_incidents) else _MISSED


def _align(
    aligner: Aligner, keys: list[Unit], responses: list[Unit], pins: Sequence[Pin]
) -> list[Match]:
    keys, responses = list(keys), list(responses)
    pinned = []
    for pin in pins:
        key, response = _take(keys, pin.key_id), _take(responses, pin.response_id)
        if key and response:
            pinned.append(aligner.match(key, response))
        elif key:
            pinned.append(missing(key))
        elif response:
            pinned.append(spurious(response))
    return pinned + aligner.incidents(keys, responses)


def _take(units: list[Unit], template_id: str | None) -> Unit | None:
    for position, unit in enumerate(units):
        if unit.template_id == template_id:
            return units.pop(position)
    return None
