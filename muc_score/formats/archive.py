"""Where the files of the public MUC-3/4 archive are, once it has been fetched."""

import os
from glob import iglob
from typing import Literal

from muc_score.errors import InputError
from muc_score.formats.files import PathLike

DATA_VARIABLE = "MUC_SCORE_DATA"
ARCHIVE_FOLDER = "muc34"

Content = Literal["key", "texts", "history"]

_FILES: dict[Content, dict[str, str]] = {
    "key": {
        "dev": "TASK/CORPORA/dev",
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


def data_folder() -> str:
    """The folder that holds ``muc34``: ``$MUC_SCORE_DATA``, or the user's cache."""
    if folder := os.environ.get(DATA_VARIABLE):
        return folder
    from platformdirs import user_cache_dir

    return user_cache_dir("muc-score")


def is_data_set(path: PathLike, content: Content) -> bool:
    """Whether this is a name such as ``tst3``. A file of that name comes first."""
    return isinstance(path, str) and path.lower() in _FILES[content] and not os.path.isfile(path)


def locate(path: PathLike, content: Content) -> PathLike:
    """The file or folder that a data set's name stands for. Any other path stands for itself."""
    if not is_data_set(path, content):
        return path
    name, folder = os.fspath(path), data_folder()
    relative = _FILES[content][name.lower()]
    # The folder may also be muc34 itself, or hold a copy that was unpacked in another layout.
    for pattern in (f"{ARCHIVE_FOLDER}/{relative}", relative, f"*/**/{os.path.basename(relative)}"):
        for found in iglob(pattern, root_dir=folder, recursive=True):
            return os.path.join(folder, found)
    if os.path.isdir(name):
        return path
    raise InputError(
        f"no such file, and no such data set in {folder}; "
        f"run `muc-score fetch` or set {DATA_VARIABLE}",
        name,
    )
