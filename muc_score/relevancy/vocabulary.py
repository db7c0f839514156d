"""The analyser's dictionary and semantic lexicon, which are data that a user can replace."""

import os
import tomllib
from typing import Any

import msgspec
from attrs import Factory, frozen

from muc_score.core.errors import InputError
from muc_score.formats.files import PathLike, read_text

_DATA = os.path.join(os.path.dirname(__file__), "data")


@frozen
class NodeType:
    """The lemmas that trigger a node, and the slots that its logical subject and object fill."""

    triggers: str | list[str]
    actor: str = "actor"
    object: str = "object"


@frozen
class Qualifier:
    """The features, of a sentence or of a logical object, that make a variant of a node type."""

    sentence: tuple[str, ...] = ()
    object: tuple[str, ...] = ()


@frozen
class Dictionary:
    """The types of node, and the qualifiers that make variants of them."""

    nodes: dict[str, NodeType]
    qualifiers: dict[str, Qualifier] = Factory(dict)


@frozen
class Vocabulary:
    """The dictionary, and the lexicon that gives words their semantic features."""

    dictionary: Dictionary
    lexicon: dict[str, str | list[str]]


def lemmas(listed: str | list[str]) -> list[str]:
    return [word.lower() for word in (listed.split() if isinstance(listed, str) else listed)]


def read_vocabulary(dictionary: PathLike | None, lexicon: PathLike | None) -> Vocabulary:
    return Vocabulary(
        _read(dictionary, "dictionary", Dictionary),
        _read(lexicon, "lexicon", dict[str, str | list[str]]),
    )


def _read(path: PathLike | None, what: str, shape: Any) -> Any:
    text = read_text(path or os.path.join(_DATA, f"{what}.toml"))
    if not text.content.strip():
        raise InputError("the file is empty", text.name, 1)
    try:
        return msgspec.convert(tomllib.loads(text.content), shape)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, RecursionError) as error:
        raise InputError(f"not a {what}: {error}", text.name) from None
