"""Card payments through Stripe Checkout. docs/cards.md describes them."""
