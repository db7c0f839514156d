"""The verdict on a pair of fills: literal comparison, the judge, tags and rulings together."""

from collections.abc import Collection
from operator import itemgetter

from muc_score.engine.judge import DIFFERENT, EQUAL, Judge, Verdict, compare_literally
from muc_score.muc4.scoring.nodes import Unit
from muc_score.muc4.scoring.rulings import grade_for_fill, grade_for_value, rulings_on
from muc_score.muc4.templates.history import Grade
from muc_score.muc4.templates.slots import DESCRIPTION, HUMAN_TARGET, NAME, SLOTS, Slot
from muc_score.muc4.templates.values import Fill, Forms
from muc_score.muc4.templates.words import CACHE_SIZE

RULED = {grade: Verdict(grade, "ruling", judged=True) for grade in Grade}

_CORRECT, _PARTIAL = Grade.CORRECT, Grade.PARTIAL
_WRONG_TAG = Verdict(Grade.INCORRECT, "wrong-tag")
_EXCUSED_TAG = Verdict(_PARTIAL, "right-value-wrong-tag", judged=True)
_INCLUDES_NAME = Verdict(_PARTIAL, "includes-name", judged=True)
_NO_CREDIT = (DIFFERENT, DIFFERENT)
_grade = itemgetter(0)


class Referee:
    """Gives every verdict of a run. ``unit`` is always the key's side of the pair."""

    def __init__(self, judge: Judge, premodifiers: frozenset[str]) -> None:
        self.judge = judge
        self.premodifiers = premodifiers
        self._lenient_tags: Collection[str] = getattr(judge, "lenient_tags", ())
        self._allows_name: bool = getattr(judge, "allows_name_in_description", False)
        self._known: dict[tuple[str, Forms, Forms], tuple[Verdict, Verdict]] = {}

    def in_objects(self, slot: str, key: Fill, response: Fill, unit: Unit) -> Verdict:
        """The verdict where nesting has replaced the tags."""
        if key.forms == response.forms:
            return EQUAL
        if slot not in unit.rulings or SLOTS[slot].kind == "set":
            verdict = self.values(slot, key.forms, response.forms)[1]
        else:
            verdict = self._ruled_value(slot, key.forms, response.forms, unit)
        if slot == DESCRIPTION and verdict is DIFFERENT and NAME in unit.given:
            return self._apart_from_name(key, response, unit.names())
        return verdict

    def in_templates(self, slot: str, key: Fill, response: Fill, unit: Unit) -> Verdict:
        """The verdict in flat scoring, where the tag counts too."""
        same_tags = key.tag_forms == response.tag_forms
        if same_tags and key.forms == response.forms:
            return EQUAL
        literal, judged = self.values(slot, key.forms, response.forms)
        rulings = rulings_on(unit.rulings, slot, response) if slot in unit.rulings else None
        verdict = literal if rulings else judged
        if verdict.grade and not same_tags:
            tag = self._tag(SLOTS[slot], key, response, unit, ask_judge=not rulings)
            verdict = self._with_tag(SLOTS[slot], verdict, tag)
        if rulings and verdict.grade != _CORRECT:
            return RULED[grade_for_fill(rulings, key)]
        if slot == DESCRIPTION and verdict is DIFFERENT and key.tag_forms:
            return self._apart_from_name(key, response, key.tag_forms)
        return verdict

    def values(self, slot: str, key: Forms, response: Forms) -> tuple[Verdict, Verdict]:
        """The literal verdict on two values, and the verdict once the judge has had its say."""
        verdicts = self._known.get((slot, key, response))
        if verdicts is None:
            if len(self._known) > 8 * CACHE_SIZE:
                self._known.clear()
            verdicts = self._known[slot, key, response] = self._compare(SLOTS[slot], key, response)
        return verdicts

    def _compare(self, slot: Slot, keys: Forms, responses: Forms) -> tuple[Verdict, Verdict]:
        """Any key alternative will do, but a response is only as good as its worst."""
        if len(responses) > 1:
            each = [self._compare(slot, keys, (response,)) for response in responses]
            literals, judgements = zip(*each, strict=True)
            return min(literals, key=_grade), min(judgements, key=_grade)
        (response,) = responses
        literal = DIFFERENT
        for key in keys:
            verdict = compare_literally(slot, key, response, self.premodifiers)
            if verdict.grade > literal.grade:
                literal = verdict
        judged = literal
        for key in keys:
            if judged.grade == _CORRECT:
                break
            proposed = self.judge.compare(slot, key, response)
            if proposed and proposed.grade > judged.grade:
                judged = Verdict(Grade(proposed.grade), proposed.rule, judged=True)
        return _NO_CREDIT if judged is DIFFERENT else (literal, judged)

    def _ruled_value(
        self, slot: str, key: Forms, response: Forms, unit: Unit, ask_judge: bool = True
    ) -> Verdict:
        literal, judged = self.values(slot, key, response)
        verdict = judged if ask_judge else literal
        rulings = unit.rulings[slot].get(response) if slot in unit.rulings else None
        if not rulings or literal.grade == _CORRECT:
            return verdict
        # A ruling displaces the judge, unless it may have been about a tag.
        key_has_tag = slot == DESCRIPTION and unit.kind == HUMAN_TARGET and NAME in unit.given
        if not key_has_tag and any(not ruling.response.tag_forms for ruling in rulings):
            verdict = literal
        ruled = RULED[grade_for_value(rulings, key)]
        return ruled if ruled.grade > verdict.grade or not verdict.grade else verdict

    def _apart_from_name(self, key: Fill, response: Fill, names: Collection[str]) -> Verdict:
        """Half credit for a description that is right once the person's name is taken out."""
        if not self._allows_name:
            return DIFFERENT
        name_words = {word for name in names for word in name.split(" ")}
        bare = tuple(
            " ".join(word for word in form.split(" ") if word not in name_words).strip(" ,")
            for form in response.forms
        )
        if bare == response.forms or not all(bare):
            return DIFFERENT
        is_right = self.values(DESCRIPTION, key.forms, bare)[1].grade == _CORRECT
        return _INCLUDES_NAME if is_right else DIFFERENT

    def _tag(self, slot: Slot, key: Fill, response: Fill, unit: Unit, ask_judge: bool) -> Verdict:
        if not key.tag_forms or not response.tag_forms:
            return DIFFERENT
        referred = slot.refers_to[0] if slot.refers_to else NAME
        if len(slot.refers_to) > 1 and key.tag_forms[0] not in unit.names():
            referred = DESCRIPTION
        return self._ruled_value(referred, key.tag_forms, response.tag_forms, unit, ask_judge)

    def _with_tag(self, slot: Slot, value: Verdict, tag: Verdict) -> Verdict:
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
