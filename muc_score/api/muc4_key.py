"""Opening a key that is in one of MUC-4's formats."""

from typing import TYPE_CHECKING

from muc_score.api.arguments import Arguments
from muc_score.api.choice import AnswerKey
from muc_score.errors import InputError
from muc_score.formats.answers import Layout
from muc_score.formats.config import Config
from muc_score.formats.sources import Input
from muc_score.muc4.formats.history import read_history
from muc_score.muc4.formats.reading import as_document, has_own_objects
from muc_score.muc4.objects.document import Document
from muc_score.muc4.scoring.key import Muc4Key
from muc_score.muc4.scoring.settings import resolve_settings
from muc_score.muc4.templates.history import History

if TYPE_CHECKING:
    from muc_score.muc4.formats.role_files import RoleFile

_FOR_OTHER_SCHEMAS = ("exact", "ignore", "fields")


def open_muc4_key(
    source: Input, given: Arguments, file: Config, default_condition: str, hint: str
) -> AnswerKey:
    """``hint`` is added to an error in the key."""
    key_layout, response_layout = given.layouts(file)
    try:
        read = _read(source, key_layout, may_have_other_roles=bool(hint))
    except InputError as error:
        cause = f"{error.cause.removesuffix('.')}. {hint}" if hint else error.cause
        raise InputError(cause, error.file, error.line) from None
    if not isinstance(read, Document):
        from muc_score.api.role_key import RoleKey

        return RoleKey(read, given, file)
    for name in _FOR_OTHER_SCHEMAS:
        if getattr(given, name):
            raise InputError(f"--{name} is not for MUC-4, which has --judge literal and --slots")
    settings = resolve_settings(
        file, given.condition, given.judge, given.premodifiers, given.slots, default_condition
    )
    history = given.history
    if not isinstance(history, History):
        history = History() if history is None else read_history(history)
    return Muc4Key(read, settings, history, response_layout)


def _read(source: Input, layout: Layout, may_have_other_roles: bool) -> "Document | RoleFile":
    """A role-filler file whose roles are not MUC-4's stays as it is."""
    if not may_have_other_roles or has_own_objects(source):
        return as_document(source, layout)
    from muc_score.muc4.formats.json_answers import read_json_answers
    from muc_score.muc4.formats.json_documents import has_other_roles, json_document
    from muc_score.muc4.formats.role_files import role_file

    answers = read_json_answers(source, layout)
    return role_file(answers, None) if has_other_roles(answers) else json_document(answers)
