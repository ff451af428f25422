class CardError(Exception):
    """The message says what went wrong, in words for a customer or for staff."""


class StripeUnavailable(CardError):
    """Stripe is down, slow or busy. What was asked of it may have happened all the same."""
