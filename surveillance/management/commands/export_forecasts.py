from argparse import ArgumentParser
from collections.abc import Iterator
from datetime import date
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from surveillance.actions.refresh.replay import replay
from surveillance.errors import Refusal
from surveillance.hubs import HUBS, Hub
from surveillance.management.base import SiteCommand, add_indicator_option, iso_date
from surveillance.models import Region, Summary
from surveillance.nowcast.catalogue import DEFAULT, MODELS, model_named
from surveillance.nowcast.evidence import QUANTILE_LEVELS
from surveillance.queries.hub_forecasts import Weeks, hub_forecasts, hub_series
from surveillance.queries.outlook import latest_forecast

HEADER = [
    "reference_date",
    "target",
    "horizon",
    "target_end_date",
    "location",
    "output_type",
    "output_type_id",
    "value",
]
# The hubs' names. Any other goes by its indicator and unit.
TARGETS = {("ili", "percent"): "ili perc", ("ili", "per_100k"): "ILI incidence"}


class Command(SiteCommand):
    help = "Writes the latest forecasts for 1 to 4 weeks ahead as hubverse quantiles, or a hub's own file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--region", action="append", dest="codes", metavar="CODE")
        add_indicator_option(parser, modelled=True)
        forecasting = [kind.name for kind in MODELS.values() if kind.forecasts]
        parser.add_argument("--model", choices=forecasting, default=DEFAULT.name)
        parser.add_argument(
            "--hub", type=str.lower, choices=list(HUBS), help="all of its targets, in its form"
        )
        parser.add_argument(
            "--as-of",
            type=iso_date,
            metavar="DATE",
            help="the latest by then, or the hub's round that is open",
        )

    def handle(
        self,
        *,
        codes: list[str] | None,
        indicator: str,
        model: str,
        hub: str | None,
        as_of: date | None,
        **_: Any,
    ) -> None:
        regions = Region.objects.all()
        if codes:
            regions = regions.filter(pk__in=[Region.objects.named(code).pk for code in codes])
        if hub:
            self.write_round(HUBS[hub], regions, model, as_of or timezone.localdate())
            return
        summaries = Summary.objects.filter(series__region__in=regions, series__indicator=indicator, lacks="")
        ordered = summaries.select_related("series__region").order_by("series__region__code")
        self.write_csv(HEADER, [row for summary in ordered for row in self.rows(summary, model, as_of)])

    def write_round(self, hub: Hub, regions: QuerySet[Region], model: str, day: date) -> None:
        """It is replayed, so that a past round rests on what had been published by its day."""
        self.progress(f"Forecasting for {hub.title}")
        forecasts = hub_forecasts(
            Weeks(
                found.series,
                found.unit,
                {date.fromordinal(week.week_end): week.quantiles for week in found.weeks},
            )
            for found in replay(hub_series(hub, regions), [day], model_named(model))
        )
        round_date = hub.round_on(day)
        if not (rows := list(hub.rows(round_date, forecasts))):
            raise Refusal(hub.nothing_for(round_date))
        self.write_csv(hub.header, rows)
        self.say(
            f"This is the round of {round_date}. The hub wants it named like {hub.file_name(round_date)}.csv."
        )

    def rows(self, summary: Summary, model: str, as_of: date | None) -> Iterator[list[object]]:
        series = summary.series
        if (origin := latest_forecast(series, summary.unit, model, as_of)) is None:
            return
        target = TARGETS.get((series.indicator, summary.unit), f"{series.indicator} {summary.unit}")
        this_week, *ahead = (week for week in origin.forecasts if week.horizon >= 0)
        for week in ahead:
            task = [this_week.week_end, target, week.horizon, week.week_end, series.region.code, "quantile"]
            for level, value in zip(QUANTILE_LEVELS.tolist(), week.quantiles, strict=True):
                yield [*task, level, value]
