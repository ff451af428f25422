from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from api.models import Token
from api.tokens import issue_token
from fraud.models import Client

admin.site.register(Client, search_fields=["name"], ordering=["name"])


@admin.register(Token)
class TokenAdmin(admin.ModelAdmin[Token]):
    """Deleting a token revokes it."""

    list_display = ["name", "user", "client", "created_at"]
    list_select_related = ["user", "client"]
    search_fields = ["name", "user__email", "client__name"]
    autocomplete_fields = ["user"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser  # whoever makes a token can act as anyone

    def has_change_permission(self, request: HttpRequest, obj: Token | None = None) -> bool:
        return False

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        field = super().formfield_for_foreignkey(db_field, request, **options)
        if field and db_field.name == "user":
            field.help_text = "Type a whole email address, since two people can have the same name."
        return field

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.secret = issue_token(token=obj)

    def response_add(self, request: HttpRequest, obj: Token, post_url_continue: str | None = None) -> HttpResponse:
        """A page of its own, since a message would put the secret in a cookie."""
        context = self.admin_site.each_context(request) | {"title": "Copy your token", "token": obj}
        return TemplateResponse(request, "api/new_token.html", context)
