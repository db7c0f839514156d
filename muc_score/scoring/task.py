"""A task: everything about a scoring run that depends on what is being extracted."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from muc_score.core.errors import InputError, Note, unknown
from muc_score.core.jobs import collector_paused
from muc_score.core.types import AnyCondition, Schema
from muc_score.engine.fills import FillMatch
from muc_score.engine.matches import Match
from muc_score.engine.message import Aligners, Alignment, Counted, MessageResult
from muc_score.engine.tables import Table
from muc_score.engine.tally import Tally
from muc_score.formats.answers import ParsedFile
from muc_score.scoring.hints import Chance, Hint
from muc_score.scoring.judges import Verdicts

if TYPE_CHECKING:
    from muc_score.scoring.review import NearMiss

# The id of a message that is scored on its own.
ONLY_MESSAGE = "MESSAGE"


class Task(ABC):
    """A key, and how responses are read and scored against it.

    A condition or a response may call for a variant, which shares the key and the ``verdicts``.
    """

    error_classes: ClassVar[Mapping[str, str]]
    counted: ClassVar[tuple[Counted, ...]] = ("nested", "floating", "flat")
    # Gives each match of a message the type of its top-level object, if the task has such types.
    by_type: Callable[[Sequence[Match]], list[tuple[str, Match]]] | None = None

    def __init__(
        self, schema: Schema, key: ParsedFile[Any], condition: AnyCondition, verdicts: Verdicts
    ) -> None:
        self.schema = schema
        self.key = key
        self.condition = condition
        self.verdicts = verdicts
        self._aligners: Aligners | None = None
        self._digests: dict[str, str] = {}
        self._gold_digests: dict[str, str] = {}

    @abstractmethod
    def read(self, source: Any) -> tuple[Self, ParsedFile[Any]]:
        """Return a response, and the variant that fits it: it may have more slots, or fewer."""

    @abstractmethod
    def aligned(self, name: str, response: ParsedFile[Any]) -> MessageResult:
        """Return the message with this ``message_key``. It is empty in a response that lacks it."""

    @abstractmethod
    def losses(self, message: MessageResult) -> Iterable[tuple[FillMatch, str]]:
        """Return each fill that lost credit, and its class of error."""

    @abstractmethod
    def described(self) -> dict[str, str]:
        """Return the settings as the signature gives them."""

    @abstractmethod
    def _make_aligners(self) -> Aligners:
        """Return the nested and flat aligners for this task's schema and condition."""

    @abstractmethod
    def _gold_digest(self, name: str) -> str:
        """Return a digest of one document's gold."""

    @abstractmethod
    def _digested(self) -> dict[str, str]:
        """Return the key's part of the signature. Options and order don't change it."""

    @property
    def gold_digests(self) -> dict[str, str]:
        """A digest of each of the gold's messages. The task's variants share them."""
        if not self._gold_digests:
            self._gold_digests.update(
                {name: self._gold_digest(name) for name in sorted(self.key.ids)}
            )
        return self._gold_digests

    def settled_schema(self) -> tuple[dict[str, Any] | None, str]:
        """Return a schema that leaves nothing to infer from the key, and a digest of what was
        given.
        """
        return None, ""

    @property
    def digests(self) -> dict[str, str]:
        if not self._digests:
            with collector_paused():
                self._digests.update(self._digested())
        return self._digests

    @property
    def aligners(self) -> Aligners:
        """The aligners, which are made when they are first needed."""
        if self._aligners is None:
            self._aligners = self._make_aligners()
        return self._aligners

    @property
    def scored_alignment(self) -> Alignment:
        """The alignment that the overall score counts under this task's condition."""
        return "floating" if self.condition.free_floating else "nested"

    @property
    def slots(self) -> list[str]:
        """The ids of the slots that are scored."""
        return list(self.schema.slots)

    def variant(self) -> Self:
        """Return a copy to change. It shares the gold, but makes its own aligners."""
        variant = copy(self)
        variant._aligners = None
        return variant

    def under(self, condition: Any) -> Self:
        """Return the same task under another condition, which may be given by its name."""
        variant = self.variant()
        variant.condition = self._condition_called(condition)
        return variant

    def _condition_called(self, condition: Any) -> AnyCondition:
        name = str(getattr(condition, "name", condition))
        if name not in self.schema.conditions:
            raise InputError(unknown("condition", name, self.schema.conditions))
        return self.schema.conditions[name]

    def inferences(self) -> list[Note]:
        """Return a note on each thing that was inferred from the gold, with how to override it."""
        return []

    def check_fits_several(self) -> None:  # noqa: B027 (most tasks have nothing to check)
        """Refuse to score several responses with what was made for one."""

    def caveats(self, by_slot: Table) -> Iterable[str]:
        """Return what the overall score's counts show that a reader should know."""
        return ()

    def whereabouts(self, message: MessageResult) -> Mapping[Match, str]:
        """Return the place of each unmatched object that the other side has at another path."""
        return {}

    def near_misses(self, messages: Sequence[MessageResult], overall: Tally) -> list["NearMiss"]:
        """Return the groups that a user might accept, in their order."""
        return []

    def advice(self, messages: Sequence[MessageResult], overall: Tally) -> Iterable[str]:
        """Return sentences on the settings that the losses suggest."""
        return ()

    def hints(self, sample: Sequence[MessageResult]) -> list[Hint]:
        """Return the more generous readings that would add most to the score of some messages."""
        return []

    def chance(self, sample: Sequence[MessageResult]) -> Chance | None:
        """Return what some messages would score with one another's gold, if that is known."""
        return None

    def only_out_of_order(self, message: MessageResult) -> list[str]:
        """Return the paths of the lists that have the right values in the wrong order."""
        return []

    def official(self, flat: Sequence[Match]) -> Table:
        """Return the summary rows of the task's official reports."""
        raise InputError("--official is for MUC-4 only, and this key has a schema of its own")


class Paired(NamedTuple):
    """One message, scored on its own. ``fault`` says why its response counts as empty."""

    task: Task
    message: MessageResult
    fault: str
