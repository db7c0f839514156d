"""The sizes past which input is refused. Real data stays far below each."""

from attrs import frozen

from muc_score.core.errors import InputError


@frozen
class Limit:
    """The most that there may be of something."""

    most: int
    unit: str

    @property
    def far_beyond(self) -> int:
        """A length at which a list is past the limit, however its items are counted."""
        return 50 * self.most

    def check(self, size: int, file: str = "", line: int = 0, about: str = "") -> None:
        if size > self.most:
            raise InputError(f"over the limit of {self.most:,} {self.unit}").placed(
                file, line, about
            )


FILE_BYTES = Limit(256 * 2**20, "bytes (256 MiB) in a file")
ALTERNATIVES = Limit(500, "alternatives in a fill")
FILL_LENGTH = Limit(10_000, "characters in a fill")
LIST_LENGTH = Limit(30_000, "objects in a list")
PAIRS = Limit(10**9, "pairs of a key's and a response's objects or fills in one list")
ORDERED_PAIRS = Limit(40_000_000, "pairs of a key's and a response's items in an ordered list")
WEIGHINGS = Limit(8_000_000, "pairs of values that must be compared one by one in one list")
STEPS = Limit(80_000_000, "steps in aligning one message; give its objects IDs, or split it")
NESTING = Limit(32, "levels of nesting")

# Enough for the distinct strings of a large run, and a bound on memory in a training loop.
CACHE_SIZE = 2**14
