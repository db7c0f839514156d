"""A key or response, as read from a file of any format."""

from collections.abc import Iterable, Iterator, Mapping

from attrs import field, frozen

from muc_score.collector import collector_paused
from muc_score.errors import InputError
from muc_score.muc4.objects.convert import by_message, convert_message
from muc_score.muc4.objects.flatten import flatten_story
from muc_score.muc4.objects.model import Story
from muc_score.muc4.templates.template import Template, message_key
from muc_score.muc4.templates.vocabularies import PREMODIFIERS
from muc_score.muc4.templates.words import form_of


@frozen
class Document:
    """What ``read`` returns: the templates of a flat file, or the stories of any other.

    Iterating gives those items. ``notes`` say what was odd about the file. ``slots`` are the only
    slots that its format can fill, or None if it can fill all. ``format`` is ``flat``,
    ``json``, ``jsonl``, ``xml`` or ``roles``. ``files`` says where each message of a joined
    document came from, and ``has_other_side`` that the file holds both gold and predictions.
    """

    items: tuple[Template | Story, ...]
    name: str = field(default="", eq=False)
    notes: tuple[str, ...] = field(default=(), eq=False)
    slots: frozenset[str] | None = None
    format: str = field(default="", eq=False)
    files: Mapping[str, str] = field(factory=dict, eq=False, repr=False)
    has_other_side: bool = field(default=False, eq=False, repr=False)

    def file_of(self, message_id: str) -> str:
        return self.files.get(message_key(message_id), self.name)

    def __iter__(self) -> Iterator[Template | Story]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)


def joined(documents: list[Document], name: str) -> Document:
    """One document from several that have no message in common."""
    first = documents[0]
    files: dict[str, str] = {}
    for document in documents:
        if document.slots != first.slots:
            cause = f"its format has other slots than that of {first.name}, so they can't be joined"
            raise InputError(cause, document.name)
        own = {message_key(item.message_id): document.file_of(item.message_id) for item in document}
        for item in document:
            if other := files.get(message_key(item.message_id)):
                cause = f"{item.message_id} is in another file too: {other}"
                raise InputError(cause, document.file_of(item.message_id), item.line)
        files |= own
    return Document(
        tuple(item for document in documents for item in document),
        name,
        tuple(note for document in documents for note in document.notes),
        first.slots,
        first.format if all(document.format == first.format for document in documents) else "",
        files,
        any(document.has_other_side for document in documents),
    )


@collector_paused()
def stories_of(
    templates: Iterable[Template | Story], premodifiers: Iterable[str] = PREMODIFIERS
) -> list[Story]:
    """One story a message. Stories pass through unchanged."""
    items = list(templates)
    words = frozenset(map(form_of, premodifiers))
    flat = by_message(item for item in items if isinstance(item, Template))
    stories = [item for item in items if isinstance(item, Story)]
    return stories + [convert_message(message, words) for message in flat.values()]


def flatten(stories: Iterable[Story]) -> list[Template]:
    """Turn stories into flat templates, with tags in place of the nesting.

    A required fill of an optional object becomes optional, which is all that a flat file can say.
    """
    return [template for story in stories for template in flatten_story(story)]
