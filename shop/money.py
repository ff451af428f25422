"""Amounts in a currency's own minor unit: cents for dollars, and whole yen."""

from decimal import ROUND_HALF_UP, Decimal

from babel.numbers import get_currency_precision

MOST_PLACES = 2  # what the database stores


def rounded(amount: Decimal, currency: str) -> Decimal:
    places = min(get_currency_precision(currency), MOST_PLACES)
    return amount.quantize(Decimal(10) ** -places, ROUND_HALF_UP)
