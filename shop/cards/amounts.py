"""Amounts as Stripe counts them: https://docs.stripe.com/currencies"""

from decimal import Decimal

from shop.cards.errors import CardError

ZERO_DECIMAL = "BIF CLP DJF GNF JPY KMF KRW MGA PYG RWF VND VUV XAF XOF XPF".split()
THREE_DECIMAL = "BHD JOD KWD OMR TND".split()
WHOLE_BUT_IN_HUNDREDTHS = ["ISK", "UGX"]


def to_minor(amount: Decimal, currency: str) -> int:
    """Raises CardError rather than round."""
    currency = currency.upper()
    step = Decimal(1 if currency in ZERO_DECIMAL + WHOLE_BUT_IN_HUNDREDTHS else "0.01")
    if amount % step:
        raise CardError(f"A card cannot take {amount} {currency}: the amount must be a multiple of {step}.")
    return int(amount.scaleb(_places(currency)))


def from_minor(amount: int, currency: str) -> Decimal:
    return Decimal(amount).scaleb(-_places(currency.upper()))


def _places(currency: str) -> int:
    return 0 if currency in ZERO_DECIMAL else 3 if currency in THREE_DECIMAL else 2
