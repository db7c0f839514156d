"""Amounts that have the code of a currency, such as ``USD 12.50``."""

import re

from muc_score.values.spelling import Amount, amount_in

# The codes of ISO 4217 that are in wide use.
_CODES = frozenset(
    """aed ars aud bdt bgn bhd brl cad chf clp cny cop crc czk dkk dop dzd egp etb eur gbp gel ghs
    gtq hkd huf idr ils inr iqd irr isk jmd jod jpy kes krw kwd kzt lbp lkr mad mxn myr ngn nok
    npr nzd omr pen php pkr pln qar ron rsd rub sar sek sgd thb tnd try twd tzs uah ugx usd uyu
    uzs vnd xaf xof zar""".split()
)
_WITH_A_CODE = re.compile(r"([a-z]{3})([-+\d].*)|(.*\d)([a-z]{3})")


def coded_amount(text: str) -> Amount | None:
    """Return the amount in a lower-case text without spare marks, if it has a currency's code."""
    found = _WITH_A_CODE.fullmatch(text)
    if not found or (code := found[1] or found[4]) not in _CODES:
        return None
    amount = amount_in(found[2] or found[3])
    return Amount(amount.value, code) if amount and not amount.mark else None
