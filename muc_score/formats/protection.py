"""Keeping a command from writing over the files that it works with."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from muc_score.errors import InputError

# A file's device and inode, which every path and link to it shares.
_Identity = tuple[int, int]

_protected: ContextVar[set[_Identity] | None] = ContextVar("protected", default=None)


@contextmanager
def protecting_files() -> Iterator[None]:
    """Inside the block, a file that has been read or written cannot be written over."""
    token = _protected.set(set())
    try:
        yield
    finally:
        _protected.reset(token)


def protect(file: str | int) -> None:
    """Record a file, given by its path or descriptor."""
    protected = _protected.get()
    if protected is not None and (identity := _identity(file)):
        protected.add(identity)


def refuse_protected(name: str) -> None:
    if _identity(name) in (_protected.get() or ()):
        raise InputError("this command also reads or writes this file; choose another", name)


def refuse_read_only(name: str) -> None:
    """Replacing a file needs no permission to write to it, so nothing else would object."""
    if os.path.isfile(name) and not (os.stat(name).st_mode & 0o222 and os.access(name, os.W_OK)):
        raise InputError("cannot be written: it is read-only", name)


def _identity(file: str | int) -> _Identity | None:
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
