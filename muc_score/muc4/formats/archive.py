"""Where the files of the public MUC-3/4 archive are, once it has been fetched."""

import os
from glob import glob
from typing import Literal

from muc_score.core.errors import InputError
from muc_score.formats.files import PathLike

DATA_VARIABLE = "MUC_SCORE_DATA"
ARCHIVE_FOLDER = "muc34"

Content = Literal["key", "texts", "history"]

_FILES: dict[Content, dict[str, str]] = {
    "key": {
        "dev": "TASK/CORPORA/dev/key-dev-*",
        "tst1": "TASK/CORPORA/tst1/key-tst1.v7",
        "tst2": "TASK/CORPORA/tst2/key-tst2.v4",
        "tst3": "TASK/CORPORA/tst3/key-tst3.v2",
        "tst4": "TASK/CORPORA/tst4/key-tst4.v2",
    },
    "texts": {name: f"TASK/CORPORA/{name}" for name in ("dev", "tst1", "tst2", "tst3", "tst4")},
    "history": {
        "tst3": "TEST/RESULTS/TST3/final-history-nrad.tst3",
        "tst4": "TEST/RESULTS/TST4/final-cumulative-hist.tst4",
    },
}
# The split that papers use.
_SPLITS = {"muc4-train": ["dev"], "muc4-valid": ["tst1", "tst2"], "muc4-test": ["tst3", "tst4"]}


def data_folder() -> str:
    """Return the folder that holds ``muc34``: ``$MUC_SCORE_DATA``, or the user's cache."""
    if folder := os.environ.get(DATA_VARIABLE):
        return folder
    from platformdirs import user_cache_dir

    return user_cache_dir("muc-score")


def is_data_set(path: object, content: Content) -> bool:
    """Whether this is a name such as ``tst3``. A user's own file or folder comes first."""
    if not isinstance(path, str) or os.path.exists(path):
        return False
    return all(part in _FILES[content] for part in _parts(path))


def locate(path: PathLike, content: Content) -> list[PathLike]:
    """Return the files or folders that a data set's name stands for.

    Any other path stands for itself.
    """
    if not is_data_set(path, content):
        return [path]
    return [found for part in _parts(os.fspath(path)) for found in _find(part, content)]


def _parts(name: str) -> list[str]:
    return _SPLITS.get(name.lower(), [name.lower()])


def _find(name: str, content: Content) -> list[str]:
    """Return the files of one part of a data set, wherever they are under the data folder."""
    folder, relative = data_folder(), _FILES[content][name]
    # The folder may also be muc34 itself, or hold a copy that was unpacked in another layout.
    for pattern in (f"{ARCHIVE_FOLDER}/{relative}", relative, f"*/**/{os.path.basename(relative)}"):
        if found := sorted(glob(pattern, root_dir=folder, recursive=True)):
            home = os.path.dirname(found[0])
            return [
                os.path.join(folder, member) for member in found if os.path.dirname(member) == home
            ]
    raise InputError(
        f"no such file, and no such data set in {folder}; "
        f"run `muc-score fetch` or set {DATA_VARIABLE}",
        name,
    )
