from argparse import ArgumentParser
from datetime import date
from typing import Any

from surveillance.actions.refresh.replay import replay
from surveillance.errors import Refusal
from surveillance.management.base import SiteCommand, add_indicator_option, iso_date
from surveillance.models import Region, Series
from surveillance.nowcast.catalogue import DEFAULT, MODELS, model_named
from surveillance.nowcast.evidence import QUANTILE_LEVELS
from surveillance.queries.evidence import regions_to_refresh
from surveillance.weeks import week_start_of

HEADER = ["as_of", "region", "week_start", "quantile", "value"]
WEEKS = 4


class Command(SiteCommand):
    help = "Forecasts the four weeks after each region's last report, from what had been published by a date."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--on", action="extend", nargs="+", type=iso_date, dest="days", required=True, metavar="DATE"
        )
        parser.add_argument(
            "--region", action="append", dest="codes", metavar="CODE", help="(default: all that have rates)"
        )
        add_indicator_option(parser, modelled=True)
        forecasting = [name for name, kind in MODELS.items() if kind.forecasts]
        parser.add_argument("--model", choices=forecasting, default=DEFAULT.name)

    def handle(
        self, *, days: list[date], codes: list[str] | None, indicator: str, model: str, **_: Any
    ) -> None:
        if codes:
            regions = list(dict.fromkeys(Region.objects.named(code) for code in codes))
        else:
            regions = list(regions_to_refresh().order_by("code"))
        wanted = [Series.objects.of(region, indicator) for region in regions]
        rows: list[list[object]] = []
        missing = len(set(days)) * len(regions)
        for found in replay(wanted, sorted(set(days)), model_named(model)):
            self.progress(f"Replaying {found.day}")
            missing -= 1
            rows += [
                [found.day, found.series.region.code, week_start_of(week.week_end), level, value]
                for week in found.weeks[:WEEKS]
                for level, value in zip(QUANTILE_LEVELS.tolist(), week.quantiles, strict=True)
            ]
        needs = (
            "It takes 12 weeks of rates that had been published by then, the last at most 32 weeks before."
        )
        if not rows:
            raise Refusal(f"Nothing can be forecast on those dates. {needs}")
        if codes and missing:
            self.say(f"{missing} of the forecasts cannot be made. {needs}")
        self.write_csv(HEADER, rows)
