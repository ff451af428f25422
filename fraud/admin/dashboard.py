from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path

from fraud.admin.screens import Screen
from fraud.models import Dashboard, Heartbeat
from fraud.reports import dashboard as overview
from fraud.reports.charts import daily_columns


@admin.register(Dashboard)
class DashboardScreen(Screen[Dashboard]):
    def get_urls(self) -> list[URLPattern]:
        return [path("", self.admin_site.admin_view(self.dashboard), name="fraud_dashboard_changelist")]

    def dashboard(self, request: HttpRequest) -> HttpResponse:
        self.moderator(request)
        decisions = overview.recent_decisions()
        holds, agreement = overview.holds_each_day(decisions), overview.agreement(decisions)
        context = {
            "heartbeat": Heartbeat.objects.first(),
            "backlog": overview.backlog(),
            "holds": daily_columns(holds),
            "agreement": agreement,
            "agreed": agreement[0][1],
            "misses": overview.misses(decisions),
            "by_stars": overview.hold_rate_by_stars(),
            "attacked": overview.products_under_attack(),
            "days": overview.DAYS,
            "most_rows": overview.MOST_ROWS,
            "is_capped": len(decisions) == overview.MOST_ROWS,
        }
        return self.page(request, "fraud/dashboard.html", title="Dashboard", **context)
