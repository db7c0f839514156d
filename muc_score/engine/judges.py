"""Finding the judge that a user asks for, and the name that it goes by in the signature."""

import os
import re
from collections.abc import Mapping
from typing import Any

from muc_score.engine.judge import Judge
from muc_score.errors import InputError, unknown
from muc_score.formats.code import anchored, is_reference, load_reference
from muc_score.formats.config import Config

_OUR_NAMES = re.compile(r"(guidelines|literal|exact)(-\d+)?", re.IGNORECASE)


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


def choose_judge(given: str | Judge | None, file: Config, built_in: Mapping[str, Judge]) -> Judge:
    """The argument's judge, or else the settings file's, or else the first that is built in."""
    folder = ""
    if given is None:
        file.refuse_unasked_code("judge")
        folder = os.path.dirname(file.name)
    judge: Judge = file.setting(
        "judge", given, next(iter(built_in)), lambda one: _find(one, built_in, folder)
    )
    return judge


def _find(given: str | Judge, built_in: Mapping[str, Judge], folder: str) -> Judge:
    for name, ours in built_in.items():
        if given in (name, ours.name):
            return ours
    if isinstance(given, str) and not is_reference(given):
        raise InputError(unknown("judge", given, [*built_in, "MODULE:NAME", "FILE.py:NAME"]))
    judge = ImportedJudge(anchored(given, folder)) if isinstance(given, str) else given
    if not isinstance(getattr(judge, "name", None), str) or not hasattr(judge, "compare"):
        raise InputError("a judge needs a `name` and a `compare(slot, key, response)` method")
    return judge


def signed_name(judge: Judge, built_in: Mapping[str, Judge]) -> str:
    """Another's judge that has one of our names, as a subclass may, is marked with its class."""
    judge = judge.judge if isinstance(judge, ImportedJudge) else judge
    name = judge.name.strip().replace("|", "/")
    ours = built_in.values()
    is_ours = any(type(judge) is type(one) and vars(judge) == vars(one) for one in ours)
    return name if is_ours or not _OUR_NAMES.fullmatch(name) else f"{type(judge).__name__}@{name}"
