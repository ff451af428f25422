"""Fetching an address that a file names, without letting the file reach the shop's own network."""

import socket
import ssl
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from threading import Timer
from time import monotonic
from urllib.parse import quote, urljoin, urlsplit

from shop.pictures import MAX_BYTES

MOST_SECONDS = 20.0  # for one file, redirects included
MOST_REDIRECTS = 4
PORTS = {"http": 80, "https": 443}
# Other IPv6 ranges, and 6to4 and Teredo within this one, can carry a private IPv4 address.
_UNICAST = ip_network("2000::/3")


class DownloadFailed(Exception):
    pass


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address) and (address not in _UNICAST or address.sixtofour or address.teredo):
        return False
    return address.is_global and not address.is_multicast


def download(url: str) -> bytes:
    deadline = monotonic() + MOST_SECONDS
    try:
        for _ in range(MOST_REDIRECTS + 1):
            content, elsewhere = _get(url, deadline)
            if not elsewhere:
                return content
            url = urljoin(url, elsewhere)
    except (OSError, HTTPException, ValueError) as error:
        raise DownloadFailed("it took too long" if monotonic() >= deadline else str(error)) from error
    raise DownloadFailed("it redirects too often")


def _get(url: str, deadline: float) -> tuple[bytes, str]:
    """The content, or where to look next."""
    parts = urlsplit(url)
    if parts.scheme not in PORTS or not parts.hostname:
        raise DownloadFailed("it is not an http or https address")
    port = parts.port or PORTS[parts.scheme]
    with closing(HTTPConnection(parts.hostname, port)) as connection:
        connection.default_port = PORTS[parts.scheme]
        connection.sock = _connect(parts.hostname, port, deadline)
        # A socket's timeout starts again with every byte, so a slow drip has to be cut off from outside.
        with connection.sock.dup() as line:
            timer = Timer(deadline - monotonic(), _hang_up, [line])
            timer.start()
            try:
                if parts.scheme == "https":
                    tls = ssl.create_default_context()
                    connection.sock = tls.wrap_socket(connection.sock, server_hostname=parts.hostname)
                target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
                connection.request("GET", quote(target, "/%?&=+,:;@"), headers={"User-Agent": "Candor"})
                with connection.getresponse() as response:
                    if response.status in (301, 302, 303, 307, 308) and (elsewhere := response.getheader("Location")):
                        return b"", elsewhere
                    if response.status != 200:
                        raise DownloadFailed(f"the server answered {response.status}")
                    content = response.read(MAX_BYTES + 1)
            finally:
                timer.cancel()
    if monotonic() >= deadline:
        raise TimeoutError
    if len(content) > MAX_BYTES:
        raise DownloadFailed(f"it is larger than {MAX_BYTES // 10**6} MB")
    return content, ""


def _connect(host: str, port: int, deadline: float) -> socket.socket:
    """The name is looked up once, so the address that was checked is the one that is dialled."""
    answers = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    if not all(is_public(ip_address(place[0])) for *_, place in answers):
        raise DownloadFailed("it leads to a private address")
    for family, kind, _, _, place in answers:
        with suppress(OSError), socket.socket(family, kind) as line:
            line.settimeout(max(deadline - monotonic(), 0.001))
            line.connect(place)
            return line.dup()
    raise ConnectionError("the server cannot be reached")


def _hang_up(line: socket.socket) -> None:
    with suppress(OSError):
        line.shutdown(socket.SHUT_RDWR)
