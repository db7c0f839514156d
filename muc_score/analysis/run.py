"""A scoring run, as the layers below the API see it."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from attrs import Factory, frozen

from muc_score.analysis.method import Method
from muc_score.engine.message import MessagePair, MessageResult
from muc_score.engine.tables import Table
from muc_score.engine.tally import Tally
from muc_score.errors import Note
from muc_score.formats.json_file import Record


class Key(Protocol):
    """An answer key that is ready to be paired with responses."""

    @property
    def messages(self) -> Mapping[str, object]: ...

    @property
    def digests(self) -> dict[str, str]:
        """Its part of the signature."""

    def record_of(self, message_id: str) -> Record | None:
        """The message as its file has it, if that is JSON."""


@frozen
class Pairing:
    """A response that has been read, with each of its messages beside the key's.

    ``missing`` has the ``message_key`` of each message that it lacks, and ``unreadable`` the ids of
    the answers that could not be read. ``texts`` are the messages themselves, by id.
    """

    name: str
    pairs: Sequence[MessagePair]
    key: Key
    method: Method
    notes: Sequence[Note] = ()
    missing: frozenset[str] = frozenset()
    unreadable: Sequence[str] = ()
    texts: Mapping[str, str] = Factory(dict)


class Run(Protocol):
    """What analysis and the reports read of a ``Result``."""

    name: str
    method: Method
    messages: list[MessageResult]
    notes: tuple[Note, ...]
    missing_messages: int
    unreadable_messages: tuple[str, ...]

    @property
    def overall(self) -> Tally: ...

    @property
    def depends_on(self) -> dict[str, str]: ...

    @property
    def signature(self) -> str: ...

    def absence(self, message: MessageResult) -> str | None: ...

    def table(self, name: str) -> Table: ...

    def message(self, message_id: str) -> MessageResult: ...
