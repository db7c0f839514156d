"""Which texts are relevant, and how decisions about them are scored."""

import os
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from muc_score.core.errors import InputError, some_messages
from muc_score.engine.tally import Tally
from muc_score.formats.answers import Options
from muc_score.formats.files import PathLike
from muc_score.muc4.formats.reading import as_document
from muc_score.muc4.objects.document import Document, stories_of
from muc_score.muc4.objects.model import Story
from muc_score.muc4.templates.template import message_key

KeySource = PathLike | Document | Iterable[PathLike | Document]
Flags = NDArray[np.bool_]


class Labels(NamedTuple):
    """For each text, whether its key has a template, and whether it has a required one.

    A text with only optional templates is relevant in training, and right either way in scoring.
    """

    relevant: Flags
    required: Flags

    def among(self, texts: Flags) -> "Labels":
        return Labels(self.relevant[texts], self.required[texts])

    def counts(self, decisions: Flags) -> NDArray[np.int64]:
        """Return COR, SPU, MIS and NON, for a row of decisions or each of many."""
        accepted, rejected = decisions, ~decisions
        outcomes = (
            accepted & self.relevant,
            accepted & ~self.relevant,
            rejected & self.required,
            rejected & ~self.required,
        )
        return np.stack([outcome.sum(axis=-1) for outcome in outcomes], axis=-1)

    def tally(self, decisions: Flags) -> Tally:
        cor, spu, mis, non = self.counts(decisions).tolist()
        return Tally(cor=cor, spu=spu, mis=mis, non=non)


def read_labels(keys: KeySource, ids: Iterable[str]) -> Labels:
    """Return the label of each text, from the keys. A text without a key is an error."""
    stories: dict[str, Story] = {}
    for source in [keys] if isinstance(keys, str | os.PathLike | Document) else keys:
        document = as_document(source, Options("key"))
        for story in stories_of(document):
            if stories.setdefault(message_key(story.message_id), story) != story:
                cause = f"{story.message_id} is in an earlier key too, with other templates"
                raise InputError(cause, document.file_of(story.message_id), story.line)
    ids = list(ids)
    if lacking := [name for name in ids if message_key(name) not in stories]:
        raise InputError(f"texts without keys: {some_messages(lacking)}; add theirs with --keys")
    incidents = [stories[message_key(name)].incidents for name in ids]
    required = [any(not incident.optional for incident in of_text) for of_text in incidents]
    return Labels(np.array(list(map(bool, incidents)), bool), np.array(required, bool))
