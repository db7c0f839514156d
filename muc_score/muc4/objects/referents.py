"""The things that a template's IDs name, and finding the one that a tag means."""

from collections.abc import Iterable

from attrs import Factory, define

from muc_score.muc4.templates.slots import DESCRIPTION, NAME
from muc_score.muc4.templates.words import content_words, without_premodifiers
from muc_score.schema.node import Fill, Forms


@define(eq=False)
class Referent:
    """A thing, and the fills about it in file order. Without an ID, ``slot`` is empty."""

    slot: str
    forms: Forms
    fills: dict[str, list[Fill]] = Factory(dict)

    def add(self, slot: str, fill: Fill) -> None:
        self.fills.setdefault(slot, []).append(fill)

    @property
    def times_listed(self) -> int:
        return len(self.fills.get(self.slot, ()))

    @property
    def descriptions(self) -> list[str]:
        described = self.fills.get(DESCRIPTION, ()) if self.slot == NAME else ()
        return [form for fill in described for form in fill.forms]

    def __str__(self) -> str:
        return f'"{self.fills[self.slot][0].values[0]}"' if self.slot else "an object without an ID"


def nearest_referent(
    tag: Forms, candidates: list[Referent], premodifiers: frozenset[str]
) -> tuple[Referent, str] | None:
    """Find what an inexact tag means, and by what evidence. Never guess between two."""

    def stripped(forms: Iterable[str]) -> set[str]:
        return {without_premodifiers(form, premodifiers) for form in forms}

    def words(forms: Iterable[str]) -> set[str]:
        return {word for form in forms for word in content_words(form, premodifiers)}

    tag_phrases, tag_words = stripped(tag), words(tag)
    for evidence, fits in (
        ("a shared alternative", lambda candidate: tag_phrases & stripped(candidate.forms)),
        ("its description", lambda candidate: tag_phrases & stripped(candidate.descriptions)),
        ("a shared word", lambda candidate: tag_words & words(candidate.forms)),
    ):
        fitting = list(filter(fits, candidates))
        if len(fitting) == 1:
            return fitting[0], evidence
    return None
