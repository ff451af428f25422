from django.core.signing import BadSignature
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from reviews.invitations import invited_by, stop_invitations


@csrf_exempt  # mail programs post here with no cookie (RFC 8058), and the signature is the proof
@never_cache
def stop(request: HttpRequest, token: str) -> HttpResponse:
    """A GET only asks, because mail scanners open every link."""
    try:
        customer_id = invited_by(token)
    except BadSignature:
        return render(request, "reviews/stop_invitations.html", {"is_broken": True}, status=404)
    if is_done := request.method == "POST":
        stop_invitations(customer_id=customer_id)
    return render(request, "reviews/stop_invitations.html", {"is_done": is_done})
