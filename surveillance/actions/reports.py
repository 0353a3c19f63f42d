"""Official reports into stored rates."""

import hashlib
from dataclasses import dataclass, field
from datetime import date, timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from surveillance.models import OfficialRate, PendingChange, Region, Report, Run
from surveillance.models.runs import recorded
from surveillance.models.site import sole_writer
from surveillance.readers.reports import read_report
from surveillance.readers.reports.checks import Rate, checked_rates
from surveillance.readers.reports.entries import Context, Options, Reading
from surveillance.weeks import PUBLICATION_DELAY, week_end


@dataclass
class Outcome:
    layout: str
    regions: list[str]
    new: int = 0
    revised: int = 0
    unchanged: int = 0
    superseded: int = 0  # Kept on record, but a newer edition stays in use.
    changed_from: dict[str, date] = field(default_factory=dict)

    @property
    def counts(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in ("new", "revised", "unchanged", "superseded")}

    def __str__(self) -> str:
        regions = ", ".join(self.regions) if len(self.regions) <= 5 else f"{len(self.regions)} regions"
        stays = f", {self.superseded:,} kept from a newer edition" if self.superseded else ""
        return (
            f"{self.layout} for {regions}: {self.new:,} new rates, {self.revised:,} revised, "
            f"{self.unchanged:,} unchanged{stays}."
        )


def import_report(*, name: str, content: bytes, options: Options, user: User | None = None) -> Outcome:
    """Stores all of the file's rates, or raises a Refusal and stores nothing."""
    context = Context(options, Region.objects.catalogue(), timezone.localdate())
    reading = read_report(content, context)
    with sole_writer():
        today = timezone.localdate()
        rates, _ = checked_rates(reading, context)
        last_week = max(rate.week_start for rate in rates)
        guess = min(week_end(last_week) + timedelta(PUBLICATION_DELAY), today)
        outcome = _compare(reading, rates, guess)
        digest = hashlib.sha256(repr(sorted(rates, key=str)).encode()).hexdigest()
        if Report.objects.filter(digest=digest).exists():
            return Outcome(outcome.layout, outcome.regions, unchanged=sum(outcome.counts.values()))
        with recorded(Run.Kind.REPORT, name, counts=outcome.counts):
            report = Report.objects.create(
                name=name[-255:],
                layout=reading.layout,
                content=content,
                checksum=hashlib.sha256(content).hexdigest(),
                digest=digest,
                uploaded_by=user,
            )
            _store(report, rates, guess, outcome.changed_from)
    return outcome


def _compare(reading: Reading, rates: list[Rate], guess: date) -> Outcome:
    outcome = Outcome(reading.layout, sorted({rate.region for rate in rates}))
    rows = OfficialRate.objects.filter(region__code__in=outcome.regions).by_precedence()
    stored = {
        (code, week): (value, published)
        for code, week, value, published in rows.values_list(
            "region__code", "week_start", "rate", "published"
        )
    }
    latest = {(r.region, r.week_start): r for r in sorted(rates, key=lambda r: r.published or guess)}
    for (code, week), rate in latest.items():
        value, published = stored.get((code, week), (None, date.min))
        if value == rate.rate:
            outcome.unchanged += 1
        elif published > (rate.published or guess):
            outcome.superseded += 1
        else:
            outcome.new += value is None
            outcome.revised += value is not None
            outcome.changed_from[code] = min(week, outcome.changed_from.get(code, week))
    return outcome


def _store(report: Report, rates: list[Rate], guess: date, changed_from: dict[str, date]) -> None:
    regions = Region.objects.in_bulk({rate.region for rate in rates}, field_name="code")
    for code, rate in {rate.region: rate for rate in rates}.items():
        regions[code].unit = rate.unit
        regions[code].scheme = regions[code].scheme or rate.scheme[:40]
        regions[code].save(update_fields=["unit", "scheme"])
    OfficialRate.objects.bulk_create(
        OfficialRate(
            report=report,
            region=regions[rate.region],
            week_start=rate.week_start,
            rate=rate.rate,
            scheme=rate.scheme[:40],
            published=rate.published or guess,
            published_guessed=rate.published is None,
        )
        for rate in rates
    )
    for code, first_day in changed_from.items():
        PendingChange.objects.note(Region.objects.around([regions[code].pk]), first_day)
