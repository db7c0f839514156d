"""A fill: one answer in a slot."""

from msgspec import Struct

# Values as they are compared: in the normal form of their kind.
Forms = tuple[str, ...]


class Fill(Struct, frozen=True, gc=False):
    """One answer in a slot, such as a name, a price or a date.

    A key may accept several ``values`` for it, and may make it ``optional``: free to leave out.
    ``tags`` are the alternatives of its cross-reference, in a format that has those. ``forms`` and
    ``tag_forms`` are the values and tags as they are compared. A null tag has no form, and a fill
    without values is a blank that only holds a position.
    """

    values: tuple[str, ...]
    forms: Forms
    tags: tuple[str, ...] = ()
    tag_forms: Forms = ()
    optional: bool = False
    line: int = 0

    @property
    def text(self) -> str:
        """Its alternatives, as a reader sees them."""
        return " / ".join(self.values)

    def untagged(self) -> "Fill":
        if not self.tags:
            return self
        return Fill(self.values, self.forms, (), (), self.optional, self.line)

    def _content(self) -> tuple[object, ...]:
        """Where a fill stood in its file is no part of what it says."""
        return self.values, self.forms, self.tags, self.tag_forms, self.optional

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Fill) and self._content() == other._content()

    def __hash__(self) -> int:
        return hash(self._content())

    def __repr__(self) -> str:
        return f"Fill(values={self.values!r}, tags={self.tags!r}, optional={self.optional})"

    def __str__(self) -> str:
        return ("? " if self.optional else "") + (self.text or "-")


Fills = tuple[Fill, ...]
