from django.dispatch import Signal

# Sent inside the transaction, with `customer_id`, after a payment, a refund, a change of name or a confirmed email.
customer_history_changed = Signal()
