"""The situations that a briefing words: today's, those of the record, or else backfilled ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from django.utils import timezone

from surveillance.indicators import MODELLED
from surveillance.models import OfficialRate, Region, Series
from surveillance.models.rates import OfficialRateQuerySet
from surveillance.nowcast.seasons import severity
from surveillance.queries.geography import Geography, name_order, site_geography
from surveillance.queries.overview import leading, overview
from surveillance.queries.record import statements_on
from surveillance.queries.situations import load_situations
from surveillance.situation.facts import Situation
from surveillance.weeks import PUBLICATION_DELAY

# A part speaks for a whole that has no official rates when it holds this share of its people.
MOST_PEOPLE = 0.5
# Regions without a level are listed after those at their baseline.
UNRATED_SEVERITY = -1


class Origin(StrEnum):
    TODAY = "today"
    RECORD = "record"
    BACKFILL = "backfill"


class Line(NamedTuple):
    series: Series
    situation: Situation

    @property
    def region(self) -> Region:
        return self.series.region


def worst_first(line: Line) -> tuple[int, str]:
    level = line.situation.level
    return -(severity(level) if level else UNRATED_SEVERITY), name_order(line.region)


@dataclass
class Contents:
    region: Region | None  # None for the whole site.
    day: date
    origin: Origin
    everywhere: list[Line]  # Also outside the region, for its map. The worst come first.
    withdrawn: list[Region]  # Those whose entry in the record has been withdrawn since.
    geography: Geography
    held: Sequence[Region] = ()  # Those that today's figures leave out.

    def covers(self, region: Region) -> bool:
        return self.region in (None, region) or region.pk in self._inside

    @cached_property
    def _inside(self) -> set[int]:
        return self.geography.inside(self.region) if self.region else set()

    @cached_property
    def lines(self) -> list[Line]:
        return [line for line in self.everywhere if self.covers(line.region) and not line.situation.is_stale]

    @property
    def not_current(self) -> list[Line]:
        return [line for line in self.everywhere if self.covers(line.region) and line.situation.is_stale]

    @cached_property
    def lead(self) -> Line | None:
        """The only one or the region's own, unless a large part has official rates and it has none."""
        if len(self.lines) == 1:
            return self.lines[0]
        if self.region is None:
            return None
        least = MOST_PEOPLE * self.region.population
        large = [
            line for line in self.lines if line.region == self.region or line.region.population > least > 0
        ]
        return max(
            large, key=lambda line: (bool(line.situation.reports), line.region.population), default=None
        )

    @cached_property
    def parts(self) -> list[Line]:
        """The finest ones, so that no place counts twice."""
        present = {line.region.pk for line in self.lines}
        return [
            line
            for line in self.lines
            if line is not self.lead and present.isdisjoint(self.geography.inside(line.region))
        ]

    def official_rates(self) -> OfficialRateQuerySet:
        """Those that the site held on the day or, without a record, those of the weeks that were due."""
        if self.origin is Origin.BACKFILL:
            last_week_end = self.day - timedelta(PUBLICATION_DELAY)
            return OfficialRate.objects.filter(week_start__lte=last_week_end - timedelta(6))
        return OfficialRate.objects.filter(report__stored_at__date__lte=self.day)


def contents_on(day: date, region: Region | None) -> Contents:
    """Without a region it is of the whole site or, where that has only one country, of that."""
    geography = site_geography()
    withdrawn: list[Region] = []
    held: list[Region] = []
    if day >= timezone.localdate():
        origin = Origin.TODAY
        entries = overview()
        lines = [Line(entry.series, entry.situation) for entry in entries if entry.situation]
        held = [entry.region for entry in entries if entry.held and entry.summary and not entry.summary.lacks]
    elif recorded := _recorded(day, region, geography):
        origin = Origin.RECORD
        lines, withdrawn = recorded
    else:
        origin = Origin.BACKFILL
        series = leading()
        situations = load_situations(series, on=day)
        lines = [Line(one, situations[one.pk]) for one in series if one.pk in situations]
    countries = {line.region.country for line in lines}
    if region is None and len(countries) == 1:
        region = geography.countries.get(countries.pop())
    return Contents(region, day, origin, sorted(lines, key=worst_first), withdrawn, geography, held)


def _recorded(
    day: date, region: Region | None, geography: Geography
) -> tuple[list[Line], list[Region]] | None:
    """None unless the record has something on this region or its parts."""
    statements = statements_on(day).select_related("series__region")
    # A region's leading indicator comes last, and so stays.
    by_rank = sorted(statements, key=lambda statement: -MODELLED.index(statement.series.indicator))
    leads = {statement.series.region_id: statement for statement in by_rank}
    wanted = {region.pk, *geography.inside(region)} if region else set(leads)
    if wanted.isdisjoint(leads):
        return None
    standing = [statement for statement in leads.values() if not statement.withdrawn_at]
    lines = [Line(statement.series, replace(statement.situation, today=day)) for statement in standing]
    withdrawn = [one.series.region for pk, one in leads.items() if one.withdrawn_at and pk in wanted]
    return lines, withdrawn
