from django.dispatch import Signal

# Sent inside the transaction, with `customer_id`, after a payment, a refund, a change of name or a confirmed email.
customer_history_changed = Signal()

# With `customer`. Receivers of the first return named sections of what they hold, and those of the second erase it.
customer_data_wanted = Signal()
customer_erased = Signal()

# Sent every ten minutes, for other apps' chores.
housekeeping_due = Signal()

# Sent with `moderator` on every start of the demo, once its reviews have been scored.
demo_prepared = Signal()
