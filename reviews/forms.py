from typing import Any

from django import forms
from django.utils.text import normalize_newlines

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
