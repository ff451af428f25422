from dataclasses import fields

from django import forms

from shop.checkout import Address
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


class CheckoutForm(forms.Form):
    recipient = _address_line("recipient", "Full name", "name")
    street = _address_line("street", "Street address", "address-line1")
    city = _address_line("city", "Town or city", "address-level2")
    postcode = _address_line("postcode", "Postcode", "postal-code")
    country = forms.ChoiceField(choices=country_choices, widget=forms.Select({"autocomplete": "shipping country"}))
    payment_method = forms.ChoiceField(
        choices=lambda: [(method.value, method.label) for method in payment_methods()], widget=forms.RadioSelect
    )
    token = forms.UUIDField(widget=forms.HiddenInput)
    quote = forms.CharField(widget=forms.HiddenInput)

    def address(self) -> Address:
        return Address(**{name: self.cleaned_data[name] for name in ADDRESS_FIELDS})
