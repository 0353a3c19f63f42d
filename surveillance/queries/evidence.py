"""Everything that a model may read about a series."""

from dataclasses import replace

from django.db.models import Exists, OuterRef, Q, QuerySet

from surveillance.errors import Refusal
from surveillance.models import DailyCount, Location, Region, Series, SignalRow, Source
from surveillance.nowcast.evidence import Evidence, Pool
from surveillance.nowcast.signals import Signal
from surveillance.queries.counts import load_signal, sources_of
from surveillance.queries.pool import load_pool, profile_of
from surveillance.queries.reference_rates import ReferenceRates, reference_rates
from surveillance.queries.related import related_series


def regions_with_signals(sources: list[Source] | None = None) -> QuerySet[Region]:
    """Those with a count table, or with posts of their own or of their parts. By default, from any source."""
    chosen = Q() if sources is None else Q(source__in=sources)
    counted = Location.objects.filter(Exists(DailyCount.objects.filter(chosen, location=OuterRef("pk"))))
    with_posts = Location.objects.regions_of(counted.values_list("pk", flat=True))
    tables = SignalRow.objects.filter(chosen, region=OuterRef("pk"))
    return Region.objects.filter(pk__in=with_posts) | Region.objects.filter(Exists(tables))


def regions_with_data() -> QuerySet[Region]:
    reported = Series.objects.reported().filter(region=OuterRef("pk"))
    return regions_with_signals() | Region.objects.filter(Exists(reported))


def regions_to_refresh() -> QuerySet[Region]:
    """Also those that may live on their parts' rates, and those whose data has just gone."""
    rated = Series.objects.modelled().reported().values_list("region", flat=True)
    summarised = Series.objects.filter(summary__isnull=False).values_list("region", flat=True)
    return regions_with_signals() | Region.objects.filter(pk__in={*Region.objects.around(rated), *summarised})


def load_evidence(series: Series, reference: ReferenceRates, pool: Pool | None = None) -> Evidence:
    region = series.region
    sources = list(sources_of([region]))
    rates = _of_rates(series, reference, pool)
    if not sources:
        return rates
    if not reference.borrowed:
        related = tuple(
            Evidence(
                other.rates.all().editions(),
                _signals(other.region, sources),
                profile=profile_of(other, other.unit),
            )
            for other in related_series(series, regions_with_signals(sources))
        )
        return replace(rates, signals=_signals(region, sources), related=related)
    pairs = [
        (load_signal(reference.parts, source), load_signal([region], source))
        for source in sources
        if source.kind != Source.Kind.TABLE
    ]
    # Weights carry over to a larger area only when they apply to shares, not to raw counts.
    pairs = [
        (taught.without_silent_terms(), own.without_silent_terms(heard_in=taught))
        for taught, own in pairs
        if taught.totals is not None
        and own.totals is not None
        and taught.terms == own.terms
        and len(taught.days)
    ]
    return replace(
        rates, signals=tuple(taught for taught, _ in pairs), applied_to=tuple(own for _, own in pairs)
    )


def _of_rates(series: Series, reference: ReferenceRates, pool: Pool | None = None) -> Evidence:
    profile = profile_of(series, reference.unit)
    return Evidence(reference.editions, signals=(), profile=profile, pool=pool or load_pool())


def signals_of(region: Region) -> tuple[Signal, ...]:
    return _signals(region, list(sources_of([region])))


def _signals(region: Region, sources: list[Source]) -> tuple[Signal, ...]:
    signals = (load_signal([region], source) for source in sources)
    return tuple(signal.without_silent_terms() for signal in signals if len(signal.days) and signal.terms)


def rates_to_judge_by(series: Series) -> ReferenceRates:
    """For a test against official rates, which the series must have."""
    reference = reference_rates(series)
    if reference.borrowed or not len(reference.editions.ends):
        raise Refusal(f"{series} has no official rates to test against. Import a report first.")
    return reference


def evidence_to_judge(series: Series, *, with_signals: bool) -> Evidence:
    reference = rates_to_judge_by(series)
    return load_evidence(series, reference) if with_signals else _of_rates(series, reference)
