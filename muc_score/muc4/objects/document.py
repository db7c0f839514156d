"""A key or response, as read from a file of any format."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from attrs import field, frozen

from muc_score.core.errors import InputError, Note
from muc_score.core.jobs import collector_paused
from muc_score.formats.answers import ParsedFile, Unreadable
from muc_score.formats.json_file import Record
from muc_score.muc4.objects.convert import convert_message, flatten_story
from muc_score.muc4.objects.model import Incident, Story
from muc_score.muc4.templates.template import NO_INCIDENT, Slots, Template, message_key
from muc_score.muc4.templates.vocabularies import PREMODIFIERS
from muc_score.muc4.templates.words import form_of


@frozen
class Content:
    """What a document says about one message, which it can give in either shape."""

    message_id: str
    line: int
    written: Story | list[Template]

    def story(self, premodifiers: frozenset[str] = PREMODIFIERS) -> Story:
        if isinstance(self.written, Story):
            return self.written
        return convert_message(self.written, premodifiers)

    def templates(self) -> list[Template]:
        return flatten_story(self.written) if isinstance(self.written, Story) else self.written

    def incidents(self) -> Sequence[Template | Incident]:
        """The message's templates or incidents as they were written, which takes no conversion."""
        if isinstance(self.written, Story):
            return self.written.incidents
        return [template for template in self.written if template.is_incident]

    def filled_slots(self) -> list[Slots]:
        """Return the fills of each template, or of each incident and object."""
        if isinstance(self.written, Story):
            return [
                member.slots
                for incident in self.written.incidents
                for member in (incident, *incident.parts)
            ]
        return [template.slots for template in self.written]

    def emptied(self) -> Template | Story:
        """Return the same message with no incident."""
        if isinstance(self.written, Story):
            return Story(self.message_id)
        return Template(self.message_id, NO_INCIDENT)


@frozen(slots=False, repr=False)
class Document:
    """What ``read`` returns: the templates of a flat file, or the stories of any other.

    Iterating gives those items. ``notes`` say what was odd about the file. ``slots`` are the only
    slots that its format can fill, or None if it can fill all. ``format`` is ``flat``,
    ``json``, ``jsonl``, ``xml`` or ``roles``. ``records`` say where the messages of JSON or of
    several files stand, and ``has_other_side`` that the file holds both gold and predictions.
    The ``unreadable`` answers are among the items, with no incident.

    Example:
        >>> document = muc_score.read("examples/key.txt")
        >>> document.format, document.items[0].message_id
        ('flat', 'DEMO-0001')
    """

    items: tuple[Template | Story, ...]
    name: str = field(default="", eq=False)
    notes: tuple[Note, ...] = field(default=(), eq=False)
    slots: frozenset[str] | None = None
    format: str = field(default="", eq=False)
    records: Mapping[str, Record] = field(factory=dict, eq=False, repr=False)
    has_other_side: bool = field(default=False, eq=False, repr=False)
    unreadable: tuple[Unreadable, ...] = field(default=(), eq=False, repr=False)

    @cached_property
    def messages(self) -> dict[str, Content]:
        """The messages by ``message_key``.

        The templates of one may stand anywhere in a flat file.
        """
        messages: dict[str, Content] = {}
        for item in self.items:
            name = message_key(item.message_id)
            if name not in messages:
                written = item if isinstance(item, Story) else [item]
                messages[name] = Content(item.message_id, item.line, written)
            elif isinstance(item, Template) and isinstance(earlier := messages[name].written, list):
                earlier.append(item)
            else:
                raise InputError(
                    f"repeated message id {item.message_id}", self.file_of(name), item.line
                )
        return messages

    def file_of(self, message_id: str) -> str:
        record = self.records.get(message_key(message_id))
        return record.file if record else self.name

    def parsed_file(self) -> ParsedFile[Content]:
        parsed = ParsedFile(
            self.name, self.messages, notes=[*self.notes], unreadable=[*self.unreadable]
        )
        for name, content in self.messages.items():
            parsed.ids[name] = content.message_id
            parsed.records[name] = self.records.get(name) or Record(None, self.name, content.line)
        return parsed

    def __repr__(self) -> str:
        return f"<Document {self.name or 'in memory'}: {len(self.messages)} message(s)>"

    def __iter__(self) -> Iterator[Template | Story]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)


def joined(documents: list[Document], name: str) -> Document:
    """Return one document from several that have no message in common."""
    first = documents[0]
    records: dict[str, Record] = {}
    for document in documents:
        if document.slots != first.slots:
            cause = f"its format has other slots than that of {first.name}, so they can't be joined"
            raise InputError(cause, document.name)
        parsed = document.parsed_file()
        for key, record in parsed.records.items():
            if key in records:
                raise record.error(f"{parsed.ids[key]} is in another file too: {records[key].file}")
            records[key] = record
    return Document(
        tuple(item for document in documents for item in document),
        name,
        tuple(note for document in documents for note in document.notes),
        first.slots,
        first.format if all(document.format == first.format for document in documents) else "",
        records,
        any(document.has_other_side for document in documents),
        tuple(unreadable for document in documents for unreadable in document.unreadable),
    )


@collector_paused()
def stories_of(document: Document, premodifiers: Iterable[str] = PREMODIFIERS) -> list[Story]:
    """Return one story a message. Stories pass through unchanged."""
    words = frozenset(map(form_of, premodifiers))
    return [content.story(words) for content in document.messages.values()]


def flatten(stories: Iterable[Story]) -> list[Template]:
    """Turn stories into flat templates, with tags in place of the nesting.

    A required fill of an optional object becomes optional, which is all that a flat file can say.

    Example:
        >>> story = muc_score.Story("M-1", [muc_score.Incident(type="ARSON")])
        >>> list(muc_score.flatten([story])[0].slots)
        ['inc-type']
    """
    return [template for story in stories for template in flatten_story(story)]
