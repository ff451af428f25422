from typing import Any

from allauth.account.forms import AddEmailForm, SignupForm
from allauth.account.models import EmailAddress
from django import forms
from django.contrib import messages
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django_countries import countries

from shop.listings import CATEGORIES
from shop.models import User


def country_choices() -> list[tuple[str, str]]:
    return [("", "Choose a country"), *countries]


class ProfileForm(forms.Form):
    display_name = forms.CharField(
        max_length=User.display_name.field.max_length,
        help_text="Shown beside your reviews.",
        widget=forms.TextInput({"autocomplete": "nickname"}),
    )
    location = forms.ChoiceField(
        choices=country_choices, required=False, widget=forms.Select({"autocomplete": "country"})
    )
    interests = forms.ModelMultipleChoiceField(CATEGORIES, required=False, widget=forms.CheckboxSelectMultiple)


class OwnProfileForm(ProfileForm):
    wants_invitations = forms.BooleanField(label="Email me one invitation to review after each order", required=False)


class RegistrationForm(SignupForm, ProfileForm):
    field_order = ["email", "password1", "display_name", "location", "interests"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = "At least 8 characters, not all digits, and not a common password."
        for field in self.fields.values():
            field.widget.attrs.pop("placeholder", None)

    def try_save(self, request: HttpRequest) -> tuple[User | None, HttpResponse | None]:
        try:
            return super().try_save(request)
        except IntegrityError:
            # Hashing a password is slow enough for both halves of a double click to pass validation.
            messages.info(request, "That account has just been created. Please sign in.")
            return None, redirect("account_login")


class NewEmailForm(AddEmailForm):
    def clean_email(self) -> str:
        # allauth lets another account's address through, to fail against our unique column once it is confirmed.
        email = super().clean_email()
        if User.objects.filter(email=email).exists():
            raise forms.ValidationError("Another account uses this address.")
        return email

    def save(self, request: HttpRequest) -> EmailAddress:
        # allauth would take a current address that was never confirmed for an abandoned change, and blank it.
        EmailAddress.objects.filter(user=self.user, verified=False).exclude(email=self.user.email).delete()
        return EmailAddress.objects.add_email(request, self.user, self.cleaned_data["email"], confirm=True)
