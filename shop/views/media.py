from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe
from django.views.static import serve


@require_safe
@cache_control(public=True, max_age=24 * 60 * 60)
def media(request: HttpRequest, path: str) -> HttpResponseBase:
    """Serve an upload. WhiteNoise cannot, as it only knows the files that were there when it started."""
    response = serve(request, path, document_root=str(settings.MEDIA_ROOT))
    # Whatever an upload turns out to hold, it cannot act as a page of the shop.
    response["Content-Security-Policy"] = "default-src 'none'; sandbox"
    return response
