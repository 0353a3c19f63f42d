"""Live sources. Each reads on from its cursor, and saves that in the transaction that stores what it read."""

from datetime import timedelta
from importlib import import_module
from itertools import chain, count
from types import ModuleType

from django.utils import timezone

from surveillance.actions.posts.markers import discover_markers
from surveillance.errors import Refusal, describe
from surveillance.models import Collector, Finding, Run, Source
from surveillance.models.jobs import lease
from surveillance.models.site import sole_writer
from surveillance.sources.http import Busy
from surveillance.sources.services import SERVICES


def add_collector(collector: Collector) -> None:
    """With a source of its own, since a new source must not look like flu in an old one."""
    names = chain([str(collector)], (f"{collector}-{number}" for number in count(2)))
    with sole_writer():
        name = next(name for name in names if not Source.objects.filter(name__iexact=name).exists())
        collector.source = Source.objects.create(name=name, kind=collector.traits.source_kind)
        collector.save()


def collect(collector: Collector) -> Run | None:
    """Catches up. None if another process is at it. A failure is kept on the collector, and raised."""
    with lease(f"collector {collector.pk}") as held:
        if not held:
            return None
        collector.refresh_from_db()
        _check_not_barred(collector)
        interval = collector.traits.interval
        run = _todays_run(collector)
        try:
            _module_of(collector).collect(collector, run)
            collector.error = ""
        except Busy as busy:
            collector.error = describe(busy)
            interval = timedelta(seconds=busy.seconds)
            collector.barred_until = timezone.now() + interval
            raise
        except Exception as error:
            collector.error = describe(error)
            raise
        finally:
            collector.next_at = timezone.now() + interval
            collector.save(update_fields=["next_at", "barred_until", "error"])
            Run.objects.filter(pk=run.pk).update(finished_at=timezone.now(), error=collector.error)
        return run


def sample(collector: Collector) -> str:
    """Asks its service for a little, and says what came. Nothing is stored."""
    _check_not_barred(collector)
    return str(_module_of(collector).sample(collector))


def _module_of(collector: Collector) -> ModuleType:
    """Each service has one here, with the functions `collect` and `sample`."""
    return import_module(f"{__name__}.{collector.traits.name}")


def _check_not_barred(collector: Collector) -> None:
    if collector.is_barred:
        raise Refusal(collector.error or "The service has asked for a rest.")


def _todays_run(collector: Collector) -> Run:
    fields = {"kind": Run.Kind.COLLECT, "source": collector.source, "subject": collector.source.name}
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    return Run.objects.filter(**fields, started_at__gte=midnight).first() or Run.objects.create(**fields)


def discover_in_collected_posts() -> None:
    """Once a month, in the posts of the month before."""
    with_text = [service.name for service in SERVICES.values() if service.keeps_text]
    for collector in Collector.objects.filter(service__in=with_text, enabled=True):
        last_day = collector.region.today().replace(day=1) - timedelta(1)
        first_day = last_day.replace(day=1)
        if not Finding.objects.filter(source=collector.source, first_day=first_day).exists():
            discover_markers(collector.source, first_day, last_day)


def named_collectors(name: str | None) -> list[Collector]:
    """Those that are switched on: all, those of a service, or the one with this source's name."""
    enabled = Collector.objects.filter(enabled=True).select_related("region", "source").order_by("pk")
    chosen = [
        one for one in enabled if name is None or name.lower() in (one.service, one.source.name.lower())
    ]
    if name and not chosen:
        names = ", ".join(one.source.name for one in enabled) or "none"
        raise Refusal(f"No live source {name!r} is switched on. These are: {names}. Add them in the admin.")
    return chosen
