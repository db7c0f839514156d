"""Judges: a user's or a task's own view on values that differ, and how one is found and asked."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from muc_score.core.errors import InputError, unknown
from muc_score.core.limits import CACHE_SIZE
from muc_score.core.types import Slot
from muc_score.core.verdicts import Grade, Verdict
from muc_score.formats.code import is_reference, load_reference
from muc_score.scoring.settings import Settings

_OUR_NAMES = re.compile(r"(guidelines|literal|exact)(-\d+)?", re.IGNORECASE)
_UNASKED = Verdict(Grade.INCORRECT, "unasked")


class Judge(Protocol):
    """Gives credit to values that are not literally equal.

    Example:
        >>> class Initials:
        ...     name = "initials-1"
        ...
        ...     def compare(self, slot, key, response):
        ...         if key[0] == response[0]:
        ...             return muc_score.Verdict(muc_score.Grade.CORRECT, "same initial")
        >>> muc_score.Metric(judge=Initials())({"name": "Ana"}, {"name": "A."}).score
        1.0
    """

    @property
    def name(self) -> str:
        """The judge's name in the signature. It should change whenever the verdicts do."""

    def compare(self, slot: Slot, key: str, response: str) -> Verdict | None:
        """Grade one response value against one key value, or return None to add nothing.

        Answers are cached, and a verdict can only raise the literal one.
        """


class LiteralJudge:
    """Adds nothing to literal comparison."""

    name = "literal"

    def compare(self, slot: Slot, key: str, response: str) -> Verdict | None:
        return None


class ImportedJudge:
    """A judge from a user's file or module. It pickles as its reference, and is loaded afresh."""

    def __init__(self, reference: str) -> None:
        self.reference = reference
        found = load_reference(reference, "judge")
        try:
            self.judge = found() if isinstance(found, type) else found
        except Exception as error:
            raise InputError(f"the judge {reference} cannot be made: {error!r}") from error

    def __getattr__(self, name: str) -> Any:
        return getattr(self.judge, name)

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return ImportedJudge, (self.reference,)


class Verdicts:
    """What a judge adds to literal comparison. A ``Scorer`` has one, so it asks nothing twice.

    The first of the ``built_in`` judges is the default.
    """

    def __init__(self, settings: Settings, built_in: Mapping[str, Judge]) -> None:
        with settings.blame("judge"):
            given = settings.located("judge") or next(iter(built_in))
            self.judge = _find(given, built_in)
        self.name = _signed_name(self.judge, built_in)
        self.is_literal = type(self.judge) is LiteralJudge
        # Our own judges are quick, so their answers aren't worth the memory.
        self._most_answers = 0 if self.judge in built_in.values() else 8 * CACHE_SIZE
        self._answers: dict[tuple[str, str, str], Verdict | None] = {}

    def raised(self, verdict: Verdict, slot: Slot, keys: Sequence[str], response: str) -> Verdict:
        """Return the best of a literal verdict and the judge's on each of the key's
        alternatives.
        """
        for key in keys:
            if verdict.grade == Grade.CORRECT or self.is_literal:
                break
            question = slot.id, key, response
            proposed = self._answers.get(question, _UNASKED)
            if proposed is _UNASKED:
                if len(self._answers) >= self._most_answers:
                    self._answers.clear()
                proposed = self._answers[question] = self.judge.compare(slot, key, response)
            if proposed and proposed.grade > verdict.grade:
                verdict = Verdict(Grade(proposed.grade), proposed.rule, judged=True)
        return verdict


def _find(given: str | Judge, built_in: Mapping[str, Judge]) -> Judge:
    """Return the judge that a name, a reference to code, or an object stands for."""
    for name, ours in built_in.items():
        if given in (name, ours.name):
            return ours
    if isinstance(given, str) and not is_reference(given):
        raise InputError(unknown("judge", given, [*built_in, "MODULE:NAME", "FILE.py:NAME"]))
    judge = ImportedJudge(given) if isinstance(given, str) else given
    if not isinstance(getattr(judge, "name", None), str) or not hasattr(judge, "compare"):
        raise InputError("a judge needs a `name` and a `compare(slot, key, response)` method")
    return judge


def _signed_name(judge: Judge, built_in: Mapping[str, Judge]) -> str:
    """Return a judge's name for the signature.

    Another's judge that has one of our names, as a subclass may, is marked with its class.
    """
    judge = judge.judge if isinstance(judge, ImportedJudge) else judge
    name = judge.name.strip().replace("|", "/")
    ours = built_in.values()
    is_ours = any(
        type(judge) is type(built_in) and vars(judge) == vars(built_in) for built_in in ours
    )
    return name if is_ours or not _OUR_NAMES.fullmatch(name) else f"{type(judge).__name__}@{name}"
