"""What the OpenAPI schema says of every call: its section, its name, its token and its errors."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from rest_framework import serializers

from api.access import BearerToken, Visitor
from api.errors import CODES


class Fault(serializers.Serializer):
    code = serializers.ChoiceField(list(CODES.values()))
    message = serializers.CharField()
    fields = serializers.DictField(child=serializers.ListField(child=serializers.CharField()))  # type: ignore[assignment]


class Error(serializers.Serializer):
    error = Fault()


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerToken
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class Schema(AutoSchema):
    def get_tags(self) -> list[str]:
        return [self.view.__module__.rpartition(".")[2].capitalize()]

    def get_operation_id(self) -> str:
        return f"{self.method.lower()}{type(self.view).__name__}"

    def get_auth(self) -> list[Any]:
        return [*super().get_auth(), *([{}] if Visitor in self.view.permission_classes else [])]

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        if operation := super().get_operation(*args, **kwargs):
            content = {"application/json": {"schema": self.resolve_serializer(Error, "response").ref}}
            operation["responses"]["default"] = {"description": "An error.", "content": content}
        return operation
