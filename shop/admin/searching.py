from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from shop.substrings import candidates


class IndexedSearch(admin.ModelAdmin):
    """Django's search, among the rows that the indexes allow. Every search field must be in `substrings.INDEXED`."""

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        # Django takes quotes and backslashes out of a term, so a word with one says nothing about the rows.
        if words := [word for word in search_term.split() if not set(word) & set("\"'\\")]:
            queryset = queryset.filter(candidates(self.model, max(words, key=len), *self.search_fields))
        return super().get_search_results(request, queryset, search_term)
