from typing import Any

from django import forms
from django.http import QueryDict

from shop.models import Category

SORTS = [
    ("newest", "Newest"),
    ("rating", "Best rated"),
    ("price", "Lowest price"),
    ("-price", "Highest price"),
]


class BrowseForm(forms.Form):
    """Filters and sorting. A field with an error shows it and is left out of `cleaned_data`; the rest still apply."""

    q = forms.CharField(label="Search", required=False, max_length=200)
    category = forms.ChoiceField(required=False)
    min_price = forms.DecimalField(label="Price from", required=False, min_value=0, max_digits=12, decimal_places=2)
    max_price = forms.DecimalField(label="Price to", required=False, min_value=0, max_digits=12, decimal_places=2)
    rating = forms.TypedChoiceField(
        required=False, coerce=int, choices=[("", "Any"), *((str(n), f"{n} stars and up") for n in (4, 3, 2))]
    )
    in_stock = forms.BooleanField(required=False)
    sort = forms.ChoiceField(label="Sort by", required=False)

    def __init__(self, data: QueryDict, *, categories: list[Category], searching: bool) -> None:
        super().__init__(data)
        fields: dict[str, Any] = self.fields
        fields["category"].choices = [("", "All"), *((category.slug, category.name) for category in categories)]
        fields["sort"].choices = [("relevance", "Relevance"), *SORTS] if searching else SORTS
        if not searching:
            del fields["q"]

    def clean(self) -> None:
        low, high = self.cleaned_data.get("min_price"), self.cleaned_data.get("max_price")
        if low is not None and high is not None and low > high:
            self.add_error("max_price", "This is below the lowest price that you chose.")

    @property
    def is_filtering(self) -> bool:
        return any(self.data.get(name) for name in ("category", "min_price", "max_price", "rating", "in_stock"))

    @property
    def controls(self) -> list[forms.BoundField]:
        return [self[name] for name in ("min_price", "max_price", "rating", "sort")]
