"""A report's rates: what storing them would change, storing them, and taking them out again."""

import hashlib
from collections import defaultdict
from datetime import date, timedelta
from functools import cache
from operator import attrgetter

from django.utils import timezone

from surveillance.actions.reports.parsing import parsed_report
from surveillance.actions.reports.preview import Kept, Preview, SeriesChange, ValuesByDay
from surveillance.ages import span
from surveillance.errors import Refusal
from surveillance.indicators import INDICATORS
from surveillance.models import OfficialRate, ParsedFile, Region, Report, Series
from surveillance.models.rates import NewEdition
from surveillance.readers.reports.checks import Rate
from surveillance.readers.reports.entries import SeriesKey
from surveillance.readers.reports.plausibility import doubts
from surveillance.sources.feeds import FEEDS
from surveillance.weeks import PUBLICATION_DELAY, week_end

# A million rates have only a few thousand dates between them.
_iso = cache(date.isoformat)


class RatesUpload:
    """Raises a Refusal if the file cannot be stored."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self.today = timezone.localdate()
        file = parsed_report(report)
        self.regions = file.regions
        self.rates = self._wanted(file.rates)
        weeks = {rate.week_start for rate in self.rates}
        # The day of publication, for the rates that state none.
        self.guess = min(week_end(max(weeks)) + timedelta(PUBLICATION_DELAY), self.today)
        self.preview = Preview(
            layout=FEEDS[report.feed].title if report.feed else file.layout,
            sheet=file.sheet,
            column=file.column,
            units=[],
            regions=sorted({rate.series.region for rate in self.rates}),
            first_day=min(weeks),
            last_day=week_end(max(weeks)),
            counts={},
            series={},
            warnings=list(file.notes),
        )
        self._compare()
        # Made now, as other writers wait for `store`. In the order of the index, they go in twice as fast.
        self._editions: defaultdict[SeriesKey, list[NewEdition]] = defaultdict(list)
        for rate in sorted(self.rates, key=attrgetter("week_start")):
            self._editions[rate.series].append(self._edition(rate))

    def _wanted(self, rates: list[Rate]) -> list[Rate]:
        left_out = set(self.report.left_out)
        wanted = {key for key in {rate.series for rate in rates} if left_out.isdisjoint(key.names)}
        if not wanted:
            raise Refusal("Every series is left out, so there is nothing to store.")
        return [rate for rate in rates if rate.series in wanted]

    def _compare(self) -> None:
        self.latest: defaultdict[SeriesKey, dict[date, Rate]] = defaultdict(dict)
        for rate in sorted(self.rates, key=self._published):
            self.latest[rate.series][rate.week_start] = rate
        stored = Series.objects.filter(region__code__in=self.preview.regions).by_key()
        for key in sorted(self.latest, key=_in_order):
            self._compare_series(key, stored.get(key))
        changes = self.preview.changes
        self.preview.units = sorted({change.unit_label for change in changes})
        self.preview.counts = {
            "new": sum(change.new for change in changes),
            "revised": sum(change.revised for change in changes),
            "unchanged": sum(change.unchanged for change in changes),
        }
        lines = sorted(f"{r.series} {r.week_start.toordinal()} {r.rate} {r.published}" for r in self.rates)
        self.report.digest = hashlib.sha256("\n".join(lines).encode()).hexdigest()
        twins = Report.objects.filter(digest=self.report.digest, status=Report.Status.STORED)
        self.preview.repeated = twins.exists() and not any(change.new or change.revised for change in changes)

    def _compare_series(self, key: SeriesKey, series: Series | None) -> None:
        in_use: ValuesByDay = {}
        dated = {}
        if series:
            rows = series.rates.all().by_precedence().values_list("week_start", "rate", "published")
            for week, value, published in rows:
                in_use[week] = value
                dated[week] = published
        rates = self.latest[key]
        first = rates[min(rates)]
        change = SeriesChange(
            key=key,
            region_name=self.regions[key.region].name,
            unit_label=INDICATORS[key.indicator].units[first.unit],
            scheme=first.scheme,
            first_day=first.week_start,
            last_day=week_end(max(rates)),
        )
        for week, rate in rates.items():
            if week not in in_use:
                change.new += 1
            elif in_use[week] == rate.rate:
                change.unchanged += 1
            elif dated[week] > self._published(rate):
                self.preview.kept.append(Kept(change, week, in_use[week], dated[week], rate.rate))
            else:
                change.revised += 1
        given = {week: rate.rate for week, rate in rates.items()}
        self.preview.changes.append(change)
        self.preview.series[f"{change} ({key.region})"] = in_use, given
        self.preview.warnings += [f"{change}: {doubt}" for doubt in doubts(in_use, given, key)]

    def _published(self, rate: Rate) -> date:
        return rate.published or self.guess

    def _edition(self, rate: Rate) -> NewEdition:
        return NewEdition(
            week_start=_iso(rate.week_start),
            rate=rate.rate,
            scheme=rate.scheme,
            published=_iso(self._published(rate)),
            published_guessed=rate.published is None,
        )

    def store(self, *, overrule: bool) -> None:
        """To `overrule` a newer edition, the file's rate is stored once more, as a correction dated today."""
        if overrule:
            for kept in self.preview.kept:
                key = kept.series.key
                correction = self.latest[key][kept.week_start]._replace(published=self.today)
                self._editions[key].append(self._edition(correction))
            self.preview.counts["revised"] += len(self.preview.kept)
            self.preview.kept = []
        regions = {code: Region.objects.made_from(self.regions[code]) for code in self.preview.regions}
        for key, editions in self._editions.items():
            newest = self.latest[key][max(self.latest[key])]
            series = Series.objects.of(regions[key.region], key.indicator, key.age)
            series.unit = newest.unit
            series.scheme = series.scheme or newest.scheme
            series.save()
            OfficialRate.objects.insert(self.report, series, editions)
        self.report.regions.set(regions.values())
        ParsedFile.objects.filter(report=self.report).delete()


def _in_order(key: SeriesKey) -> tuple[int, tuple[float, float], str]:
    return list(INDICATORS).index(key.indicator), span(key.age), key.region


def remove_rates(report: Report) -> list[Series]:
    """The editions that it displaced come back into use. Returns the series that it had rates of."""
    affected = list(Series.objects.filter(pk__in=report.rates.values("series")))
    report.rates.all().delete()
    for series in affected:
        schemes = series.rates.exclude(scheme="").order_by("pk").values_list("scheme", flat=True)
        series.unit = series.unit if series.rates.exists() else ""
        series.scheme = schemes.first() or ""
        series.save(update_fields=["unit", "scheme"])
    return affected
