from pathlib import PurePosixPath

from django.core.files.storage import default_storage
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.cache import patch_cache_control
from django.views.decorators.http import require_safe

TYPES = {".jpg": "image/jpeg"} | {f".{kind}": f"image/{kind}" for kind in ("avif", "gif", "jpeg", "png", "webp")}
CACHE_SECONDS = 365 * 86_400  # a changed picture gets a new name


@require_safe
def media(request: HttpRequest, path: str) -> HttpResponse:
    """Serve a picture from any storage. WhiteNoise only knows the files that were on disk when it started."""
    content_type = TYPES.get(PurePosixPath(path).suffix.lower())
    if not content_type or not (path.isascii() and path.isprintable()):
        raise Http404
    try:
        with default_storage.open(path) as file:
            response = HttpResponse(file.read(), content_type=content_type)
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
        raise Http404 from None
    patch_cache_control(response, public=True, max_age=CACHE_SECONDS, immutable=True)
    # Whatever a file turns out to hold, it cannot act as a page of the shop.
    response["Content-Security-Policy"] = "default-src 'none'; sandbox"
    return response
