"""Stories, incidents and the objects inside them."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any, ClassVar, Self

from attrs import field, frozen

from muc_score.core.nodes import Fill, Fills
from muc_score.formats.python_data import as_data
from muc_score.muc4.templates import slots
from muc_score.muc4.templates.template import Slots
from muc_score.muc4.templates.values import make_fill


@cache
def _converter(slot: str) -> Callable[[Any], Fills]:
    """Return a function that turns whatever a constructor is given for a slot into fills."""

    def as_fills(given: Any) -> Fills:
        if type(given) is tuple and (not given or type(given[0]) is Fill):
            return given
        several = given if isinstance(given, list | tuple) else [given]
        fills = (
            piece if isinstance(piece, Fill) else make_fill(slot, [str(as_data(piece))])
            for piece in several
            if piece is not None
        )
        return tuple(fill for fill in fills if fill.values)

    return as_fills


def _slot(slot: str) -> Any:
    return field(default=(), converter=_converter(slot))


class FilledObject:
    """An object with slots.

    Each slot is a tuple of fills. The constructors also take a bare value, or a list of them.
    """

    __slots__ = ()
    kind: ClassVar[str]
    optional: bool

    @classmethod
    def from_slots(cls, fills: Slots, **others: Any) -> Self:
        return cls(**{slots.SLOTS[slot].field: given for slot, given in fills.items()}, **others)

    @property
    def slots(self) -> dict[str, Fills]:
        """The object's own fills by slot id, without blank slots."""
        return {
            slot.id: fills
            for slot in slots.SLOTS_OF[self.kind]
            if (fills := getattr(self, slot.field))
        }


class Part(FilledObject):
    """An object inside an incident."""

    __slots__ = ()

    @classmethod
    def implied_by(cls, fills: Slots, optional: bool = False) -> Self:
        """Build the object. It is optional when its IDs are or, without any, all its fills."""
        deciding = [slot for slot in slots.ID_SLOTS[cls.kind] if slot in fills] or fills
        implied = all(fill.optional for slot in deciding for fill in fills[slot])
        return cls.from_slots(fills, optional=optional or implied)


@frozen(kw_only=True)
class Instrument(Part):
    """A weapon or other means of an incident.

    Example:
        >>> list(muc_score.Instrument(name="car bomb").slots)
        ['inc-instr-id']
    """

    kind: ClassVar[str] = slots.INSTRUMENT
    name: Fills = _slot(slots.INSTRUMENT_ID)
    type: Fills = _slot("inc-instr-type")
    optional: bool = False


@frozen(kw_only=True)
class Perpetrator(Part):
    """An individual or an organization that is held responsible.

    Example:
        >>> list(muc_score.Perpetrator(organization="Red Front").slots)
        ['perp-org-id']
    """

    kind: ClassVar[str] = slots.PERPETRATOR
    individual: Fills = _slot(slots.INDIVIDUAL)
    organization: Fills = _slot(slots.ORGANIZATION)
    confidence: Fills = _slot(slots.CONFIDENCE)
    optional: bool = False


class Target(Part):
    """What an incident was aimed at: a ``PhysicalTarget`` or a ``HumanTarget``.

    Example:
        >>> isinstance(muc_score.HumanTarget(name="Ana Ruiz"), muc_score.Target)
        True
    """

    __slots__ = ()


@frozen(kw_only=True)
class PhysicalTarget(Target):
    """A building, vehicle or other thing that was attacked.

    Example:
        >>> list(muc_score.PhysicalTarget(name="coffee mill", number=1).slots)
        ['phys-tgt-id', 'phys-tgt-num']
    """

    kind: ClassVar[str] = slots.PHYSICAL_TARGET
    name: Fills = _slot(slots.TARGET_ID)
    type: Fills = _slot("phys-tgt-type")
    number: Fills = _slot("phys-tgt-num")
    nation: Fills = _slot("phys-tgt-nation")
    effect: Fills = _slot("phys-tgt-effect")
    optional: bool = False


@frozen(kw_only=True)
class HumanTarget(Target):
    """A person or group that was attacked.

    Example:
        >>> list(muc_score.HumanTarget(name="Ana Ruiz", effect="INJURY").slots)
        ['hum-tgt-name', 'hum-tgt-effect']
    """

    kind: ClassVar[str] = slots.HUMAN_TARGET
    name: Fills = _slot(slots.NAME)
    description: Fills = _slot(slots.DESCRIPTION)
    type: Fills = _slot("hum-tgt-type")
    number: Fills = _slot("hum-tgt-num")
    nation: Fills = _slot("hum-tgt-nation")
    effect: Fills = _slot("hum-tgt-effect")
    optional: bool = False


PART_CLASSES: dict[str, type[Part]] = {
    cls.kind: cls for cls in (Instrument, Perpetrator, PhysicalTarget, HumanTarget)
}
# The attribute of an incident that holds each kind of object.
PART_FIELDS = {kind: f"{kind}s" for kind in slots.PART_KINDS}


def _as_tuple(items: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(items)


@frozen(kw_only=True)
class Incident(FilledObject):
    """One event. Its ``id`` is that of its template, by which rulings and pins find it.

    Example:
        >>> victim = muc_score.HumanTarget(name="Ana Ruiz")
        >>> muc_score.Incident(type="KIDNAPPING", human_targets=[victim]).parts == (victim,)
        True
    """

    kind: ClassVar[str] = slots.INCIDENT
    id: str = ""
    date: Fills = _slot("inc-date")
    location: Fills = _slot("inc-loc")
    type: Fills = _slot(slots.TYPE)
    stage: Fills = _slot("inc-stage")
    category: Fills = _slot("perp-inc-cat")
    physical_total: Fills = _slot("phys-tgt-total-num")
    human_total: Fills = _slot("hum-tgt-total-num")
    instruments: tuple[Instrument, ...] = field(default=(), converter=_as_tuple)
    perpetrators: tuple[Perpetrator, ...] = field(default=(), converter=_as_tuple)
    physical_targets: tuple[PhysicalTarget, ...] = field(default=(), converter=_as_tuple)
    human_targets: tuple[HumanTarget, ...] = field(default=(), converter=_as_tuple)
    optional: bool = False

    @property
    def parts(self) -> tuple[Part, ...]:
        """All the objects inside the incident."""
        return *self.instruments, *self.perpetrators, *self.physical_targets, *self.human_targets


@frozen
class Repair:
    """One thing that the converter had to decide, and the line that made it necessary.

    Example:
        >>> stories = muc_score.convert("examples/response.txt")
        >>> [repair.kind for story in stories for repair in story.repairs][:1]
        ['filling-rule']
    """

    kind: str
    message_id: str
    line: int
    action: str


@frozen
class Story:
    """The incidents that one message reports. There may be none.

    Example:
        >>> muc_score.Story("M-1").incidents
        ()
    """

    message_id: str
    incidents: tuple[Incident, ...] = field(default=(), converter=_as_tuple)
    repairs: tuple[Repair, ...] = field(default=(), eq=False)
    line: int = field(default=0, eq=False, repr=False)

    def numbered(self) -> Iterator[tuple[str, Incident]]:
        """Yield each incident with its id or, if it has none, its position."""
        for position, incident in enumerate(self.incidents, start=1):
            yield incident.id or str(position), incident
