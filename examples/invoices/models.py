"""An invoice as a Pydantic model. Data classes, attrs classes and TypedDicts work the same way."""

import datetime
from typing import Annotated, Literal

from pydantic import BaseModel

from muc_score import Scored


class Item(BaseModel):
    name: Annotated[str, Scored(id=True)]
    quantity: int
    price: Annotated[float, Scored(tolerance=0.01)]


class Payment(BaseModel):
    method: Literal["card", "cash", "bank_transfer"]
    amount: float


class Invoice(BaseModel):
    vendor: str
    date: datetime.date | None
    items: list[Item]
    payment: Payment
