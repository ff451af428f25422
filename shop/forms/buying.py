from dataclasses import fields
from typing import Any

from django import forms

from shop.addresses import Address
from shop.forms.accounts import country_choices
from shop.models import Order, Variant
from shop.models.carts import MAX_QUANTITY
from shop.payments import payment_methods

ADDRESS_FIELDS = [field.name for field in fields(Address)]


class CartLineForm(forms.Form):
    variant = forms.ModelChoiceField(Variant.objects.select_related("product"))
    quantity = forms.IntegerField(min_value=0, max_value=MAX_QUANTITY)


def _address_line(name: str, label: str, autocomplete: str) -> forms.CharField:
    column = getattr(Order, name).field
    widget = forms.TextInput({"autocomplete": f"shipping {autocomplete}"})
    return forms.CharField(label=label, max_length=column.max_length, required=not column.blank, widget=widget)


def _country() -> forms.ChoiceField:
    return forms.ChoiceField(choices=country_choices, widget=forms.Select({"autocomplete": "shipping country"}))


class AddressForm(forms.Form):
    recipient = _address_line("recipient", "Full name", "name")
    street = _address_line("street", "Street address", "address-line1")
    city = _address_line("city", "Town or city", "address-level2")
    postcode = _address_line("postcode", "Postcode", "postal-code")
    country = _country()

    def address(self) -> Address:
        return Address(**{name: self.cleaned_data[name] for name in ADDRESS_FIELDS})


class QuoteForm(forms.Form):
    """The choices that change a total, read even while the rest of the checkout is incomplete."""

    country = _country()
    shipping_method = forms.IntegerField(required=False)
    discount_code = forms.CharField(
        required=False, max_length=40, widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "characters"})
    )

    def choices(self) -> dict[str, Any]:
        self.is_valid()
        return {"country": ""} | self.cleaned_data


class CheckoutForm(AddressForm, QuoteForm):
    save_address = forms.BooleanField(label="Save this address for next time", required=False)
    payment_method = forms.ChoiceField(
        choices=lambda: [(method.value, method.label) for method in payment_methods()], widget=forms.RadioSelect
    )
    token = forms.UUIDField(widget=forms.HiddenInput)
    quote = forms.CharField(widget=forms.HiddenInput)
