"""Who is asking. The scorer, allauth and the rate limits all take the address from here."""

from ipaddress import IPv4Address, IPv6Address, ip_address

from django.conf import settings
from django.http import HttpRequest

FORWARDING_HEADERS = ("X-Forwarded-For", "Forwarded", "X-Real-IP")


def client_address(request: HttpRequest) -> str:
    """The customer's IP address, or "" when all that is known is a proxy's, which every customer shares."""
    peer = _parse(request.META.get("REMOTE_ADDR", ""))
    if peer is None:
        return ""
    if _is_trusted(peer):
        # Each proxy appends whom it heard from, so whatever is left of the first stranger is the stranger's own claim.
        for hop in map(_parse, reversed(request.headers.get("X-Forwarded-For", "").split(","))):
            if hop is None or not _is_trusted(hop):
                return str(hop or "")
        return ""
    if settings.PUBLIC_URL and not peer.is_global:
        return ""
    # Once the proxies are named, anyone else is a customer, and cannot hide by sending a header.
    if not settings.TRUSTED_PROXIES and any(header in request.headers for header in FORWARDING_HEADERS):
        return ""
    return str(peer)


def _parse(text: str) -> IPv4Address | IPv6Address | None:
    text = text.strip()
    if text.startswith("[") or text.count(":") == 1:  # some load balancers add the port
        text = text[1:].partition("]")[0] if text.startswith("[") else text.partition(":")[0]
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _is_trusted(address: IPv4Address | IPv6Address) -> bool:
    return any(address in network for network in settings.TRUSTED_PROXIES)
