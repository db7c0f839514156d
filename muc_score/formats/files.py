"""The one place where bytes become text and text becomes a file, without harm to any input."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import BinaryIO, NamedTuple

from charset_normalizer import from_bytes

from muc_score.core import limits
from muc_score.core.errors import InputError, Note

PathLike = str | os.PathLike[str]

STANDARD_STREAM = "-"
_STANDARD_INPUT, _STANDARD_INPUT_NAME = 0, "<stdin>"
_CHUNK = 2**20
# In order of preference: nearly any bytes are valid cp1252, and few are valid UTF-8 by chance.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SECONDS_TO_WAIT_FOR_LOCK = 20
# A file's device and inode, which every path and link to it shares.
_Identity = tuple[int, int]

_protected: ContextVar[set[_Identity] | None] = ContextVar("protected", default=None)


class NotTextError(InputError):
    """A file that is binary, or in an encoding that is not read."""


class TextFile(NamedTuple):
    """The content of a file, with ``\\n`` for every line end, and its name for messages."""

    name: str
    content: str
    encoding: str = "utf_8"

    @property
    def notes(self) -> list[Note]:
        """A note on a file that is not Unicode, since its encoding can only be guessed."""
        if self.encoding.startswith("utf"):
            return []
        cause = f"it is not Unicode, so it was read as {self.encoding} (Western European)"
        return [Note(f"{cause}. If its letters come out wrong, save it as UTF-8", self.name)]

    def line_at(self, offset: int) -> int:
        return self.content.count("\n", 0, max(offset, 0)) + 1


def read_bytes(name: str) -> bytes:
    """Read a file or pipe, or standard input for ``-``."""
    try:
        if name != STANDARD_STREAM:
            protect(name)
            with open(name, "rb") as file:
                return _read_within_limit(file, name, os.fstat(file.fileno()).st_size)
        name = _STANDARD_INPUT_NAME
        if sys.stdin is None:
            raise InputError("cannot be read: it is closed", name)
        protect(_STANDARD_INPUT)
        return _read_within_limit(sys.stdin.buffer, name)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", name) from None


def read_text(path: PathLike) -> TextFile:
    """Return the text of a file or of standard input, in whichever encoding it was saved."""
    data = read_bytes(name := os.fspath(path))
    name = _STANDARD_INPUT_NAME if name == STANDARD_STREAM else name
    readings = from_bytes(
        data,
        cp_isolation=_ENCODINGS,
        threshold=float("inf"),  # Odd characters in a fill are no reason to refuse a file.
        preemptive_behaviour=False,
    )
    decoded = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding), default=None)
    if decoded is None or "\0" in (content := str(decoded)):
        raise NotTextError("not text in UTF-8, cp1252, or UTF-16 with a byte-order mark", name)
    if "\r" in content:
        content = content.replace("\r\n", "\n").replace("\r", "\n")
    # Joined files carry byte-order marks in the middle, and old editors end with Ctrl-Z.
    content = content.replace("\ufeff", "").replace("\u200b", "").removesuffix("\x1a")
    return TextFile(name, content, decoded.encoding)


def _read_within_limit(stream: BinaryIO, name: str, known_size: int = 0) -> bytes:
    """Return all the bytes of a stream, or refuse it for its size.

    A file is read in one piece. A pipe has no size, so it is counted as it comes.
    """
    limits.FILE_BYTES.check(known_size, name)
    chunks: list[bytes] = []
    size = 0
    while chunk := stream.read(max(known_size - size, _CHUNK)):
        size += len(chunk)
        limits.FILE_BYTES.check(size, name)
        chunks.append(chunk)
    return b"".join(chunks)


def has_content(path: PathLike) -> bool:
    return os.path.isfile(path) and os.path.getsize(path) > 0


@contextmanager
def locked(path: PathLike) -> Iterator[None]:
    """Keep other runs out while a file is read, changed and written back."""
    from filelock import SoftFileLock, Timeout

    lock = SoftFileLock(f"{os.path.realpath(path)}.lock", timeout=_SECONDS_TO_WAIT_FOR_LOCK)
    try:
        lock.acquire(poll_interval=0.005)
    except Timeout:
        cause = f"another run has locked it; if none is going on, delete {lock.lock_file}"
        raise InputError(cause, os.fspath(path)) from None
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", os.fspath(path)) from None
    try:
        yield
    finally:
        lock.release()


def write_file(
    path: PathLike, content: str | bytes | Iterator[str], *, is_update: bool = False
) -> None:
    """Write a file whole or not at all. Only an update may replace a file that the run has read."""
    name = os.fspath(path)
    if not is_update:
        refuse_protected(name)
    refuse_read_only(name)
    try:
        with _replacing(name) as file:
            for piece in content if isinstance(content, Iterator) else [content]:
                file.write(piece.encode() if isinstance(piece, str) else piece)
        protect(name)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", name) from None


@contextmanager
def _replacing(name: str) -> Iterator[BinaryIO]:
    """Yield a temporary file that replaces the named one if the block ends without an error."""
    if os.path.exists(name) and not os.path.isfile(name):
        # A device or pipe must be written to, not replaced.
        with open(name, "wb") as stream:
            yield stream
        return
    target = os.path.realpath(name)
    os.makedirs(os.path.dirname(target), exist_ok=True)
    temporary = f"{target}.{os.urandom(4).hex()}.tmp"
    try:
        with open(temporary, "xb") as file:
            if os.path.exists(target):
                os.chmod(temporary, os.stat(target).st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, target)
    finally:
        with suppress(FileNotFoundError):
            os.remove(temporary)


@contextmanager
def protecting_files() -> Iterator[None]:
    """Refuse, inside the block, to write over a file that has been read or written."""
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
    """Raise an error if a file exists and may not be written.

    Replacing a file needs no permission to write to it, so nothing else would object.
    """
    if os.path.isfile(name) and not (os.stat(name).st_mode & 0o222 and os.access(name, os.W_OK)):
        raise InputError("cannot be written: it is read-only", name)


def _identity(file: str | int) -> _Identity | None:
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
