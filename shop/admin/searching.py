from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from shop.search import MAX_WORDS
from shop.substrings import candidates, has_part


class IndexedSearch(admin.ModelAdmin):
    """Finds rows with each word in one of the search fields, all of which must be in `substrings.INDEXED`."""

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        if words := [word.strip("\"'") for word in search_term.split()][:MAX_WORDS]:
            queryset = queryset.filter(candidates(self.model, max(words, key=len), *self.search_fields))
        return queryset.filter(*(has_part(word, *self.search_fields) for word in words)), False
