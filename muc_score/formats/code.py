"""A user's own Python, named as ``FILE.py:NAME`` or ``MODULE:NAME``."""

import os
import sys
from typing import Any

from muc_score.core.errors import InputError
from muc_score.formats.files import protect


def is_reference(text: str) -> bool:
    place, _, name = text.rpartition(":")
    return bool(place) and all(part.isidentifier() for part in name.split("."))


def load_reference(reference: str, what: str) -> Any:
    """Run the file or import the module, and return what it has under the name."""
    from importlib import import_module
    from operator import attrgetter

    place, _, name = reference.rpartition(":")
    try:
        module = _run_file(place) if place.endswith(".py") else import_module(place)
        protect(module.__file__ or "")
        return attrgetter(name)(module)
    except (Exception, SystemExit) as error:
        raise InputError(f"the {what} {reference} cannot be loaded: {error!r}") from error


def _run_file(path: str) -> Any:
    """Run a Python file, and return it as a module."""
    from importlib.machinery import SourceFileLoader
    from types import ModuleType

    # Dataclasses and type hints look their module up by name.
    module = ModuleType(f"muc_score_file_{abs(hash(os.path.abspath(path)))}")
    module.__file__ = path
    sys.modules[module.__name__] = module
    loader = SourceFileLoader(module.__name__, path)
    exec(loader.source_to_code(loader.get_data(path), path), vars(module))
    return module
