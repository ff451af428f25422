"""API_EXAMPLES=100 runs the generated calls for longer."""

import os

import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.management import call_command
from django.core.signals import request_finished, request_started
from django.db import close_old_connections
from hypothesis import Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

EXAMPLES = int(os.getenv("API_EXAMPLES", "2"))
SECTIONS = {"customer": ["Catalogue", "Buying", "Reviews"], "moderator": ["Moderation"], "client": ["Scoring"]}


def test_the_schema_is_valid_without_warnings(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert "/api/v1/score/" in (tmp_path / "schema.yaml").read_text()


@pytest.fixture
def schema(db, monkeypatch):
    monkeypatch.setattr("shop.operations.limits.Limit.spend", lambda limit, who: None)
    # As Django's test client does, so that the test's transaction outlives a request.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi("/api/v1/schema/", WSGIHandler())
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_generated_calls_meet_no_server_error_and_answers_fit_the_schema(shop, schema):
    statuses = set()
    for role, sections in SECTIONS.items():
        for result in schema.include(tag=sections).get_all_operations():
            statuses |= try_out(result.ok(), getattr(shop, role), shop)
    assert {200, 400} <= statuses


def try_out(operation, caller, shop):
    statuses = set()
    cases = operation.as_strategy()
    if operation.body or operation.query:
        cases |= operation.as_strategy(generation_mode=schemathesis.GenerationMode.NEGATIVE)
    review = shop.own if "/my/" in operation.path else shop.published
    real = {"slug": "kettle", "id": shop.own.order_id if "/orders/" in operation.path else review.pk}

    @settings(max_examples=EXAMPLES, phases=[Phase.generate])
    @given(cases)
    def call(case):
        made_up = case.path_parameters or {}
        for path in [made_up, *([{name: real[name] for name in made_up}] if made_up.keys() & real else [])]:
            case.path_parameters = path
            response = case.call(headers=caller.headers)
            case.validate_response(response, checks=[not_a_server_error, response_schema_conformance])
            statuses.add(response.status_code)

    call()
    return statuses
