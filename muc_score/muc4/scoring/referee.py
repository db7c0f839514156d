"""The verdict on a pair of fills: literal comparison, the judge and rulings together."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from operator import itemgetter

from muc_score.core import limits
from muc_score.core.forms import Forms
from muc_score.core.limits import CACHE_SIZE
from muc_score.core.nodes import Fill, Fills
from muc_score.core.types import Slot
from muc_score.core.verdicts import DIFFERENT, EQUAL, Grade, Verdict
from muc_score.engine.protocols import Candidates, Link, by_token, every_pair, links_among
from muc_score.muc4.scoring.guidelines import GuidelinesJudge
from muc_score.muc4.scoring.guidelines.strings import match_keys_of
from muc_score.muc4.scoring.nodes import Muc4Node, names_of
from muc_score.muc4.scoring.rulings import grade_for_value
from muc_score.muc4.templates.dates import MONTH_NAME
from muc_score.muc4.templates.history import Ruling
from muc_score.muc4.templates.locations import steps_of
from muc_score.muc4.templates.slots import DESCRIPTION, HUMAN_TARGET, NAME, SLOTS
from muc_score.muc4.templates.vocabularies import VOCABULARIES
from muc_score.muc4.templates.words import without_premodifiers
from muc_score.scoring.judges import LiteralJudge, Verdicts

RULED = {grade: Verdict(grade, "ruling", judged=True) for grade in Grade}

_CORRECT, _PARTIAL = Grade.CORRECT, Grade.PARTIAL
_INCLUDES_NAME = Verdict(_PARTIAL, "includes-name", judged=True)
_NO_CREDIT = (DIFFERENT, DIFFERENT)
_grade = itemgetter(0)
_DIGITS = re.compile(r"\d+")
_PREMODIFIERS = Verdict(Grade.CORRECT, "premodifiers")
_KIND = re.compile(r" \( [^()]* \)")
_WITHOUT_KIND = Verdict(Grade.CORRECT, "place-without-kind")
_MORE_GENERAL = Verdict(Grade.PARTIAL, "more-general")
_SAME_COUNTRY = Verdict(Grade.PARTIAL, "same-country")


class Muc4Referee:
    """The verdicts where nesting has replaced the tags. ``node`` is the key's side of the pair.

    A judge with ``allows_name_in_description`` gives half to a description that has the name too.
    """

    plain_slots = ()
    shares_fills = False

    def __init__(self, verdicts: Verdicts, premodifiers: frozenset[str]) -> None:
        # By slot, the values of the response fills that a ruling credits.
        self.ruled_values: dict[str, set[Forms]] = {}
        self.verdicts = verdicts
        self.judge = judge = verdicts.judge
        self.premodifiers = premodifiers
        self._allows_name: bool = getattr(judge, "allows_name_in_description", False)
        self._known: dict[tuple[str, Forms, Forms], tuple[Verdict, Verdict]] = {}
        self._ceilings: dict[tuple[str, Forms], dict[Forms, Grade]] = defaultdict(dict)

    def take_note_of(self, rulings: Iterable[Ruling]) -> None:
        for ruling in rulings:
            if ruling.grade:
                self.ruled_values.setdefault(ruling.slot, set()).add(ruling.response.forms)

    def verdict(self, slot: str, key: Fill, response: Fill, node: Muc4Node) -> Verdict:
        """Return the verdict on two fills, without their tags."""
        if key.forms == response.forms:
            return EQUAL
        if slot not in node.rulings or SLOTS[slot].kind == "set":
            verdict = self.values(slot, key.forms, response.forms)[1]
        else:
            verdict = self._ruled_value(slot, key.forms, response.forms, node)
        if slot == DESCRIPTION and verdict is DIFFERENT and NAME in node.all_slots:
            return self._apart_from_name(key, response, names_of(node))
        return verdict

    def links(self, slot: str, keys: Sequence[Fill], responses: Sequence[Fill]) -> Iterator[Link]:
        """Yield every pair of fills that might earn credit.

        Our own judges credit only strings that have a match key in common.
        """
        ruled = self.ruled_values.get(slot, ())
        if columns := [at for at, fill in enumerate(responses) if fill.forms in ruled]:
            yield range(len(keys)), columns, _CORRECT
        if SLOTS[slot].kind == "string" and type(self.judge) in (GuidelinesJudge, LiteralJudge):
            candidates = self._sharing_a_match_key(slot, keys, responses)
        else:
            candidates = every_pair(keys, responses)
        limits.WEIGHINGS.check(
            sum(
                len(keys[row].forms) * len(row_candidates)
                for row, row_candidates in candidates.items()
            )
        )
        if len(self._ceilings) > CACHE_SIZE // 4:
            self._ceilings.clear()
        yield from links_among(keys, responses, candidates, partial(self._known_ceiling, slot))

    def _sharing_a_match_key(
        self, slot: str, keys: Sequence[Fill], responses: Sequence[Fill]
    ) -> Candidates:
        rows, columns = (
            by_token(side, partial(self._match_keys, slot)) for side in (keys, responses)
        )
        candidates: dict[int, set[int]] = {}
        for match_key in rows.keys() & columns.keys():
            for row in rows[match_key]:
                candidates.setdefault(row, set()).update(columns[match_key])
        return candidates

    def _known_ceiling(self, slot: str, key: Fill, response: Fill) -> Grade:
        """Return ``_ceiling``, from a cache.

        Each of a message's three alignments meets the same pairs, so their grades are kept.
        """
        known = self._ceilings[slot, key.forms]
        grade = known.get(response.forms)
        if grade is None:
            grade = known[response.forms] = self._ceiling(slot, key, response)
        return grade

    def _match_keys(self, slot: str, fill: Fill) -> set[str]:
        return {
            match_key
            for form in fill.forms
            for match_key in match_keys_of(slot, form, self.premodifiers)
        }

    def _ceiling(self, slot: str, key: Fill, response: Fill) -> Grade:
        """Return the best grade that two fills could get, in any object."""
        grade = self.values(slot, key.forms, response.forms)[1].grade
        if grade or slot != DESCRIPTION or not self._allows_name:
            return grade
        # With the right name taken out of it, it might yet earn half.
        is_ours = type(self.judge) is GuidelinesJudge
        return (
            _PARTIAL
            if not is_ours or self._match_keys(slot, key) & self._match_keys(slot, response)
            else grade
        )

    def spare_copies(
        self, slot: str, keys: Fills, responses: Fills, node: Muc4Node
    ) -> list[tuple[int, set[int]]]:
        return []

    def values(self, slot: str, key: Forms, response: Forms) -> tuple[Verdict, Verdict]:
        """Return the literal verdict on two values, and the verdict once the judge has had its
        say.
        """
        verdicts = self._known.get((slot, key, response))
        if verdicts is None:
            if len(self._known) > CACHE_SIZE:
                self._known.clear()
            verdicts = self._known[slot, key, response] = self._compare(SLOTS[slot], key, response)
        return verdicts

    def _compare(self, slot: Slot, keys: Forms, responses: Forms) -> tuple[Verdict, Verdict]:
        """Return the literal and the judged verdict on two sets of alternatives.

        Any key alternative will do, but a response is only as good as its worst.
        """
        if len(responses) > 1:
            row_candidates = []
            for response in responses:
                row_candidates.append(self._compare(slot, keys, (response,)))
                if not row_candidates[-1][1].grade:
                    break
            literals, judgements = zip(*row_candidates, strict=True)
            return min(literals, key=_grade), min(judgements, key=_grade)
        (response,) = responses
        literal = DIFFERENT
        for key in keys:
            verdict = compare_literally(slot, key, response, self.premodifiers)
            if verdict.grade > literal.grade:
                literal = verdict
        judged = self.verdicts.raised(literal, slot, keys, response)
        return _NO_CREDIT if judged is DIFFERENT else (literal, judged)

    def _ruled_value(
        self, slot: str, key: Forms, response: Forms, node: Muc4Node, ask_judge: bool = True
    ) -> Verdict:
        """Return the verdict on two values, with any ruling on them applied."""
        literal, judged = self.values(slot, key, response)
        verdict = judged if ask_judge else literal
        rulings = node.rulings[slot].get(response) if slot in node.rulings else None
        if not rulings or literal.grade == _CORRECT:
            return verdict
        # A ruling displaces the judge, unless it may have been about a tag.
        key_has_tag = slot == DESCRIPTION and node.type == HUMAN_TARGET and NAME in node.all_slots
        if not key_has_tag and any(not ruling.response.tag_forms for ruling in rulings):
            verdict = literal
        ruled = RULED[grade_for_value(rulings, key)]
        return ruled if ruled.grade > verdict.grade or not verdict.grade else verdict

    def _apart_from_name(self, key: Fill, response: Fill, names: Collection[str]) -> Verdict:
        """Return half credit for a description that is right once the person's name is taken
        out.
        """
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


def compare_literally(slot: Slot, key: str, response: str, premodifiers: frozenset[str]) -> Verdict:
    """Return the verdict that the 1992 program gives two values without asking a person."""
    if key == response:
        return EQUAL
    if slot.kind == "string":
        bare = without_premodifiers(key, premodifiers)
        # In 5 MAY FRONT the number is a day, not a quantity.
        if bare == without_premodifiers(response, premodifiers) and not (
            MONTH_NAME.match(bare) and _DIGITS.findall(key) != _DIGITS.findall(response)
        ):
            return _PREMODIFIERS
    elif slot.kind == "set":
        if slot.id in VOCABULARIES and response in VOCABULARIES[slot.id].get(key, ()):
            return _MORE_GENERAL
    elif slot.kind == "location":
        country, *places = steps_of(key)
        if places and "(" not in response and response == _KIND.sub("", key):
            return _WITHOUT_KIND
        if places and country == steps_of(response)[0]:
            return _SAME_COUNTRY
    return DIFFERENT
