"""Two mock servers on loopback. The first stands for a public host, and the second for a private one."""

import socket
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from ipaddress import ip_address
from threading import Thread

import pytest
from PIL import Image

from shop.models import Picture
from transfer import downloads
from transfer.downloads import DownloadFailed, download, is_public
from transfer.importing import Options
from transfer.products import import_products


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        _, _, elsewhere = self.path.partition("?to=")
        self.send_response(302 if elsewhere or self.path == "/loop" else 404 if self.path == "/gone" else 200)
        self.send_header("Location", elsewhere or "/loop")
        self.end_headers()
        Image.new("RGB", (8, 8)).save(picture := BytesIO(), "PNG")
        with suppress(OSError):
            self.wfile.write(picture.getvalue())
            for _ in range(200 * (self.path == "/drip")):
                self.wfile.write(b".")
                time.sleep(0.02)

    def log_message(self, *_):
        pass


def serve(host, port):
    with ThreadingHTTPServer((host, port), Handler) as server:
        server.asked, server.url = [], f"http://{host}:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def private():
    yield from serve("127.0.0.1", 0)


@pytest.fixture
def public(private, monkeypatch):
    monkeypatch.setattr(downloads, "is_public", lambda address: str(address) == "127.0.0.2" or is_public(address))
    yield from serve("127.0.0.2", private.server_port)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])
def test_a_private_server_is_never_asked(private, host):
    with pytest.raises(DownloadFailed, match="private"):
        download(f"http://{host}:{private.server_port}/a.png")
    assert private.asked == []


@pytest.mark.parametrize("address", ["::1", "64:ff9b::7f00:1", "2002:7f00:1::"])
def test_loopback_is_private_however_ipv6_wraps_it(address):
    assert not is_public(ip_address(address))


def test_a_redirect_is_followed_only_to_a_public_server(public, private):
    assert download(f"{public.url}/?to=/a.png").startswith(b"\x89PNG")
    with pytest.raises(DownloadFailed, match="private"):
        download(f"{public.url}/?to={private.url}/a.png")
    assert private.asked == []


def test_a_name_that_changes_its_address_after_the_check_gains_nothing(public, private, monkeypatch):
    answers, look_up = iter(["127.0.0.2"]), socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *rest, **kw: look_up(next(answers, "127.0.0.1"), *rest, **kw))
    download(f"http://pictures.test:{public.server_port}/a.png")
    assert (public.asked, private.asked) == (["/a.png"], [])


@pytest.mark.parametrize(
    ("path", "limit", "cause"),
    [
        ("/a.png", {"MAX_BYTES": 10}, "larger"),
        ("/drip", {"MOST_SECONDS": 0.2}, "too long"),
        ("/loop", {}, "too often"),
        ("/?to=data:,a", {}, "not an http"),
    ],
)
def test_a_download_past_a_limit_is_refused(public, monkeypatch, path, limit, cause):
    for name, value in limit.items():
        monkeypatch.setattr(downloads, name, value)
    with pytest.raises(DownloadFailed, match=cause):
        download(public.url + path)


def test_pictures_come_only_on_request_and_only_once(db, public, tmp_path, settings):
    settings.MEDIA_ROOT = tmp_path
    (path := tmp_path / "p.csv").write_text(f'name,price,pictures\nMug,5,"{public.url}/a.png, {public.url}/gone"\n')
    import_products(path, Options())
    import_products(path, Options(download_pictures=True, dry_run=True))
    assert public.asked == []
    notes = import_products(path, Options(download_pictures=True)).notes
    assert f"No picture for Mug from {public.url}/gone: the server answered 404" in notes
    import_products(path, Options(download_pictures=True))
    assert Picture.objects.count() == 1
