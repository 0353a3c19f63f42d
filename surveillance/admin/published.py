"""What the site has published, and its forecasts as the hubs take them."""

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils import timezone

from surveillance.admin.base import RecordAdmin, RegionFilter, admin_page
from surveillance.exports import csv_response
from surveillance.hubs import HUBS
from surveillance.models import PublishedEstimate
from surveillance.queries.hub_forecasts import stored_forecasts


@admin.register(PublishedEstimate)
class PublishedEstimateAdmin(RecordAdmin):
    list_display = ["series", "model", "day", "value", "level", "made_at", "withdrawn_because"]
    list_filter = ["model", ("series__region", RegionFilter)]
    list_select_related = ["series__region"]
    menu_pages = {"hub-files": "Files for the forecast hubs"}

    def get_urls(self) -> list[URLPattern]:
        return [
            path("hubs/", self.admin_site.admin_view(self.hub_files), name="hub-files"),
            *super().get_urls(),
        ]

    def hub_files(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        today = timezone.localdate()
        if hub := HUBS.get(request.GET.get("hub", "")):
            round_date = hub.round_on(today)
            if rows := list(hub.rows(round_date, stored_forecasts(hub))):
                return csv_response(hub.file_name(round_date), hub.header, rows)
            messages.error(request, hub.nothing_for(round_date))
        rounds = [(hub, hub.round_on(today)) for hub in HUBS.values()]
        return admin_page(request, "admin/hub_files.html", "Files for the forecast hubs", rounds=rounds)
