"""The things that staff do to one order, each a form that asks and then acts."""

from typing import Any

from django import forms

from shop.fulfilment import call_off, receive_payment, refund_order, ship_order
from shop.models import Order


class Step(forms.Form):
    title: str
    advice: str

    def __init__(self, data: Any, order: Order) -> None:
        super().__init__(data)
        self.order = order

    def is_open(self) -> bool:
        return self.order.is_unpaid

    def take(self) -> str:
        """Act, and say what was done."""
        raise NotImplementedError


class MarkPaid(Step):
    title = "Mark paid"
    advice = "Do this once the whole amount has arrived."

    def is_open(self) -> bool:
        return self.order.is_unpaid and not self.order.is_paid_through_stripe

    def take(self) -> str:
        receive_payment(order=self.order)
        return "Marked as paid."


class Ship(Step):
    title = "Ship"
    advice = "The customer is emailed that it is on its way."
    tracking = forms.CharField(max_length=255, required=False, help_text="Optional: the carrier and number, or a link.")

    def is_open(self) -> bool:
        return self.order.can_be_shipped

    def take(self) -> str:
        ship_order(order=self.order, **self.cleaned_data)
        return "Marked as shipped."


class Cancel(Step):
    title = "Cancel order"
    advice = "Its items go back in stock. This cannot be undone."

    def take(self) -> str:
        call_off(order=self.order)
        return "Cancelled."


class Refund(Step):
    title = "Refund"
    advice = "This records the refund and emails the customer. Return the money yourself."
    amount = forms.DecimalField(max_digits=12, decimal_places=2)
    put_back = forms.BooleanField(label="Put all of its items back in stock", required=False)
    attempt = forms.IntegerField(min_value=0, max_value=1_000_000, widget=forms.HiddenInput)

    def __init__(self, data: Any, order: Order) -> None:
        super().__init__(data, order)
        self.initial = {"amount": order.refundable, "attempt": order.refund_attempts}
        self.fields["amount"].help_text = f"At most {order.refundable} {order.currency}."
        if order.is_paid_through_stripe:
            self.advice = "Stripe returns the money to the customer's card. This cannot be undone."
        if order.is_restocked or order.imported_id:
            del self.fields["put_back"]

    def is_open(self) -> bool:
        return self.order.refundable > 0

    def take(self) -> str:
        refund_order(order=self.order, **self.cleaned_data)
        return f"Refunded {self.cleaned_data['amount']:.2f} {self.order.currency}."


STEPS: dict[str, type[Step]] = {"pay": MarkPaid, "ship": Ship, "cancel": Cancel, "refund": Refund}
