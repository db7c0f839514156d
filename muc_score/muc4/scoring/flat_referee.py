"""The verdict on a pair of fills in flat scoring, where the tag counts too."""

from collections.abc import Collection

from muc_score.core.nodes import Fill, Fills
from muc_score.core.types import Slot
from muc_score.core.verdicts import DIFFERENT, EQUAL, Grade, Verdict
from muc_score.muc4.scoring.nodes import Muc4Node, names_of
from muc_score.muc4.scoring.referee import RULED, Muc4Referee
from muc_score.muc4.scoring.rulings import grade_for_fill, names, rulings_on
from muc_score.muc4.templates.slots import DESCRIPTION, NAME, SLOTS

_CORRECT, _PARTIAL = Grade.CORRECT, Grade.PARTIAL
_WRONG_TAG = Verdict(Grade.INCORRECT, "wrong-tag")
_EXCUSED_TAG = Verdict(_PARTIAL, "right-value-wrong-tag", judged=True)


class FlatReferee(Muc4Referee):
    """Grades a fill together with its tag.

    A judge's ``lenient_tags`` are the slots, by kind or id, where a wrong tag leaves half.
    """

    def __init__(self, objects: Muc4Referee) -> None:
        super().__init__(objects.verdicts, objects.premodifiers)
        # Both alignments meet the same pairs of values.
        self._known = objects._known
        self._ceilings = objects._ceilings
        self.ruled_values = objects.ruled_values
        self._lenient_tags: Collection[str] = getattr(self.judge, "lenient_tags", ())

    def verdict(self, slot: str, key: Fill, response: Fill, node: Muc4Node) -> Verdict:
        """Return the verdict on two fills, from their values, their tags and any ruling."""
        same_tags = key.tag_forms == response.tag_forms
        if same_tags and key.forms == response.forms:
            return EQUAL
        literal, judged = self.values(slot, key.forms, response.forms)
        rulings = rulings_on(node.rulings, slot, response) if slot in node.rulings else None
        verdict = literal if rulings else judged
        if verdict.grade and not same_tags:
            tag = self._tag(SLOTS[slot], key, response, node, ask_judge=not rulings)
            verdict = self._with_tag(SLOTS[slot], verdict, tag)
        if rulings and verdict.grade != _CORRECT:
            return RULED[grade_for_fill(rulings, key)]
        if slot == DESCRIPTION and verdict is DIFFERENT and key.tag_forms:
            return self._apart_from_name(key, response, key.tag_forms)
        return verdict

    def spare_copies(
        self, slot: str, keys: Fills, responses: Fills, node: Muc4Node
    ) -> list[tuple[int, set[int]]]:
        """Return each further time that a response fill may count, with the key fills it may count
        for.

        An ``all-of`` ruling lets a response fill count once for each key fill that it covers.
        """
        if slot not in node.rulings:
            return []
        copies = []
        for column, fill in enumerate(responses):
            spreads = [
                ruling for ruling in rulings_on(node.rulings, slot, fill) if len(ruling.keys) > 1
            ]
            if spreads:
                covered = {
                    row
                    for row, key in enumerate(keys)
                    if any(names(spread, key) for spread in spreads)
                }
                copies += [(column, covered)] * (max(len(spread.keys) for spread in spreads) - 1)
        return copies

    def _tag(
        self, slot: Slot, key: Fill, response: Fill, node: Muc4Node, ask_judge: bool
    ) -> Verdict:
        if not key.tag_forms or not response.tag_forms:
            return DIFFERENT
        referred = slot.refers_to[0] if slot.refers_to else NAME
        if len(slot.refers_to) > 1 and key.tag_forms[0] not in names_of(node):
            referred = DESCRIPTION
        return self._ruled_value(referred, key.tag_forms, response.tag_forms, node, ask_judge)

    def _with_tag(self, slot: Slot, value: Verdict, tag: Verdict) -> Verdict:
        """Return the verdict on a whole fill, from those on its value and on its tag."""
        if tag.grade == _CORRECT:
            relies_on_tag = tag.judged and not value.judged
            return Verdict(value.grade, f"tag:{tag.rule}", True) if relies_on_tag else value
        if slot.kind == "set":
            rule = "partial-tag" if tag.grade else "wrong-tag"
            return Verdict(_PARTIAL, rule, value.judged)
        if tag.grade:
            return Verdict(_PARTIAL, "partial-tag", value.judged or tag.judged)
        is_lenient = slot.kind in self._lenient_tags or slot.id in self._lenient_tags
        return (
            _EXCUSED_TAG if is_lenient and (value.grade == _CORRECT or value.judged) else _WRONG_TAG
        )
