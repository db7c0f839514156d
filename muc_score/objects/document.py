"""A key or response, as read from a file of any format."""

from collections.abc import Iterable, Iterator

from attrs import field, frozen

from muc_score.collector import collector_paused
from muc_score.objects.convert import by_message, convert_message
from muc_score.objects.flatten import flatten_story
from muc_score.objects.model import Story
from muc_score.templates.template import Template
from muc_score.templates.vocabularies import PREMODIFIERS
from muc_score.templates.words import form_of


@frozen
class Document:
    """What ``read`` returns: the templates of a flat file, or the stories of any other.

    Iterating gives those items. ``notes`` say what was odd about the file. ``slots`` are the only
    slots that its format can fill, or None if it can fill all. ``format`` is ``flat``,
    ``json``, ``jsonl``, ``xml`` or ``roles``.
    """

    items: tuple[Template | Story, ...]
    name: str = field(default="", eq=False)
    notes: tuple[str, ...] = field(default=(), eq=False)
    slots: frozenset[str] | None = None
    format: str = field(default="", eq=False)

    def __iter__(self) -> Iterator[Template | Story]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)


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
