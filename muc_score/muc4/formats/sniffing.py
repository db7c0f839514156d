"""Telling a file's format from its content."""

import re
from typing import Any, Literal

from muc_score.core.errors import Note
from muc_score.formats.files import TextFile
from muc_score.formats.prose import not_data, peeled
from muc_score.formats.sources import Input, has_json_suffix, load
from muc_score.muc4.formats.archive import locate

Syntax = Literal["flat", "json", "xml"]

_START = re.compile(
    r"""^[^\S\n]*+(?:
      (?P<json> \{ \s*+ ["'}\w] | \[ \s*+ [{\]] )
    | (?P<xml> < (?: \?xml | !DOCTYPE | stories\b ) )
    | (?P<flat> (?: \d\d? [^\S\n]*+ [.)]? [^\S\n]*+ )? MESSAGE \s*+ : \s*+ (?:ID|TEMPLATE) \b )
    )""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)


def syntax_of(text: TextFile) -> Syntax | None:
    found = _START.search(text.content)
    if found is None:
        return None
    return "json" if found["json"] else "xml" if found["xml"] else "flat"


def known_syntax(text: TextFile) -> Syntax:
    syntax = syntax_of(text)
    if syntax is None:
        raise not_data(text, "not MUC-4 templates (no '0. MESSAGE: ID' line), JSON or XML")
    return syntax


def xml_in(text: TextFile) -> tuple[TextFile, list[Note]]:
    return peeled(text, next(_START.finditer(text.content)).start())


def is_json(text: TextFile, source: Input) -> bool:
    """Whether a file is to be read as JSON.

    In a folder, ``ID.json`` is meant to be JSON however broken it is.
    """
    syntax = syntax_of(text)
    return syntax == "json" or (syntax is None and source.is_folder)


def load_muc4(source: Any) -> Input:
    """Return any source with its files read.

    Names such as ``tst3`` stand for the archive's keys.
    """
    return load(source, _has_answers, lambda path: locate(path, "key"))


def _has_answers(text: TextFile) -> bool:
    return syntax_of(text) is not None or has_json_suffix(text)
