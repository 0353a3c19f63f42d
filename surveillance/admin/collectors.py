from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest

from surveillance import tasks
from surveillance.actions.collecting import add_collector
from surveillance.models import Collector, Run
from surveillance.models.collectors import MILLS_A_DOLLAR
from surveillance.sources.services import SERVICES

STATE = ["source", "started", "reached", "problem", "remarks", "outages"]
OUTAGES_SHOWN = 20


@admin.register(Collector)
class CollectorAdmin(admin.ModelAdmin[Collector]):
    """One can be switched off but not deleted, as its counts cannot be read without its outages."""

    list_display = ["source", "enabled", "reached", "problem"]
    list_select_related = ["source"]
    autocomplete_fields = ["region"]

    def get_fields(self, request: HttpRequest, obj: Collector | None = None) -> list[str]:  # type: ignore[override]
        if obj is None:
            settings = [name for service in SERVICES.values() for name in service.settings]
            return ["service", "region", "enabled", *settings]
        spending = ["this_month"] if "monthly_cap" in obj.traits.settings else []
        return ["service", "region", "enabled", *obj.traits.settings, *spending, *STATE]

    def get_readonly_fields(self, request: HttpRequest, obj: Collector | None = None) -> list[str]:
        return ["service", "region", "this_month", *STATE] if obj else []

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    @admin.display(description="Spent this month")
    def this_month(self, collector: Collector) -> str:
        return f"${collector.spent_this_month / MILLS_A_DOLLAR:.2f}"

    @admin.display
    def remarks(self, collector: Collector) -> str:
        latest = Run.objects.filter(source=collector.source).first()
        return "\n".join(latest.notes) if latest else ""

    @admin.display
    def outages(self, collector: Collector) -> str:
        return "\n".join(map(str, collector.gaps.all()[:OUTAGES_SHOWN])) or "None"

    def save_model(self, request: HttpRequest, obj: Collector, form: Any, change: bool) -> None:
        if change:
            obj.save(update_fields=form.changed_data)  # A running collector is moving the other fields.
        else:
            add_collector(obj)
        if obj.enabled and obj.is_barred:
            messages.warning(request, f"It cannot be collected yet. {obj.problem}")
        elif obj.enabled:
            messages.info(request, "It is being collected in the background.")
            tasks.collect.later(obj.pk)
