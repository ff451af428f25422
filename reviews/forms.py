from typing import Any

from django import forms
from django.utils.text import normalize_newlines

from reviews.models import Reason
from reviews.models.responses import MAX_MESSAGE
from reviews.models.reviews import MAX_TEXT, MAX_TITLE


class ParagraphsField(forms.CharField):
    """Counts a line break as one character, as the browser's `maxlength` does, though it sends two."""

    def to_python(self, value: Any) -> str:
        return normalize_newlines(super().to_python(value) or "")


class ReviewForm(forms.Form):
    stars = forms.TypedChoiceField(
        widget=forms.RadioSelect,
        choices=list(enumerate(["Poor", "Disappointing", "Fair", "Good", "Excellent"], start=1)),
        coerce=int,
        error_messages=dict.fromkeys(["required", "invalid_choice"], "Choose from one to five stars."),
    )
    title = forms.CharField(max_length=MAX_TITLE, required=False)
    text = ParagraphsField(
        label="Your review",
        max_length=MAX_TEXT,
        required=False,
        help_text="What did you use it for, and how did it do? Good and bad are equally welcome.",
        widget=forms.Textarea({"rows": 7}),
    )
    is_incentivised = forms.BooleanField(
        label="I was given something for writing this, such as a free product or a discount", required=False
    )


class AppealForm(forms.Form):
    message = ParagraphsField(
        label="What should the moderator know?",
        max_length=MAX_MESSAGE,
        required=False,
        help_text="It is never published.",
        widget=forms.Textarea({"rows": 5}),
    )


class ReportForm(forms.Form):
    reason = forms.ChoiceField(
        label="What is wrong with it?",
        widget=forms.RadioSelect,
        choices=Reason.choices,
        error_messages=dict.fromkeys(["required", "invalid_choice"], "Choose a reason from the list."),
    )
