from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from fraud.health import report
from fraud.models import Policy
from reviews.models import Reason
from reviews.reading import shop_counts


def how_we_check(request: HttpRequest) -> HttpResponse:
    policy = Policy.current()
    context = {
        "counts": shop_counts(),
        "threshold_percent": 100 * policy.threshold,
        "spot_check_percent": 100 * policy.spot_check_rate,
        "reasons": Reason.labels,
        "identifier_days": settings.IDENTIFIER_DAYS,
    }
    return render(request, "reviews/how_we_check.html", context)


@never_cache
def health(request: HttpRequest) -> HttpResponse:
    found = report()
    return JsonResponse(found, status=200 if found["ok"] else 503)
