"""An invoice as data classes. Pydantic models, attrs classes and TypedDicts work the same way."""

import datetime
from dataclasses import dataclass
from typing import Annotated, Literal

from muc_score import Scored


@dataclass
class Item:
    name: Annotated[str, Scored(id=True)]
    quantity: int
    price: Annotated[float, Scored(tolerance=0.01)]


@dataclass
class Payment:
    method: Literal["card", "cash", "bank_transfer"]
    amount: float


@dataclass
class Invoice:
    vendor: str
    date: datetime.date | None
    items: list[Item]
    payment: Payment
