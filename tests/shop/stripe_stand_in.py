"""The little of Stripe that the shop uses, on loopback, written from https://docs.stripe.com/api."""

import hmac
import json
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Lock, Thread
from urllib.parse import parse_qsl, urlsplit
from uuid import uuid4

KEY, WEBHOOK_SECRET = "sk_test_stand_in", "whsec_stand_in"


def refusal(status, message, kind="invalid_request_error", **more):
    return status, {"error": {"type": kind, "message": message, **more}}


def listing(items, path):
    return 200, {"object": "list", "url": path, "has_more": False, "data": list(items)[::-1]}


def signed(kind, subject, *, secret=WEBHOOK_SECRET, age=0):
    """The arguments with which a test client delivers an event."""
    body = json.dumps({"id": f"evt_{uuid4().hex}", "object": "event", "type": kind, "data": {"object": subject}})
    at = int(time.time()) - age
    digest = hmac.new(secret.encode(), f"{at}.{body}".encode(), "sha256").hexdigest()
    return {"data": body, "content_type": "application/json", "headers": {"Stripe-Signature": f"t={at},v1={digest}"}}


class StandIn(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.sessions, self.payments, self.refunds, self.answers = {}, {}, [], {}
        self.lock = Lock()
        self.is_down = False
        self.post_delay = 0  # seconds between doing a POST's work and answering it
        self.before_post = lambda: None
        self.refund_status = "succeeded"

    def pay(self, session_id, status="succeeded", **changes):
        """What a customer does on Stripe's page, or what their bank does later."""
        session = self.sessions[session_id]
        assert session["status"] != "expired"
        name = session["payment_intent"] or f"pi_{uuid4().hex}"
        money = {"amount": session["amount_total"], "currency": session["currency"]} | changes
        self.payments[name] = {"id": name, "object": "payment_intent", "status": status, **money}
        paid = "paid" if status == "succeeded" else "unpaid"
        session.update(status="complete", payment_status=paid, payment_intent=name, url=None)
        return dict(session)

    def expire(self, session_id):
        self.sessions[session_id].update(status="expired", url=None)
        return dict(self.sessions[session_id])

    def refund(self, payment, amount):
        money = {"amount": amount, "currency": self.payments[payment]["currency"], "payment_intent": payment}
        self.refunds.append({"id": f"re_{uuid4().hex}", "object": "refund", "status": self.refund_status, **money})
        return self.refunds[-1]

    def answer(self, method, path, form, headers):
        if self.is_down:
            return refusal(503, "Unavailable", "api_error")
        if headers["Authorization"] != f"Bearer {KEY}":
            return refusal(401, f"Invalid API Key provided: {headers['Authorization']}")
        if method == "GET":
            return self.read(path, form)
        self.before_post()
        key = headers["Idempotency-Key"]
        if key not in self.answers:
            self.answers[key] = form, json.dumps(self.write(path, form))
        first_form, first_answer = self.answers[key]
        return json.loads(first_answer) if form == first_form else refusal(400, "Key reused", "idempotency_error")

    def read(self, path, form):
        if path in ("/v1/refunds", "/v1/checkout/sessions"):
            items = self.refunds if path == "/v1/refunds" else self.sessions.values()
            return listing((item for item in items if item["payment_intent"] == form["payment_intent"]), path)
        if not (session := self.sessions.get(path.removeprefix("/v1/checkout/sessions/"))):
            return refusal(404, "No such checkout.session", code="resource_missing")
        if form.get("expand[0]") == "payment_intent":
            return 200, session | {"payment_intent": self.payments.get(session["payment_intent"])}
        return 200, session

    def write(self, path, form):
        if path == "/v1/checkout/sessions":
            return self.create_session(form)
        if path == "/v1/refunds":
            payment, amount = form["payment_intent"], int(form["amount"])
            standing = [r["amount"] for r in self.refunds if r["payment_intent"] == payment and r["status"] != "failed"]
            if amount + sum(standing) > self.payments[payment]["amount"]:
                return refusal(400, "Refund amount is greater than unrefunded amount on charge")
            return 200, self.refund(payment, amount)
        session_id = path.removeprefix("/v1/checkout/sessions/").removesuffix("/expire")
        if self.sessions[session_id]["status"] != "open":
            return refusal(400, "Only open Checkout Sessions can be expired.")
        return 200, self.expire(session_id)

    def create_session(self, form):
        amount = int(form["line_items[0][price_data][unit_amount]"]) * int(form["line_items[0][quantity]"])
        if amount < 50:
            return refusal(400, "The total must be at least 50 cents.", code="amount_too_small")
        if not 1_800 <= int(form["expires_at"]) - time.time() <= 86_400:
            return refusal(400, "expires_at must be from 30 minutes to 24 hours away.")
        name = f"cs_test_{uuid4().hex}{uuid4().hex[:26]}"
        self.sessions[name] = {
            "id": name,
            "object": "checkout.session",
            "url": f"{self.url}/pay/{name}",
            "status": "open",
            "payment_status": "unpaid",
            "payment_intent": None,
            "amount_total": amount,
            "currency": form["line_items[0][price_data][currency]"],
            "client_reference_id": form.get("client_reference_id"),
            "success_url": form["success_url"],
        }
        return 200, self.sessions[name]

    def handle_error(self, request, client_address):
        """A client that has timed out is gone before its answer."""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        form = dict(parse_qsl(url.query or self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()))
        with self.server.lock:
            status, answer = self.server.answer(self.command, url.path, form, self.headers)
            body = json.dumps(answer).encode()
        time.sleep(self.server.post_delay if self.command == "POST" else 0)
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *_):
        pass


def standing_in(settings, monkeypatch):
    """The body of a fixture that turns cards on, with every request going to the stand-in."""
    with StandIn() as server:
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr("shop.cards.api.ADDRESS", server.url)
        monkeypatch.setattr("shop.cards.api.RETRIES", 0)
        settings.STRIPE_SECRET_KEY, settings.STRIPE_WEBHOOK_SECRET = KEY, WEBHOOK_SECRET
        Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        yield server
        server.shutdown()
