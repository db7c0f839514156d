"""Counts, and the ratios that follow from them."""

from collections.abc import Iterable
from operator import attrgetter
from typing import Self

from attrs import fields, frozen


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


@frozen
class Ratios:
    """The numerators and denominators of precision and recall. They add with ``+``.

    Example:
        >>> muc_score.ceaf.Ratios(1, 2, 1, 2).f1
        0.5
    """

    p_num: float = 0
    p_den: float = 0
    r_num: float = 0
    r_den: float = 0

    def __add__(self, other: Self) -> "Ratios":
        return Ratios(
            self.p_num + other.p_num,
            self.p_den + other.p_den,
            self.r_num + other.r_num,
            self.r_den + other.r_den,
        )

    def __radd__(self, zero: int) -> Self:
        return self if zero == 0 else NotImplemented

    @property
    def precision(self) -> float | None:
        """The share of what was given that is right, or None if nothing was given."""
        return _ratio(self.p_num, self.p_den)

    @property
    def recall(self) -> float | None:
        """The share of what was required that was found, or None if nothing was required."""
        return _ratio(self.r_num, self.r_den)

    @property
    def lost(self) -> float:
        """The credit lost from precision plus that lost from recall."""
        return self.p_den - self.p_num + self.r_den - self.r_num

    def f(self, beta: float = 1) -> float | None:
        """Return the F-measure. It is 0 without credit, and None only if both sides are empty."""
        precision, recall = self.precision, self.recall
        if not precision or not recall:
            return None if precision is None and recall is None else 0.0
        return (1 + beta**2) * precision * recall / (beta**2 * precision + recall)

    @property
    def f1(self) -> float | None:
        return self.f()

    @property
    def reward(self) -> float:
        """F1 as a training signal: 1 where nothing was required and nothing given."""
        f1 = self.f1
        return 1.0 if f1 is None else f1


@frozen
class Tally:
    """How many fills or objects were correct, partial, incorrect, spurious and missing.

    ``icr`` and ``ipa`` are the correct and partial fills that owe their credit to a ruling or to
    the judge. ``non`` counts slots where nothing was required and nothing given. Tallies add with
    ``+`` and ``sum``. Ratios are fractions, or None where they are undefined.

    Example:
        >>> (muc_score.Tally(cor=3, mis=1) + muc_score.Tally(spu=1)).f1
        0.75
    """

    cor: int = 0
    par: int = 0
    inc: int = 0
    spu: int = 0
    mis: int = 0
    icr: int = 0
    ipa: int = 0
    non: int = 0
    wrong_set_fills: int = 0
    possible_wrong_set_fills: int = 0

    def __attrs_post_init__(self) -> None:
        if min(_counts(self)) < 0 or self.icr > self.cor or self.ipa > self.par:
            raise ValueError(f"impossible counts: {self}")

    @classmethod
    def total(cls, tallies: Iterable[Self]) -> Self:
        return cls(*map(sum, zip(*map(_counts, tallies), strict=True)))

    def __add__(self, other: Self) -> Self:
        return self.total((self, other)) if isinstance(other, Tally) else NotImplemented

    def __radd__(self, zero: int) -> Self:
        return self if zero == 0 else NotImplemented

    @property
    def pos(self) -> int:
        """How many the key asks for."""
        return self.cor + self.par + self.inc + self.mis

    @property
    def act(self) -> int:
        """How many the response gives."""
        return self.cor + self.par + self.inc + self.spu

    @property
    def credit(self) -> float:
        return self.cor + self.par / 2

    @property
    def ratios(self) -> Ratios:
        return Ratios(self.credit, self.act, self.credit, self.pos)

    @property
    def recall(self) -> float | None:
        return self.ratios.recall

    @property
    def precision(self) -> float | None:
        return self.ratios.precision

    @property
    def overgeneration(self) -> float | None:
        return _ratio(self.spu, self.act)

    @property
    def fallout(self) -> float | None:
        """Of the wrong values that set slots could have been given, the share that were."""
        return _ratio(self.wrong_set_fills, self.possible_wrong_set_fills)

    def f(self, beta: float = 1) -> float | None:
        """Return the F-measure, from unrounded figures. A ``beta`` of 2 favours recall."""
        return self.ratios.f(beta)

    @property
    def f1(self) -> float | None:
        return self.ratios.f1

    @property
    def reward(self) -> float:
        """F1 as a training signal: 1 where nothing was required and nothing given."""
        return self.ratios.reward


_counts = attrgetter(*(field.name for field in fields(Tally)))
