"""How the public results show themselves: as text when printed, and as HTML in a notebook."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from muc_score.reports.render import Block, Table, render

Row = TypeVar("Row")


class Printed:
    """A result whose ``report`` is what ``print`` and a notebook show."""

    def report(self) -> Sequence[Block]:
        raise NotImplementedError

    def __str__(self) -> str:
        return render(self.report(), "text")

    def _repr_html_(self) -> str:
        from muc_score.reports.html.tables import blocks_fragment

        return blocks_fragment(self.report())


class Rows(Printed, list[Row]):
    """A list of findings that prints as a table.

    Example:
        >>> gold = [{"id": "a", "vendor": "Alba", "total": "5 kg"}]
        >>> result = muc_score.score(gold, [{"id": "a", "vendor": "Alba", "total": "5"}])
        >>> print(muc_score.confusions(muc_score.diagnose(result)))
        CONFUSED IN  KEY   RESPONSE  TIMES
        -----------  ----  --------  -----
        total        5 kg  5             1
    """

    def __init__(self, rows: Iterable[Row], table: Callable[[Sequence[Row]], Table]) -> None:
        super().__init__(rows)
        self._table = table

    def report(self) -> list[Block]:
        return [self._table(self)]

    def __repr__(self) -> str:
        return f"<{len(self)} row(s) of {self._table([]).headers[0]}>"
