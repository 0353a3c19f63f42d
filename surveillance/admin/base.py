from typing import Any

from django.contrib import admin, messages
from django.db import transaction
from django.http import HttpRequest
from kombu.exceptions import OperationalError

from surveillance.tasks import queue_changed


class RecordAdmin(admin.ModelAdmin[Any]):
    """For rows that only actions may write."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


def refit_in_background(request: HttpRequest) -> None:
    def queue() -> None:
        try:
            queue_changed()
        except OperationalError:
            messages.warning(request, "The task queue cannot be reached. The next refresh will do the refit.")
        else:
            messages.info(request, "The regions concerned are being refitted. Runs shows when that is done.")

    transaction.on_commit(queue)
