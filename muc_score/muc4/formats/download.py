"""Fetching the public MUC-3/4 archive. Nothing else in the package uses the network."""

import io
import os
import shutil
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit
from urllib.request import url2pathname

import ncompress
import pooch

from muc_score.core import limits
from muc_score.core.errors import InputError
from muc_score.formats.files import PathLike
from muc_score.muc4.formats.archive import ARCHIVE_FOLDER, data_folder

ARCHIVE_URL = (
    "https://raw.githubusercontent.com/xinyadu/gtt/d829ed82f59afc755080b8ced6f2554f081b781a"
    "/data/muc/raw_files/muc34.tar.gz"
)
ARCHIVE_SHA256 = "44e962ccd9de698e0cf25f1d8dec99a486d7c0043e46d3a43fd6af258a8035e9"

_COMPRESS_MAGIC = b"\x1f\x9d"
_STAMP = ".sha256"
_TIMEOUT_SECONDS = 60


def fetch(
    folder: PathLike | None = None, *, source: PathLike = ARCHIVE_URL, sha256: str = ARCHIVE_SHA256
) -> Path:
    """Download and unpack the archive into ``folder/muc34``, unless it is there already.

    Args:
        folder: By default ``$MUC_SCORE_DATA``, or else the user's cache. Names such as ``tst3``
            are looked for in the same place.
        source: Another URL, or a local copy.
        sha256: The checksum that the archive must have.

    Returns:
        The folder, which ``MUC_SCORE_DATA`` can point at.

    Example:
        >>> muc_score.fetch("data")  # doctest: +SKIP
    """
    root = Path(folder or data_folder())
    target, sha256 = root / ARCHIVE_FOLDER, sha256.lower()
    try:
        if (target / _STAMP).is_file() and (target / _STAMP).read_text() == sha256:
            return root
        if target.exists():
            raise InputError(
                "this exists, and is not that archive; move it away first", str(target)
            )
        root.mkdir(parents=True, exist_ok=True)
        # The folder appears whole or not at all.
        with tempfile.TemporaryDirectory(dir=root) as scratch:
            unpacked = Path(scratch, ARCHIVE_FOLDER)
            for name, content in _contents(_verified(os.fspath(source), sha256, scratch)):
                (unpacked / name).parent.mkdir(parents=True, exist_ok=True)
                (unpacked / name).write_bytes(content)
            if not (unpacked / "TASK").is_dir():
                raise InputError("not the MUC-3/4 archive: no TASK folder", os.fspath(source))
            (unpacked / _STAMP).write_text(sha256)
            shutil.move(unpacked, target)
    except InputError:
        raise
    except (OSError, ValueError, EOFError, tarfile.TarError) as error:
        cause = f"cannot be fetched into {root}: {error}. A local copy can be given with --from"
        raise InputError(cause, os.fspath(source)) from None
    return root


def _verified(source: str, sha256: str, scratch: str) -> bytes:
    """Return the archive's bytes from a URL or a file, once its checksum has been checked."""
    path, url = source, urlsplit(source)
    if url.scheme == "file":
        if url.netloc not in ("", "localhost"):
            raise InputError(f"the URL names the host {url.netloc}; write file:///PATH", source)
        path = url2pathname(url.path)
    elif "://" in source:
        pooch.get_logger().setLevel("WARNING")
        downloader = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)
        path = pooch.retrieve(source, None, "archive", scratch, downloader=downloader)
    limits.FILE_BYTES.check(os.path.getsize(path), source)
    if (found := pooch.file_hash(path)) != sha256:
        cause = f"its SHA-256 is {found}, not {sha256}. To accept another archive, give --sha256"
        raise InputError(cause, source)
    return Path(path).read_bytes()


def _contents(archive: bytes) -> Iterator[tuple[PurePosixPath, bytes]]:
    """Yield every file by its place under the top folder, with inner archives unpacked in place."""
    for name, content in _members(archive):
        if len(name.parts) > 1 and name.parts[0] not in ("TASK", "TEST"):
            name = PurePosixPath(*name.parts[1:])
        if name.suffix == ".Z" and content.startswith(_COMPRESS_MAGIC):
            name, content = name.with_suffix(""), ncompress.decompress(content)
        if name.suffix == ".tar" and tarfile.is_tarfile(io.BytesIO(content)):
            yield from ((name.parent / inner, data) for inner, data in _members(content))
        else:
            yield name, content


def _members(archive: bytes) -> Iterator[tuple[PurePosixPath, bytes]]:
    """Yield the regular files. Links and macOS's ``._`` companions are skipped."""
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        for member in tar:
            name = PurePosixPath(member.name.lstrip("/"))
            if ".." in name.parts or "\\" in member.name:
                raise InputError(f"the archive's member {member.name} lies outside its folder")
            if member.isfile() and not name.name.startswith("._"):
                limits.FILE_BYTES.check(member.size, member.name)
                file = tar.extractfile(member)
                assert file is not None
                yield name, file.read()
