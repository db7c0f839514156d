"""The sizes past which input is refused. Real data stays far below each."""

from attrs import frozen

from muc_score.errors import InputError


@frozen
class Limit:
    """The most that there may be of something."""

    most: int
    unit: str

    def check(self, size: int, file: str = "", line: int = 0) -> None:
        if size > self.most:
            raise InputError(f"over the limit of {self.most:,} {self.unit}", file, line)


FILE_BYTES = Limit(256 * 2**20, "bytes (256 MiB) in a file")
TEMPLATES = Limit(500, "templates in a message")
FILLS = Limit(500, "fills in a slot")
ALTERNATIVES = Limit(500, "alternatives in a fill")
FILL_LENGTH = Limit(10_000, "characters in a fill")
GTT_GOLD_TEMPLATES = Limit(18, "gold templates in a document, for an exact `gtt` search")
NESTING = Limit(32, "levels of nesting")

# A list or element with more children than this is past some limit, whatever they are.
SURELY_TOO_MANY = 50 * FILLS.most
